/* Greedy merging, in rounds. Each group proposes its best partner: a group that it has links to, or
 * else the next larger one, since groups without links lose least when they are small. A round
 * grants the best proposals, for a fixed share of the surplus. So the rounds are logarithmic in
 * number, and the last merges, which matter most, are made one at a time. */
#include "cluster/merge.h"

#include "base/sort.h"

enum { SURPLUS_PER_PROPOSAL = 4 };

typedef struct merger {
    double penalty;   /* γ / V */
    uint32_t *ranked; /* the groups by volume, and then by the loss of their proposals */
    uint64_t *keys;
    uint32_t *partner_of;
    uint32_t *host_of; /* the group that each has joined, or itself */
    bool *is_host;
} merger;

static simgraph_status propose(simgraph_context *ctx, const merger *self,
                               const sg_cluster_graph *groups)
{
    uint32_t count = groups->links.size;
    for (uint32_t group = 0; group < count; group++) {
        self->ranked[group] = group;
        self->keys[group] = sg_sort_key(groups->volumes[group]);
    }
    simgraph_status status = sg_sort_by_key(ctx, count, self->keys, self->ranked);
    if (status) return status;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t group = self->ranked[i];
        uint32_t partner = self->ranked[i + 1 < count ? i + 1 : 0];
        double cost = self->penalty * groups->volumes[group];
        double least_loss = cost * groups->volumes[partner];
        sg_vector links = sg_sparse_row(&groups->links, group);
        assert(links.values);
        for (uint32_t j = 0; j < links.count; j++) {
            double loss = cost * groups->volumes[links.indices[j]] - links.values[j];
            if (loss >= least_loss) continue;
            least_loss = loss;
            partner = links.indices[j];
        }
        self->partner_of[group] = partner;
        self->keys[i] = sg_sort_key(least_loss);
    }
    return sg_sort_by_key(ctx, count, self->keys, self->ranked);
}

/* A group that has been joined stays where it is, so that no chain of merges forms in one round. */
static sg_partition grant(const merger *self, uint32_t count, uint32_t proposals)
{
    for (uint32_t group = 0; group < count; group++) {
        self->host_of[group] = group;
        self->is_host[group] = false;
    }
    for (uint32_t i = 0; i < proposals; i++) {
        uint32_t group = self->ranked[i];
        if (self->is_host[group]) continue;
        self->host_of[group] = self->host_of[self->partner_of[group]];
        self->is_host[self->host_of[group]] = true;
    }
    return sg_partition_from_labels(count, self->host_of, self->partner_of);
}

simgraph_status sg_merge_groups(simgraph_context *ctx, const sg_cluster_graph *network,
                                double resolution, uint32_t wanted, sg_partition *partition)
{
    sg_arena scratch = {0};
    merger self = {.penalty = resolution / SG_MAX(network->total_volume, 1)};
    self.ranked = SG_NEW(ctx, &scratch, uint32_t, partition->count);
    self.keys = SG_NEW(ctx, &scratch, uint64_t, partition->count);
    self.partner_of = SG_NEW(ctx, &scratch, uint32_t, partition->count);
    self.host_of = SG_NEW(ctx, &scratch, uint32_t, partition->count);
    self.is_host = SG_NEW(ctx, &scratch, bool, partition->count);
    simgraph_status status = scratch.status;

    sg_arena current = {0};
    sg_cluster_graph groups = *network;
    sg_partition merged = *partition;
    while (!status && merged.count > wanted) {
        status = sg_cluster_graph_contract(ctx, &current, merged, &groups);
        if (!status) status = propose(ctx, &self, &groups);
        if (status) break;
        merged = grant(&self, merged.count, (merged.count - wanted - 1) / SURPLUS_PER_PROPOSAL + 1);
        sg_partition_follow(network->links.size, merged, partition);
    }
    sg_arena_free(&current);
    sg_arena_free(&scratch);
    return status;
}
