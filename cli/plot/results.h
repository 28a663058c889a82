/* Pictures of an evaluation and of a tuning. */
#ifndef CLI_PLOT_RESULTS_H
#define CLI_PLOT_RESULTS_H

#include "output/destination.h"

#include <simgraph/tune.h>

/* Each figure with its interval, and below them the curves of the rankings that they are of. */
void draw_evaluation(destination *file, const simgraph_evaluation *evaluation);

/* The metric against each tuned parameter, a chart for each. */
void draw_trials(destination *file, const simgraph_tuning *tuning);

#endif
