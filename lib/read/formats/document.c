/* Gathers a document's nodes and edges, and decides what its attributes mean.
 *
 * Most programs write serial numbers as ids and put what people know in an attribute. So the nodes
 * take their labels from that attribute if the ids are serial numbers and no two labels are the
 * same. Otherwise the ids are the labels, and the attribute gives display names. */
#include "read/formats/document.h"

#include "graph/time_text.h"

enum { NO_TEXT = -1, ITEMS_PER_CHECKPOINT = 1 << 16 };

typedef struct sg_document_node {
    uint64_t line;
    uint32_t id;
    int32_t label; /* these three are in `texts`, or NO_TEXT */
    int32_t name;
    int32_t type;
} document_node;

typedef struct sg_document_edge {
    uint64_t line;
    uint32_t ends[2];
    double weights[2]; /* its own and the spare */
    double costs[2];   /* forward and back */
    double time;
    sg_edge_kind kind;
    sg_roles present;
} document_edge;

void sg_document_start(sg_reader *reader, sg_document *document)
{
    *document = (sg_document){.reader = reader, .kind = SG_EDGE_PLAIN};
}

static sg_roles inexact_bit(sg_attribute_role role)
{
    return sg_role_bit(role) << SG_ROLES;
}

/* Whether a set has the role, and need not give it up to an attribute of the exact name. */
static bool has(const sg_document *document, sg_roles roles, sg_attribute_role role)
{
    return roles & sg_role_bit(role) &&
           !(roles & inexact_bit(role) && document->exact & sg_role_bit(role));
}

static sg_roles role_if(sg_document *document, sg_span attribute, const char *wanted,
                        sg_attribute_role role)
{
    if (!wanted || !sg_span_is(attribute, wanted)) return 0;
    if (!sg_span_equals(attribute, sg_span_of(wanted)))
        return sg_role_bit(role) | inexact_bit(role);
    document->exact |= sg_role_bit(role);
    return sg_role_bit(role);
}

sg_roles sg_document_weight_role(sg_document *document, sg_span attribute, const char *name,
                                 sg_attribute_role role)
{
    const simgraph_read_options *options = &document->reader->options;
    return options->weight || options->unweighted ? 0 : role_if(document, attribute, name, role);
}

simgraph_status sg_document_roles(simgraph_context *ctx, sg_document *document, sg_item_kind scope,
                                  sg_span attribute, sg_roles *roles)
{
    const simgraph_read_options *options = &document->reader->options;
    if (scope == SG_NODE) {
        *roles = role_if(document, attribute, options->names, SG_AS_NAME);
        if (!*roles)
            *roles = role_if(document, attribute, "label", SG_AS_LABEL) |
                     role_if(document, attribute, "name", SG_AS_SPARE_LABEL);
        *roles |= role_if(document, attribute, options->type_attribute, SG_AS_TYPE);
    } else {
        *roles = role_if(document, attribute, options->weight, SG_AS_WEIGHT) |
                 role_if(document, attribute, options->cost, SG_AS_COST) |
                 role_if(document, attribute, options->time, SG_AS_TIME) |
                 sg_document_weight_role(document, attribute, "weight", SG_AS_WEIGHT);
    }
    document->found |= *roles;

    bool may_be_missed = options->names || options->type_attribute || options->weight ||
                         options->cost || options->time;
    uint32_t id = 0;
    if (!may_be_missed || document->attributes.count > 64) return SIMGRAPH_OK;
    return sg_dictionary_add(ctx, &document->attributes, (uint8_t)scope, attribute, &id);
}

sg_item sg_document_item(const sg_document *document, sg_item_kind scope)
{
    sg_item item = document->defaults[scope];
    item.scope = scope;
    item.kind = SG_EDGE_KINDS;
    item.line = document->reader->input->line;
    item.stated = 0;
    return item;
}

static simgraph_status set_time(simgraph_context *ctx, sg_document *document, sg_item *item,
                                sg_span value)
{
    value = sg_span_strip(value);
    sg_time_form form = sg_parse_time(ctx, value, &item->amounts[SG_AS_TIME - SG_AS_WEIGHT]);
    document->has_dates |= form == SG_TIME_DATE;
    return form ? SIMGRAPH_OK : sg_fail_time(ctx, value);
}

static simgraph_status set_amount(simgraph_context *ctx, const sg_document *document, sg_item *item,
                                  sg_attribute_role role, sg_span value)
{
    bool is_cost = role >= SG_AS_COST;
    const char *word = is_cost ? "cost" : "weight";
    double *amount = &item->amounts[role - SG_AS_WEIGHT];
    double earlier = *amount;
    value = sg_span_strip(value);
    simgraph_status status = is_cost ? sg_parse_cost(ctx, value, amount)
                                     : sg_parse_weight(ctx, document->reader, value, amount);
    if (status || !(item->stated & sg_role_bit(role)) || *amount == earlier) return status;
    return sg_fail_input(ctx,
                         "the edge has more than one %s, as if it changed with time; keep one%s",
                         word, is_cost ? "" : ", or use " SG_SETTING("unweighted"));
}

static simgraph_status set_id(simgraph_context *ctx, sg_document *document, sg_item *item,
                              sg_attribute_role role, sg_span value)
{
    static const char *const words[] = {"id", "source", "target"};
    uint32_t earlier = item->texts[role];
    simgraph_status status = sg_dictionary_add(ctx, &document->ids, 0, value, &item->texts[role]);
    if (status || !(item->stated & sg_role_bit(role)) || item->texts[role] == earlier)
        return status;
    return sg_fail_input(ctx, "there is a second '%s'; rename the one that is an attribute",
                         words[role]);
}

simgraph_status sg_document_set(simgraph_context *ctx, sg_document *document, sg_item *item,
                                sg_roles roles, sg_span value)
{
    simgraph_status status = SIMGRAPH_OK;
    for (sg_roles left = roles % inexact_bit(0); left && !status; left &= left - 1) {
        sg_attribute_role role = (sg_attribute_role)__builtin_ctz(left);
        bool is_id = role <= SG_AS_TARGET;
        bool may_be_empty = is_id || (role == SG_AS_LABEL && document->labels_are_exact);
        if (!has(document, roles, role) || (value.length == 0 && !may_be_empty)) continue;
        if (!has(document, item->present, role)) item->stated &= ~sg_role_bit(role);
        if (is_id)
            status = set_id(ctx, document, item, role, value);
        else if (role == SG_AS_TIME)
            status = set_time(ctx, document, item, value);
        else if (role >= SG_AS_WEIGHT)
            status = set_amount(ctx, document, item, role, value);
        else
            status = sg_dictionary_add(ctx, &document->texts, 0, value, &item->texts[role]);
        item->present = (item->present & ~inexact_bit(role)) |
                        (roles & (sg_role_bit(role) | inexact_bit(role)));
        item->stated |= sg_role_bit(role);
    }
    return status;
}

static int32_t text_of(const sg_document *document, const sg_item *item, sg_attribute_role role)
{
    return has(document, item->present, role) ? (int32_t)item->texts[role] : NO_TEXT;
}

static simgraph_status add_node(simgraph_context *ctx, sg_document *document, const sg_item *item)
{
    if (!has(document, item->present, SG_AS_ID)) return sg_fail_input(ctx, "the node has no id");
    sg_arena *arena = &document->reader->scratch;
    document->nodes =
        sg_make_room(ctx, arena, document->nodes, document->node_count, sizeof(document_node));
    if (arena->status) return arena->status;
    sg_attribute_role label =
        has(document, item->present, SG_AS_LABEL) ? SG_AS_LABEL : SG_AS_SPARE_LABEL;
    document->nodes[document->node_count++] =
        (document_node){item->line, item->texts[SG_AS_ID], text_of(document, item, label),
                        text_of(document, item, SG_AS_NAME), text_of(document, item, SG_AS_TYPE)};
    return SIMGRAPH_OK;
}

static double amount_of(const sg_item *item, sg_attribute_role role)
{
    return item->amounts[role - SG_AS_WEIGHT];
}

static simgraph_status add_edge(simgraph_context *ctx, sg_document *document, const sg_item *item)
{
    bool has_source = has(document, item->present, SG_AS_SOURCE);
    if (!has_source || !has(document, item->present, SG_AS_TARGET))
        return sg_fail_input(ctx, "the edge has no %s", has_source ? "target" : "source");
    sg_arena *arena = &document->reader->scratch;
    document->edges =
        sg_make_room(ctx, arena, document->edges, document->edge_count, sizeof(document_edge));
    if (arena->status) return arena->status;
    document->edges[document->edge_count++] = (document_edge){
        .line = item->line,
        .ends = {item->texts[SG_AS_SOURCE], item->texts[SG_AS_TARGET]},
        .weights = {amount_of(item, SG_AS_WEIGHT), amount_of(item, SG_AS_SPARE_WEIGHT)},
        .costs = {amount_of(item, SG_AS_COST), amount_of(item, SG_AS_BACK_COST)},
        .time = amount_of(item, SG_AS_TIME),
        .kind = item->kind,
        .present = item->present};
    return SIMGRAPH_OK;
}

simgraph_status sg_document_add(simgraph_context *ctx, sg_document *document, const sg_item *item)
{
    return item->scope == SG_NODE ? add_node(ctx, document, item) : add_edge(ctx, document, item);
}

/* Fails if an option names an attribute that the file does not have. */
static simgraph_status check_found(simgraph_context *ctx, const sg_document *document,
                                   const char *option, const char *wanted, sg_attribute_role role)
{
    if (!wanted || document->found & sg_role_bit(role)) return SIMGRAPH_OK;
    sg_item_kind scope = role >= SG_AS_WEIGHT ? SG_EDGE : SG_NODE;
    const sg_dictionary *attributes = &document->attributes;
    char known[400] = "";
    for (uint32_t i = 0; i < attributes->count; i++)
        if (attributes->types[i] == scope)
            sg_append_name(ctx, known, sizeof known, sg_dictionary_label(attributes, i).text);
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                   "no %s has the attribute '%s' for %s; they have %s",
                   scope == SG_EDGE ? "edge" : "node", wanted, option, *known ? known : "none");
}

static simgraph_status check_options(simgraph_context *ctx, const sg_document *document)
{
    const simgraph_read_options *options = &document->reader->options;
    simgraph_status status =
        check_found(ctx, document, SG_SETTING("weight"), options->weight, SG_AS_WEIGHT);
    if (!status) status = check_found(ctx, document, SG_SETTING("cost"), options->cost, SG_AS_COST);
    if (!status) status = check_found(ctx, document, SG_SETTING("time"), options->time, SG_AS_TIME);
    if (!status)
        status = check_found(ctx, document, SG_SETTING("names"), options->names, SG_AS_NAME);
    if (status) return status;
    return check_found(ctx, document,
                       SG_SETTING("type-attribute"), options->type_attribute, SG_AS_TYPE);
}

static sg_span text_at(const sg_document *document, int32_t text)
{
    return sg_dictionary_label(&document->texts, (uint32_t)text);
}

static sg_span label_of(const sg_document *document, const document_node *node, bool by_attribute)
{
    return by_attribute && node->label != NO_TEXT ? text_at(document, node->label)
                                                  : sg_dictionary_label(&document->ids, node->id);
}

static simgraph_status type_of(simgraph_context *ctx, const sg_document *document,
                               const document_node *node, int *type)
{
    sg_reader *reader = document->reader;
    reader->input->line = node->line;
    *type = reader->types[0];
    if (node->type != NO_TEXT)
        return sg_reader_type(ctx, reader, text_at(document, node->type), type);
    if (!reader->options.type_attribute) return SIMGRAPH_OK;
    return sg_fail_input(ctx, "the node '%.*s' has no '%s' to give it a type",
                         SG_SHOWN(label_of(document, node, true)), reader->options.type_attribute);
}

/* Such as 7, 7.0, n7 or yEd's n2::n7. */
static bool is_serial_number(sg_span id)
{
    return id.length && sg_is_digit(id.text[id.length - 1]) &&
           strspn(id.text, "0123456789n.:-") == id.length;
}

static simgraph_status choose_labels(simgraph_context *ctx, const sg_document *document,
                                     bool *by_attribute)
{
    bool any_label = false;
    bool all_serial = true;
    for (uint64_t i = 0; i < document->node_count; i++) {
        any_label |= document->nodes[i].label != NO_TEXT;
        all_serial &= is_serial_number(label_of(document, &document->nodes[i], false));
    }
    *by_attribute = any_label && all_serial;
    sg_dictionary seen = {0};
    simgraph_status status = SIMGRAPH_OK;
    for (uint64_t i = 0; i < document->node_count && *by_attribute && !status; i++) {
        const document_node *node = &document->nodes[i];
        int type = 0;
        uint32_t first = 0;
        status = type_of(ctx, document, node, &type);
        if (!status)
            status = sg_dictionary_add(ctx, &seen, (uint8_t)SG_MAX(type, 0),
                                       label_of(document, node, true), &first);
        *by_attribute = first == i;
    }
    sg_arena_free(&seen.arena);
    if (any_label && all_serial && !*by_attribute)
        sg_reader_note(ctx, document->reader, "nodes known by id, as their labels repeat");
    else if (any_label && !all_serial)
        sg_reader_note(ctx, document->reader, "nodes known by id");
    return status;
}

static simgraph_status hand_over_node(simgraph_context *ctx, const sg_document *document,
                                      const document_node *node, bool by_attribute,
                                      simgraph_node *added)
{
    int type = 0;
    simgraph_status status = type_of(ctx, document, node, &type);
    if (status) return status;
    if (*added != SIMGRAPH_NO_NODE)
        return sg_fail_input(ctx, "another node already has the id '%.*s'",
                             SG_SHOWN(label_of(document, node, false)));
    sg_span label = label_of(document, node, by_attribute);
    status = sg_reader_node(ctx, document->reader, type, label, added);
    int32_t name = node->name;
    if (name == NO_TEXT && !sg_span_equals(label, label_of(document, node, true)))
        name = node->label;
    if (status || name == NO_TEXT) return status;
    return sg_reader_name(ctx, document->reader, *added, text_at(document, name));
}

static simgraph_status hand_over_edge(simgraph_context *ctx, const sg_document *document,
                                      const document_edge *edge, const simgraph_node *nodes)
{
    document->reader->input->line = edge->line;
    for (int end = 0; end < 2; end++)
        if (nodes[edge->ends[end]] == SIMGRAPH_NO_NODE)
            return sg_fail_input(ctx, "the edge's %s is '%.*s', but no node has that id",
                                 end ? "target" : "source",
                                 SG_SHOWN(sg_dictionary_label(&document->ids, edge->ends[end])));
    sg_reader *reader = document->reader;
    sg_edge_kind kind = edge->kind == SG_EDGE_KINDS ? document->kind : edge->kind;
    simgraph_node source = nodes[edge->ends[0]];
    simgraph_node target = nodes[edge->ends[1]];
    const double *weight =
        has(document, edge->present, SG_AS_SPARE_WEIGHT) ? edge->weights + 1 : NULL;
    if (has(document, edge->present, SG_AS_WEIGHT)) weight = edge->weights;
    const double *cost = has(document, edge->present, SG_AS_COST) ? edge->costs : NULL;
    simgraph_status status = sg_reader_edge(ctx, reader, kind, source, target, weight, cost);
    if (!status && has(document, edge->present, SG_AS_TIME))
        status = sg_time_last_edge(ctx, reader, kind, edge->time, document->has_dates);
    if (status || kind != SG_EDGE_SYMMETRIC || !has(document, edge->present, SG_AS_BACK_COST))
        return status;
    /* NOLINTNEXTLINE(readability-suspicious-call-argument): this is the step back */
    return sg_reader_edge(ctx, reader, kind, target, source, weight, edge->costs + 1);
}

static simgraph_status hand_over(simgraph_context *ctx, sg_document *document, simgraph_node *nodes)
{
    bool by_attribute = false;
    simgraph_status status = choose_labels(ctx, document, &by_attribute);
    for (uint32_t id = 0; id < document->ids.count; id++)
        nodes[id] = SIMGRAPH_NO_NODE;
    for (uint64_t i = 0; i < document->node_count && !status; i++) {
        const document_node *node = &document->nodes[i];
        status = hand_over_node(ctx, document, node, by_attribute, &nodes[node->id]);
        if (!status && i % ITEMS_PER_CHECKPOINT == 0) status = sg_checkpoint(ctx, NULL, 0);
    }
    if (!document->mirrors_edges) sg_add_parallel_edges(document->reader);
    for (uint64_t i = 0; i < document->edge_count && !status; i++) {
        status = hand_over_edge(ctx, document, &document->edges[i], nodes);
        if (!status && i % ITEMS_PER_CHECKPOINT == 0) status = sg_checkpoint(ctx, NULL, 0);
    }
    if (status || document->edge_count || document->kind != SG_EDGE_ARC) return status;
    return sg_reader_declare(ctx, document->reader, SG_EDGE_ARC);
}

simgraph_status sg_document_finish(simgraph_context *ctx, sg_document *document,
                                   simgraph_status status, simgraph_node **nodes)
{
    sg_reader *reader = document->reader;
    uint64_t line = reader->input->line;
    if (!status) {
        reader->input->line = 0;
        status = check_options(ctx, document);
    }
    if (!status) {
        simgraph_node *added = SG_NEW(ctx, &reader->scratch, simgraph_node, document->ids.count);
        status = added ? hand_over(ctx, document, added) : reader->scratch.status;
        if (nodes) *nodes = added;
    }
    if (!status) reader->input->line = line;
    sg_arena_free(&document->ids.arena);
    sg_arena_free(&document->texts.arena);
    sg_arena_free(&document->attributes.arena);
    return status;
}
