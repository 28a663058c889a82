/* Marks cost a row time in proportion to its source's degree, and then one byte read a target. */
#include "evaluate/pass.h"

#include "base/parallel.h"
#include "query/plan.h"

#include <simgraph/score.h>

enum { OTHER_TYPE = 1, LINKED = 2, POSITIVE = 4, LISTED = 8 };

simgraph_status sg_pass_new(simgraph_context *ctx, sg_arena *arena, const sg_fold *fold,
                            const simgraph_model *model, const sg_sparse *positives,
                            sg_pairing pairing, sg_pass *pass)
{
    const simgraph_split *split = fold->split;
    simgraph_query query = sg_split_query(split);
    sg_plan plan;
    simgraph_status status = sg_plan_new(ctx, arena, model, &query, SG_SCOPE_ONE_SOURCE, &plan);
    if (status) return status;

    const sg_sparse *adjacency = &fold->training->adjacency;
    double steps_per_entry = model->measure->cheap_pairs ? 16 : adjacency->size;
    *pass = (sg_pass){
        .fold = fold,
        .model = model,
        .positives = positives,
        .ranking = plan.ranking,
        .both_ways = pairing != SG_PAIRING_ORDERED && sg_measure_sums_both_ways(model->measure),
        .workers = sg_workers(ctx, steps_per_entry * (double)sg_sparse_entries(adjacency)),
    };
    pass->ranking.filter.unordered = pairing == SG_PAIRING_UNORDERED;
    pass->ranking.without_background = model->background != NULL;

    pass->marks = SG_NEW(ctx, arena, uint8_t *, pass->workers);
    for (uint32_t worker = 0; worker < pass->workers && !arena->status; worker++) {
        uint8_t *marks = pass->marks[worker] = SG_NEW(ctx, arena, uint8_t, adjacency->size);
        if (!marks) break;
        memset(marks, OTHER_TYPE, adjacency->size);
        for (uint32_t i = 0; i < split->domain.target_count; i++)
            marks[split->domain.targets[i]] = 0;
    }
    return arena->status;
}

typedef struct run {
    const sg_pass *pass;
    sg_marked_visitor visit;
    void *data;
} run;

static void set_marks(uint8_t *marks, sg_vector nodes, uint8_t mark)
{
    for (uint32_t i = 0; i < nodes.count; i++)
        marks[nodes.indices[i]] = (uint8_t)((marks[nodes.indices[i]] & OTHER_TYPE) | mark);
}

static void mark_and_visit(void *data, uint32_t worker, uint64_t index, const sg_row *row)
{
    const run *self = data;
    const sg_pass *pass = self->pass;
    simgraph_node source = row->source.id;
    sg_vector positives = sg_sparse_row(pass->positives, source);
    sg_vector links = row->admitted ? (sg_vector){0} : row->source.links;
    sg_vector itself = {.count = 1, .indices = &source};
    sg_marked_row marked = {.pass = pass,
                            .row = row,
                            .marks = pass->marks[worker],
                            .first_target = pass->ranking.filter.unordered ? source + 1 : 0,
                            .worker = worker,
                            .index = index};
    set_marks(marked.marks, itself, LINKED);
    set_marks(marked.marks, links, LINKED);
    set_marks(marked.marks, positives, POSITIVE);
    self->visit(self->data, &marked);
    set_marks(marked.marks, itself, 0);
    set_marks(marked.marks, links, 0);
    set_marks(marked.marks, positives, 0);
}

simgraph_status sg_pass_run(simgraph_context *ctx, const sg_pass *pass, sg_sources sources,
                            sg_marked_visitor visit, void *data)
{
    run self = {pass, visit, data};
    sg_row_request request = {.count = sources.count,
                              .sources = sources.ids,
                              .ranking = &pass->ranking,
                              .both_ways = pass->both_ways,
                              .total = sources.population,
                              .workers = pass->workers,
                              .stage = "evaluating",
                              .visit = mark_and_visit,
                              .data = &self};
    return sources.count ? pass->model->methods->rows(ctx, pass->model, &request) : SIMGRAPH_OK;
}

void sg_row_positives(const sg_marked_row *marked, uint64_t *sort_keys)
{
    const simgraph_model *model = marked->pass->model;
    const sg_row *row = marked->row;
    sg_vector positives = sg_sparse_row(marked->pass->positives, row->source.id);
    for (uint32_t i = 0; i < row->count; i++) {
        uint8_t *mark = &marked->marks[sg_row_target(row, i)];
        if (*mark != POSITIVE) continue;
        *mark |= LISTED;
        sort_keys[sg_lower_bound(positives.indices, positives.count, sg_row_target(row, i))] =
            sg_model_place(model, row->scores[i]);
    }
    for (uint32_t i = 0; i < positives.count; i++) {
        simgraph_node target = positives.indices[i];
        if (marked->marks[target] & LISTED) continue;
        sort_keys[i] =
            model->background
                ? sg_place(model->order, model->background->score(model, row->source.id, target))
                : SG_LAST_PLACE;
    }
}

static void list_row_positives(void *data, const sg_marked_row *marked)
{
    uint64_t **starts = data;
    sg_row_positives(marked, starts[marked->index]);
}

static simgraph_status places_from_rows(simgraph_context *ctx, sg_arena *scratch,
                                        const sg_pass *pass, sg_sources sources,
                                        uint64_t *sort_keys)
{
    simgraph_node *ids = SG_NEW(ctx, scratch, simgraph_node, sources.count);
    uint64_t **starts = SG_NEW(ctx, scratch, uint64_t *, sources.count);
    if (scratch->status) return scratch->status;
    sg_sources tested = {.ids = ids};
    for (uint32_t i = 0; i < sources.count; i++) {
        uint32_t count = sg_sparse_degree(pass->positives, sources.ids[i]);
        ids[tested.count] = sources.ids[i];
        starts[tested.count] = sort_keys;
        tested.count += count > 0;
        sort_keys += count;
    }
    tested.population = SG_MAX(tested.count, sources.population);
    return sg_pass_run(ctx, pass, tested, list_row_positives, starts);
}

static simgraph_status places_from_pairs(simgraph_context *ctx, sg_arena *scratch,
                                         const sg_pass *pass, sg_sources sources,
                                         uint64_t *sort_keys)
{
    uint64_t most = sg_sparse_entries(pass->positives);
    sg_pairs pairs = sg_pairs_new(ctx, scratch, most);
    double *scores = SG_NEW(ctx, scratch, double, most);
    if (scratch->status) return scratch->status;
    uint64_t count = 0;
    for (uint32_t i = 0; i < sources.count; i++) {
        sg_vector targets = sg_sparse_row(pass->positives, sources.ids[i]);
        for (uint32_t j = 0; j < targets.count; j++, count++) {
            pairs.sources[count] = sources.ids[i];
            pairs.targets[count] = targets.indices[j];
        }
    }
    simgraph_status status =
        simgraph_score_pairs(ctx, pass->model, count, pairs.sources, pairs.targets, scores);
    for (uint64_t i = 0; i < count && !status; i++)
        sort_keys[i] = sg_model_place(pass->model, scores[i]);
    return status;
}

simgraph_status sg_pass_positives(simgraph_context *ctx, const sg_pass *pass, sg_sources sources,
                                  bool from_rows, uint64_t *sort_keys)
{
    sg_arena scratch = {0};
    simgraph_status status = from_rows ? places_from_rows(ctx, &scratch, pass, sources, sort_keys)
                                       : places_from_pairs(ctx, &scratch, pass, sources, sort_keys);
    sg_arena_free(&scratch);
    return status;
}
