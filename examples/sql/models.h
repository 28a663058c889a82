/* The models that a connection keeps for one graph, by measure string, so that only a measure's
 * first use pays for preparing it. Both database extensions use this. */
#ifndef SIMGRAPH_SQL_MODELS_H
#define SIMGRAPH_SQL_MODELS_H

#include <simgraph/simgraph.h>

enum { SQL_KEPT_MODELS = 8 };

typedef struct sql_model {
    char *measure;
    simgraph_model *model;
} sql_model;

/* All zeros is an empty list. */
typedef struct sql_models {
    size_t count;
    sql_model kept[SQL_KEPT_MODELS]; /* the most recently used first */
} sql_models;

/* The measure's model, or NULL if it is not kept. */
simgraph_model *sql_models_find(sql_models *self, const char *measure);

/* Takes over a model, in the place of that measure's, or of the one used longest ago if the list is
 * full. If memory is short, it frees the model and returns false. */
bool sql_models_keep(sql_models *self, const char *measure, simgraph_model *model);

/* Frees all but the `count` models used last. */
void sql_models_trim(sql_models *self, size_t count);

#endif
