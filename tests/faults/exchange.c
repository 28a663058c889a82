/* Labels in bulk, and Arrow streams: the library reads back the stream that it writes. */
#include "base/context.h"
#include "exchange/arrow.h"
#include "scenarios.h"

#include <simgraph/exchange.h>

static void bulk(trial *self)
{
    const simgraph_graph *graph = graphs.large;
    int64_t integers[LARGE_NODES];
    uint32_t values[LARGE_NODES];
    uint64_t size;
    simgraph_csr csr = {.size = sizeof csr};
    simgraph_labels labels = {.size = sizeof labels, .integers = integers};
    persist(self, simgraph_graph_integer_labels(self->ctx, graph, LARGE_NODES, NULL, integers));
    persist(self, simgraph_graph_find_all(self->ctx, graph, LARGE_NODES, &labels, false, values));
    record_bytes(self, values, sizeof values);
    persist(self, simgraph_graph_in_degrees(self->ctx, graph, values));
    record_bytes(self, values, sizeof values);
    persist(self, simgraph_graph_csr(self->ctx, graph, &csr));
    persist(self,
            simgraph_graph_strings(self->ctx, graph, 0, LARGE_NODES, NULL, 0, NULL, NULL, &size));
    record(self, (double)(size + csr.entry_count));
}

/* A failure uses the stream up, so each try opens its own. */
static simgraph_status read_results(trial *self, const simgraph_model *model, simgraph_key key,
                                    simgraph_builder *builder, simgraph_column **column)
{
    simgraph_arrow_results options = {sizeof options, key, .batch_rows = 25};
    simgraph_arrow_edges edges = {sizeof edges, .weight = "score", .source_type = "node",
                                  .directed = true};
    simgraph_cursor *cursor = NULL;
    struct ArrowArrayStream stream;
    simgraph_status status = simgraph_cursor_top_k(self->ctx, model, NULL, 2, &cursor);
    if (!status) status = simgraph_cursor_to_arrow(self->ctx, cursor, &options, &stream);
    if (status) {
        simgraph_cursor_free(cursor);
        return status;
    }
    return builder ? simgraph_builder_add_arrow(self->ctx, builder, &stream, &edges)
                   : simgraph_column_from_arrow(self->ctx, &stream, "target", column);
}

static void streams(trial *self)
{
    for (simgraph_key key = 0; key <= SIMGRAPH_KEY_ID; key++) {
        simgraph_model *model = NULL;
        simgraph_builder *builder = NULL;
        simgraph_column *column = NULL;
        simgraph_graph *graph = NULL;
        persist(self,
                simgraph_model_new(self->ctx, key ? graphs.directed : graphs.typed, "cn", &model));
        persist(self, simgraph_builder_new(self->ctx, &builder));
        persist(self, read_results(self, model, key, builder, NULL));
        persist(self, simgraph_builder_finish(self->ctx, builder, &graph));
        record_graph(self, graph);
        persist(self, read_results(self, model, key, NULL, &column));
        simgraph_node nodes[2 * SMALL_NODES] = {0};
        persist(self, simgraph_graph_find_all(self->ctx, graph, simgraph_column_count(column),
                                              simgraph_column_labels(column), false, nodes));
        record_bytes(self, nodes, sizeof nodes);
        simgraph_column_free(column);
        simgraph_graph_free(graph);
        simgraph_builder_free(builder);
        simgraph_model_free(model);
    }
}

static void modularity(trial *self)
{
    simgraph_model *model = NULL;
    uint32_t clusters[SMALL_NODES];
    uint32_t count;
    double quality;
    persist(self, simgraph_model_new(self->ctx, graphs.typed, "cosine", &model));
    persist(self,
            simgraph_cluster_with_modularity(self->ctx, model, NULL, clusters, &count, &quality));
    record(self, quality);
    simgraph_model_free(model);
}

uint32_t exchange_scenarios(scenario_visitor visit)
{
    static const scenario all[] = {{.name = "labels in bulk", bulk},
                                   {.name = "Arrow streams", streams},
                                   {.name = "modularity", modularity}};
    uint32_t failures = 0;
    for (size_t i = 0; i < SG_LENGTH(all); i++)
        failures += !visit(all + i);
    return failures;
}
