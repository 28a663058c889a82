/* Graphs as short strings, graphs to write, and a folder to write them in. */
#ifndef TESTS_FORMATS_HELPERS_H
#define TESTS_FORMATS_HELPERS_H

#include "formats/oracle.h"
#include "graph/graph.h"
#include "support/support.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Nodes as [type:]label[=name], then "|", then edges as u-v or u>v with [:weight][/cost][@time...].
 * It is valid until the next call. */
const char *describe(const simgraph_graph *graph);

/* A file, and the description of its graph, or "!" and a part of the message that refuses it. */
typedef struct file_case {
    const char *text;
    const char *expected;
    simgraph_read_options options;
} file_case;

/* Compares a description, or after a failure the message, and prints any difference. */
bool matches_case(const file_case *each, simgraph_status status, const char *actual);

void check_cases_by(const char *(*description)(const simgraph_graph *), const file_case *cases,
                    size_t count);

static inline void check_cases(const file_case *cases, size_t count)
{
    check_cases_by(describe, cases, count);
}

simgraph_graph *read_text(const char *text);

enum {
    DIRECTED = 1,
    WEIGHTED = 2,
    TYPED = 4,
    NAMED = 8,
    COSTED = 16,
    AWKWARD = 32,
    TIMED = 64,
    DATED = 128
};

/* A random labelled graph with isolated nodes. AWKWARD labels hold every kind of punctuation. */
simgraph_graph *labeled_graph(uint64_t seed, uint32_t nodes, uint32_t edges, unsigned features);

/* Group fixtures that also make and remove a folder. A path is valid until the next but one. */
int open_folder(void **state);
int close_folder(void **state);
const char *temporary_path(const char *name);
size_t count_files(void);

buffer load_file(const char *path);
void save_file(const char *path, const void *bytes, size_t length);

#endif
