/* The innermost loop of every sweep: adding one neighbour's terms to the overlaps. */
#ifndef SG_MEASURES_LOCAL_FAN_H
#define SG_MEASURES_LOCAL_FAN_H

#include "measures/local/local.h"

/* One neighbour z of the source, and the targets that it leads to. */
typedef struct sg_fan {
    sg_vector targets;
    double factor; /* f(z) */
    double weight; /* A_uz */
    simgraph_node node;
    const struct sg_hub *hub; /* set if the targets are looked up, and not walked */
} sg_fan;

SG_INLINE size_t sg_add_terms(sg_term_kind kind, bool weighted, const sg_fan fan, double *overlaps,
                              bool listed, simgraph_node *list, size_t count)
{
    double term = sg_term(kind, fan.factor, fan.weight, 1);
#pragma GCC unroll 4
    for (size_t i = 0; i < fan.targets.count; i++) {
        simgraph_node target = fan.targets.indices[i];
        if (weighted) term = sg_term(kind, fan.factor, fan.weight, fan.targets.values[i]);
        if (listed) {
            list[count] = target;
            count += sg_is_blank(&overlaps[target]);
        }
        overlaps[target] += term;
    }
    return count;
}

/* If `listed`, also puts each blank target on a list of `count`, and returns its new length. */
SG_INLINE size_t sg_add_fan(sg_term_kind kind, const sg_fan *fan, double *overlaps, bool listed,
                            simgraph_node *list, size_t count)
{
    if (!fan->targets.values) return sg_add_terms(kind, false, *fan, overlaps, listed, list, count);
    if (kind == SG_TERM_PRODUCT)
        return sg_add_terms(SG_TERM_PRODUCT, true, *fan, overlaps, listed, list, count);
    return sg_add_terms(SG_TERM_MINIMUM, true, *fan, overlaps, listed, list, count);
}

#endif
