/* Writing graphs. What is written reads back with the same nodes, labels, edges, direction and
 * exact weights. Where a format cannot hold a graph, the call fails with
 * SIMGRAPH_ERROR_UNSUPPORTED before it writes anything, and names a format that can.
 *
 *     format      file names           holds
 *     "sgraph"    .sgraph              everything
 *     "graphml"   .graphml             labels, display names, types, weights, costs and times
 *     "mtx"       .mtx                 weights; labels, display names and types in comments
 *     "tsv"       .tsv .txt .edges     labels, types, weights and times, as an edge list
 *     "csv"       .csv                 the same, with commas
 *
 * An edge list keeps neither display names nor the order of the nodes. Times that a reader found
 * unasked are left out of a format that cannot hold them.
 * A file name that also ends in .gz is compressed. */
#ifndef SIMGRAPH_WRITE_H
#define SIMGRAPH_WRITE_H

#include <simgraph/graph.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct simgraph_write_options {
    size_t size;
    /* A format from the table above. The default follows the file's name, and is "tsv" for
     * standard output and "sgraph" for a sink. */
    const char *format;
} simgraph_write_options;

/* Takes the next bytes of a file, on the calling thread. It returns false if it could not, which
 * fails the call with SIMGRAPH_ERROR_IO. */
typedef bool (*simgraph_sink)(void *user, const void *bytes, size_t count);

/* Writes a graph to a file, or to standard output for "-". A regular file is replaced in one step
 * once the new one is safely on disk, so a failure or a kill leaves the old one whole, and graphs
 * mapped from the old one stay valid. Symbolic links are followed. Pipes, devices and open
 * descriptors, such as /dev/stdout, are written directly. */
SIMGRAPH_API simgraph_status simgraph_graph_write(simgraph_context *ctx,
                                                  const simgraph_graph *graph, const char *path,
                                                  const simgraph_write_options *options);

/* Writes a graph to the caller's function: into a buffer, a descriptor or a database. This is how
 * to send a graph to another process, which can read the bytes from memory or from a file. */
SIMGRAPH_API simgraph_status simgraph_graph_write_to(simgraph_context *ctx,
                                                     const simgraph_graph *graph,
                                                     simgraph_sink sink, void *user,
                                                     const simgraph_write_options *options);

#ifdef __cplusplus
}
#endif

#endif
