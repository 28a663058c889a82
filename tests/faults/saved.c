/* Preparing, writing and reading a model with each kind of saved work. */
#include "base/context.h"
#include "scenarios.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct held_file {
    char bytes[1 << 17];
    size_t size;
} held_file;

static bool hold(void *user, const void *bytes, size_t count)
{
    held_file *file = user;
    if (count > sizeof file->bytes - file->size) return false;
    memcpy(file->bytes + file->size, bytes, count);
    file->size += count;
    return true;
}

static simgraph_status write_afresh(trial *self, const simgraph_model *model, held_file *file)
{
    file->size = 0;
    return simgraph_model_write_to(self->ctx, model, hold, file);
}

static void record_and_free(trial *self, simgraph_model *model)
{
    double scores[SMALL_NODES];
    persist(self, simgraph_score_row(self->ctx, model, 1, scores));
    record_all(self, SMALL_NODES, scores);
    simgraph_model_free(model);
}

static void through_memory(trial *self)
{
    const scenario *subject = self->scenario;
    held_file file;
    simgraph_model *model = NULL;
    persist(self, new_scenario_model(self->ctx, subject, &model));
    persist(self, simgraph_model_prepare(self->ctx, model));
    persist(self, write_afresh(self, model, &file));
    record_and_free(self, model);
    persist(self, simgraph_model_read_memory(self->ctx, subject->graph, file.bytes, file.size, NULL,
                                             &model));
    record_and_free(self, model);
}

static void through_a_file(trial *self)
{
    const char *path = self->scenario->data;
    simgraph_model *model = NULL;
    persist(self, simgraph_model_new(self->ctx, graphs.typed, "vote:k=2", &model));
    persist(self, simgraph_model_write(self->ctx, model, path));
    simgraph_model_free(model);
    for (int map = 0; map < 2; map++) {
        simgraph_model_read_options options = {sizeof options, .later_graph = true, .map = map};
        persist(self, simgraph_model_read(self->ctx, graphs.typed, path, &options, &model));
        record_and_free(self, model);
    }
}

uint32_t saved_scenarios(scenario_visitor visit)
{
    static const char *const measures[] = {"custom",
                                           "katz",
                                           "katz:solver=iterative",
                                           "first-passage",
                                           "resistance:sketch=0.5",
                                           "simrank",
                                           "regular-eigen",
                                           "algebraic",
                                           "rp3:keep=3",
                                           "filter:rank=3",
                                           "ease",
                                           "learned:effort=0.05"};
    char path[] = "saved-model-XXXXXX";
    if (close(mkstemp(path))) return 1;
    uint32_t failures = !visit(&(scenario){"a saved model's file", through_a_file, .data = path});
    failures += unlink(path) != 0;
    for (size_t i = 0; i < SG_LENGTH(measures); i++) {
        scenario subject = {.run = through_memory, .graph = graphs.typed};
        (void)snprintf(subject.name, sizeof subject.name, "%s, saved", measures[i]);
        (void)snprintf(subject.measure, sizeof subject.measure, "%s", measures[i]);
        failures += !visit(&subject);
    }
    return failures;
}
