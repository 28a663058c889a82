/* The index that a local model makes for its first large ranking, and keeps: its hubs and, if many
 * sources reach far, the permutation of dense.h. */
#include "base/sort.h"
#include "product/local/dense.h"

/* The steps below allocate in one arena, free what they need no longer, and leave a failure on the
 * arena. */
typedef struct builder {
    simgraph_context *ctx;
    const sg_local *local;
    sg_local_index *index;
    sg_arena arena;
} builder;

#define NEW(self, type, count) SG_NEW((self)->ctx, &(self)->arena, type, count)
#define NEW_ZEROED(self, type, count) SG_NEW_ZEROED((self)->ctx, &(self)->arena, type, count)

/* Walking a shorter list costs less than the set-up for skipping it, or is a small part of a
 * source's work. */
static uint32_t hub_degree(const sg_local *local)
{
    const uint32_t node_count = local->targets.rows.size;
    uint64_t mean = sg_sparse_entries(&local->columns) / (node_count + 1);
    return (uint32_t)SG_MIN(SG_MAX(SG_MIN(node_count / 4 + SG_HUB_STRIDE, 352), 4 * mean),
                            UINT32_MAX);
}

static void find_hubs(builder *self)
{
    const sg_sparse *columns = &self->local->columns;
    const uint32_t least = hub_degree(self->local);
    uint32_t count = 0;
    for (simgraph_node node = 0; node < columns->size; node++)
        count += sg_sparse_degree(columns, node) >= least;
    simgraph_node *nodes = NEW(self, simgraph_node, count);
    sg_hub *hubs = NEW(self, sg_hub, count);
    if (self->arena.status) return;
    *self->index = (sg_local_index){least, count, nodes, .hubs = hubs};
    for (simgraph_node node = 0, i = 0; i < count; node++) {
        sg_vector column = sg_sparse_row(columns, node);
        if (column.count < least) continue;
        nodes[i] = node;
        hubs[i++] = (sg_hub){column, .by_size = column.indices,
                             .largest_weight = sg_vector_largest(column)};
    }
}

/* The longest hubs get bitmaps, for as long as those take no more room than the matrix's ids. */
static void add_bitmaps(builder *self)
{
    const sg_local *local = self->local;
    uint32_t count = self->index->hub_count;
    uint64_t words = sg_bit_words(local->targets.rows.size);
    uint64_t mapped = SG_MIN(count, sg_sparse_entries(&local->targets.rows) / 2 / (words + 1));
    uint64_t *members = NEW_ZEROED(self, uint64_t, (mapped * words));
    uint32_t *before = local->columns.values ? NEW(self, uint32_t, (mapped * words)) : NULL;
    uint64_t *by_length = NEW(self, uint64_t, 2 * (uint64_t)count);
    if (self->arena.status) return;
    for (uint32_t i = 0; i < count; i++)
        by_length[i] = (uint64_t)self->index->hubs[i].column.count << 32 | i;
    sg_sort_numbers(count, by_length, by_length + count);
    for (uint64_t i = 0; i < mapped; i++, members += words) {
        sg_hub *hub = &self->index->hubs[(uint32_t)by_length[count - 1 - i]];
        for (uint32_t j = 0; j < hub->column.count; j++)
            sg_bit_set(members, hub->column.indices[j]);
        hub->members = members;
        hub->members_before = before;
        for (uint32_t word = 0, total = 0; before && word < words; word++) {
            *before++ = total;
            total += (uint32_t)__builtin_popcountll(members[word]);
        }
    }
    sg_free(&self->arena, by_length);
}

static void sort_hubs(builder *self, const simgraph_node *order)
{
    const uint32_t node_count = self->local->targets.rows.size;
    sg_hub *hubs = self->index->hubs;
    uint64_t entries = 0;
    uint64_t longest = 0;
    for (uint32_t i = 0; i < self->index->hub_count; i++) {
        entries += hubs[i].column.count;
        longest = SG_MAX(longest, hubs[i].column.count);
    }
    simgraph_node *sorted = NEW(self, simgraph_node, entries);
    uint32_t *rank_of = NEW(self, uint32_t, node_count);
    uint64_t *ranks = NEW(self, uint64_t, 2 * longest);
    if (self->arena.status) return;

    for (uint32_t rank = 0; rank < node_count; rank++)
        rank_of[order[rank]] = rank;
    for (uint32_t i = 0; i < self->index->hub_count; i++) {
        const sg_vector column = hubs[i].column;
        for (uint32_t j = 0; j < column.count; j++)
            ranks[j] = rank_of[column.indices[j]];
        sg_sort_numbers(column.count, ranks, ranks + longest);
        hubs[i].by_size = sorted;
        for (uint32_t j = 0; j < column.count; j++)
            *sorted++ = order[ranks[j]];
    }
    sg_free(&self->arena, ranks);
    sg_free(&self->arena, rank_of);
}

static void weigh_strides(builder *self)
{
    for (uint32_t i = 0; i < self->index->hub_count; i++) {
        sg_hub *hub = &self->index->hubs[i];
        double *largest = NEW_ZEROED(self, double, hub->column.count / SG_HUB_STRIDE + 1);
        for (uint32_t j = 0; largest && j < hub->column.count; j++) {
            double weight = sg_hub_weight(hub, hub->by_size[j]);
            largest[j / SG_HUB_STRIDE] = SG_MAX(largest[j / SG_HUB_STRIDE], weight);
        }
        hub->stride_weights = largest;
    }
}

static void build(builder *self, const simgraph_model *model)
{
    const sg_local *local = self->local;
    find_hubs(self);
    add_bitmaps(self);
    bool permutes = sg_permutation_pays(self->ctx, local);
    simgraph_node *by_size = NULL; /* without sizes, order of id serves */
    if (local->targets.sizes && (permutes || self->index->hub_count))
        by_size = NEW(self, simgraph_node, local->targets.rows.size);
    if (by_size) self->arena.status = sg_order_by_size(self->ctx, local, by_size);
    if (by_size && self->index->hub_count) sort_hubs(self, by_size);
    if (permutes)
        self->index->permutation = sg_permutation_new(self->ctx, &self->arena, model, by_size);
    sg_free(&self->arena, by_size);
    if (local->columns.values) weigh_strides(self);
}

simgraph_status sg_local_index_prepare(simgraph_context *ctx, const simgraph_model *model)
{
    sg_local *local = model->state;
    if (atomic_load(&local->index) || local->formula->terms == SG_TERM_NONE) return SIMGRAPH_OK;
    builder self = {ctx, .local = local};
    self.index = NEW_ZEROED(&self, sg_local_index, 1);
    if (self.index) build(&self, model);
    simgraph_status status = self.arena.status;
    simgraph_model *locked = sg_model_lock(model);
    if (!status && !atomic_load(&local->index)) {
        sg_arena_adopt(&locked->arena, &self.arena);
        atomic_store(&local->index, self.index);
    }
    sg_model_unlock(model);
    sg_arena_free(&self.arena);
    return status;
}
