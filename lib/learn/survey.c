/* A node's profile comes from its own list of links, so a newcomer's is found in the same way. */
#include "learn/survey.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "learn/history.h"

enum { NODES_PER_CHUNK = 512 };

/* The clustering of a node is estimated from this many neighbours, and as many links of each. */
enum { CLUSTERING_SAMPLE = 24 };

typedef struct profiling {
    const sg_links *links;
    sg_node_features *profiles;
    bool *marks; /* one for each worker and node, all false between nodes */
} profiling;

/* The step that takes an even sample of a list. */
static uint32_t sample_stride(uint32_t count)
{
    return (count + CLUSTERING_SAMPLE - 1) / CLUSTERING_SAMPLE;
}

static float clustering(const sg_links *links, sg_link_list own, bool *marks)
{
    if (own.count < 2) return 0;
    for (uint32_t i = 0; i < own.count; i++)
        marks[own.neighbors[i]] = true;
    uint32_t sampled = 0;
    uint64_t closed = 0;
    for (uint32_t i = 0; i < own.count; i += sample_stride(own.count), sampled++) {
        sg_link_list other = sg_links_of(links, own.neighbors[i]);
        uint32_t stride = sample_stride(other.count);
        for (uint32_t j = stride / 2; j < other.count; j += stride)
            closed += (uint64_t)stride * marks[other.neighbors[j]];
    }
    for (uint32_t i = 0; i < own.count; i++)
        marks[own.neighbors[i]] = false;
    return (float)closed / (float)sampled / (float)(own.count - 1);
}

/* Fills all of a blank profile but its component and its times. */
static void describe_node(const sg_links *links, sg_link_list own, bool *marks,
                          sg_node_features *profile)
{
    for (uint32_t i = 0; i < own.count; i++) {
        float degree = (float)SG_MAX(sg_links_degree(links, own.neighbors[i]), 1);
        profile->neighbor_degree += degree / (float)own.count;
        profile->neighbor_share += 1 / degree;
        if (own.values) profile->strength += own.values[i].strength;
        if (!own.directions) continue;
        profile->in_degree += (float)(own.directions[i] != SG_LINK_OUT);
        profile->out_degree += (float)(own.directions[i] != SG_LINK_IN);
        profile->mutual_degree += (float)(own.directions[i] == (SG_LINK_OUT | SG_LINK_IN));
    }
    profile->degree = (float)own.count;
    profile->clustering = clustering(links, own, marks);
}

static void describe_nodes(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const profiling *self = data;
    bool *marks = self->marks + (size_t)worker * self->links->node_count;
    for (uint64_t node = begin; node < end; node++)
        describe_node(self->links, sg_links_of(self->links, (simgraph_node)node), marks,
                      &self->profiles[node]);
}

static simgraph_status fill_profiles(simgraph_context *ctx, sg_arena *scratch,
                                     const sg_survey *survey, sg_node_features *profiles)
{
    uint32_t nodes = survey->links.node_count;
    uint32_t workers = sg_workers(ctx, (double)survey->links.offsets[nodes] * CLUSTERING_SAMPLE);
    uint32_t *sizes = SG_NEW_ZEROED(ctx, scratch, uint32_t, nodes);
    profiling self = {&survey->links, profiles,
                      SG_NEW_ZEROED(ctx, scratch, bool, (uint64_t)workers *nodes)};
    if (scratch->status) return scratch->status;
    for (simgraph_node node = 0; node < nodes; node++)
        sizes[survey->components[node]]++;
    for (simgraph_node node = 0; node < nodes; node++)
        profiles[node].component_size = (float)sizes[survey->components[node]];
    return sg_parallel_for(ctx, (sg_loop){.count = nodes,
                                          .grain = NODES_PER_CHUNK,
                                          .workers = workers,
                                          .body = describe_nodes,
                                          .data = &self});
}

/* How likely a node is to gain a link from anyone at all, up to a factor. */
static float popularity(const sg_survey *survey, const sg_node_features *profile)
{
    if (survey->timed) return profile->new_links;
    return survey->graph->directed ? profile->in_degree : profile->degree;
}

static simgraph_status list_popular(simgraph_context *ctx, sg_arena *scratch, sg_survey *survey,
                                    simgraph_node *order)
{
    uint32_t nodes = survey->links.node_count;
    uint64_t *keys = SG_NEW(ctx, scratch, uint64_t, nodes);
    if (!keys) return scratch->status;
    sg_popular *popular = &survey->popular;
    for (simgraph_node node = 0; node < nodes; node++) {
        uint8_t type = sg_survey_type(survey, node);
        keys[node] =
            (uint64_t)type << 32 | ~sg_float_bits(popularity(survey, &survey->profiles[node]));
        order[node] = node;
        popular->starts[type + 1]++;
    }
    for (size_t type = 0; type < SG_MAX_TYPES; type++)
        popular->starts[type + 1] += popular->starts[type];
    popular->nodes = order;
    return sg_sort_by_key(ctx, nodes, keys, order);
}

/* Finds the components and the links. With times, that starts the profiles. */
static simgraph_status start_survey(simgraph_context *ctx, sg_arena *arena, sg_arena *scratch,
                                    sg_node_features *profiles, sg_survey *survey)
{
    const simgraph_graph *graph = survey->graph;
    uint32_t *components = SG_NEW(ctx, arena, uint32_t, graph->adjacency.size);
    if (!components) return arena->status;
    sg_sparse_components(&graph->adjacency, components);
    survey->components = components;
    float *recencies = NULL;
    simgraph_status status = SIMGRAPH_OK;
    if (survey->timed) status = sg_history_read(ctx, scratch, graph, profiles, &recencies);
    return status ? status : sg_links_new(ctx, arena, graph, recencies, &survey->links);
}

simgraph_status sg_survey_new(simgraph_context *ctx, sg_arena *arena, const simgraph_graph *graph,
                              bool timed, uint64_t seed, sg_survey *survey)
{
    uint32_t nodes = graph->adjacency.size;
    sg_node_features *profiles = SG_NEW_ZEROED(ctx, arena, sg_node_features, nodes);
    sg_position *positions = SG_NEW(ctx, arena, sg_position, (uint64_t)nodes * SG_RANGES);
    simgraph_node *order = SG_NEW(ctx, arena, simgraph_node, nodes);
    if (arena->status) return arena->status;
    *survey = (sg_survey){.graph = graph,
                          .timed = timed && graph->events.times,
                          .profiles = profiles,
                          .positions = positions};
    sg_arena scratch = {0};
    simgraph_status status = start_survey(ctx, arena, &scratch, profiles, survey);
    if (!status) status = fill_profiles(ctx, &scratch, survey, profiles);
    if (!status) status = list_popular(ctx, &scratch, survey, order);
    sg_arena_free(&scratch);
    return status ? status
                  : sg_positions_find(ctx, &survey->links, survey->components, seed, positions);
}

enum {
    PROFILE_FLOATS = sizeof(sg_node_features) / sizeof(float),
    POSITION_FLOATS = SG_RANGES * sizeof(sg_position) / sizeof(float)
};

void sg_survey_save(const sg_folder *folder, const sg_survey *survey)
{
    uint64_t nodes = survey->links.node_count;
    SG_SAVE(folder, "profiles", (const float *)survey->profiles, nodes * PROFILE_FLOATS);
    SG_SAVE(folder, "positions", (const float *)survey->positions, nodes * POSITION_FLOATS);
}

simgraph_status sg_survey_load(const sg_folder *folder, sg_arena *arena,
                               const simgraph_graph *graph, bool timed, sg_survey *survey)
{
    simgraph_context *ctx = folder->ctx;
    uint64_t nodes = graph->adjacency.size;
    *survey = (sg_survey){
        .graph = graph,
        .timed = timed,
        .profiles = sg_load_array(folder, "profiles", SG_ITEM_FLOAT, nodes * PROFILE_FLOATS),
        .positions = sg_load_array(folder, "positions", SG_ITEM_FLOAT, nodes * POSITION_FLOATS)};
    if (sg_folder_status(folder)) return sg_folder_status(folder);
    simgraph_node *order = SG_NEW(ctx, arena, simgraph_node, nodes);
    if (!order) return arena->status;
    sg_arena scratch = {0};
    sg_node_features *unused = SG_NEW_ZEROED(ctx, &scratch, sg_node_features, timed ? nodes : 0);
    simgraph_status status = scratch.status;
    if (!status) status = start_survey(ctx, arena, &scratch, unused, survey);
    if (!status) status = list_popular(ctx, &scratch, survey, order);
    sg_arena_free(&scratch);
    return status;
}

sg_origin sg_origin_of_node(const sg_survey *survey, simgraph_node node)
{
    sg_origin origin = {.source = sg_source_of(survey->graph, node),
                        .type = sg_survey_type(survey, node),
                        .links = sg_links_of(&survey->links, node),
                        .profile = survey->profiles[node],
                        .component = survey->components[node]};
    memcpy(origin.positions, &survey->positions[(size_t)node * SG_RANGES], sizeof origin.positions);
    return origin;
}

/* A newcomer is counted into the largest component that it links to. */
static void join_component(const sg_survey *survey, sg_origin *origin)
{
    origin->component = UINT32_MAX;
    origin->profile.component_size = 1;
    for (uint32_t i = 0; i < origin->links.count; i++) {
        simgraph_node neighbor = origin->links.neighbors[i];
        float size = survey->profiles[neighbor].component_size + 1;
        if (size <= origin->profile.component_size) continue;
        origin->profile.component_size = size;
        origin->component = survey->components[neighbor];
    }
}

simgraph_status sg_origin_of_newcomer(simgraph_context *ctx, sg_arena *arena,
                                      const sg_survey *survey, sg_vector links, int type,
                                      sg_origin *origin)
{
    const sg_links *all = &survey->links;
    uint8_t *directions = all->directions ? SG_NEW(ctx, arena, uint8_t, links.count) : NULL;
    sg_link_values *values = all->values ? SG_NEW(ctx, arena, sg_link_values, links.count) : NULL;
    bool *marks = SG_NEW_ZEROED(ctx, arena, bool, all->node_count);
    if (arena->status) return arena->status;
    if (type == SG_ANY_TYPE && links.count && sg_survey_type_count(survey) == 2 &&
        !sg_graph_links_within_a_type(survey->graph))
        type = !sg_survey_type(survey, links.indices[0]);
    if (directions) memset(directions, SG_LINK_OUT, links.count);
    for (uint32_t i = 0; values && i < links.count; i++) {
        double weight = links.values ? links.values[i] : all->usual_weight;
        values[i] = (sg_link_values){sg_link_strength(all, weight), survey->timed};
    }

    *origin = (sg_origin){.source = {SIMGRAPH_NO_NODE, links},
                          .type = type,
                          .links = {links.count, links.indices, directions, values}};
    describe_node(all, origin->links, marks, &origin->profile);
    if (survey->timed) sg_history_of_newcomer(links.count, &origin->profile);
    join_component(survey, origin);
    sg_positions_among(survey->positions, origin->links, origin->positions);
    return SIMGRAPH_OK;
}
