#include "support/support.h"

#include "base/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

simgraph_context *ctx;

int open_context(void **state)
{
    (void)state;
    ctx = simgraph_context_new();
    return ctx ? 0 : -1;
}

int close_context(void **state)
{
    (void)state;
    uint64_t held = simgraph_context_memory_used(ctx);
    simgraph_context_free(ctx);
    if (held == 0) return 0;
    print_error("the library still holds %llu bytes\n", (unsigned long long)held);
    exit(EXIT_FAILURE); /* cmocka does not count a failed group teardown */
}

const char *error_with_options(const simgraph_context *context)
{
    static char message[4096];
    size_t used = 0;
    message[0] = '\0';
    const simgraph_error_part *part = NULL;
    for (uint32_t i = 0; (part = simgraph_context_error_part(context, i)); i++)
        used +=
            (size_t)snprintf(message + used, sizeof message - used, "%s%s%s%s",
                             part->setting ? "--" : part->text, part->setting ? part->setting : "",
                             part->value ? " " : "", part->value ? part->value : "");
    return message;
}

void check_status(simgraph_status actual, simgraph_status expected, const char *message_part,
                  const char *file, int line)
{
    const char *message = actual ? error_with_options(ctx) : "";
    if (actual == expected && strstr(message, message_part)) return;
    print_error("status %d \"%s\", expected %d \"%s\"\n", actual, message, expected, message_part);
    _fail(file, line);
}

void check_close(double actual, double expected, double relative, double absolute, const char *file,
                 int line)
{
    if (actual == expected) return;
    if (isfinite(expected) && fabs(actual - expected) <= relative * fabs(expected) + absolute)
        return;
    print_error("%.17g, expected %.17g\n", actual, expected);
    _fail(file, line);
}

bool have_data(void)
{
    const char *folder = getenv("SIMGRAPH_DATA");
    if (folder && *folder) return true;
    puts("skipped: set SIMGRAPH_DATA to the folder of real graphs");
    return false;
}

const char *data_path(const char *name)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("SIMGRAPH_DATA"), name);
    return path;
}

static void draw_edges(graph_shape shape, double *matrix)
{
    sg_random random = {shape.seed};
    uint32_t parts = shape.parts ? shape.parts : 1;
    uint64_t draws = shape.edges + (uint64_t)shape.hubs * shape.nodes / parts * 2 / 3;
    for (uint64_t i = 0; i < draws; i++) {
        uint64_t u = i < shape.edges ? sg_random_below(&random, shape.nodes)
                                     : sg_mix(shape.seed + i % shape.hubs) % shape.nodes;
        uint64_t v = sg_random_below(&random, shape.nodes) / parts * parts + u % parts;
        if (u == v || v >= shape.nodes) continue;
        double weight = 1;
        if (shape.weighted)
            weight = shape.whole_weights ? (double)(1 + sg_random_below(&random, 3))
                                         : 0.1 + 4 * sg_random_unit(&random);
        bool forward = sg_random_below(&random, 2);
        if (forward || !shape.directed) matrix[u * shape.nodes + v] = weight;
        if (!forward || !shape.directed) matrix[v * shape.nodes + u] = weight;
    }
}

sample_graph random_graph(graph_shape shape)
{
    size_t cells = (size_t)shape.nodes * shape.nodes;
    sample_graph sample = {.nodes = shape.nodes, .matrix = calloc(cells + 1, sizeof(double))};
    simgraph_node *sources = calloc(cells + 1, sizeof *sources);
    simgraph_node *targets = calloc(cells + 1, sizeof *targets);
    double *weights = calloc(cells + 1, sizeof *weights);
    if (!sample.matrix || !sources || !targets || !weights) abort();
    if (shape.nodes) draw_edges(shape, sample.matrix);

    simgraph_edges edges = {.size = sizeof edges,
                            .sources = sources,
                            .targets = targets,
                            .weights = shape.weighted ? weights : NULL,
                            .node_count = shape.nodes,
                            .directed = shape.directed};
    for (uint32_t u = 0; u < shape.nodes; u++)
        for (uint32_t v = shape.directed ? 0 : u; v < shape.nodes; v++) {
            sources[edges.count] = u;
            targets[edges.count] = v;
            weights[edges.count] = sample.matrix[(size_t)u * shape.nodes + v];
            edges.count += weights[edges.count] != 0;
        }
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &sample.graph));
    free(sources);
    free(targets);
    free(weights);
    return sample;
}

void free_sample(sample_graph *sample)
{
    simgraph_graph_free(sample->graph);
    free(sample->matrix);
}

simgraph_model *new_model(const simgraph_graph *graph, const char *measure)
{
    simgraph_model *model = NULL;
    assert_ok(simgraph_model_new(ctx, graph, measure, &model));
    return model;
}
