/* Measures that a program defines. Each is a catalogue entry that its context keeps, and a formula
 * that calls the program's functions. */
#include "measures/local/local.h"
#include "product/prefilter.h"

#include <simgraph/define.h>
#include <stdio.h>

enum { LONGEST_NAME = 63, SUMMARY_SIZE = 256 };

typedef struct defined_measure {
    sg_measure row; /* first, so that a pointer to it is one to the whole */
    simgraph_definition definition;
    char name[LONGEST_NAME + 1];
    char summary[SUMMARY_SIZE];
} defined_measure;

static double without_nan(double score)
{
    return isnan(score) ? 0 : score + 0.0;
}

static double score(sg_local_pair pair)
{
    const simgraph_definition *own = pair.user;
    return without_nan(own->score(own->user, pair.overlap, pair.u.size, pair.v.size));
}

static void score_pairs(const void *user, uint32_t count, const double *overlaps,
                        const double *source_sizes, const double *target_sizes, double *scores)
{
    const simgraph_definition own = *(const simgraph_definition *)user;
    if (own.score_many)
        own.score_many(own.user, count, overlaps, source_sizes, target_sizes, scores);
    else
        for (size_t i = 0; i < count; i++)
            scores[i] = own.score(own.user, overlaps[i], source_sizes[i], target_sizes[i]);
    for (size_t i = 0; i < count; i++)
        scores[i] = without_nan(scores[i]);
}

static void score_block(const sg_pair_block *block)
{
    double overlaps[SG_PREFILTER_SIZE];
    double sizes[SG_PREFILTER_SIZE];
    double reverse[SG_PREFILTER_SIZE];
    uint32_t count = block->count;
    assert(count <= SG_PREFILTER_SIZE);
    if (count == 0) return;
    for (size_t i = 0; i < count; i++) {
        overlaps[i] = block->values[i];
        sizes[i] = block->common.u.size;
    }
    score_pairs(block->common.user, count, overlaps, sizes, block->sizes, block->values);
    if (!block->both_ways) return;
    score_pairs(block->common.user, count, overlaps, block->sizes, sizes, reverse);
    for (size_t i = 0; i < count; i++)
        block->values[i] = without_nan(block->values[i] + reverse[i]);
}

static sg_overlap_bound bound(double wanted, sg_local_pair pair)
{
    const simgraph_definition *own = pair.user;
    double base = 0;
    double slope = 0;
    if (wanted > 0) own->bound(own->user, wanted, pair.u.size, &base, &slope);
    return isfinite(base) && isfinite(slope) ? sg_linear_bound(base, slope) : sg_linear_bound(0, 0);
}

static void copy_measure(const defined_measure *from, defined_measure *to)
{
    *to = *from;
    to->row.about.name = to->name;
    to->row.about.summary = to->summary;
}

/* A model may outlive its context, so it takes a copy of the row. */
static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    defined_measure *copy = SG_NEW(ctx, &model->arena, defined_measure, 1);
    if (!copy) return model->arena.status;
    copy_measure((const defined_measure *)model->measure, copy);
    model->measure = model->arguments.measure = &copy->row;

    const simgraph_definition *own = &copy->definition;
    bool product = own->overlap == SIMGRAPH_OVERLAP_PRODUCT;
    sg_local_formula formula = {.terms = product ? SG_TERM_PRODUCT : SG_TERM_MINIMUM,
                                .size = product ? sg_size_by_squares : sg_size_by_sum,
                                .score = score,
                                .score_block = score_block,
                                .score_pairs = score_pairs,
                                .bound = own->bound ? bound : NULL,
                                .one_thread = own->score_many,
                                .any_sign = true,
                                .divides_products = product};
    sg_local *local = NULL;
    simgraph_status status = sg_local_new(ctx, model, &formula, &local);
    if (status) return status;
    local->constants.user = own;
    return sg_local_start(ctx, model, local);
}

static simgraph_status check(simgraph_context *ctx, const simgraph_definition *own)
{
    if (!own->name) return sg_fail_null(ctx);
    size_t length = strspn(own->name, "abcdefghijklmnopqrstuvwxyz0123456789-_");
    if (length == 0 || length > LONGEST_NAME || own->name[length])
        return sg_fail(
            ctx, SIMGRAPH_ERROR_ARGUMENT,
            "a measure's name is 1 to %d lower-case letters, digits, '-' and '_', not '%.64s'",
            LONGEST_NAME, own->name);
    for (const sg_measure *const *row = sg_catalog; *row; row++)
        if (strcmp((*row)->about.name, own->name) == 0)
            return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                           "%s is a built-in measure; choose another name", own->name);
    if (!own->score == !own->score_many || (own->bound && !own->score))
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "%s: give either score, with or without a bound, or score_many", own->name);
    if ((unsigned)own->overlap > SIMGRAPH_OVERLAP_PRODUCT)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "%s: unknown kind of overlap", own->name);
    return SIMGRAPH_OK;
}

simgraph_status simgraph_context_define(simgraph_context *ctx,
                                        const simgraph_definition *definition)
{
    if (!ctx || !definition) return sg_fail_null(ctx);
    defined_measure given = {
        .row = {SG_LOCAL_MEASURE(NULL, NULL), .parameters = sg_local_parameters, .init = init}};
    simgraph_status status =
        sg_copy_options(ctx, definition, &given.definition, sizeof *definition);
    if (!status) status = check(ctx, &given.definition);
    if (status) return status;
    given.row.about.symmetric = given.definition.symmetric;
    snprintf(given.name, sizeof given.name, "%s", given.definition.name);
    const char *summary = given.definition.summary;
    if (summary && strlen(summary) >= SUMMARY_SIZE)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "%s: the summary has over %d bytes",
                       given.name, SUMMARY_SIZE - 1);
    snprintf(given.summary, sizeof given.summary, "%s", summary ? summary : "");

    defined_measure *kept = sg_context_add_measure(ctx, sizeof *kept, &status);
    if (kept) copy_measure(&given, kept);
    return status;
}
