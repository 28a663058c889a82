/* Files with a right checksum and wrong contents. Each array of each measure gets extreme items,
 * and then a wrong length; whatever opens must answer or fail. The sanitizers see the rest. */
#include "saved/cases.h"
#include "saved/models.h"
#include "saved/probe.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct tally {
    uint32_t refused;
    uint32_t answered;
} tally;

static void set_item(char *items, uint64_t type, uint64_t index, size_t extreme)
{
    static const double reals[] = {0, -1, NAN, INFINITY, DBL_MAX, DBL_MIN};
    static const uint64_t integers[] = {0, 1, 21, 22, UINT32_MAX, UINT64_MAX};
    float single = (float)reals[extreme == 4 ? 3 : extreme];
    const void *item = type == SG_ITEM_DOUBLE  ? (const void *)&reals[extreme]
                       : type == SG_ITEM_FLOAT ? (const void *)&single
                                               : (const void *)&integers[extreme];
    memcpy(items + index * sg_item_size(type), item, sg_item_size(type));
}

static void try_file(const simgraph_graph *graph, model_bytes copy, model_bytes file, tally *counts)
{
    simgraph_status status = probe_model(ctx, graph, copy.bytes, copy.size, false);
    counts->refused += status == SIMGRAPH_ERROR_INPUT;
    counts->answered += status == SIMGRAPH_OK;
    memcpy(copy.bytes, file.bytes, file.size);
}

static void craft_files(const simgraph_graph *graph, model_bytes file, tally *counts)
{
    enum { EXTREMES = 6 };
    model_bytes copy = {memcpy(malloc(file.size), file.bytes, file.size), file.size};
    const sg_saved_header *header = (const sg_saved_header *)copy.bytes;
    sg_array_entry *entries = (sg_array_entry *)(copy.bytes + sizeof *header);
    for (sg_array_entry *entry = entries; entry < entries + header->array_count; entry++) {
        char *items = find_array(copy, entry->name, NULL);
        for (size_t extreme = 0; extreme < EXTREMES && entry->count; extreme++) {
            /* One item, or every other one. */
            uint64_t step = extreme % 2 == (uint64_t)(entry - entries) % 2 ? 2 : entry->count;
            for (uint64_t i = entry->count / 2 % step; i < entry->count; i += step)
                set_item(items, entry->type, i, extreme);
            try_file(graph, copy, file, counts);
        }
        entry->count--;
        try_file(graph, copy, file, counts);
        entry->name[strlen(entry->name)] = '!';
        try_file(graph, copy, file, counts);
    }
    free(copy.bytes);
}

static void every_array_may_be_wrong(void **state)
{
    (void)state;
    tally counts = {0};
    for (int directed = 0; directed < 2; directed++) {
        simgraph_graph *graph = probe_graph(ctx, directed);
        for (size_t i = 0; i < SG_LENGTH(heavy_measures); i++) {
            simgraph_model *model = NULL;
            if (simgraph_model_new(ctx, graph, heavy_measures[i], &model)) continue;
            model_bytes file = save_model(model);
            assert_ok(probe_model(ctx, graph, file.bytes, file.size, false));
            craft_files(graph, file, &counts);
            free(file.bytes);
            simgraph_model_free(model);
        }
        simgraph_graph_free(graph);
    }
    assert_true(counts.refused > 500 && counts.answered > 500);
}

/* Each of these would take a query out of bounds, or round a loop. */
static void unsound_arrays_are_named(void **state)
{
    (void)state;
    static const struct {
        const char *measure;
        const char *name;
        size_t extreme;
    } cases[] = {{"katz:solver=direct", "system/rim/indices", 3},
                 {"katz:solver=direct", "system/rim/offsets", 5},
                 {"vote", "peers/indices", 1},
                 {"rp3:keep=3", "peers/values", 1},
                 {"learned:effort=0.05", "network/used", 5},
                 {"learned:effort=0.05", "recipe/candidates", 0}};
    simgraph_graph *graph = probe_graph(ctx, false);
    for (size_t i = 0; i < SG_LENGTH(cases); i++) {
        simgraph_model *model = new_model(graph, cases[i].measure);
        model_bytes file = save_model(model);
        sg_array_entry entry;
        char *items = find_array(file, cases[i].name, &entry);
        for (uint64_t index = 0; index < entry.count; index++)
            set_item(items, entry.type, index, cases[i].extreme);
        assert_fails(probe_model(ctx, graph, file.bytes, file.size, false), SIMGRAPH_ERROR_INPUT,
                     cases[i].name);
        free(file.bytes);
        simgraph_model_free(model);
    }
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_array_may_be_wrong),
                                       cmocka_unit_test(unsound_arrays_are_named)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
