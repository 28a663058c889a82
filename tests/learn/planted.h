/* Graphs made by a known rule, with a tenth of their edges kept back. */
#ifndef TESTS_LEARN_PLANTED_H
#define TESTS_LEARN_PLANTED_H

#include "support/support.h"

typedef enum planted_rule {
    RULE_NONE,        /* every pair is as likely as any other */
    RULE_COMMUNITIES, /* most links stay within a small group */
    RULE_PARTNERS,    /* a group links to one other group, so a link closes three steps */
    RULE_MUTUAL,      /* random arcs, nearly all of them returned */
    RULE_WEIGHTS,     /* heavy links stay within a group, and light ones are noise */
    RULE_FASHION,     /* links go to a few nodes, which change as time passes */
    RULE_TYPES        /* people link to things, by group */
} planted_rule;

enum { PLANTED_NODES = 600, GROUP_SIZE = 20 };

typedef struct planted {
    simgraph_graph *graph;
    simgraph_graph *missing; /* the edges kept back: the latest for RULE_FASHION */
} planted;

planted plant(planted_rule rule);
void free_planted(planted *graphs);

bool has_link(const simgraph_graph *graph, simgraph_node source, simgraph_node target);

#endif
