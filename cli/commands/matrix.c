/* simgraph matrix: all scores, computed and written a band of rows at a time. */
#include "commands/input.h"
#include "output/nodes.h"
#include "plot/heat_map.h"

#include <inttypes.h>
#include <simgraph/score.h>
#include <stdlib.h>
#include <string.h>

enum { BAND_CELLS = 1 << 22 };
static const uint64_t MOST_CELLS = 2500000000; /* 50,000 nodes; 5 GB of text or more */

_Static_assert(HEAT_MAP_SIDE <= BAND_CELLS / HEAT_MAP_SIDE, "a heat map takes one band");

/* The rows or the columns. */
typedef struct side {
    simgraph_node *nodes;
    const char **labels; /* "node", then one for each node, then NULL: a header */
    uint64_t count;
    buffer text;
} side;

static side choose_side(const job *work, node_list listed, const char *type)
{
    uint64_t offered = listed.nodes ? listed.count : simgraph_graph_node_count(work->graph);
    side chosen = {.nodes = allocate(offered, sizeof *chosen.nodes)};
    for (uint64_t i = 0; i < offered; i++) {
        simgraph_node node = listed.nodes ? listed.nodes[i] : (simgraph_node)i;
        if (has_type(work, node, type)) chosen.nodes[chosen.count++] = node;
    }
    return chosen;
}

static void label_side(const job *work, side *self)
{
    for (uint64_t i = 0; i < self->count; i++) {
        add_full_label(&self->text, work->graph, self->nodes[i]);
        buffer_add_char(&self->text, '\0');
    }
    self->labels = allocate(self->count + 2, sizeof *self->labels);
    self->labels[0] = "node";
    const char *label = self->text.bytes;
    for (uint64_t i = 0; i < self->count; i++, label += strlen(label) + 1)
        self->labels[i + 1] = label;
}

static void free_side(side *self)
{
    free(self->nodes);
    free(self->labels);
    buffer_free(&self->text);
}

static void check_size(const job *work, uint64_t rows, uint64_t columns)
{
    if (work->plot.name && MAX(rows, columns) > HEAT_MAP_SIDE)
        fail("a heat map shows %d nodes a side at most, not %" PRIu64 "; choose some with --nodes",
             HEAT_MAP_SIDE, MAX(rows, columns));
    if (columns && rows > MOST_CELLS / columns)
        fail("a matrix of %" PRIu64 " by %" PRIu64 " is past the limit of %" PRIu64 " cells; "
             "choose nodes with --nodes, or list the best pairs with 'simgraph similar'",
             rows, columns, MOST_CELLS);
}

/* A plot has room for display names, which say more than labels. */
static const char **captions(const job *work, const side *self)
{
    const char **texts = allocate(self->count, sizeof *texts);
    for (uint64_t i = 0; i < self->count; i++) {
        const char *name = simgraph_graph_name(work->graph, self->nodes[i]);
        texts[i] = name ? name : self->labels[i + 1];
    }
    return texts;
}

static void plot_matrix(job *work, const side *rows, const side *columns, const double *scores)
{
    heat_map map = {.title = work->measure,
                    .rows = {rows->count, rows->nodes, captions(work, rows)},
                    .columns = {columns->count, columns->nodes, captions(work, columns)},
                    .values = scores,
                    .lower_is_closer = simgraph_model_measure(work->model)->distance};
    draw_heat_map(&work->plot, &map);
    free(map.rows.captions);
    free(map.columns.captions);
}

/* Labels could clash as JSON keys, so JSONL has a line for each cell. */
static void write_row(table *results, const char *label, const side *columns, const double *scores)
{
    if (results->format == FORMAT_JSONL) {
        for (uint64_t i = 0; i < columns->count; i++) {
            table_text(results, label);
            table_text(results, columns->labels[i + 1]);
            table_number(results, scores[i]);
            table_end_row(results);
        }
        return;
    }
    table_text(results, label);
    for (uint64_t i = 0; i < columns->count; i++)
        table_number(results, scores[i]);
    table_end_row(results);
}

static void write_matrix(job *work, const side *rows, const side *columns)
{
    static const char *const cell_names[] = {"source", "target", "score", NULL};
    uint64_t band = MIN(rows->count, MAX(BAND_CELLS / MAX(columns->count, 1), 1));
    double *scores = allocate(band * columns->count, sizeof *scores);
    table results = new_table(work);
    table_start(&results, results.format == FORMAT_JSONL ? cell_names : columns->labels);
    uint64_t first = 0;
    do {
        uint64_t count = MIN(band, rows->count - first);
        if (count < rows->count)
            check(work,
                  simgraph_context_set_portion(work->ctx, (double)first / (double)rows->count,
                                               (double)(first + count) / (double)rows->count));
        check(work, simgraph_score_block(work->ctx, work->model, count, rows->nodes + first,
                                         columns->count, columns->nodes, scores));
        if (work->plot.name) plot_matrix(work, rows, columns, scores);
        for (uint64_t i = 0; i < count; i++)
            write_row(&results, rows->labels[first + i + 1], columns, scores + i * columns->count);
        first += count;
    } while (first < rows->count);
    table_finish(&results);
    free(scores);
}

void run_matrix(job *work)
{
    read_graph(work);
    const char *source_type = work->source_type;
    bool one_type = source_type && work->target_type && strcmp(source_type, work->target_type) == 0;
    node_list listed = gather_nodes(work, OPTION_NODE, OPTION_NODES, one_type ? source_type : NULL);
    side rows = choose_side(work, listed, source_type);
    side columns = choose_side(work, listed, work->target_type);
    free(listed.nodes);
    check_size(work, rows.count, columns.count);
    make_model(work, SIMGRAPH_JOB_SIMILAR, common_type(work, rows.nodes, rows.count),
               common_type(work, columns.nodes, columns.count));
    label_side(work, &rows);
    label_side(work, &columns);
    write_matrix(work, &rows, &columns);
    free_side(&rows);
    free_side(&columns);
}
