/* A short list in order of use: whatever is found or added moves to the front. */
#include "models.h"

#include <stdlib.h>
#include <string.h>

static void move_to_front(sql_models *self, size_t position)
{
    sql_model moved = self->kept[position];
    memmove(self->kept + 1, self->kept, position * sizeof moved);
    self->kept[0] = moved;
}

simgraph_model *sql_models_find(sql_models *self, const char *measure)
{
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->kept[i].measure, measure) != 0) continue;
        move_to_front(self, i);
        return self->kept[0].model;
    }
    return NULL;
}

bool sql_models_keep(sql_models *self, const char *measure, simgraph_model *model)
{
    if (sql_models_find(self, measure)) {
        simgraph_model_free(self->kept[0].model);
        self->kept[0].model = model;
        return true;
    }
    size_t size = strlen(measure) + 1;
    char *copy = malloc(size);
    if (!copy) {
        simgraph_model_free(model);
        return false;
    }
    sql_models_trim(self, SQL_KEPT_MODELS - 1);
    self->kept[self->count] = (sql_model){memcpy(copy, measure, size), model};
    move_to_front(self, self->count++);
    return true;
}

void sql_models_trim(sql_models *self, size_t count)
{
    while (self->count > count) {
        sql_model *last = &self->kept[--self->count];
        free(last->measure);
        simgraph_model_free(last->model);
    }
}
