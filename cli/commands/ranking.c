/* simgraph similar, predict and project: rankings, streamed from a cursor. */
#include "commands/input.h"
#include "output/pairs.h"

#include <float.h>
#include <simgraph/rank.h>
#include <stdlib.h>

enum { DEFAULT_K = 10 };

typedef struct ranking {
    const job *work;
    simgraph_cursor *cursor;
} ranking;

/* Keeps the pairs within the first column of a table without types, and says if any is left. */
static bool keep_first_side(const simgraph_graph *graph, pair_batch *batch)
{
    uint64_t kept = 0;
    for (uint64_t i = 0; i < batch->count; i++) {
        batch->sources[kept] = batch->sources[i];
        batch->targets[kept] = batch->targets[i];
        batch->scores[kept] = batch->scores[i];
        kept += simgraph_graph_side(graph, batch->sources[i]) != SIMGRAPH_SIDE_TARGETS &&
                simgraph_graph_side(graph, batch->targets[i]) != SIMGRAPH_SIDE_TARGETS;
    }
    batch->count = kept;
    return kept > 0;
}

static void next_ranked_pairs(void *state, pair_batch *batch)
{
    const ranking *self = state;
    const job *work = self->work;
    do
        check(work, simgraph_cursor_next(work->ctx, self->cursor, batch->capacity, batch->sources,
                                         batch->targets, batch->scores, &batch->count));
    while (batch->count && work->line->command == COMMAND_PROJECT &&
           !keep_first_side(work->graph, batch));
}

static void write_ranking(const job *work, table results, pair_stream stream)
{
    stream.graph = work->graph;
    stream.threads = simgraph_context_threads(work->ctx);
    if (write_pairs(&results, &stream) == 0)
        note("%s finds no pair%s", work->measure,
             first_use(work->line, OPTION_CUTOFF) ? " that reaches the cutoff" : "");
}

static void write_cursor(const job *work, table results, simgraph_cursor *cursor)
{
    ranking state = {work, cursor};
    write_ranking(work, results, (pair_stream){.next = next_ranked_pairs, .state = &state});
    simgraph_cursor_free(cursor);
}

static uint32_t matches_wanted(const job *work)
{
    uint64_t given = option_count(work->line, OPTION_TOP);
    uint32_t most = MAX(simgraph_graph_node_count(work->graph), 1);
    return (uint32_t)MIN(given ? given : DEFAULT_K, most);
}

/* The filter of --targets and --exclude, or NULL. Their labels are those of the likely targets. */
static simgraph_filter *read_filter(const job *work, const simgraph_query *query)
{
    if (!first_use(work->line, OPTION_TARGETS) && !first_use(work->line, OPTION_EXCLUDE))
        return NULL;
    const char *type = query->target_type;
    if (!type && query->exclude_links) type = linked_type(work, query->source_type);
    node_list allowed = gather_nodes(work, OPTION_COUNT, OPTION_TARGETS, type);
    node_list excluded = gather_nodes(work, OPTION_COUNT, OPTION_EXCLUDE, type);
    simgraph_filter *filter = NULL;
    check(work, simgraph_filter_new(work->ctx, work->graph, allowed.count, allowed.nodes,
                                    excluded.count, excluded.nodes, &filter));
    free(allowed.nodes);
    free(excluded.nodes);
    return filter;
}

static void rank_nodes(job *work, simgraph_query query, simgraph_job purpose)
{
    const arguments *line = work->line;
    node_list sources = gather_nodes(work, OPTION_NODE, OPTION_NODES, work->source_type);
    query.sources = sources.nodes;
    query.source_count = sources.count;
    if (!query.source_type && simgraph_graph_type_count(work->graph) > 1)
        query.source_type = common_type(work, sources.nodes, sources.count);
    simgraph_filter *filter = read_filter(work, &query);
    query.filter = filter;
    make_model(work, purpose, query.source_type, query.target_type);
    /* Where the measure finds only nodes of the sources' own type, a pair is listed once. */
    if (!query.target_type && !query.exclude_links && query.source_type && is_two_mode(work) &&
        simgraph_model_measure(work->model)->local)
        query.target_type = query.source_type;

    simgraph_context *ctx = work->ctx;
    simgraph_cursor *cursor = NULL;
    const argument *best = first_use(line, OPTION_BEST);
    const argument *cutoff = first_use(line, OPTION_CUTOFF);
    if (best)
        check(work, simgraph_cursor_best(ctx, work->model, &query, best->count, &cursor));
    else if (cutoff && !first_use(line, OPTION_TOP))
        check(work, simgraph_cursor_cutoff(ctx, work->model, &query, cutoff->number, &cursor));
    else
        check(work, simgraph_cursor_top_k(ctx, work->model, &query, matches_wanted(work), &cursor));
    write_cursor(work, new_table(work), cursor);
    simgraph_filter_free(filter);
    free(sources.nodes);
}

static void rank_for_newcomer(job *work, simgraph_query query, simgraph_job purpose)
{
    /* It tells that a new person's "1" is the movie 1. */
    const char *link_type = linked_type(work, query.source_type);
    node_list links = gather_nodes(work, OPTION_LINKED_TO, OPTION_NEWCOMER, link_type);
    if (links.count == 0)
        fail("%s lists no node, and a newcomer needs at least one link",
             option_text(work->line, OPTION_NEWCOMER));
    if (query.exclude_links && !query.target_type) query.target_type = link_type;
    simgraph_filter *filter = read_filter(work, &query);
    query.filter = filter;
    make_model(work, purpose, query.source_type, query.target_type);

    bool all_that_reach = query.cutoff && !first_use(work->line, OPTION_TOP);
    uint32_t k = all_that_reach ? simgraph_graph_node_count(work->graph) : matches_wanted(work);
    simgraph_node *targets = allocate(k, sizeof *targets);
    double *scores = allocate(k, sizeof *scores);
    uint32_t count = 0;
    simgraph_newcomer newcomer = {sizeof newcomer, links.nodes, links.count, links.weights};
    check(work, simgraph_top_k_newcomer(work->ctx, work->model, &query, &newcomer, k, targets,
                                        scores, &count));
    pair_list pairs = {.count = count, .targets = targets, .scores = scores};
    write_ranking(work, new_table(work),
                  (pair_stream){.next = next_listed_pairs,
                                .state = &pairs,
                                .newcomer_type = query.source_type});
    free(scores);
    free(targets);
    simgraph_filter_free(filter);
    free(links.weights);
    free(links.nodes);
}

void run_ranking(job *work)
{
    const arguments *line = work->line;
    read_graph(work);
    const argument *cutoff = first_use(line, OPTION_CUTOFF);
    simgraph_query query = {.size = sizeof query,
                            .cutoff = cutoff ? &cutoff->number : NULL,
                            .source_type = work->source_type,
                            .target_type = work->target_type,
                            .exclude_links = line->command == COMMAND_PREDICT,
                            .worst = first_use(line, OPTION_WORST) != NULL};
    simgraph_job purpose = query.exclude_links ? SIMGRAPH_JOB_PREDICT : SIMGRAPH_JOB_SIMILAR;
    if (first_use(line, OPTION_NEWCOMER) || first_use(line, OPTION_LINKED_TO))
        rank_for_newcomer(work, query, purpose);
    else
        rank_nodes(work, query, purpose);
}

void run_project(job *work)
{
    const char *type = single_type(work);
    const argument *cutoff = first_use(work->line, OPTION_CUTOFF);
    if (cutoff && cutoff->number <= 0)
        fail_usage("the weights of a graph are positive, so --cutoff must be above 0");
    read_graph(work);
    if (!type && simgraph_graph_type_count(work->graph) > 1)
        fail_usage("say which type to keep, as in --from %s",
                   simgraph_graph_type_at(work->graph, 0));
    make_model(work, SIMGRAPH_JOB_PROJECT, type, type);
    if (simgraph_model_measure(work->model)->distance)
        fail_usage("%s is a distance, but a weight needs a similarity, such as cn or jaccard",
                   work->measure);

    simgraph_query query = {.size = sizeof query, .source_type = type, .target_type = type};
    simgraph_cursor *cursor = NULL;
    check(work, simgraph_cursor_cutoff(work->ctx, work->model, &query,
                                       cutoff ? cutoff->number : DBL_MIN, &cursor));
    table results = new_table(work);
    results.edge_list = true;
    write_cursor(work, results, cursor);
}
