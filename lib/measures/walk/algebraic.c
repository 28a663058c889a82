/* algebraic: Chen and Safro's algebraic distance. Random vectors are smoothed over the graph,
 *
 *     x ← (1 − ω) x + ω P x,  from x uniform in [−½, ½)
 *
 * so that well-connected nodes come to hold the same values. The score is the norm of the
 * difference between two nodes' values, over all the vectors. */
#include "base/random.h"
#include "measures/points.h"
#include "measures/walk/transition.h"
#include "solvers/product.h"

static const simgraph_parameter vectors_parameter = {
    .name = "vectors",
    .summary = "the number of random vectors",
    .kind = SIMGRAPH_PARAMETER_INTEGER,
    .default_value = "10",
    .minimum = 1,
    .maximum = 10000,
};

static const simgraph_parameter sweeps_parameter = {
    .name = "sweeps",
    .summary = "the rounds of smoothing",
    .kind = SIMGRAPH_PARAMETER_INTEGER,
    .default_value = "30",
    .maximum = 1e6,
};

static const simgraph_parameter omega_parameter = {
    .name = "omega",
    .summary = "how far each round moves a node towards the mean of its neighbours",
    .default_value = "0.5",
    .maximum = 1,
    .excludes_minimum = true,
};

static const simgraph_parameter norm_parameter = {
    .name = "norm",
    .summary = "how the vectors' differences add up",
    .kind = SIMGRAPH_PARAMETER_CHOICE,
    .default_value = "2",
    .choices = "2|max",
};

static double number(const simgraph_model *model, const char *name)
{
    return sg_argument_named(&model->arguments, name)->number;
}

static simgraph_status smooth(simgraph_context *ctx, simgraph_model *model, uint32_t width,
                              const double **coordinates)
{
    const sg_sparse *matrix = &model->graph->adjacency;
    uint64_t count = (uint64_t)matrix->size * width;
    simgraph_status status =
        sg_memory_require(ctx, model->saved ? 0 : 2.0 * sizeof(double) * (double)count,
                          "smoothing the random vectors", "use fewer vectors, or " SG_RAISE_MEMORY);
    if (status) return status;
    uint32_t sweeps = (uint32_t)number(model, "sweeps");
    double *blocks[2];
    *coordinates = blocks[sweeps % 2] = SG_KEEP(ctx, model, "coordinates", double, count);
    if (model->saved) return model->arena.status;
    blocks[1 - sweeps % 2] = SG_NEW(ctx, &model->arena, double, count);
    double *scales = sg_transition_scales(ctx, &model->arena, matrix);
    if (model->arena.status) return model->arena.status;

    double omega = number(model, "omega");
    for (uint32_t node = 0; node < matrix->size; node++)
        scales[node] *= omega;
    sg_random random = {(uint64_t)number(model, "seed")};
    for (uint64_t i = 0; i < count; i++)
        blocks[0][i] = sg_random_unit(&random) - 0.5;

    for (uint32_t sweep = 0; sweep < sweeps && !status; sweep++) {
        status = sg_checkpoint(ctx, "smoothing", (double)sweep / sweeps);
        if (!status)
            status = sg_multiply(ctx, &(sg_lane_product){matrix, scales, 1 - omega, width,
                                                         blocks[sweep % 2], blocks[1 - sweep % 2]});
    }
    sg_free(&model->arena, blocks[1 - sweeps % 2]);
    sg_free(&model->arena, scales);
    return status;
}

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    uint32_t width = (uint32_t)number(model, "vectors");
    const double *coordinates = NULL;
    simgraph_status status = smooth(ctx, model, width, &coordinates);
    if (status) return status;
    bool euclidean = sg_argument_named(&model->arguments, "norm")->choice == 0;
    return sg_points_prepare(ctx, model, euclidean ? SG_METRIC_EUCLIDEAN : SG_METRIC_MAXIMUM, width,
                             coordinates);
}

const sg_measure sg_algebraic_measure = {
    .about = {.name = "algebraic",
              .summary = "the distance between two nodes' values in smoothed random vectors",
              .symmetric = true,
              .distance = true,
              .undirected_only = true},
    .parameters =
        (const simgraph_parameter *const[]){&vectors_parameter, &sweeps_parameter, &omega_parameter,
                                            &norm_parameter, &sg_seed_parameter, NULL},
    .init = init,
    .also_called = "algebraic-distance",
};
