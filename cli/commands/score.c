/* simgraph score: the pairs that the user names. */
#include "commands/input.h"
#include "output/nodes.h"
#include "output/pairs.h"

#include <simgraph/score.h>
#include <stdlib.h>
#include <string.h>

static void add_features(table *results, const simgraph_graph *graph, node_details details,
                         const simgraph_node ends[2], size_t count, const double *scores,
                         uint64_t stride)
{
    id_text room;
    for (size_t end = 0; end < 2; end++)
        table_text(results, node_label(graph, ends[end], &room));
    for (size_t i = 0; i < count; i++)
        table_number(results, scores[i * stride]);
    for (size_t end = 0; details.types && end < 2; end++)
        table_text(results, simgraph_graph_type(graph, ends[end]));
    for (size_t end = 0; details.names && end < 2; end++)
        table_text(results, simgraph_graph_name(graph, ends[end]));
    table_end_row(results);
}

/* A column for each measure. One model is held at a time. */
static void score_features(const job *work, uint64_t count, const simgraph_node *sources,
                           const simgraph_node *targets)
{
    const arguments *line = work->line;
    const char **names = allocate(line->option_count + 7, sizeof *names);
    size_t columns = 0;
    names[columns++] = "source";
    names[columns++] = "target";
    for (const argument *use = first_use(line, OPTION_MEASURE); use; use = next_use(line, use)) {
        for (size_t i = 2; i < columns; i++)
            if (strcmp(names[i], use->text) == 0)
                fail_usage("the measure %s is named twice", use->text);
        names[columns++] = use->text;
    }
    size_t measures = columns - 2;
    double *scores = allocate(measures * count, sizeof *scores);
    for (size_t i = 0; i < measures; i++) {
        simgraph_model *model = NULL;
        check(work, simgraph_model_new(work->ctx, work->graph, names[2 + i], &model));
        warn_of_ignored_weights(work, names[2 + i]);
        if (count)
            check(work, simgraph_score_pairs(work->ctx, model, count, sources, targets,
                                             scores + i * count));
        simgraph_model_free(model);
    }
    node_details details = find_node_details(work->graph);
    if (details.types) {
        names[columns++] = "source_type";
        names[columns++] = "target_type";
    }
    if (details.names) {
        names[columns++] = "source_name";
        names[columns++] = "target_name";
    }
    names[columns] = NULL;
    table results = new_table(work);
    table_start(&results, names);
    for (uint64_t row = 0; row < count; row++)
        add_features(&results, work->graph, details, (simgraph_node[]){sources[row], targets[row]},
                     measures, scores + row, count);
    table_finish(&results);
    free(scores);
    free(names);
}

/* The whole list goes to the library at once, since a global measure picks its method by size. */
static void score_list(job *work, uint64_t count, const simgraph_node *sources,
                       const simgraph_node *targets)
{
    const argument *first = first_use(work->line, OPTION_MEASURE);
    if (first && next_use(work->line, first)) {
        score_features(work, count, sources, targets);
        return;
    }
    make_model(work, SIMGRAPH_JOB_SIMILAR, common_type(work, sources, count),
               common_type(work, targets, count));
    double *scores = allocate(count, sizeof *scores);
    if (count)
        check(work, simgraph_score_pairs(work->ctx, work->model, count, sources, targets, scores));
    pair_list pairs = {count, sources, targets, scores, 0};
    table results = new_table(work);
    write_pairs(&results, &(pair_stream){.graph = work->graph,
                                         .next = next_listed_pairs,
                                         .state = &pairs,
                                         .threads = simgraph_context_threads(work->ctx)});
    free(scores);
}

void run_score(job *work)
{
    const argument *file = first_use(work->line, OPTION_PAIRS);
    if (work->line->operand_count != (file ? 0 : 2))
        fail_usage("name either two nodes, or a file of pairs with --pairs");
    read_graph(work);
    if (file) {
        simgraph_list *list = read_pairs(work, file, skips_unknown(work));
        warn_of_skipped(simgraph_list_skipped(list));
        score_list(work, simgraph_list_count(list), simgraph_list_sources(list),
                   simgraph_list_targets(list));
        simgraph_list_free(list);
    } else {
        node_pair pair = find_operands(work);
        score_list(work, 1, &pair.source, &pair.target);
    }
}
