/* The line that tells how a race went. Every figure comes from the audit edges of the same sources.
 */
#include "base/text.h"
#include "select/race.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { ENOUGH_SOURCES = 2048 };

/* Finds the variant of a measure that gains most on `count` sources, or NULL. */
static simgraph_status best_variant(simgraph_context *ctx, sg_race *race, const char *name,
                                    uint32_t count, const sg_entrant **best)
{
    simgraph_status status = SIMGRAPH_OK;
    double best_gain = -1;
    *best = NULL;
    for (uint32_t i = 0; !status && i < race->count; i++) {
        sg_entrant *entrant = &race->entrants[i];
        if (strcmp(entrant->spec->measure->about.name, name) != 0) continue;
        status = sg_entrant_extend(ctx, &race->arena, race->validation, NULL, count, entrant);
        sg_entrant_rest(entrant);
        if (status || entrant->ranked < count) continue;
        status = sg_entrant_gains(ctx, race->validation, entrant, count, race->gains[0]);
        double gain = sg_vector_sum((sg_vector){.count = count, .values = race->gains[0]});
        if (gain > best_gain) *best = entrant;
        best_gain = fmax(best_gain, gain);
    }
    return status;
}

simgraph_status sg_race_report(simgraph_context *ctx, sg_race *race, size_t capacity, char *line)
{
    static const char *const baselines[][2] = {{"ra", "ra"}, {"pa", "popularity"}};
    const sg_validation *validation = race->validation;
    sg_entrant *winner = race->leader;
    uint32_t wanted = SG_MIN(sg_race_sample(race, winner->cost.row), ENOUGH_SOURCES);
    const char *name = sg_spec_print(ctx, &race->arena, winner->spec);
    simgraph_status status = race->arena.status;
    if (!status) status = sg_entrant_extend(ctx, &race->arena, validation, NULL, wanted, winner);
    uint32_t count = winner->ranked;
    sg_audit won = {0};
    if (!status) status = sg_entrant_audit(ctx, validation, winner, count, &won);
    if (status) return status;

    char where[64] = "among as many best pairs as were hidden";
    if (!validation->goal.pairs)
        sg_format(ctx, where, sizeof where, "in lists of %g", validation->goal.k);
    size_t used = sg_format(
        ctx, line, capacity, "auto chose %s, which found %.1f%% of %" PRIu64 " %s edges %s (", name,
        100 * won.found, won.edges, validation->by_time ? "hidden latest" : "hidden", where);
    for (size_t i = 0; i < SG_LENGTH(baselines) && !status; i++) {
        const sg_entrant *baseline = NULL;
        status = best_variant(ctx, race, baselines[i][0], count, &baseline);
        sg_audit other = {0};
        if (status || !baseline) continue;
        status = sg_entrant_audit(ctx, validation, baseline, count, &other);
        used += sg_format(ctx, line + used, capacity - used, "%s %.1f%%, ", baselines[i][1],
                          100 * other.found);
    }
    /* Three standard errors of a count of lucky hits, and one hit more. */
    double edges = fmax((double)won.edges, 1);
    bool by_luck = won.found <= won.chance + 3 * sqrt(won.chance / edges) + 1 / edges;
    sg_format(ctx, line + used, capacity - used, "chance %.1f%%)%s", 100 * won.chance,
              by_luck ? ": no better than chance" : "");
    return status;
}
