/* Measures of your own: functions of a pair's overlap and of its two sizes.
 *
 * A defined measure is a local one, and has their parameters, such as `direction` and `via`. Its
 * name works in any measure string that is given to the same context, in evaluation too. A pair
 * without a common neighbour scores 0 unasked. examples/tversky.c is a whole program. */
#ifndef SIMGRAPH_DEFINE_H
#define SIMGRAPH_DEFINE_H

#include <simgraph/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What weights do. Without them, the overlap is the number of common neighbours, and a size is a
 * degree. */
typedef enum simgraph_overlap {
    /* The overlap adds up the smaller weight at each common neighbour, and a size the weights. */
    SIMGRAPH_OVERLAP_MINIMUM = 0,
    /* The overlap is the dot product, and a size adds up the squares of the weights. */
    SIMGRAPH_OVERLAP_PRODUCT = 1
} simgraph_overlap;

/* A higher score means more alike, and 0 or NaN means no evidence. The functions must give the same
 * answer to the same question, and make no call of this library but simgraph_context_cancel. */
typedef struct simgraph_definition {
    size_t size;
    const char *name;    /* up to 63 lower-case letters, digits, '-' and '_' */
    const char *summary; /* one line of up to 255 bytes, or NULL */
    simgraph_overlap overlap;
    /* The two sizes can change places. If not, an unordered pair scores s(u, v) + s(v, u). */
    bool symmetric;
    /* Give one of the next two. Several threads may call `score` at once. */
    double (*score)(void *user, double overlap, double source_size, double target_size);
    /* Scores some hundreds of pairs at a time, only ever on the thread that called the library. */
    void (*score_many)(void *user, uint32_t count, const double *overlaps,
                       const double *source_sizes, const double *target_sizes, double *scores);
    /* Optional, with `score`; it makes rankings faster. It promises that no target reaches the
     * positive score `wanted` with an overlap below base + slope × its size, and that more overlap
     * never lowers a score. */
    void (*bound)(void *user, double wanted, double source_size, double *base, double *slope);
    void *user; /* must last as long as the context and every model of the measure */
} simgraph_definition;

/* Adds a measure to a context. It cannot have a built-in measure's name. It replaces an earlier
 * definition of its name, but not in the models that are already made. */
SIMGRAPH_API simgraph_status simgraph_context_define(simgraph_context *ctx,
                                                     const simgraph_definition *definition);

#ifdef __cplusplus
}
#endif

#endif
