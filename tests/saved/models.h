/* What the tests of saved models share. */
#ifndef TESTS_SAVED_MODELS_H
#define TESTS_SAVED_MODELS_H

#include "saved/format.h"
#include "support/support.h"

/* The caller frees the bytes. */
typedef struct model_bytes {
    char *bytes;
    size_t size;
} model_bytes;

/* A sink. */
bool append_bytes(void *user, const void *bytes, size_t count);

model_bytes save_model(const simgraph_model *model);
simgraph_status load_model(const simgraph_graph *graph, model_bytes file, simgraph_model **model);

/* An array in a file, which must have it. `entry` may be NULL. */
void *find_array(model_bytes file, const char *name, sg_array_entry *entry);

/* Users and items, with weights. */
simgraph_graph *ratings_graph(uint32_t users, uint32_t items, uint32_t ratings);

/* Every node's ranking, a few pairs and last its row, from one query each. The caller frees the
 * numbers. */
double *all_answers(const simgraph_model *model, size_t *count);
void assert_same_answers(const simgraph_model *model, const simgraph_model *other);

#endif
