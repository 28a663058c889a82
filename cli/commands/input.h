/* The graph and the nodes that a command line names. */
#ifndef CLI_COMMANDS_INPUT_H
#define CLI_COMMANDS_INPUT_H

#include "commands/job.h"

#include <simgraph/read.h>

/* Reads GRAPH and each --with, notes how they were read, and checks --from and --to. */
void read_graph(job *work);

/* The same for a command that --from and --to do not narrow, with a warning if they are given. */
void read_whole_graph(job *work);

/* Reads a file of pairs, whose types are --from and --to unless it has a --types of its own.
 * Failing both, test edges and negatives have the types of a two-mode graph. */
simgraph_list *read_pairs(const job *work, const argument *file, bool skip_unknown);

/* The same, with a score for each pair in simgraph_list_weights, if the file has scores. */
simgraph_list *read_scores(const job *work, const argument *file);

/* Reads the edges of an edit, which by default have the graph's direction and types. */
simgraph_graph *read_edges(const job *work, const argument *file, bool to_remove);

/* Reads a list of nodes, and warns of those that the graph lacks. */
simgraph_list *read_known_nodes(const job *work, const argument *file);

/* Finds a node by "label" or "type:label". It must have `type`, unless that is NULL. */
simgraph_node find_node(const job *work, const char *type, const char *label);

typedef struct node_pair {
    simgraph_node source;
    simgraph_node target;
} node_pair;

/* The two nodes that follow GRAPH on the command line. */
node_pair find_operands(const job *work);

/* Whether --skip-unknown was given; and the warning that it left out some of a list. */
bool skips_unknown(const job *work);
void warn_of_skipped(uint64_t count);

typedef struct node_list {
    simgraph_node *nodes; /* NULL if no option gave any; the caller frees it */
    double *weights;      /* NULL unless a newcomer's file has them; the caller frees it */
    uint64_t count;
} node_list;

/* The nodes of an option that names one at a time, then those of an option that names a file.
 * `single` may be OPTION_COUNT for none. */
node_list gather_nodes(const job *work, option_id single, option_id file, const char *type);

/* The type that all these nodes have, or NULL. */
const char *common_type(const job *work, const simgraph_node *nodes, uint64_t count);

/* Whether a node has this type, or the type is NULL. */
bool has_type(const job *work, simgraph_node node, const char *type);

/* The one type that nodes of this type link to, or NULL. */
const char *linked_type(const job *work, const char *type);

/* Whether the graph has two types, and its edges lead from the first to the second. */
bool is_two_mode(const job *work);

/* The one type of --from and --to, for a command that works within a type; NULL for none. */
const char *single_type(const job *work);

#endif
