/* Every node starts with a random vector, and in each round moves towards the mean of its
 * neighbours'. The cosine of two nodes' vectors then estimates how much random walks from them
 * overlap: it is a random projection of the diffusion map (Coifman and Lafon, 2006). A component's
 * mean, to which all its vectors tend, is taken out.
 *
 * Rounds overshoot, so that a cycle of r of them spreads as far as r² / 3 steps of a walk (Hafner
 * and others, "FSI schemes", 2016). The long range goes on from where the short one stops. */
#include "learn/positions.h"

#include "base/parallel.h"
#include "base/random.h"

#include <math.h>

enum { NODES_PER_CHUNK = 1024, CYCLES_PER_RANGE = 2 };

typedef struct diffusion {
    const sg_links *links;
    const uint32_t *components;
    sg_position *present;
    sg_position *next; /* until a round fills it, the positions before the present ones */
    float overshoot;
    double *volumes; /* for each component, the sum of its degrees */
} diffusion;

static void normalize(sg_position *position)
{
    const float least_square = 1e-30F;
    float square = sg_squared_distance(position, &(sg_position){0});
    float scale = square > least_square ? 1 / sqrtf(square) : 0;
    for (size_t i = 0; i < SG_POSITION_QUADS; i++)
        position->coordinates[i] *= scale;
}

SG_INLINE sg_position sum_over(const sg_position *positions, size_t stride, sg_link_list links)
{
    sg_position sum = {0};
    for (uint32_t link = 0; link < links.count; link++)
        for (size_t i = 0; i < SG_POSITION_QUADS; i++)
            sum.coordinates[i] += positions[links.neighbors[link] * stride].coordinates[i];
    return sum;
}

void sg_positions_among(const sg_position *positions, sg_link_list links,
                        sg_position found[SG_RANGES])
{
    for (size_t range = 0; range < SG_RANGES; range++) {
        found[range] = sum_over(positions + range, SG_RANGES, links);
        normalize(&found[range]);
    }
}

static void move_nodes(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    const float kept = 0.1F; /* without it, the two sides of a bipartite graph would only swap */
    const diffusion *self = data;
    for (uint64_t node = begin; node < end; node++) {
        sg_link_list links = sg_links_of(self->links, (simgraph_node)node);
        sg_position sum = sum_over(self->present, 1, links);
        float share = (1 - kept) / (float)SG_MAX(links.count, 1);
        for (size_t i = 0; i < SG_POSITION_QUADS; i++) {
            sg_quad *before = &self->next[node].coordinates[i];
            sg_quad moved = kept * self->present[node].coordinates[i] + share * sum.coordinates[i];
            *before += self->overshoot * (moved - *before);
        }
    }
}

/* Subtracts each component's mean, in which a node counts by its degree. `next` is free for it. */
static void center(const diffusion *self)
{
    uint32_t nodes = self->links->node_count;
    sg_position *means = self->next;
    memset(means, 0, nodes * sizeof *means);
    for (simgraph_node node = 0; node < nodes; node++) {
        uint32_t component = self->components[node];
        float share =
            (float)(sg_links_degree(self->links, node) / SG_MAX(self->volumes[component], 1));
        for (size_t i = 0; i < SG_POSITION_QUADS; i++)
            means[component].coordinates[i] += share * self->present[node].coordinates[i];
    }
    for (simgraph_node node = 0; node < nodes; node++)
        for (size_t i = 0; i < SG_POSITION_QUADS; i++)
            self->present[node].coordinates[i] -= means[self->components[node]].coordinates[i];
}

static void scatter(const diffusion *self, uint64_t seed)
{
    sg_random random = {seed};
    for (simgraph_node node = 0; node < self->links->node_count; node++) {
        uint32_t degree = sg_links_degree(self->links, node);
        self->volumes[self->components[node]] += degree;
        float size = degree ? 1 / sqrtf((float)degree) : 0;
        uint64_t signs = sg_random_bits(&random);
        for (size_t i = 0; i < SG_POSITION_QUADS; i++)
            for (int lane = 0; lane < 4; lane++, signs >>= 1)
                self->present[node].coordinates[i][lane] = (float)(signs & 1) * 2 * size - size;
    }
}

/* A large graph gets a shorter long range, which bounds the time. */
static uint32_t rounds_per_cycle(const sg_links *links, size_t range)
{
    const uint64_t short_rounds = 4;
    const uint64_t fewest = 6;
    const uint64_t most = 20;
    const uint64_t links_per_cycle = 4000000;
    uint64_t affordable = links_per_cycle / (links->offsets[links->node_count] + 1);
    return (uint32_t)(range == 0 ? short_rounds : SG_MIN(SG_MAX(affordable, fewest), most));
}

static simgraph_status run_cycle(simgraph_context *ctx, diffusion *self, uint32_t rounds)
{
    uint32_t nodes = self->links->node_count;
    sg_loop loop = {.count = nodes,
                    .grain = NODES_PER_CHUNK,
                    .workers = sg_workers(ctx, (double)self->links->offsets[nodes]),
                    .body = move_nodes,
                    .data = self};
    memcpy(self->next, self->present, nodes * sizeof(sg_position));
    simgraph_status status = SIMGRAPH_OK;
    for (uint32_t round = 0; round < rounds && !status; round++) {
        self->overshoot = (float)(4 * round + 2) / (float)(2 * round + 3);
        status = sg_parallel_for(ctx, loop);
        sg_position *moved = self->next;
        self->next = self->present;
        self->present = moved;
    }
    return status;
}

static simgraph_status diffuse(simgraph_context *ctx, diffusion *self, sg_position *positions)
{
    for (size_t range = 0; range < SG_RANGES; range++) {
        for (int cycle = 0; cycle < CYCLES_PER_RANGE; cycle++) {
            simgraph_status status = run_cycle(ctx, self, rounds_per_cycle(self->links, range));
            if (status) return status;
        }
        center(self);
        for (size_t node = 0; node < self->links->node_count; node++) {
            positions[node * SG_RANGES + range] = self->present[node];
            normalize(&positions[node * SG_RANGES + range]);
        }
    }
    return SIMGRAPH_OK;
}

simgraph_status sg_positions_find(simgraph_context *ctx, const sg_links *links,
                                  const uint32_t *components, uint64_t seed, sg_position *positions)
{
    sg_arena scratch = {0};
    diffusion self = {.links = links, .components = components};
    self.present = SG_NEW(ctx, &scratch, sg_position, links->node_count);
    self.next = SG_NEW(ctx, &scratch, sg_position, links->node_count);
    self.volumes = SG_NEW_ZEROED(ctx, &scratch, double, links->node_count);
    simgraph_status status = scratch.status;
    if (!status) {
        scatter(&self, seed);
        status = diffuse(ctx, &self, positions);
    }
    sg_arena_free(&scratch);
    return status;
}
