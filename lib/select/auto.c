/* auto: whichever measure and arguments best find the graph's own hidden edges.
 *
 *     validation.h   hides the edges, and samples the sources
 *     budget.h       says what a measure would cost, and what it may
 *     lineup.h       lists the measures to try, and their neighbours in the grids
 *     entrant.h      ranks the sample by one of them, and scores its hits
 *     race.h         finds the winner, and reports on it
 *
 * The winner is then made from the whole graph, just as if it had been named. */
#include "advice/rules.h"
#include "base/progress.h"
#include "base/text.h"
#include "graph/sides.h"
#include "model/kinds.h"
#include "select/race.h"

enum { GOAL_LISTS, GOAL_PAIRS, REPORT_SIZE = 512 };

/* Leaves `spec` NULL if there is too little to race on. */
static simgraph_status race_measures(simgraph_context *ctx, simgraph_model *model, char *report,
                                     sg_spec **spec)
{
    const sg_spec *arguments = &model->arguments;
    sg_goal goal = {.pairs = sg_argument_named(arguments, "goal")->choice == GOAL_PAIRS,
                    .k = sg_argument_named(arguments, "k")->number,
                    .seed = (uint64_t)sg_argument_named(arguments, "seed")->number,
                    .source_type = sg_argument_named(arguments, "from")->type_name,
                    .target_type = sg_argument_named(arguments, "to")->type_name};
    simgraph_graph *graph = NULL;
    sg_validation validation = {0};
    sg_race race = {0};
    simgraph_status status = sg_graph_with_kinds(ctx, model->graph, &graph);
    if (!status) status = sg_validation_open(ctx, graph, goal, &validation);
    if (!status && validation.source_count) status = sg_race_run(ctx, graph, &validation, &race);
    if (!status && race.leader) {
        sg_step step; /* the end of the bar, whatever the last rankings report */
        status = sg_step_begin(ctx, sg_race_stage, 1, 1, &step);
        if (!status) status = sg_race_report(ctx, &race, REPORT_SIZE, report);
        sg_step_end(ctx, &step);
        *spec = sg_spec_copy(ctx, &model->arena, race.leader->spec);
    }
    sg_race_close(&race);
    sg_validation_close(&validation);
    simgraph_graph_free(graph);
    return status ? status : model->arena.status;
}

static simgraph_status follow_rule(simgraph_context *ctx, simgraph_model *model, char *report,
                                   sg_spec **spec)
{
    simgraph_status status = sg_link_rule(ctx, &model->arena, model->graph,
                                          sg_argument_named(&model->arguments, "from")->choice,
                                          sg_argument_named(&model->arguments, "to")->choice, spec);
    const char *name = status ? NULL : sg_spec_print(ctx, &model->arena, *spec);
    if (name)
        sg_format(ctx, report, REPORT_SIZE,
                  "auto chose %s by a fixed rule, since there are too few such links to learn from",
                  name);
    return status ? status : model->arena.status;
}

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    char *report = SG_NEW(ctx, &model->arena, char, REPORT_SIZE);
    if (!report) return model->arena.status;
    model->report = report;
    if (model->graph->has_strays) return sg_graph_check_kinds(ctx, model->graph);
    sg_spec *spec = NULL;
    const double racing = 0.7; /* of the progress; making the winner takes the rest */
    sg_step step;
    simgraph_status status = sg_step_begin(ctx, sg_race_stage, 0, 1 / racing, &step);
    if (!status) status = race_measures(ctx, model, report, &spec);
    sg_step_end(ctx, &step);
    if (!status && !spec) status = follow_rule(ctx, model, report, &spec);
    if (status) return status;
    status = sg_step_begin(ctx, sg_race_stage, racing / (1 - racing), 1 / (1 - racing), &step);
    if (!status) status = sg_model_new(ctx, model->graph, spec, &model->chosen);
    sg_step_end(ctx, &step);
    return status;
}

static const simgraph_parameter goal_parameter = {
    .name = "goal",
    .summary = "choose for the best k targets of each source, or for the best k pairs overall",
    .kind = SIMGRAPH_PARAMETER_CHOICE,
    .default_value = "lists",
    .choices = "lists|pairs",
};

static const simgraph_parameter k_parameter = {
    .name = "k",
    .summary = "how many targets or pairs will be asked for",
    .kind = SIMGRAPH_PARAMETER_INTEGER,
    .default_value = "20",
    .minimum = 1,
    .maximum = 0x1p64,
};

static const simgraph_parameter from_parameter = {
    .name = "from",
    .summary = "the type of the sources that will be asked about",
    .kind = SIMGRAPH_PARAMETER_TYPE,
};

static const simgraph_parameter to_parameter = {
    .name = "to",
    .summary = "the type of their targets",
    .kind = SIMGRAPH_PARAMETER_TYPE,
};

const sg_measure sg_auto_measure = {
    .about = {.name = "auto",
              .summary = "whichever measure and parameters best find the graph's own hidden edges"},
    .parameters =
        (const simgraph_parameter *const[]){&goal_parameter, &k_parameter, &from_parameter,
                                            &to_parameter, &sg_seed_parameter, NULL},
    .init = init,
    .weighs_edges = true,
};
