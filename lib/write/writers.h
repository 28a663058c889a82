/* The formats that graphs are written in, and what their writers share. */
#ifndef SG_WRITE_WRITERS_H
#define SG_WRITE_WRITERS_H

#include "graph/graph.h"
#include "write/output.h"

typedef struct sg_writer {
    const char *names[3]; /* of the format, and of its files' extensions */
    /* Refuses a graph that would not read back the same. NULL if every graph does. */
    simgraph_status (*check)(simgraph_context *ctx, const simgraph_graph *graph);
    void (*write)(const simgraph_graph *graph, sg_output *output);
} sg_writer;

extern const sg_writer sg_snapshot_writer;
extern const sg_writer sg_graphml_writer;
extern const sg_writer sg_matrix_market_writer;
extern const sg_writer sg_tsv_writer;
extern const sg_writer sg_csv_writer;

/* The `check` of a format that has no place for costs. */
simgraph_status sg_refuse_costs(simgraph_context *ctx, const simgraph_graph *graph);

/* The same for times. Those that a reader found unasked are left out instead, like any other column
 * that was not asked for. */
simgraph_status sg_refuse_times(simgraph_context *ctx, const simgraph_graph *graph,
                                const char *format);

/* The first label, display name or type name that `is_unfit`, or NULL. */
const char *sg_find_text(const simgraph_graph *graph, bool with_names,
                         bool (*is_unfit)(const char *text));

/* Notes the progress of a writer that has reached a row, and says whether to go on. */
static inline bool sg_reach_row(const simgraph_graph *graph, simgraph_node row, sg_output *output)
{
    const sg_sparse *matrix = &graph->adjacency;
    output->progress = (double)matrix->offsets[row] / (double)(sg_sparse_entries(matrix) + 1);
    return row < matrix->size && !output->status;
}

#endif
