/* Lists the rows that the cache lacks, asks the base measure for them, and keeps those that fit. */
#include "measures/voting/peers.h"

#include "base/sort.h"
#include "model/update.h"
#include "query/plan.h"
#include "query/progress.h"
#include "query/table.h"

#include <simgraph/rank.h>

static simgraph_status load_table(simgraph_context *ctx, simgraph_model *model, sg_peers *peers)
{
    uint32_t size = model->graph->adjacency.size;
    sg_sparse *table = SG_NEW(ctx, &model->arena, sg_sparse, 1);
    if (!table) return model->arena.status;
    *table = sg_load_sparse(model->saved, "peers", size, size);
    atomic_store(&peers->table, table);
    return sg_folder_status(model->saved);
}

/* The cache has room for every row, but takes at most a quarter of the memory that is free, and is
 * in proportion to the graph however large k is. Pages that it never fills are never touched. */
simgraph_status sg_peers_start(simgraph_context *ctx, simgraph_model *model, sg_peers *peers)
{
    enum { ENTRY_BYTES = sizeof *peers->nodes + sizeof *peers->scores, PEERS_PER_LINK = 256 };
    const sg_sparse *arcs = &model->graph->adjacency;
    peers->k = SG_MIN(peers->k, SG_MAX(arcs->size, 1));
    if (model->saved) return load_table(ctx, model, peers);
    peers->capacity = SG_MIN((uint64_t)arcs->size * peers->k,
                             PEERS_PER_LINK * (sg_sparse_entries(arcs) + arcs->size));
    uint64_t affordable = sg_memory_available(ctx) / 4 / ENTRY_BYTES;
    peers->capacity = SG_MIN(peers->capacity, affordable);
    sg_node_list stale;
    peers->starts =
        sg_model_items(ctx, model, (sg_contents){"starts", sizeof *peers->starts, 0}, &stale);
    for (uint32_t i = 0; i < stale.count; i++)
        atomic_init(&peers->starts[sg_node_at(stale, i)], 0);
    peers->counts =
        sg_model_items(ctx, model, (sg_contents){"counts", sizeof *peers->counts, 0}, &stale);
    if (model->follower)
        peers->kept =
            sg_model_items(ctx, model, (sg_contents){"kept", sizeof *peers->kept, 0}, &stale);
    peers->nodes = SG_NEW(ctx, &model->arena, simgraph_node, peers->capacity);
    peers->scores = SG_NEW(ctx, &model->arena, double, peers->capacity);
    return model->arena.status;
}

void sg_peers_release(sg_peers *peers)
{
    simgraph_model_free(peers->base);
    for (uint32_t i = 0; i < peers->kept_count; i++)
        atomic_init(&peers->starts[peers->kept[i]], 0);
}

static bool is_stale(const sg_peers *peers)
{
    enum { PATIENCE = 4 }; /* so that refilling adds at most a quarter to the rows that are found */
    return peers->refused > PATIENCE * (peers->capacity + peers->base->graph->adjacency.size);
}

static void start_reading(const simgraph_model *model, sg_peers *peers, sg_found_peers *found)
{
    sg_model_lock(model);
    found->reads_cache = !is_stale(peers);
    peers->readers += found->reads_cache;
    sg_model_unlock(model);
}

void sg_peers_done(const simgraph_model *model, sg_peers *peers, const sg_found_peers *found)
{
    if (!found->reads_cache) return;
    sg_model_lock(model);
    if (--peers->readers == 0 && is_stale(peers)) {
        for (simgraph_node node = 0; node < model->graph->adjacency.size; node++)
            atomic_store_explicit(&peers->starts[node], 0, memory_order_relaxed);
        peers->used = peers->refused = peers->kept_count = 0;
    }
    sg_model_unlock(model);
}

/* Sorts a list, which has as much room again after `room`, and returns its length without repeats.
 */
static uint64_t keep_distinct(uint64_t *list, uint64_t count, uint64_t room)
{
    sg_sort_numbers(count, list, list + room);
    uint64_t distinct = 0;
    for (uint64_t i = 0; i < count; i++)
        if (i == 0 || list[i] != list[i - 1]) list[distinct++] = list[i];
    return distinct;
}

static simgraph_status list_missing(simgraph_context *ctx, sg_arena *scratch, const sg_peers *peers,
                                    uint64_t count, const simgraph_node *nodes,
                                    const sg_sparse *links, sg_found_peers *found)
{
    found->count = 0;
    if (atomic_load(&peers->table)) return SIMGRAPH_OK;
    uint64_t room = links ? 0 : count;
    for (uint64_t i = 0; links && i < count; i++)
        room += sg_sparse_degree(links, nodes[i]);
    room = SG_MIN(room, 4 * (uint64_t)peers->base->graph->adjacency.size);
    uint64_t *list = SG_NEW(ctx, scratch, uint64_t, 2 * room);
    if (!list) return scratch->status;
    uint64_t listed = 0;
    for (uint64_t i = 0; i < count; i++) {
        simgraph_node node = nodes ? nodes[i] : (simgraph_node)i;
        sg_vector wanted = links ? sg_sparse_row(links, node) : (sg_vector){1, &node, NULL};
        for (uint32_t j = 0; j < wanted.count; j++) {
            if (listed == room) listed = keep_distinct(list, listed, room);
            if (!sg_cached_start(peers, found, wanted.indices[j]))
                list[listed++] = wanted.indices[j];
        }
    }
    found->count = (uint32_t)keep_distinct(list, listed, room);
    simgraph_node *missing = SG_NEW(ctx, scratch, simgraph_node, found->count);
    for (uint32_t i = 0; missing && i < found->count; i++)
        missing[i] = (simgraph_node)list[i];
    found->nodes = missing;
    sg_free(scratch, list);
    return scratch->status;
}

static int type_of_peers(const sg_peers *peers, simgraph_node node)
{
    const uint8_t *types = peers->base->graph->nodes.types;
    return types && !peers->any_type ? types[node] : SG_ANY_TYPE;
}

/* One node's query, unlike a cursor, needs no memory in proportion to the graph. */
static simgraph_status find_one(simgraph_context *ctx, sg_arena *scratch, const sg_peers *peers,
                                simgraph_node node, sg_vector *row)
{
    simgraph_node *nodes = SG_NEW(ctx, scratch, simgraph_node, peers->k);
    double *scores = SG_NEW(ctx, scratch, double, peers->k);
    if (scratch->status) return scratch->status;
    const char *type = sg_query_type(peers->base->graph, type_of_peers(peers, node));
    simgraph_query query = {.size = sizeof query, .source_type = type, .target_type = type};
    *row = (sg_vector){.indices = nodes, .values = scores};
    return simgraph_top_k(ctx, peers->base, &query, node, peers->k, nodes, scores, &row->count);
}

/* Copies a row into the cache if it fits. The lock is free during the copy, which may fault pages.
 */
static void keep(const simgraph_model *model, sg_peers *peers, simgraph_node node, sg_vector row)
{
    assert(row.indices && row.values);
    sg_model_lock(model);
    const uint64_t start = peers->used;
    const bool missing = !atomic_load(&peers->starts[node]);
    const bool wanted = missing && row.count <= peers->capacity - start;
    if (wanted) peers->used += row.count;
    if (missing && !wanted) peers->refused += row.count;
    sg_model_unlock(model);
    if (!wanted) return;
    memcpy(peers->nodes + start, row.indices, row.count * sizeof *row.indices);
    memcpy(peers->scores + start, row.values, row.count * sizeof *row.values);
    sg_model_lock(model);
    if (!atomic_load(&peers->starts[node])) {
        peers->counts[node] = row.count;
        atomic_store(&peers->starts[node], start + 1);
        if (peers->kept) peers->kept[peers->kept_count++] = node;
    }
    sg_model_unlock(model);
}

typedef struct keeper {
    const simgraph_model *model;
    sg_peers *peers;
} keeper;

static void keep_row(void *data, uint32_t worker, uint64_t index, const sg_row *row)
{
    (void)worker;
    (void)index;
    const keeper *self = data;
    keep(self->model, self->peers, row->source.id,
         (sg_vector){row->count, row->targets, row->scores});
}

/* Has a base that ranks its own rows hand them straight to the cache, if they surely fit. */
static simgraph_status find_into_cache(simgraph_context *ctx, sg_arena *scratch, keeper self,
                                       int type, uint32_t count, const simgraph_node *sources)
{
    const sg_peers *peers = self.peers;
    sg_model_lock(self.model);
    const bool fits = (uint64_t)count * peers->k <= peers->capacity - peers->used;
    sg_model_unlock(self.model);
    if (!fits || !peers->base->ranks_rows) return SIMGRAPH_OK;
    const char *name = sg_query_type(peers->base->graph, type);
    simgraph_query query = {sizeof query, .sources = sources, .source_count = count,
                            .source_type = name, .target_type = name};
    sg_plan plan;
    simgraph_status status =
        sg_plan_new(ctx, scratch, peers->base, &query, SG_SCOPE_PER_SOURCE, &plan);
    if (status) return status;
    plan.ranking.depth = peers->k;
    sg_row_request request = sg_plan_request(&plan, ctx->threads, keep_row, &self);
    return sg_query_rows(ctx, peers->base, &request, 0);
}

/* Lists the missing nodes of one type, from `first` on. For those that the cache now has, it sets
 * their rows instead. */
static uint32_t list_type(const sg_peers *peers, const sg_found_peers *found, uint32_t first,
                          int type, sg_vector *rows, simgraph_node *sources)
{
    uint32_t count = 0;
    for (uint32_t i = first; i < found->count; i++) {
        simgraph_node node = found->nodes[i];
        if (type_of_peers(peers, node) != type) continue;
        if (sg_cached_start(peers, found, node))
            rows[i] = sg_peers_of(peers, found, node);
        else
            sources[count++] = node;
    }
    return count;
}

/* Finds the rows of all the missing nodes that have the type of the one at `first`. */
static simgraph_status find_many(simgraph_context *ctx, sg_arena *scratch, keeper self,
                                 bool to_cache, const sg_found_peers *found, uint32_t first,
                                 sg_vector *rows)
{
    const sg_peers *peers = self.peers;
    int type = type_of_peers(peers, found->nodes[first]);
    simgraph_node *sources = SG_NEW(ctx, scratch, simgraph_node, found->count - first);
    if (!sources) return scratch->status;
    uint32_t count = list_type(peers, found, first, type, rows, sources);
    if (to_cache && found->reads_cache && count) {
        simgraph_status status = find_into_cache(ctx, scratch, self, type, count, sources);
        if (status) return status;
        count = list_type(peers, found, first, type, rows, sources);
    }
    if (count == 0) return SIMGRAPH_OK;
    sg_sparse table;
    simgraph_status status =
        sg_top_k_table(ctx, scratch, peers->base, type, count, sources, peers->k, &table);
    for (uint32_t i = first, row = 0; row < count && !status; i++)
        if (found->nodes[i] == sources[row]) rows[i] = sg_sparse_row(&table, row++);
    return status;
}

static simgraph_status find_missing(simgraph_context *ctx, sg_arena *scratch,
                                    const simgraph_model *model, sg_peers *peers, bool to_cache,
                                    sg_found_peers *found)
{
    enum { NODES_PER_ROW = 256 };
    if (found->count == 0) return SIMGRAPH_OK;
    simgraph_status status = SIMGRAPH_OK;
    sg_vector *rows = SG_NEW_ZEROED(ctx, scratch, sg_vector, found->count);
    if (!rows) return scratch->status;
    found->rows = rows;
    uint64_t node_count = model->graph->adjacency.size;
    bool few = peers->base->ranks_rows ? found->count < node_count / SG_MAX(peers->k, NODES_PER_ROW)
                                       : found->count == 1;
    for (uint32_t i = 0; i < found->count && !status; i++) {
        if (!rows[i].indices)
            status =
                few ? find_one(ctx, scratch, peers, found->nodes[i], &rows[i])
                    : find_many(ctx, scratch, (keeper){model, peers}, to_cache, found, i, rows);
        if (!status && to_cache && found->reads_cache) keep(model, peers, found->nodes[i], rows[i]);
        if (status != SIMGRAPH_ERROR_UNSUPPORTED || to_cache) continue;
        /* The base cannot join this type to itself, which must not spoil the other types' rows. */
        status = SIMGRAPH_OK;
        for (uint32_t j = i; j < found->count; j++)
            if (type_of_peers(peers, found->nodes[j]) == type_of_peers(peers, found->nodes[i]))
                rows[j] = (sg_vector){0, found->nodes, NULL};
    }
    return status;
}

simgraph_status sg_peers_find(simgraph_context *ctx, sg_arena *scratch, const simgraph_model *model,
                              sg_peers *peers, uint64_t count, const simgraph_node *nodes,
                              const sg_sparse *links, sg_found_peers *found)
{
    start_reading(model, peers, found);
    simgraph_status status = list_missing(ctx, scratch, peers, count, nodes, links, found);
    return status ? status : find_missing(ctx, scratch, model, peers, true, found);
}

/* Copies every row into one matrix. */
static simgraph_status gather_rows(simgraph_context *ctx, sg_arena *arena, const sg_peers *peers,
                                   const sg_found_peers *found, sg_sparse *matrix)
{
    uint32_t count = peers->base->graph->adjacency.size;
    uint64_t entries = 0;
    for (uint32_t node = 0; node < count; node++)
        entries += sg_peers_of(peers, found, node).count;
    uint64_t *offsets = SG_NEW_ZEROED(ctx, arena, uint64_t, (uint64_t)count + 1);
    uint32_t *indices = SG_NEW(ctx, arena, uint32_t, entries);
    double *values = SG_NEW(ctx, arena, double, entries);
    if (arena->status) return arena->status;
    for (uint32_t node = 0; node < count; node++) {
        sg_vector row = sg_peers_of(peers, found, node);
        /* Another thread may have kept this row meanwhile, from a base that is not exact. */
        size_t length = SG_MIN(row.count, entries - offsets[node]);
        for (size_t i = 0; i < length; i++) {
            indices[offsets[node] + i] = row.indices[i];
            values[offsets[node] + i] = sg_vector_value(row, (uint32_t)i);
        }
        offsets[node + 1] = offsets[node] + length;
    }
    *matrix = (sg_sparse){count, offsets, indices, .values = values};
    return SIMGRAPH_OK;
}

/* Makes S or its transpose, unless it is made. */
static simgraph_status make_matrix(simgraph_context *ctx, const simgraph_model *model,
                                   sg_peers *peers, bool transposed)
{
    _Atomic(const sg_sparse *) *result = transposed ? &peers->transpose : &peers->table;
    if (atomic_load(result)) return SIMGRAPH_OK;
    sg_arena kept = {0};
    sg_arena scratch = {0};
    sg_found_peers found = {0};
    sg_sparse *matrix = SG_NEW_ZEROED(ctx, &kept, sg_sparse, 1);
    if (!matrix) return kept.status;
    start_reading(model, peers, &found);
    simgraph_status status =
        list_missing(ctx, &scratch, peers, model->graph->adjacency.size, NULL, NULL, &found);
    if (!status) status = find_missing(ctx, &scratch, model, peers, transposed, &found);
    if (!status) status = gather_rows(ctx, transposed ? &scratch : &kept, peers, &found, matrix);
    sg_peers_done(model, peers, &found);
    sg_sparse rows = *matrix;
    if (!status && transposed) status = sg_sparse_transpose(ctx, &kept, &rows, matrix);
    simgraph_model *locked = sg_model_lock(model);
    if (!status && !atomic_load(result)) {
        sg_arena_adopt(&locked->arena, &kept);
        atomic_store(result, matrix);
    }
    sg_model_unlock(model);
    sg_arena_free(&kept);
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_peers_transpose(simgraph_context *ctx, const simgraph_model *model,
                                   sg_peers *peers)
{
    return make_matrix(ctx, model, peers, true);
}

simgraph_status sg_peers_complete(simgraph_context *ctx, const simgraph_model *model,
                                  sg_peers *peers)
{
    return make_matrix(ctx, model, peers, false);
}
