/* The network's arithmetic, for scoring and for fitting.
 *
 * The lanes of a vector are hidden units, and every sum runs in one fixed order, so all instruction
 * sets give the same bits. */
#ifndef SG_LEARN_LAYERS_H
#define SG_LEARN_LAYERS_H

#include "learn/network.h"

/* Pairs go through together, so that each weight is loaded once and their additions overlap. */
enum { SG_TOGETHER = 2 };

/* log₂ of a positive number, plus a constant, with straight lines between the powers of 2. */
SG_INLINE float sg_rough_log(float number)
{
    return (float)(int32_t)sg_float_bits(number) * 0x1p-23F;
}

SG_INLINE void sg_standardize(const sg_neural_net *network, float *restrict values)
{
#pragma omp simd
    for (size_t i = 0; i < SG_FEATURES; i++)
        values[i] =
            (sg_rough_log(values[i] + network->floors[i]) - network->means[i]) * network->scales[i];
}

typedef float sg_octet __attribute__((vector_size(32), aligned(4), may_alias));
enum { SG_OCTETS = SG_HIDDEN / 8 };

/* The hidden units' values and the log odds of SG_TOGETHER pairs. */
SG_INLINE void sg_forward(const sg_neural_net *network, const float *const values[SG_TOGETHER],
                          float hidden[SG_TOGETHER][SG_HIDDEN], float log_odds[SG_TOGETHER])
{
    const sg_weights *weights = &network->weights;
    sg_octet sums[SG_TOGETHER][SG_OCTETS];
    for (size_t pair = 0; pair < SG_TOGETHER; pair++)
        for (size_t j = 0; j < SG_OCTETS; j++)
            sums[pair][j] = ((const sg_octet *)weights->hidden_bias)[j];
    for (uint32_t i = 0; i < network->used_count; i++)
        for (size_t pair = 0; pair < SG_TOGETHER; pair++)
            for (size_t j = 0; j < SG_OCTETS; j++)
                sums[pair][j] +=
                    values[pair][network->used[i]] * ((const sg_octet *)weights->hidden[i])[j];

    for (size_t pair = 0; pair < SG_TOGETHER; pair++) {
        for (size_t j = 0; j < SG_OCTETS; j++)
            ((sg_octet *)hidden[pair])[j] = sums[pair][j];
#pragma omp simd
        for (size_t j = 0; j < SG_HIDDEN; j++)
            hidden[pair][j] = SG_MAX(hidden[pair][j], 0);
        sg_octet terms = {0};
        for (size_t j = 0; j < SG_OCTETS; j++)
            terms += ((const sg_octet *)hidden[pair])[j] * ((const sg_octet *)weights->output)[j];
        log_odds[pair] = network->bias + (((terms[0] + terms[4]) + (terms[2] + terms[6])) +
                                          ((terms[1] + terms[5]) + (terms[3] + terms[7])));
    }
}

#endif
