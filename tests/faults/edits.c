/* Edits of each kind of graph, with a model that follows them. */
#include "base/context.h"
#include "scenarios.h"

#include <stdio.h>

enum { ROUNDS = 4, K = 4 };

static void edit_once(trial *self, const simgraph_graph *graph, uint32_t round,
                      simgraph_graph **edited)
{
    const simgraph_node ends[] = {round, round + 7, round + 12};
    const double amounts[] = {2, 3};
    simgraph_labels label = {sizeof label, simgraph_graph_type_at(graph, 0),
                             .integers = &(int64_t){simgraph_graph_node_count(graph)}};
    simgraph_labels name = {sizeof name, .strings = &(const char *){"newcomer"}};
    const simgraph_edit edits[] = {
        {sizeof *edits, SIMGRAPH_ADD_EDGES, 1, .targets = ends, &label, .names = &name},
        {sizeof *edits, SIMGRAPH_SET_EDGES, 2, ends, ends + 1, .weights = amounts, amounts},
        {sizeof *edits, SIMGRAPH_REMOVE_NODES, 1, .sources = ends + 2},
        {sizeof *edits, SIMGRAPH_ADD_EDGES, .graph = graph}};
    persist(self,
            simgraph_graph_edit(self->ctx, graph, round == ROUNDS - 1 ? 4 : 3, edits, edited));
}

static void follow(trial *self)
{
    const simgraph_graph *graph = self->scenario->graph;
    simgraph_model *model = NULL;
    simgraph_node targets[2][K] = {{0}};
    double scores[K];
    persist(self, simgraph_model_new(self->ctx, graph, self->scenario->measure, &model));
    for (uint32_t round = 0; round < ROUNDS; round++) {
        simgraph_graph *edited = NULL;
        simgraph_model *updated = NULL;
        uint32_t count;
        edit_once(self, simgraph_model_graph(model), round, &edited);
        persist(self, simgraph_model_update(self->ctx, model, edited, &updated));
        simgraph_graph_free(edited);
        simgraph_model_free(model);
        model = updated;
        persist(self, simgraph_top_k(self->ctx, model, NULL, round, K, targets[0], scores, &count));
        record_all(self, count, scores);
    }
    simgraph_cursor *cursor = NULL;
    uint64_t count;
    persist(self, simgraph_cursor_best(self->ctx, model, NULL, K, &cursor));
    persist(self,
            simgraph_cursor_next(self->ctx, cursor, K, targets[0], targets[1], scores, &count));
    record_all(self, count, scores);
    record_graph(self, simgraph_model_graph(model));
    simgraph_cursor_free(cursor);
    simgraph_model_free(model);
}

uint32_t edit_scenarios(scenario_visitor visit)
{
    static const char *const measures[] = {"cosine", "ra1", "rp3", "l3", "vote", "pagerank"};
    uint32_t failures = 0;
    for (size_t i = 0; i < SG_LENGTH(measures); i++) {
        scenario subject = {.run = follow, i % 2 ? graphs.directed : graphs.typed};
        snprintf(subject.measure, sizeof subject.measure, "%s", measures[i]);
        snprintf(subject.name, sizeof subject.name, "edits under %s", measures[i]);
        failures += !visit(&subject);
    }
    return failures;
}
