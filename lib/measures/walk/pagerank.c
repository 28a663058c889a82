/* pagerank: the share of its time that a walker spends at v, if it goes back to u with chance
 * 1 − α at each step, and from every node without arcs.
 *
 *     score(u, ·) = row u of (I − αP)⁻¹, scaled to sum 1 */
#include "measures/walk/resolvent.h"

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    return sg_resolvent_of_walk(ctx, model, true);
}

static const sg_shortcut shortcut = {.parameter = "epsilon",
                                     .advice = "pagerank:epsilon=1e-5 approximates it in far less"};

const sg_measure sg_pagerank_measure = {
    .about = {.name = "pagerank",
              .summary = "personalised PageRank: where a walk that restarts at u spends its time"},
    .parameters =
        (const simgraph_parameter *const[]){&sg_damping_parameter, &sg_direction_parameter,
                                            &sg_tolerance_parameter, &sg_solver_parameter,
                                            &sg_epsilon_parameter, NULL},
    .init = init,
    .also_called = "ppr|rwr|personalized-pagerank|rooted-pagerank|random-walk-with-restart",
    .grids = SG_GRIDS({"alpha", NULL, 4, 6, {0.1, 0.3, 0.5, 0.7, 0.85, 0.95}}),
    .shortcut = &shortcut,
    .baseline = {SG_BASELINE_ALWAYS, 13},
};
