/* A measure that the program defines. */
#include "scenarios.h"

static double score(void *user, double overlap, double source_size, double target_size)
{
    (void)user;
    return overlap / (source_size + 2 * target_size);
}

static void define_and_rank(trial *self)
{
    simgraph_definition definition = {.size = sizeof definition, .name = "own", .score = score};
    simgraph_model *model = NULL;
    simgraph_node targets[3];
    double scores[3];
    uint32_t count = 0;
    persist(self, simgraph_context_define(self->ctx, &definition));
    persist(self, simgraph_model_new(self->ctx, graphs.typed, "own:min-common=2", &model));
    persist(self, simgraph_top_k(self->ctx, model, NULL, 0, 3, targets, scores, &count));
    record_all(self, count, scores);
    persist(self, simgraph_score(self->ctx, model, 0, 1, scores));
    record(self, scores[0]);
    simgraph_model_free(model);
}

uint32_t definition_scenarios(scenario_visitor visit)
{
    return !visit(&(scenario){.name = "a defined measure", .run = define_and_rank});
}
