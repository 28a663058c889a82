/* METIS: a header "nodes edges [format [constraints]]", then line i lists node i's neighbours.
 *
 * The format's three digits say whether a line starts with the node's size, whether the node's
 * weights follow, and whether each neighbour has the edge's weight after it. */
#include "base/random.h"
#include "read/formats/formats.h"

#include <inttypes.h>

#define WAY_OUT "; if this is an edge list, add " SG_SETTING("input-format table")

typedef struct metis {
    sg_reader *reader;
    uint64_t node_count;
    uint64_t edge_count;
    uint64_t node_fields; /* before the neighbours */
    bool weighted;
    simgraph_node *nodes;
    uint64_t listed; /* neighbours so far, loops aside */
    uint64_t loops;
    uint64_t asymmetry; /* a sum of hashes in which each edge cancels its mirror */
} metis;

static bool recognize(sg_span start, const char *extension)
{
    (void)start;
    return strcmp(extension, "graph") == 0 || strcmp(extension, "metis") == 0;
}

static simgraph_status read_header(simgraph_context *ctx, metis *file)
{
    sg_span line;
    simgraph_status status = sg_next_data_line(ctx, file->reader->input, &line);
    if (status) return status;
    uint64_t fields[4] = {0};
    size_t count = 0;
    bool valid = true;
    while (valid && line.length)
        valid = count < SG_LENGTH(fields) && sg_parse_count(sg_span_word(&line), &fields[count++]);
    uint64_t format = fields[2];
    if (!valid || count < 2 || format > 111 || format / 10 % 10 > 1 || format % 10 > 1)
        return sg_fail_input(ctx, "the header is not 'nodes edges [format [constraints]]'" WAY_OUT);
    file->node_count = fields[0];
    file->edge_count = fields[1];
    file->node_fields = format / 100 + (format / 10 % 10 ? SG_MAX(fields[3], 1) : 0);
    file->weighted = format % 10;
    return sg_check_declared_nodes(ctx, file->reader->input, file->node_count);
}

static simgraph_status read_neighbors(simgraph_context *ctx, metis *file, uint32_t node,
                                      sg_span line)
{
    for (uint64_t i = 0; i < file->node_fields; i++)
        if (sg_span_word(&line).length == 0)
            return sg_fail_input(ctx, "the node's size or weights are missing" WAY_OUT);
    bool weighted = file->weighted && !file->reader->options.unweighted;
    for (sg_span word = sg_span_word(&line); word.length; word = sg_span_word(&line)) {
        uint32_t neighbor = 0;
        double weight = 1;
        simgraph_status status = sg_parse_index(ctx, word, file->node_count, &neighbor);
        if (status) {
            sg_append_message(ctx, WAY_OUT);
            return status;
        }
        if (file->weighted) word = sg_span_word(&line);
        if (weighted) status = sg_parse_weight(ctx, file->reader, word, &weight);
        if (!status)
            status = sg_reader_edge(ctx, file->reader, SG_EDGE_SYMMETRIC, file->nodes[node],
                                    file->nodes[neighbor], weighted ? &weight : NULL, NULL);
        if (status) return status;
        file->listed += node != neighbor;
        file->loops += node == neighbor;
        file->asymmetry +=
            sg_mix((uint64_t)node << 32 | neighbor) - sg_mix((uint64_t)neighbor << 32 | node);
    }
    return SIMGRAPH_OK;
}

/* An empty line is a node without neighbours. Editors drop those at the end, so they may be gone.
 */
static simgraph_status read_lines(simgraph_context *ctx, metis *file)
{
    for (uint32_t node = 0;;) {
        sg_span line;
        simgraph_status status = sg_input_line(ctx, file->reader->input, &line);
        if (status || !line.text) return status;
        line = sg_span_trim(line);
        if (sg_span_starts(line, "%")) continue;
        if (node < file->node_count)
            status = read_neighbors(ctx, file, node++, line);
        else if (line.length)
            status = sg_fail_input(
                ctx, "there are more lines than the header's %" PRIu64 " nodes" WAY_OUT,
                file->node_count);
        if (status) return status;
    }
}

static simgraph_status parse(simgraph_context *ctx, sg_reader *reader)
{
    metis file = {.reader = reader};
    simgraph_status status = sg_check_one_mode(ctx, reader);
    if (!status) status = read_header(ctx, &file);
    if (!status)
        status = sg_reader_numbered_nodes(ctx, reader, reader->types[0], 1, file.node_count,
                                          &file.nodes);
    if (!status) status = read_lines(ctx, &file);
    if (status) return status;
    reader->input->line = 0;
    /* The format forbids loops, and programs that write them count them in different ways. */
    if (2 * file.edge_count < file.listed || 2 * file.edge_count > file.listed + 2 * file.loops)
        return sg_fail_input(ctx,
                             "the header's %" PRIu64 " edges need %" PRIu64
                             " neighbours, but the file lists %" PRIu64 WAY_OUT,
                             file.edge_count, 2 * file.edge_count, file.listed);
    if (file.asymmetry)
        return sg_fail_input(ctx, "an edge is listed at one of its ends only" WAY_OUT);
    return SIMGRAPH_OK;
}

const sg_file_format sg_metis_format = {
    .name = "metis", .title = "METIS", .recognize = recognize, .parse = parse};
