/* A race is a series of duels between a holder and a challenger (after Maron and Moore, 1993).
 *
 * Both rank the same sample of sources, which doubles until the paired difference of their gains is
 * clear or the sample is as large as the budget allows. Most challengers leave after a hundred
 * sources. In the heats, each measure challenges the leader with its usual arguments. Then those
 * that came close are tuned, a step along one axis at a time, and challenge it again. */
#include "select/race.h"

#include "base/progress.h"
#include "select/lineup.h"

#include <math.h>

enum { FIRST_SAMPLE = 64, LEAST_FULL_SAMPLE = 512, DUELS_PER_STAGE = 7, SWEEPS = 2 };

/* An untuned measure with this share of the leader's gain may yet overtake it. One that is
 * nearly free to tune gets the benefit of more doubt, and goes first. */
static const double close_share = 0.85;
static const double close_share_if_cheap = 0.5;

const char sg_race_stage[] = "choosing a measure";

/* Whether two specs differ only in which of their arguments were spelt out. */
static bool same_arguments(const sg_spec *first, const sg_spec *second)
{
    bool same = first->measure == second->measure;
    for (size_t i = 0; same && i < SG_MAX_PARAMETERS; i++) {
        const sg_argument *own = &first->arguments[i];
        const sg_argument *other = &second->arguments[i];
        same = own->choice == other->choice && (!own->measure || own->given == other->given) &&
               (isnan(own->number) ? isnan(other->number) : own->number == other->number);
    }
    return same;
}

/* Adds an entrant, unless the race has had the same one, or is full. */
static sg_entrant *enter(sg_race *self, const sg_spec *spec)
{
    for (uint32_t i = 0; i < self->count; i++)
        if (same_arguments(self->entrants[i].spec, spec)) return NULL;
    if (self->count == SG_MOST_ENTRANTS) return NULL;
    sg_spec trial = sg_trial_spec(spec);
    self->entrants[self->count] =
        (sg_entrant){spec, .cost = sg_budget_forecast(&self->budget, &trial)};
    return &self->entrants[self->count++];
}

/* The steps that it takes to bring an entrant up to `count` sources. */
static double steps_to(const sg_entrant *entrant, const sg_entrant *donor, uint32_t count)
{
    if (entrant->unsuitable || count <= entrant->ranked) return 0;
    bool borrows = donor && donor->model && donor->model->methods->borrow &&
                   donor->cost.preparing >= entrant->cost.preparing;
    double preparing = entrant->model || borrows ? 0 : entrant->cost.preparing;
    return preparing + (count - entrant->ranked) * entrant->cost.row;
}

static simgraph_status extend(simgraph_context *ctx, sg_race *self, sg_entrant *entrant,
                              const sg_entrant *donor, uint32_t count)
{
    double steps = steps_to(entrant, donor, count);
    if (steps == 0) return SIMGRAPH_OK;
    sg_step step;
    simgraph_status status = sg_step_begin(ctx, sg_race_stage, self->spent / steps,
                                           2 * sg_budget_stage(&self->budget) / steps, &step);
    if (!status)
        status = sg_entrant_extend(ctx, &self->arena, self->validation, donor ? donor->model : NULL,
                                   count, entrant);
    sg_step_end(ctx, &step);
    if (!entrant->unsuitable) self->spent += steps;
    return status;
}

uint32_t sg_race_sample(const sg_race *race, double row_steps)
{
    double affordable = sg_budget_stage(&race->budget) / DUELS_PER_STAGE / row_steps;
    return (uint32_t)fmin(fmax(affordable, LEAST_FULL_SAMPLE), race->validation->source_count);
}

typedef struct comparison {
    double lead;    /* of the challenger, in standard errors */
    double share;   /* its gain over the holder's */
    bool identical; /* they have found something, and just the same */
} comparison;

static simgraph_status compare(simgraph_context *ctx, const sg_race *self, const sg_entrant *holder,
                               const sg_entrant *challenger, uint32_t count, comparison *result)
{
    simgraph_status status = sg_entrant_gains(ctx, self->validation, holder, count, self->gains[0]);
    if (!status)
        status = sg_entrant_gains(ctx, self->validation, challenger, count, self->gains[1]);
    double held = 0;
    double sum = 0;
    double squares = 0;
    for (uint32_t i = 0; !status && i < count; i++) {
        double difference = self->gains[1][i] - self->gains[0][i];
        held += self->gains[0][i];
        sum += difference;
        squares += difference * difference;
    }
    /* The spread is taken about 0, so that a few equal differences are not taken for certain. */
    *result = (comparison){squares > 0 ? sum / sqrt(squares) : 0, held > 0 ? 1 + sum / held : 1,
                           held > 0 && squares == 0};
    return status;
}

/* The challenger wins if it leads by more than `margin` standard errors. The nearer the sample is
 * to its full size, the smaller the deficit that it can still be expected to make up. */
static simgraph_status duel(simgraph_context *ctx, sg_race *self, sg_entrant *holder,
                            sg_entrant *challenger, const sg_entrant *donor, double margin,
                            bool *won)
{
    static const double hopeless[] = {0, 0.3, 1, 1.7, 2};
    const double certain = 3.5;
    uint32_t full = sg_race_sample(self, fmax(holder->cost.row, challenger->cost.row));
    uint32_t halvings = 0;
    while (full >> (halvings + 1) >= FIRST_SAMPLE)
        halvings++;
    for (*won = false;; halvings--) {
        uint32_t count = full >> halvings;
        comparison result;
        simgraph_status status = extend(ctx, self, challenger, donor, count);
        if (status || challenger->unsuitable) return status;
        status = extend(ctx, self, holder, NULL, count);
        *won = holder->unsuitable;
        if (!status && !*won) status = compare(ctx, self, holder, challenger, count, &result);
        if (status || *won) return status;
        *won = result.lead > (halvings ? certain : margin);
        if (*won || !halvings || result.identical ||
            result.lead < -hopeless[SG_MIN(halvings, SG_LENGTH(hopeless) - 1)])
            return SIMGRAPH_OK;
    }
}

/* A tie goes to the holder, unless the challenger is much cheaper. A measure that learns is at a
 * disadvantage in the race, where it trains on less, so it takes more to replace it. */
static double margin_between(const sg_race *self, const sg_entrant *holder,
                             const sg_entrant *challenger)
{
    if (holder->spec->measure->about.chances) return 1.5;
    double ratio = sg_budget_total(&self->budget, challenger->cost) /
                   sg_budget_total(&self->budget, holder->cost);
    return ratio < 0.8 ? 0 : ratio > 1.25 ? 1 : 0.5;
}

/* A model that is quick to make again is not worth its memory. */
static void rest_if_light(sg_entrant *entrant)
{
    if (!entrant->spec->measure->cost && !entrant->spec->measure->about.chances)
        sg_entrant_rest(entrant);
}

/* The race ranks only targets of the types that a source links to. A query that names no type ranks
 * all nodes, so where no type links to itself, the winner must leave its source's type out unasked.
 */
static bool may_lead(const sg_race *self, const sg_entrant *entrant)
{
    return entrant->keeps_kinds_apart || self->validation->goal.target_type ||
           sg_graph_links_within_a_type(self->validation->fold.training);
}

static simgraph_status challenge_leader(simgraph_context *ctx, sg_race *self, sg_entrant *entrant)
{
    sg_entrant *holder = self->leader;
    if (entrant == holder) return SIMGRAPH_OK;
    bool won = false;
    simgraph_status status =
        holder ? duel(ctx, self, holder, entrant, NULL, margin_between(self, holder, entrant), &won)
               : extend(ctx, self, entrant, NULL,
                        SG_MIN(self->validation->source_count, FIRST_SAMPLE));
    won = (holder ? won : !entrant->unsuitable) && may_lead(self, entrant);
    if (won) self->leader = entrant;
    if (holder) rest_if_light(won ? holder : entrant);
    return status;
}

static simgraph_status run_heats(simgraph_context *ctx, sg_race *self)
{
    sg_lineup lineup;
    simgraph_status status =
        sg_lineup_new(ctx, &self->arena, self->validation, &self->budget, &lineup);
    for (uint32_t i = 0; !status && i < lineup.count; i++) {
        sg_entrant *entrant = enter(self, lineup.specs[i]);
        if (entrant) status = challenge_leader(ctx, self, entrant);
    }
    return status;
}

/* Moves `*best` along an axis for as long as each step wins and the budget lasts. */
static simgraph_status climb(simgraph_context *ctx, sg_race *self, uint32_t axis, int step,
                             double limit, sg_entrant **best)
{
    for (;;) {
        sg_entrant *holder = *best;
        sg_spec *spec = NULL;
        simgraph_status status =
            sg_spec_step(ctx, &self->arena, self->validation, holder->spec, axis, step, &spec);
        if (status || !spec || sg_budget_strain(&self->budget, spec) > 1) return status;
        sg_entrant *next = enter(self, spec);
        if (!next) return SIMGRAPH_OK;
        const sg_entrant *donor = axis < sg_grid_count(spec->measure) ? holder : NULL;
        if (self->spent + steps_to(next, donor, LEAST_FULL_SAMPLE) > limit) return SIMGRAPH_OK;
        bool won = false;
        next->tuned = true;
        status = duel(ctx, self, holder, next, donor, margin_between(self, holder, next), &won);
        sg_entrant_rest(won ? holder : next);
        if (status || !won) return status;
        if (self->leader == holder) self->leader = next;
        *best = next;
    }
}

static simgraph_status tune(simgraph_context *ctx, sg_race *self, sg_entrant *best, double limit)
{
    simgraph_status status = SIMGRAPH_OK;
    uint32_t axes = sg_grid_count(best->spec->measure) + SG_COMMON_AXES;
    for (uint32_t turn = 0; !status && turn < SWEEPS * axes; turn++) {
        const sg_entrant *before = best;
        status = climb(ctx, self, turn % axes, -1, limit, &best);
        if (!status && best == before) status = climb(ctx, self, turn % axes, 1, limit, &best);
    }
    if (!status) status = challenge_leader(ctx, self, best);
    if (best != self->leader) sg_entrant_rest(best);
    return status;
}

/* Finds the entrant nearest to the leader, of a measure that has not been tuned; or NULL. */
static simgraph_status next_to_tune(simgraph_context *ctx, const sg_race *self, sg_entrant **next)
{
    simgraph_status status = SIMGRAPH_OK;
    double best_claim = 0;
    *next = NULL;
    for (uint32_t i = 0; !status && i < self->count; i++) {
        sg_entrant *entrant = &self->entrants[i];
        uint32_t count = SG_MIN(entrant->ranked, self->leader->ranked);
        if (entrant->tuned || entrant->unsuitable || count == 0) continue;
        comparison result;
        status = compare(ctx, self, self->leader, entrant, count, &result);
        double steps = entrant->cost.preparing + self->validation->source_count * entrant->cost.row;
        bool cheap = steps < sg_budget_stage(&self->budget) / 50;
        double claim = result.share + cheap + (entrant == self->leader ? 0.2 : 0);
        if (result.share < (cheap ? close_share_if_cheap : close_share) || claim <= best_claim)
            continue;
        best_claim = claim;
        *next = entrant;
    }
    return status;
}

static simgraph_status run_tuning(simgraph_context *ctx, sg_race *self)
{
    double limit = self->spent + sg_budget_stage(&self->budget);
    simgraph_status status = SIMGRAPH_OK;
    while (!status && self->leader && self->spent < limit) {
        sg_entrant *next = NULL;
        status = next_to_tune(ctx, self, &next);
        if (status || !next) break;
        for (uint32_t i = 0; i < self->count; i++)
            self->entrants[i].tuned |= self->entrants[i].spec->measure == next->spec->measure;
        status = tune(ctx, self, next, limit);
    }
    return status;
}

simgraph_status sg_race_run(simgraph_context *ctx, const simgraph_graph *graph,
                            const sg_validation *validation, sg_race *race)
{
    *race = (sg_race){.validation = validation};
    race->entrants = SG_NEW(ctx, &race->arena, sg_entrant, SG_MOST_ENTRANTS);
    for (size_t i = 0; i < SG_LENGTH(race->gains); i++)
        race->gains[i] = SG_NEW(ctx, &race->arena, double, validation->source_count);
    simgraph_status status = race->arena.status;
    if (!status) status = sg_budget_new(ctx, graph, &validation->split->domain, &race->budget);
    if (!status) status = run_heats(ctx, race);
    if (!status) status = run_tuning(ctx, race);
    return status;
}

void sg_race_close(sg_race *race)
{
    for (uint32_t i = 0; i < race->count; i++)
        sg_entrant_rest(&race->entrants[i]);
    sg_arena_free(&race->arena);
}
