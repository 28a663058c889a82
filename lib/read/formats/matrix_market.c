/* Matrix Market, NIST's exchange format:
 *
 *     %%MatrixMarket matrix coordinate|array real|integer|pattern|complex general|symmetric|...
 *     % comments
 *     rows columns [entries]
 *
 * A square matrix is an adjacency matrix, and any other links its rows to its columns. The comments
 * that start "%simgraph" are described in write/matrix_market.c. */
#include "read/formats/matrix_market.h"

#include "base/text.h"

#include <inttypes.h>

typedef struct head {
    sg_matrix matrix;
    bool is_array;
    bool is_complex;
    bool is_triangle; /* only the lower half is stored */
    bool is_skew;     /* and not the diagonal */
    bool from_zero;
    simgraph_node *named; /* the nodes that comments describe */
    uint64_t named_count;
} head;

static bool is_banner(sg_span text)
{
    /* Network Repository has files with one percent sign. */
    return sg_span_starts(text, "%%MatrixMarket") || sg_span_starts(text, "%MatrixMarket");
}

static bool recognize(sg_span start, const char *extension)
{
    return is_banner(sg_span_strip(start)) || strcmp(extension, "mtx") == 0;
}

/* Takes a word of the banner, and gives its position among the choices, which end in NULL. */
static simgraph_status take_choice(simgraph_context *ctx, sg_span *banner,
                                   const char *const *choices, size_t *choice)
{
    sg_span word = sg_span_word(banner);
    char known[80] = "";
    for (*choice = 0; choices[*choice]; ++*choice) {
        if (sg_span_is(word, choices[*choice])) return SIMGRAPH_OK;
        sg_append_name(ctx, known, sizeof known, choices[*choice]);
    }
    return sg_fail_input(ctx, "the banner has '%.*s' where it needs one of: %s", SG_SHOWN(word),
                         known);
}

static simgraph_status read_banner(simgraph_context *ctx, head *file)
{
    enum { PATTERN, COMPLEX };
    enum { GENERAL, SKEW };
    static const char *const choices[4][7] = {
        {"matrix"},
        {"coordinate", "array"},
        {"pattern", "complex", "real", "integer", "unsigned-integer", "double"},
        {"general", "skew-symmetric", "symmetric", "hermitian"}};
    sg_reader *reader = file->matrix.reader;
    sg_span line;
    simgraph_status status = SIMGRAPH_OK;
    do
        status = sg_input_line(ctx, reader->input, &line);
    while (!status && line.text && sg_span_trim(line).length == 0);
    if (status) return status;
    if (!line.text || !is_banner(sg_span_word(&line)))
        return sg_fail_input(ctx, "there is no %%%%MatrixMarket banner; if this is an edge list, "
                                  "add " SG_SETTING("input-format table"));
    size_t chosen[4] = {0};
    for (size_t i = 0; i < SG_LENGTH(chosen) && !status; i++)
        status = take_choice(ctx, &line, choices[i], &chosen[i]);
    if (status) return status;
    file->is_array = chosen[1] == 1;
    file->is_complex = chosen[2] == COMPLEX;
    file->is_triangle = chosen[3] != GENERAL;
    file->is_skew = chosen[3] == SKEW;
    file->matrix.weighted = chosen[2] != PATTERN && !reader->options.unweighted;
    file->matrix.kind = file->is_triangle ? SG_EDGE_SYMMETRIC : SG_EDGE_ENTRY;
    if (file->is_array && chosen[2] == PATTERN)
        return sg_fail_input(ctx, "an array cannot be a pattern");
    if (!file->matrix.weighted || !(file->is_complex || file->is_skew)) return SIMGRAPH_OK;
    return sg_fail_input(ctx, "the matrix has %s values, which cannot be weights; " SG_SETTING("unweighted") " "
                                                "ignores them",
                                  file->is_complex ? "complex" : "negative");
}

/* Takes a tab and the field after it, and undoes the field's escapes in place. */
static sg_span take_field(sg_span *rest)
{
    static const char letters[] = "tnr";
    if (rest->length == 0) return *rest;
    char *text = (char *)rest->text + 1;
    size_t length = 0;
    size_t i = 1;
    for (; i < rest->length && rest->text[i] != '\t'; i++) {
        char byte = rest->text[i];
        if (byte == '\\' && i + 1 < rest->length) {
            byte = rest->text[++i];
            const char *letter = memchr(letters, byte, sizeof letters - 1);
            if (letter) byte = "\t\n\r"[letter - letters];
        }
        text[length++] = byte;
    }
    *rest = sg_span_after(*rest, i);
    return (sg_span){text, length};
}

static simgraph_status read_node(simgraph_context *ctx, head *file, sg_span fields)
{
    sg_reader *reader = file->matrix.reader;
    sg_span label = take_field(&fields);
    sg_span type_name = take_field(&fields);
    sg_span name = take_field(&fields);
    file->named =
        sg_make_room(ctx, &reader->scratch, file->named, file->named_count, sizeof(simgraph_node));
    simgraph_status status = reader->scratch.status;
    int type = reader->types[0];
    if (!status && type_name.length) status = sg_reader_type(ctx, reader, type_name, &type);
    if (status) return status;
    simgraph_node *node = &file->named[file->named_count++];
    status = sg_reader_node(ctx, reader, type, label, node);
    return status || name.length == 0 ? status : sg_reader_name(ctx, reader, *node, name);
}

static simgraph_status read_comment(simgraph_context *ctx, head *file, sg_span line)
{
    if (!sg_span_is(sg_span_word(&line), "%simgraph")) return SIMGRAPH_OK;
    sg_span keyword = sg_span_word(&line);
    if (sg_span_is(keyword, "directed") && !file->is_triangle) file->matrix.kind = SG_EDGE_ARC;
    if (sg_span_is(keyword, "from-zero")) file->from_zero = true;
    return sg_span_is(keyword, "node") ? read_node(ctx, file, line) : SIMGRAPH_OK;
}

static simgraph_status read_sizes(simgraph_context *ctx, head *file)
{
    sg_matrix *matrix = &file->matrix;
    sg_span line;
    for (;;) {
        simgraph_status status = sg_input_line(ctx, matrix->reader->input, &line);
        if (status) return status;
        if (!line.text) return sg_fail_input(ctx, "the file ends before the line of sizes");
        sg_span trimmed = sg_span_trim(line);
        if (trimmed.length && trimmed.text[0] != '%') break;
        status = read_comment(ctx, file, line);
        if (status) return status;
    }
    if (!sg_parse_count(sg_span_word(&line), &matrix->sizes[0]) ||
        !sg_parse_count(sg_span_word(&line), &matrix->sizes[1]) ||
        (!file->is_array && !sg_parse_count(sg_span_word(&line), &matrix->entry_count)) ||
        sg_span_word(&line).length)
        return sg_fail_input(ctx, "this should be the line of sizes, 'rows columns%s'",
                             file->is_array ? "" : " entries");
    bool is_square = matrix->sizes[0] == matrix->sizes[1];
    if (file->is_triangle && !is_square)
        return sg_fail_input(ctx, "a symmetric matrix must be square");
    if (!file->named || (is_square && file->named_count == matrix->sizes[0])) return SIMGRAPH_OK;
    return sg_fail_input(ctx, "the sizes do not match the %" PRIu64 " '%%simgraph node' comments",
                         file->named_count);
}

static simgraph_status add_nodes(simgraph_context *ctx, head *file)
{
    sg_matrix *matrix = &file->matrix;
    sg_reader *reader = matrix->reader;
    bool has_two_types = reader->types[0] != reader->types[1];
    bool is_two_mode = matrix->sizes[0] != matrix->sizes[1] ||
                       (has_two_types && !file->is_triangle && !file->named);
    simgraph_status status = is_two_mode ? sg_reader_two_mode(ctx, reader, "row", "column")
                                         : sg_check_one_mode(ctx, reader);
    if (is_two_mode && matrix->kind == SG_EDGE_ENTRY) matrix->kind = SG_EDGE_PLAIN;
    matrix->nodes[0] = file->named;
    if (!status && !file->named)
        status = sg_check_declared_nodes(ctx, reader->input,
                                         matrix->sizes[0] + (is_two_mode ? matrix->sizes[1] : 0));
    for (int side = 0; side <= is_two_mode && !status && !file->named; side++)
        status = sg_reader_numbered_nodes(ctx, reader, reader->types[side], !file->from_zero,
                                          matrix->sizes[side], &matrix->nodes[side]);
    if (!is_two_mode) matrix->nodes[1] = matrix->nodes[0];
    return status ? status : sg_reader_declare(ctx, reader, matrix->kind);
}

static simgraph_status read_cell(simgraph_context *ctx, const head *file, uint64_t row,
                                 uint64_t column)
{
    const sg_matrix *matrix = &file->matrix;
    sg_span line;
    simgraph_status status = sg_next_data_line(ctx, matrix->reader->input, &line);
    if (status) return status;
    if (!line.text) return sg_fail_input(ctx, "the array has too few values; it may be cut short");
    double parts[2] = {0};
    for (int part = 0; part <= file->is_complex && !status; part++)
        status = sg_parse_cell(ctx, matrix->reader, sg_span_word(&line), &parts[part]);
    if (!status && line.length) return sg_fail_input(ctx, "an array has one value on each line");
    if (status || (parts[0] == 0 && parts[1] == 0)) return status;
    return sg_reader_edge(ctx, matrix->reader, matrix->kind, matrix->nodes[0][row],
                          matrix->nodes[1][column], matrix->weighted ? parts : NULL, NULL);
}

/* An array lists its values column by column. */
static simgraph_status read_array(simgraph_context *ctx, const head *file)
{
    const sg_matrix *matrix = &file->matrix;
    simgraph_status status = SIMGRAPH_OK;
    for (uint64_t column = 0; column < matrix->sizes[1] && !status; column++) {
        uint64_t row = file->is_triangle ? column + file->is_skew : 0;
        for (; row < matrix->sizes[0] && !status; row++)
            status = read_cell(ctx, file, row, column);
    }
    sg_span line = {0};
    if (!status) status = sg_next_data_line(ctx, matrix->reader->input, &line);
    return status || !line.text ? status : sg_fail_input(ctx, "the array has too many values");
}

static simgraph_status parse(simgraph_context *ctx, sg_reader *reader)
{
    head file = {.matrix.reader = reader};
    simgraph_status status = read_banner(ctx, &file);
    if (!status) status = read_sizes(ctx, &file);
    if (!status) status = add_nodes(ctx, &file);
    if (status) return status;
    return file.is_array ? read_array(ctx, &file) : sg_read_coordinates(ctx, &file.matrix);
}

const sg_file_format sg_matrix_market_format = {
    .name = "mtx", .title = "Matrix Market", .recognize = recognize, .parse = parse};
