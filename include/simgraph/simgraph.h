/* libsimgraph: which nodes of a graph are alike, and which links are missing?
 *
 * A graph and a measure make a model, and every model answers the same queries. This header
 * includes all the others; context.h states the conventions that they share. */
#ifndef SIMGRAPH_SIMGRAPH_H
#define SIMGRAPH_SIMGRAPH_H

#include <simgraph/advice.h>
#include <simgraph/builder.h>
#include <simgraph/catalog.h>
#include <simgraph/cluster.h>
#include <simgraph/context.h>
#include <simgraph/define.h>
#include <simgraph/degrees.h>
#include <simgraph/edit.h>
#include <simgraph/evaluate.h>
#include <simgraph/exchange.h>
#include <simgraph/graph.h>
#include <simgraph/model.h>
#include <simgraph/rank.h>
#include <simgraph/read.h>
#include <simgraph/saved.h>
#include <simgraph/score.h>
#include <simgraph/signals.h>
#include <simgraph/split.h>
#include <simgraph/times.h>
#include <simgraph/tune.h>
#include <simgraph/write.h>

#endif
