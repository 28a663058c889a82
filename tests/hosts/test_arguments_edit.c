/* The calls that edit graphs and update models, given arguments that they must refuse. */
#include "arguments.h"

#include <math.h>

static void assert_edit_fails(const simgraph_graph *graph, simgraph_edit edit,
                              simgraph_status status, const char *cause)
{
    simgraph_graph *edited;
    edit.size = sizeof edit;
    edit.count = edit.count ? edit.count : 1;
    assert_fails(simgraph_graph_edit(ctx, graph, 1, &edit, &edited), status, cause);
    assert_null(edited);
}

static void edits_are_checked(void **state)
{
    (void)state;
    const simgraph_status refused = SIMGRAPH_ERROR_ARGUMENT;
    const simgraph_node ids[] = {0, 1, SMALL_NODES + 9, SIMGRAPH_NO_NODE};
    simgraph_labels label = {sizeof label, .strings = (const char *[]){"stranger"}};
    simgraph_labels typed = {.size = sizeof typed, "kind", label.strings};
    simgraph_labels broken = {.size = sizeof broken, "kind", (const char *[]){"\xff"}};
    const simgraph_graph *labeled = graphs.typed;
    const simgraph_graph *bare = graphs.directed;
    assert_edit_fails(bare, (simgraph_edit){.action = 5}, refused, "not a simgraph_action");
    assert_edit_fails(bare, (simgraph_edit){.sources = ids}, refused, "one of targets and");
    assert_edit_fails(bare, (simgraph_edit){.sources = ids, ids, &label}, refused, "exactly one");
    assert_edit_fails(bare, (simgraph_edit){.sources = ids, ids + 3}, SIMGRAPH_ERROR_LIMIT,
                      "limit");
    assert_edit_fails(bare, (simgraph_edit){0, SIMGRAPH_ADD_NODES, .count = UINT64_MAX},
                      SIMGRAPH_ERROR_LIMIT, "limit");
    assert_edit_fails(bare, (simgraph_edit){.sources = ids, ids + 1, .weights = &(double){-1}},
                      SIMGRAPH_ERROR_INPUT, "weight");
    assert_edit_fails(bare, (simgraph_edit){.sources = ids, ids + 1, .times = &(double){NAN}},
                      SIMGRAPH_ERROR_INPUT, "time");
    assert_edit_fails(bare, (simgraph_edit){.sources = ids, .target_labels = &label},
                      SIMGRAPH_ERROR_NOT_FOUND, "no labels");
    assert_edit_fails(bare, (simgraph_edit){.sources = ids, .target_labels = &typed},
                      SIMGRAPH_ERROR_NOT_FOUND, "no types");
    assert_edit_fails(labeled, (simgraph_edit){.sources = ids, ids + 2}, refused, "needs a label");
    assert_edit_fails(labeled, (simgraph_edit){.sources = ids, .target_labels = &label}, refused,
                      "needs a type");
    assert_edit_fails(labeled, (simgraph_edit){.sources = ids, .target_labels = &broken},
                      SIMGRAPH_ERROR_INPUT, "UTF-8");

    simgraph_edit edits[2] = {{.size = sizeof *edits}};
    simgraph_graph *edited;
    assert_needs(simgraph_graph_edit(N(ctx), N(bare), 1, N(edits), N(&edited)));
    assert_fails(simgraph_graph_edit(ctx, bare, 2, edits, &edited), refused, "edit 1: its size");
    assert_refused(simgraph_graph_edit(ctx, bare, 1, edits + 1, &edited));
}

static void updates_are_checked(void **state)
{
    (void)state;
    simgraph_model *model = new_model(graphs.large, "commute-pca");
    simgraph_model *updated;
    assert_needs(simgraph_model_update(N(ctx), N(model), N(graphs.large), N(&updated)));
    assert_fails(simgraph_model_update(ctx, model, graphs.directed, &updated),
                 SIMGRAPH_ERROR_UNSUPPORTED, "undirected");
    simgraph_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(edits_are_checked),
                                       cmocka_unit_test(updates_are_checked)};
    return cmocka_run_group_tests(tests, open_fixtures, close_fixtures);
}
