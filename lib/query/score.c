/* Scores of given pairs, rows and blocks. */
#include "base/sort.h"
#include "query/progress.h"

#include <inttypes.h>
#include <math.h>
#include <simgraph/score.h>

/* Pairs are handled this many at a time, so that memory does not grow with their number. */
enum { PAIR_BATCH = 1 << 20 };

/* Reads chosen targets from rows. Row i serves either a row of a block, or the pairs
 * order[starts[i]] up to order[starts[i + 1]]. */
typedef struct reader {
    const simgraph_model *model;
    double *dense; /* a row of absent scores for each worker */
    const simgraph_node *targets;
    uint64_t target_count;
    const uint32_t *starts;
    const uint32_t *order;
    double *scores;
} reader;

static void fill(double *scores, uint64_t count, double score)
{
    for (uint64_t i = 0; i < count; i++)
        scores[i] = score;
}

static void write_row_prefix(void *data, uint32_t worker, uint64_t index, const sg_row *row)
{
    (void)worker;
    const reader *self = data;
    double *scores = self->scores + index * self->target_count;
    if (row->targets || row->count < self->target_count)
        fill(scores, self->target_count, self->model->absent);
    for (uint32_t i = 0; i < row->count; i++)
        if (sg_row_target(row, i) < self->target_count)
            scores[sg_row_target(row, i)] = row->scores[i];
}

static void read_targets(void *data, uint32_t worker, uint64_t index, const sg_row *row)
{
    const reader *self = data;
    uint64_t node_count = self->model->graph->adjacency.size;
    double *dense = self->dense + worker * node_count;
    bool whole = !row->targets && row->count == node_count;
    for (uint32_t i = 0; !whole && i < row->count; i++)
        dense[sg_row_target(row, i)] = row->scores[i];

    const double *scores = whole ? row->scores : dense;
    if (self->order)
        for (uint32_t i = self->starts[index]; i < self->starts[index + 1]; i++)
            self->scores[self->order[i]] = scores[self->targets[self->order[i]]];
    else
        for (uint64_t i = 0; i < self->target_count; i++)
            self->scores[index * self->target_count + i] = scores[self->targets[i]];

    for (uint32_t i = 0; !whole && i < row->count; i++)
        dense[sg_row_target(row, i)] = self->model->absent;
}

static simgraph_status read_rows(simgraph_context *ctx, sg_arena *scratch, uint64_t count,
                                 const simgraph_node *sources, reader *self)
{
    sg_row_request request = {.count = count,
                              .sources = sources,
                              .total = count,
                              .workers = (uint32_t)SG_MIN(ctx->threads, count),
                              .stage = "scoring",
                              .visit = self->targets ? read_targets : write_row_prefix,
                              .data = self};
    if (self->targets) {
        uint64_t cells = (uint64_t)request.workers * self->model->graph->adjacency.size;
        self->dense = SG_NEW(ctx, scratch, double, cells);
        if (!self->dense) return scratch->status;
        fill(self->dense, cells, self->model->absent);
    }
    return sg_query_rows(ctx, self->model, &request, 0);
}

/* For a measure without a method for pairs: one row for each distinct source. */
static simgraph_status pairs_from_rows(simgraph_context *ctx, sg_arena *scratch, uint32_t count,
                                       const simgraph_node *sources, reader self)
{
    uint64_t *keys = SG_NEW(ctx, scratch, uint64_t, count);
    uint32_t *order = SG_NEW(ctx, scratch, uint32_t, count);
    uint32_t *starts = SG_NEW(ctx, scratch, uint32_t, (uint64_t)count + 1);
    simgraph_node *distinct = SG_NEW(ctx, scratch, simgraph_node, count);
    if (scratch->status) return scratch->status;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = sources[i];
        order[i] = i;
    }
    simgraph_status status = sg_sort_by_key(ctx, count, keys, order);
    if (status) return status;
    uint32_t row_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (i == 0 || keys[i] != keys[i - 1]) {
            starts[row_count] = i;
            distinct[row_count++] = (simgraph_node)keys[i];
        }
    starts[row_count] = count;
    self.starts = starts;
    self.order = order;
    return read_rows(ctx, scratch, row_count, distinct, &self);
}

simgraph_status simgraph_score_pairs(simgraph_context *ctx, const simgraph_model *model,
                                     uint64_t count, const simgraph_node *sources,
                                     const simgraph_node *targets, double *scores)
{
    if (!ctx || !model || (count && (!sources || !targets || !scores))) return sg_fail_null(ctx);
    simgraph_status status = sg_graph_check_nodes(ctx, model->graph, "source", count, sources);
    if (!status) status = sg_graph_check_nodes(ctx, model->graph, "target", count, targets);
    if (status || count == 0) return status;
    if (model->methods->pairs) return sg_query_pairs(ctx, model, count, sources, targets, scores);

    const uint64_t batch = 16 * (uint64_t)PAIR_BATCH; /* large, as each batch repeats its rows */
    for (uint64_t first = 0; first < count && !status; first += batch) {
        sg_arena scratch = {0};
        reader self = {.model = model, .targets = targets + first, .scores = scores + first};
        status = pairs_from_rows(ctx, &scratch, (uint32_t)SG_MIN(count - first, batch),
                                 sources + first, self);
        sg_arena_free(&scratch);
    }
    return status;
}

simgraph_status simgraph_score(simgraph_context *ctx, const simgraph_model *model,
                               simgraph_node source, simgraph_node target, double *score)
{
    if (!ctx || !model || !score) return sg_fail_null(ctx);
    return simgraph_score_pairs(ctx, model, 1, &source, &target, score);
}

simgraph_status simgraph_score_row(simgraph_context *ctx, const simgraph_model *model,
                                   simgraph_node source, double *scores)
{
    if (!ctx || !model || !scores) return sg_fail_null(ctx);
    return simgraph_score_block(ctx, model, 1, &source, model->graph->adjacency.size, NULL, scores);
}

/* A narrow block of a local measure costs less as pairs than as whole rows. */
static simgraph_status block_from_pairs(simgraph_context *ctx, sg_arena *scratch, uint64_t count,
                                        const simgraph_node *sources, const reader *self)
{
    uint64_t cells = count * self->target_count;
    simgraph_node *from = SG_NEW(ctx, scratch, simgraph_node, SG_MIN(cells, PAIR_BATCH));
    simgraph_node *to = SG_NEW(ctx, scratch, simgraph_node, SG_MIN(cells, PAIR_BATCH));
    simgraph_status status = scratch->status;
    for (uint64_t first = 0; first < cells && !status; first += PAIR_BATCH) {
        uint64_t size = SG_MIN(cells - first, PAIR_BATCH);
        for (uint64_t i = 0; i < size; i++) {
            uint64_t column = (first + i) % self->target_count;
            from[i] = sources[(first + i) / self->target_count];
            to[i] = self->targets ? self->targets[column] : (simgraph_node)column;
        }
        status =
            self->model->methods->pairs(ctx, self->model, size, from, to, self->scores + first);
    }
    return status;
}

static simgraph_status check_side(simgraph_context *ctx, const simgraph_graph *graph,
                                  const char *role, uint64_t count, const simgraph_node *nodes)
{
    if (nodes) return sg_graph_check_nodes(ctx, graph, role, count, nodes);
    if (count <= graph->adjacency.size) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                   "the %s count %" PRIu64 " is out of range: the graph has %u nodes", role, count,
                   graph->adjacency.size);
}

simgraph_status simgraph_score_block(simgraph_context *ctx, const simgraph_model *model,
                                     uint64_t source_count, const simgraph_node *sources,
                                     uint64_t target_count, const simgraph_node *targets,
                                     double *scores)
{
    enum { NARROW = 32 };
    if (!ctx || !model || (source_count && target_count && !scores)) return sg_fail_null(ctx);
    simgraph_status status = check_side(ctx, model->graph, "source", source_count, sources);
    if (!status) status = check_side(ctx, model->graph, "target", target_count, targets);
    if (status || source_count == 0 || target_count == 0) return status;

    sg_arena scratch = {0};
    if (!sources) {
        simgraph_node *all = SG_NEW(ctx, &scratch, simgraph_node, source_count);
        if (!all) return scratch.status;
        for (simgraph_node node = 0; node < source_count; node++)
            all[node] = node;
        sources = all;
    }
    reader self = {
        .model = model, .targets = targets, .target_count = target_count, .scores = scores};
    bool narrow = model->background ? target_count * NARROW < model->graph->adjacency.size
                                    : target_count < NARROW;
    if (model->measure->cheap_pairs && narrow)
        status = block_from_pairs(ctx, &scratch, source_count, sources, &self);
    else
        status = read_rows(ctx, &scratch, source_count, sources, &self);
    sg_arena_free(&scratch);
    return status;
}

simgraph_status simgraph_propagate(simgraph_context *ctx, const simgraph_model *model,
                                   const double *start, double *end)
{
    if (!ctx || !model || !start || !end) return sg_fail_null(ctx);
    if (!model->methods->propagate)
        return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                       "%s takes no starting distribution; walk does", model->measure->about.name);
    for (simgraph_node node = 0; node < model->graph->adjacency.size; node++)
        if (!isfinite(start[node]) || start[node] < 0)
            return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                           "node %u starts with %g; a probability is finite and not negative", node,
                           start[node]);
    return model->methods->propagate(ctx, model, start, end);
}
