/* A predictor in an archive. The network's inputs are features.h's, in its order, so a release that
 * changes their meaning must save its network under other names, and train anew without them. */
#include "learn/predictor.h"

_Static_assert(SG_FEATURES == 72 && SG_HIDDEN == 32, "the shape of the networks in saved models");

void sg_predictor_save(const sg_folder *folder, const sg_predictor *predictor)
{
    const sg_recipe *recipe = &predictor->recipe;
    sg_folder part = sg_subfolder(folder, "recipe");
    sg_save_scalar(&part, "seed", (double)recipe->seed);
    sg_save_scalar(&part, "timed", recipe->timed);
    sg_save_scalar(&part, "budget", recipe->budget);
    sg_save_scalar(&part, "candidates", recipe->candidates);
    sg_save_scalar(&part, "leaders", recipe->leaders);
    sg_save_scalar(&part, "examples", (double)predictor->hidden_links);

    const sg_neural_net *network = &predictor->network;
    part = sg_subfolder(folder, "network");
    SG_SAVE(&part, "floors", network->floors, SG_FEATURES);
    SG_SAVE(&part, "means", network->means, SG_FEATURES);
    SG_SAVE(&part, "scales", network->scales, SG_FEATURES);
    SG_SAVE(&part, "used", network->used, network->used_count);
    SG_SAVE(&part, "hidden", *network->weights.hidden, (uint64_t)network->used_count * SG_HIDDEN);
    SG_SAVE(&part, "hidden-bias", network->weights.hidden_bias, SG_HIDDEN);
    SG_SAVE(&part, "output", network->weights.output, SG_HIDDEN);
    SG_SAVE(&part, "bias", &network->bias, 1);
}

static void copy_floats(const sg_folder *folder, const char *name, size_t count, void *floats)
{
    const float *saved = SG_LOAD(folder, name, float, count);
    if (saved) memcpy(floats, saved, count * sizeof *saved);
}

static void load_network(const sg_folder *folder, sg_neural_net *network)
{
    uint32_t count = network->used_count =
        (uint32_t)SG_MIN(sg_array_length(folder, "used"), SG_FEATURES);
    const uint8_t *used = SG_LOAD(folder, "used", uint8_t, count);
    for (uint32_t i = 0; used && i < count; i++) {
        network->used[i] = used[i];
        sg_require_sound(folder, "used", used[i] < SG_FEATURES);
    }
    copy_floats(folder, "floors", SG_FEATURES, network->floors);
    copy_floats(folder, "means", SG_FEATURES, network->means);
    copy_floats(folder, "scales", SG_FEATURES, network->scales);
    copy_floats(folder, "hidden", (size_t)count * SG_HIDDEN, network->weights.hidden);
    copy_floats(folder, "hidden-bias", SG_HIDDEN, network->weights.hidden_bias);
    copy_floats(folder, "output", SG_HIDDEN, network->weights.output);
    copy_floats(folder, "bias", 1, &network->bias);
}

simgraph_status sg_predictor_load(const sg_folder *folder, const simgraph_graph *graph,
                                  sg_predictor *predictor)
{
    sg_folder part = sg_subfolder(folder, "recipe");
    *predictor = (sg_predictor){
        .recipe = {.seed = (uint64_t)sg_load_scalar(&part, "seed", 0, 0x1p53),
                   .timed = sg_load_scalar(&part, "timed", 0, 1) > 0,
                   .budget = (uint32_t)sg_load_scalar(&part, "budget", 100, 1e7),
                   .candidates = (uint32_t)sg_load_scalar(&part, "candidates", 10, 1e5),
                   .leaders = (uint32_t)sg_load_scalar(&part, "leaders", 0, 1e5)},
        .hidden_links = (uint64_t)sg_load_scalar(&part, "examples", 0, 0x1p53)};
    sg_require_sound(&part, "leaders", predictor->recipe.leaders <= predictor->recipe.candidates);
    part = sg_subfolder(folder, "network");
    load_network(&part, &predictor->network);
    if (sg_folder_status(folder)) return sg_folder_status(folder);

    bool weighted =
        memchr(predictor->network.used, SG_FEATURE(target.strength), predictor->network.used_count);
    const char *lacking = predictor->recipe.timed && !graph->events.times ? "times"
                          : weighted && !graph->adjacency.values          ? "weights"
                                                                          : NULL;
    if (!lacking) return SIMGRAPH_OK;
    return sg_fail(folder->ctx, SIMGRAPH_ERROR_ARGUMENT,
                   "the model learned from %s, which this graph lacks; train a new one", lacking);
}
