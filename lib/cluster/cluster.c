/* Clustering by any measure: its top-k graph (affinity.c) is divided by the Leiden method.
 *
 * To reach a given number of clusters, the resolution rises from 1 until there are enough. The
 * surplus is merged away (merge.c), and single nodes then settle among the clusters that remain. */
#include <simgraph/cluster.h>

#include "base/sort.h"
#include "cluster/affinity.h"
#include "cluster/leiden.h"
#include "cluster/merge.h"
#include "model/model.h"

#include <math.h>

enum {
    DEFAULT_K = 10,
    PASSES = 2,
    /* A small network is divided several times and the best result kept, so that the seed matters
     * little. The attempts together visit about this many links. */
    MOST_ATTEMPTS = 8,
    LINKS_IN_ALL_ATTEMPTS = 1 << 16,
    LEAST_BYTES_PER_MATCH = 32
};

static const double least_resolution_step = 1.4;

typedef struct clustering {
    simgraph_context *ctx;
    sg_cluster_graph network;
    sg_random random;
    uint32_t wanted;   /* or 0 for any number */
    uint32_t isolated; /* nodes without links, which are groups of their own at any resolution */
    double resolution;
    sg_partition partition;
    uint32_t reports;
} clustering;

/* The number of passes is not known ahead, so each takes a share of what is left. */
static simgraph_status report_pass(clustering *self)
{
    double done = self->reports++;
    return sg_checkpoint(self->ctx, "clustering", done / (done + PASSES));
}

static simgraph_status divide(clustering *self)
{
    for (uint32_t node = 0; node < self->network.links.size; node++)
        self->partition.group_of[node] = node;
    simgraph_status status = SIMGRAPH_OK;
    for (int pass = 0; pass < PASSES && !status; pass++) {
        status = report_pass(self);
        if (!status)
            status = sg_leiden_pass(self->ctx, &self->network, self->resolution, &self->random,
                                    &self->partition);
    }
    return status;
}

/* A high enough resolution leaves every node alone, so this ends. */
static simgraph_status divide_finely_enough(clustering *self)
{
    uint32_t needed = SG_MIN(self->wanted, self->network.links.size - self->isolated);
    for (;;) {
        simgraph_status status = divide(self);
        uint32_t found = self->partition.count - self->isolated;
        if (status || found >= needed) return status;
        self->resolution *= SG_MAX(least_resolution_step, (double)needed / found);
    }
}

static simgraph_status attempt(clustering *self)
{
    simgraph_status status = divide_finely_enough(self);
    if (status || !self->wanted || self->partition.count == self->wanted) return status;
    status = sg_merge_groups(self->ctx, &self->network, self->resolution, self->wanted,
                             &self->partition);
    if (status) return status;
    return sg_leiden_polish(self->ctx, &self->network, self->resolution, &self->random,
                            self->partition);
}

/* Leaves the best partition in `self`. Attempts are compared at the resolution of the first. */
static simgraph_status keep_best_attempt(clustering *self, sg_arena *arena)
{
    uint32_t count = self->network.links.size;
    uint64_t affordable = LINKS_IN_ALL_ATTEMPTS / (sg_sparse_entries(&self->network.links) + 1);
    self->partition.group_of = SG_NEW(self->ctx, arena, uint32_t, count);
    sg_partition best = {.group_of = SG_NEW(self->ctx, arena, uint32_t, count)};
    double *volumes = SG_NEW(self->ctx, arena, double, count);
    if (arena->status) return arena->status;

    double best_quality = -INFINITY;
    double resolution = 1;
    for (uint64_t i = 0; i <= SG_MIN(affordable, MOST_ATTEMPTS - 1); i++) {
        self->resolution = resolution;
        simgraph_status status = attempt(self);
        if (status) return status;
        if (i == 0) resolution = self->resolution;
        double quality =
            sg_cluster_graph_quality(&self->network, resolution, self->partition, volumes);
        if (quality <= best_quality) continue;
        sg_partition spare = best;
        best = self->partition;
        best_quality = quality;
        self->partition = spare;
    }
    self->partition = best;
    return SIMGRAPH_OK;
}

static simgraph_status number_by_size(simgraph_context *ctx, sg_arena *arena, uint32_t count,
                                      sg_partition *partition)
{
    uint32_t *numbers = SG_NEW(ctx, arena, uint32_t, count);
    uint32_t *ranked = SG_NEW(ctx, arena, uint32_t, partition->count);
    uint64_t *outsiders = SG_NEW(ctx, arena, uint64_t, partition->count);
    if (arena->status) return arena->status;
    sg_partition_from_labels(count, partition->group_of, numbers);
    for (uint32_t group = 0; group < partition->count; group++) {
        ranked[group] = group;
        outsiders[group] = count;
    }
    for (uint32_t node = 0; node < count; node++)
        outsiders[partition->group_of[node]]--;
    simgraph_status status = sg_sort_by_key(ctx, partition->count, outsiders, ranked);
    if (status) return status;
    for (uint32_t i = 0; i < partition->count; i++)
        numbers[ranked[i]] = i;
    sg_partition_follow(count, (sg_partition){numbers, partition->count}, partition);
    return SIMGRAPH_OK;
}

static simgraph_status check_job(simgraph_context *ctx, const simgraph_cluster_options *options,
                                 uint32_t count)
{
    if (options->cluster_count > count)
        return sg_fail(
            ctx, SIMGRAPH_ERROR_ARGUMENT,
            "%u clusters (" SG_SETTING("clusters") ") are more than the %u nodes to cluster",
                                       options->cluster_count, count);
    /* Most nodes have the default number of matches, but they may have far fewer than a large k. */
    double matches = (double)count * SG_MIN(options->k, DEFAULT_K);
    return sg_memory_require(ctx, matches * LEAST_BYTES_PER_MATCH, "clustering",
                             "lower " SG_SETTING("top") ", or " SG_RAISE_MEMORY);
}

static simgraph_status cluster_nodes(simgraph_context *ctx, sg_arena *arena,
                                     const simgraph_model *model,
                                     const simgraph_cluster_options *options, int type,
                                     uint32_t *clusters, uint32_t *cluster_count,
                                     double *modularity)
{
    uint32_t node_count = model->graph->adjacency.size;
    simgraph_node *nodes = SG_NEW(ctx, arena, simgraph_node, node_count);
    if (!nodes) return arena->status;
    uint32_t count = 0;
    for (simgraph_node node = 0; node < node_count; node++)
        if (sg_graph_has_type(model->graph, node, type)) nodes[count++] = node;
    simgraph_status status = check_job(ctx, options, count);
    if (status) return status;

    clustering self = {.ctx = ctx, .random = {options->seed}, .wanted = options->cluster_count};
    status = sg_affinity_network(ctx, arena, model, type, count, nodes, options->k, &self.network);
    if (status) return status;
    for (uint32_t i = 0; i < count; i++)
        self.isolated += self.network.volumes[i] == 0;
    status = keep_best_attempt(&self, arena);
    if (!status) status = number_by_size(ctx, arena, count, &self.partition);
    if (status) return status;
    double *volumes = SG_NEW(ctx, arena, double, self.partition.count);
    if (!volumes) return arena->status;
    *modularity = sg_cluster_graph_quality(&self.network, 1, self.partition, volumes) /
                  SG_MAX(self.network.total_volume, 1);

    for (simgraph_node node = 0; node < node_count; node++)
        clusters[node] = SIMGRAPH_NO_CLUSTER;
    for (uint32_t i = 0; i < count; i++)
        clusters[nodes[i]] = self.partition.group_of[i];
    *cluster_count = self.partition.count;
    return SIMGRAPH_OK;
}

simgraph_status simgraph_cluster_with_modularity(simgraph_context *ctx, const simgraph_model *model,
                                                 const simgraph_cluster_options *options,
                                                 uint32_t *clusters, uint32_t *count,
                                                 double *modularity)
{
    if (count) *count = 0;
    if (!ctx || !model || !clusters || !count || !modularity) return sg_fail_null(ctx);
    simgraph_cluster_options chosen;
    int type = SG_ANY_TYPE;
    simgraph_status status = sg_copy_options(ctx, options, &chosen, sizeof chosen);
    if (!status) status = sg_graph_find_type(ctx, model->graph, chosen.type, &type);
    if (status) return status;
    if (chosen.k == 0) chosen.k = DEFAULT_K;

    sg_arena scratch = {0};
    status = cluster_nodes(ctx, &scratch, model, &chosen, type, clusters, count, modularity);
    sg_arena_free(&scratch);
    return status;
}

simgraph_status simgraph_cluster(simgraph_context *ctx, const simgraph_model *model,
                                 const simgraph_cluster_options *options, uint32_t *clusters,
                                 uint32_t *count)
{
    double modularity;
    return simgraph_cluster_with_modularity(ctx, model, options, clusters, count, &modularity);
}
