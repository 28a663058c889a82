/* What reading a graph and reading a list have in common. */
#ifndef SG_READ_READ_H
#define SG_READ_READ_H

#include "read/format.h"

/* Copies and checks the caller's options. An empty string counts as NULL. */
simgraph_status sg_read_options(simgraph_context *ctx, const simgraph_read_options *given,
                                simgraph_read_options *options);

/* Applies `no_time`, `count_repeats` and `min_weight` to the edges that a parser has added. */
simgraph_status sg_reader_finish(simgraph_context *ctx, sg_reader *reader);

/* As simgraph_builder_check_ends, with names that are empty where there are none. */
simgraph_status sg_check_ends(simgraph_context *ctx, simgraph_builder *builder,
                              const sg_span names[2]);

/* Whether a file is to be read as an adjacency list. `path` may be NULL. */
bool sg_is_adjacency_list(const char *path, const simgraph_read_options *options);

/* Closes an input, and puts its name and line in front of the message of a failure. */
simgraph_status sg_read_close(simgraph_context *ctx, sg_input *input, simgraph_status status);

/* Parses a graph that a format has loaded whole, so that options and other relations apply. */
simgraph_status sg_read_graph(simgraph_context *ctx, sg_reader *reader,
                              const simgraph_graph *graph);

#endif
