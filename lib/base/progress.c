/* A step stands in for the context's callback, and passes reports on. */
#include "base/progress.h"

static double overall_fraction(const sg_step *step)
{
    return SG_MIN((step->index + step->reached) / step->count, 1);
}

static bool report(void *user, const char *stage, double fraction)
{
    (void)stage;
    sg_step *step = user;
    step->reached = SG_MAX(step->reached, fraction);
    return step->outer(step->outer_user, step->stage, overall_fraction(step));
}

simgraph_status sg_step_begin(simgraph_context *ctx, const char *stage, double index, double count,
                              sg_step *step)
{
    *step = (sg_step){ctx->progress, ctx->progress_user, stage, index, count, 0};
    if (ctx->progress) {
        ctx->progress = report;
        ctx->progress_user = step;
    }
    return sg_checkpoint(ctx, stage, 0);
}

void sg_step_end(simgraph_context *ctx, const sg_step *step)
{
    ctx->progress = step->outer;
    ctx->progress_user = step->outer_user;
    ctx->reported.stage = step->stage;
    ctx->reported.fraction = overall_fraction(step);
}
