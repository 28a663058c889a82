/* The inside of a context, and how code reports progress through it. */
#ifndef SG_BASE_CONTEXT_H
#define SG_BASE_CONTEXT_H

#include "base/error.h"
#include "base/pace.h"

#include <assert.h>
#include <locale.h>
#include <simgraph/context.h>
#include <stdatomic.h>

#define SG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SG_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SG_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* For a function that callers specialise by passing constants. */
#define SG_INLINE static inline __attribute__((always_inline))

enum { SG_MAX_THREADS = 1024 };

typedef struct sg_report {
    const char *stage;
    double fraction;
} sg_report;

/* What progress.c keeps between reports. Times are those of the monotonic clock, in seconds. */
typedef struct sg_progress {
    simgraph_progress callback;
    void *user;
    struct sg_step *step; /* the innermost, or NULL */
    sg_report latest;     /* as it was made within that step */
    double time;          /* of that report */
    double done;          /* the fraction of the job, then */
    struct {
        double start;
        double rest; /* the share of the job that lies outside it */
    } portion;
    sg_pace job;
    sg_pace preparation;  /* that holds the job up; its stage is NULL if none does */
    double forecast;      /* when the job is predicted to end, or 0 */
    const char *shortcut; /* a quicker way to do the job, or NULL */
    bool warned;          /* that the job is long */
    const char *notice;   /* that is yet to be passed on, or NULL */
    simgraph_outlook outlook;
    char line[128];
    char warning[256];
} sg_progress;

struct simgraph_context {
    struct sg_heap *heap;
    locale_t c_locale; /* numbers are read and written in it, whatever the host's locale */
    uint32_t threads;
    simgraph_instructions instructions;
    sg_progress progress;
    struct sg_context_measure *measures; /* that the program has defined, newest first */
    atomic_bool cancelled;
    sg_error error;
};

/* Returns room for a defined measure, which starts with its sg_measure and lasts as long as the
 * context; or NULL, with the status set. */
void *sg_context_add_measure(simgraph_context *ctx, size_t size, simgraph_status *status);

/* The defined measure at a position, from 0 for the newest; or NULL past the last. */
const struct sg_measure *sg_context_measure(const simgraph_context *ctx, size_t position);

/* Reports progress, and fails if the caller has cancelled. The stage is a string literal, or NULL
 * for no news: the latest report is then repeated now and then, since some hosts can cancel only
 * from the callback. Calling thread only. Long work does this every few tenths of a second. */
simgraph_status sg_checkpoint(simgraph_context *ctx, const char *stage, double fraction);

/* Whether a cancel is pending. Any thread may ask, to cut a long step short. */
static inline bool sg_cancel_pending(const simgraph_context *ctx)
{
    return atomic_load_explicit(&ctx->cancelled, memory_order_relaxed);
}

/* Copies a caller's size-prefixed struct, which may be NULL or from another release, into this
 * release's `copy`. Missing fields become 0; set fields that this release lacks are an error. */
simgraph_status sg_copy_options(simgraph_context *ctx, const void *given, void *copy, size_t size);

#endif
