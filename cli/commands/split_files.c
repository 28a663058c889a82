/* A split as files for other tools: one row for each edge or event, with the source's type first,
 * and nothing else. So, unlike `convert`, it has no row for a node without an edge. */
#include "commands/input.h"
#include "commands/split.h"
#include "output/nodes.h"

#include <simgraph/times.h>
#include <stdlib.h>

/* `weights` and `times` may be NULL. */
typedef struct edge_columns {
    uint64_t count;
    const simgraph_node *sources;
    const simgraph_node *targets;
    const double *weights;
    const double *times;
} edge_columns;

static void add_edge(const job *work, table *rows, const simgraph_graph *graph,
                     const edge_columns *edges, uint64_t row)
{
    simgraph_node ends[] = {edges->sources[row], edges->targets[row]};
    const job typed = {.graph = (simgraph_graph *)graph};
    bool turned = !simgraph_graph_is_directed(graph) &&
                  !has_type(&typed, ends[0], work->source_type) &&
                  has_type(&typed, ends[1], work->source_type);
    id_text room;
    table_text(rows, node_label(graph, ends[turned], &room));
    table_text(rows, node_label(graph, ends[!turned], &room));
    char text[SIMGRAPH_TIME_SIZE];
    if (edges->weights) table_number(rows, edges->weights[row]);
    if (edges->times) {
        check(work, simgraph_time_format(work->ctx, edges->times[row],
                                         simgraph_graph_has_dates(graph), text));
        table_text(rows, text);
    }
    if (simgraph_graph_type_count(graph)) {
        table_text(rows, simgraph_graph_type(graph, ends[turned]));
        table_text(rows, simgraph_graph_type(graph, ends[!turned]));
    }
    table_end_row(rows);
}

static void write_edges(const job *work, const char *path, const simgraph_graph *graph,
                        const edge_columns *edges)
{
    const char *names[7] = {"source", "target"};
    size_t count = 2;
    if (edges->weights) names[count++] = "weight";
    if (edges->times) names[count++] = "time";
    if (simgraph_graph_type_count(graph)) {
        names[count++] = "source_type";
        names[count] = "target_type";
    }
    destination out = open_named_output(work->line, OPTION_WRITE_SPLIT, path);
    table rows = {.out = &out, .format = FORMAT_TSV, .edge_list = true};
    table_start(&rows, names);
    for (uint64_t row = 0; row < edges->count; row++)
        add_edge(work, &rows, graph, edges, row);
    table_finish(&rows);
    destination_commit(&out);
    note("wrote %s", path);
}

static void write_training(const job *work, const char *path, const simgraph_graph *graph)
{
    uint64_t events = simgraph_graph_event_count(graph);
    uint64_t count = events ? events : simgraph_graph_edge_count(graph);
    simgraph_node *sources = allocate(2 * count, sizeof *sources);
    simgraph_node *targets = sources + count;
    double *weights = allocate(2 * count, sizeof *weights);
    double *times = events ? weights + count : NULL;
    simgraph_graph_events(graph, sources, targets, times, weights);
    uint64_t row = 0;
    for (simgraph_node node = 0; !events && node < simgraph_graph_node_count(graph); node++) {
        const simgraph_node *others = NULL;
        const double *values = NULL;
        uint32_t degree = simgraph_graph_neighbors(graph, node, &others, &values);
        for (uint32_t i = 0; i < degree; i++) {
            if (others[i] < node && !simgraph_graph_is_directed(graph)) continue;
            sources[row] = node;
            targets[row] = others[i];
            weights[row++] = values ? values[i] : 1;
        }
    }
    write_edges(work, path, graph,
                &(edge_columns){count, sources, targets,
                                simgraph_graph_is_weighted(graph) ? weights : NULL, times});
    free(weights);
    free(sources);
}

static buffer file_name(const char *prefix, const simgraph_split *split, uint32_t fold,
                        const char *part)
{
    buffer name = {0};
    buffer_format(&name, "%s%s", prefix, part);
    if (simgraph_split_summarize(split)->folds > 1) buffer_format(&name, "-%u", fold + 1);
    buffer_add(&name, ".tsv");
    return name;
}

void write_split(const job *work, const simgraph_split *split, const char *prefix)
{
    for (uint32_t fold = 0; fold < simgraph_split_summarize(split)->folds; fold++) {
        simgraph_graph *training = NULL;
        check(work, simgraph_split_training(work->ctx, split, fold, &training));
        buffer name = file_name(prefix, split, fold, "train");
        write_training(work, buffer_string(&name), training);
        buffer_free(&name);

        edge_columns test = {0};
        test.count = simgraph_split_held_out(split, fold, &test.sources, &test.targets);
        name = file_name(prefix, split, fold, "test");
        write_edges(work, buffer_string(&name), training, &test);
        buffer_free(&name);
        simgraph_graph_free(training);
    }
}
