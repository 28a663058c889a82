/* Nodes are put in order of type; then of size, or of falling degree if the formula has no sizes;
 * then of their two busiest neighbours, which brings a cluster together. */
#include "base/parallel.h"
#include "base/sort.h"
#include "product/local/dense.h"

typedef struct builder {
    simgraph_context *ctx;
    sg_arena *arena;
    const sg_local *local;
    sg_permutation *made;
    simgraph_node *nodes;
    /* While the posting lists are permuted: */
    sg_permuted_list *lists;
    uint32_t *words;
    uint32_t *scratch; /* for each worker: a mask for each run, then a list of runs */
    size_t scratch_words;
    double least_fill;
} builder;

#define NEW(self, type, count) SG_NEW((self)->ctx, (self)->arena, type, count)
#define NEW_ZEROED(self, type, count) SG_NEW_ZEROED((self)->ctx, (self)->arena, type, count)

/* The work that the dense way would save, over what building its permutation costs. It is judged
 * from a sample of rows, as if each scanned every tile, and could otherwise skip its longest list.
 */
static double return_on_cost(const sg_local *local)
{
    enum { SAMPLE = 1024, PER_ENTRY = 3, PER_NODE = 20 };
    const sg_sparse *rows = &local->sources.rows;
    const uint32_t step = rows->size / SAMPLE + 1;
    const bool counts = !local->factors && !local->columns.values;
    double saving = 0;
    for (uint64_t node = 0; node < rows->size; node += step) {
        sg_vector row = sg_sparse_row(rows, (simgraph_node)node);
        uint64_t paths = 0;
        uint32_t longest = 0;
        for (uint32_t i = 0; i < row.count; i++) {
            if (sg_local_factor(local, row.indices[i]) == 0) continue;
            paths += sg_sparse_degree(&local->columns, row.indices[i]);
            longest = SG_MAX(longest, sg_sparse_degree(&local->columns, row.indices[i]));
        }
        saving += sg_dense_saving(paths - longest, rows->size, counts);
    }
    return saving * step /
           (PER_ENTRY * (double)sg_sparse_entries(&local->columns) + PER_NODE * (double)rows->size);
}

bool sg_permutation_pays(const simgraph_context *ctx, const sg_local *local)
{
    enum { AMPLE_BYTES_PER_ENTRY = 40, AMPLE_BYTES_PER_NODE = 160 }; /* twice the most it takes */
    uint64_t ample = AMPLE_BYTES_PER_ENTRY * sg_sparse_entries(&local->columns) +
                     AMPLE_BYTES_PER_NODE * (uint64_t)local->columns.size;
    return ample <= sg_memory_available(ctx) && return_on_cost(local) > 1;
}

static uint64_t cluster_key(const builder *self, simgraph_node node)
{
    sg_vector row = sg_sparse_row(&self->local->targets.rows, node);
    uint64_t first = 0;
    uint64_t second = 0;
    for (uint32_t i = 0; i < row.count; i++) {
        uint64_t own = (uint64_t)sg_sparse_degree(&self->local->columns, row.indices[i]) << 32 |
                       row.indices[i];
        second = SG_MAX(second, SG_MIN(first, own));
        first = SG_MAX(first, own);
    }
    return first << 32 | (uint32_t)second;
}

static uint64_t falling_degree(const builder *self, simgraph_node node)
{
    return UINT32_MAX - sg_sparse_degree(&self->local->targets.rows, node);
}

static void sort_nodes(builder *self, uint64_t (*key_of)(const builder *, simgraph_node),
                       const uint8_t *types)
{
    uint32_t count = self->local->targets.rows.size;
    uint64_t *keys = NEW(self, uint64_t, count);
    if (!keys) return;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = types ? types[self->nodes[i]] : key_of(self, self->nodes[i]);
    self->arena->status = sg_sort_by_key(self->ctx, count, keys, self->nodes);
    sg_free(self->arena, keys);
}

/* The sorts are stable, so the last one counts most. */
static void order_nodes(builder *self, const simgraph_node *by_size, const uint8_t *types)
{
    const sg_local *local = self->local;
    const double ample = 100; /* of which looking for clusters spends about 2 */
    bool clusters = !local->columns.values && return_on_cost(local) > ample;
    self->made->nodes = self->nodes = NEW(self, simgraph_node, local->targets.rows.size);
    for (uint32_t i = 0; self->nodes && i < local->targets.rows.size; i++)
        self->nodes[i] = by_size ? by_size[i] : i;
    if (clusters) sort_nodes(self, cluster_key, NULL);
    if (!by_size)
        sort_nodes(self, falling_degree, NULL);
    else if (clusters && !self->arena->status)
        self->arena->status = sg_sort_by_size(self->ctx, local, &local->targets, self->nodes);
    if (types) sort_nodes(self, NULL, types);
}

static void describe_blocks(builder *self)
{
    const sg_local_side *targets = &self->local->targets;
    sg_permutation *made = self->made;
    const size_t block_count = (size_t)made->tile_count * SG_BLOCKS_PER_TILE;
    uint32_t *positions = NEW(self, uint32_t, targets->rows.size);
    double *block_sizes = NEW_ZEROED(self, double, block_count);
    simgraph_node *block_ids = NEW_ZEROED(self, simgraph_node, block_count);
    if (self->arena->status) return;

    for (size_t first = 0; first < targets->rows.size; first += SG_BLOCK) {
        double least_size = INFINITY;
        simgraph_node least_id = SIMGRAPH_NO_NODE;
        bool one_class = true;
        for (size_t at = first; at < SG_MIN(first + SG_BLOCK, targets->rows.size); at++) {
            simgraph_node node = self->nodes[at];
            positions[node] = (uint32_t)at;
            least_id = SG_MIN(least_id, node);
            least_size = SG_MIN(least_size, sg_profile_of(targets, node).size);
            one_class &= !targets->sizes || sg_same_class(targets, node, self->nodes[first]);
        }
        block_sizes[first / SG_BLOCK] = least_size;
        block_ids[first / SG_BLOCK] = one_class ? least_id : SIMGRAPH_NO_NODE;
    }
    made->positions = positions;
    made->block_sizes = block_sizes;
    made->block_ids = block_ids;
}

/* Writes one posting list. The scratch memory's masks are 0 before and after. */
static void permute_list(const builder *self, simgraph_node column, uint32_t *masks)
{
    const sg_permutation order = *self->made;
    const sg_vector targets = sg_sparse_row(&self->local->columns, column);
    const size_t run_room = (size_t)order.tile_count * (SG_TILE / SG_RUN);
    sg_permuted_list *list = &self->lists[column];
    uint32_t *words = self->words + list->start;
    uint32_t *runs = masks + run_room;
    size_t run_count = 0;
    for (size_t i = 0; i < targets.count; i++) {
        uint32_t position = words[i] = order.positions[targets.indices[i]];
        uint32_t mask = masks[position / SG_RUN];
        runs[run_count] = position / SG_RUN;
        run_count += mask == 0;
        masks[position / SG_RUN] = mask | 1U << position % SG_RUN;
    }
    bool masked = targets.count >= self->least_fill * (double)run_count;
    list->run_count = masked ? (uint32_t)run_count : 0;
    for (size_t i = 0; i < run_count; i++) {
        if (masked) ((sg_masked_run *)words)[i] = (sg_masked_run){runs[i] * SG_RUN, masks[runs[i]]};
        if (list->bitmap) {
            uint16_t *halves = (uint16_t *)list->bitmap + 2 * (size_t)runs[i];
            halves[0] = (uint16_t)masks[runs[i]];
            halves[1] = (uint16_t)(masks[runs[i]] >> 16);
        }
        masks[runs[i]] = 0;
    }

    list->tile_count = (uint32_t)run_count;
    if (targets.count < order.tile_words) return;
    uint32_t *tiles = memset(words - order.tile_words, 0, order.tile_words * sizeof *tiles);
    for (size_t i = 0; i < run_count; i++)
        sg_mark_tile(tiles, runs[i] * SG_RUN);
    list->tile_count = 0;
    for (size_t i = 0; i < order.tile_words; i++)
        list->tile_count += (uint32_t)__builtin_popcount(tiles[i]);
}

static void permute_some(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const builder *self = data;
    for (uint64_t column = begin; column < end; column++)
        permute_list(self, (simgraph_node)column, self->scratch + worker * self->scratch_words);
}

/* Gives the longest lists empty bitmaps, which take at most 8 bytes for each of their targets. */
static void allot_bitmaps(builder *self)
{
    enum { POSITIONS_PER_TARGET = 64 };
    const sg_sparse *columns = &self->local->columns;
    const uint64_t words = (uint64_t)self->made->tile_count * SG_TILE_WORDS;
    const uint32_t shortest = self->made->tile_count * (SG_TILE / POSITIONS_PER_TARGET);
    uint64_t count = 0;
    for (simgraph_node column = 0; column < columns->size; column++)
        count += sg_sparse_degree(columns, column) >= shortest;
    if (count == 0) return;
    const uint16_t *bitmap = self->made->empty_bitmap =
        NEW_ZEROED(self, uint16_t, (count + 1) * words);
    for (simgraph_node column = 0; bitmap && column < columns->size; column++)
        if (sg_sparse_degree(columns, column) >= shortest)
            self->lists[column].bitmap = bitmap += words;
}

static void permute_lists(builder *self)
{
    enum { GRAIN = 256, LINE_WORDS = 16 };
    const sg_sparse *columns = &self->local->columns;
    sg_permutation *made = self->made;
    self->least_fill =
        columns->values ? INFINITY : sg_least_fill(self->ctx->instructions, !self->local->factors);
    made->lists = self->lists = NEW(self, sg_permuted_list, columns->size);
    uint64_t room = 1;
    for (simgraph_node column = 0; self->lists && column < columns->size; column++) {
        uint64_t degree = sg_sparse_degree(columns, column);
        room += degree >= made->tile_words ? made->tile_words : 0;
        self->lists[column] = (sg_permuted_list){.start = room};
        room += self->least_fill < 2 ? 2 * degree : degree; /* a run takes two words */
    }
    if (!columns->values) allot_bitmaps(self);
    made->words = self->words = NEW(self, uint32_t, room);
    uint32_t workers = sg_workers(self->ctx, (double)sg_sparse_entries(columns));
    self->scratch_words = 2 * (size_t)made->tile_count * (SG_TILE / SG_RUN) + LINE_WORDS;
    self->scratch = NEW_ZEROED(self, uint32_t, (workers * self->scratch_words));
    if (!self->arena->status)
        self->arena->status = sg_parallel_for(
            self->ctx, (sg_loop){columns->size, GRAIN, workers, NULL, permute_some, self});
    sg_free(self->arena, self->scratch);
}

const sg_permutation *sg_permutation_new(simgraph_context *ctx, sg_arena *arena,
                                         const simgraph_model *model, const simgraph_node *by_size)
{
    builder self = {ctx, arena, .local = model->state};
    self.made = NEW_ZEROED(&self, sg_permutation, 1);
    if (!self.made) return NULL;
    self.made->tile_count = sg_tile_count(self.local->targets.rows.size);
    self.made->tile_words = self.made->tile_count / 32 + 1;
    order_nodes(&self, by_size, model->graph->nodes.types);
    describe_blocks(&self);
    permute_lists(&self);
    return self.made;
}
