/* A survey of one graph: all that the features of its pairs need, found once. */
#ifndef SG_LEARN_SURVEY_H
#define SG_LEARN_SURVEY_H

#include "learn/positions.h"
#include "model/archive.h"
#include "model/filter.h"

/* The nodes of each type, the most popular first. A graph without types has one such list. */
typedef struct sg_popular {
    uint32_t starts[SG_MAX_TYPES + 1];
    const simgraph_node *nodes;
} sg_popular;

typedef struct sg_survey {
    const simgraph_graph *graph; /* borrowed */
    bool timed;                  /* the features of time are in use */
    sg_links links;
    const sg_node_features *profiles;
    const uint32_t *components;
    const sg_position *positions;
    sg_popular popular;
} sg_survey;

/* The source of a row, which is a node or a newcomer. */
typedef struct sg_origin {
    sg_source source;
    int type; /* 0 on a graph without types; SG_ANY_TYPE for a newcomer of no stated type */
    sg_link_list links;
    sg_node_features profile;
    uint32_t component;
    sg_position positions[SG_RANGES];
} sg_origin;

simgraph_status sg_survey_new(simgraph_context *ctx, sg_arena *arena, const simgraph_graph *graph,
                              bool timed, uint64_t seed, sg_survey *survey);

/* Profiles and positions are saved, and the lists of links are made again. */
void sg_survey_save(const sg_folder *folder, const sg_survey *survey);
simgraph_status sg_survey_load(const sg_folder *folder, sg_arena *arena,
                               const simgraph_graph *graph, bool timed, sg_survey *survey);

sg_origin sg_origin_of_node(const sg_survey *survey, simgraph_node node);

/* A newcomer's links are arcs that leave it, and have just been made. */
simgraph_status sg_origin_of_newcomer(simgraph_context *ctx, sg_arena *arena,
                                      const sg_survey *survey, sg_vector links, int type,
                                      sg_origin *origin);

static inline uint32_t sg_survey_type_count(const sg_survey *survey)
{
    return SG_MAX(survey->graph->nodes.type_count, 1);
}

static inline uint8_t sg_survey_type(const sg_survey *survey, simgraph_node node)
{
    return survey->graph->nodes.types ? survey->graph->nodes.types[node] : 0;
}

/* Whether the graph has any link from a source's type to another. If not, the chance of one is 0.
 */
static inline bool sg_types_link(const sg_survey *survey, int from, uint32_t to)
{
    uint32_t count = survey->graph->nodes.type_count;
    return count == 0 || from == SG_ANY_TYPE ||
           survey->graph->type_links[(uint32_t)from * count + to];
}

static inline bool sg_may_link(const sg_survey *survey, const sg_origin *origin,
                               simgraph_node target)
{
    return target != origin->source.id &&
           sg_types_link(survey, origin->type, sg_survey_type(survey, target));
}

#endif
