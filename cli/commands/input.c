/* Turns reading options into the library's, and labels into nodes. */
#include "commands/input.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *separator_named(const char *name)
{
    if (strcmp(name, "tab") == 0 || strcmp(name, "\\t") == 0) return "\t";
    return strcmp(name, "space") == 0 ? " " : name;
}

static void apply_reading_option(simgraph_read_options *options, const argument *use)
{
    switch (use->option) {
    case OPTION_DIRECTED:
        options->direction = SIMGRAPH_DIRECTION_DIRECTED;
        break;
    case OPTION_UNDIRECTED:
        options->direction = SIMGRAPH_DIRECTION_UNDIRECTED;
        break;
    case OPTION_UNWEIGHTED:
        options->unweighted = true;
        break;
    case OPTION_COUNT_REPEATS:
        options->count_repeats = true;
        break;
    case OPTION_MIN_WEIGHT:
        options->min_weight = &use->number;
        break;
    case OPTION_NO_TIME:
        options->no_time = true;
        break;
    case OPTION_MAP:
        options->map = true;
        break;
    case OPTION_MIRRORED:
        options->mirrored =
            strcmp(use->text, "sum") == 0 ? SIMGRAPH_MIRRORED_SUM : SIMGRAPH_MIRRORED_MAX;
        break;
    case OPTION_COLUMNS:
        options->source_column = use->text;
        options->target_column = use->second;
        break;
    case OPTION_TYPES:
        options->source_type = use->text;
        options->target_type = use->second;
        break;
    case OPTION_HEADER:
        options->header = SIMGRAPH_HEADER_PRESENT;
        break;
    case OPTION_NO_HEADER:
        options->header = SIMGRAPH_HEADER_ABSENT;
        break;
    case OPTION_SKIP:
        options->skip_lines = (uint32_t)use->count;
        break;
    case OPTION_SEPARATOR:
        options->separator_text = separator_named(use->text);
        break;
    case OPTION_DECIMAL:
        options->decimal_mark = *use->text;
        break;
    default:
        break;
    }
}

static const char *text_on_file(const job *work, const argument *file, option_id option)
{
    const argument *use = use_on_file(work->line, file, option);
    return use ? use->text : NULL;
}

/* The given types apply unless the file has a --types of its own. */
static simgraph_read_options reading_options(const job *work, const argument *file,
                                             const char *source_type, const char *target_type)
{
    simgraph_read_options options = {
        .size = sizeof options,
        .format = text_on_file(work, file, OPTION_INPUT_FORMAT),
        .encoding = text_on_file(work, file, OPTION_ENCODING),
        .weight = text_on_file(work, file, OPTION_WEIGHT),
        .cost = text_on_file(work, file, OPTION_COST),
        .time = text_on_file(work, file, OPTION_TIME),
        .source_type = source_type,
        .target_type = target_type,
        .type_attribute = text_on_file(work, file, OPTION_TYPE_ATTRIBUTE),
        .names = text_on_file(work, file, OPTION_NAMES),
        .comments = text_on_file(work, file, OPTION_COMMENTS),
        .split = text_on_file(work, file, OPTION_SPLIT),
    };
    const arguments *line = work->line;
    for (size_t i = 0; i < line->option_count; i++)
        if (line->options[i].file == file) apply_reading_option(&options, &line->options[i]);
    return options;
}

/* Whether an edge from this node has an end of the type. */
static bool touches_type(const simgraph_graph *graph, simgraph_node node, const char *type)
{
    const simgraph_node *neighbors = NULL;
    uint32_t degree = simgraph_graph_neighbors(graph, node, &neighbors, NULL);
    if (degree && strcmp(simgraph_graph_type(graph, node), type) == 0) return true;
    for (uint32_t i = 0; simgraph_graph_is_directed(graph) && i < degree; i++)
        if (strcmp(simgraph_graph_type(graph, neighbors[i]), type) == 0) return true;
    return false;
}

/* A misspelt type in a table of names makes new nodes, and names none of the old. */
static void warn_of_unlinked_types(const simgraph_graph *graph)
{
    uint32_t node_count = simgraph_graph_node_count(graph);
    for (uint32_t i = 0; i < simgraph_graph_type_count(graph); i++) {
        const char *type = simgraph_graph_type_at(graph, i);
        bool linked = false;
        for (simgraph_node node = 0; !linked && node < node_count; node++)
            linked = touches_type(graph, node, type);
        if (!linked)
            warning("no node of type '%s' has an edge; check that --types spells it as for the "
                    "other files",
                    type);
    }
}

static void read_relations(job *work, const argument *first)
{
    simgraph_builder *builder = NULL;
    check(work, simgraph_builder_new(work->ctx, &builder));
    for (const argument *file = first; file; file = next_use(work->line, file)) {
        simgraph_read_options options = reading_options(work, file, NULL, NULL);
        check(work, simgraph_builder_read(work->ctx, builder, file->text, &options));
    }
    check(work, simgraph_builder_finish(work->ctx, builder, &work->graph));
    simgraph_builder_free(builder);
    warn_of_unlinked_types(work->graph);
}

static void check_type(const job *work, const char *option, const char *type)
{
    if (!type) return;
    uint32_t count = simgraph_graph_type_count(work->graph);
    if (count == 0)
        fail("%s %s: the graph has no node types; name them with --types", option, type);
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(simgraph_graph_type_at(work->graph, i), type) == 0) return;
    buffer known = {0};
    for (uint32_t i = 0; i < count; i++)
        buffer_format(&known, "%s%s", i ? ", " : "", simgraph_graph_type_at(work->graph, i));
    fail("%s: unknown type '%s'; the types are %s", option, type, buffer_string(&known));
}

void read_graph(job *work)
{
    const argument *first = first_use(work->line, OPTION_WITH);
    if (next_use(work->line, first)) {
        read_relations(work, first);
    } else {
        simgraph_read_options options = reading_options(work, first, NULL, NULL);
        check(work, simgraph_graph_read(work->ctx, first->text, &options, &work->graph));
    }
    const char *origin = simgraph_graph_origin(work->graph);
    if (origin)
        note("%s%s%s", origin,
             strstr(origin, ", numbers in column ") ? "; --weight would use the numbers" : "",
             strstr(origin, ", times in column ") ? "; --time would use the times" : "");
    check_type(work, "--from", work->source_type);
    check_type(work, "--to", work->target_type);
}

void read_whole_graph(job *work)
{
    read_graph(work);
    if (work->source_type || work->target_type)
        warning("%s covers the whole graph, whatever --from and --to say",
                command_specs[work->line->command].name);
}

bool has_type(const job *work, simgraph_node node, const char *type)
{
    return !type || strcmp(simgraph_graph_type(work->graph, node), type) == 0;
}

const char *linked_type(const job *work, const char *type)
{
    const char *linked = NULL;
    for (simgraph_node node = 0; type && node < simgraph_graph_node_count(work->graph); node++) {
        const simgraph_node *neighbors = NULL;
        uint32_t degree = simgraph_graph_neighbors(work->graph, node, &neighbors, NULL);
        if (degree == 0 || !has_type(work, node, type)) continue;
        if (!linked) linked = simgraph_graph_type(work->graph, neighbors[0]);
        for (uint32_t i = 0; i < degree; i++)
            if (!has_type(work, neighbors[i], linked)) return NULL;
    }
    return linked;
}

bool is_two_mode(const job *work)
{
    if (simgraph_graph_type_count(work->graph) != 2) return false;
    const char *second = simgraph_graph_type_at(work->graph, 1);
    const char *from_first = linked_type(work, simgraph_graph_type_at(work->graph, 0));
    const char *from_second = linked_type(work, second);
    if (!from_first || strcmp(from_first, second) != 0) return false;
    return from_second ? strcmp(from_second, second) != 0 : simgraph_graph_is_directed(work->graph);
}

/* Fails with the node's label if the text is a display name. */
static void refuse_display_name(const job *work, const char *type, const char *text)
{
    const simgraph_graph *graph = work->graph;
    for (simgraph_node node = 0; *text && node < simgraph_graph_node_count(graph); node++) {
        const char *name = simgraph_graph_name(graph, node);
        if (!name || strcmp(name, text) != 0) continue;
        const char *own = simgraph_graph_type(graph, node);
        bool fits = has_type(work, node, type);
        fail("unknown node '%s'; that is the display name of '%s%s%s', so give that label%s", text,
             own ? own : "", own ? ":" : "", simgraph_graph_label(graph, node),
             fits ? "" : ", and see --from and --to");
    }
}

simgraph_node find_node(const job *work, const char *type, const char *label)
{
    simgraph_node node = SIMGRAPH_NO_NODE;
    if (simgraph_graph_find(work->ctx, work->graph, type, label, &node) == SIMGRAPH_OK) return node;
    if (type && simgraph_graph_find(work->ctx, work->graph, NULL, label, &node) == SIMGRAPH_OK) {
        if (has_type(work, node, type)) return node;
        fail("'%s' has the type %s, but this place needs the type %s; see --from and --to", label,
             simgraph_graph_type(work->graph, node), type);
    }
    refuse_display_name(work, type, label);
    fail("%s", library_error(work));
}

node_pair find_operands(const job *work)
{
    node_pair pair = {.source = find_node(work, work->source_type, work->line->operands[0])};
    pair.target = find_node(work, work->target_type, work->line->operands[1]);
    return pair;
}

bool skips_unknown(const job *work)
{
    return first_use(work->line, OPTION_SKIP_UNKNOWN) != NULL;
}

void warn_of_skipped(uint64_t count)
{
    if (count)
        warning("left out %" PRIu64 " of the listed rows, for nodes that the graph lacks", count);
}

static bool is_known(const job *work, const char *type, const char *label)
{
    simgraph_node node = SIMGRAPH_NO_NODE;
    return simgraph_graph_find(work->ctx, work->graph, type, label, &node) !=
               SIMGRAPH_ERROR_NOT_FOUND ||
           simgraph_graph_find(work->ctx, work->graph, NULL, label, &node) !=
               SIMGRAPH_ERROR_NOT_FOUND;
}

node_list gather_nodes(const job *work, option_id single, option_id file, const char *type)
{
    const arguments *line = work->line;
    const argument *path = first_use(line, file);
    if (!path && !first_use(line, single)) return (node_list){0};

    simgraph_list *listed = NULL;
    if (path) {
        simgraph_read_options options = reading_options(work, path, type, NULL);
        options.skip_unknown = skips_unknown(work);
        options.with_weights =
            file == OPTION_NEWCOMER && (options.weight || simgraph_graph_is_weighted(work->graph));
        check(work,
              simgraph_list_read_nodes(work->ctx, work->graph, path->text, &options, &listed));
    }
    uint64_t listed_count = listed ? simgraph_list_count(listed) : 0;
    node_list all = {.nodes = allocate(line->option_count + listed_count, sizeof *all.nodes)};
    uint64_t skipped = simgraph_list_skipped(listed);
    for (const argument *use = first_use(line, single); use; use = next_use(line, use))
        if (skips_unknown(work) && !is_known(work, type, use->text))
            skipped++;
        else
            all.nodes[all.count++] = find_node(work, type, use->text);
    warn_of_skipped(skipped);
    for (uint64_t i = 0; i < listed_count; i++)
        all.nodes[all.count++] = simgraph_list_sources(listed)[i];
    const double *weights = simgraph_list_weights(listed);
    if (weights) all.weights = allocate(all.count, sizeof *all.weights);
    for (uint64_t i = 0, singles = all.count - listed_count; weights && i < all.count; i++)
        all.weights[i] = i < singles ? 1 : weights[i - singles];
    simgraph_list_free(listed);
    return all;
}

static simgraph_list *read_list_of_pairs(const job *work, const argument *file, bool skip_unknown,
                                         bool with_scores)
{
    /* To the reader, one type alone would mean both ends. */
    bool both = work->source_type && work->target_type;
    simgraph_read_options options = reading_options(work, file, both ? work->source_type : NULL,
                                                    both ? work->target_type : NULL);
    /* Test edges and negatives are laid out like the graph's own file. */
    const char *format =
        text_on_file(work, first_use(work->line, OPTION_WITH), OPTION_INPUT_FORMAT);
    if (file->option == OPTION_TEST && !options.format) options.format = format;
    if (file->option != OPTION_PAIRS && !options.source_type && is_two_mode(work)) {
        options.source_type = simgraph_graph_type_at(work->graph, 0);
        options.target_type = simgraph_graph_type_at(work->graph, 1);
    }
    options.skip_unknown = skip_unknown;
    options.with_scores = with_scores;
    simgraph_list *pairs = NULL;
    check(work, simgraph_list_read_pairs(work->ctx, work->graph, file->text, &options, &pairs));
    return pairs;
}

simgraph_list *read_pairs(const job *work, const argument *file, bool skip_unknown)
{
    return read_list_of_pairs(work, file, skip_unknown, false);
}

simgraph_list *read_scores(const job *work, const argument *file)
{
    return read_list_of_pairs(work, file, false, true);
}

/* Types that are given must agree with a file's own, so the graph's are tried only after a first
 * reading has found none, and has either failed or cannot tell a two-mode graph's nodes apart. */
static simgraph_graph *read_with_types(const job *work, const char *path,
                                       simgraph_read_options options)
{
    simgraph_graph *edges = NULL;
    simgraph_status status = simgraph_graph_read(work->ctx, path, &options, &edges);
    struct stat file;
    bool may_retry = !options.source_type && !simgraph_graph_type_count(edges) &&
                     strcmp(path, "-") != 0 && stat(path, &file) == 0 && S_ISREG(file.st_mode);
    uint32_t type_count = simgraph_graph_type_count(work->graph);
    if (may_retry && (type_count < 2 ? status == SIMGRAPH_ERROR_INPUT : is_two_mode(work))) {
        options.source_type = type_count ? simgraph_graph_type_at(work->graph, 0) : "node";
        options.target_type = simgraph_graph_type_at(work->graph, 1);
        simgraph_graph_free(edges);
        status = simgraph_graph_read(work->ctx, path, &options, &edges);
    }
    check(work, status);
    return edges;
}

simgraph_graph *read_edges(const job *work, const argument *file, bool to_remove)
{
    const simgraph_graph *graph = work->graph;
    simgraph_read_options options = reading_options(work, file, NULL, NULL);
    if (!options.direction)
        options.direction = simgraph_graph_is_directed(graph) ? SIMGRAPH_DIRECTION_DIRECTED
                                                              : SIMGRAPH_DIRECTION_UNDIRECTED;
    options.unweighted |= to_remove && !options.weight;
    simgraph_graph *edges = read_with_types(work, file->text, options);
    if (!to_remove && !options.unweighted && simgraph_graph_edge_count(edges) &&
        simgraph_graph_is_weighted(graph) && !simgraph_graph_is_weighted(edges))
        fail("%s: the graph has weights, and these edges have none; follow the file with --weight "
             "COLUMN, or with --unweighted for 1",
             file->text);
    return edges;
}

simgraph_list *read_known_nodes(const job *work, const argument *file)
{
    simgraph_read_options options = reading_options(work, file, NULL, NULL);
    options.skip_unknown = true;
    simgraph_list *nodes = NULL;
    check(work, simgraph_list_read_nodes(work->ctx, work->graph, file->text, &options, &nodes));
    warn_of_skipped(simgraph_list_skipped(nodes));
    return nodes;
}

const char *common_type(const job *work, const simgraph_node *nodes, uint64_t count)
{
    const char *type = count ? simgraph_graph_type(work->graph, nodes[0]) : NULL;
    for (uint64_t i = 1; i < count && type; i++)
        if (!has_type(work, nodes[i], type)) return NULL;
    return type;
}

const char *single_type(const job *work)
{
    const char *source = work->source_type;
    if (source && work->target_type && strcmp(source, work->target_type) != 0)
        fail_usage("%s works within one type; give --from alone",
                   command_specs[work->line->command].name);
    return source ? source : work->target_type;
}
