/* A row of the catalogue: all that is known of a measure before it meets a graph. */
#ifndef SG_MODEL_MEASURE_H
#define SG_MODEL_MEASURE_H

#include "base/context.h"

#include <simgraph/model.h>

enum { SG_MAX_PARAMETERS = 24, SG_MAX_GRID_VALUES = 14 };

/* The values of one parameter that tuning tries. */
typedef struct sg_grid {
    const char *parameter;
    const char *alias; /* another parameter that sets the same thing, or NULL */
    uint32_t start;    /* the position of the usual value */
    uint32_t count;
    double values[SG_MAX_GRID_VALUES]; /* rising */
} sg_grid;

/* A row's `grids`, as in SG_GRIDS({"beta", NULL, 1, 3, {0, 0.5, 1}}). */
#define SG_GRIDS(...) ((const sg_grid[]){__VA_ARGS__, {.parameter = NULL}})

/* What the time for one source's row is in proportion to. */
typedef enum sg_row_cost {
    SG_COST_WHOLE_GRAPH, /* every edge, some dozens of times */
    SG_COST_THREE_STEPS, /* the edges within three steps of the source */
    SG_COST_TWO_STEPS,   /* the source's two-step paths */
    SG_ROW_COSTS
} sg_row_cost;

/* The splits on which an evaluation that names no measure tries this one. */
typedef enum sg_baseline_use {
    SG_BASELINE_NEVER,
    SG_BASELINE_ALWAYS,
    SG_BASELINE_ONE_TYPE,
    SG_BASELINE_TWO_TYPES,
    SG_BASELINE_ORDERED_PAIRS
} sg_baseline_use;

/* The size of the links that lead from a query's sources to its targets. */
typedef struct sg_extent {
    double sources; /* that have such a link */
    double targets;
    double links;
} sg_extent;

/* A forecast of a model's work, in steps of about a nanosecond on one core. */
typedef struct sg_cost {
    double preparing;
    double row;
    double bytes;
} sg_cost;

/* A parameter that gives up exactness for speed, which a long job offers unless it is set. */
typedef struct sg_shortcut {
    const char *parameter;
    const char *advice;
    bool undirected_pairs_only; /* it is no help with rows, or on a directed graph */
} sg_shortcut;

struct sg_spec;

typedef struct sg_measure {
    simgraph_measure about;  /* first, so that the public pointer is also one to the row */
    const char *also_called; /* its other names in the literature, separated by '|'; or NULL */
    const simgraph_parameter *const *parameters; /* its own, ending with NULL */
    /* Reads the model's graph and arguments, and sets its methods and state. */
    simgraph_status (*init)(simgraph_context *ctx, simgraph_model *model);

    bool weighs_edges;  /* itself, so it lacks the parameters of weighting.h */
    bool follows_edits; /* it can be prepared on an edited graph, as in update.h */

    const sg_grid *grids; /* in the order in which they are tuned; or NULL */
    sg_row_cost row_cost;
    /* A closer forecast, for a measure whose cost depends on its arguments; or NULL. */
    sg_cost (*cost)(const struct sg_spec *spec, sg_extent extent);
    /* A pair is scored to full precision in about the time that it takes to read two neighbour
     * lists, so a query of few targets need not compute rows. The model must have `pairs`. */
    bool cheap_pairs;
    const sg_shortcut *shortcut; /* or NULL */
    struct {
        sg_baseline_use use;
        uint32_t position; /* among the baselines, which settles ties between them */
    } baseline;
} sg_measure;

/* Whether an unordered pair is scored as score(u, v) + score(v, u), and not as score(u, v) alone.
 */
static inline bool sg_measure_sums_both_ways(const sg_measure *measure)
{
    return !measure->about.symmetric && !measure->about.chances;
}

/* Every built-in measure, ending with NULL. lib/catalog/ defines it, above all the measures, so
 * that a measure can be made from others by name without depending on their code. */
extern const sg_measure *const sg_catalog[];

/* Finds the measure that the first `length` bytes of `name` spell. */
simgraph_status sg_measure_find(simgraph_context *ctx, const char *name, size_t length,
                                const sg_measure **measure);

/* The parameter at a position from 0, or NULL past the last: the row's own, then the common ones.
 */
const simgraph_parameter *sg_measure_parameter(const sg_measure *measure, size_t position);

/* The grid for a parameter or its alias, or NULL. */
const sg_grid *sg_measure_grid(const sg_measure *measure, const char *parameter);

#endif
