/* Prepared and saved models: do a model's heavy work once, and start later programs from a file.
 *
 * A model's file, usually named *.sgmodel, holds its measure, its settings, its report, and all
 * that it has computed or learned. It does not hold the graph, which a snapshot can. Any model can
 * be saved, and every later release reads the file. */
#ifndef SIMGRAPH_SAVED_H
#define SIMGRAPH_SAVED_H

#include <simgraph/model.h>
#include <simgraph/write.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Does now the heavy work that a model would leave to its queries, such as factorising or finding
 * every node's peers. Other threads may query meanwhile. A second call does nothing, and a failure
 * leaves the model usable. */
SIMGRAPH_API simgraph_status simgraph_model_prepare(simgraph_context *ctx,
                                                    const simgraph_model *model);

/* Prepares a model, and writes it to a file, or to standard output for "-". The file is replaced
 * in one step, as by simgraph_graph_write. */
SIMGRAPH_API simgraph_status simgraph_model_write(simgraph_context *ctx,
                                                  const simgraph_model *model, const char *path);

/* The same, to the caller's function. */
SIMGRAPH_API simgraph_status simgraph_model_write_to(simgraph_context *ctx,
                                                     const simgraph_model *model,
                                                     simgraph_sink sink, void *user);

typedef struct simgraph_model_read_options {
    size_t size;
    /* --later-graph: accept a graph other than the model's own. The model keeps its measure and
     * parameters, and the network that `learned` trained. It computes the rest anew. */
    bool later_graph;
    /* --map: map a plain file instead of copying it. It opens sooner and processes share its
     * memory, but the file must not be changed in place while the model lives. */
    bool map;
} simgraph_model_read_options;

/* Reads a model from a file, or from standard input for "-". It is prepared, keeps its graph alive,
 * and scores as the model that was saved. The graph must have the same nodes, in the same order,
 * and the same edges as that model's, or the call fails with SIMGRAPH_ERROR_ARGUMENT. A damaged
 * file gives SIMGRAPH_ERROR_INPUT, and one of a later format SIMGRAPH_ERROR_UNSUPPORTED. */
SIMGRAPH_API simgraph_status simgraph_model_read(simgraph_context *ctx, const simgraph_graph *graph,
                                                 const char *path,
                                                 const simgraph_model_read_options *options,
                                                 simgraph_model **model);

/* The same from bytes, which it copies. */
SIMGRAPH_API simgraph_status simgraph_model_read_memory(simgraph_context *ctx,
                                                        const simgraph_graph *graph,
                                                        const void *bytes, size_t length,
                                                        const simgraph_model_read_options *options,
                                                        simgraph_model **model);

#ifdef __cplusplus
}
#endif

#endif
