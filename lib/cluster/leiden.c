/* The Leiden method of Traag, Waltman and van Eck, with greedy refinement.
 *
 * 1. Move single nodes between groups for as long as that raises the modularity.
 * 2. Within each group, gather the nodes into connected parts.
 * 3. Contract each part to a node, which starts in its group, and repeat on that smaller network.
 *
 * Contracting parts, and not whole groups, lets a later round take a badly joined group apart. */
#include "cluster/leiden.h"

#include <string.h>

enum { SHUFFLED_RUNS = 4096, MOVES_PER_CHECK = 1 << 14 };

/* A move must gain this share of the node's volume, so that rounding cannot make moves cycle. */
static const double least_gain = 1e-9;

/* Arrays are sized for the first, largest network. */
typedef struct search {
    simgraph_context *ctx;
    sg_random *random;
    double penalty; /* γ / V */
    sg_ties ties;
    double *volumes;  /* for each group */
    uint32_t *sizes;  /* for each group */
    uint32_t *unused; /* a stack of the empty groups */
    uint32_t unused_count;
    uint32_t *queue;
    bool *queued;
} search;

static search new_search(simgraph_context *ctx, sg_arena *arena, const sg_cluster_graph *network,
                         double resolution, sg_random *random)
{
    uint32_t count = network->links.size;
    search self = {.ctx = ctx,
                   .random = random,
                   .penalty = resolution / SG_MAX(network->total_volume, 1),
                   .ties = sg_ties_new(ctx, arena, count)};
    self.volumes = SG_NEW(ctx, arena, double, count);
    self.sizes = SG_NEW(ctx, arena, uint32_t, count);
    self.unused = SG_NEW(ctx, arena, uint32_t, count);
    self.queue = SG_NEW(ctx, arena, uint32_t, count);
    self.queued = SG_NEW(ctx, arena, bool, count);
    return self;
}

/* Queues all nodes in random order. A large network is shuffled in runs of consecutive nodes, whose
 * links are read from memory in sequence. */
static void shuffle_nodes(search *self, uint32_t count)
{
    uint32_t length = count / SHUFFLED_RUNS + 1;
    uint32_t run_count = (count + length - 1) / length;
    uint32_t *runs = self->unused;
    for (uint32_t run = 0; run < run_count; run++) {
        uint64_t place = sg_random_below(self->random, (uint64_t)run + 1);
        runs[run] = run;
        runs[run] = runs[place];
        runs[place] = run;
    }
    uint32_t queued = 0;
    for (uint32_t run = 0; run < run_count; run++)
        for (uint32_t node = runs[run] * length, i = 0; i < length && node < count; i++)
            self->queue[queued++] = node++;
}

static void measure_groups(search *self, const sg_cluster_graph *network, const uint32_t *group_of)
{
    uint32_t count = network->links.size;
    memset(self->volumes, 0, count * sizeof *self->volumes);
    memset(self->sizes, 0, count * sizeof *self->sizes);
    for (uint32_t node = 0; node < count; node++) {
        self->volumes[group_of[node]] += network->volumes[node];
        self->sizes[group_of[node]]++;
    }
    self->unused_count = 0;
    for (uint32_t group = 0; group < count; group++)
        if (self->sizes[group] == 0) self->unused[self->unused_count++] = group;
}

static void move_node(search *self, uint32_t *group_of, uint32_t node, double volume, uint32_t to)
{
    uint32_t from = group_of[node];
    self->volumes[from] -= volume;
    self->volumes[to] += volume;
    self->sizes[from]--;
    self->sizes[to]++;
    group_of[node] = to;
}

/* The group where a node gains most: its own, a neighbour's or, if allowed, an empty one. */
static uint32_t best_group(search *self, sg_vector links, double volume, uint32_t own,
                           const uint32_t *group_of, bool may_found)
{
    sg_ties ties = self->ties;
    sg_ties_add(&ties, links, group_of);
    double cost = self->penalty * volume;
    uint32_t best = own;
    double best_gain =
        ties.weights[own] - cost * (self->volumes[own] - volume) + least_gain * volume;
    for (uint32_t i = 0; i < ties.count; i++) {
        uint32_t group = ties.groups[i];
        double gain = ties.weights[group] - cost * self->volumes[group];
        ties.weights[group] = 0;
        best = gain > best_gain ? group : best;
        best_gain = SG_MAX(gain, best_gain);
    }
    return may_found && best_gain < 0 ? self->unused[--self->unused_count] : best;
}

/* Step 1. After a move, only the node's neighbours in other groups need another look. */
static simgraph_status move_nodes(search *self, const sg_cluster_graph *network, uint32_t *group_of,
                                  bool keep_count)
{
    uint32_t count = network->links.size;
    shuffle_nodes(self, count);
    measure_groups(self, network, group_of);
    memset(self->queued, true, count * sizeof *self->queued);
    uint32_t head = 0;
    uint32_t tail = 0;
    for (uint64_t waiting = count, visits = 1; waiting; waiting--, visits++) {
        if (visits % MOVES_PER_CHECK == 0 && sg_cancel_pending(self->ctx)) break;
        uint32_t node = self->queue[head];
        head = head + 1 < count ? head + 1 : 0;
        self->queued[node] = false;
        uint32_t own = group_of[node];
        if (keep_count && self->sizes[own] == 1) continue;
        sg_vector links = sg_sparse_row(&network->links, node);
        uint32_t best = best_group(self, links, network->volumes[node], own, group_of, !keep_count);
        if (best == own) continue;

        move_node(self, group_of, node, network->volumes[node], best);
        if (self->sizes[own] == 0) self->unused[self->unused_count++] = own;
        for (uint32_t i = 0; i < links.count; i++) {
            uint32_t neighbor = links.indices[i];
            bool stirred = !self->queued[neighbor] & (group_of[neighbor] != best);
            self->queue[tail] = neighbor; /* a free place, since `node` itself is not queued */
            self->queued[neighbor] |= stirred;
            waiting += stirred;
            tail += stirred;
            tail = tail < count ? tail : 0;
        }
    }
    return sg_checkpoint(self->ctx, NULL, 0);
}

/* Step 2. Each node that is still alone joins the part of its own group where it gains most. A
 * part has the number of its first node, which never leaves, so that also gives its group. */
static void gather_parts(search *self, const sg_cluster_graph *network, const uint32_t *group_of,
                         uint32_t *part_of)
{
    uint32_t count = network->links.size;
    for (uint32_t node = 0; node < count; node++)
        part_of[node] = node;
    shuffle_nodes(self, count);
    measure_groups(self, network, part_of);
    for (uint32_t turn = 0; turn < count; turn++) {
        uint32_t node = self->queue[turn];
        if (self->sizes[node] > 1) continue;
        sg_ties ties = self->ties;
        sg_ties_add(&ties, sg_sparse_row(&network->links, node), part_of);
        double cost = self->penalty * network->volumes[node];
        uint32_t best = node;
        double best_gain = 0;
        for (uint32_t i = 0; i < ties.count; i++) {
            uint32_t part = ties.groups[i];
            double gain = ties.weights[part] - cost * self->volumes[part];
            gain = group_of[part] == group_of[node] ? gain : 0;
            ties.weights[part] = 0;
            best = gain > best_gain ? part : best;
            best_gain = SG_MAX(gain, best_gain);
        }
        move_node(self, part_of, node, network->volumes[node], best);
    }
}

/* `group_of` starts as the first partition and is used up. `result` ends as each node's node in the
 * last, smallest network. */
static simgraph_status climb(search *self, sg_cluster_graph network, uint32_t *group_of,
                             uint32_t *part_of, sg_partition *result)
{
    uint32_t node_count = network.links.size;
    for (uint32_t node = 0; node < node_count; node++)
        result->group_of[node] = node;
    sg_arena current = {0};
    simgraph_status status = SIMGRAPH_OK;
    while (!status) {
        uint32_t count = network.links.size;
        result->count = count;
        status = move_nodes(self, &network, group_of, false);
        if (status) break;
        gather_parts(self, &network, group_of, part_of);
        sg_partition parts = sg_partition_from_labels(count, part_of, self->queue);
        if (parts.count == count) break;

        sg_partition_follow(node_count, parts, result);
        /* Numbered in order of first node, no part is above its nodes, nor a group above its parts.
         */
        sg_partition_from_labels(count, group_of, self->queue);
        for (uint32_t node = 0; node < count; node++)
            group_of[part_of[node]] = group_of[node];
        status = sg_cluster_graph_contract(self->ctx, &current, parts, &network);
    }
    sg_arena_free(&current);
    return status;
}

simgraph_status sg_leiden_pass(simgraph_context *ctx, const sg_cluster_graph *network,
                               double resolution, sg_random *random, sg_partition *partition)
{
    uint32_t count = network->links.size;
    sg_arena scratch = {0};
    search self = new_search(ctx, &scratch, network, resolution, random);
    uint32_t *group_of = SG_NEW(ctx, &scratch, uint32_t, count);
    uint32_t *part_of = SG_NEW(ctx, &scratch, uint32_t, count);
    simgraph_status status = scratch.status;
    if (!status) {
        memcpy(group_of, partition->group_of, count * sizeof *group_of);
        status = climb(&self, *network, group_of, part_of, partition);
    }
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_leiden_polish(simgraph_context *ctx, const sg_cluster_graph *network,
                                 double resolution, sg_random *random, sg_partition partition)
{
    sg_arena scratch = {0};
    search self = new_search(ctx, &scratch, network, resolution, random);
    simgraph_status status = scratch.status;
    if (!status) status = move_nodes(&self, network, partition.group_of, true);
    sg_arena_free(&scratch);
    return status;
}
