/* Graphs from arrays and builders, and the questions that a graph answers itself. */
#include "base/context.h"
#include "scenarios.h"

/* With a loop, a repeat and a mirrored pair. */
static const simgraph_node sources[] = {0, 0, 1, 1, 2, 2, 3};
static const simgraph_node targets[] = {2, 1, 0, 1, 3, 3, 4};
static const double weights[] = {1.5, 2, 2, 1, 0.25, 4, 3};
enum { EDGES = SG_LENGTH(sources), NODES = 5 };

static void from_edges(trial *self)
{
    for (int form = 0; form < 4; form++) {
        simgraph_edges edges = {.size = sizeof edges,
                                .count = EDGES,
                                .sources = sources,
                                .targets = targets,
                                .weights = form & 1 ? weights : NULL,
                                .costs = form & 1 ? weights : NULL,
                                .directed = form & 2};
        simgraph_graph *graph = NULL;
        persist(self, simgraph_graph_from_edges(self->ctx, &edges, &graph));
        record_graph(self, graph);
        simgraph_graph_free(graph);
    }
}

static void from_csr(trial *self)
{
    static const uint32_t untidy_offsets[] = {0, 2, 4, 6, 7, 7};
    static const uint64_t tidy_offsets[] = {0, 1, 3, 4};
    static const simgraph_node tidy_neighbors[] = {1, 0, 2, 1};
    const simgraph_csr forms[] = {
        {sizeof *forms, NODES, EDGES, .offsets32 = untidy_offsets, targets, weights},
        {sizeof *forms, 3, 4, tidy_offsets, .neighbors = tidy_neighbors},
    };
    for (size_t form = 0; form < SG_LENGTH(forms); form++) {
        simgraph_graph *graph = NULL;
        persist(self, simgraph_graph_from_csr(self->ctx, &forms[form], &graph));
        record_graph(self, graph);
        simgraph_graph_free(graph);
    }
}

static void fill_builder(trial *self, simgraph_builder *builder)
{
    enum { MANY = 600 }; /* enough for the builder's tables to grow */
    static const char *const people[] = {"a", "b", "a label too long to fit in a word", "d"};
    int64_t ids[MANY];
    for (int64_t i = 0; i < MANY; i++)
        ids[i] = i * i * 7919 % 100003;
    simgraph_labels names = {.size = sizeof names, .type = "person", .strings = people};
    simgraph_labels movies = {.size = sizeof movies, .type = "movie", .integers = ids};
    simgraph_labels sequels = {.size = sizeof sequels, .type = "movie", .integers = ids + 1};
    simgraph_relation arcs = {.size = sizeof arcs, .directed = true};
    simgraph_context *context = self->ctx;
    simgraph_node nodes[4];
    persist(self, simgraph_builder_add_node(context, builder, "person", "e", "E", nodes));
    persist(self, simgraph_builder_add_nodes(context, builder, 4, &names, &names, nodes));
    record_bytes(self, nodes, sizeof nodes);
    persist(self, simgraph_builder_add_edge(context, builder, 0, 4));
    persist(self,
            simgraph_builder_add_edges(context, builder, EDGES, sources, targets, weights, NULL));
    persist(self, simgraph_builder_start_relation(context, builder, &arcs));
    persist(self, simgraph_builder_add_labeled_edges(context, builder, 4, &names, &movies, weights,
                                                     weights));
    persist(self, simgraph_builder_add_labeled_edges(context, builder, MANY - 1, &movies, &sequels,
                                                     NULL, NULL));
}

static void from_builder(trial *self)
{
    simgraph_builder *builder = NULL;
    simgraph_graph *graph = NULL;
    persist(self, simgraph_builder_new(self->ctx, &builder));
    fill_builder(self, builder);
    persist(self, simgraph_builder_finish(self->ctx, builder, &graph));
    simgraph_builder_free(builder);
    record_graph(self, graph);
    simgraph_node node = 0;
    persist(self, simgraph_graph_find(self->ctx, graph, NULL, "movie:7919", &node));
    record(self, node);
    simgraph_graph_free(graph);
}

static void with_times(trial *self)
{
    static const double times[] = {5, 4, 3, 2, 1, 2, 3};
    simgraph_labels ids = {.size = sizeof ids, .integers = (int64_t[]){0, 1, 2, 3, 4}};
    simgraph_labels next = {.size = sizeof next, .integers = ids.integers + 1};
    simgraph_context *context = self->ctx;
    simgraph_builder *builder = NULL;
    simgraph_graph *graph = NULL;
    simgraph_graph *earlier = NULL;
    persist(self, simgraph_builder_new(context, &builder));
    persist(self, simgraph_builder_add_labeled_timed_edges(context, builder, 4, &ids, &next, NULL,
                                                           NULL, times, false));
    persist(self, simgraph_builder_start_relation(context, builder, NULL));
    persist(self, simgraph_builder_add_timed_edges(context, builder, EDGES, sources, targets,
                                                   weights, weights, times, false));
    persist(self, simgraph_builder_finish(context, builder, &graph));
    simgraph_builder_free(builder);
    double cut = 0;
    char text[SIMGRAPH_TIME_SIZE];
    persist(self, simgraph_time_format(context, 4, true, text));
    persist(self, simgraph_time_parse(context, text, &cut));
    persist(self, simgraph_graph_before(context, graph, cut, &earlier));
    record_graph(self, earlier);
    simgraph_graph_free(earlier);
    simgraph_graph_free(graph);
}

static void describe(trial *self)
{
    uint32_t count = 0;
    persist(self, simgraph_graph_components(self->ctx, graphs.typed, NULL, &count));
    record(self, count);
    simgraph_degrees degrees = {.size = sizeof degrees};
    persist(self, simgraph_graph_degrees(self->ctx, graphs.directed, 3, &degrees));
    record(self, degrees.measured_ratio);
    char measure[SIMGRAPH_ADVICE_SIZE];
    persist(self, simgraph_advise(self->ctx, graphs.directed, SIMGRAPH_JOB_PREDICT, NULL, NULL,
                                  sizeof measure, measure));
    record_text(self, measure);
}

static void with_settings(trial *self)
{
    const double tail = 0.75;
    simgraph_setting setting = {"tail", &tail, 1};
    simgraph_model *model = NULL;
    persist(self, simgraph_model_new_with_settings(self->ctx, graphs.typed, "ra1:via=movie", 1,
                                                   &setting, &model));
    double threshold = 0;
    persist(self, simgraph_model_number(self->ctx, model, "threshold", &threshold));
    record(self, threshold);
    simgraph_model_free(model);
}

uint32_t graph_scenarios(scenario_visitor visit)
{
    static const scenario all[] = {
        {"edge arrays", .run = from_edges}, {"CSR arrays", .run = from_csr},
        {"builder", .run = from_builder},   {"graph statistics", .run = describe},
        {"settings", .run = with_settings}, {"times", .run = with_times},
    };
    uint32_t failures = 0;
    for (size_t i = 0; i < SG_LENGTH(all); i++)
        failures += !visit(&all[i]);
    return failures;
}
