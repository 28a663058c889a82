#include "formats/helpers.h"

#include "base/random.h"
#include "graph/time_text.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *describe(const simgraph_graph *graph)
{
    static char text[4096];
    FILE *out = fmemopen(text, sizeof text, "w");
    const sg_sparse *matrix = &graph->adjacency;
    for (simgraph_node node = 0; node < matrix->size; node++) {
        const char *type = simgraph_graph_type(graph, node);
        const char *name = simgraph_graph_name(graph, node);
        (void)fprintf(out, "%s%s%s%s%s ", type ? type : "", type ? ":" : "",
                      simgraph_graph_label(graph, node), name ? "=" : "", name ? name : "");
    }
    (void)fputc('|', out);
    for (simgraph_node node = 0; node < matrix->size; node++)
        for (uint64_t entry = matrix->offsets[node]; entry < matrix->offsets[node + 1]; entry++) {
            simgraph_node other = matrix->indices[entry];
            if (!graph->directed && other < node) continue;
            (void)fprintf(out, " %s%c%s", simgraph_graph_label(graph, node),
                          graph->directed ? '>' : '-', simgraph_graph_label(graph, other));
            if (matrix->values) (void)fprintf(out, ":%g", matrix->values[entry]);
            if (graph->costs) (void)fprintf(out, "/%g", graph->costs[entry]);
            const sg_events *events = &graph->events;
            for (uint64_t event = sg_events_start(events, entry);
                 events->times && event < sg_events_start(events, entry + 1); event++)
                (void)fprintf(out, "@%s",
                              sg_time_text(ctx, events->times[event], events->dates).text);
        }
    assert_int_equal(fclose(out), 0);
    return text;
}

bool matches_case(const file_case *each, simgraph_status status, const char *actual)
{
    bool right = each->expected[0] == '!' ? status && strstr(actual, each->expected + 1)
                                          : strcmp(actual, each->expected) == 0;
    if (!right) print_error("%s\ngave  %s\nnot   %s\n", each->text, actual, each->expected);
    return right;
}

void check_cases_by(const char *(*description)(const simgraph_graph *), const file_case *cases,
                    size_t count)
{
    int failures = 0;
    for (const file_case *each = cases; each < cases + count; each++) {
        simgraph_read_options options = each->options;
        options.size = sizeof options;
        simgraph_graph *graph = NULL;
        simgraph_status status =
            simgraph_graph_read_memory(ctx, each->text, strlen(each->text), &options, &graph);
        const char *actual = status ? error_with_options(ctx) : description(graph);
        failures += !matches_case(each, status, actual);
        simgraph_graph_free(graph);
    }
    assert_int_equal(failures, 0);
}

simgraph_graph *read_text(const char *text)
{
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_read_memory(ctx, text, strlen(text), NULL, &graph));
    return graph;
}

static const char *random_piece(sg_random *random, unsigned features)
{
    static const char *const pieces[] = {"",   "",      "a",      "007", "é", "名", " ", "\t",
                                         "\n", "\r",    "\r\n",   "\"",  "'", ",",  ";", "|",
                                         "\\", "\\n",   "#",      "%",   "&", "<",  ">", ":",
                                         "NA", "&amp;", "source", "]]>", "=", "'@", "-"};
    return pieces[sg_random_below(random, features & AWKWARD ? COUNT(pieces) : 6)];
}

static double random_amount(sg_random *random)
{
    if (sg_random_below(random, 2)) return (double)(1 + sg_random_below(random, 3));
    if (sg_random_below(random, 2)) return (double)sg_random_below(random, 1U << 30) / 1e6;
    return ldexp(1 + sg_random_unit(random), (int)sg_random_below(random, 2000) - 1040);
}

simgraph_graph *labeled_graph(uint64_t seed, uint32_t nodes, uint32_t edges, unsigned features)
{
    static const char *const types[] = {"gene", "a drug", "ré,gion"};
    sg_random random = {seed};
    simgraph_builder *builder = NULL;
    simgraph_relation relation = {sizeof relation, features & DIRECTED, SIMGRAPH_MIRRORED_MAX};
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_ok(simgraph_builder_start_relation(ctx, builder, &relation));
    for (simgraph_node node = 0; node < nodes; node++) {
        char label[64];
        const char *before = random_piece(&random, features);
        const char *after = random_piece(&random, features);
        /* Typed nodes share their numbers. */
        (void)snprintf(label, sizeof label, "%s%u_%s", before, features & TYPED ? node / 3 : node,
                       after);
        assert_ok(simgraph_builder_add_node(
            ctx, builder, features & TYPED ? types[node % 3] : NULL, label,
            features & NAMED && node % 2 ? random_piece(&random, features) : NULL, NULL));
    }
    for (uint32_t i = 0; i < edges; i++) {
        simgraph_node source = (simgraph_node)sg_random_below(&random, nodes - nodes / 8);
        simgraph_node target = (simgraph_node)sg_random_below(&random, nodes - nodes / 8);
        double weight = random_amount(&random);
        double cost = source * 0.25; /* so it differs between an edge's two steps */
        double time =
            i % 9 == 8 ? SIMGRAPH_NO_TIME : (double)(sg_mix(seed + i) % 1000) * 4321987.125 - 1e9;
        assert_ok(simgraph_builder_add_timed_edges(
            ctx, builder, 1, &source, &target, features & WEIGHTED ? &weight : NULL,
            features & COSTED ? &cost : NULL, features & TIMED ? &time : NULL, features & DATED));
    }
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    simgraph_builder_free(builder);
    return graph;
}

static char folder[] = "/tmp/simgraph-test-XXXXXX";

int open_folder(void **state)
{
    return mkdtemp(folder) ? open_context(state) : -1;
}

static glob_t list_files(void)
{
    glob_t found = {0};
    glob(temporary_path("*"), 0, NULL, &found);
    glob(temporary_path(".[!.]*"), GLOB_APPEND, NULL, &found);
    return found;
}

int close_folder(void **state)
{
    glob_t found = list_files();
    for (size_t i = 0; i < found.gl_pathc; i++)
        unlink(found.gl_pathv[i]);
    globfree(&found);
    return rmdir(folder) || close_context(state);
}

const char *temporary_path(const char *name)
{
    static char paths[2][256];
    static size_t turn;
    char *path = paths[turn++ % 2];
    (void)snprintf(path, sizeof paths[0], "%s/%s", folder, name);
    return path;
}

size_t count_files(void)
{
    glob_t found = list_files();
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

buffer load_file(const char *path)
{
    buffer whole = {0};
    char block[4096];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    for (size_t count = 1; count;) {
        count = fread(block, 1, sizeof block, file);
        assert_true(append(&whole, block, count));
    }
    assert_int_equal(fclose(file), 0);
    return whole;
}

void save_file(const char *path, const void *bytes, size_t length)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
}
