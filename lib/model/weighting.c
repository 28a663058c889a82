/* `half-life` ages the events first. `weighting` then turns each weight w into 1, ln(1 + w) or
 *
 *     bm25(u, z) = ln(1 + (N − n + ½) / (n + ½)) · w (k₁ + 1) / (w + k₁ (1 − b + b s / mean s))
 *
 * where s is the sum of u's row, and n of the N rows that are not empty have an entry for z. With
 * types, N and the mean are over the rows of u's type, and n is at most N. */
#include "model/weighting.h"

#include "model/model.h"

#include <math.h>

enum { AS_GIVEN, BINARY, LOGARITHM, BM25 };

const simgraph_parameter sg_half_life_parameter = {
    .name = "half-life",
    .summary = "the age at which an event counts half; s, m, h, d, w or y may follow the number",
    .maximum = INFINITY,
    .excludes_minimum = true,
};

const simgraph_parameter sg_weighting_parameter = {
    .name = "weighting",
    .summary = "use each weight w as it is, or 1, ln(1 + w) or Okapi BM25 in its place",
    .kind = SIMGRAPH_PARAMETER_CHOICE,
    .default_value = "none",
    .choices = "none|binary|log|bm25",
};

/* The last collection is of all rows, whatever their type. */
struct sg_bm25 {
    struct collection {
        double documents;
        double length;
    } of_type[SG_MAX_TYPES + 1];
    const uint32_t *frequencies; /* n, for each column */
};

static int weighting_of(const simgraph_model *model)
{
    const sg_argument *weighting = sg_argument_named(&model->arguments, "weighting");
    return weighting ? weighting->choice : AS_GIVEN;
}

static int type_of(const simgraph_graph *graph, simgraph_node node)
{
    return graph->nodes.types ? graph->nodes.types[node] : SG_ANY_TYPE;
}

static void weigh_document(const sg_bm25 *bm25, int type, sg_vector row, double *weights)
{
    const double k1 = 1.2;
    const double b = 0.75;
    struct collection peers = bm25->of_type[type == SG_ANY_TYPE ? SG_MAX_TYPES : type];
    double relative_length =
        peers.documents > 0 ? sg_vector_sum(row) / (peers.length / peers.documents) : 1;
    for (uint32_t i = 0; i < row.count; i++) {
        double n = fmin(bm25->frequencies[row.indices[i]], peers.documents);
        double w = sg_vector_value(row, i);
        weights[i] = log1p((peers.documents - n + 0.5) / (n + 0.5)) * (k1 + 1) *
                     (w / (w + k1 * (1 - b + b * relative_length)));
    }
}

/* Keeps the matrix's statistics in the model, and fills `weights`. */
static void weigh_documents(simgraph_context *ctx, simgraph_model *model, const sg_sparse *matrix,
                            double *weights)
{
    sg_bm25 *bm25 = SG_NEW_ZEROED(ctx, &model->arena, sg_bm25, 1);
    uint32_t *frequencies = SG_NEW_ZEROED(ctx, &model->arena, uint32_t, matrix->size);
    if (model->arena.status) return;
    bm25->frequencies = frequencies;
    model->bm25 = bm25;
    for (simgraph_node node = 0; node < matrix->size; node++) {
        sg_vector row = sg_sparse_row(matrix, node);
        for (uint32_t i = 0; i < row.count; i++)
            frequencies[row.indices[i]]++;
        int collections[] = {SG_MAX_TYPES, type_of(model->graph, node)};
        for (size_t i = 0; i < 2 && collections[i] != SG_ANY_TYPE; i++) {
            bm25->of_type[collections[i]].documents += row.count > 0;
            bm25->of_type[collections[i]].length += sg_vector_sum(row);
        }
    }
    for (simgraph_node node = 0; node < matrix->size; node++)
        weigh_document(bm25, type_of(model->graph, node), sg_sparse_row(matrix, node),
                       weights + matrix->offsets[node]);
}

/* Gives both entries of each undirected edge the geometric mean of their two weights. */
static void symmetrize(const sg_sparse *matrix, double *weights)
{
    for (simgraph_node node = 0; node < matrix->size; node++)
        for (uint64_t entry = matrix->offsets[node]; entry < matrix->offsets[node + 1]; entry++) {
            simgraph_node other = matrix->indices[entry];
            if (other > node) break;
            sg_vector back = sg_sparse_row(matrix, other);
            uint64_t mirror =
                matrix->offsets[other] + sg_lower_bound(back.indices, back.count, node);
            weights[entry] = weights[mirror] = sqrt(weights[entry]) * sqrt(weights[mirror]);
        }
}

static simgraph_status reweigh_graph(simgraph_context *ctx, simgraph_model *model, int weighting)
{
    const simgraph_graph *old = model->graph;
    simgraph_graph *made = NULL;
    simgraph_status status = sg_graph_derive(ctx, old, &made);
    if (status) return status;
    made->type_links = old->type_links;
    sg_model_replace_graph(model, made);

    made->adjacency.values = NULL;
    if (weighting == BINARY) return SIMGRAPH_OK;
    uint64_t entries = sg_sparse_entries(&old->adjacency);
    double *weights = SG_NEW(ctx, &made->arena, double, entries);
    if (!weights) return made->arena.status;
    made->adjacency.values = weights;
    if (weighting == LOGARITHM) {
        for (uint64_t entry = 0; entry < entries; entry++)
            weights[entry] = log1p(sg_sparse_value(&old->adjacency, entry));
        return SIMGRAPH_OK;
    }
    weigh_documents(ctx, model, &old->adjacency, weights);
    if (!model->arena.status && !old->directed) symmetrize(&old->adjacency, weights);
    return model->arena.status;
}

/* A count of common neighbours ignores weights by default, but not those that were asked for. */
static simgraph_status heed_weights(simgraph_context *ctx, simgraph_model *model)
{
    const sg_argument *weights = sg_argument_named(&model->arguments, "weights");
    if (!weights || weights->choice != 0) return SIMGRAPH_OK;
    if (!weights->given)
        return sg_spec_set(ctx, &model->arena, &model->arguments, "weights", "product");
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                   "weights=ignore leaves half-life and weighting nothing to act on");
}

simgraph_status sg_weighting_prepare(simgraph_context *ctx, simgraph_model *model)
{
    const sg_argument *half_life = sg_argument_named(&model->arguments, "half-life");
    bool ages = half_life && half_life->given;
    int weighting = weighting_of(model);
    if (ages && !model->graph->events.times)
        return sg_fail(
            ctx, SIMGRAPH_ERROR_UNSUPPORTED,
            "half-life needs a graph with times; name their column with " SG_SETTING("time"));
    simgraph_status status = SIMGRAPH_OK;
    if (ages || weighting > BINARY) status = heed_weights(ctx, model);
    if (!status && ages) {
        simgraph_graph *aged = NULL;
        status = sg_graph_decay(ctx, model->graph, half_life->number, &aged);
        if (!status) sg_model_replace_graph(model, aged);
    }
    if (status || weighting == AS_GIVEN || (weighting == BM25 && model->measure->about.local))
        return status;
    return reweigh_graph(ctx, model, weighting);
}

bool sg_weighting_finish_rows(simgraph_context *ctx, simgraph_model *model, sg_sparse *rows)
{
    if (weighting_of(model) != BM25 || !model->measure->about.local) return false;
    double *weights = SG_NEW(ctx, &model->arena, double, sg_sparse_entries(rows));
    if (weights) weigh_documents(ctx, model, rows, weights);
    rows->values = weights;
    return true;
}

simgraph_status sg_weighting_apply(simgraph_context *ctx, sg_arena *arena,
                                   const simgraph_model *model, int type, sg_vector *links)
{
    int weighting = weighting_of(model);
    if (weighting == BINARY) links->values = NULL;
    if (weighting <= BINARY) return SIMGRAPH_OK;
    double *weights = SG_NEW(ctx, arena, double, links->count);
    if (!weights) return arena->status;
    if (weighting == BM25) weigh_document(model->bm25, type, *links, weights);
    for (uint32_t i = 0; weighting == LOGARITHM && i < links->count; i++)
        weights[i] = log1p(sg_vector_value(*links, i));
    links->values = weights;
    return SIMGRAPH_OK;
}
