#include "cluster/network.h"

#include <string.h>

sg_partition sg_partition_from_labels(uint32_t count, uint32_t *labels, uint32_t *spare)
{
    memset(spare, 0xff, count * sizeof *spare);
    sg_partition partition = {.group_of = labels};
    for (uint32_t node = 0; node < count; node++) {
        if (spare[labels[node]] == UINT32_MAX) spare[labels[node]] = partition.count++;
        labels[node] = spare[labels[node]];
    }
    return partition;
}

void sg_partition_follow(uint32_t count, sg_partition of_groups, sg_partition *partition)
{
    for (uint32_t node = 0; node < count; node++)
        partition->group_of[node] = of_groups.group_of[partition->group_of[node]];
    partition->count = of_groups.count;
}

/* Lists the nodes group by group. `ends`, all zero, receives where each group's list ends. */
static void list_members(uint32_t node_count, sg_partition partition, uint32_t *ends,
                         uint32_t *members)
{
    for (uint32_t node = 0; node < node_count; node++)
        ends[partition.group_of[node] + 1]++;
    for (uint32_t group = 1; group < partition.count; group++)
        ends[group] += ends[group - 1];
    for (uint32_t node = 0; node < node_count; node++)
        members[ends[partition.group_of[node]]++] = node;
}

simgraph_status sg_cluster_graph_contract(simgraph_context *ctx, sg_arena *arena,
                                          sg_partition partition, sg_cluster_graph *network)
{
    sg_arena scratch = *arena;
    *arena = (sg_arena){0};
    const sg_cluster_graph from = *network;
    uint64_t most =
        SG_MIN(sg_sparse_entries(&from.links), (uint64_t)partition.count * partition.count) + 1;
    uint64_t *offsets = SG_NEW_ZEROED(ctx, arena, uint64_t, (uint64_t)partition.count + 1);
    uint32_t *indices = SG_NEW(ctx, arena, uint32_t, most);
    double *values = SG_NEW(ctx, arena, double, most);
    double *volumes = SG_NEW_ZEROED(ctx, arena, double, partition.count);
    scratch.status = arena->status;
    uint32_t *ends = SG_NEW_ZEROED(ctx, &scratch, uint32_t, (uint64_t)partition.count + 1);
    uint32_t *members = SG_NEW(ctx, &scratch, uint32_t, from.links.size);
    sg_ties ties = sg_ties_new(ctx, &scratch, partition.count);
    simgraph_status status = scratch.status;
    if (!status) list_members(from.links.size, partition, ends, members);

    uint64_t filled = 0;
    for (uint32_t group = 0, member = 0; group < partition.count && !status; group++) {
        for (ties.count = 0; member < ends[group]; member++) {
            volumes[group] += from.volumes[members[member]];
            sg_ties_add(&ties, sg_sparse_row(&from.links, members[member]), partition.group_of);
        }
        for (uint32_t i = 0; i < ties.count; i++) {
            uint32_t other = ties.groups[i];
            indices[filled] = other;
            values[filled] = ties.weights[other];
            filled += other != group;
            ties.weights[other] = 0;
        }
        offsets[group + 1] = filled;
        status = sg_checkpoint(ctx, NULL, 0);
    }
    sg_arena_free(&scratch);
    *network = (sg_cluster_graph){
        {partition.count, offsets, indices, .values = values}, volumes, from.total_volume};
    return status;
}

double sg_cluster_graph_quality(const sg_cluster_graph *network, double resolution,
                                sg_partition partition, double *volumes)
{
    memset(volumes, 0, partition.count * sizeof *volumes);
    double quality = 0;
    for (uint32_t node = 0; node < network->links.size; node++) {
        uint32_t group = partition.group_of[node];
        volumes[group] += network->volumes[node];
        sg_vector links = sg_sparse_row(&network->links, node);
        for (uint32_t i = 0; i < links.count; i++)
            quality +=
                partition.group_of[links.indices[i]] == group ? sg_vector_value(links, i) : 0;
    }
    for (uint32_t group = 0; group < partition.count; group++)
        quality -= resolution * volumes[group] * volumes[group] / SG_MAX(network->total_volume, 1);
    return quality;
}
