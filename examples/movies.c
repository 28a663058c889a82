/* Three questions about a movie database: who has the same taste, what should a viewer watch next,
 * and which category suits a viewer best? */
#include <simgraph/advice.h>
#include <simgraph/cluster.h>
#include <simgraph/read.h>
#include <simgraph/simgraph.h>
#include <stdio.h>
#include <stdlib.h>

static simgraph_status read_database(simgraph_context *ctx, simgraph_graph **graph)
{
    simgraph_read_options watched = {
        .size = sizeof watched, .source_type = "person", .target_type = "movie"};
    simgraph_read_options movies = {.size = sizeof movies,
                                    .source_type = "movie",
                                    .target_type = "category",
                                    .source_column = "movieId",
                                    .target_column = "genres",
                                    .split = "|"};
    simgraph_builder *builder = NULL;
    simgraph_status status = simgraph_builder_new(ctx, &builder);
    if (!status) status = simgraph_builder_read(ctx, builder, "movies/watched.csv", &watched);
    if (!status) status = simgraph_builder_read(ctx, builder, "movies/movies.csv", &movies);
    if (!status) status = simgraph_builder_finish(ctx, builder, graph);
    simgraph_builder_free(builder);
    return status;
}

/* Makes a model of the measure that the library advises from people to another type. */
static simgraph_status advised_model(simgraph_context *ctx, const simgraph_graph *graph,
                                     simgraph_job job, const char *type, simgraph_model **model)
{
    char measure[SIMGRAPH_ADVICE_SIZE];
    simgraph_status status =
        simgraph_advise(ctx, graph, job, "person", type, sizeof measure, measure);
    if (!status) status = simgraph_model_new(ctx, graph, measure, model);
    if (!status) printf("person to %s, by %s\n", type, simgraph_model_description(*model));
    return status;
}

static simgraph_status group_by_taste(simgraph_context *ctx, const simgraph_graph *graph)
{
    uint32_t node_count = simgraph_graph_node_count(graph);
    uint32_t *clusters = calloc(node_count, sizeof *clusters);
    uint32_t count = 0;
    simgraph_cluster_options options = {.size = sizeof options, .type = "person"};
    simgraph_model *model = NULL;
    simgraph_status status = advised_model(ctx, graph, SIMGRAPH_JOB_CLUSTER, "person", &model);
    if (!status) status = simgraph_cluster(ctx, model, &options, clusters, &count);
    for (uint32_t cluster = 0; clusters && cluster < count; cluster++) {
        printf("  group %u:", cluster);
        for (simgraph_node node = 0; node < node_count; node++)
            if (clusters[node] == cluster) printf(" %s", simgraph_graph_label(graph, node));
        printf("\n");
    }
    simgraph_model_free(model);
    free(clusters);
    return status;
}

/* Prints the three best nodes of a type that a person has no link to yet. */
static simgraph_status suggest(simgraph_context *ctx, const simgraph_graph *graph,
                               simgraph_node person, const char *type)
{
    simgraph_query query = {.size = sizeof query, .target_type = type, .exclude_links = true};
    simgraph_node targets[3];
    double scores[3];
    uint32_t count = 0;
    simgraph_model *model = NULL;
    simgraph_status status = advised_model(ctx, graph, SIMGRAPH_JOB_PREDICT, type, &model);
    if (!status) status = simgraph_top_k(ctx, model, &query, person, 3, targets, scores, &count);
    for (uint32_t i = 0; i < count; i++) {
        const char *title = simgraph_graph_name(graph, targets[i]);
        printf("  %s: %.4f %s\n", simgraph_graph_label(graph, person), scores[i],
               title ? title : simgraph_graph_label(graph, targets[i]));
    }
    simgraph_model_free(model);
    return status;
}

int main(void)
{
    simgraph_context *ctx = simgraph_context_new();
    simgraph_graph *graph = NULL;
    simgraph_node person = 0;
    bool failed = read_database(ctx, &graph) || group_by_taste(ctx, graph) ||
                  simgraph_graph_find(ctx, graph, "person", "p1", &person) ||
                  suggest(ctx, graph, person, "movie") || suggest(ctx, graph, person, "category");
    if (failed) (void)fprintf(stderr, "%s\n", simgraph_context_error(ctx));
    simgraph_graph_free(graph);
    simgraph_context_free(ctx);
    return failed;
}
