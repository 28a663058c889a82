/* Charts: a frame with two axes, and what is drawn in it. */
#ifndef CLI_PLOT_CHART_H
#define CLI_PLOT_CHART_H

#include "plot/svg.h"

/* The room that a chart takes, with its title and axes. */
enum { CHART_WIDTH = 440, CHART_HEIGHT = 420 };

typedef struct axis {
    const char *title;
    double low;
    double high;
    bool logarithmic;
} axis;

typedef struct chart {
    buffer *svg;
    double left; /* of its room */
    double top;
    size_t rows; /* for a chart of intervals, which has no y axis; else 0 */
    axis x;
    axis y;
} chart;

/* An axis that spans these values and ends on round numbers. */
axis fitted_axis(const char *title, double low, double high, bool logarithmic);

/* The room that a chart of intervals takes. */
double chart_height(size_t rows);

void chart_frame(const chart *frame, const char *title);

/* In a chart of intervals: a value with its interval, and a row's name to the left of the frame. */
void chart_interval(const chart *frame, size_t row, double value, double low, double high);
void chart_row_name(const chart *frame, size_t row, const char *name, size_t limit);

/* These take points in the units of the axes. Each series number has its own look. */
void chart_line(const chart *frame, size_t series, size_t count, const double *x, const double *y);
void chart_band(const chart *frame, size_t count, const double *x, const double *low,
                const double *high);
void chart_dot(const chart *frame, point at, bool marked);

/* The line of a ranking that is no better than chance, from corner to corner. */
void chart_diagonal(const chart *frame);

/* One entry of a legend, at a point in pixels. */
void chart_legend(buffer *svg, point at, size_t series, const char *name, size_t limit);

#endif
