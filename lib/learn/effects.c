/* An effect is a Shapley value: the mean change in log odds that a kind of evidence brings, over
 * all the orders in which the kinds could be revealed. Until it is revealed, a sum over short walks
 * is 0, and any other feature has its mean from training. There are few kinds, so this is exact. */
#include "learn/effects.h"

enum { SUBSETS = 1 << SG_EVIDENCE_KINDS };

/* Longer walks mostly repeat those of three steps, so they count with them where there are any. */
static sg_evidence evidence_of_walks(const sg_features *features, size_t group)
{
    if (group == SG_DIRECT_LINK) return SG_EVIDENCE_REVERSE_LINK;
    if (group == SG_LONG_WALKS && features->walks[SG_THREE_STEPS][0] == 0)
        return SG_EVIDENCE_PROXIMITY;
    return group < SG_THREE_STEPS ? SG_EVIDENCE_TWO_STEPS : SG_EVIDENCE_THREE_STEPS;
}

static sg_evidence evidence_of(const sg_features *features, size_t feature)
{
    static const size_t of_shares[] = {SG_TWO_STEPS, SG_THREE_STEPS, SG_THREE_STEPS, SG_LONG_WALKS};
    if (feature < SG_FEATURE(shares)) return evidence_of_walks(features, feature / 4);
    if (feature < SG_FEATURE(distances))
        return evidence_of_walks(features, of_shares[feature - SG_FEATURE(shares)]);
    if (feature < SG_FEATURE(type_affinity)) return SG_EVIDENCE_PROXIMITY;
    if (feature < SG_FEATURE(source)) return SG_EVIDENCE_TYPES;
    if (feature < SG_FEATURE(source.activity)) return SG_EVIDENCE_SOURCE_LINKS;
    if (feature < SG_FEATURE(target)) return SG_EVIDENCE_SOURCE_ACTIVITY;
    return feature < SG_FEATURE(target.activity) ? SG_EVIDENCE_TARGET_LINKS
                                                 : SG_EVIDENCE_TARGET_ACTIVITY;
}

/* The log odds with each set of kinds revealed, where bit k of a set stands for kind k. */
static void score_subsets(const sg_predictor *predictor, const sg_features *features,
                          double log_odds[SUBSETS])
{
    const sg_neural_net *network = &predictor->network;
    const simgraph_instructions any = SIMGRAPH_INSTRUCTIONS_PORTABLE;
    sg_inputs revealed = {.named = *features};
    sg_inputs unrevealed = {.values = {0}};
    sg_neural_net_standardize(network, any, 1, &revealed);
    sg_neural_net_standardize(network, any, 1, &unrevealed);
    for (size_t feature = 0; feature < SG_FEATURES; feature++)
        if (evidence_of(features, feature) > SG_EVIDENCE_REVERSE_LINK)
            unrevealed.values[feature] = 0;
    for (uint32_t subset = 0; subset < SUBSETS; subset++) {
        sg_inputs mixed = unrevealed;
        for (size_t feature = 0; feature < SG_FEATURES; feature++)
            if (subset >> evidence_of(features, feature) & 1)
                mixed.values[feature] = revealed.values[feature];
        float output = 0;
        sg_neural_net_apply(network, any, 1, &mixed, &output);
        log_odds[subset] = log(sg_predictor_odds(predictor, output));
    }
}

sg_effects sg_effects_of(const sg_predictor *predictor, const sg_features *features)
{
    const uint32_t paths = 1U << SG_EVIDENCE_TWO_STEPS | 1U << SG_EVIDENCE_THREE_STEPS;
    double log_odds[SUBSETS];
    score_subsets(predictor, features, log_odds);
    sg_effects effects = {.whole = sg_chance_of_odds(exp(log_odds[SUBSETS - 1])),
                          .baseline = sg_chance_of_odds(exp(log_odds[0])),
                          .without_paths =
                              sg_chance_of_odds(exp(log_odds[(SUBSETS - 1) & ~paths]))};

    /* The share of the orders in which a given set of this size comes just before a kind. */
    double shares[SG_EVIDENCE_KINDS] = {1.0 / SG_EVIDENCE_KINDS};
    for (int size = 1; size < SG_EVIDENCE_KINDS; size++)
        shares[size] = shares[size - 1] * size / (SG_EVIDENCE_KINDS - size);
    for (uint32_t subset = 0; subset < SUBSETS; subset++)
        for (uint32_t kind = 0; kind < SG_EVIDENCE_KINDS; kind++)
            if (!(subset >> kind & 1))
                effects.of[kind] += shares[__builtin_popcount(subset)] *
                                    (log_odds[subset | 1U << kind] - log_odds[subset]);
    return effects;
}
