/* Σ_z f(k_z) over the common neighbours z, where f is `low` for a degree below the threshold T and
 * `high` from T on:
 *
 *     cn   1          1             cn1   1          0
 *     aa   1 / ln k   1 / ln k      aa1   1 / ln k   0
 *     ra   1 / k      1 / k         ra1   1 / √k     1 / k²
 *
 * The variants on the right are Virinchi and Mitra's, who take T from Markov's inequality:
 * P(k ≥ T) ≤ mean(k) / T. `split` takes any two decays, and `custom` any f. Kernels never visit a
 * neighbour whose f is 0. */
#include "measures/local/communities.h"
#include "model/update.h"

/* A decay is the power p of 1 / k^p, or one of these, in the order of the parameter's choices. */
enum { ZERO = -1, LOG = -2 };

static double decay_at(double decay, double degree)
{
    if (decay == ZERO || degree < 1) return 0;
    if (decay == LOG) return degree > 1 ? 1 / log(degree) : 0;
    return 1 / pow(degree, decay);
}

static double decay_of(const sg_argument *argument)
{
    return argument->choice == SG_NO_CHOICE ? argument->number : ZERO - argument->choice;
}

/* Settles T, and keeps it where simgraph_model_number finds it. */
static simgraph_status find_threshold(simgraph_context *ctx, simgraph_model *model,
                                      const sg_local *local, double *value)
{
    sg_argument *threshold = sg_argument_named(&model->arguments, "threshold");
    const sg_argument *tail = sg_argument_named(&model->arguments, "tail");
    const sg_argument *total = sg_argument_named(&model->arguments, "total-degree");
    if (!threshold) return SIMGRAPH_OK;
    if (threshold->given && tail->given)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "give threshold or tail, not both");
    double degrees = total->given ? total->number : (double)sg_sparse_entries(&local->targets.rows);
    if (!threshold->given) threshold->number = sg_ratio(degrees, local->constants.n) / tail->number;
    *value = threshold->number;
    return SIMGRAPH_OK;
}

static const sg_local_formula sum = {.terms = SG_TERM_PRODUCT};

static simgraph_status prepare_decays(simgraph_context *ctx, simgraph_model *model, double low,
                                      double high)
{
    enum { COMMON_DEGREES = 256 };
    sg_local *local = NULL;
    double threshold = INFINITY;
    simgraph_status status = sg_local_new(ctx, model, &sum, &local);
    if (!status) status = find_threshold(ctx, model, local, &threshold);
    if (status) return status;

    sg_node_list stale; /* degrees are whole, so only the threshold's ceiling counts */
    double *factors = sg_model_numbers(ctx, model, "factors", ceil(threshold), &stale);
    if (!factors) return model->arena.status;
    double common[COMMON_DEGREES];
    for (int degree = 0; degree < COMMON_DEGREES; degree++)
        common[degree] = decay_at(degree < threshold ? low : high, degree);
    const sg_sparse *columns = &local->columns;
    const double *degrees = sg_argument_named(&model->arguments, "degrees")->values;
    for (uint32_t i = 0; i < stale.count; i++) {
        simgraph_node node = sg_node_at(stale, i);
        double degree = degrees ? degrees[node] : sg_sparse_degree(columns, node);
        factors[node] = !degrees && degree < COMMON_DEGREES
                            ? common[(int)degree]
                            : decay_at(degree < threshold ? low : high, degree);
    }
    local->factors = factors;
    status = sg_keep_within_communities(ctx, model, local);
    return status ? status : sg_local_start(ctx, model, local);
}

static simgraph_status init_cn(simgraph_context *ctx, simgraph_model *model)
{
    sg_local *local = NULL;
    simgraph_status status = sg_local_new(ctx, model, &sum, &local);
    if (!status) status = sg_count_by_communities(ctx, model, local);
    return status ? status : sg_local_start(ctx, model, local);
}

static simgraph_status init_aa(simgraph_context *ctx, simgraph_model *model)
{
    return prepare_decays(ctx, model, LOG, LOG);
}

static simgraph_status init_ra(simgraph_context *ctx, simgraph_model *model)
{
    return prepare_decays(ctx, model, 1, 1);
}

static simgraph_status init_cn1(simgraph_context *ctx, simgraph_model *model)
{
    return prepare_decays(ctx, model, 0, ZERO);
}

static simgraph_status init_aa1(simgraph_context *ctx, simgraph_model *model)
{
    return prepare_decays(ctx, model, LOG, ZERO);
}

static simgraph_status init_ra1(simgraph_context *ctx, simgraph_model *model)
{
    return prepare_decays(ctx, model, 0.5, 2);
}

static simgraph_status init_split(simgraph_context *ctx, simgraph_model *model)
{
    return prepare_decays(ctx, model, decay_of(sg_argument_named(&model->arguments, "low")),
                          decay_of(sg_argument_named(&model->arguments, "high")));
}

static simgraph_status init_custom(simgraph_context *ctx, simgraph_model *model)
{
    sg_local *local = NULL;
    uint32_t count = model->graph->adjacency.size;
    double *factors = SG_NEW(ctx, &model->arena, double, count);
    simgraph_status status = sg_local_new(ctx, model, &sum, &local);
    if (status) return status;
    const double *values = sg_argument_named(&model->arguments, "values")->values;
    for (simgraph_node node = 0; node < count; node++)
        factors[node] = values[node];
    local->factors = factors;
    return sg_local_start(ctx, model, local);
}

static const simgraph_parameter weights = {
    .name = "weights",
    .summary = "whether to multiply each term by the two edges' weights",
    .kind = SIMGRAPH_PARAMETER_CHOICE,
    .default_value = "ignore",
    .choices = "ignore|product",
};
static const simgraph_parameter threshold = {
    .name = "threshold",
    .summary = "the degree from which a neighbour is high; by default the mean degree / tail",
    .maximum = INFINITY,
};
static const simgraph_parameter tail = {
    .name = "tail",
    .summary = "Markov's bound on the share of nodes that are high",
    .default_value = "0.1",
    .maximum = 1,
    .excludes_minimum = true,
};
static const simgraph_parameter decays[] = {
    {.name = "low",
     .summary = "the term of a neighbour below the threshold: zero, log for 1/ln k, or p for 1/k^p",
     .choices = "zero|log",
     .maximum = 16,
     .required = true},
    {.name = "high",
     .summary = "the term of a neighbour from the threshold on, in the same form",
     .choices = "zero|log",
     .maximum = 16,
     .required = true},
};
static const simgraph_parameter values = {
    .name = "values",
    .summary = "each node's term as a common neighbour, given by a program as a setting",
    .kind = SIMGRAPH_PARAMETER_NODE_VALUES,
    .maximum = 1e30, /* so that no sum of terms overflows, even with weights */
    .required = true,
};

static const simgraph_parameter *const plain[] = {&weights, SG_LOCAL_PARAMETERS};
static const simgraph_parameter *const of_cn[] = {&weights, &sg_communities_parameter,
                                                  &sg_within_inter_parameter, SG_LOCAL_PARAMETERS};
static const simgraph_parameter *const of_ra[] = {&weights, &sg_communities_parameter,
                                                  SG_LOCAL_PARAMETERS};
static const simgraph_parameter *const with_threshold[] = {&threshold, &tail, &weights,
                                                           SG_LOCAL_PARAMETERS};
static const simgraph_parameter *const with_decays[] = {
    &decays[0], &decays[1], &threshold, &tail, &weights, SG_LOCAL_PARAMETERS};
static const simgraph_parameter *const with_values[] = {&values, &weights, SG_LOCAL_PARAMETERS};

/* A tail carries over from a training graph to the whole graph, as a threshold does not. */
#define TAIL_GRID \
    { \
        "tail", "threshold", 5, 14, \
        { \
            0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.125, 0.15, 0.175, 0.2, 0.25, 0.3, 0.4, 0.5 \
        } \
    }

const sg_measure sg_cn_measure = {
    SG_LOCAL_MEASURE("cn", "the number of common neighbours"),
    .parameters = of_cn,
    .init = init_cn,
    .also_called = "common-neighbors|common-neighbours|cocitation|coupling|dot",
    .baseline = {SG_BASELINE_ALWAYS, 1},
};

const sg_measure sg_aa_measure = {
    SG_LOCAL_MEASURE("aa", "Adamic-Adar: common neighbours, each worth 1/ln k"),
    .parameters = plain,
    .init = init_aa,
    .also_called = "adamic-adar|adamic|invlogweighted",
    .baseline = {SG_BASELINE_ALWAYS, 4},
};

const sg_measure sg_ra_measure = {
    SG_LOCAL_MEASURE("ra", "resource allocation: common neighbours, each worth 1/k"),
    .parameters = of_ra,
    .init = init_ra,
    .also_called = "resource-allocation|rai",
    .baseline = {SG_BASELINE_ALWAYS, 5},
};

const sg_measure sg_cn1_measure = {
    SG_LOCAL_MEASURE("cn1", "cn without the neighbours of high degree"),
    .parameters = with_threshold,
    .init = init_cn1,
    .grids = SG_GRIDS(TAIL_GRID),
};

const sg_measure sg_aa1_measure = {
    SG_LOCAL_MEASURE("aa1", "aa without the neighbours of high degree"),
    .parameters = with_threshold,
    .init = init_aa1,
    .grids = SG_GRIDS(TAIL_GRID),
};

const sg_measure sg_ra1_measure = {
    SG_LOCAL_MEASURE("ra1", "common neighbours, worth 1/sqrt(k) at low degree and 1/k^2 at high"),
    .parameters = with_threshold,
    .init = init_ra1,
    .grids = SG_GRIDS(TAIL_GRID),
    .baseline = {SG_BASELINE_ALWAYS, 6},
};

const sg_measure sg_split_measure = {
    SG_LOCAL_MEASURE("split", "common neighbours, with a chosen worth at low and at high degree"),
    .parameters = with_decays,
    .init = init_split,
    .grids = SG_GRIDS(TAIL_GRID, {"low", NULL, 2, 7, {0, 0.25, 0.5, 0.75, 1, 1.25, 1.5}},
                      {"high", NULL, 5, 7, {0, 0.5, 0.75, 1, 1.5, 2, 3}}),
};

const sg_measure sg_custom_measure = {
    SG_LOCAL_MEASURE("custom", "common neighbours, each worth what the caller says"),
    .parameters = with_values,
    .init = init_custom,
};
