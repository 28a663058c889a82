/* A push adds ω r_i/d_i to x_i, and passes that along i's arcs into its neighbours' residuals.
 * Nodes wait their turn in a queue. A hash table finds the touched ones, and grows with them, so
 * that a small solve clears and reads little memory. */
#include "solvers/local/push.h"

#include <math.h>
#include <string.h>

enum { FIRST_TABLE_BITS = 10, SLOTS_PER_NODE = 4 };

#define EMPTY UINT32_MAX

typedef struct sg_push_slot {
    uint32_t node;
    uint32_t position;
} sg_push_slot;

static uint32_t table_bits_for(uint64_t nodes)
{
    uint32_t bits = FIRST_TABLE_BITS;
    while (bits < 32 && (uint64_t)1 << bits < SLOTS_PER_NODE * nodes)
        bits++;
    return bits;
}

sg_local_push sg_local_push_new(simgraph_context *ctx, sg_arena *arena, const sg_sparse *arcs,
                                const double *diagonal, double relaxation, uint32_t capacity)
{
    return (sg_local_push){
        .arcs = *arcs,
        .diagonal = diagonal,
        .relaxation = relaxation,
        .capacity = capacity,
        .touched = SG_NEW(ctx, arena, sg_touched_node, capacity),
        .table = SG_NEW(ctx, arena, sg_push_slot, (uint64_t)1 << table_bits_for(capacity)),
        .queue = SG_NEW(ctx, arena, uint32_t, capacity)};
}

/* The node's slot, or the empty one where it belongs. */
SG_INLINE sg_push_slot *find_slot(const sg_local_push *push, uint32_t node)
{
    uint32_t mask = UINT32_MAX >> (32 - push->table_bits);
    uint32_t index = node * 0x9e3779b1U >> (32 - push->table_bits);
    while (push->table[index].node != node && push->table[index].node != EMPTY)
        index = (index + 1) & mask;
    return &push->table[index];
}

static void rebuild_table(sg_local_push *push, uint64_t nodes)
{
    push->table_bits = table_bits_for(nodes);
    memset(push->table, 0xff, sizeof *push->table << push->table_bits);
    for (uint32_t position = 0; position < push->count; position++) {
        uint32_t node = push->touched[position].node;
        *find_slot(push, node) = (sg_push_slot){node, position};
    }
}

/* Makes room for that many more nodes, or says that there is none. */
SG_INLINE bool reserve(sg_local_push *push, uint32_t more)
{
    uint64_t nodes = SG_MIN((uint64_t)push->count + more, push->arcs.size);
    if (nodes > push->capacity) return false;
    if (2 * nodes > (uint64_t)1 << push->table_bits) rebuild_table(push, nodes);
    return true;
}

SG_INLINE sg_touched_node *touch(sg_local_push *push, uint32_t node)
{
    sg_push_slot *slot = find_slot(push, node);
    if (slot->node == EMPTY) {
        *slot = (sg_push_slot){node, push->count};
        push->touched[push->count++] = (sg_touched_node){.node = node};
    }
    return &push->touched[slot->position];
}

/* A ring of positions in `touched`. */
typedef struct ring {
    uint32_t first;
    uint32_t count;
    double threshold;
} ring;

/* Most touched nodes never come near the threshold, so their degrees are not fetched. */
SG_INLINE void queue_if_large(const sg_local_push *push, ring *waiting, sg_touched_node *own)
{
    if (own->queued || !(fabs(own->residual) > waiting->threshold * SG_MAX(own->degree, 1))) return;
    if (!own->degree) {
        own->degree = SG_MAX(sg_sparse_degree(&push->arcs, own->node), 1);
        if (fabs(own->residual) <= waiting->threshold * own->degree) return;
        __builtin_prefetch(push->arcs.indices + push->arcs.offsets[own->node]);
        __builtin_prefetch(push->diagonal + own->node);
    }
    uint64_t end = (uint64_t)waiting->first + waiting->count++;
    push->queue[end < push->capacity ? end : end - push->capacity] =
        (uint32_t)(own - push->touched);
    own->queued = true;
}

SG_INLINE bool push_node(sg_local_push *push, ring *waiting, sg_touched_node *own)
{
    sg_vector row = sg_sparse_row(&push->arcs, own->node);
    if (!reserve(push, row.count)) return false;
    double gain = push->relaxation * own->residual / push->diagonal[own->node];
    own->solution += gain;
    own->residual *= 1 - push->relaxation;
    for (uint32_t i = 0; i < row.count; i++) {
        sg_touched_node *other = touch(push, row.indices[i]);
        other->residual += sg_vector_value(row, i) * gain;
        queue_if_large(push, waiting, other);
    }
    queue_if_large(push, waiting, own);
    push->work += row.count + 1;
    return true;
}

bool sg_local_push_start(sg_local_push *push, sg_vector side)
{
    push->count = 0;
    push->work = 0;
    rebuild_table(push, 0);
    if (!reserve(push, side.count)) return false;
    for (uint32_t i = 0; i < side.count; i++)
        touch(push, side.indices[i])->residual = sg_vector_value(side, i);
    for (uint32_t i = 0; i < side.count; i++)
        if (!push_node(push, &(ring){.threshold = INFINITY}, &push->touched[i])) return false;
    return true;
}

sg_push_outcome sg_local_push_run(sg_local_push *push, double threshold, uint64_t work_limit)
{
    sg_local_push state = *push; /* a copy stays in registers */
    ring waiting = {.threshold = threshold};
    for (uint32_t position = 0; position < state.count; position++) {
        state.touched[position].queued = false;
        queue_if_large(&state, &waiting, &state.touched[position]);
    }
    bool fits = true;
    while (fits && waiting.count && state.work < work_limit) {
        sg_touched_node *own = &state.touched[state.queue[waiting.first]];
        waiting.first = waiting.first + 1 < state.capacity ? waiting.first + 1 : 0;
        waiting.count--;
        own->queued = false;
        fits = push_node(&state, &waiting, own);
    }
    *push = state;
    return !fits ? SG_PUSH_FULL : waiting.count ? SG_PUSH_PAUSED : SG_PUSH_DONE;
}
