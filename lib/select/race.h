/* The race that finds the best measure for a graph's hidden edges. */
#ifndef SG_SELECT_RACE_H
#define SG_SELECT_RACE_H

#include "select/budget.h"
#include "select/entrant.h"

enum { SG_MOST_ENTRANTS = 256 };

extern const char sg_race_stage[]; /* for progress */

typedef struct sg_race {
    const sg_validation *validation;
    sg_budget budget;
    sg_entrant *entrants;
    uint32_t count;
    sg_entrant *leader; /* NULL while no measure has suited the graph */
    double spent;       /* steps, by the forecasts */
    double *gains[2];   /* room to compare two entrants */
    sg_arena arena;
} sg_race;

/* Runs the race, whose leader is then the winner. The caller closes it, even after a failure. */
simgraph_status sg_race_run(simgraph_context *ctx, const simgraph_graph *graph,
                            const sg_validation *validation, sg_race *race);
void sg_race_close(sg_race *race);

/* The most sources that an entrant with rows of this cost is asked about. */
uint32_t sg_race_sample(const sg_race *race, double row_steps);

/* One line on how the winner did, beside common neighbours, popularity and chance. */
simgraph_status sg_race_report(simgraph_context *ctx, sg_race *race, size_t capacity, char *line);

#endif
