/* The formats whose nodes are numbers: Matrix Market, METIS and Pajek. */
#include "formats/helpers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPARSE "%%MatrixMarket matrix coordinate "
#define DENSE "%%MatrixMarket matrix array "

static void matrix_market(void **state)
{
    (void)state;
    static const double zero = 0;
    static const file_case cases[] = {
        {"%%MatrixMarket matrix coordinate real general\n2 2 2\n2 1 7\n1 2 -1\n",
         "1 2 | 2>1:7",
         {.min_weight = &zero}},
        {"%%MatrixMarket matrix coordinate unsigned-integer general\n2 2 1\n2 1 7\n",
         "1 2 | 2>1:7",
         {0}},
        {SPARSE "pattern symmetric\n% note\n\n4 4 2\n2 1\n3 2\n", "1 2 3 4 | 1-2 2-3", {0}},
        {"%MatrixMarket MATRIX Coordinate Real General\r2 2 1\r\r 1\t2  .5e1 ", "1 2 | 1>2:5", {0}},
        {SPARSE "integer general\r\n2 2 3\r\n1 2 3\r\n%\r\n2 1 3\r\n1 1 9\r\n", "1 2 | 1-2:3", {0}},
        {SPARSE "real general\n2 2 2\n1 2 3\n2 1 3\n",
         "1 2 | 1>2:3 2>1:3",
         {.direction = SIMGRAPH_DIRECTION_DIRECTED}},
        {SPARSE "real general\n2 2 2\n1 2 3\n2 1 4\n",
         "1 2 | 1-2:7",
         {.direction = SIMGRAPH_DIRECTION_UNDIRECTED}},
        {SPARSE "pattern symmetric\n2 2 1\n2 1\n",
         "1 2 | 1>2 2>1",
         {.direction = SIMGRAPH_DIRECTION_DIRECTED}},
        {SPARSE "pattern general\n1 2 1\n1 2\n", "row:1 column:1 column:2 | 1-2", {0}},
        {SPARSE "pattern general\n1 1 1\n1 1\n",
         "a:1 b:1 | 1-1",
         {.source_type = "a", .target_type = "b"}},
        {SPARSE "pattern general\n0 0 0\n", "|", {0}},
        {SPARSE "complex hermitian\n2 2 1\n2 1 0 -1\n", "1 2 | 1-2", {.unweighted = true}},
        {DENSE "real general\n2 2\n0\n5\n0\n0\n", "1 2 | 2>1:5", {0}},
        {DENSE "real symmetric\n3 3\n0\n1\n0\n0\n2\n0\n", "1 2 3 | 1-2:1 2-3:2", {0}},
        {DENSE "complex skew-symmetric\n3 3\n0 0\n0 -1\n0 0\n",
         "1 2 3 | 1-3",
         {.unweighted = true}},
        {SPARSE "complex general\n1 1 0\n", "!complex values", {0}},
        {SPARSE "real skew-symmetric\n1 1 0\n", "!--unweighted", {0}},
        {SPARSE "real upper\n", "!line 1: the banner has 'upper'", {0}},
        {DENSE "pattern general\n", "!cannot be a pattern", {0}},
        {"1 2\n", "!--input-format table", {.format = "mtx"}},
        {SPARSE "real general\n", "!ends before", {0}},
        {SPARSE "real general\n2 2\n", "!line 2: this should be the line of sizes", {0}},
        {SPARSE "real symmetric\n2 3 0\n", "!must be square", {0}},
        {SPARSE "real symmetric\n2 2 0\n", "!--types", {.source_type = "a", .target_type = "b"}},
        {SPARSE "real general\n2 2 2\n1 2 1\n", "!declares 2 entries but has 1", {0}},
        {SPARSE "real general\n2 2 0\n1 2 1\n", "!declares 0 entries but has 1", {0}},
        {SPARSE "real general\n2 2 2\n1 2 1\n0 1 1\n", "!line 4: '0' is not", {0}},
        {SPARSE "pattern general\n2 2 1\n1 18446744073709551617\n", "!line 3: '1844", {0}},
        {SPARSE "pattern general\n2 2 1\n1 2x\n", "!'2x' is not", {0}},
        {SPARSE "pattern general\n2 2 1\n1\n", "!number is missing", {0}},
        {SPARSE "real general\n2 2 1\n1 2\n", "!weight is missing", {0}},
        {SPARSE "real general\n2 2 1\n1 2 -1\n", "!--unweighted", {0}},
        {SPARSE "real general\n2 2 1\n1 2 1,5\n", "!'1,5' is not a number", {0}},
        {SPARSE "real general\n2 2 1\n1 2 1 5\n", "!more than a row", {0}},
        {DENSE "real general\n1 2\n1\n", "!too few", {0}},
        {DENSE "real general\n1 1\n1\n1\n", "!too many", {0}},
        {DENSE "real general\n1 2\n1 1\n", "!one value on each line", {0}},
        {DENSE "real general\n1 1\nx\n", "!'x' is not a number", {0}},
        {SPARSE "real general\n%simgraph node\ta\n2 2 0\n", "!do not match", {0}},
        {SPARSE "real general\n%simgraph node\ta\tt\n1 1 0\n", "!own types", {.source_type = "u"}},
    };
    check_cases(cases, COUNT(cases));
}

static void metis(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"% note\n4 1\n\n% note\n3\n2\n\n\n", "1 2 3 4 | 2-3", {.format = "metis"}},
        {"3 1 001\n2 7\n1 7", "1 2 3 | 1-2:7", {.format = "metis"}},
        {"2 1 1\n2 7\n1 7", "1 2 | 1-2", {.format = "metis", .unweighted = true}},
        {"2 1 10\n9 2\n9 1\n", "1 2 | 1-2", {.format = "metis"}},
        {"2 1 111 2\n9 8 8 2 3\n9 8 8 1 3\n", "1 2 | 1-2:3", {.format = "metis"}},
        {"2 2\n1 2\n1\n", "1 2 | 1-2", {.format = "metis"}},
        {"2 1 2\n", "!the header is not", {.format = "metis"}},
        {"", "!the header is not", {.format = "metis"}},
        {"2 1 10\n\n", "!line 2: the node's size or weights are missing", {.format = "metis"}},
        {"2 1\n3\n", "!line 2: '3' is not", {.format = "metis"}},
        {"2 1 1\n2\n", "!weight is missing", {.format = "metis"}},
        {"1 0\n\n1\n", "!line 3: there are more lines", {.format = "metis"}},
        {"3 2\n2\n1\n", "!need 4 neighbours, but the file lists 2", {.format = "metis"}},
        {"3 1\n2\n3\n", "!one of its ends only", {.format = "metis"}},
    };
    check_cases(cases, COUNT(cases));
}

static void pajek(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"% note\n*Vertices 3\n3 c 0.1 0.2\n1 \"a \"b\"c&#233;\" box\n*Arcs\n*Edges\n1 3",
         "a \"b\"cé 2 c | a \"b\"cé-c",
         {0}},
        {"*vertices 3\n*arcs :1 \"r\"\n1 2 2.5 c Red\n2: 2 3 c Red\n*edges\n1 3 [1-5]\n",
         "1 2 3 | 1>2:2.5 1>3:1 2>3:1 3>1:1",
         {0}},
        {"*Vertices 2\n*Edges\n1 2 2\n2 1 2\n", "1 2 | 1-2:4", {0}},
        {"*Vertices 2\n*Edges\n1 2 -1\n", "1 2 | 1-2", {.unweighted = true}},
        {"*Vertices 3\n*Arcslist\n1 2 3\n2\n*Edgeslist\n3 2\n", "1 2 3 | 1>2 1>3 2>3 3>2", {0}},
        {"*Vertices 2\n1 \"a \"b\" c\" ic \"Red\"\n2 \"5\"x\" 0.5\n", "a \"b\" c 5\"x |", {0}},
        {"*Vertices 2\n1 x\n2 x\n", "1=x 2=x |", {0}},
        {"*Vertices 2\n*Matrix\n0 1\n1 0\n", "1 2 | 1-2", {0}},
        {"*Vertices 2\n*Matrix\n0 1 2\n0\n", "1 2 | 1>2:1 2>1:2", {0}},
        {"*Vertices 3 1\n1 x\n2 x\n*Matrix\n1 0\n", "row:x column:x column:3 | x-x", {0}},
        {"*Vertices 2 1\n*Edges\n1 2\n", "a:1 b:2 | 1-2", {.source_type = "a", .target_type = "b"}},
        {"*Network n\n*Vertices 2\n*Edges\n1 2\n*Partition p\n*Vertices 2\n1\n1\n",
         "1 2 | 1-2",
         {0}},
        {"*Vertices 1\n*Network again\n", "!line 2: a second network", {0}},
        {"*Vertices\n", "!needs their number", {0}},
        {"*Vertices 2 3\n", "!needs their number", {0}},
        {"*Network n\n", "!no *Vertices", {0}},
        {"1 2\n", "!where *Vertices should", {.format = "pajek"}},
        {"*Vertices 2\n1 \"a\n", "!line 2: the label has no closing quote", {0}},
        {"*Vertices 2\n1 a\n1 2\n", "!vertex 1 is listed twice", {0}},
        {"*Vertices 1\n1 caf\xe9\n", "!--encoding", {0}},
        {"*Vertices 1\n1 caf\xe9\n", "café |", {.encoding = "latin1"}},
        {"*Vertices 2\n*Edges\n1 3\n", "!line 3: '3' is not", {0}},
        {"*Vertices 2\n*Edges\n1 2 0,5\n", "!'0,5' is not a number", {0}},
        {"*Vertices 2\n*Matrix\n0 1\n", "!fewer numbers", {0}},
        {"*Vertices 1\n*Matrix\n0 1\n", "!more numbers", {0}},
        {"*Vertices 1\n*Events\n", "!'*Events' is not", {0}},
    };
    check_cases(cases, COUNT(cases));
}

static void *refuse_large_blocks(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user;
    (void)old_size;
    assert_in_range(new_size, 0, 1 << 20);
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static void declared_sizes_allocate_nothing(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {"mtx", SPARSE "real general\n2000000000 2000000000 0\n"},
        {"mtx", SPARSE "real general\n1 50000000 0\n"},
        {"mtx", SPARSE "real general\n2 2 99999999999999\n"},
        {"mtx", DENSE "real general\n99999999999999999999999 1\n"},
        {"pajek", "*Vertices 2000000000\n"},
        {"metis", "100000000 9000000000\n"}};
    simgraph_context *frugal = simgraph_context_new_with_allocator(refuse_large_blocks, NULL);
    for (size_t i = 0; i < COUNT(files); i++) {
        simgraph_read_options options = {.size = sizeof options, .format = files[i][0]};
        simgraph_graph *graph = NULL;
        assert_true(
            simgraph_graph_read_memory(frugal, files[i][1], strlen(files[i][1]), &options, &graph));
        assert_non_null(strstr(simgraph_context_error(frugal), "declares"));
    }
    simgraph_context_free(frugal);
}

/* Enough CRLF lines for several rounds of pieces, so that line ends fall on their edges. */
static void many_entries_keep_their_values_and_lines(void **state)
{
    (void)state;
    enum { ENTRIES = 250000 };
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    (void)fprintf(out, "%sreal general\r\n%d %d %d\r\n", SPARSE, ENTRIES + 1, ENTRIES + 1, ENTRIES);
    for (int row = 1; row <= ENTRIES; row++)
        (void)fprintf(out, "%d %d %d.5\r\n", row, row + 1, row % 100);
    assert_int_equal(fclose(out), 0);
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        assert_ok(simgraph_context_set_threads(ctx, threads));
        simgraph_graph *graph = read_text(text);
        for (simgraph_node node = 0; node < ENTRIES; node++) {
            const simgraph_node *neighbors = NULL;
            const double *weights = NULL;
            assert_int_equal(simgraph_graph_neighbors(graph, node, &neighbors, &weights), 1);
            assert_true(neighbors[0] == node + 1 && weights[0] == (node + 1) % 100 + 0.5);
        }
        simgraph_graph_free(graph);
    }
    text[length - 3] = 'x';
    check_cases(&(file_case){text, "!line 250002: the weight '0.x'", {0}}, 1);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrix_market),
        cmocka_unit_test(metis),
        cmocka_unit_test(pajek),
        cmocka_unit_test(declared_sizes_allocate_nothing),
        cmocka_unit_test(many_entries_keep_their_values_and_lines),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
