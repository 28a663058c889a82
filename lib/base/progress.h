/* Progress of work in steps. While a step lasts, the work within it moves the caller's progress
 * through that step's share of the whole. Steps nest, and the outermost is the job. */
#ifndef SG_BASE_PROGRESS_H
#define SG_BASE_PROGRESS_H

#include "base/context.h"

/* The items that one worker has finished. */
typedef struct sg_item_count {
    _Alignas(64) _Atomic uint64_t done;
} sg_item_count;

typedef struct sg_step {
    struct sg_step *outer;
    const char *stage;
    double start; /* its share of the work around it */
    double span;
    double reached; /* from 0 to 1 */
    /* Without counts, any report from 0 to 1 moves the step, and takes its name. With them, only
     * finished items do, and other stages are preparations, which keep their names. */
    const sg_item_count *counts;
    uint32_t workers;
    uint64_t items;
} sg_step;

/* Begins a step that is filled in but for `outer`. The caller ends it, even after a failure. */
void sg_step_enter(simgraph_context *ctx, sg_step *step);

/* The same for step `index` of `count`, with a checkpoint. Neither need be whole. */
simgraph_status sg_step_begin(simgraph_context *ctx, const char *stage, double index, double count,
                              sg_step *step);
void sg_step_end(simgraph_context *ctx, const sg_step *step);

/* Only the count's own worker may call it. */
static inline void sg_count_item(sg_item_count *count)
{
    uint64_t done = atomic_load_explicit(&count->done, memory_order_relaxed);
    atomic_store_explicit(&count->done, done + 1, memory_order_relaxed);
}

/* sg_checkpoint for work whose fraction is no guide to its time, as when it may end all at once. */
simgraph_status sg_untimed_checkpoint(simgraph_context *ctx, const char *stage, double fraction);

/* Says, before a preparation, how long that and the rest of the job are predicted to take. Call it
 * with 0 once the preparation is over. */
void sg_forecast(simgraph_context *ctx, double seconds);

/* Leaves a string literal for the user, as the next notice of simgraph_context_outlook. */
void sg_notify(simgraph_context *ctx, const char *notice);

#endif
