#include "saved/models.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool append_bytes(void *user, const void *bytes, size_t count)
{
    model_bytes *file = user;
    char *grown = realloc(file->bytes, file->size + count);
    if (!grown) return false;
    memcpy(grown + file->size, bytes, count);
    *file = (model_bytes){grown, file->size + count};
    return true;
}

model_bytes save_model(const simgraph_model *model)
{
    model_bytes file = {0};
    assert_ok(simgraph_model_write_to(ctx, model, append_bytes, &file));
    return file;
}

simgraph_status load_model(const simgraph_graph *graph, model_bytes file, simgraph_model **model)
{
    return simgraph_model_read_memory(ctx, graph, file.bytes, file.size, NULL, model);
}

void *find_array(model_bytes file, const char *name, sg_array_entry *entry)
{
    const sg_saved_header *header = (const sg_saved_header *)file.bytes;
    const sg_array_entry *entries = (const sg_array_entry *)(header + 1);
    char *items = (char *)(entries + header->array_count);
    for (uint64_t i = 0; i < header->array_count; i++) {
        if (entry) *entry = entries[i];
        if (strcmp(entries[i].name, name) == 0) return items;
        items += sg_array_bytes(&entries[i]) + sg_array_padding(&entries[i]);
    }
    fail_msg("the file has no array %s", name);
    abort();
}

simgraph_graph *ratings_graph(uint32_t users, uint32_t items, uint32_t ratings)
{
    model_bytes text = {0};
    for (uint32_t i = 0; i < ratings; i++) {
        char line[40];
        uint64_t bits = XXH3_64bits(&i, sizeof i);
        int length = snprintf(line, sizeof line, "%su%u i%u %u\n", i ? "" : "from to weight\n",
                              i % users, (uint32_t)(bits % items), 1 + (uint32_t)(bits >> 62));
        assert_true(append_bytes(&text, line, (size_t)length));
    }
    simgraph_read_options options = {
        .size = sizeof options, .source_type = "user", .target_type = "item"};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_read_memory(ctx, text.bytes, text.size, &options, &graph));
    free(text.bytes);
    return graph;
}

/* A measure need not join every two types. */
static void check_answer(simgraph_status status)
{
    if (!status || !strstr(simgraph_context_error(ctx), "cannot join")) assert_ok(status);
}

double *all_answers(const simgraph_model *model, size_t *count)
{
    enum { K = 5, PAIRS = 2 };
    const simgraph_graph *graph = simgraph_model_graph(model);
    uint32_t nodes = simgraph_graph_node_count(graph);
    size_t each = (size_t)nodes + 2 * (size_t)K + PAIRS;
    *count = nodes * each;
    double *answers = calloc(*count + 1, sizeof *answers);
    if (!answers) abort();
    for (simgraph_node node = 0; node < nodes; node++) {
        double *own = answers + node * each;
        simgraph_node best[K] = {0};
        uint32_t found = 0;
        simgraph_query query = {.size = sizeof query,
                                .target_type = simgraph_graph_type_at(graph, 1)};
        check_answer(simgraph_top_k(ctx, model, &query, node, K, best, own, &found));
        for (uint32_t i = 0; i < found; i++)
            own[K + i] = best[i];
        own += 2 * (size_t)K;
        for (uint32_t i = 0; i < PAIRS; i++)
            check_answer(simgraph_score(ctx, model, node, (7 * node + i) % nodes, own++));
        check_answer(simgraph_score_row(ctx, model, node, own));
    }
    return answers;
}

void assert_same_answers(const simgraph_model *model, const simgraph_model *other)
{
    size_t count = 0;
    double *answers = all_answers(model, &count);
    double *others = all_answers(other, &count);
    if (memcmp(answers, others, count * sizeof *answers) != 0)
        fail_msg("%s answers differently", simgraph_model_description(model));
    free(answers);
    free(others);
}
