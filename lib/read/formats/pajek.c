/* Pajek: "*Vertices n", lines "number label ...", and then any number of these sections:
 *
 *     *Arcs, *Edges            source target [weight] [drawing hints]
 *     *Arcslist, *Edgeslist    source target target ...
 *     *Matrix                  the adjacency matrix, row by row
 *
 * "*Vertices n m" makes the first m nodes the rows, and the rest the columns, of a two-mode
 * network. The other objects of a project file, such as partitions, are passed over. */
#include "graph/builder.h"
#include "read/formats/document.h"

#include <inttypes.h>

typedef struct pajek {
    simgraph_context *ctx;
    sg_reader *reader;
    sg_span line; /* the present line, or NULL text at the end */
    uint64_t count;
    uint64_t row_count; /* of a two-mode network, or 0 */
    simgraph_node *nodes;
} pajek;

static bool recognize(sg_span start, const char *extension)
{
    (void)extension; /* .net is a common ending for plain edge lists too */
    start = sg_skip_comments(start, '%');
    return sg_span_starts(start, "*vertices") || sg_span_starts(start, "*network");
}

static simgraph_status advance(pajek *file)
{
    return sg_next_data_line(file->ctx, file->reader->input, &file->line);
}

static bool in_section(const pajek *file)
{
    return file->line.text && file->line.text[0] != '*';
}

static simgraph_status take_index(pajek *file, uint32_t *index)
{
    return sg_parse_index(file->ctx, sg_span_word(&file->line), file->count, index);
}

static simgraph_status take_label(pajek *file, sg_span *label)
{
    sg_span rest = sg_span_trim(file->line);
    if (!sg_span_starts(rest, "\"")) {
        *label = sg_span_word(&rest);
        return SIMGRAPH_OK;
    }
    /* Quotes inside are seldom escaped. The closing one ends a word, if possible after pairs. */
    size_t closing = 0;
    bool paired = true;
    for (size_t i = 1; i < rest.length; i++) {
        if (rest.text[i] != '"') continue;
        bool ends_word = i + 1 == rest.length || sg_is_blank(rest.text[i + 1]);
        if (ends_word && (paired || !closing)) closing = i;
        if (ends_word && paired) break;
        paired = !paired;
    }
    if (!closing) return sg_fail_input(file->ctx, "the label has no closing quote");
    *label = sg_decode_entities((char *)rest.text + 1, closing - 1);
    return SIMGRAPH_OK;
}

/* Gathers the labels by number, as 1 + their ids in `texts`, since lines may be missing. */
static simgraph_status read_labels(pajek *file, sg_dictionary *texts, uint32_t *labels)
{
    for (;;) {
        uint32_t index = 0;
        uint32_t id = 0;
        sg_span label;
        simgraph_status status = advance(file);
        if (status || !in_section(file)) return status;
        status = take_index(file, &index);
        if (!status) status = take_label(file, &label);
        if (!status) status = sg_dictionary_add(file->ctx, texts, 0, label, &id);
        if (status) return status;
        if (labels[index])
            return sg_fail_input(file->ctx,
                                 "vertex %u is listed twice; edges need *Edges or *Arcs "
                                 "above them",
                                 index + 1);
        labels[index] = id + 1;
    }
}

static simgraph_status add_vertex(pajek *file, sg_document *document, uint64_t index,
                                  uint32_t label)
{
    simgraph_context *ctx = file->ctx;
    const simgraph_read_options *options = &file->reader->options;
    char digits[20];
    sg_item item = sg_document_item(document, SG_NODE);
    if (label && sg_dictionary_label(&document->texts, label - 1).length) {
        item.texts[SG_AS_LABEL] = label - 1;
        item.present |= sg_role_bit(SG_AS_LABEL);
    }
    simgraph_status status =
        sg_document_set(ctx, document, &item, sg_role_bit(SG_AS_ID),
                        sg_integer_label((int64_t)index + 1, digits + sizeof digits));
    if (!status && file->row_count) {
        const char *type = index < file->row_count ? options->source_type : options->target_type;
        if (!type) type = index < file->row_count ? "row" : "column";
        status = sg_document_set(ctx, document, &item, sg_role_bit(SG_AS_TYPE), sg_span_of(type));
    }
    return status ? status : sg_document_add(ctx, document, &item);
}

static simgraph_status read_vertex_counts(pajek *file)
{
    simgraph_context *ctx = file->ctx;
    sg_span first = sg_span_word(&file->line);
    sg_span second = sg_span_word(&file->line);
    if (!sg_parse_count(first, &file->count) ||
        (second.length && !sg_parse_count(second, &file->row_count)) ||
        file->row_count > file->count)
        return sg_fail_input(ctx, "*Vertices needs their number, and may add how many are rows");
    simgraph_status status = file->row_count
                                 ? sg_reader_two_mode(ctx, file->reader, "row", "column")
                                 : sg_check_one_mode(ctx, file->reader);
    if (!status) status = sg_check_declared_nodes(ctx, file->reader->input, file->count);
    if (status) return status;
    return sg_memory_require(ctx, (double)file->count * 160, "a graph with that many nodes",
                             "check the file, or " SG_RAISE_MEMORY);
}

static simgraph_status read_vertices(pajek *file)
{
    simgraph_status status = read_vertex_counts(file);
    if (status) return status;
    uint32_t *labels = SG_NEW_ZEROED(file->ctx, &file->reader->scratch, uint32_t, file->count);
    if (!labels) return file->reader->scratch.status;
    sg_document document;
    sg_document_start(file->reader, &document);
    status = read_labels(file, &document.texts, labels);
    for (uint64_t index = 0; index < file->count && !status; index++) {
        status = add_vertex(file, &document, index, labels[index]);
        if (!status) status = sg_checkpoint(file->ctx, NULL, 0);
    }
    return sg_document_finish(file->ctx, &document, status, &file->nodes);
}

static simgraph_status add_edge(const pajek *file, sg_edge_kind kind, uint64_t source,
                                uint64_t target, const double *weight)
{
    return sg_reader_edge(file->ctx, file->reader, kind, file->nodes[source], file->nodes[target],
                          weight, NULL);
}

static simgraph_status read_pair(pajek *file, sg_edge_kind kind)
{
    sg_span rest = file->line;
    sg_span relation = sg_span_word(&rest); /* "2: 1 3" is the edge 1 3 of relation 2 */
    if (relation.text[relation.length - 1] == ':') file->line = rest;
    uint32_t source = 0;
    uint32_t target = 0;
    simgraph_status status = take_index(file, &source);
    if (!status) status = take_index(file, &target);
    if (status) return status;

    /* Drawing hints start with a letter, and times with a bracket. */
    sg_span word = sg_span_word(&file->line);
    bool is_number = word.length && (sg_is_digit(word.text[0]) || strchr("+-.", word.text[0]));
    is_number |= sg_span_starts(word, "inf") || sg_span_is(word, "nan");
    if (!is_number || file->reader->options.unweighted)
        return add_edge(file, kind, source, target, NULL);
    double weight = 0;
    status = sg_parse_weight(file->ctx, file->reader, word, &weight);
    return status ? status : add_edge(file, kind, source, target, &weight);
}

static simgraph_status read_list(pajek *file, sg_edge_kind kind)
{
    uint32_t source = 0;
    simgraph_status status = take_index(file, &source);
    while (!status && file->line.length) {
        uint32_t target = 0;
        status = take_index(file, &target);
        if (!status) status = add_edge(file, kind, source, target, NULL);
    }
    return status;
}

static simgraph_status read_edges(pajek *file, sg_edge_kind kind, bool as_lists)
{
    for (;;) {
        simgraph_status status = advance(file);
        if (status || !in_section(file)) return status;
        status = as_lists ? read_list(file, kind) : read_pair(file, kind);
        if (status) return status;
    }
}

/* A 1 is no weight, so that a matrix of zeros and ones is an unweighted graph. */
static simgraph_status read_cell(pajek *file, uint64_t cell)
{
    uint64_t columns = file->count - file->row_count;
    double value = 0;
    simgraph_status status =
        sg_parse_cell(file->ctx, file->reader, sg_span_word(&file->line), &value);
    if (status || value == 0) return status;
    return add_edge(file, file->row_count ? SG_EDGE_PLAIN : SG_EDGE_ENTRY, cell / columns,
                    file->row_count + cell % columns, value == 1 ? NULL : &value);
}

static simgraph_status read_matrix(pajek *file)
{
    uint64_t rows = file->row_count ? file->row_count : file->count;
    uint64_t columns = file->count - file->row_count;
    uint64_t cell = 0;
    simgraph_status status = advance(file);
    while (!status && in_section(file)) {
        while (!status && file->line.length && cell < rows * columns)
            status = read_cell(file, cell++);
        if (status || file->line.length) break;
        status = advance(file);
    }
    if (status || (cell == rows * columns && !in_section(file))) return status;
    return sg_fail_input(file->ctx, "the matrix has %s numbers than %" PRIu64 " rows of %" PRIu64,
                         cell < rows * columns ? "fewer" : "more", rows, columns);
}

static bool is_other_object(sg_span keyword)
{
    static const char *const objects[] = {"*partition", "*vector",    "*permutation",
                                          "*cluster",   "*hierarchy", "*description"};
    for (size_t i = 0; i < SG_LENGTH(objects); i++)
        if (sg_span_is(keyword, objects[i])) return true;
    return false;
}

/* Such an object has a "*Vertices" line of its own. */
static simgraph_status skip_object(pajek *file, bool has_vertices)
{
    simgraph_status status = advance(file);
    if (!status && has_vertices && sg_span_starts(file->line, "*vertices")) status = advance(file);
    while (!status && in_section(file))
        status = advance(file);
    return status;
}

static simgraph_status read_section(pajek *file)
{
    sg_span keyword = sg_span_word(&file->line);
    bool is_network = sg_span_is(keyword, "*network");
    if (is_other_object(keyword)) return skip_object(file, !sg_span_is(keyword, "*description"));
    if (is_network || sg_span_is(keyword, "*vertices")) {
        if (file->nodes)
            return sg_fail_input(file->ctx, "a second network starts here; give each its own file");
        return is_network ? advance(file) : read_vertices(file);
    }
    if (!file->nodes)
        return sg_fail_input(file->ctx, "'%.*s' stands where *Vertices should", SG_SHOWN(keyword));
    if (sg_span_is(keyword, "*arcs")) return read_edges(file, SG_EDGE_ARC, false);
    if (sg_span_is(keyword, "*edges")) return read_edges(file, SG_EDGE_SYMMETRIC, false);
    if (sg_span_is(keyword, "*arcslist")) return read_edges(file, SG_EDGE_ARC, true);
    if (sg_span_is(keyword, "*edgeslist")) return read_edges(file, SG_EDGE_SYMMETRIC, true);
    if (sg_span_is(keyword, "*matrix")) return read_matrix(file);
    return sg_fail_input(file->ctx,
                         "the section '%.*s' is not *Arcs, *Edges, *Arcslist, *Edgeslist "
                         "or *Matrix",
                         SG_SHOWN(keyword));
}

static simgraph_status parse(simgraph_context *ctx, sg_reader *reader)
{
    pajek file = {.ctx = ctx, .reader = reader};
    sg_add_parallel_edges(reader);
    simgraph_status status = advance(&file);
    while (!status && file.line.text)
        status = read_section(&file);
    return status || file.nodes ? status : sg_fail_input(ctx, "there is no *Vertices line");
}

const sg_file_format sg_pajek_format = {
    .name = "pajek", .title = "Pajek", .recognize = recognize, .parse = parse};
