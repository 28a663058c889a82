/* An event fades by 2^(−age / half-life). Ages and factors come from a table, by the event's
 * position in the timeline. */
#include "learn/history.h"

#include "base/random.h"

#include <math.h>
#include <stdlib.h>

enum { SHORT, MIDDLE, LONG, HALF_LIVES };
static const double half_lives[HALF_LIVES] = {0.004, 0.025, 0.15};
static const float link_half_life = 0.1F;

/* What an event counts at each half-life, by its position in the timeline. */
typedef struct fading {
    sg_timeline timeline;
    float ages[SG_TIMELINE_SIZE + 1];
    float factors[SG_TIMELINE_SIZE + 1][HALF_LIVES];
} fading;

static int by_time(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

void sg_timeline_of(const simgraph_graph *graph, sg_timeline *timeline)
{
    const sg_events *events = &graph->events;
    uint64_t total =
        events->times ? sg_events_start(events, sg_sparse_entries(&graph->adjacency)) : 0;
    timeline->count = (uint32_t)SG_MIN(total, SG_TIMELINE_SIZE);
    for (uint32_t i = 0; i < timeline->count; i++) {
        uint64_t first = total * i / timeline->count;
        uint64_t end = total * (i + 1) / timeline->count;
        timeline->times[i] = events->times[first + sg_mix(i) % (end - first)];
    }
    qsort(timeline->times, timeline->count, sizeof(double), by_time);
}

double sg_timeline_quantile(const sg_timeline *timeline, double share)
{
    uint32_t position = (uint32_t)(share * timeline->count);
    return position < timeline->count ? timeline->times[position] : INFINITY;
}

/* How many times of the sample are no later than this one. */
static uint32_t position_of(const sg_timeline *timeline, double time)
{
    uint32_t position = 0;
    for (uint32_t step = SG_TIMELINE_SIZE; step > 0; step /= 2)
        position +=
            position + step <= timeline->count && timeline->times[position + step - 1] <= time
                ? step
                : 0;
    return position;
}

static void tabulate(const simgraph_graph *graph, fading *self)
{
    const double oldest =
        20; /* in half-lives; older events would only stretch the features' range */
    sg_timeline_of(graph, &self->timeline);
    for (uint32_t position = 0; position <= self->timeline.count; position++) {
        double age = 1 - (double)position / (self->timeline.count + 1);
        self->ages[position] = (float)age;
        for (size_t i = 0; i < HALF_LIVES; i++)
            self->factors[position][i] = (float)exp2(-fmin(age / half_lives[i], oldest));
    }
}

/* The history of one arc, as the profile of a node that has no other. */
static sg_node_features read_arc(const fading *self, const sg_events *events, uint64_t arc)
{
    sg_node_features read = {0};
    uint64_t first = sg_events_start(events, arc);
    for (uint64_t event = first; event < sg_events_start(events, arc + 1); event++) {
        uint32_t position = position_of(&self->timeline, events->times[event]);
        for (size_t i = 0; i < HALF_LIVES; i++)
            read.activity[i] += self->factors[position][i];
        read.last_age = self->ages[position];
        if (event > first) continue;
        read.first_age = self->ages[position];
        read.new_links = self->factors[position][MIDDLE];
    }
    return read;
}

static void add_history(const sg_node_features *arc, sg_node_features *node)
{
    for (size_t i = 0; i < HALF_LIVES; i++)
        node->activity[i] += arc->activity[i];
    node->new_links += arc->new_links;
    node->first_age = SG_MAX(node->first_age, arc->first_age);
    node->last_age = SG_MIN(node->last_age, arc->last_age);
}

simgraph_status sg_history_read(simgraph_context *ctx, sg_arena *arena, const simgraph_graph *graph,
                                sg_node_features *profiles, float **recencies)
{
    enum { ARCS_PER_CHECKPOINT = 1 << 18 };
    const sg_sparse *arcs = &graph->adjacency;
    fading *self = SG_NEW(ctx, arena, fading, 1);
    *recencies = SG_NEW(ctx, arena, float, sg_sparse_entries(arcs));
    if (arena->status) return arena->status;
    tabulate(graph, self);
    for (simgraph_node node = 0; node < arcs->size; node++)
        profiles[node].last_age = 1;

    simgraph_status status = SIMGRAPH_OK;
    for (simgraph_node node = 0; node < arcs->size; node++)
        for (uint64_t arc = arcs->offsets[node]; arc < arcs->offsets[node + 1] && !status; arc++) {
            sg_node_features read = read_arc(self, &graph->events, arc);
            (*recencies)[arc] = exp2f(-read.last_age / link_half_life);
            add_history(&read, &profiles[node]);
            if (graph->directed) {
                add_history(&read, &profiles[arcs->indices[arc]]);
                profiles[node].sent += read.activity[MIDDLE];
            }
            if (arc % ARCS_PER_CHECKPOINT == 0) status = sg_checkpoint(ctx, NULL, 0);
        }
    return status;
}

void sg_history_of_newcomer(uint32_t links, sg_node_features *profile)
{
    for (size_t i = 0; i < HALF_LIVES; i++)
        profile->activity[i] = (float)links;
    profile->sent = profile->new_links = (float)links;
}
