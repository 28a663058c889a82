/* Opening bytes that may be crafted, and asking the model everything. The fuzzer shares this. */
#ifndef TESTS_SAVED_PROBE_H
#define TESTS_SAVED_PROBE_H

#include <simgraph/simgraph.h>

/* The two small graphs, never to be changed, of the models in fuzz/seeds/sgmodel and of
 * tests/formats/version-1.sgmodel. Each has a dense part, a ring and a pair. */
simgraph_graph *probe_graph(simgraph_context *context, bool directed);

/* Gives a file the right checksum, opens it and queries it. Any step may fail, and the first
 * failure is returned. */
simgraph_status probe_model(simgraph_context *context, const simgraph_graph *graph, char *bytes,
                            size_t size, bool later_graph);

#endif
