/* Borrows a workspace for each worker, adds the parts that it lacks, and returns it afterwards. */
#include "product/workspace.h"

#include "base/parallel.h"
#include "model/update.h"

typedef struct team {
    const sg_product_loop *loop;
    sg_workspace *spaces[SG_MAX_THREADS];
} team;

static void fit(simgraph_context *ctx, const sg_product_loop *loop, uint32_t node_count,
                sg_workspace *space)
{
    sg_arena *arena = &space->arena;
    if (!space->accumulator.sums)
        space->accumulator = sg_accumulator_new(ctx, arena, space->node_room);
    if (loop->frontier && !space->frontier.nodes)
        space->frontier = sg_frontier_new(ctx, arena, space->node_room);
    if (loop->extra_bytes > space->extra_bytes) {
        sg_free(arena, space->extra);
        bool may_grow = space->node_room > node_count;
        space->extra_bytes = loop->extra_bytes + (may_grow ? loop->extra_bytes / 8 : 0);
        space->extra = SG_NEW_ZEROED(ctx, arena, char, space->extra_bytes);
    }
    sg_selection *selection = &space->selection;
    selection->instructions = ctx->instructions;
    const sg_ranking *ranking = loop->ranking;
    if (!ranking) return;
    selection->depth = ranking->depth;
    selection->order = ranking->order;
    selection->capacity = sg_selection_capacity(ranking->depth, node_count);
    if (selection->capacity <= space->selection_room) return;
    sg_free(arena, selection->keys);
    sg_free(arena, selection->ids);
    sg_free(arena, selection->scores);
    sg_selection_init(ctx, arena, ranking->order, ranking->depth, node_count, selection);
    space->selection_room = selection->capacity;
}

static void free_spaces(void *first)
{
    for (sg_workspace *space = first, *next; space; space = next) {
        next = space->next;
        sg_arena_free(&space->arena);
    }
}

/* Locks the list of a model's idle workspaces. */
static void **lock_idle(const simgraph_model *model, pthread_mutex_t **lock)
{
    sg_recycler *recycler = model->follower ? model->follower->recycler : NULL;
    *lock = recycler ? &recycler->shared.lock : &((simgraph_model *)model)->lock;
    pthread_mutex_lock(*lock);
    if (!recycler) return &((sg_pool *)model->state)->idle;
    recycler->release_pool = free_spaces;
    return &recycler->pool;
}

static simgraph_status borrow(simgraph_context *ctx, const simgraph_model *model,
                              const sg_product_loop *loop, sg_workspace **borrowed)
{
    const uint32_t node_count = model->graph->adjacency.size;
    pthread_mutex_t *lock = NULL;
    void **idle = lock_idle(model, &lock);
    sg_workspace *space = *idle;
    if (space) *idle = space->next;
    pthread_mutex_unlock(lock);
    if (space && space->node_room < node_count) {
        sg_arena_free(&space->arena);
        space = NULL;
    }
    if (!space) {
        sg_arena arena = {0};
        space = SG_NEW_ZEROED(ctx, &arena, sg_workspace, 1);
        *borrowed = space;
        if (!space) return arena.status;
        space->arena = arena;
        space->node_room = model->follower ? (uint32_t)sg_room_for_nodes(node_count) : node_count;
    }
    fit(ctx, loop, node_count, space);
    simgraph_status status = space->arena.status;
    *borrowed = status ? NULL : space;
    if (status) sg_arena_free(&space->arena);
    return status;
}

static void run_body(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const team *self = data;
    self->loop->body(self->loop->data, self->spaces[worker], begin, end);
}

simgraph_status sg_product_for(simgraph_context *ctx, const simgraph_model *model,
                               const sg_product_loop *loop)
{
    enum { AMPLE_BYTES_PER_NODE = 88 }; /* twice the most that a workspace takes */
    const uint64_t ample = AMPLE_BYTES_PER_NODE * (uint64_t)model->graph->adjacency.size;
    team self;
    self.loop = loop;
    uint32_t count = 0;
    simgraph_status status;
    do {
        status = borrow(ctx, model, loop, &self.spaces[count]);
        if (!self.spaces[count]) break;
        self.spaces[count]->worker = count;
    } while (++count < SG_MIN(loop->workers, loop->count) && sg_memory_available(ctx) >= ample);
    if (!status)
        status = sg_parallel_for(
            ctx, (sg_loop){loop->count, loop->grain, count, loop->stage, run_body, &self});

    pthread_mutex_t *lock = NULL;
    void **idle = lock_idle(model, &lock);
    while (count > 0) {
        self.spaces[--count]->next = *idle;
        *idle = self.spaces[count];
    }
    pthread_mutex_unlock(lock);
    return status;
}

void sg_pool_release(simgraph_model *model)
{
    if (model->state) free_spaces(((sg_pool *)model->state)->idle);
}
