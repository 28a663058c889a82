/* vote: recommendation by nearest neighbours.
 *
 * Row u of S holds sim(u, p) for u's peers p, the k nodes of its type that are most like it.
 *
 *     side=source    S A    people like you watched this
 *     side=target    A S    this is like what you watched
 *
 * Either way a row is a sum of rows: each entry of the first factor's row, a voter, adds its own
 * row of the second. Where A is symmetric, the scores in the other direction are
 * A Sᵀ and Sᵀ A, which have the same form. */
#include "base/parallel.h"
#include "measures/voting/peers.h"
#include "product/workspace.h"
#include "query/table.h"

#include <simgraph/rank.h>

enum { SIDE_SOURCE, SIDE_TARGET };
enum { SOURCES_PER_CHUNK = 16 };

typedef struct vote_state {
    sg_pool pool;
    sg_sparse links; /* A */
    sg_peers peers;  /* S */
    bool target_side;
} vote_state;

typedef struct job {
    const simgraph_model *model;
    const sg_row_request *request;
    const sg_vector *newcomer; /* its links, then its voters; or NULL */
} job;

static sg_vector voters_of(const vote_state *state, simgraph_node source)
{
    return state->target_side ? sg_sparse_row(&state->links, source) : state->peers.rows[source];
}

static sg_vector votes_of(const vote_state *state, simgraph_node voter)
{
    return state->target_side ? state->peers.rows[voter] : sg_sparse_row(&state->links, voter);
}

/* Finds the peers of some nodes or, if `of_neighbors`, of the nodes that those link to. */
static simgraph_status find_peers(simgraph_context *ctx, const simgraph_model *model,
                                  uint64_t count, const simgraph_node *nodes, bool of_neighbors)
{
    vote_state *state = model->state;
    sg_arena scratch = {0};
    uint64_t *wanted = SG_NEW_ZEROED(ctx, &scratch, uint64_t, sg_bit_words(state->links.size));
    if (!wanted) return scratch.status;
    for (uint64_t i = 0; i < count; i++) {
        sg_vector row = of_neighbors ? sg_sparse_row(&state->links, nodes[i])
                                     : (sg_vector){.count = 1, .indices = &nodes[i]};
        for (uint32_t j = 0; j < row.count; j++)
            sg_bit_set(wanted, row.indices[j]);
    }
    simgraph_status status = sg_peers_find(ctx, model, &state->peers, wanted);
    sg_arena_free(&scratch);
    return status;
}

static void add_votes(sg_workspace *space, double weight, sg_vector votes)
{
    sg_accumulate(&space->accumulator, SG_TERM_SIGNED, 1, weight, votes, true);
}

static void count_rows(void *data, sg_workspace *space, uint64_t begin, uint64_t end)
{
    const job *self = data;
    const vote_state *state = self->model->state;
    const sg_sparse *first = state->target_side ? &state->peers.transpose : &state->links;
    const sg_sparse *second = state->target_side ? &state->links : &state->peers.transpose;
    for (uint64_t index = begin; index < end; index++) {
        sg_source source = self->newcomer
                               ? (sg_source){SIMGRAPH_NO_NODE, self->newcomer[0]}
                               : sg_source_of(self->model->graph, self->request->sources[index]);
        sg_vector voters = self->newcomer ? self->newcomer[1] : voters_of(state, source.id);
        for (uint32_t i = 0; i < voters.count; i++)
            add_votes(space, sg_vector_value(voters, i), votes_of(state, voters.indices[i]));
        voters = self->request->both_ways ? sg_sparse_row(first, source.id) : (sg_vector){0};
        for (uint32_t i = 0; i < voters.count; i++)
            add_votes(space, sg_vector_value(voters, i), sg_sparse_row(second, voters.indices[i]));
        sg_accumulator_take(&space->accumulator, &space->frontier);
        sg_visit_frontier(self->request, space, index, source);
    }
}

static simgraph_status vote_rows(simgraph_context *ctx, const simgraph_model *model,
                                 const sg_row_request *request)
{
    vote_state *state = model->state;
    simgraph_status status = request->both_ways ? sg_peers_transpose(ctx, model, &state->peers)
                                                : find_peers(ctx, model, request->count,
                                                             request->sources, state->target_side);
    if (status) return status;

    double mean_degree = (double)sg_sparse_entries(&state->links) / SG_MAX(state->links.size, 1);
    uint32_t deserved = sg_workers(ctx, (double)request->count * state->peers.k * mean_degree);
    sg_product_loop loop = {request->count,  SOURCES_PER_CHUNK, SG_MIN(request->workers, deserved),
                            request->stage,  count_rows,        &(job){model, request, NULL},
                            .frontier = true};
    return sg_product_for(ctx, model, &loop);
}

static simgraph_status find_newcomer_peers(simgraph_context *ctx, sg_arena *arena,
                                           const sg_peers *peers, sg_vector links, int type,
                                           sg_vector *found)
{
    simgraph_node *nodes = SG_NEW(ctx, arena, simgraph_node, peers->k);
    double *scores = SG_NEW(ctx, arena, double, peers->k);
    if (arena->status) return arena->status;
    const char *type_name = sg_query_type(peers->base->graph, type);
    simgraph_query query = {
        .size = sizeof query, .source_type = type_name, .target_type = type_name};
    simgraph_newcomer newcomer = {sizeof newcomer, links.indices, links.count, links.values};
    *found = (sg_vector){.indices = nodes, .values = scores};
    return simgraph_top_k_newcomer(ctx, peers->base, &query, &newcomer, peers->k, nodes, scores,
                                   &found->count);
}

static simgraph_status vote_newcomer(simgraph_context *ctx, const simgraph_model *model,
                                     sg_vector links, int type, const sg_row_request *request)
{
    const vote_state *state = model->state;
    sg_arena scratch = {0};
    sg_vector newcomer[] = {links, links};
    simgraph_status status =
        state->target_side
            ? find_peers(ctx, model, links.count, links.indices, false)
            : find_newcomer_peers(ctx, &scratch, &state->peers, links, type, &newcomer[1]);
    job self = {model, request, newcomer};
    if (!status)
        status = sg_product_for(ctx, model,
                                &(sg_product_loop){1, .body = count_rows, &self, .frontier = true});
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status vote_explain(simgraph_context *ctx, const simgraph_model *model,
                                    simgraph_node source, simgraph_node target, sg_arena *arena,
                                    sg_share **shares, uint32_t *count)
{
    const vote_state *state = model->state;
    simgraph_status status = find_peers(ctx, model, 1, &source, state->target_side);
    if (status) return status;
    sg_vector voters = voters_of(state, source);
    *shares = SG_NEW(ctx, arena, sg_share, voters.count);
    if (!*shares) return arena->status;
    *count = 0;
    for (uint32_t i = 0; i < voters.count; i++) {
        sg_vector votes = votes_of(state, voters.indices[i]);
        for (uint32_t j = 0; j < votes.count; j++) {
            if (votes.indices[j] != target) continue;
            double share = sg_vector_value(voters, i) * sg_vector_value(votes, j);
            if (share != 0) (*shares)[(*count)++] = (sg_share){voters.indices[i], share};
        }
    }
    return SIMGRAPH_OK;
}

static void vote_release(simgraph_model *model)
{
    simgraph_model_free(((vote_state *)model->state)->peers.base);
    sg_pool_release(model);
}

/* The base measure follows the same arcs as the vote, unless it names a direction itself. */
static simgraph_status new_base(simgraph_context *ctx, simgraph_model *model, simgraph_model **base)
{
    sg_spec *by = sg_argument_named(&model->arguments, "by")->measure;
    if (by->measure->about.distance)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "by must be a similarity, such as cosine, but %s is a distance",
                       by->measure->about.name);
    sg_spec_inherit(by, &model->arguments, "direction");
    return sg_model_new(ctx, model->graph, by, base);
}

static simgraph_status prepare(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_model_methods methods = {.rows = vote_rows,
                                             .newcomer = vote_newcomer,
                                             .explain = vote_explain,
                                             .release = vote_release};
    uint32_t node_count = model->graph->adjacency.size;
    vote_state *state = SG_NEW_ZEROED(ctx, &model->arena, vote_state, 1);
    sg_vector *rows = SG_NEW_ZEROED(ctx, &model->arena, sg_vector, node_count);
    if (model->arena.status) return model->arena.status;
    model->state = state;
    model->methods = &methods;
    model->steps = 1U << 1; /* peers share a type, so only the one step along a link changes it */

    double k = sg_argument_named(&model->arguments, "k")->number;
    state->peers = (sg_peers){.k = (uint32_t)SG_MIN(k, SG_MAX(node_count, 1)), .rows = rows};
    state->target_side = sg_argument_named(&model->arguments, "side")->choice == SIDE_TARGET;
    simgraph_status status = new_base(ctx, model, &state->peers.base);
    if (status) return status;
    model->signed_scores = state->peers.base->signed_scores;
    return sg_model_matrix(ctx, model, &state->links, NULL);
}

static const simgraph_parameter by_parameter = {
    .name = "by",
    .summary = "the similarity that picks the nearest nodes and weighs their votes",
    .kind = SIMGRAPH_PARAMETER_MEASURE,
    .default_value = "cosine",
};

static const simgraph_parameter k_parameter = {
    .name = "k",
    .summary = "how many nearest nodes count",
    .kind = SIMGRAPH_PARAMETER_INTEGER,
    .default_value = "50",
    .minimum = 1,
    .maximum = SG_MAX_NODES,
};

static const simgraph_parameter side_parameter = {
    .name = "side",
    .summary = "look for nodes like the source, or for targets like the source's neighbours",
    .kind = SIMGRAPH_PARAMETER_CHOICE,
    .default_value = "source",
    .choices = "source|target",
};

static const simgraph_parameter *const parameters[] = {&by_parameter, &k_parameter, &side_parameter,
                                                       &sg_direction_parameter, NULL};

const sg_measure sg_vote_measure = {
    .about = {.name = "vote",
              .summary = "the links of the k most similar nodes, weighted by their similarity"},
    .parameters = parameters,
    .prepare = prepare,
    .also_called = "knn|userknn|itemknn",
    .grids = SG_GRIDS({"k", NULL, 4, 7, {5, 10, 20, 30, 50, 100, 200}}),
    .row_cost = SG_COST_TWO_STEPS,
    .baseline = {SG_BASELINE_ORDERED_PAIRS, 8},
};
