/* Which conditions of a query spare work in simgraph_top_k.
 *
 * The rows that a query gives must not depend on its plan. So an equality on the source only
 * narrows the nodes that are ranked, and SQLite still tests each row by its own rules. */
#include "plan.h"

/* A plan that ranks every node loses to any that ranks one node for each row of a join, and a plan
 * that lacks an argument loses to all others. */
static const double ONE_NODE_COST = 1e3;
static const double EVERY_NODE_COST = 1e18;
static const double INCOMPLETE_COST = 1e60;

/* The input that a condition can supply, or INPUT_COUNT for none. */
static int input_of(sqlite3_index_info *info, int index)
{
    int column = info->aConstraint[index].iColumn;
    int operation = info->aConstraint[index].op;
    if (operation != SQLITE_INDEX_CONSTRAINT_EQ && operation != SQLITE_INDEX_CONSTRAINT_IS)
        return INPUT_COUNT;
    if (column != SOURCE && column < FIRST_ARGUMENT) return INPUT_COUNT;
    if (column != SOURCE && column != FIRST_ARGUMENT + NODE) return column - FIRST_ARGUMENT;
    /* Under another collation, such as NOCASE, a value equals labels that no look-up finds. */
    if (sqlite3_stricmp(sqlite3_vtab_collation(info, index), "BINARY") != 0) return INPUT_COUNT;
    return column != SOURCE && operation == SQLITE_INDEX_CONSTRAINT_EQ ? NODE : FILTER;
}

int plan_scan(sqlite3_vtab *table, sqlite3_index_info *info)
{
    (void)table;
    int passed = 0;
    for (int input = 0; input < INPUT_COUNT; input++) {
        if (input == FILTER && info->idxNum & 1 << NODE) break; /* one node cannot be narrowed */
        int usable = -1;
        bool wanted = false;
        for (int i = 0; i < info->nConstraint; i++) {
            if (input_of(info, i) != input) continue;
            wanted = true;
            if (info->aConstraint[i].usable) usable = i;
        }
        /* Its value comes from a table later in the join. Only the source can be tested then. */
        if (wanted && usable < 0 && input != NODE && input != FILTER) return SQLITE_CONSTRAINT;
        if (usable < 0) continue;
        info->aConstraintUsage[usable].argvIndex = ++passed;
        info->aConstraintUsage[usable].omit = input != FILTER;
        info->idxNum |= 1 << input;
    }
    bool one_node = info->idxNum & (1 << NODE | 1 << FILTER);
    info->estimatedRows = one_node ? 10 : 1000000;
    info->estimatedCost = one_node ? ONE_NODE_COST : EVERY_NODE_COST;
    if ((info->idxNum & REQUIRED_INPUTS) != REQUIRED_INPUTS) info->estimatedCost = INCOMPLETE_COST;
    return SQLITE_OK;
}

static int append_node(simgraph_node **nodes, uint64_t *count, simgraph_node node)
{
    simgraph_node *longer = sqlite3_realloc64(*nodes, (*count + 1) * sizeof node);
    if (!longer) return SQLITE_NOMEM;
    *nodes = longer;
    longer[(*count)++] = node;
    return SQLITE_OK;
}

/* Against a numeric column, SQL takes labels such as '007' and '7.0' for the number 7. */
static int append_spellings(const simgraph_graph *graph, double number, simgraph_node **nodes,
                            uint64_t *count)
{
    int code = SQLITE_OK;
    for (simgraph_node node = 0; !code && node < simgraph_graph_node_count(graph); node++) {
        double value;
        if (spells_number(simgraph_graph_label(graph, node), &value) && value == number)
            code = append_node(nodes, count, node);
    }
    return code;
}

int filter_nodes(session *host, const named_graph *graph, sqlite3_value *value,
                 simgraph_node **nodes, uint64_t *count)
{
    int type = sqlite3_value_type(value);
    if (type == SQLITE_NULL || type == SQLITE_BLOB) return SQLITE_OK;
    if (type != SQLITE_TEXT && graph->loose_numbers)
        return append_spellings(graph->graph, sqlite3_value_double(value), nodes, count);

    char digits[INTEGER_SIZE];
    const char *label = type == SQLITE_TEXT ? (const char *)sqlite3_value_text(value)
                                            : sqlite3_snprintf(sizeof digits, digits, "%lld",
                                                               sqlite3_value_int64(value));
    if (!label) return SQLITE_NOMEM;
    simgraph_node node;
    simgraph_status status = simgraph_graph_find(host->ctx, graph->graph, NULL, label, &node);
    /* A bare label that several types have equals no 'type:label'. */
    if (status == SIMGRAPH_ERROR_NOT_FOUND || status == SIMGRAPH_ERROR_ARGUMENT) return SQLITE_OK;
    return status ? session_check(host, status) : append_node(nodes, count, node);
}
