#include "saved/models.h"

#include <stdlib.h>
#include <string.h>

static bool append(void *user, const void *bytes, size_t count)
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
    assert_ok(simgraph_model_write_to(ctx, model, append, &file));
    return file;
}

simgraph_status load_model(const simgraph_graph *graph, model_bytes file, simgraph_model **model)
{
    return simgraph_model_read_memory(ctx, graph, file.bytes, file.size, NULL, model);
}

void mend_checksum(model_bytes file)
{
    uint64_t checksum = XXH3_64bits(file.bytes, file.size - sizeof checksum);
    memcpy(file.bytes + file.size - sizeof checksum, &checksum, sizeof checksum);
}

void *find_array(model_bytes file, const char *name, uint64_t *count)
{
    const sg_saved_header *header = (const sg_saved_header *)file.bytes;
    const sg_array_entry *entries = (const sg_array_entry *)(header + 1);
    char *items = (char *)(entries + header->array_count);
    for (uint64_t i = 0; i < header->array_count; i++) {
        if (count) *count = entries[i].count;
        if (strcmp(entries[i].name, name) == 0) return items;
        items += sg_array_bytes(&entries[i]) + sg_array_padding(&entries[i]);
    }
    fail_msg("the file has no array %s", name);
    abort();
}

double *all_answers(const simgraph_model *model, size_t *count)
{
    enum { K = 5, PAIRS = 2 };
    uint32_t nodes = simgraph_graph_node_count(simgraph_model_graph(model));
    size_t each = (size_t)nodes + 2 * (size_t)K + PAIRS;
    *count = nodes * each;
    double *answers = calloc(*count + 1, sizeof *answers);
    if (!answers) abort();
    for (simgraph_node node = 0; node < nodes; node++) {
        double *own = answers + node * each;
        simgraph_node best[K] = {0};
        uint32_t found = 0;
        assert_ok(simgraph_top_k(ctx, model, NULL, node, K, best, own, &found));
        for (uint32_t i = 0; i < found; i++)
            own[K + i] = best[i];
        own += 2 * (size_t)K;
        for (uint32_t i = 0; i < PAIRS; i++)
            assert_ok(simgraph_score(ctx, model, node, (7 * node + i) % nodes, own++));
        assert_ok(simgraph_score_row(ctx, model, node, own));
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
