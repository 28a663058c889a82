/* simgraph update. Each file of edges is read as a graph, and the library matches its labels. */
#include "commands/input.h"

#include <inttypes.h>
#include <simgraph/edit.h>

static void apply(job *work, const simgraph_edit *edit, const char *path)
{
    simgraph_graph *old = work->graph;
    simgraph_graph *edited = NULL;
    if (simgraph_graph_edit(work->ctx, old, 1, edit, &edited))
        fail("%s: %s", path, library_error(work));
    work->graph = edited;
    note("%s: %+" PRId64 " nodes, %+" PRId64 " edges", path,
         (int64_t)simgraph_graph_node_count(edited) - simgraph_graph_node_count(old),
         (int64_t)(simgraph_graph_edge_count(edited) - simgraph_graph_edge_count(old)));
    simgraph_graph_free(old);
}

static void edit_edges(job *work, const argument *file, simgraph_action action)
{
    simgraph_graph *edges = read_edges(work, file, action == SIMGRAPH_REMOVE_EDGES);
    apply(work, &(simgraph_edit){sizeof(simgraph_edit), action, .graph = edges}, file->text);
    simgraph_graph_free(edges);
}

static void remove_nodes(job *work, const argument *file)
{
    simgraph_list *nodes = read_known_nodes(work, file);
    apply(work,
          &(simgraph_edit){sizeof(simgraph_edit), SIMGRAPH_REMOVE_NODES, simgraph_list_count(nodes),
                           .sources = simgraph_list_sources(nodes)},
          file->text);
    simgraph_list_free(nodes);
}

void run_update(job *work)
{
    const arguments *line = work->line;
    if (!first_use(line, OPTION_ADD) && !first_use(line, OPTION_SET) &&
        !first_use(line, OPTION_REMOVE) && !first_use(line, OPTION_REMOVE_NODES))
        fail_usage("name the edits with --add, --set, --remove or --remove-nodes");
    open_graph_output(work);
    read_whole_graph(work);
    for (const argument *use = line->options; use < line->options + line->option_count; use++) {
        if (use->option == OPTION_ADD) edit_edges(work, use, SIMGRAPH_ADD_EDGES);
        if (use->option == OPTION_SET) edit_edges(work, use, SIMGRAPH_SET_EDGES);
        if (use->option == OPTION_REMOVE) edit_edges(work, use, SIMGRAPH_REMOVE_EDGES);
        if (use->option == OPTION_REMOVE_NODES) remove_nodes(work, use);
    }
    write_graph(work);
}
