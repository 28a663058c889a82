/* Sets of pairs of nodes: which are candidates, and lists of them as sparse matrices. */
#ifndef SG_SPLIT_PAIRS_H
#define SG_SPLIT_PAIRS_H

#include "base/random.h"
#include "graph/graph.h"

#include <simgraph/split.h>

/* The pairs that an evaluation is about: from any node of one type to another node of a second. */
typedef struct sg_domain {
    const simgraph_graph *graph;
    int source_type; /* or SG_ANY_TYPE */
    int target_type;
    uint32_t source_count;
    uint32_t target_count;
    const simgraph_node *sources; /* in order of id */
    const simgraph_node *targets;
    bool unordered;     /* the graph is undirected and the two sets are one */
    uint64_t unrelated; /* its pairs between types that no edge joins */
} sg_domain;

typedef struct sg_pairs {
    uint64_t count;
    simgraph_node *sources;
    simgraph_node *targets;
} sg_pairs;

/* Looks up the options' types, and fills in one that is left open where only one can be meant. */
simgraph_status sg_domain_new(simgraph_context *ctx, sg_arena *arena, const simgraph_graph *graph,
                              const simgraph_split_options *options, sg_domain *domain);

static inline bool sg_has_arc(const simgraph_graph *graph, simgraph_node from, simgraph_node to)
{
    return sg_vector_has(sg_sparse_row(&graph->adjacency, from), to);
}

/* Where a matrix stores an entry, or its number of entries if it has no such entry. */
static inline uint64_t sg_find_entry(const sg_sparse *matrix, simgraph_node row,
                                     simgraph_node column)
{
    sg_vector links = sg_sparse_row(matrix, row);
    uint32_t position = sg_lower_bound(links.indices, links.count, column);
    bool found = position < links.count && links.indices[position] == column;
    return found ? matrix->offsets[row] + position : sg_sparse_entries(matrix);
}

static inline bool sg_domain_has(const sg_domain *domain, simgraph_node source,
                                 simgraph_node target)
{
    return sg_graph_has_type(domain->graph, source, domain->source_type) &&
           sg_graph_has_type(domain->graph, target, domain->target_type);
}

/* Whether the pair's mirror is the same link, and is in the domain too. */
static inline bool sg_domain_has_mirror(const sg_domain *domain, simgraph_node from,
                                        simgraph_node to)
{
    return !domain->graph->directed && sg_domain_has(domain, to, from);
}

/* Whether a link is in the domain and written this way round: lower id first, given the choice. */
static inline bool sg_domain_lists(const sg_domain *domain, simgraph_node source,
                                   simgraph_node target)
{
    return sg_domain_has(domain, source, target) &&
           (source < target || !sg_domain_has_mirror(domain, source, target));
}

/* Lists the domain's edges in order, each the way round that sg_domain_lists asks. It fails if
 * there is none. */
simgraph_status sg_domain_edges(simgraph_context *ctx, sg_arena *arena, const sg_domain *domain,
                                sg_pairs *edges);

/* A source's targets, less itself and those that it links to in `graph`. */
uint32_t sg_domain_unlinked(const sg_domain *domain, const simgraph_graph *graph,
                            simgraph_node source);

/* Two ids in one number, whose order is by source and then by target. */
static inline uint64_t sg_pair_pack(simgraph_node source, simgraph_node target)
{
    return (uint64_t)source << 32 | target;
}

/* Room for `count` pairs. The caller checks the arena's status. */
sg_pairs sg_pairs_new(simgraph_context *ctx, sg_arena *arena, uint64_t count);

/* Makes a sorted list without repeats from packed pairs, which it overwrites. */
simgraph_status sg_pairs_unpack(simgraph_context *ctx, sg_arena *arena, uint64_t count,
                                uint64_t *packed, sg_pairs *pairs);

/* The same, into a list that has room already. */
simgraph_status sg_pairs_fill(simgraph_context *ctx, sg_arena *arena, uint64_t count,
                              uint64_t *packed, sg_pairs *pairs);

/* Makes a sorted list of some pairs, and of the reverse of each that is in the domain. With
 * `arcs_only`, the graph must have the reverse too. */
simgraph_status sg_pairs_add_reverses(simgraph_context *ctx, sg_arena *arena,
                                      const sg_domain *domain, bool arcs_only, sg_pairs pairs,
                                      sg_pairs *both);

/* A sorted list as a matrix of `size` rows, which shares the list's targets. */
simgraph_status sg_pairs_matrix(simgraph_context *ctx, sg_arena *arena, uint32_t size,
                                sg_pairs pairs, sg_sparse *matrix);

/* Draws `count` times from the domain's pairs that are neither linked in `graph` nor entries of
 * `excluded`, which may be NULL. Some pair must qualify. The list is sorted and has no repeats. */
simgraph_status sg_pairs_draw(simgraph_context *ctx, sg_arena *arena, const sg_domain *domain,
                              const simgraph_graph *graph, const sg_sparse *excluded,
                              uint64_t count, sg_random *random, sg_pairs *pairs);

/* Copies `chosen->count` of the pairs, at random, in their order. */
void sg_pairs_choose(sg_pairs pairs, sg_random *random, const sg_pairs *chosen);

#endif
