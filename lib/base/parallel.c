/* Workers draw chunks from a shared counter. Each one starts the next and later joins it, so the
 * loop allocates nothing and the calling thread pays for one start only. */
#include "base/parallel.h"

#include "platform/platform.h"

enum { STEPS_PER_WORKER = 100000, REPORTS = 256 };

typedef struct team {
    sg_loop loop;
    simgraph_context *ctx;
    _Alignas(64) _Atomic uint64_t next;
} team;

typedef struct member {
    team *team;
    uint32_t worker;
    simgraph_status status;
} member;

uint32_t sg_workers(const simgraph_context *ctx, double steps)
{
    double deserved = steps / STEPS_PER_WORKER;
    return deserved >= ctx->threads ? ctx->threads : (uint32_t)SG_MAX(deserved, 1);
}

static void draw_chunks(member *self)
{
    team *shared = self->team;
    const sg_loop *loop = &shared->loop;
    uint64_t next_report = 0;
    while (!sg_cancel_pending(shared->ctx)) {
        uint64_t begin = atomic_fetch_add(&shared->next, loop->grain);
        if (begin >= loop->count) return;
        if (self->worker == 0) {
            const char *news = begin >= next_report ? loop->stage : NULL;
            if (news) next_report = begin + loop->count / REPORTS;
            self->status = sg_checkpoint(shared->ctx, news, (double)begin / (double)loop->count);
            if (self->status) {
                atomic_store(&shared->next, loop->count);
                return;
            }
        }
        loop->body(loop->data, self->worker, begin, SG_MIN(begin + loop->grain, loop->count));
    }
}

static void work(void *argument)
{
    member *self = argument;
    const sg_loop *loop = &self->team->loop;
    member follower = {.team = self->team, .worker = self->worker + 1};
    sg_thread thread;
    bool started = follower.worker < loop->workers && follower.worker * loop->grain < loop->count &&
                   sg_thread_start(&thread, work, &follower);
    draw_chunks(self);
    if (started) sg_thread_join(&thread);
}

simgraph_status sg_parallel_for(simgraph_context *ctx, sg_loop loop)
{
    team shared = {.loop = loop, .ctx = ctx};
    shared.loop.grain = SG_MAX(loop.grain, 1);
    member caller = {.team = &shared};
    work(&caller);
    return caller.status ? caller.status : sg_checkpoint(ctx, NULL, 1);
}
