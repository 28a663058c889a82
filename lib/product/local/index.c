/* The index that a local model makes for its first large ranking, and keeps: its hubs and, if many
 * sources reach much of the graph, a permutation of its nodes by size. */
#include "base/masks.h"
#include "base/sort.h"
#include "product/local/kernel.h"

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

static void find_hubs(builder *self)
{
    const sg_sparse *columns = &self->local->columns;
    const uint32_t least = sg_hub_degree(self->local);
    uint32_t count = 0;
    for (simgraph_node node = 0; node < columns->size; node++)
        count += sg_sparse_degree(columns, node) >= least;
    simgraph_node *nodes = NEW(self, simgraph_node, count);
    sg_hub *hubs = NEW(self, sg_hub, count);
    if (self->arena.status) return;
    *self->index = (sg_local_index){count, nodes, .hubs = hubs};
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

/* Deals the nodes, in order, to the hubs that they link to. Other columns share one spare slot, so
 * that the loop has no branch to mispredict. */
static void sort_hubs(builder *self, const simgraph_node *order)
{
    const sg_local_index *index = self->index;
    const sg_sparse *rows = &self->local->targets.rows;
    uint64_t entries = 0;
    for (uint32_t i = 0; i < index->hub_count; i++)
        entries += index->hubs[i].column.count;
    simgraph_node *sorted = NEW(self, simgraph_node, entries + 1);
    uint64_t *next = NEW_ZEROED(self, uint64_t, rows->size);
    if (self->arena.status) return;

    for (uint64_t i = 0, start = 1; i < index->hub_count; start += index->hubs[i++].column.count) {
        index->hubs[i].by_size = sorted + start;
        next[index->hub_nodes[i]] = start;
    }
    for (uint32_t i = 0; i < rows->size; i++) {
        sg_vector row = sg_sparse_row(rows, order[i]);
        for (uint32_t j = 0; j < row.count; j++) {
            uint64_t slot = next[row.indices[j]];
            sorted[slot] = order[i];
            next[row.indices[j]] = slot + (slot != 0);
        }
    }
    sg_free(&self->arena, next);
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

static bool permutation_pays(const sg_local *local)
{
    enum { PAIRS_PER_PATH = 100, PATHS_PER_ENTRY = 24 };
    double paths = 0;
    for (simgraph_node node = 0; node < local->columns.size; node++) {
        double degree =
            sg_local_factor(local, node) > 0 ? sg_sparse_degree(&local->columns, node) : 0;
        paths += degree * degree;
    }
    return paths * PAIRS_PER_PATH > (double)local->targets.rows.size * local->targets.rows.size &&
           paths > PATHS_PER_ENTRY * (double)sg_sparse_entries(&local->columns);
}

static void permute(builder *self, const simgraph_node *order)
{
    const sg_sparse *columns = &self->local->columns;
    uint64_t entries = sg_sparse_entries(columns);
    uint32_t block_count = (columns->size + SG_BLOCK - 1) / SG_BLOCK;
    uint32_t *positions = NEW(self, uint32_t, columns->size);
    uint32_t *entry_positions = NEW(self, uint32_t, entries + SG_COUNT_STRIDE);
    double *least_sizes = self->local->targets.sizes ? NEW(self, double, block_count) : NULL;
    if (self->arena.status) return;

    for (uint32_t position = 0; position < columns->size; position++)
        positions[order[position]] = position;
    for (uint64_t entry = 0; entry < entries; entry++)
        entry_positions[entry] = positions[columns->indices[entry]];
    memset(entry_positions + entries, 0, SG_COUNT_STRIDE * sizeof *entry_positions);
    for (size_t block = 0; least_sizes && block < block_count; block++)
        least_sizes[block] = self->local->targets.sizes[order[block * SG_BLOCK]];
    sg_local_index *index = self->index;
    index->block_count = block_count;
    index->by_size = order;
    index->positions = positions;
    index->entry_positions = entry_positions;
    index->least_sizes = least_sizes;
}

/* A bitmap takes at most 12 bytes for each entry of its list. */
static void add_position_bitmaps(builder *self)
{
    enum { POSITIONS_PER_ENTRY = 96 };
    const sg_sparse *columns = &self->local->columns;
    sg_local_index *index = self->index;
    const uint32_t tiles = columns->size / SG_TILE_BITS + 1;
    const uint64_t words = (uint64_t)tiles * SG_TILE_WORDS;
    const uint64_t shortest = (uint64_t)tiles * SG_TILE_BITS / POSITIONS_PER_ENTRY + 1;
    uint32_t *numbers = NEW(self, uint32_t, columns->size);
    uint32_t count = 0;
    for (simgraph_node node = 0; numbers && node < columns->size; node++)
        numbers[node] = sg_sparse_degree(columns, node) >= shortest ? ++count : 0;
    uint16_t *bitmaps = NEW_ZEROED(self, uint16_t, (count + 1) * words);
    if (self->arena.status) return;

    for (simgraph_node node = 0; node < columns->size; node++) {
        if (!numbers[node]) continue;
        uint16_t *bitmap = bitmaps + numbers[node] * words;
        for (uint64_t entry = columns->offsets[node]; entry < columns->offsets[node + 1]; entry++) {
            uint32_t position = index->entry_positions[entry];
            bitmap[position / 16] |= (uint16_t)(1U << position % 16);
        }
    }
    index->tile_count = tiles;
    index->bitmaps = bitmaps;
    index->bitmap_numbers = numbers;
}

static void build(builder *self)
{
    const sg_local *local = self->local;
    find_hubs(self);
    add_bitmaps(self);
    bool permutes = permutation_pays(local);
    bool sorts_hubs =
        local->targets.sizes && self->index->hub_count; /* or else order of id serves */
    if (permutes || sorts_hubs) {
        simgraph_node *order = NEW(self, simgraph_node, local->targets.rows.size);
        if (order) self->arena.status = sg_order_by_size(self->ctx, local, order);
        if (order && sorts_hubs) sort_hubs(self, order);
        if (order && permutes) permute(self, order);
        if (self->index->block_count && !local->factors && !local->columns.values)
            add_position_bitmaps(self);
        if (!permutes) sg_free(&self->arena, order);
    }
    if (local->columns.values) weigh_strides(self);
}

simgraph_status sg_local_index_prepare(simgraph_context *ctx, const simgraph_model *model)
{
    sg_local *local = model->state;
    if (atomic_load(&local->index) || local->formula->terms == SG_TERM_NONE) return SIMGRAPH_OK;
    builder self = {ctx, .local = local};
    self.index = NEW_ZEROED(&self, sg_local_index, 1);
    if (self.index) build(&self);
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
