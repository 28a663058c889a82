/* The overlap of two rows, straight from their sorted lists. */
#ifndef SG_MEASURES_LOCAL_INTERSECT_H
#define SG_MEASURES_LOCAL_INTERSECT_H

#include "measures/local/local.h"

/* Unless `shares` is NULL, also lists the terms there and counts them in `count`. */
SG_INLINE double sg_intersect(const sg_local *local, sg_vector a, sg_vector b, sg_share *shares,
                              uint32_t *count)
{
    enum { LOPSIDED = 12 }; /* past this ratio, searching the longer row beats merging */
    sg_term_kind kind = local->formula->overlap;
    if (kind == SG_TERM_NONE) return 0;
    sg_vector shorter = a.count < b.count ? a : b;
    sg_vector longer = a.count < b.count ? b : a;
    bool search = longer.count / LOPSIDED > shorter.count;
    double overlap = 0;
    for (uint32_t i = 0, j = 0; i < shorter.count && j < longer.count;) {
        simgraph_node node = shorter.indices[i];
        if (search) j = sg_lower_bound(longer.indices, longer.count - 1, node);
        simgraph_node other = longer.indices[j];
        if (node == other && sg_local_factor(local, node) != 0) {
            double term = sg_term(kind, sg_local_factor(local, node), sg_vector_value(shorter, i),
                                  sg_vector_value(longer, j));
            overlap += term;
            if (shares) shares[(*count)++] = (sg_share){node, term};
        }
        i += search || node <= other;
        j += other <= node;
    }
    return overlap;
}

#endif
