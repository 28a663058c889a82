/* What measures would cost on a graph, and what they may cost. Both come from counts, in steps of
 * about a nanosecond, so that the choice is the same on every machine. */
#ifndef SG_SELECT_BUDGET_H
#define SG_SELECT_BUDGET_H

#include "select/validation.h"

typedef struct sg_budget {
    sg_extent extent;
    double row_steps[SG_ROW_COSTS]; /* for a typical source */
    double entries;                 /* of the whole graph */
    double steps;                   /* allowed for preparing the winner and ranking every source */
    double bytes;
} sg_budget;

simgraph_status sg_budget_new(simgraph_context *ctx, const simgraph_graph *graph,
                              const sg_domain *domain, sg_budget *budget);

sg_cost sg_budget_forecast(const sg_budget *budget, const sg_spec *spec);

static inline double sg_budget_total(const sg_budget *budget, sg_cost cost)
{
    return cost.preparing + budget->extent.sources * cost.row;
}

/* The steps for each of a race's two stages. */
static inline double sg_budget_stage(const sg_budget *budget)
{
    return budget->steps / 5;
}

/* The largest share of any allowance that a measure would take: it is affordable up to 1. */
double sg_budget_strain(const sg_budget *budget, const sg_spec *spec);

#endif
