/* Splits: the edges that an evaluation hides from a measure, and asks it to find again.
 *
 * A split has one or more folds, each a training graph and its held-out edges. An edge and its
 * mirror stay together, and every node stays in every training graph, unless the split is by time.
 * The candidates of a fold are the pairs that are not linked in training; its positives are the
 * held-out edges.
 *
 * The same graph, options and seed give the same split on any machine. */
#ifndef SIMGRAPH_SPLIT_H
#define SIMGRAPH_SPLIT_H

#include <simgraph/graph.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct simgraph_split simgraph_split;

typedef struct simgraph_split_options {
    size_t size;
    /* The edges are dealt into this many folds: 5 by default. With `holdout`, it is the number of
     * independent draws instead: 1 by default. */
    uint32_t folds;
    double holdout; /* the share of the edges to hold out, below 1; 0 for k-fold */
    uint64_t seed;
    bool keep_connected; /* never hold out the edges of a random spanning forest */

    /* Only pairs from the one type to the other are candidates, and only edges between the two are
     * held out. Pairs are ordered when the types differ. NULL is any type, unless that leaves just
     * one pair of types that edges join: those two are then taken. On an undirected graph the
     * source is then the type that appears first, so name it if a table of nodes comes first. */
    const char *source_type;
    const char *target_type;

    /* The caller's own held-out edges, which make the only fold; NULL for a random split. Write
     * SIMGRAPH_NO_NODE for a node that the graph lacks, and the edge is counted as left out. */
    const simgraph_node *test_sources;
    const simgraph_node *test_targets;
    uint64_t test_count;
    /* A test edge that the graph has is removed from training, instead of being left out. */
    bool remove_test_edges;

    /* Pairs known to be no links, for hits@K and mrr; NULL for none. */
    const simgraph_node *negative_sources;
    const simgraph_node *negative_targets;
    uint64_t negative_count;

    /* For a global measure on a large graph, set one of these to 20 or more. Metrics are then
     * estimates, with confidence intervals. */
    uint32_t sampled_sources;   /* rank the candidates of this many random sources in each fold */
    uint64_t sampled_negatives; /* auc only: this many random negatives, and positives at most */

    /* Holds out this share of the events, from the end of time, as the only fold. Events at the
     * time of the cut are held out. Training has the earlier events and their nodes alone, so its
     * nodes are renumbered: see the summary's `graph`. Positives are the new pairs among those
     * nodes. */
    double latest;
    /* Holds out this many edges of each source that has more: those with the latest events or,
     * without times, random ones. Without times, `folds` counts independent draws: 1 by default. */
    uint32_t leave_out;
    /* On a directed graph, a held-out arc's reverse is held out too. By default it stays. */
    bool hide_reverse;
    uint8_t unused[3]; /* leave zero */
} simgraph_split_options;

/* The pairs of one of the caller's lists that were left out, by the first reason that applies. */
typedef struct simgraph_left_out {
    uint64_t unknown_nodes;
    uint64_t loops;
    uint64_t other_types; /* not between the source and target types */
    uint64_t links;       /* an edge of the training graph; for a negative, a test edge too */
    uint64_t repeats;     /* listed before, or its mirror was on an undirected graph */
} simgraph_left_out;

/* Something about a split that its user should be told. This struct will not grow. */
typedef struct simgraph_split_warning {
    const char *list; /* "test" or "negatives" if it is about one of the caller's lists, or NULL */
    const char *text; /* what was counted, such as "pairs left out because they are loops" */
    const char *setting; /* one that would help, named as in an error's parts; or NULL */
    uint64_t count;
} simgraph_split_warning;

/* This struct belongs to its split. Later releases may add fields at its end. */
typedef struct simgraph_split_summary {
    uint32_t folds;
    uint64_t held_out;       /* edges, summed over the folds */
    uint64_t kept_connected; /* edges that `keep_connected` barred from being held out */
    uint64_t negatives;      /* the caller's negatives that remain */
    const simgraph_left_out *test_left_out;
    const simgraph_left_out *negatives_left_out;
    const char *source_type; /* as given or taken; NULL for any */
    const char *target_type;
    uint64_t unrelated; /* candidates between types that no edge joins: they flatter a measure */
    /* The graph whose node ids the folds use: the caller's or, with `latest`, the training graph.
     * That keeps the nodes' order and labels; a node without a label is labelled with its old id.
     */
    const simgraph_graph *graph;
    double cut; /* with `latest`, the earliest time that is held out */
    uint32_t warning_count;
    const simgraph_split_warning *warnings;
} simgraph_split_summary;

/* Makes a split, which keeps its graph alive and may be shared between threads. It fails if a fold
 * would have no held-out edge, or if every candidate would be one. */
SIMGRAPH_API simgraph_status simgraph_split_new(simgraph_context *ctx, const simgraph_graph *graph,
                                                const simgraph_split_options *options,
                                                simgraph_split **split);

SIMGRAPH_API void simgraph_split_free(simgraph_split *split);

/* What the split holds and what it left out. A report should pass on its warnings. */
SIMGRAPH_API const simgraph_split_summary *simgraph_split_summarize(const simgraph_split *split);

/* Returns the number of edges that a fold holds out, or 0 for a fold out of range. Unless they are
 * NULL, `sources` and `targets` receive arrays that live as long as the split. */
SIMGRAPH_API uint64_t simgraph_split_held_out(const simgraph_split *split, uint32_t fold,
                                              const simgraph_node **sources,
                                              const simgraph_node **targets);

/* Makes a fold's training graph, which has the nodes, labels and types of the summary's `graph`. */
SIMGRAPH_API simgraph_status simgraph_split_training(simgraph_context *ctx,
                                                     const simgraph_split *split, uint32_t fold,
                                                     simgraph_graph **training);

#ifdef __cplusplus
}
#endif

#endif
