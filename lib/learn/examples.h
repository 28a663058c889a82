/* Examples to learn from: the hidden links of a sample of sources, and pairs that are no links. */
#ifndef SG_LEARN_EXAMPLES_H
#define SG_LEARN_EXAMPLES_H

#include "learn/folds.h"
#include "learn/predictor.h"

typedef struct sg_examples {
    sg_arena arena;
    sg_example *items;
    uint32_t count;
} sg_examples;

/* About how many examples a source of some degree gives. */
double sg_examples_of_source(double degree);

/* Adds the examples of up to `sources` sources of a fold, which `seed` picks, but stops at about
 * `wanted` of them. */
simgraph_status sg_examples_add(simgraph_context *ctx, const sg_learning_fold *fold,
                                const sg_recipe *recipe, uint64_t seed, uint32_t sources,
                                uint32_t wanted, sg_examples *examples);

#endif
