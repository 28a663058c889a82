/* Lists of nodes and of pairs, whose labels a graph already has. */
#include "formats/helpers.h"

#include <stdio.h>
#include <string.h>

static const char PEOPLE[] = "from\tto\nann\tbob\nbob\tLi Wei\nLi Wei\tSmith, Ann\n#tag\tid\n";
static const char CINEMA[] =
    "source,target,source_type,target_type\n1,1,user,movie\n2,7,user,movie\n";

/* The ids, as "0 1" for nodes or "0-1 1-2" for pairs, and then the count of rows skipped. */
static const char *describe_list(const simgraph_list *list)
{
    static char text[256];
    const simgraph_node *targets = simgraph_list_targets(list);
    const double *weights = simgraph_list_weights(list);
    FILE *out = fmemopen(text, sizeof text, "w");
    for (uint64_t i = 0; i < simgraph_list_count(list); i++) {
        (void)fprintf(out, "%u", simgraph_list_sources(list)[i]);
        if (targets) (void)fprintf(out, "-%u", targets[i]);
        if (weights) (void)fprintf(out, ":%g", weights[i]);
        (void)fputc(' ', out);
    }
    (void)fprintf(out, "(%u)", (unsigned)simgraph_list_skipped(list));
    assert_int_equal(fclose(out), 0);
    return text;
}

static void check_lists(const char *graph_text, bool pairs, const file_case *cases, size_t count)
{
    simgraph_graph *graph = read_text(graph_text);
    int failures = 0;
    for (const file_case *each = cases; each < cases + count; each++) {
        const char *path = temporary_path("list.txt");
        save_file(path, each->text, strlen(each->text));
        simgraph_read_options options = each->options;
        options.size = sizeof options;
        simgraph_list *list = NULL;
        simgraph_status status = pairs
                                     ? simgraph_list_read_pairs(ctx, graph, path, &options, &list)
                                     : simgraph_list_read_nodes(ctx, graph, path, &options, &list);
        const char *actual = status ? error_with_options(ctx) : describe_list(list);
        failures += !matches_case(each, status, actual);
        simgraph_list_free(list);
    }
    simgraph_graph_free(graph);
    assert_int_equal(failures, 0);
}

static void nodes(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"bob\nann\nbob\n", "1 0 1 (0)", {0}},
        {"\ufeffLi Wei\r\nSmith, Ann\r\n\r\n", "2 3 (0)", {0}},
        {"Node\nann\n", "0 (0)", {0}},
        {"id\nann\n", "5 0 (0)", {0}},
        {"# chosen\n#tag\nann\n", "4 0 (0)", {0}},
        {"Our report\n\nname\nann\nbob\n", "0 1 (0)", {0}},
        {"\"\",\"x\"\n\"1\",\"ann\"\n\"2\",\"Smith, Ann\"\n", "0 3 (0)", {0}},
        {"age,who\n30,bob\n", "1 (0)", {.source_column = "who"}},
        {"", "(0)", {0}},
        {"name,Weight\nann,2\nzed,3\nbob,0.5\n",
         "0:2 1:0.5 (1)",
         {.with_weights = true, .skip_unknown = true}},
        {"ann\t4\nbob\t5\n", "0:4 1:5 (0)", {.with_weights = true}},
        {"name,time\nann,4\n", "0 (0)", {.with_weights = true}},
        {"name,weight\nann,-4\n", "0 (0)", {0}},
        {"zed\nann\nyan\n", "0 (2)", {.skip_unknown = true}},
        {"zed\nann\n", "!list.txt, line 1: unknown node 'zed'", {0}},
        {"zed\n\nann\n", "!line 1: unknown node 'zed'", {0}},
        {"ann\nbob\nLi\u00a0Wei\n", "!which holds a no-break space", {0}},
        {"ann\nbob\nJose\u0301\n", "!NFD", {0}},
    };
    check_lists(PEOPLE, false, cases, COUNT(cases));
}

static void pairs(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"ann bob\nbob ann\nann ann\n", "0-1 1-0 0-0 (0)", {0}},
        {"score;Target;Source\n1;Smith, Ann;Li Wei\n", "2-3 (0)", {0}},
        {"person1,person2,weight\nann,bob,-1\n", "0-1 (0)", {0}},
        {"ann\tbob|id\n", "0-1 0-5 (0)", {.split = "|"}},
        {"ann bob id\nbob\nid ann zed\n",
         "0-1 0-5 5-0 (1)",
         {.format = "adjlist", .skip_unknown = true}},
        {"from,to,age,score\nann,bob,3,-2\nbob,id,4,0\n",
         "0-1:-2 1-5:0 (0)",
         {.with_scores = true}},
        {"from,to,score\nann,bob,high\n", "!line 2: the score 'high'", {.with_scores = true}},
        {"from,to,rank\nann,bob,1\nann,id,2\n", "0-1:-1 0-5:-2 (0)", {.with_scores = true}},
        {"ann,zed\nann,bob\n", "0-1 (1)", {.skip_unknown = true}},
        {"ann,bob\nann,zed\n", "!line 2: unknown node 'zed'", {0}},
        {"ann,bob\nann\n", "!line 2: 'ann' has 1 cell", {0}},
        {"ann,bob\n", "!needs two --columns", {.source_column = "1"}},
    };
    check_lists(PEOPLE, true, cases, COUNT(cases));
}

static void typed_pairs(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"2,7\n", "2-3 (0)", {0}},
        {"user:1,movie:1\n", "0-1 (0)", {0}},
        {"1,1\n", "0-1 (0)", {.source_type = "user", .target_type = "movie"}},
        {CINEMA, "0-1 2-3 (0)", {0}},
        {"2,1\n", "!line 1: several types have a node '1'", {0}},
        {"7,2\n", "!unknown node '7' of type user", {.source_type = "user"}},
        {"source,target,source_type,target_type\n1,1,user,book\n", "!no type 'book'", {0}},
    };
    check_lists(CINEMA, true, cases, COUNT(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(nodes), cmocka_unit_test(pairs),
                                       cmocka_unit_test(typed_pairs)};
    return cmocka_run_group_tests(tests, open_folder, close_folder);
}
