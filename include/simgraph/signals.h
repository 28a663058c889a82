/* The signals behind a score of `learned`, and the nodes behind those.
 *
 * A signal is one kind of evidence, such as common neighbours or the target's recent activity. Its
 * effect is what it adds to the pair's log odds, ln(score / (1 − score)): an effect of 0.7 doubles
 * the odds, and one of −0.7 halves them. The effects add up to the pair's log odds less those of
 * the baseline, which is a pair of ordinary nodes with no short path between them. */
#ifndef SIMGRAPH_SIGNALS_H
#define SIMGRAPH_SIGNALS_H

#include <simgraph/model.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The signals of one pair. It needs neither its model nor its graph to stay alive. */
typedef struct simgraph_signals simgraph_signals;

/* This struct belongs to its list. Later releases may add fields at its end. */
typedef struct simgraph_signal {
    const char *name;    /* such as "common-neighbors"; later releases may add names */
    const char *summary; /* words for people; where there are nodes, their names can follow it */
    double effect;
    /* The source's neighbours through which the signal's paths run, strongest first, each with its
     * part of the effect. Many signals have none. */
    uint32_t node_count;
    const simgraph_node *nodes;
    const double *shares;
} simgraph_signal;

/* Finds the signals of a pair. Those without effect are left out. A measure other than `learned`
 * has none, and simgraph_explain gives the nodes behind its scores. */
SIMGRAPH_API simgraph_status simgraph_signals_new(simgraph_context *ctx,
                                                  const simgraph_model *model, simgraph_node source,
                                                  simgraph_node target, simgraph_signals **signals);

SIMGRAPH_API void simgraph_signals_free(simgraph_signals *signals);

/* The signal at a position from 0, in order of falling effect, or NULL past the last. */
SIMGRAPH_API const simgraph_signal *simgraph_signal_at(const simgraph_signals *signals,
                                                       uint32_t index);

/* The score of the baseline, or 0 for a pair without signals. */
SIMGRAPH_API double simgraph_signals_baseline(const simgraph_signals *signals);

#ifdef __cplusplus
}
#endif

#endif
