/* Graphs from the caller's arrays, and the checks that such arrays must pass. */
#include "base/text.h"
#include "graph/assemble.h"

#include <inttypes.h>

simgraph_status sg_fail_amount(simgraph_context *ctx, const char *role, double amount)
{
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "the %s %s is %s", role,
                   sg_number_text(ctx, amount).text, amount < 0 ? "negative" : "not finite");
}

simgraph_status sg_check_amounts(simgraph_context *ctx, uint64_t count, const double *weights,
                                 const double *costs)
{
    for (uint64_t i = 0; (weights || costs) && i < count; i++) {
        bool bad_weight = weights && !sg_amount_is_valid(weights[i]);
        if (!bad_weight && (!costs || sg_amount_is_valid(costs[i]))) continue;
        simgraph_status status = bad_weight ? sg_fail_amount(ctx, "weight", weights[i])
                                            : sg_fail_amount(ctx, "cost", costs[i]);
        sg_prefix_message(ctx, "edge %" PRIu64 ": ", i);
        return status;
    }
    return SIMGRAPH_OK;
}

simgraph_status sg_check_values(simgraph_context *ctx, const simgraph_edges *edges)
{
    for (uint64_t i = 0; edges->times && i < edges->count; i++)
        if (!sg_time_is_valid(edges->times[i]))
            return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "edge %" PRIu64 ": the time %s is not finite",
                           i, sg_number_text(ctx, edges->times[i]).text);
    return sg_check_amounts(ctx, edges->count, edges->weights, edges->costs);
}

simgraph_status sg_check_ids(simgraph_context *ctx, uint64_t count, const simgraph_node *ids,
                             uint32_t node_count)
{
    for (uint64_t i = 0; i < count; i++)
        if (ids[i] >= node_count)
            return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                           "edge %" PRIu64 ": node id %u is out of range: ids must be below %u", i,
                           ids[i], node_count);
    return SIMGRAPH_OK;
}

simgraph_status sg_check_mirrored(simgraph_context *ctx, simgraph_mirrored mirrored)
{
    if ((unsigned)mirrored <= SIMGRAPH_MIRRORED_MAX) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "%u is not a value of simgraph_mirrored",
                   (unsigned)mirrored);
}

static simgraph_status check_node_count(simgraph_context *ctx, uint32_t node_count)
{
    if (node_count <= SG_MAX_NODES) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT, "%u nodes are more than the limit of %d", node_count,
                   SG_MAX_NODES);
}

/* Makes the graph if `status` allows, and frees the arena. */
static simgraph_status make_graph(simgraph_context *ctx, simgraph_status status, sg_arena *arena,
                                  const sg_assembly *assembly, simgraph_graph **graph)
{
    if (!status) status = sg_graph_new(ctx, graph);
    if (!status) {
        sg_arena_adopt(&(*graph)->arena, arena);
        status = sg_graph_set_edges(ctx, *graph, assembly);
    }
    sg_arena_free(arena);
    if (status) {
        simgraph_graph_free(*graph);
        *graph = NULL;
    }
    return status;
}

/* Also works out a missing node count. */
static simgraph_status check_edges(simgraph_context *ctx, simgraph_edges *edges)
{
    uint32_t bound = edges->node_count ? edges->node_count : SG_MAX_NODES;
    simgraph_status status = check_node_count(ctx, bound);
    if (!status) status = sg_check_mirrored(ctx, edges->mirrored);
    if (!status) status = sg_check_ids(ctx, edges->count, edges->sources, bound);
    if (!status) status = sg_check_ids(ctx, edges->count, edges->targets, bound);
    if (!status) status = sg_check_values(ctx, edges);
    if (status || edges->node_count) return status;
    uint32_t node_count = 0;
    for (uint64_t i = 0; i < edges->count; i++) {
        uint32_t higher = SG_MAX(edges->sources[i], edges->targets[i]);
        node_count = SG_MAX(node_count, higher + 1);
    }
    edges->node_count = node_count;
    return SIMGRAPH_OK;
}

simgraph_status simgraph_graph_from_edges(simgraph_context *ctx, const simgraph_edges *edges,
                                          simgraph_graph **graph)
{
    if (graph) *graph = NULL;
    if (!ctx || !edges || !graph) return sg_fail_null(ctx);
    simgraph_edges list;
    simgraph_status status = sg_copy_options(ctx, edges, &list, sizeof list);
    if (status) return status;
    if (list.count && (!list.sources || !list.targets)) return sg_fail_null(ctx);
    status = check_edges(ctx, &list);
    sg_arena arena = {0};
    sg_assembly assembly;
    if (!status) status = sg_assemble(ctx, &arena, &list, NULL, &assembly);
    return make_graph(ctx, status, &arena, &assembly, graph);
}

/* Gives the matrix checked 64-bit offsets. */
static simgraph_status take_offsets(simgraph_context *ctx, sg_arena *arena, const simgraph_csr *csr,
                                    sg_sparse *matrix)
{
    const uint64_t *offsets = csr->offsets;
    if (!offsets) {
        uint64_t *wide = SG_NEW(ctx, arena, uint64_t, (uint64_t)csr->node_count + 1);
        if (!wide) return arena->status;
        for (uint64_t row = 0; row <= csr->node_count; row++)
            wide[row] = csr->offsets32[row];
        offsets = wide;
    }
    if (offsets[0] != 0 || offsets[csr->node_count] != csr->entry_count)
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "the offsets run from %" PRIu64 " to %" PRIu64
                       ", but must run from 0 to the entry count, %" PRIu64,
                       offsets[0], offsets[csr->node_count], csr->entry_count);
    for (uint32_t row = 0; row < csr->node_count; row++)
        if (offsets[row] > offsets[row + 1])
            return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "the offsets decrease after row %u", row);
    matrix->offsets = offsets;
    return SIMGRAPH_OK;
}

/* Whether the rows are sorted, and free of loops, repeats and zeros. */
static bool is_tidy(const sg_sparse *matrix)
{
    bool tidy = true;
    for (uint32_t row = 0; tidy && row < matrix->size; row++) {
        int64_t previous = -1;
        for (uint64_t entry = matrix->offsets[row]; entry < matrix->offsets[row + 1]; entry++) {
            uint32_t column = matrix->indices[entry];
            tidy &= column > previous && column != row && sg_sparse_value(matrix, entry) != 0;
            previous = column;
        }
    }
    return tidy;
}

static simgraph_status borrow_or_assemble(simgraph_context *ctx, sg_arena *arena,
                                          const simgraph_csr *csr, sg_assembly *assembly)
{
    const sg_sparse matrix = assembly->adjacency;
    if (is_tidy(&matrix)) {
        simgraph_status status = csr->directed ? SIMGRAPH_OK : sg_assembly_undirect(ctx, assembly);
        bool doubles = !csr->directed && csr->weights && csr->mirrored == SIMGRAPH_MIRRORED_SUM;
        if (status || (assembly->directed == csr->directed && !doubles)) return status;
    }
    simgraph_node *rows = SG_NEW(ctx, arena, simgraph_node, csr->entry_count);
    if (!rows) return arena->status;
    sg_list_rows(&matrix, rows);
    simgraph_edges edges = {.count = csr->entry_count,
                            .sources = rows,
                            .targets = csr->neighbors,
                            .weights = csr->weights,
                            .costs = csr->costs,
                            .node_count = csr->node_count,
                            .directed = csr->directed,
                            .mirrored = csr->mirrored};
    simgraph_status status = sg_assemble(ctx, arena, &edges, NULL, assembly);
    sg_free(arena, rows);
    if (!csr->offsets) sg_free(arena, matrix.offsets);
    return status;
}

simgraph_status simgraph_graph_from_csr(simgraph_context *ctx, const simgraph_csr *csr,
                                        simgraph_graph **graph)
{
    static const simgraph_node no_neighbors[1];
    if (graph) *graph = NULL;
    if (!ctx || !csr || !graph) return sg_fail_null(ctx);
    simgraph_csr given;
    simgraph_status status = sg_copy_options(ctx, csr, &given, sizeof given);
    if (status) return status;
    if (!given.offsets == !given.offsets32)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "set exactly one of offsets and offsets32");
    if (!given.neighbors && given.entry_count) return sg_fail_null(ctx);
    if (!given.neighbors) given.neighbors = no_neighbors;

    sg_arena arena = {0};
    sg_assembly assembly = {
        .adjacency = {given.node_count, NULL, given.neighbors, .values = given.weights},
        .costs = given.costs,
        .directed = true};
    status = check_node_count(ctx, given.node_count);
    if (!status) status = sg_check_mirrored(ctx, given.mirrored);
    if (!status) status = take_offsets(ctx, &arena, &given, &assembly.adjacency);
    if (!status) status = sg_check_ids(ctx, given.entry_count, given.neighbors, given.node_count);
    if (!status) status = sg_check_amounts(ctx, given.entry_count, given.weights, given.costs);
    if (!status) status = borrow_or_assemble(ctx, &arena, &given, &assembly);
    return make_graph(ctx, status, &arena, &assembly, graph);
}
