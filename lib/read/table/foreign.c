/* Recognises files that are no table, so that the message says what they are. */
#include "read/table/cells.h"
#include "read/table/sample.h"

typedef struct signature {
    const char *start; /* a pattern for sg_starts_like */
    const char *meaning;
} signature;

static const signature BINARY[] = {
    {"pk\3\4", "a zip archive or a workbook; unpack it, or save the sheet as CSV"},
    {"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"},
    {"par9\x15", "a Parquet file; save it as CSV"},
    {"bzh99ay", "compressed with bzip2; unpack it, or pipe it from bzcat"},
    {"\3759zxz", "compressed with xz; unpack it, or pipe it from xzcat"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or pipe it from zstdcat"},
    {"\xff\xfe|\xfe\xff", "UTF-16, not UTF-8; read it with " SG_SETTING("encoding utf-16")}};

static const signature TEXTUAL[] = {{"<!doctype|<html", "a web page"},
                                    {"<[?]xml", "XML other than GraphML and GEXF"},
                                    {"nodedef>", "a GDF file"},
                                    {"dl[\r\n]|dl n ?=|dl nr", "a UCINET DL file"},
                                    {"digraph |strict d?i?graph |graph g? ?{", "a DOT file"},
                                    {"version https://git-lfs", "a Git LFS pointer"}};

static const char *find_meaning(const signature *known, size_t count, sg_span text)
{
    for (const signature *each = known; each < known + count; each++)
        if (sg_starts_like(text, each->start)) return each->meaning;
    return NULL;
}

simgraph_status sg_check_is_text(simgraph_context *ctx, const sg_input *input)
{
    sg_span start = {input->data, SG_MIN(input->available, 4096)};
    const char *meaning = find_meaning(BINARY, SG_LENGTH(BINARY), start);
    if (!meaning && memchr(start.text, 0, start.length))
        meaning = "not UTF-8 text, since it holds zero bytes; if it is text, name its encoding "
                  "with " SG_SETTING("encoding") ", such as utf-16le";
    return meaning ? sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "this is %s", meaning) : SIMGRAPH_OK;
}

/* As the first cell of "(1, 2)" or of {"source": 1, "target": 2} does. */
static bool leaves_bracket_open(const sg_sample_row *row)
{
    sg_span cell = row->cells[0];
    if (!cell.length || !strchr("([{", row->text.text[0])) return false;
    int depth = 0;
    for (size_t i = 0; i < cell.length; i++)
        depth += !!strchr("([{", cell.text[i]) - !!strchr(")]}", cell.text[i]);
    return depth > 0;
}

/* DIMACS files have comments that start with "c", and then a line such as "p sp 264346 733846". */
static bool is_dimacs(const sg_sample *sample)
{
    const sg_sample_row *row = sample->rows;
    while (row + 1 < sample->end && sg_starts_like(row->text, "c[ \t\r\n]"))
        row++;
    return sg_starts_like(row->text, "p[ \t]+A+[ \t]+9+[ \t]+9");
}

/* An LGL file has a line "# NODE" above each node's neighbours, so such lines name labels. */
static bool is_lgl(const sg_input *input, const sg_sample *sample)
{
    if (sample->first_comment.length < 3 || sample->first_comment.text[0] != '#') return false;
    if (strstr(input->name, ".lgl")) return true;
    for (const sg_sample_row *row = sample->rows; row < sample->end; row++) {
        if (row->filled > 2) return false;
        const char *next = row->text.text + row->text.length;
        if (next[0] != '#' || next[1] != ' ') continue;
        sg_span node = {next + 2, strcspn(next + 2, "\r\n")};
        for (const sg_sample_row *other = sample->rows; other < sample->end; other++)
            if (sg_span_equals(other->cells[0], node)) return true;
    }
    return false;
}

simgraph_status sg_check_is_table(const sg_input *input, const sg_sample *sample)
{
    if (sample->rows == sample->end) return SIMGRAPH_OK;
    const char *meaning = find_meaning(TEXTUAL, SG_LENGTH(TEXTUAL), sample->rows->text);
    if (!meaning && leaves_bracket_open(sample->rows)) meaning = "JSON or a list of tuples";
    if (!meaning && is_dimacs(sample)) meaning = "a DIMACS file";
    if (!meaning && is_lgl(input, sample)) meaning = "an LGL file";
    if (!meaning) return SIMGRAPH_OK;
    return sg_fail(sample->ctx, SIMGRAPH_ERROR_INPUT,
                   "this looks like %s, which cannot be read; save the graph with one edge a row, "
                   "or if it is such a table, name its " SG_SETTING("separator"), meaning);
}
