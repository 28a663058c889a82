/* A report passes outwards through the steps, and then to the context's callback.
 *
 * The time left comes from the pace of the job. While a preparation holds the job up, it comes from
 * a forecast, or failing that from the preparation's own pace, which gives only a lower bound. */
#include "base/progress.h"

#include "base/text.h"

#include <math.h>
#include <string.h>
#include <time.h>

#define DUE_SECONDS 0.05     /* after which the latest report is repeated */
#define STALE_SECONDS 2      /* after which it is no longer believed */
#define LONG_JOB_SECONDS 300 /* from which the user gets a notice */

static double seconds_now(void)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
}

static sg_report report_of(const sg_step *step)
{
    return (sg_report){step->stage, SG_MIN(step->start + step->span * step->reached, 1)};
}

void sg_step_enter(simgraph_context *ctx, sg_step *step)
{
    sg_progress *progress = &ctx->progress;
    step->outer = progress->step;
    progress->step = step;
    progress->latest = (sg_report){step->stage, 0};
    if (step->outer || step->start > 0 || progress->portion.start > 0) return;
    progress->job.stage = NULL; /* a new job begins */
    progress->warned = false;
}

simgraph_status sg_step_begin(simgraph_context *ctx, const char *stage, double index, double count,
                              sg_step *step)
{
    *step = (sg_step){.stage = stage, .start = index / count, .span = 1 / count};
    sg_step_enter(ctx, step);
    return sg_checkpoint(ctx, stage, 0);
}

void sg_step_end(simgraph_context *ctx, const sg_step *step)
{
    ctx->progress.step = step->outer;
    ctx->progress.latest = report_of(step);
}

/* Moves a step by a report from within it, and returns the report for the work around it. */
static sg_report pass_through(sg_progress *progress, sg_step *step, sg_report report)
{
    if (!step->counts) {
        step->reached = SG_MAX(step->reached, report.fraction);
        return report_of(step);
    }
    uint64_t done = 0;
    for (uint32_t worker = 0; worker < step->workers; worker++)
        done += atomic_load_explicit(&step->counts[worker].done, memory_order_relaxed);
    double before = step->reached;
    step->reached = (double)done / (double)step->items;
    if (step->reached > before) /* so any preparation is over */
        progress->latest = (sg_report){step->stage, 0};
    else if (report.stage != step->stage)
        return report;
    return report_of(step);
}

static void keep_pace(sg_progress *progress, sg_report job, sg_report task, double now)
{
    job.fraction = progress->portion.start + (1 - progress->portion.rest) * job.fraction;
    progress->done = job.fraction;
    bool is_new = sg_pace_note(&progress->job, job.stage, job.fraction, now);
    if (is_new && !progress->step && progress->forecast == 0) progress->warned = false;
    if (task.stage == job.stage)
        progress->preparation = (sg_pace){0};
    else
        sg_pace_note(&progress->preparation, task.stage, task.fraction, now);
}

/* Calls the callback if there is news or it is due, and returns whether to go on. */
static bool tell(sg_progress *progress, const char *stage, double fraction)
{
    double now = seconds_now();
    double silence = now - progress->time;
    if (!stage && silence < DUE_SECONDS) return true;
    progress->time = now;
    if (stage)
        progress->latest = (sg_report){stage, fraction};
    else if (!progress->latest.stage || (silence > STALE_SECONDS && !progress->step))
        progress->latest = (sg_report){"working", 0};
    sg_report task = progress->latest;
    sg_report job = task;
    for (sg_step *step = progress->step; step; step = step->outer) {
        task = pass_through(progress, step, task);
        job = report_of(step);
    }
    keep_pace(progress, job, task, now);
    return progress->callback(progress->user, task.stage, task.fraction);
}

simgraph_status sg_checkpoint(simgraph_context *ctx, const char *stage, double fraction)
{
    bool go_on = !ctx->progress.callback || tell(&ctx->progress, stage, fraction);
    if (go_on && !sg_cancel_pending(ctx)) return SIMGRAPH_OK;
    atomic_store(&ctx->cancelled, false);
    return sg_fail(ctx, SIMGRAPH_ERROR_CANCELLED, "cancelled");
}

simgraph_status sg_untimed_checkpoint(simgraph_context *ctx, const char *stage, double fraction)
{
    sg_progress *progress = &ctx->progress;
    *(progress->step ? &progress->preparation : &progress->job) = (sg_pace){0};
    return sg_checkpoint(ctx, stage, fraction);
}

void sg_forecast(simgraph_context *ctx, double seconds)
{
    sg_progress *progress = &ctx->progress;
    progress->forecast = seconds > 0 ? seconds_now() + seconds : 0;
    if (seconds > 0 && !progress->step) progress->warned = false;
}

void sg_notify(simgraph_context *ctx, const char *notice)
{
    ctx->progress.notice = notice;
}

simgraph_status simgraph_context_set_progress(simgraph_context *ctx, simgraph_progress progress,
                                              void *user)
{
    if (!ctx) return sg_fail_null(ctx);
    ctx->progress.callback = progress;
    ctx->progress.user = user;
    return SIMGRAPH_OK;
}

simgraph_status simgraph_context_set_portion(simgraph_context *ctx, double start, double end)
{
    if (!ctx) return sg_fail_null(ctx);
    if (!(start >= 0 && start < end && end <= 1))
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "a portion runs upwards between 0 and 1, and not from %g to %g", start, end);
    ctx->progress.portion.start = start;
    ctx->progress.portion.rest = 1 - (end - start);
    return SIMGRAPH_OK;
}

/* A time for people, such as "3 hours". It is always at least 2 of its unit. */
static sg_short_text duration_text(const simgraph_context *ctx, double seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"seconds", 1}, {"minutes", 60}, {"hours", 3600}, {"days", 86400}};
    size_t unit = 0;
    while (unit + 1 < SG_LENGTH(units) && seconds >= 2 * units[unit + 1].seconds)
        unit++;
    sg_short_text made;
    sg_format(ctx, made.text, sizeof made.text, "%.0f %s", fmax(seconds / units[unit].seconds, 2),
              units[unit].name);
    return made;
}

const simgraph_outlook *simgraph_context_outlook(simgraph_context *ctx)
{
    if (!ctx || !ctx->progress.job.stage) return NULL;
    sg_progress *progress = &ctx->progress;
    const sg_pace *preparation = &progress->preparation;
    bool partial = sg_pace_left(preparation) > sg_pace_left(&progress->job);
    const sg_pace *pace = partial ? preparation : &progress->job;
    double forecast = progress->forecast - progress->time;
    double left = fmax(forecast, sg_pace_left(pace));
    const char *hedge = partial && left > forecast ? "at least" : "about";

    char *line = progress->line;
    size_t room = sizeof progress->line;
    size_t length = sg_format(ctx, line, room, "%s", progress->job.stage);
    if (preparation->stage)
        length += sg_format(ctx, line + length, room - length, " (%s %.0f%%)", preparation->stage,
                            floor(100 * preparation->fraction));
    if (left > 0)
        sg_format(ctx, line + length, room - length, ", %s %s left", hedge,
                  duration_text(ctx, left).text);
    progress->outlook = (simgraph_outlook){line, progress->done, left, progress->notice};
    progress->notice = NULL;

    bool is_long =
        forecast > LONG_JOB_SECONDS || (left > LONG_JOB_SECONDS && sg_pace_is_steady(pace));
    if (is_long && !progress->warned && !progress->outlook.notice) {
        progress->warned = true;
        progress->outlook.notice = progress->warning;
        sg_format(ctx, progress->warning, sizeof progress->warning, "this job needs %s %s more%s%s",
                  hedge, duration_text(ctx, left).text, progress->shortcut ? "; " : "",
                  progress->shortcut ? progress->shortcut : "");
    }
    return &progress->outlook;
}
