/* A table that is wrong, unclear or past a limit gets its file, its line and the cause. */
#include "formats/helpers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define WEIGHTS "source,target,weight\na,b,1\n"
#define TEN_EDGES "1 2\n1 3\n1 4\n1 5\n2 3\n2 4\n2 5\n3 4\n3 5\n4 5\n"

static void bad_rows(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"a b\nb c\nd\n", "!memory, line 3: 'd' has 1 cell, but 2 are needed", {0}},
        {"# note\r\n\r\n1 2\r2 3\r\n4", "!line 5: '4' has 1 cell", {0}},
        {"from,to\n\"a\nb\",c\nd\n", "!line 4: 'd' has 1 cell", {0}},
        {"from,to\na,b\nSmith, Ann,c\n",
         "!line 3: 'Smith, Ann,c' has 3 cells, but the header has 2",
         {0}},
        {"a b\nb c\nNew York c\n", "!line 3: 'New York c' has 3 cells", {0}},
        {"from,to\na,b\n,c\n", "!line 3: the source, in column 'from', is empty", {0}},
        {"from,to\na,b\nc,\n", "!line 3: the target, in column 'to', is empty", {0}},
        {"from,to\na,b\nb,\"c\nc,d\n", "!line 3: a quote opens here and is never closed", {0}},
        {"from,to\na,b\n\"b,c\"x,d\n", "!line 3: a quote in", {0}},
        {"from,to\na,b\nb,caf\xe9\n", "!line 3: a label is not UTF-8 text: 'caf'", {0}},
        {"from,to\na,b\nb,\xed\xa0\x80\n", "!--encoding", {0}},
        {"a,b\nb,\x81\n", "!not valid windows-1252", {.encoding = "windows-1252"}},
        {"from,to,type\na,b,Directed\nb,c,up\n",
         "!line 3: 'up', in column 'type', is neither",
         {0}},
        {WEIGHTS "b,c,-2\n", "!line 3: the weight '-2', in column 'weight', is negative", {0}},
        {WEIGHTS "b,c,NaN\n", "!is not finite; --unweighted", {0}},
        {WEIGHTS "b,c,1e999\n", "!line 3: the weight '1e999'", {0}},
        {WEIGHTS "b,c,2 kg\n", "!is not a number", {0}},
        {WEIGHTS "b,c,\n", "!line 3: the weight, in column 'weight', is empty", {0}},
        {WEIGHTS "b,c,1,5\n", "!line 3: 'b,c,1,5' has 4 cells", {0}},
        {WEIGHTS "b,c,0.5\nc,d,\"0,5\"\n", "!line 4: the weight '0,5'", {0}},
        {WEIGHTS "b,a,2\n", "!memory: the pair 'a' and 'b' is listed both ways", {0}},
    };
    check_cases(cases, COUNT(cases));
}

static void ambiguities_name_the_option(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"Von,Nach\nann,bob\nbob,cy\n", "!line 1: cannot tell whether 'Von' and 'Nach'", {0}},
        {"from,to\nto,be\n", "!--header or --no-header", {0}},
        {"0,1\nann,bob\nbob,cy\n", "!--header or --no-header", {0}},
        {"0,1\n17,5\n5,0\n1,5\n", "!--header or --no-header", {0}},
        {"0,1\n17,5\n", "17 5 | 17-5", {.header = SIMGRAPH_HEADER_PRESENT}},
        {"0,1\n17,5\n", "0 1 17 5 | 0-1 17-5", {.header = SIMGRAPH_HEADER_ABSENT}},
        {"0,1,2,3\n1,2,4.5,964982703\n1,3,4.0,964981247\n", "!--header or --no-header", {0}},
        {"0,1\n0,17\n", "0 1 17 | 0-1 0-17", {0}},
        {"0,1,2\n2,3,1\n", "0 1 2 3 | 0-1 2-3", {0}},
        {"a,b\nb,c\nsource,target\nc,d\n", "!line 3: this looks like a header", {0}},
        {"V1 V2\n1 1 2\n2 2 3\n", "!has 3 cells, but the header has 2", {0}},
        {"5 10\n" TEN_EDGES,
         "!line 1: 5 and 10 look like the counts of nodes and edges; say --skip 1",
         {0}},
        {"a b\nb c\n#x y\n", "!line 3: cannot tell whether '#x y' is a comment", {0}},
        {"from;to;weight\na;b;1.234\n", "!line 2: cannot tell whether '1.234'", {0}},
        {"from,to,weight\na,b,\"1,234\"\n", "!--decimal", {0}},
        {"userId,movieId\n1,2\n2,3\n", "!both hold the id '2'; say --types", {0}},
        {"from,to\n1,2.0\n2,3.0\n", "!column 'to' spells its ids like 12.0", {0}},
        {"id,person,friend\n1,a,b\n", "!--columns A,B; the columns are id, person, friend", {0}},
        {"person,firm,from,to\na,b,1999,2001\n", "!--columns", {0}},
        {"a likes b\nb hates c\n", "!--columns", {0}},
        {"1 -> 2\n3 -> 4\n", "!--columns", {0}},
        {"1\tpp\t2\n3\tpd\t4\n", "!--columns", {0}},
        {",a,1.5\n,b,2\n", "!--columns", {.weight = "3"}},
        {"from,to,weight,Weight\na,b,1,2\n", "!two columns are named weight", {0}},
        {"1,2,8\n2,3,-2\n", "!line 2: '2,3,-2' is negative in column 3", {0}},
        {"# From To Sign\n1 2 -1\n", "!--min-weight 0 leaves out such edges", {0}},
        {"% sym dynamic\n1 2 +1 9\n", "!--unweighted", {0}},
    };
    check_cases(cases, COUNT(cases));
}

static void unlikely_ends_are_not_taken(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"Name,Friend 1,Friend 2,Friend 3\nAnn,Bob,Cy,Dee\nBob,Ann,Cy,\n",
         "!seem to hold targets",
         {0}},
        {"Name,Friend 1,Friend 2\nAnn,Bob,Cy\nBob,Ann,Cy\n", "!seem to hold targets", {0}},
        {"id,Friend 1,Friend 2,Friend 3\n1,2,13,14\n2,1,13,14\n", "!seem to hold targets", {0}},
        {"Author1,Author2,Author3\nAnn,Bob,Cy\nBob,Cy,Dee\n", "!seem to hold targets", {0}},
        {"Name,E1,E2,E3\nAnn,1,0,1\nBob,0,1,1\n", "!a grid", {0}},
        {",E1,E2,E3\nAnn,1,0,1\nBob,0,1,1\n", "!a grid", {0}},
        {"Ann,1,0,1\nBob,0,1,1\n", "!a grid", {0}},
        {"User,Alien,Up,Heat\nAnn,5,3,1\nBob,4,,2.5\n", "!a grid", {0}},
        {"user_id,Alien,Up,Heat\n1,5,3,1\n2,4,2,5\n", "!a grid", {0}},
        {"Name,Chess,Golf,Yoga\nAnn,x,,x\nBob,x,X,\n", "!a grid", {0}},
        {"order_id,customer_id,product_id\n7,10,500\n8,10,501\n", "!number the rows", {0}},
        {"1700000037 12 40\n1700000074 41 34\n", "!date or number the rows; say --columns", {0}},
        {"Zeit;Anrufer;Ziel\n10:01;a;b\n10:02;c;d\n9:05;e;f\n", "!date or number the rows", {0}},
        {"1.5.2024,Ann,Bob\n2.5.2024,Cy,Dee\n", "!date or number the rows", {0}},
        {"0 51 52\n0 52 53\n20 53 51\n40 51 54\n",
         "!more like the third than the first; say --columns 2,3",
         {0}},
        {"0071\t_is\t0072\n0073\t_is\t0074\n0075\t_has\t0076\n", "!say --columns 1,3", {0}},
        {"K,4,a,1,b\nK,4,b,2,c\nL,5,c,3,d\nL,5,d,4,e\nL,5,e,5,a\n", "!say --columns 3,5", {0}},
        {"7::Up (2031)::x\n8::It (2032)::x\n9::Go (2030)::y\n", "!match one to one", {0}},
        {"0.5 1 2\n0.25 7 8\n", "!holds fractions", {0}},
        {"Employee,Start date,Project\nAnn,2024-01-01,x\n", "!seems to hold times", {0}},
        {"1,7 May 2024,8\n2,9-May-24,8\n", "!seems to hold times", {0}},
        {"user_id,user_name,item_id,item_name\n1,Ann,2,Bob\n", "!names for the first", {0}},
        {"movieId,title,genres\n1,Up,x\n", "!--columns", {.source_type = "m", .target_type = "g"}},
        {"Liga,Heim,Gast\nA,Ulm,Kiel\nA,Kiel,Jena\n",
         "!say --columns 2,3",
         {.header = SIMGRAPH_HEADER_PRESENT}},
        {"Drug,Target,Source\naspirin,COX1,DrugBank\n", "!other columns come before", {0}},
        {"Drug,Source,Target\naspirin,DrugBank,COX1\n", "!other columns come before", {0}},
    };
    check_cases(cases, COUNT(cases));
}

/* Among many nodes, the first rows of two columns of ends have few labels in common. */
static void ends_are_told_by_their_ranges(void **state)
{
    (void)state;
    enum { ROWS = 300 };
    static char texts[5][ROWS * 32] = {[4] = "user_id,event,item_id\n"};
    for (unsigned i = 0; i < ROWS; i++) {
        unsigned source = 5000 + i * 7919 % 9000;
        unsigned target = 5000 + i * i * 31 % 9000;
        (void)sprintf(texts[0] + strlen(texts[0]), "%u %u %u\n", i / 50 * 20, source, target);
        (void)sprintf(texts[1] + strlen(texts[1]), "%u %u %u\n", source, i * 37 % 150, target);
        (void)sprintf(texts[2] + strlen(texts[2]), "1 %u %u\n", 1 + i % 41, 1 + i * 7 % 43);
        (void)sprintf(texts[3] + strlen(texts[3]), "%u %u %u\n", i, i % 7, target);
        (void)sprintf(texts[4] + strlen(texts[4]), "u%u,%s,i%u\n", source, i % 3 ? "view" : "buy",
                      target);
    }
    const file_case cases[] = {{texts[0], "!say --columns 2,3", {0}},
                               {texts[1], "!say --columns 1,3", {0}},
                               {texts[2], "!say --columns 2,3", {0}},
                               {texts[3], "!say --columns 1,3", {0}},
                               {texts[4], "!say --columns 1,3", {0}}};
    check_cases(cases, COUNT(cases));
}

static void other_kinds_of_file(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", "!adjacency matrix", {0}},
        {"0 1 0\n1 0 1\n0 1 0\n", "!adjacency matrix", {0}},
        {"1 0 0 1\n0 1 1 0\n1 1 0 0\n", "!incidence", {0}},
        {",0,1,2\n0,0,2.5,0\n1,2.5,0,1\n2,0,1,0\n", "!adjacency matrix", {0}},
        {"DL\nN=2\nDATA:\n0 1\n1 0\n", "!a UCINET DL file", {0}},
        {"c two towns\np sp 2 1\na 1 2 30\n", "!a DIMACS file", {0}},
        {"# x\ny 2\nz 1\n# y\nz 3\n", "!an LGL file", {0}},
        {"0 7 8\n1 7 9 6\n2 8 9\n", "!say --input-format adjlist", {0}},
        {"0 7\n1 7 9\n2 8\n", "!say --input-format adjlist", {0}},
        {"PK\3\4", "!save the sheet as CSV", {0}},
        {"BZh91AY&SY a", "!bzcat", {0}},
        {"\3757zXZ", "!xzcat", {0}},
        {"{\"source\": 1, \"target\": 2}\n", "!JSON", {0}},
        {"(1, 2)\n(2, 3)\n", "!a list of tuples", {0}},
        {"digraph G {\na -> b;\n}\n", "!a DOT file", {0}},
        {"<html><body>404 Not Found</body></html>\n", "!a web page", {0}},
    };
    check_cases(cases, COUNT(cases));
}

static void wrong_options(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {WEIGHTS,
         "!--weight: there is no column 'w'; the columns are source, target, weight",
         {.weight = "w"}},
        {"a b\nb c\n", "!has no header, and 2 columns", {.weight = "3"}},
        {WEIGHTS, "!the same column twice", {.source_column = "1", .target_column = "source"}},
        {WEIGHTS, "!contradict", {.weight = "3", .unweighted = true}},
        {WEIGHTS, "!unknown encoding 'runes'", {.encoding = "runes"}},
        {WEIGHTS, "!unknown format 'xls'", {.format = "xls"}},
        {WEIGHTS, "!--separator must be", {.separator = '"'}},
        {WEIGHTS, "!--decimal must be", {.decimal_mark = ';'}},
        {WEIGHTS, "!does not apply to a table", {.type_attribute = "kind"}},
    };
    check_cases(cases, COUNT(cases));
}

static void expect_refusal(const char *path, simgraph_status status, const char *message)
{
    simgraph_graph *graph = NULL;
    assert_fails(simgraph_graph_read(ctx, path, NULL, &graph), status, message);
    assert_null(graph);
}

static void missing_and_damaged_files(void **state)
{
    (void)state;
    expect_refusal(temporary_path("none.csv"), SIMGRAPH_ERROR_IO, "none.csv: cannot open it");
    expect_refusal(temporary_path("."), SIMGRAPH_ERROR_IO, "cannot read it");

    const char *path = temporary_path("edges.gz");
    for (int member = 0; member < 2; member++) {
        gzFile file = gzopen(path, "ab");
        assert_true(gzputs(file, member ? "b c\n" : "a b\n") > 0);
        assert_int_equal(gzclose(file), Z_OK);
    }
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_read(ctx, path, NULL, &graph));
    assert_string_equal(describe(graph), "a b c | a-b b-c");
    simgraph_graph_free(graph);

    buffer whole = load_file(path);
    save_file(path, whole.bytes, whole.length - 3);
    expect_refusal(path, SIMGRAPH_ERROR_INPUT, "edges.gz: the gzip data ends early");
    whole.bytes[whole.length - 6] ^= 1;
    save_file(path, whole.bytes, whole.length);
    expect_refusal(path, SIMGRAPH_ERROR_INPUT, "the gzip data is damaged");
    free(whole.bytes);
}

/* Reads a table whose third line ends in a label of this length. */
static simgraph_status read_long_label(size_t length)
{
    static const char start[] = "from,to\na,b\nb,";
    char *text = malloc(sizeof start + length);
    memcpy(text, start, sizeof start);
    memset(text + strlen(start), 'x', length);
    simgraph_graph *graph = NULL;
    simgraph_status status =
        simgraph_graph_read_memory(ctx, text, strlen(start) + length, NULL, &graph);
    if (!status) assert_int_equal(strlen(simgraph_graph_label(graph, 2)), length);
    simgraph_graph_free(graph);
    free(text);
    return status;
}

static void limits(void **state)
{
    (void)state;
    assert_ok(read_long_label(1 << 20));
    assert_fails(read_long_label((1 << 20) + 1), SIMGRAPH_ERROR_LIMIT, "line 3: a label is longer");
    assert_fails(read_long_label(65 << 20), SIMGRAPH_ERROR_LIMIT, "line 3: the line is longer");
    assert_ok(simgraph_context_set_memory_limit(ctx, 8 << 20));
    assert_fails(read_long_label(16 << 20), SIMGRAPH_ERROR_MEMORY, "memory");
    simgraph_graph_free(read_text("1 99999999\n")); /* a large id costs no memory */
    assert_ok(simgraph_context_set_memory_limit(ctx, 0));

    char text[8192] = "source,target,source_type,target_type\n";
    for (int type = 0; type <= 256; type++)
        (void)snprintf(text + strlen(text), 32, "a,b,t0,t%d\n", type);
    save_file(temporary_path("types.csv"), text, strlen(text));
    expect_refusal(temporary_path("types.csv"), SIMGRAPH_ERROR_LIMIT, "line 258: the type 't256'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(bad_rows),
                                       cmocka_unit_test(ambiguities_name_the_option),
                                       cmocka_unit_test(unlikely_ends_are_not_taken),
                                       cmocka_unit_test(ends_are_told_by_their_ranges),
                                       cmocka_unit_test(other_kinds_of_file),
                                       cmocka_unit_test(wrong_options),
                                       cmocka_unit_test(missing_and_damaged_files),
                                       cmocka_unit_test(limits)};
    return cmocka_run_group_tests(tests, open_folder, close_folder);
}
