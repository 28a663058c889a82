/* The line that tells how a race went. Every figure comes from the audit edges of the same sources.
 */
#include "base/text.h"
#include "select/race.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The variant of a measure that stayed longest in the race, or NULL. */
static sg_entrant *best_of(const sg_race *race, const char *name)
{
    sg_entrant *best = NULL;
    for (uint32_t i = 0; i < race->count; i++) {
        sg_entrant *entrant = &race->entrants[i];
        if (strcmp(entrant->spec->measure->about.name, name) == 0 &&
            entrant->ranked > (best ? best->ranked : 0))
            best = entrant;
    }
    return best;
}

static simgraph_status audit(simgraph_context *ctx, sg_race *race, sg_entrant *entrant,
                             uint32_t count, sg_audit *result)
{
    simgraph_status status =
        sg_entrant_extend(ctx, &race->arena, race->validation, NULL, count, entrant);
    if (status) return status;
    return sg_entrant_audit(ctx, race->validation, entrant, SG_MIN(count, entrant->ranked), result);
}

simgraph_status sg_race_report(simgraph_context *ctx, sg_race *race, size_t capacity, char *line)
{
    static const char *const baselines[][2] = {{"ra", "ra"}, {"pa", "popularity"}};
    const sg_validation *validation = race->validation;
    sg_entrant *winner = race->leader;
    uint32_t count = SG_MAX(winner->ranked, sg_race_sample(race, winner->cost.row));
    const char *name = sg_spec_print(ctx, &race->arena, winner->spec);
    sg_audit won = {0};
    simgraph_status status = name ? audit(ctx, race, winner, count, &won) : race->arena.status;
    if (status) return status;

    char where[64] = "among as many best pairs as were hidden";
    if (!validation->goal.pairs)
        sg_format(ctx, where, sizeof where, "in lists of %g", validation->goal.k);
    size_t used = sg_format(
        ctx, line, capacity, "auto chose %s, which found %.1f%% of %" PRIu64 " %s edges %s (", name,
        100 * won.found, won.edges, validation->by_time ? "hidden latest" : "hidden", where);
    for (size_t i = 0; i < SG_LENGTH(baselines) && !status; i++) {
        sg_entrant *baseline = best_of(race, baselines[i][0]);
        sg_audit other = {0};
        if (!baseline) continue;
        status = audit(ctx, race, baseline, count, &other);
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
