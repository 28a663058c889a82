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

model_bytes save_model(const simgraph_model *model);
simgraph_status load_model(const simgraph_graph *graph, model_bytes file, simgraph_model **model);

/* Gives a changed file the right checksum. */
void mend_checksum(model_bytes file);

/* An array in a file, which must have it. */
void *find_array(model_bytes file, const char *name, uint64_t *count);

/* Every node's row, ranking and a few pairs, from one query each. The caller frees the numbers. */
double *all_answers(const simgraph_model *model, size_t *count);
void assert_same_answers(const simgraph_model *model, const simgraph_model *other);

#endif
