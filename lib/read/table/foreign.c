#include "read/table/foreign.h"

typedef struct signature {
    const char *start;
    const char *meaning;
} signature;

static const signature BINARY[] = {
    {"PK\3\4", "a zip archive or a workbook; unpack it, or save the sheet as CSV"},
    {"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"},
    {"PAR1\x15", "a Parquet file; save it as CSV"},
    {"BZh91AY", "compressed with bzip2; unpack it, or pipe it from bzcat"},
    {"\3757zXZ", "compressed with xz; unpack it, or pipe it from xzcat"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or pipe it from zstdcat"},
    {"\xff\xfe", "UTF-16, not UTF-8; read it with " SG_SETTING("encoding utf-16")},
     {"\xfe\xff", "UTF-16, not UTF-8; read it with " SG_SETTING("encoding utf-16")}};

static const signature TEXTUAL[] = {{"<!doctype", "a web page"},
                                    {"<html", "a web page"},
                                    {"<?xml", "XML other than GraphML and GEXF"},
                                    {"nodedef>", "a GDF file"},
                                    {"digraph ", "a DOT file"},
                                    {"strict digraph ", "a DOT file"},
                                    {"strict graph ", "a DOT file"},
                                    {"graph {", "a DOT file"},
                                    {"graph g {", "a DOT file"},
                                    {"version https://git-lfs", "a Git LFS pointer"}};

static const char *find_meaning(const signature *known, size_t count, sg_span text)
{
    for (const signature *each = known; each < known + count; each++)
        if (sg_span_is((sg_span){text.text, SG_MIN(text.length, strlen(each->start))}, each->start))
            return each->meaning;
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

/* Such as "1::Toy Story (1995)::Animation", whose words may hold single colons. */
static bool has_words_between_colons(const sg_sample *sample)
{
    sg_span row = sample->rows->text;
    size_t digits = SG_MIN(strspn(row.text, "0123456789"), row.length);
    return sample->dialect.separator != ':' && digits && row.length > digits + 2 &&
           memcmp(row.text + digits, "::", 2) == 0 &&
           memmem(row.text + digits + 2, row.length - digits - 2, "::", 2);
}

simgraph_status sg_check_is_table(simgraph_context *ctx, const sg_sample *sample)
{
    if (!sample->count) return SIMGRAPH_OK;
    if (has_words_between_colons(sample))
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "'::' seems to separate the cells, but a separator is one character; "
                       "replace each '::' with a tab, or name another " SG_SETTING("separator"));
    const char *meaning = find_meaning(TEXTUAL, SG_LENGTH(TEXTUAL), sample->rows->text);
    if (!meaning && leaves_bracket_open(sample->rows)) meaning = "JSON or a list of tuples";
    if (!meaning) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                   "this looks like %s; save the graph with one edge a row, or if it is such a "
                   "table, name its " SG_SETTING("separator"), meaning);
}
