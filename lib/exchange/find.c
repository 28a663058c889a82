/* From labels to nodes, in bulk.
 *
 * Where the labels can be of one type only, they go through the graph's index in batches, whose
 * cache misses overlap. A long column of integers skips the text: the graph's integer labels are
 * put in an index of their own, for this call. Whatever is not found so is looked up alone,
 * which settles the rest: several types, "type:label", and the message for an unknown label. */
#include "graph/find.h"

#include "exchange/labels.h"
#include "graph/builder.h"

#include <simgraph/exchange.h>

enum { ROWS_PER_CHECKPOINT = 1 << 20 };

typedef struct integer_slot {
    int64_t key;
    uint32_t node_after; /* the node + 1, or 0 in an empty slot */
} integer_slot;

/* Small keys, such as rows' numbers, go straight into an array. The others are hashed, by open
 * addressing in a table that is at most half full. */
typedef struct integer_index {
    uint32_t *small; /* as `node_after`, for each key up to `mask` */
    integer_slot *slots;
    uint64_t mask;
} integer_index;

static bool is_small(integer_index index, int64_t key)
{
    return (uint64_t)key <= index.mask;
}

/* The table's address seeds the hash, so that no fixed input can make every key collide. */
static uint64_t home_of(integer_index index, int64_t key)
{
    return sg_mix((uint64_t)key ^ (uintptr_t)index.slots) & index.mask;
}

/* The slot of this key, or the empty one where it belongs. */
static integer_slot *locate(integer_index index, int64_t key, uint64_t position)
{
    while (index.slots[position].node_after && index.slots[position].key != key)
        position = (position + 1) & index.mask;
    return index.slots + position;
}

static integer_index index_integers(simgraph_context *ctx, sg_arena *arena,
                                    const simgraph_graph *graph, int type)
{
    uint64_t capacity = 2;
    while (capacity < 2 * (uint64_t)graph->adjacency.size)
        capacity *= 2;
    integer_index index = {.small = SG_NEW_ZEROED(ctx, arena, uint32_t, capacity),
                           .mask = capacity - 1};
    index.slots = SG_NEW_ZEROED(ctx, arena, integer_slot, capacity);
    for (simgraph_node node = 0; index.slots && node < graph->adjacency.size; node++) {
        int64_t key;
        if (!sg_graph_has_type(graph, node, type) || !sg_label_as_integer(graph, node, &key))
            continue;
        if (is_small(index, key)) {
            if (!index.small[key]) index.small[key] = node + 1;
            continue;
        }
        integer_slot *slot = locate(index, key, home_of(index, key));
        if (!slot->node_after) *slot = (integer_slot){key, node + 1};
    }
    return index;
}

static void find_integers(integer_index index, const int64_t *keys, size_t count,
                          simgraph_node *nodes)
{
    uint64_t homes[SG_LABEL_BATCH];
    for (size_t i = 0; i < count; i++) {
        if (is_small(index, keys[i])) continue;
        homes[i] = home_of(index, keys[i]);
        __builtin_prefetch(index.slots + homes[i]);
    }
    for (size_t i = 0; i < count; i++) /* an empty slot wraps round to SIMGRAPH_NO_NODE */
        nodes[i] = (is_small(index, keys[i]) ? index.small[keys[i]]
                                             : locate(index, keys[i], homes[i])->node_after) -
                   1;
}

static void find_texts(const simgraph_graph *graph, int type, const simgraph_labels *labels,
                       uint64_t first, size_t count, simgraph_node *nodes)
{
    const sg_label_index *index = graph->index;
    sg_label_key keys[SG_LABEL_BATCH];
    uint64_t homes[SG_LABEL_BATCH];
    char digits[SG_LABEL_BATCH][SG_DIGITS];
    for (size_t i = 0; i < count; i++) {
        keys[i] = sg_label_key_of(sg_stored_type(type), sg_label_at(labels, first + i, digits[i]));
        homes[i] = sg_label_fetch(index, keys + i);
    }
    sg_label_index_find_keys(index, &graph->nodes.labels, keys, homes, count);
    for (size_t i = 0; i < count; i++)
        nodes[i] = keys[i].slot.id;
}

static simgraph_status find_alone(simgraph_context *ctx, const simgraph_graph *graph, int type,
                                  const simgraph_labels *labels, uint64_t row, bool allow_unknown,
                                  simgraph_node *node)
{
    char digits[SG_DIGITS];
    sg_span label = sg_label_at(labels, row, digits);
    simgraph_status status = sg_graph_lookup(ctx, graph, type, label, node);
    if (status || *node != SIMGRAPH_NO_NODE || allow_unknown) return status;
    return sg_fail_unknown_node(ctx, graph, type, label);
}

simgraph_status simgraph_graph_find_all(simgraph_context *ctx, const simgraph_graph *graph,
                                        uint64_t count, const simgraph_labels *labels,
                                        bool allow_unknown, simgraph_node *nodes)
{
    if (!ctx || !graph || !labels || (count && !nodes)) return sg_fail_null(ctx);
    simgraph_labels column;
    int type = SG_ANY_TYPE;
    simgraph_status status = sg_copy_labels(ctx, labels, count, &column);
    if (!status) status = sg_graph_find_type(ctx, graph, column.type, &type);
    if (status) return status;

    sg_arena scratch = {0};
    integer_index integers = {0};
    bool one_type = type != SG_ANY_TYPE || graph->nodes.type_count <= 1;
    bool by_text = one_type && graph->nodes.labels.offsets;
    if (one_type && column.integers && count > graph->adjacency.size / 2) {
        integers = index_integers(ctx, &scratch, graph, type);
        status = scratch.status;
    } else if (by_text) {
        status = sg_graph_index_labels(ctx, graph);
    }
    for (uint64_t first = 0; !status && first < count; first += SG_LABEL_BATCH) {
        size_t size = SG_MIN(count - first, SG_LABEL_BATCH);
        if (integers.slots)
            find_integers(integers, column.integers + first, size, nodes + first);
        else if (by_text)
            find_texts(graph, type, &column, first, size, nodes + first);
        bool tried = integers.slots || by_text;
        for (uint64_t row = first; !status && row < first + size; row++)
            if (!tried || nodes[row] == SIMGRAPH_NO_NODE)
                status = find_alone(ctx, graph, type, &column, row, allow_unknown, nodes + row);
        if (!status && (first + size) % ROWS_PER_CHECKPOINT == 0)
            status = sg_checkpoint(ctx, "finding labels", (double)first / (double)count);
    }
    sg_arena_free(&scratch);
    return status;
}
