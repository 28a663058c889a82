/* Two kinds of node in a table without types: when reading asks, and when it notes sides. */
#include "base/random.h"
#include "formats/helpers.h"
#include "graph/sides.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct shape {
    const char *header;
    uint32_t sources, targets;
    uint32_t spacing; /* between the ids of targets */
    enum { ANY_ROWS, NO_LOOPS, RISING } rows;
    bool asks;
} shape;

static simgraph_status read_random_table(shape table, uint64_t seed)
{
    enum { ROWS = 6000 };
    static char text[ROWS * 16];
    size_t used = (size_t)sprintf(text, "%s", table.header);
    for (uint64_t i = 0; i < ROWS; i++) {
        uint64_t draw = sg_mix(seed * ROWS + i);
        unsigned source = (unsigned)(1 + (uint32_t)draw % table.sources);
        unsigned target = (unsigned)(1 + (draw >> 32) % table.targets * table.spacing);
        if (table.rows == NO_LOOPS ? source != target : table.rows == ANY_ROWS || source < target)
            used += (size_t)sprintf(text + used, "%u,%u\n", source, target);
    }
    simgraph_graph *graph = NULL;
    simgraph_status status = simgraph_graph_read_memory(ctx, text, used, NULL, &graph);
    simgraph_graph_free(graph);
    return status;
}

static void separate_numberings_ask(void **state)
{
    (void)state;
    static const shape shapes[] = {
        {"", 100, 170, 1, ANY_ROWS, true},
        {"", 170, 100, 1, ANY_ROWS, true},
        {"", 60, 90, 3, ANY_ROWS, true},
        {"source,target\n", 100, 170, 1, ANY_ROWS, true},
        {"reader,book\n", 100, 100, 1, ANY_ROWS, true},
        {"", 100, 100, 1, ANY_ROWS, false},
        {"", 100, 170, 1, NO_LOOPS, false}, /* a crawl that has not reached every page */
        {"", 100, 170, 1, RISING, false},
        {"boss,aide\n", 100, 100, 1, NO_LOOPS, false},
        {"sender,recipient\n", 100, 170, 1, ANY_ROWS, false},
        {"% sym unweighted\n", 100, 170, 1, ANY_ROWS, false},
    };
    for (size_t i = 0; i < COUNT(shapes); i++)
        for (uint64_t seed = 0; seed < 5; seed++)
            if (shapes[i].asks)
                assert_fails(read_random_table(shapes[i], seed), SIMGRAPH_ERROR_INPUT,
                             "say --types A,B");
            else
                assert_ok(read_random_table(shapes[i], seed));
}

#define SIX_ROWS "u1,k\nu1,m\nu2,k\nu2,s\nu3,m\nu3,s\n"

static void columns_without_common_labels_are_sides(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {SIX_ROWS, "122121"},
        {SIX_ROWS "u1,NA\nNA,k\n", "1221213"},
        {"user,tag\na,x\nb,x\nb,y\n", "1212"},
        {"a,x\nb,x\nb,y\n", "0000"},
        {"a,b\nb,c\nc,d\nd,a\n", "0000"},
        {"source,target,source_type,target_type\na,x,u,t\n", "00"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        simgraph_graph *graph = read_text(cases[i][0]);
        char sides[16] = "";
        for (simgraph_node node = 0; node < simgraph_graph_node_count(graph); node++)
            sides[node] = (char)('0' + simgraph_graph_side(graph, node));
        assert_string_equal(sides, cases[i][1]);
        assert_int_equal(sg_graph_check_kinds(ctx, graph),
                         sides[0] == '0' ? SIMGRAPH_OK : SIMGRAPH_ERROR_INPUT);
        simgraph_graph_free(graph);
    }
}

static void a_builder_follows_the_same_rule(void **state)
{
    (void)state;
    static const int64_t ids[] = {1, 2, 3};
    const simgraph_labels sources = {sizeof sources, .integers = ids};
    const simgraph_labels targets = {sizeof targets, .integers = ids + 1};
    simgraph_builder *builder = NULL;
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_ok(simgraph_builder_check_ends(ctx, builder, "userId", "movieId"));
    assert_ok(simgraph_builder_add_labeled_edges(ctx, builder, 2, &sources, &targets, NULL, NULL));
    assert_ok(simgraph_builder_check_ends(ctx, builder, NULL, NULL));
    assert_ok(simgraph_builder_check_ends(ctx, builder, "id", "parent_id"));
    assert_fails(simgraph_builder_check_ends(ctx, builder, "userId", "movieId"),
                 SIMGRAPH_ERROR_INPUT, "columns 'userId' and 'movieId' both hold the id '2'");
    simgraph_builder_free(builder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(separate_numberings_ask),
                                       cmocka_unit_test(columns_without_common_labels_are_sides),
                                       cmocka_unit_test(a_builder_follows_the_same_rule)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
