/* simgraph explain: the signals, or else the nodes, behind one score. */
#include "commands/input.h"
#include "output/nodes.h"

#include <simgraph/score.h>
#include <simgraph/signals.h>
#include <stdlib.h>

/* Completes a signal's summary, as in "both are linked to Bob, Cy, Di and 4 more". */
static void add_reason(buffer *text, const simgraph_graph *graph, const simgraph_signal *signal)
{
    enum { MOST_NAMED = 3 };
    buffer_add(text, signal->summary);
    for (uint32_t i = 0; i < MIN(signal->node_count, MOST_NAMED); i++) {
        id_text room;
        const char *name = simgraph_graph_name(graph, signal->nodes[i]);
        const char *separator = i + 1 == signal->node_count ? " and " : ", ";
        buffer_add(text, i ? separator : " ");
        buffer_add(text, name ? name : node_label(graph, signal->nodes[i], &room));
    }
    if (signal->node_count > MOST_NAMED)
        buffer_format(text, " and %u more", signal->node_count - MOST_NAMED);
}

static void write_signals(const job *work, const simgraph_signals *signals)
{
    static const char *const columns[] = {"signal", "effect", "reason", NULL};
    table results = new_table(work);
    table_start(&results, columns);
    const simgraph_signal *signal = NULL;
    for (uint32_t i = 0; (signal = simgraph_signal_at(signals, i)); i++) {
        buffer reason = {0};
        add_reason(&reason, work->graph, signal);
        table_text(&results, signal->name);
        table_number(&results, signal->effect);
        table_text(&results, buffer_string(&reason));
        table_end_row(&results);
        buffer_free(&reason);
    }
    table_finish(&results);
    note("the effects add to the log odds of an ordinary pair, whose chance is %.2g",
         simgraph_signals_baseline(signals));
}

static void write_shares(const job *work, node_pair pair)
{
    uint32_t capacity = simgraph_graph_node_count(work->graph);
    simgraph_node *nodes = allocate(capacity, sizeof *nodes);
    double *shares = allocate(capacity, sizeof *shares);
    uint32_t count = 0;
    check(work, simgraph_explain(work->ctx, work->model, pair.source, pair.target, capacity, nodes,
                                 shares, &count));
    table results = new_table(work);
    node_table rows;
    node_table_start(&rows, &results, work->graph, "share");
    for (uint32_t i = 0; i < count; i++)
        node_table_row(&rows, nodes[i], shares[i]);
    table_finish(&results);
    if (count == 0) note("no neighbour adds to this score");
    free(shares);
    free(nodes);
}

void run_explain(job *work)
{
    if (work->line->operand_count != 2) fail_usage("name the two nodes whose score to explain");
    read_graph(work);
    node_pair pair = find_operands(work);
    make_model(work, SIMGRAPH_JOB_PREDICT, simgraph_graph_type(work->graph, pair.source),
               simgraph_graph_type(work->graph, pair.target));

    simgraph_signals *signals = NULL;
    check(work, simgraph_signals_new(work->ctx, work->model, pair.source, pair.target, &signals));
    if (simgraph_signal_at(signals, 0))
        write_signals(work, signals);
    else
        write_shares(work, pair);
    simgraph_signals_free(signals);
}
