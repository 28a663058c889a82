/* What most tests need: cmocka, a context, and small graphs with their dense matrices. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <simgraph/simgraph.h>
#include <stdarg.h>

#include <cmocka.h>

/* The context of the running test program; pass these two to cmocka_run_group_tests. */
extern simgraph_context *ctx;
int open_context(void **state);
int close_context(void **state); /* fails if the library still holds memory */

#define assert_ok(call) check_status(call, SIMGRAPH_OK, "", __FILE__, __LINE__)
#define assert_fails(call, status, message_part) \
    check_status(call, status, message_part, __FILE__, __LINE__)
void check_status(simgraph_status actual, simgraph_status expected, const char *message_part,
                  const char *file, int line);

/* The context's message with each setting spelt "--name value", valid until the next call. */
const char *error_with_options(const simgraph_context *context);

/* |actual - expected| <= relative × |expected| + absolute, or both the same infinity. */
#define assert_close(actual, expected, relative, absolute) \
    check_close(actual, expected, relative, absolute, __FILE__, __LINE__)
void check_close(double actual, double expected, double relative, double absolute, const char *file,
                 int line);

/* The path of a real data file, valid until the next call. A program of such tests starts with
 * `if (!have_data()) return SKIPPED;`, since the folder comes from the SIMGRAPH_DATA setting. */
enum { SKIPPED = 77 };
bool have_data(void);
const char *data_path(const char *name);

typedef struct graph_shape {
    uint64_t seed;
    uint32_t nodes;
    uint32_t edges; /* drawn at random, so some are loops or repeats */
    uint32_t hubs;  /* nodes that also link to about half of their part */
    uint32_t parts; /* no edge joins two parts; 0 means 1 */
    bool directed;
    bool weighted;
    bool whole_weights; /* weights from 1 to 3, which makes ties */
} graph_shape;

/* A graph, and its adjacency matrix built apart from the library: matrix[u * nodes + v]. */
typedef struct sample_graph {
    simgraph_graph *graph;
    uint32_t nodes;
    double *matrix;
} sample_graph;

sample_graph random_graph(graph_shape shape);
void free_sample(sample_graph *sample);

simgraph_model *new_model(const simgraph_graph *graph, const char *measure);

#endif
