/* A linear model's state: the maps that its queries have needed so far. */
#ifndef SG_MEASURES_LINEAR_MAPS_H
#define SG_MEASURES_LINEAR_MAPS_H

#include "measures/linear/linear.h"

typedef struct sg_linear_state {
    const sg_linear_methods *methods;
    sg_model_methods queries;
    simgraph_graph *typed; /* the model's graph, with its sides as types */
    sg_sparse matrix;      /* A */
    sg_sparse transpose;
    sg_linear_map *maps;   /* a list, which grows under the model's lock */
    simgraph_model *donor; /* kept alive for what the maps borrow from it; or NULL */
} sg_linear_state;

static inline const simgraph_graph *sg_linear_graph(const simgraph_model *model)
{
    return ((const sg_linear_state *)model->state)->typed;
}

/* A node's type, where a graph without types has the one type SG_ANY_TYPE. */
static inline int sg_linear_type(const simgraph_graph *graph, simgraph_node node)
{
    return graph->nodes.type_count ? graph->nodes.types[node] : SG_ANY_TYPE;
}

/* Finds or makes the map for a pair of types. It is NULL if no link joins them. */
simgraph_status sg_linear_map_for(simgraph_context *ctx, const simgraph_model *model,
                                  int source_type, int target_type, const sg_linear_map **map);

/* The model's `prepare`, `save` and `load`, for the maps of all pairs of types that links join. */
simgraph_status sg_linear_make_maps(simgraph_context *ctx, const simgraph_model *model);
void sg_linear_save(const sg_folder *folder, const simgraph_model *model);
simgraph_status sg_linear_load(const sg_folder *folder, simgraph_model *model);

/* Fails unless the memory for a map of this size is there. */
simgraph_status sg_linear_require(simgraph_context *ctx, const simgraph_model *model,
                                  sg_extent extent);

static inline sg_extent sg_interactions_extent(const sg_interactions *interactions)
{
    const sg_sparse *rows = &interactions->sources.matrix;
    return (sg_extent){rows->size, interactions->targets.matrix.size,
                       (double)sg_sparse_entries(rows)};
}

#endif
