/* Fitting a network: logistic loss, minimised by Adam with decoupled weight decay (Kingma and Ba,
 * 2015; Loshchilov and Hutter, 2019), at a rate that falls to 0. It runs on one thread, so the
 * result cannot depend on their number. */
#include "base/machine.h"
#include "base/random.h"
#include "base/sort.h"
#include "learn/layers.h"

#include <math.h>

enum { BATCH = 128, STEPS_PER_CHECKPOINT = 256, SCALING_SAMPLE = 4096 };

/* Weights, or a number for each of them, by name or as one list. */
typedef union parameters {
    sg_weights named;
    float values[sizeof(sg_weights) / sizeof(float)];
} parameters;

/* `mean` and `square` are Adam's running means of a gradient and of its square. */
typedef struct fitting {
    sg_neural_net *network;
    parameters gradient;
    parameters mean;
    parameters square;
    float bias_mean;
    float bias_square;
} fitting;

/* Sets a feature's floor to the tenth percentile of its positive values, which gives 0 a logarithm
 * near theirs, and then its mean and scale. Returns whether it varies. */
static bool scale_feature(uint32_t count, const sg_example *examples, size_t feature,
                          uint64_t *room, sg_neural_net *network)
{
    const double least_deviation = 0.5; /* a feature that hardly varies must not be magnified */
    uint32_t stride = count / SCALING_SAMPLE + 1;
    uint32_t positive = 0;
    for (uint32_t i = 0; i < count; i += stride) {
        float value = examples[i].inputs.values[feature];
        if (value > 0) room[positive++] = sg_float_bits(value);
    }
    if (positive == 0) return false;
    sg_sort_numbers(positive, room, room + SCALING_SAMPLE);
    uint32_t bits = (uint32_t)room[positive / 10];
    memcpy(&network->floors[feature], &bits, sizeof bits);

    double sampled = 0;
    double mean = 0;
    double squares = 0;
    for (uint32_t i = 0; i < count; i += stride) {
        double value = sg_rough_log(examples[i].inputs.values[feature] + network->floors[feature]);
        double change = value - mean;
        mean += change / ++sampled;
        squares += change * (value - mean);
    }
    network->means[feature] = (float)mean;
    network->scales[feature] = (float)(1 / fmax(sqrt(squares / sampled), least_deviation));
    return squares > 0;
}

/* The one log odds that suits all the examples best, with half a link and half a non-link added. */
static float base_log_odds(uint32_t count, const sg_example *examples)
{
    double links = 0.5;
    double others = 0.5;
    for (uint32_t i = 0; i < count; i++) {
        if (examples[i].linked)
            links += examples[i].weight;
        else
            others += examples[i].weight * expf(examples[i].offset);
    }
    return (float)log(links / others);
}

static void start_weights(sg_random *random, sg_neural_net *network)
{
    double spread = sqrt(3.0 / SG_MAX(network->used_count, 1));
    for (uint32_t i = 0; i < network->used_count; i++)
        for (size_t j = 0; j < SG_HIDDEN; j++)
            network->weights.hidden[i][j] = (float)(spread * (2 * sg_random_unit(random) - 1));
}

/* Finds the gradient of a batch's loss by the weights, and returns that by the bias. */
SG_INLINE float find_gradient(const sg_neural_net *network, const sg_example *const batch[BATCH],
                              sg_weights *restrict gradient)
{
    float bias = 0;
    memset(gradient, 0, offsetof(sg_weights, hidden));
    float errors[BATCH][SG_HIDDEN]; /* the loss's derivative by each hidden unit's sum */
    for (size_t first = 0; first < BATCH; first += SG_TOGETHER) {
        const float *values[SG_TOGETHER];
        for (size_t i = 0; i < SG_TOGETHER; i++)
            values[i] = batch[first + i]->inputs.values;
        float hidden[SG_TOGETHER][SG_HIDDEN];
        float log_odds[SG_TOGETHER];
        sg_forward(network, values, hidden, log_odds);
        for (size_t i = 0; i < SG_TOGETHER; i++) {
            const sg_example *example = batch[first + i];
            float error = example->weight *
                          (float)(sg_chance_of_odds(sg_odds(log_odds[i] + example->offset)) -
                                  example->linked);
            error = fabsf(error) < 1e-9F ? 0 : error; /* subnormal numbers are slow */
            bias += error;
#pragma omp simd
            for (size_t j = 0; j < SG_HIDDEN; j++) {
                errors[first + i][j] = hidden[i][j] > 0 ? error * network->weights.output[j] : 0;
                gradient->output[j] += error * hidden[i][j];
                gradient->hidden_bias[j] += errors[first + i][j];
            }
        }
    }
    for (uint32_t i = 0; i < network->used_count; i++) {
        sg_octet sums[SG_OCTETS] = {0};
        for (size_t example = 0; example < BATCH; example++)
            for (size_t j = 0; j < SG_OCTETS; j++)
                sums[j] += batch[example]->inputs.values[network->used[i]] *
                           ((const sg_octet *)errors[example])[j];
        memcpy(gradient->hidden[i], sums, sizeof sums);
    }
    return bias;
}

/* Updates the running means, and returns the direction in which to move. */
SG_INLINE float adam(float gradient, float *mean, float *square)
{
    const float tiny = 1e-12F; /* keeps the means of a dead unit from becoming subnormal */
    *mean += 0.1F * (gradient + tiny - *mean);
    *square += 0.01F * (gradient * gradient + tiny - *square);
    return *mean / sqrtf(*square);
}

SG_INLINE void descend(fitting *self, const sg_example *const batch[BATCH], float rate, float decay)
{
    sg_neural_net *network = self->network;
    float bias_gradient = find_gradient(network, batch, &self->gradient.named);
    network->bias -= rate * adam(bias_gradient, &self->bias_mean, &self->bias_square);
    float *weights = ((parameters *)&network->weights)->values;
    size_t count =
        offsetof(sg_weights, hidden) / sizeof(float) + (size_t)network->used_count * SG_HIDDEN;
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        weights[i] -=
            rate * (decay * weights[i] +
                    adam(self->gradient.values[i], &self->mean.values[i], &self->square.values[i]));
}

SG_AVX2 static void descend_wide(fitting *self, const sg_example *const batch[BATCH], float rate,
                                 float decay)
{
    descend(self, batch, rate, decay);
}

static void draw_batch(uint32_t count, const sg_example *examples, sg_random *random,
                       const sg_example *batch[BATCH])
{
    for (size_t i = 0; i < BATCH; i++) {
        batch[i] = &examples[(sg_random_bits(random) >> 32) * count >> 32];
        for (size_t byte = 0; byte < sizeof(sg_example); byte += 64)
            __builtin_prefetch((const char *)batch[i] + byte);
    }
}

static simgraph_status optimize(simgraph_context *ctx, uint32_t count, const sg_example *examples,
                                float decay, sg_random *random, fitting *self)
{
    const double passes = 8;
    const double first_rate = 0.01;
    uint32_t steps = (uint32_t)ceil(passes * count / BATCH);
    simgraph_status status = SIMGRAPH_OK;
    for (uint32_t step = 0; step < steps && !status; step++) {
        const sg_example *batch[BATCH];
        draw_batch(count, examples, random, batch);
        float rate = (float)(first_rate * (steps - step) / steps);
        if (ctx->instructions >= SIMGRAPH_INSTRUCTIONS_AVX2)
            descend_wide(self, batch, rate, decay);
        else
            descend(self, batch, rate, decay);
        if (step % STEPS_PER_CHECKPOINT == 0)
            status = sg_checkpoint(ctx, "learning", (double)step / steps);
    }
    return status;
}

simgraph_status sg_neural_net_fit(simgraph_context *ctx, uint32_t count, sg_example *examples,
                                  float decay, uint64_t seed, sg_neural_net *network)
{
    sg_arena scratch = {0};
    uint64_t *room = SG_NEW(ctx, &scratch, uint64_t, 2 * (uint64_t)SCALING_SAMPLE);
    fitting *self = SG_NEW_ZEROED(ctx, &scratch, fitting, 1);
    simgraph_status status = scratch.status;
    if (!status) {
        *network = (sg_neural_net){.bias = base_log_odds(count, examples)};
        for (size_t feature = 0; feature < SG_FEATURES; feature++)
            if (scale_feature(count, examples, feature, room, network))
                network->used[network->used_count++] = (uint8_t)feature;
        for (uint32_t i = 0; i < count; i++)
            sg_standardize(network, examples[i].inputs.values);
        sg_random random = {seed};
        start_weights(&random, network);
        self->network = network;
        status = optimize(ctx, count, examples, decay, &random, self);
    }
    sg_arena_free(&scratch);
    return status;
}
