/* Models: a graph and a measure, prepared to answer queries.
 *
 * A measure is one string, "name" or "name:key=value,key=value", such as "ra1:threshold=33". */
#ifndef SIMGRAPH_MODEL_H
#define SIMGRAPH_MODEL_H

#include <simgraph/catalog.h>
#include <simgraph/graph.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct simgraph_model simgraph_model;

/* A parameter given as numbers: one, or one for each node. This struct will not grow. */
typedef struct simgraph_setting {
    const char *name;
    const double *values;
    uint64_t count;
} simgraph_setting;

/* Makes a model, which keeps its graph alive. A local measure takes time linear in the graph. A
 * global one may leave its heavy work to the first query that needs it, and keeps the result. */
SIMGRAPH_API simgraph_status simgraph_model_new(simgraph_context *ctx, const simgraph_graph *graph,
                                                const char *measure, simgraph_model **model);

/* The same, with settings that add to the string's parameters or replace them. */
SIMGRAPH_API simgraph_status simgraph_model_new_with_settings(simgraph_context *ctx,
                                                              const simgraph_graph *graph,
                                                              const char *measure, uint32_t count,
                                                              const simgraph_setting *settings,
                                                              simgraph_model **model);

/* Gives up the caller's hold on a model. Its cursors keep it alive for as long as they need it. */
SIMGRAPH_API void simgraph_model_free(simgraph_model *model);

/* The model's graph and catalogue entry. The caller frees neither. */
SIMGRAPH_API const simgraph_graph *simgraph_model_graph(const simgraph_model *model);
SIMGRAPH_API const simgraph_measure *simgraph_model_measure(const simgraph_model *model);

/* The canonical measure string that makes this model again, but for settings that are arrays. It
 * lives as long as the model. */
SIMGRAPH_API const char *simgraph_model_description(const simgraph_model *model);

/* One line on what the model learned or chose, or NULL if it did neither. It lives as long as the
 * model. Its wording is for people, and may change. */
SIMGRAPH_API const char *simgraph_model_report(const simgraph_model *model);

/* Reads a numeric parameter as the model uses it: given, default or derived, such as the
 * "threshold" that Markov's bound gave. A choice reads as its position from 0 in the parameter's
 * `choices`, and a type as its position among the graph's types. A numeric parameter that was
 * given as a word, such as low=log, has no number. */
SIMGRAPH_API simgraph_status simgraph_model_number(simgraph_context *ctx,
                                                   const simgraph_model *model, const char *name,
                                                   double *value);

/* Reads the node coordinates of a measure that has them, such as commute-pca. The array has
 * `dimensions` numbers for each node in turn, and lives as long as the model. */
SIMGRAPH_API simgraph_status simgraph_model_embedding(simgraph_context *ctx,
                                                      const simgraph_model *model,
                                                      uint32_t *dimensions,
                                                      const double **coordinates);

#ifdef __cplusplus
}
#endif

#endif
