/* Ticks fall on 1, 2 or 5 times a power of ten. The colours are from Okabe and Ito's set for
 * colour-blind readers, and come round again with dashes. */
#include "plot/chart.h"

#include "process/fail.h"

#include <math.h>
#include <stdio.h>

enum { LEFT = 68, TOP = 44, WIDTH = 350, HEIGHT = 320, ROW_HEIGHT = 22, TEXT_LIMIT = 48 };

static const char *const colors[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                     "#e69f00", "#56b4e9", "#000000"};

/* The round numbers in order: 1 is number 0, then 2, 5, 10 and so on, in both directions. */
static double round_number(int index)
{
    static const double leading[] = {1, 2, 5};
    int decade = (int)floor(index / 3.0);
    return leading[index - 3 * decade] * pow(10, decade);
}

/* The index of the least round number that is not below a positive value. */
static int round_index(double value)
{
    int index = 3 * (int)floor(log10(value));
    while (round_number(index) < value * (1 - 1e-9))
        index++;
    return index;
}

static double tick_step(double low, double high)
{
    return round_number(round_index((high - low) / 7));
}

axis fitted_axis(const char *title, double low, double high, bool logarithmic)
{
    if (logarithmic) return (axis){title, low / 1.15, high * 1.15, true};
    if (high - low < 1e-6) {
        low -= 0.005;
        high += 0.005;
    }
    double step = tick_step(low, high);
    return (axis){title, step * floor(low / step + 1e-9), step * ceil(high / step - 1e-9), false};
}

static double share_of(const axis *scale, double value)
{
    if (scale->logarithmic) return log(value / scale->low) / log(scale->high / scale->low);
    return (value - scale->low) / (scale->high - scale->low);
}

double chart_height(size_t rows)
{
    return CHART_HEIGHT - HEIGHT + ROW_HEIGHT * (double)rows;
}

static double height_of(const chart *frame)
{
    return frame->rows ? ROW_HEIGHT * (double)frame->rows : HEIGHT;
}

static point place(const chart *frame, double x, double y)
{
    return (point){frame->left + LEFT + WIDTH * share_of(&frame->x, x),
                   frame->top + TOP + height_of(frame) * (1 - share_of(&frame->y, y))};
}

/* The tick at a position from 0, or NaN past the last. */
static double tick(const axis *scale, int position)
{
    double value;
    if (scale->logarithmic) {
        int first = round_index(scale->low);
        bool decades_only = scale->high / scale->low > 2000;
        value =
            decades_only ? pow(10, ceil(first / 3.0) + position) : round_number(first + position);
    } else {
        double step = tick_step(scale->low, scale->high);
        value = step * (ceil(scale->low / step - 1e-9) + position);
    }
    return share_of(scale, value) < 1 + 1e-9 ? value + 0.0 : NAN;
}

static void add_rule(buffer *svg, point from, point to, const char *attributes)
{
    buffer_format(svg, "<path d=\"M%.1f %.1fL%.1f %.1f\" %s/>\n", from.x, from.y, to.x, to.y,
                  attributes);
}

static void add_tick(buffer *svg, point from, point to, double value, bool horizontal_axis)
{
    char text[32];
    snprintf(text, sizeof text, "%g", value);
    add_rule(svg, from, to, "stroke=\"#e4e4e4\"");
    if (horizontal_axis)
        svg_text(svg, (point){from.x, from.y + 14}, TEXT_CENTERED, text, sizeof text);
    else
        svg_text(svg, (point){from.x - 7, from.y}, TEXT_RIGHT, text, sizeof text);
}

void chart_frame(const chart *frame, const char *title)
{
    buffer *svg = frame->svg;
    const axis *x = &frame->x;
    const axis *y = &frame->y;
    for (int i = 0; !isnan(tick(x, i)); i++)
        add_tick(svg, place(frame, tick(x, i), y->low), place(frame, tick(x, i), y->high),
                 tick(x, i), true);
    for (int i = 0; !frame->rows && !isnan(tick(y, i)); i++)
        add_tick(svg, place(frame, x->low, tick(y, i)), place(frame, x->high, tick(y, i)),
                 tick(y, i), false);
    point corner = place(frame, x->low, y->high);
    double height = height_of(frame);
    buffer_format(
        svg, "<rect x=\"%g\" y=\"%g\" width=\"%d\" height=\"%g\" fill=\"none\" stroke=\"#888\"/>\n",
        corner.x, corner.y, WIDTH, height);
    svg_text(svg, (point){corner.x, corner.y - 20}, TEXT_TITLE, title, TEXT_LIMIT);
    svg_text(svg, (point){corner.x + WIDTH / 2.0, corner.y + height + 36}, TEXT_CENTERED, x->title,
             TEXT_LIMIT);
    if (!frame->rows)
        svg_text(svg, (point){corner.x - 54, corner.y + height / 2}, TEXT_UP_CENTERED, y->title,
                 TEXT_LIMIT);
}

static point place_in_row(const chart *frame, size_t row, double x)
{
    return (point){place(frame, x, 0).x, frame->top + TOP + ROW_HEIGHT * ((double)row + 0.5)};
}

void chart_interval(const chart *frame, size_t row, double value, double low, double high)
{
    const char *color = colors[row % LENGTH(colors)];
    char text[64];
    snprintf(text, sizeof text, "stroke=\"%s\" stroke-width=\"2\"", color);
    add_rule(frame->svg, place_in_row(frame, row, low), place_in_row(frame, row, high), text);
    point center = place_in_row(frame, row, value);
    buffer_format(frame->svg, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\" fill=\"%s\"/>\n", center.x,
                  center.y, color);
    snprintf(text, sizeof text, "%.4g", value);
    point edge = place_in_row(frame, row, frame->x.high);
    svg_text(frame->svg, (point){edge.x + 6, edge.y}, TEXT_LEFT, text, sizeof text);
}

void chart_row_name(const chart *frame, size_t row, const char *name, size_t limit)
{
    point edge = place_in_row(frame, row, frame->x.low);
    svg_text(frame->svg, (point){edge.x - 7, edge.y}, TEXT_RIGHT, name, limit);
}

static void add_point(const chart *frame, double x, double y)
{
    point at = place(frame, x, y);
    buffer_format(frame->svg, "%.1f,%.1f ", at.x, at.y);
}

static void end_line(buffer *svg, size_t series)
{
    static const char *const dashes[] = {"none", "7 4", "2 3"};
    buffer_format(svg,
                  "\" fill=\"none\" stroke=\"%s\" stroke-width=\"1.8\" stroke-dasharray=\"%s\" "
                  "stroke-linejoin=\"round\"/>\n",
                  colors[series % LENGTH(colors)],
                  dashes[series / LENGTH(colors) % LENGTH(dashes)]);
}

void chart_line(const chart *frame, size_t series, size_t count, const double *x, const double *y)
{
    buffer_add(frame->svg, "<polyline points=\"");
    for (size_t i = 0; i < count; i++)
        add_point(frame, x[i], y[i]);
    end_line(frame->svg, series);
}

void chart_band(const chart *frame, size_t count, const double *x, const double *low,
                const double *high)
{
    buffer_add(frame->svg, "<polygon points=\"");
    for (size_t i = 0; i < count; i++)
        add_point(frame, x[i], high[i]);
    for (size_t i = count; i-- > 0;)
        add_point(frame, x[i], low[i]);
    buffer_format(frame->svg, "\" fill=\"%s\" fill-opacity=\"0.14\"/>\n", colors[0]);
}

void chart_dot(const chart *frame, point at, bool marked)
{
    point center = place(frame, at.x, at.y);
    buffer_format(frame->svg, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"%s\"/>\n", center.x,
                  center.y, marked ? 5 : 3, colors[marked]);
}

void chart_diagonal(const chart *frame)
{
    add_rule(frame->svg, place(frame, frame->x.low, frame->y.low),
             place(frame, frame->x.high, frame->y.high),
             "stroke=\"#aaa\" stroke-dasharray=\"4 4\"");
}

void chart_legend(buffer *svg, point at, size_t series, const char *name, size_t limit)
{
    buffer_format(svg, "<polyline points=\"%g,%g %g,%g", at.x, at.y, at.x + 24, at.y);
    end_line(svg, series);
    svg_text(svg, (point){at.x + 30, at.y}, TEXT_LEFT, name, limit);
}
