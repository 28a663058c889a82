/* Counts repeats and leaves out light edges, once a file's edges are all listed. */
#include "graph/builder.h"
#include "read/read.h"

#include <inttypes.h>

/* For each listed edge, the weight that its pair has once the repeats are added up. */
static simgraph_status find_totals(simgraph_context *ctx, sg_reader *reader,
                                   const sg_relation *relation, const double **totals)
{
    simgraph_edges edges = {.count = relation->count,
                            .sources = relation->sources,
                            .targets = relation->targets,
                            .weights = relation->weights,
                            .node_count = reader->builder->nodes.count,
                            .directed = relation->directed,
                            .mirrored = relation->mirrored};
    sg_assembly sum;
    simgraph_status status = sg_assemble(ctx, &reader->scratch, &edges, NULL, &sum);
    if (status) return status;
    double *found = SG_NEW(ctx, &reader->scratch, double, edges.count);
    for (uint64_t i = 0; found && i < edges.count; i++) {
        sg_vector row = sg_sparse_row(&sum.adjacency, edges.sources[i]);
        uint32_t place = sg_lower_bound(row.indices, row.count, edges.targets[i]);
        found[i] = edges.sources[i] != edges.targets[i] ? sg_vector_value(row, place) : 0;
    }
    *totals = found;
    return reader->scratch.status;
}

static void keep_heavy_edges(sg_relation *relation, const double *weights, double least)
{
    uint64_t kept = 0;
    for (uint64_t i = 0; i < relation->count; i++) {
        if (weights[i] < least) continue;
        relation->sources[kept] = relation->sources[i];
        relation->targets[kept] = relation->targets[i];
        relation->weights[kept] = relation->weights[i];
        if (relation->costs) relation->costs[kept] = relation->costs[i];
        if (relation->times) relation->times[kept] = relation->times[i];
        kept++;
    }
    relation->count = kept;
}

static simgraph_status weigh_each_one(simgraph_context *ctx, sg_arena *arena, sg_relation *relation)
{
    if (!relation->weights) relation->weights = SG_NEW(ctx, arena, double, relation->capacity);
    for (uint64_t i = 0; relation->weights && i < relation->count; i++)
        relation->weights[i] = 1;
    return sg_arena_recover(arena);
}

static simgraph_status finish_relation(simgraph_context *ctx, sg_reader *reader,
                                       sg_relation *relation)
{
    const simgraph_read_options *options = &reader->options;
    sg_arena *arena = &reader->builder->arena;
    const double *weights = relation->weights;
    if (!weights && !options->count_repeats)
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       SG_SETTING("min-weight") " needs weights; name them with " SG_SETTING(
                           "weight") ", or say " SG_SETTING("count-repeats"));
    simgraph_status status = weights ? SIMGRAPH_OK : weigh_each_one(ctx, arena, relation);
    if (status || !options->min_weight) return status;
    if (!weights) status = find_totals(ctx, reader, relation, &weights);
    if (status) return status;
    bool counted = weights != relation->weights;
    keep_heavy_edges(relation, weights, *options->min_weight);
    if (!reader->weights_only_choose) return SIMGRAPH_OK;
    if (options->count_repeats && !counted) return weigh_each_one(ctx, arena, relation);
    sg_free(arena, relation->weights);
    relation->weights = NULL;
    return SIMGRAPH_OK;
}

simgraph_status sg_reader_finish(simgraph_context *ctx, sg_reader *reader)
{
    for (int kind = 0; reader->options.no_time && kind < SG_EDGE_KINDS; kind++)
        if (reader->relations[kind])
            sg_relation_drop_times(&reader->builder->arena,
                                   reader->builder->relations + reader->relations[kind] - 1);
    if (!reader->options.min_weight && !reader->options.count_repeats) return SIMGRAPH_OK;
    reader->input->line = 0;
    uint64_t left_out = 0;
    for (int kind = 0; kind < SG_EDGE_KINDS; kind++) {
        if (!reader->relations[kind]) continue;
        sg_relation *relation = reader->builder->relations + reader->relations[kind] - 1;
        uint64_t listed = relation->count;
        simgraph_status status = listed ? finish_relation(ctx, reader, relation) : SIMGRAPH_OK;
        if (status) return status;
        left_out += listed - relation->count;
    }
    if (reader->options.count_repeats) sg_reader_note(ctx, reader, "repeats counted");
    if (reader->options.min_weight)
        sg_reader_note(ctx, reader, "%" PRIu64 " left out below a weight of %g", left_out,
                       *reader->options.min_weight);
    return SIMGRAPH_OK;
}
