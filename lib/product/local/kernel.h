/* What the files of the local kernel share.
 *
 *     prepare.c   profiles and classes             rows.c        the form of row that is asked for
 *     index.c     hubs                             paths.c       one source's overlaps
 *     pairs.c     single pairs, and explanations   top_k.c       one source's best targets
 *     dense.h     top-k of a far-reaching source   unreached.c   targets of hubs, or of none
 *     prefix.h    rankings with a floor            twins.c       a source with the last one's row
 */
#ifndef SG_PRODUCT_LOCAL_KERNEL_H
#define SG_PRODUCT_LOCAL_KERNEL_H

#include "product/local.h"
#include "product/prefilter.h"

enum {
    SG_CACHED_NODES = 50000, /* an array over more outgrows the cache, so prefetching pays */
    SG_HUB_STRIDE = 16,      /* a hub's targets that share one largest weight */
    SG_MAX_SKIPPED = 6,      /* the most hubs that one source skips */
    SG_FLAT_PATHS = 2048,    /* the most paths that are laid end to end */
    SG_PREFIX_BYTES_PER_LINK = 48
};

/* A long posting list, indexed so that a ranking can look targets up in it and need not walk it. */
typedef struct sg_hub {
    sg_vector column;
    const uint64_t *members;        /* a bit for each node; NULL for the shorter hubs */
    const uint32_t *members_before; /* with weights: how many bits precede each word */
    const simgraph_node *by_size;   /* the column's nodes, as sg_order_by_size puts them */
    const double *stride_weights;   /* with weights: the largest in each stride of `by_size` */
    double largest_weight;
} sg_hub;

typedef struct sg_local_index {
    uint32_t hub_degree; /* the fewest entries that make a posting list a hub */
    uint32_t hub_count;
    const simgraph_node *hub_nodes; /* in order of id */
    sg_hub *hubs;
    const struct sg_permutation *permutation; /* as in dense.h, or NULL */
} sg_local_index;

/* The posting list of one neighbour z of the source: the targets that it leads to. */
typedef struct sg_postings {
    sg_vector targets;
    double factor; /* f(z) */
    double weight; /* A_uz */
    simgraph_node node;
    uint32_t run_count;       /* for dense.c, as in sg_permuted_list */
    const sg_hub *hub;        /* set if the list is skipped: targets are looked up in it */
    const uint32_t *permuted; /* for dense.c: the list's runs or positions */
    const uint16_t *bitmap;
} sg_postings;

/* Where dense.h keeps a source's overlaps. Counts of common neighbours are kept narrow, so that
 * they stay in the cache and a vector holds many. */
typedef enum sg_cells { SG_IN_BYTES, SG_IN_COUNTS, SG_IN_SUMS } sg_cells;

/* A worker's memory for dense.h. */
typedef struct sg_dense_space {
    uint8_t *bytes; /* two kinds of overlap by position, all 0 between sources */
    int16_t *counts;
    uint32_t *tiles;   /* those that the source's paths end in */
    uint32_t *touched; /* the same, as bits */
} sg_dense_space;

/* One worker's work on one source's row. It is the `extra` memory of a workspace. */
typedef struct sg_local_search {
    /* For the whole request: */
    const sg_local *local;
    const sg_filter *filter;                /* or NULL */
    const sg_local_index *index;            /* or NULL */
    const struct sg_prefix_index *prefixes; /* or NULL */
    sg_accumulator overlaps; /* -∞ stands for a target that is excluded or already offered */
    sg_dense_space dense;
    sg_selection *selection;
    sg_postings *lists; /* followed by SG_PREFIX_BYTES_PER_LINK spare bytes for each link */
    bool restricted;    /* the filter has a set or a type of targets */
    bool best_first;    /* the ranking is from the best end */
    bool bounded;       /* and the formula has an overlap bound for it */
    bool both_ways;

    /* For this source: */
    sg_source source;
    sg_vector links;            /* its row of the model's matrix */
    sg_local_pair pair;         /* with its profile as u */
    simgraph_node first_target; /* the filter admits none below it */
    uint32_t list_count;
    uint32_t longest_list;
    uint64_t paths; /* the entries of the lists that are not skipped */
    uint32_t skipped_count;
    const sg_postings *skipped[SG_MAX_SKIPPED]; /* in order of node */
    sg_cells cells;                             /* the plan of dense_plan.c */
    bool adds_bitmaps;                          /* to counts; or for sums, to an estimate */
    bool scans_all;         /* the tiles, and not only those that paths end in */
    sg_overlap_bound bound; /* see sg_local_bound */
    int64_t bound_key;      /* the threshold that `bound` was made for */

    _Alignas(64) double values[SG_PREFILTER_SIZE]; /* some targets' overlaps, then their scores */
    double sizes[SG_PREFILTER_SIZE];               /* their profiles */
    double sums[SG_PREFILTER_SIZE];
    simgraph_node path_ends[SG_FLAT_PATHS + SG_PADDING]; /* short lists, laid end to end */
    uint8_t path_lists[SG_FLAT_PATHS + SG_PADDING];      /* the list that each came from */
} sg_local_search;

/* The methods of a local model. */
simgraph_status sg_local_rows(simgraph_context *ctx, const simgraph_model *model,
                              const sg_row_request *request);
simgraph_status sg_local_newcomer(simgraph_context *ctx, const simgraph_model *model,
                                  sg_vector links, int type, const sg_row_request *request);
simgraph_status sg_local_pairs(simgraph_context *ctx, const simgraph_model *model, uint64_t count,
                               const simgraph_node *sources, const simgraph_node *targets,
                               double *scores);
simgraph_status sg_local_explain(simgraph_context *ctx, const simgraph_model *model,
                                 simgraph_node source, simgraph_node target, sg_arena *arena,
                                 sg_share **shares, uint32_t *count);

/* Fails if the formula could overflow or underflow on this row, and sets the cancellation limit if
 * its sums may be rounded. */
simgraph_status sg_local_check_weights(simgraph_context *ctx, const sg_local *local, sg_vector row,
                                       double *cancellation_limit);

/* Sorts all the nodes by rising size (or degree, for a formula without sizes), then by class. Equal
 * ones keep their order. */
simgraph_status sg_sort_by_size(simgraph_context *ctx, const sg_local *local,
                                const sg_local_side *side, simgraph_node *nodes);

/* Fills `nodes` with every id, in that order for targets. */
simgraph_status sg_order_by_size(simgraph_context *ctx, const sg_local *local,
                                 simgraph_node *nodes);

/* Makes the model's index, unless it has one. */
simgraph_status sg_local_index_prepare(simgraph_context *ctx, const simgraph_model *model);

/* Finds the posting lists of the source's neighbours. */
void sg_local_find_postings(sg_local_search *row);

/* Adds up the overlaps and, if `listing`, lists the targets that have one. Excluded targets get -∞,
 * and neither they nor those that only skipped lists lead to are listed. */
void sg_local_accumulate(sg_local_search *row, bool listing);

/* Sets the overlaps of the source, and of the links that the filter excludes. */
void sg_local_set_excluded(const sg_local_search *row, double overlap);

/* Makes the listed and the excluded overlaps blank again. */
void sg_local_clear(sg_local_search *row);

/* Turns the overlaps of at most SG_PREFILTER_SIZE targets into their scores. */
void sg_local_score(sg_local_search *row, uint32_t count, const simgraph_node *targets,
                    double *values);

/* Leaves the best targets, sorted, in the selection. `background` is NULL if the model has none. */
void sg_local_top_k(sg_local_search *row, const sg_background *background);

/* Scores targets whose overlaps are in `values`, and offers them to the selection. It may reorder
 * the targets. */
void sg_local_offer(sg_local_search *row, simgraph_node *targets, uint32_t count);

/* If the source is a twin of `last`, whose ranking the selection still holds, makes that its own.
 */
bool sg_local_rank_as_twin(sg_local_search *row, simgraph_node last);

double sg_local_pair_score(const sg_local *local, simgraph_node source, simgraph_node target);

/* Offers the targets of the skipped lists and of the background, but for those whose overlaps are
 * not blank. It leaves the selection sorted. */
void sg_local_offer_unreached(sg_local_search *row, const sg_background *background);

/* Whether a target is admitted and has not been offered. */
static inline bool sg_row_is_new(const sg_local_search *row, simgraph_node target)
{
    return row->overlaps.sums[target] == 0 && target >= row->first_target &&
           (!row->restricted || sg_filter_has_target(row->filter, target));
}

static inline void sg_row_remember(sg_local_search *row, simgraph_node target)
{
    row->overlaps.sums[target] = -INFINITY;
    row->overlaps.nodes[row->overlaps.count++] = target;
}

/* The weight of a node in the hub's column, or 0. */
static inline double sg_hub_weight(const sg_hub *hub, simgraph_node node)
{
    const sg_vector *column = &hub->column;
    if (!hub->members) {
        uint32_t position = sg_lower_bound(column->indices, column->count - 1, node);
        return column->indices[position] == node ? sg_vector_value(*column, position) : 0;
    }
    bool member = sg_bit(hub->members, node);
    if (!column->values || !member) return member;
    uint64_t earlier = hub->members[node / 64] & (((uint64_t)1 << (node % 64)) - 1);
    return column->values[hub->members_before[node / 64] + (uint32_t)__builtin_popcountll(earlier)];
}

static inline double sg_local_term(const sg_local *local, double factor, double a, double b)
{
    if (local->formula->terms == SG_TERM_MINIMUM) return SG_MIN(a, b);
    return sg_term(SG_TERM_PRODUCT, factor, a, b);
}

/* A list's term for a target of some weight in it. */
static inline double sg_list_term(const sg_local *local, const sg_postings *list, double weight)
{
    return sg_local_term(local, list->factor, list->weight, weight);
}

/* A skipped list's term for a target, or 0. It has no branch on which. */
static inline double sg_skipped_term(const sg_local *local, const sg_postings *list,
                                     simgraph_node target)
{
    double weight = sg_hub_weight(list->hub, target);
    return sg_list_term(local, list, weight) * (weight > 0);
}

SG_INLINE void sg_add_list(sg_accumulator *overlaps, sg_term_kind terms, const sg_postings *list,
                           bool listing)
{
    if (terms == SG_TERM_PRODUCT)
        sg_accumulate(overlaps, SG_TERM_PRODUCT, list->factor, list->weight, list->targets,
                      listing);
    else
        sg_accumulate(overlaps, SG_TERM_MINIMUM, 1, list->weight, list->targets, listing);
}

static inline sg_profile sg_profile_of(const sg_local_side *side, simgraph_node node)
{
    return side->sizes ? (sg_profile){side->sizes[node], side->sums[node]} : (sg_profile){0, 0};
}

static inline bool sg_same_class(const sg_local_side *side, simgraph_node a, simgraph_node b)
{
    return side->sizes[a] == side->sizes[b] && side->sums[a] == side->sums[b];
}

/* The formula's score for a target, or NaN if cancellation lost too many digits. `with` has the
 * pair's constants. */
static inline double sg_quick_score(const sg_local *local, sg_profile source,
                                    const sg_local_pair *with, simgraph_node target, double overlap)
{
    if (!local->targets.sizes) return overlap;
    return local->formula->score(
        (sg_local_pair){overlap, source, sg_profile_of(&local->targets, target), with->n,
                        with->shrink, with->cancellation_limit, with->user});
}

/* The score where that is NaN. `links` is the source's row. */
double sg_recompute_score(const sg_local *local, sg_profile source, sg_vector links,
                          simgraph_node target);

/* Whether a request ranks from the best end, by a formula that has an overlap bound. */
static inline bool sg_is_bounded(const simgraph_model *model, const sg_row_request *request)
{
    const sg_local_formula *formula = ((const sg_local *)model->state)->formula;
    return request->ranking && request->ranking->order.ascending == model->order.ascending &&
           !request->both_ways && (formula->bound || !formula->score);
}

/* The overlap bound for a score, lowered a little to allow for rounding and ties. It never falls
 * with size. */
static inline sg_overlap_bound sg_safe_bound(const sg_local *local, sg_order order, double score,
                                             sg_local_pair pair)
{
    const double margin = 1e-10;
    score += (order.ascending ? margin : -margin) * fabs(score);
    sg_overlap_bound bound = {0, 0, score, INFINITY};
    if (local->formula->bound) bound = local->formula->bound(score, pair);
    if (bound.slope < 0) bound.base = bound.slope = 0;
    return (sg_overlap_bound){bound.base - margin * fabs(bound.base),
                              bound.slope - margin * bound.slope, SG_MAX(bound.least, 0),
                              SG_MAX(bound.most, 0)};
}

/* The least overlap that could still enter the k best so far. */
static inline sg_overlap_bound sg_local_bound(sg_local_search *row)
{
    const sg_selection *selection = row->selection;
    if (selection->threshold_key == row->bound_key || !row->bounded) return row->bound;
    double score = sg_rank_score(selection->order, (uint64_t)selection->threshold_key);
    if (isinf(score)) return row->bound;
    row->bound_key = selection->threshold_key;
    return row->bound = sg_safe_bound(row->local, selection->order, score, row->pair);
}

static inline double sg_bound_at(sg_overlap_bound bound, double size)
{
    double overlap = bound.base + bound.slope * size;
    overlap = SG_MAX(overlap, bound.least);
    return SG_MIN(overlap, bound.most);
}

#endif
