/* GML, Himsolt's Graph Modelling Language: a list of keys, each with a number, a string or a list.
 *
 *     graph [ directed 1  node [ id 1 label "a" ]  node [ id 2 ]  edge [ source 1 target 2 ] ]
 *
 * Keys are case-sensitive, so that an attribute "ID" is not the id. Only three levels matter here:
 * the file, the graph, and its nodes and edges. */
#include "read/formats/document.h"

enum { IN_FILE, IN_GRAPH, IN_ITEM };

typedef enum key_meaning {
    KEY_AWAITED, /* the next token is a key */
    KEY_IGNORED,
    KEY_GRAPH,
    KEY_DIRECTED,
    KEY_NODE,
    KEY_EDGE,
    KEY_ATTRIBUTE
} key_meaning;

typedef struct gml {
    simgraph_context *ctx;
    sg_document document;
    uint32_t level;   /* of the innermost list that matters */
    uint32_t ignored; /* lists open inside it */
    bool has_graph;
    key_meaning key;
    sg_roles roles; /* of a KEY_ATTRIBUTE */
    sg_item item;
    bool in_string; /* a string may span lines */
    sg_text_buffer string;
} gml;

static bool is(sg_span word, const char *key)
{
    return sg_span_equals(word, sg_span_of(key));
}

static bool ends_word(char byte)
{
    return sg_is_space(byte) || byte == '[' || byte == ']' || byte == '"';
}

static sg_span take_word(sg_span *rest)
{
    sg_span word = {rest->text, 0};
    while (word.length < rest->length && !ends_word(word.text[word.length]))
        word.length++;
    *rest = sg_span_after(*rest, word.length);
    return word;
}

/* A file is GML if "graph [" follows the pairs, such as Creator "...", that may open it. */
static bool recognize(sg_span start, const char *extension)
{
    if (strcmp(extension, "gml") == 0) return true;
    for (int pair = 0; pair < 8; pair++) {
        start = sg_skip_comments(start, '#');
        sg_span key = take_word(&start);
        start = sg_skip_comments(start, '#');
        if (sg_span_starts(start, "[")) return sg_span_is(key, "graph");
        /* A value is a number or a string, so "source target" and "source,target" start tables. */
        if (memchr(key.text, ',', key.length) || !start.length || start.text[0] > '9') return false;
        const char *quote =
            sg_span_starts(start, "\"") ? memchr(start.text + 1, '"', start.length - 1) : NULL;
        if (quote)
            start = sg_span_after(start, (size_t)(quote + 1 - start.text));
        else
            take_word(&start);
    }
    return false;
}

static simgraph_status take_item_key(gml *file, sg_span key)
{
    bool is_edge = file->item.scope == SG_EDGE;
    file->key = KEY_ATTRIBUTE;
    simgraph_status status =
        sg_document_roles(file->ctx, &file->document, file->item.scope, key, &file->roles);
    if (!is_edge && is(key, "id")) file->roles |= sg_role_bit(SG_AS_ID);
    if (is_edge && is(key, "source")) file->roles |= sg_role_bit(SG_AS_SOURCE);
    if (is_edge && is(key, "target")) file->roles |= sg_role_bit(SG_AS_TARGET);
    if (is_edge && !file->roles)
        file->roles = sg_document_weight_role(&file->document, key, "value", SG_AS_SPARE_WEIGHT);
    if (!file->roles) file->key = is_edge && is(key, "directed") ? KEY_DIRECTED : KEY_IGNORED;
    return status;
}

static simgraph_status take_key(gml *file, sg_span key)
{
    char first = sg_lower(key.text[0]);
    if ((first < 'a' || first > 'z') && first != '_')
        return sg_fail_input(file->ctx, "'%.*s' stands where a key should", SG_SHOWN(key));
    file->key = KEY_IGNORED;
    if (file->ignored) return SIMGRAPH_OK;
    if (file->level == IN_ITEM) return take_item_key(file, key);
    if (file->level == IN_FILE && is(key, "graph")) file->key = KEY_GRAPH;
    if (file->level == IN_GRAPH && is(key, "directed")) file->key = KEY_DIRECTED;
    if (file->level == IN_GRAPH && is(key, "node")) file->key = KEY_NODE;
    if (file->level == IN_GRAPH && is(key, "edge")) file->key = KEY_EDGE;
    return SIMGRAPH_OK;
}

static simgraph_status take_value(gml *file, sg_span value)
{
    key_meaning key = file->key;
    file->key = KEY_AWAITED;
    if (key == KEY_IGNORED) return SIMGRAPH_OK;
    if (key == KEY_ATTRIBUTE)
        return sg_document_set(file->ctx, &file->document, &file->item, file->roles, value);
    if (key != KEY_DIRECTED)
        return sg_fail_input(file->ctx, "'%.*s' stands where a list should", SG_SHOWN(value));
    /* In a mixed graph, Gephi gives each edge its own direction. Other values are an attribute. */
    sg_edge_kind *kind = file->level == IN_ITEM ? &file->item.kind : &file->document.kind;
    if (is(value, "0") || is(value, "1"))
        *kind = is(value, "1") ? SG_EDGE_ARC : SG_EDGE_SYMMETRIC;
    else if (file->level != IN_ITEM)
        return sg_fail_input(file->ctx, "'directed' is '%.*s', not 0 or 1", SG_SHOWN(value));
    return SIMGRAPH_OK;
}

static simgraph_status open_list(gml *file)
{
    key_meaning key = file->key;
    file->key = KEY_AWAITED;
    if (key == KEY_AWAITED) return sg_fail_input(file->ctx, "a list has no key");
    if (file->level + file->ignored == SG_MAX_DEPTH) return sg_fail_deep(file->ctx);
    if (key == KEY_GRAPH && file->has_graph)
        return sg_fail_input(file->ctx, "a second graph starts here; give each its own file");
    file->has_graph |= key == KEY_GRAPH;
    bool is_item = key == KEY_NODE || key == KEY_EDGE;
    if (is_item)
        file->item = sg_document_item(&file->document, key == KEY_NODE ? SG_NODE : SG_EDGE);
    if (is_item || key == KEY_GRAPH)
        file->level++;
    else
        file->ignored++;
    return SIMGRAPH_OK;
}

static simgraph_status close_list(gml *file)
{
    if (file->key != KEY_AWAITED) return sg_fail_input(file->ctx, "a key has no value");
    if (file->ignored) {
        file->ignored--;
        return SIMGRAPH_OK;
    }
    if (file->level == IN_FILE) return sg_fail_input(file->ctx, "a ']' closes no list");
    if (file->level-- != IN_ITEM) return SIMGRAPH_OK;
    return sg_document_add(file->ctx, &file->document, &file->item);
}

/* Takes a string up to its closing quote, or to the end of the line. */
static simgraph_status continue_string(gml *file, sg_span *rest)
{
    const char *quote = memchr(rest->text, '"', rest->length);
    sg_span piece = {rest->text, quote ? (size_t)(quote - rest->text) : rest->length};
    *rest = sg_span_after(*rest, piece.length + (quote != NULL));
    file->in_string = !quote;
    sg_text_buffer *string = &file->string;
    sg_arena *arena = &file->document.reader->scratch;
    if (file->key == KEY_IGNORED) return quote ? take_value(file, piece) : SIMGRAPH_OK;
    simgraph_status status = sg_text_append(file->ctx, arena, string, piece);
    if (status) return status;
    if (!quote) return sg_text_append(file->ctx, arena, string, sg_span_of("\n"));
    return take_value(file, sg_decode_entities(string->text, string->length));
}

static simgraph_status take_token(gml *file, sg_span *rest)
{
    char first = rest->text[0];
    if (!ends_word(first)) {
        sg_span word = take_word(rest);
        return file->key == KEY_AWAITED ? take_key(file, word) : take_value(file, word);
    }
    *rest = sg_span_after(*rest, 1);
    if (first == '[') return open_list(file);
    if (first == ']') return close_list(file);
    if (first != '"') return SIMGRAPH_OK;
    if (file->key == KEY_AWAITED)
        return sg_fail_input(file->ctx, "a string has no key; write a quote in a string as &quot;");
    file->string.length = 0;
    return continue_string(file, rest);
}

static simgraph_status take_lines(gml *file, sg_input *input)
{
    for (;;) {
        sg_span rest;
        simgraph_status status = sg_input_line(file->ctx, input, &rest);
        if (status) return status;
        if (!rest.text) break;
        if (file->in_string) status = continue_string(file, &rest);
        while (!status && rest.length && rest.text[0] != '#')
            status = take_token(file, &rest);
        if (status) return status;
    }
    if (file->level || file->ignored || file->key != KEY_AWAITED)
        return sg_fail_input(file->ctx, "the file ends inside a %s; it may be cut short",
                             file->in_string ? "string" : "list");
    if (file->has_graph) return SIMGRAPH_OK;
    return sg_fail_input(
        file->ctx,
        "there is no 'graph [', so this is not GML; name its " SG_SETTING("input-format"));
}

static simgraph_status parse(simgraph_context *ctx, sg_reader *reader)
{
    gml file = {.ctx = ctx};
    sg_document_start(reader, &file.document);
    simgraph_status status = sg_check_one_mode(ctx, reader);
    if (!status) status = take_lines(&file, reader->input);
    return sg_document_finish(ctx, &file.document, status, NULL);
}

const sg_file_format sg_gml_format = {
    .name = "gml", .title = "GML", .recognize = recognize, .parse = parse, .has_attributes = true};
