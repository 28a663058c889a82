/* Columns of times: when they are taken, left unused or refused. */
#include "formats/helpers.h"

#include <stdio.h>
#include <string.h>

/* The range of the times and the count of events, or "none". */
static const char *describe_times(const simgraph_graph *graph)
{
    static char text[96];
    double earliest;
    double latest;
    if (!simgraph_graph_time_range(graph, &earliest, &latest)) return "none";
    (void)snprintf(text, sizeof text, "%u %s from %g to %g",
                   (unsigned)simgraph_graph_event_count(graph),
                   simgraph_graph_has_dates(graph) ? "dates" : "numbers", earliest, latest);
    return text;
}

static void columns_of_times(void **state)
{
    (void)state;
    static const double zero = 0;
    static const file_case cases[] = {
        {"from,to,Time\na,b,5\nb,a,2.5\n", "2 numbers from 2.5 to 5", {0}},
        {"timestamp,from,to\n1970-01-02,a,b\n1970-01-01T00:01:00Z,b,c\n",
         "2 dates from 60 to 86400",
         {0}},
        {"a b 7\nb c 9\n", "2 numbers from 7 to 9", {.time = "3"}},
        {"% sym unweighted\n1 2 1 7\n2 3 1 9\n", "2 numbers from 7 to 9", {0}},
        {"from,to,weight,time\na,b,-1,1\nb,c,1,2\n",
         "1 numbers from 2 to 2",
         {.min_weight = &zero}},
        {"a b 7\nb c 9\n", "none", {0}},
        {"from,to,time\na,b,5\n", "none", {.no_time = true}},
        {"from,to,time\na,b,5\nb,c,noon\n", "none", {0}},
        {"from,to,time\na,b,5\nb,c,2024-01-01\n", "none", {0}},
        {"from,to,time\na,b,5\nb,c,\n", "none", {0}},
        {"from,to,time\na,b,\nb,c,5\n", "none", {0}},
        {"from,to,time\na,b,-inf\nb,c,1970-01-02\n", "2 dates from 86400 to 86400", {0}},
        {"a,b,5\nb,c,-inf\n", "2 numbers from 5 to 5", {.time = "3"}},
        {"from,to,time\na,b,5\nb,c,noon\n", "!line 3: ", {.time = "time"}},
        {"a,b,5\nb,c,2024-01-01\n", "!line 2: the time '2024-01-01' is a date", {.time = "3"}},
        {"from,to,at\na,b,5\nb,c,\n",
         "!line 3: the time, in column 'at', is empty",
         {.time = "at"}},
        {"from,to\na,b\n", "!--time: there is no column 'at'", {.time = "at"}},
    };
    check_cases_by(describe_times, cases, COUNT(cases));
}

static void a_late_word_ends_the_use_of_times(void **state)
{
    (void)state;
    enum { ROWS = 60000 };
    static char text[ROWS * 16] = "from,to,time\n";
    size_t used = strlen(text);
    for (int i = 0; i < ROWS; i++)
        used += (size_t)sprintf(text + used, i == ROWS / 2 ? "%d,%d,?\n" : "%d,%d,1\n", i, i + 1);
    simgraph_graph *graph = read_text(text);
    assert_string_equal(describe_times(graph), "none");
    assert_int_equal(simgraph_graph_edge_count(graph), ROWS);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(columns_of_times),
                                       cmocka_unit_test(a_late_word_ends_the_use_of_times)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
