/* A neural network with one hidden layer, which turns a pair's features into log odds:
 *
 *     z_i = (log(x_i + floor_i) − mean_i) × scale_i
 *     log odds = bias + Σ_j output_j × max(0, hidden_bias_j + Σ_i z_i weight_ij)
 *
 * It is plain data, with no pointer and nothing of any graph. */
#ifndef SG_LEARN_NETWORK_H
#define SG_LEARN_NETWORK_H

#include "base/memory.h"
#include "learn/features.h"

#include <math.h>

enum { SG_HIDDEN = 32 };

typedef struct sg_weights {
    float output[SG_HIDDEN];
    float hidden_bias[SG_HIDDEN];
    float hidden[SG_FEATURES][SG_HIDDEN]; /* a row for each feature in use */
} sg_weights;

typedef struct sg_neural_net {
    float floors[SG_FEATURES];
    float means[SG_FEATURES];
    float scales[SG_FEATURES];
    uint32_t used_count;
    uint8_t used[SG_FEATURES]; /* the features that varied in training */
    float bias;
    sg_weights weights;
} sg_neural_net;

/* A pair to learn from. */
typedef struct sg_example {
    sg_inputs inputs;
    bool linked;
    float weight; /* 0 for an unused place */
    /* Added to the log odds in training: ln(the chance that this pair was sampled if a link / the
     * chance if not). The network then learns the odds among all pairs, not among the sample. */
    float offset;
} sg_example;

/* Standardises features in place. */
void sg_neural_net_standardize(const sg_neural_net *network, simgraph_instructions instructions,
                               uint32_t count, sg_inputs *inputs);

/* The log odds for standardised features. */
void sg_neural_net_apply(const sg_neural_net *network, simgraph_instructions instructions,
                         uint32_t count, const sg_inputs *inputs, float *log_odds);

/* Fits a network to examples, whose features it overwrites. In each step the weights shrink by
 * `decay` times the rate of learning. */
simgraph_status sg_neural_net_fit(simgraph_context *ctx, uint32_t count, sg_example *examples,
                                  float decay, uint64_t seed, sg_neural_net *network);

static inline double sg_chance_of_odds(double odds)
{
    return odds / (1 + odds);
}

/* Positive and finite, even after squaring: a chance of 0 would mean that there is no evidence. */
static inline double sg_odds(double log_odds)
{
    const double limit = 80;
    return exp(SG_MIN(SG_MAX(log_odds, -limit), limit));
}

#endif
