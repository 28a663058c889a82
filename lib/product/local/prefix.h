/* The prefix index, by which a ranking with a floor finds its few targets without walking every
 * path. See Bayardo et al., WWW 2007 (AllPairs), and Xiao et al., WWW 2008 (PPJoin).
 *
 * Take the columns from the rarest to the commonest. A row's mass is its overlap with itself, and
 * its rest at a column is the mass from that column on. If z is the first column that two rows
 * share, then their overlap is at most
 *
 *     min(rest_u, rest_v)       for minima, and for rows without weights
 *     √(rest_u × rest_v)        for products of weights, by Cauchy and Schwarz.
 *
 * With the formula's overlap bound this gives three filters:
 *
 *     length     the two masses must be enough, which leaves a range of targets' sizes;
 *     prefix     z comes while the rest is still enough for some size, so only those first columns
 *                of a row are indexed, or looked up;
 *     position   the two rests at z must be enough for this pair.
 *
 * prefix_index.c builds the index, and prefix_search.c finds one source's targets in it. Where it
 * can, prefix_join.c finds all sources' targets at once, and those are kept in the index's place.
 */
#ifndef SG_PRODUCT_LOCAL_PREFIX_H
#define SG_PRODUCT_LOCAL_PREFIX_H

#include "product/local/kernel.h"

enum { SG_MAX_BANDS = 1024, SG_BAND_SHIFT = 16, SG_WHOLE_SHARE = (1 << SG_BAND_SHIFT) - 1 };

enum { SG_LEAST_SAVING = 4 }; /* for an index to be worth making */

#define SG_NO_RANK UINT32_MAX /* of a column that adds to no overlap */
#define SG_MASS_MARGIN 1e-6   /* masses are raised by this share, to allow for rounding */

/* The targets whose sizes are nearly equal. */
typedef struct sg_size_band {
    double least_size;
    double most_mass;
} sg_size_band;

typedef struct sg_prefix_index {
    uint64_t floor;  /* the index serves keys from this one up */
    int target_type; /* of the rows that are indexed, or SG_ANY_TYPE */
    uint32_t users;  /* the model and its running requests; under the model's lock */
    bool products;   /* of weights */
    bool counts;     /* an overlap is the number of common columns */
    double saving;   /* about how many paths there are for each entry that searches read */
    uint32_t band_count;
    sg_size_band bands[SG_MAX_BANDS]; /* by rising size */

    /* From a self-join: for each node of the type, the others that could reach the floor with it,
     * in no order, and their overlaps. Or all 0. */
    sg_sparse partners;

    /* These are NULL if there are partners, or if the index would save too little. */
    uint32_t *ranks;       /* of each column, from the rarest */
    uint32_t *prefix_ends; /* for each source, a rank that its prefix stays below */
    uint64_t *offsets;     /* for each rank, where its entries start; they are in order of band */
    simgraph_node *targets;
    /* Each entry's band and, in the low bits, its rest as a share of the band's most mass. */
    uint32_t *keys;
    uint64_t *signatures; /* of each entry's whole row */
} sg_prefix_index;

/* What a row knows of itself. */
typedef struct sg_row_summary {
    double mass;
    /* Each column flips one bit if overlaps are counts, and otherwise sets it. Rows whose
     * signatures differ much cannot be alike: Sandes et al., Information Systems 88, 2020. */
    uint64_t signature;
} sg_row_summary;

/* What a row needs of the bands from `first` up to `end`. No other band can reach the floor. */
typedef struct sg_band_needs {
    uint32_t first;
    uint32_t end;
    double least_rest;             /* of all those below */
    double overlaps[SG_MAX_BANDS]; /* the least with a target of each band */
    double rests[SG_MAX_BANDS];    /* the least of the row's own that can give that overlap */
} sg_band_needs;

/* Finds or makes an index for a large request's floor, or gives NULL if none would pay. */
simgraph_status sg_prefix_index_borrow(simgraph_context *ctx, const simgraph_model *model,
                                       const sg_row_request *request, sg_prefix_index **index);

/* Gives it back. It may be NULL. */
void sg_prefix_index_return(const simgraph_model *model, sg_prefix_index *index);

/* Sets the saving of an index that has its floor and type. If that is enough it finds the partners,
 * in `arena`, unless memory is short, or they prove too many or too slow to verify. */
simgraph_status sg_prefix_join(simgraph_context *ctx, sg_arena *arena, const simgraph_model *model,
                               sg_prefix_index *index);

/* If the source's partners are known, leaves the best, sorted, in the selection. Returns whether it
 * did. It needs no posting lists. */
bool sg_local_top_partners(sg_local_search *row);

sg_row_summary sg_summarize_row(const sg_local *local, const sg_prefix_index *index, sg_vector row);

void sg_find_band_needs(const sg_prefix_index *index, sg_overlap_bound bound, double mass,
                        sg_band_needs *needs);

/* Lists and counts a row's entries whose ranks are below `end`, rarest first, each as its rank ×
 * 2³² plus its position in the row. `prefix` has room for twice the row. */
uint32_t sg_list_prefix(const sg_prefix_index *index, sg_vector row, uint32_t end,
                        uint64_t *prefix);

/* Offers every target that has an overlap and could reach the floor, unless that would cost more
 * than walking `budget` paths. Returns whether it did. The overlaps are left blank. */
bool sg_local_offer_by_prefix(sg_local_search *row, double budget);

/* An entry's part of its row's mass. A tiny weight is raised, so that its square cannot vanish. */
static inline double sg_entry_mass(const sg_local *local, simgraph_node column, double weight)
{
    weight = SG_MAX(weight, 1e-100);
    return sg_local_term(local, sg_local_factor(local, column), weight, weight);
}

static inline uint32_t sg_signature_hash(simgraph_node column)
{
    return column * UINT32_C(0x9E3779B1);
}

static inline uint32_t sg_signature_bit(simgraph_node column)
{
    return sg_signature_hash(column) >> 26;
}

#endif
