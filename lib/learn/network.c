/* Scoring with a fitted network. */
#include "base/machine.h"
#include "learn/layers.h"

SG_INLINE void standardize(const sg_neural_net *network, uint32_t count, sg_inputs *inputs)
{
    for (uint32_t i = 0; i < count; i++)
        sg_standardize(network, inputs[i].values);
}

SG_INLINE void apply(const sg_neural_net *network, uint32_t count, const sg_inputs *inputs,
                     float *log_odds)
{
    for (uint32_t first = 0; first < count; first += SG_TOGETHER) {
        const float *values[SG_TOGETHER];
        for (uint32_t i = 0; i < SG_TOGETHER; i++)
            values[i] = inputs[SG_MIN(first + i, count - 1)].values;
        float hidden[SG_TOGETHER][SG_HIDDEN];
        float found[SG_TOGETHER];
        sg_forward(network, values, hidden, found);
        for (uint32_t i = 0; i < SG_TOGETHER && first + i < count; i++)
            log_odds[first + i] = found[i];
    }
}

SG_AVX2 static void standardize_wide(const sg_neural_net *network, uint32_t count,
                                     sg_inputs *inputs)
{
    standardize(network, count, inputs);
}

SG_AVX2 static void apply_wide(const sg_neural_net *network, uint32_t count,
                               const sg_inputs *inputs, float *log_odds)
{
    apply(network, count, inputs, log_odds);
}

void sg_neural_net_standardize(const sg_neural_net *network, simgraph_instructions instructions,
                               uint32_t count, sg_inputs *inputs)
{
    if (instructions >= SIMGRAPH_INSTRUCTIONS_AVX2)
        standardize_wide(network, count, inputs);
    else
        standardize(network, count, inputs);
}

void sg_neural_net_apply(const sg_neural_net *network, simgraph_instructions instructions,
                         uint32_t count, const sg_inputs *inputs, float *log_odds)
{
    if (instructions >= SIMGRAPH_INSTRUCTIONS_AVX2)
        apply_wide(network, count, inputs, log_odds);
    else
        apply(network, count, inputs, log_odds);
}
