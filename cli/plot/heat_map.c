/* Nodes are in order of cluster, so that groups show as blocks, and darker is closer. A node's
 * score with itself is often far beyond all others, so it does not set the scale. A similarity of
 * both signs is red below zero. Infinite distances are grey. */
#include "plot/heat_map.h"

#include "plot/leaf_order.h"
#include "plot/svg.h"
#include "process/fail.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CAPTION_LIMIT = 28, MARGIN = 16, TITLE_HEIGHT = 40, KEY_WIDTH = 110, KEY_STEPS = 64 };
enum { SMALLEST_CAPTIONED_CELL = 6, GREY = 0xBBBBBB };

typedef struct scale {
    double low;
    double high;
    bool reversed;
    bool has_infinity;
} scale;

static scale find_scale(const heat_map *map)
{
    scale range = {INFINITY, -INFINITY, map->lower_is_closer, false};
    for (size_t row = 0; row < map->rows.count; row++)
        for (size_t column = 0; column < map->columns.count; column++) {
            double value = map->values[row * map->columns.count + column];
            range.has_infinity |= isinf(value) != 0;
            if (isinf(value) || map->rows.nodes[row] == map->columns.nodes[column]) continue;
            range.low = fmin(range.low, value);
            range.high = fmax(range.high, value);
        }
    if (range.low >= range.high) {
        double only = isfinite(range.low) ? range.low : 0;
        range.low = fmin(only, 0);
        range.high = only > 0 ? only : range.low + 1;
    }
    return range;
}

/* The colour at `depth`, from 0 to 1, along five evenly spaced ones. */
static unsigned blend(const unsigned stops[5], double depth)
{
    double position = 4 * fmin(fmax(depth, 0), 1);
    size_t stop = MIN((size_t)position, 3);
    double share = position - (double)stop;
    unsigned color = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        double channel =
            (1 - share) * (stops[stop] >> shift & 255) + share * (stops[stop + 1] >> shift & 255);
        color |= (unsigned)lround(channel) << shift;
    }
    return color;
}

static unsigned color_of(scale range, double value)
{
    static const unsigned blues[] = {0xF8FAFC, 0xB4D8E7, 0x5AA5CF, 0x2563A8, 0x0B2559};
    static const unsigned reds[] = {0xF8FAFC, 0xF7C8B0, 0xE8866A, 0xC03A33, 0x6B0C1E};
    if (isinf(value)) return GREY;
    if (!range.reversed && range.low < 0 && range.high > 0)
        return blend(value < 0 ? reds : blues, fabs(value) / fmax(range.high, -range.low));
    double depth = (value - range.low) / (range.high - range.low);
    return blend(blues, range.reversed ? 1 - depth : depth);
}

static void add_box(buffer *svg, point corner, double width, double height, unsigned color)
{
    buffer_format(svg, "<rect x=\"%g\" y=\"%g\" width=\"%g\" height=\"%g\" fill=\"#%06x\"/>\n",
                  corner.x, corner.y, width, height, color);
}

/* A run of cells of one colour is one box. */
static void add_cells(buffer *svg, const heat_map *map, scale range, point corner, double cell)
{
    size_t width = map->columns.count;
    for (size_t row = 0; row < map->rows.count; row++) {
        const double *values = map->values + row * width;
        for (size_t start = 0, end = 0; start < width; start = end) {
            unsigned color = color_of(range, values[start]);
            while (end < width && color_of(range, values[end]) == color)
                end++;
            point at = {corner.x + cell * (double)start, corner.y + cell * (double)row};
            add_box(svg, at, cell * (double)(end - start), cell, color);
        }
    }
}

static void add_key(buffer *svg, scale range, point corner)
{
    const double step = 3;
    const double height = step * KEY_STEPS;
    for (int i = 0; i < KEY_STEPS; i++) {
        double value = range.high - (range.high - range.low) * i / (KEY_STEPS - 1);
        add_box(svg, (point){corner.x, corner.y + step * i}, 14, step, color_of(range, value));
    }
    for (int i = 0; i <= 4; i++) {
        char text[32];
        double value = (range.high * (4 - i) + range.low * i) / 4;
        snprintf(text, sizeof text, fabs(value) >= 100 && fabs(value) < 1e7 ? "%.0f" : "%.3g",
                 value);
        svg_text(svg, (point){corner.x + 20, corner.y + height * i / 4}, TEXT_LEFT, text,
                 sizeof text);
    }
    if (!range.has_infinity) return;
    add_box(svg, (point){corner.x, corner.y + height + 16}, 14, 14, GREY);
    svg_text(svg, (point){corner.x + 20, corner.y + height + 23}, TEXT_LEFT, "inf", CAPTION_LIMIT);
}

static double caption_room(const heat_map_side *side, double font_size)
{
    double widest = 0;
    for (size_t i = 0; i < side->count; i++)
        widest = fmax(widest, svg_text_width(side->captions[i], CAPTION_LIMIT));
    return ceil(widest * font_size / 12);
}

static void add_captions(buffer *svg, const heat_map *map, point corner, double cell)
{
    for (size_t i = 0; i < map->rows.count; i++)
        svg_text(svg, (point){corner.x - 5, corner.y + cell * ((double)i + 0.5)}, TEXT_RIGHT,
                 map->rows.captions[i], CAPTION_LIMIT);
    for (size_t i = 0; i < map->columns.count; i++)
        svg_text(svg, (point){corner.x + cell * ((double)i + 0.5), corner.y - 5}, TEXT_UP_FROM,
                 map->columns.captions[i], CAPTION_LIMIT);
}

static void draw(destination *file, const heat_map *map)
{
    size_t longer_side = MAX(MAX(map->rows.count, map->columns.count), 1);
    double cell = fmin(fmax(floor(800 / (double)longer_side), SMALLEST_CAPTIONED_CELL), 32);
    double font_size = fmin(cell - 1, 12);
    point corner = {MARGIN + caption_room(&map->rows, font_size),
                    TITLE_HEIGHT + caption_room(&map->columns, font_size)};
    point far = {corner.x + cell * (double)map->columns.count,
                 corner.y + cell * (double)map->rows.count};
    scale range = find_scale(map);

    buffer svg = {0};
    double title_end = 2 * MARGIN + 1.2 * svg_text_width(map->title, 80);
    svg_open(&svg, fmax(far.x + KEY_WIDTH, title_end), fmax(far.y, corner.y + 225) + MARGIN,
             map->title);
    svg_text(&svg, (point){MARGIN, 20}, TEXT_TITLE, map->title, 80);
    buffer_add(&svg, "<g shape-rendering=\"crispEdges\">\n");
    add_cells(&svg, map, range, corner, cell);
    add_key(&svg, range, (point){far.x + 20, corner.y});
    buffer_format(&svg, "</g>\n<g font-size=\"%g\">\n", font_size);
    add_captions(&svg, map, corner, cell);
    buffer_add(&svg, "</g>\n");
    svg_save(&svg, file);
}

/* The values as their colours show them: from 0 to 1 along the scale, and no further. */
static double *shades_of(const heat_map *map)
{
    scale range = find_scale(map);
    size_t cells = map->rows.count * map->columns.count;
    double *shades = allocate(cells, sizeof *shades);
    for (size_t i = 0; i < cells; i++)
        shades[i] = fmin(fmax((map->values[i] - range.low) / (range.high - range.low), 0), 1);
    return shades;
}

/* The caller frees the side's arrays. */
static heat_map_side reordered(const heat_map_side *side, const size_t *order)
{
    uint32_t *nodes = allocate(side->count, sizeof *nodes);
    const char **captions = allocate(side->count, sizeof *captions);
    for (size_t i = 0; i < side->count; i++) {
        nodes[i] = side->nodes[order[i]];
        captions[i] = side->captions[order[i]];
    }
    return (heat_map_side){side->count, nodes, captions};
}

void draw_heat_map(destination *file, const heat_map *map)
{
    size_t height = map->rows.count;
    size_t width = map->columns.count;
    bool square = height == width &&
                  memcmp(map->rows.nodes, map->columns.nodes, width * sizeof(uint32_t)) == 0;
    double *values = shades_of(map);
    size_t *rows = leaf_order(values, height, width, width, 1);
    size_t *columns = square ? rows : leaf_order(values, width, 1, height, width);
    for (size_t row = 0; row < height; row++)
        for (size_t column = 0; column < width; column++)
            values[row * width + column] = map->values[rows[row] * width + columns[column]];
    heat_map ordered = {map->title, reordered(&map->rows, rows), reordered(&map->columns, columns),
                        values, map->lower_is_closer};
    draw(file, &ordered);
    free((void *)ordered.rows.nodes);
    free((void *)ordered.columns.nodes);
    free(ordered.rows.captions);
    free(ordered.columns.captions);
    if (!square) free(columns);
    free(rows);
    free(values);
}
