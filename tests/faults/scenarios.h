/* Scenarios that, between them, make every public call that can fail. */
#ifndef TESTS_FAULTS_SCENARIOS_H
#define TESTS_FAULTS_SCENARIOS_H

#include "trial.h"

enum { SMALL_NODES = 30, LARGE_NODES = 160 };

/* Graphs made in the test program's own context. Pass the two functions to cmocka. */
typedef struct fixtures {
    simgraph_graph *typed;    /* small and weighted, with labels, types and three components */
    simgraph_graph *directed; /* small, with weights and costs */
    simgraph_graph *large;    /* unweighted, with hubs, and enough nodes to share out to threads */
} fixtures;

extern fixtures graphs;
int open_fixtures(void **state);
int close_fixtures(void **state);

/* Each list hands its scenarios to a visitor, and counts those for which it returns false. */
typedef bool (*scenario_visitor)(const scenario *subject);
typedef uint32_t (*scenario_list)(scenario_visitor visit);

uint32_t graph_scenarios(scenario_visitor visit); /* arrays, builders, lookups and advice */
uint32_t file_scenarios(scenario_visitor visit);  /* each format, read and written */
uint32_t query_scenarios(scenario_visitor visit); /* each measure by each query */
uint32_t
parameter_scenarios(scenario_visitor visit); /* the same with each word a parameter takes */
uint32_t evaluation_scenarios(scenario_visitor visit); /* splits, metrics and tuning */
uint32_t exchange_scenarios(scenario_visitor visit);   /* labels in bulk, and Arrow streams */

uint32_t definition_scenarios(scenario_visitor visit); /* a measure that the program defines */
uint32_t edit_scenarios(scenario_visitor visit);       /* edits, and models that follow them */

uint32_t saved_scenarios(scenario_visitor visit); /* models prepared, written and read */

/* Work on several threads: by each measure, then the rest. */
uint32_t crowded_query_scenarios(scenario_visitor visit);
uint32_t crowded_file_scenarios(scenario_visitor visit);
uint32_t crowded_evaluation_scenarios(scenario_visitor visit);

/* Each measure with all queries in turn, on the scenario's `model` if the visitor sets one. */
uint32_t model_scenarios(scenario_visitor visit);

/* Makes the model that one of those scenarios would make. */
simgraph_status new_scenario_model(simgraph_context *context, const scenario *subject,
                                   simgraph_model **model);

/* Every call, with each measure, on small graphs. */
static inline uint32_t small_scenarios(scenario_visitor visit)
{
    return graph_scenarios(visit) + definition_scenarios(visit) + file_scenarios(visit) +
           model_scenarios(visit) + exchange_scenarios(visit) + edit_scenarios(visit) +
           evaluation_scenarios(visit);
}

static inline uint32_t crowded_scenarios(scenario_visitor visit)
{
    return crowded_query_scenarios(visit) + crowded_file_scenarios(visit) +
           crowded_evaluation_scenarios(visit);
}

#endif
