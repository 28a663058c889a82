/* simgraph info: a graph's size, components, degrees and times. */
#include "commands/input.h"

#include <simgraph/degrees.h>
#include <simgraph/times.h>
#include <stdlib.h>

static void add_count(table *results, const char *property, uint64_t value)
{
    table_text(results, property);
    table_count(results, value);
    table_end_row(results);
}

static void add_number(table *results, const char *property, double value)
{
    table_text(results, property);
    table_number(results, value);
    table_end_row(results);
}

static void add_flag(table *results, const char *property, bool value)
{
    table_text(results, property);
    table_flag(results, value);
    table_end_row(results);
}

static void add_components(const job *work, table *results)
{
    uint32_t node_count = simgraph_graph_node_count(work->graph);
    uint32_t *components = allocate(node_count, sizeof *components);
    uint32_t count = 0;
    check(work, simgraph_graph_components(work->ctx, work->graph, components, &count));
    uint32_t *sizes = allocate(count, sizeof *sizes);
    for (simgraph_node node = 0; node < node_count; node++)
        sizes[components[node]]++;
    uint32_t largest = 0;
    uint32_t isolated = 0;
    for (uint32_t i = 0; i < count; i++) {
        largest = MAX(largest, sizes[i]);
        isolated += sizes[i] == 1;
    }
    add_count(results, "components", count);
    add_count(results, "largest_component", largest);
    add_count(results, "isolated_nodes", isolated);
    free(sizes);
    free(components);
}

static void add_types(const job *work, table *results)
{
    const simgraph_graph *graph = work->graph;
    for (uint32_t i = 0; i < simgraph_graph_type_count(graph); i++) {
        const char *type = simgraph_graph_type_at(graph, i);
        uint32_t count = 0;
        for (simgraph_node node = 0; node < simgraph_graph_node_count(graph); node++)
            count += has_type(work, node, type);
        buffer property = {0};
        buffer_format(&property, "nodes:%s", type);
        add_count(results, buffer_string(&property), count);
        buffer_free(&property);
    }
}

static void add_degrees(const job *work, table *results)
{
    simgraph_degrees degrees = {.size = sizeof degrees};
    double threshold = option_number(work->line, OPTION_THRESHOLD);
    check(work, simgraph_graph_degrees(work->ctx, work->graph, threshold, &degrees));
    add_number(results, "mean_degree", degrees.mean);
    add_count(results, "max_degree", degrees.maximum);
    add_number(results, "threshold", degrees.threshold);
    add_count(results, "low_degree_nodes", degrees.low_count);
    add_count(results, "high_degree_nodes", degrees.high_count);
    add_number(results, "low_mean_degree", degrees.low_mean);
    add_number(results, "high_mean_degree", degrees.high_mean);
    add_number(results, "power_law_exponent", degrees.exponent);
    add_count(results, "power_law_from_degree", degrees.fitted_from);
    add_number(results, "high_low_ratio_measured", degrees.measured_ratio);
    add_number(results, "high_low_ratio_predicted", degrees.predicted_ratio);
}

static void add_time(const job *work, table *results, const char *property, double time)
{
    char text[SIMGRAPH_TIME_SIZE];
    bool as_date = simgraph_graph_has_dates(work->graph);
    check(work, simgraph_time_format(work->ctx, time, as_date, text));
    table_text(results, property);
    if (as_date)
        table_text(results, text);
    else
        table_digits(results, text);
    table_end_row(results);
}

static void add_times(const job *work, table *results)
{
    double earliest = 0;
    double latest = 0;
    if (!simgraph_graph_time_range(work->graph, &earliest, &latest)) return;
    add_count(results, "events", simgraph_graph_event_count(work->graph));
    add_time(work, results, "earliest_time", earliest);
    add_time(work, results, "latest_time", latest);
}

void run_info(job *work)
{
    static const char *const columns[] = {"property", "value", NULL};
    read_whole_graph(work);
    const simgraph_graph *graph = work->graph;
    table results = new_table(work);
    table_start(&results, columns);
    add_count(&results, "nodes", simgraph_graph_node_count(graph));
    add_count(&results, "edges", simgraph_graph_edge_count(graph));
    add_flag(&results, "directed", simgraph_graph_is_directed(graph));
    add_flag(&results, "weighted", simgraph_graph_is_weighted(graph));
    add_components(work, &results);
    add_types(work, &results);
    add_count(&results, "loops_dropped", simgraph_graph_dropped(graph, SIMGRAPH_DROPPED_LOOPS));
    add_count(&results, "zero_weights_dropped",
              simgraph_graph_dropped(graph, SIMGRAPH_DROPPED_ZERO_WEIGHTS));
    add_count(&results, "repeats_merged", simgraph_graph_dropped(graph, SIMGRAPH_DROPPED_REPEATS));
    add_degrees(work, &results);
    if (simgraph_graph_is_directed(graph))
        add_number(&results, "reciprocity", simgraph_graph_reciprocity(graph));
    add_times(work, &results);
    table_finish(&results);
}
