/* Snapshots as input: they are copied, so that nothing done to the file can harm the graph. On
 * request a plain file is mapped instead, and processes share it. */
#include "snapshot/snapshot.h"

#include "read/formats/formats.h"

#include <sys/mman.h>

static bool recognize(sg_span start, const char *extension)
{
    sg_span magic = sg_span_of(SG_SNAPSHOT_MAGIC);
    start.length = SG_MIN(start.length, magic.length);
    return sg_span_equals(start, magic) || strcmp(extension, "sgraph") == 0;
}

static simgraph_status map(simgraph_context *ctx, const sg_input *input, simgraph_graph *graph)
{
    void *mapping = mmap(NULL, input->stored_size, PROT_READ, MAP_SHARED, input->plain_file, 0);
    if (mapping == MAP_FAILED)
        return sg_fail(ctx, SIMGRAPH_ERROR_IO,
                       "the system cannot map the file into memory; leave out " SG_SETTING("map"));
    graph->mapping = mapping;
    graph->mapping_size = input->stored_size;
    return sg_snapshot_open(ctx, mapping, input->stored_size, graph);
}

/* Memory grows with the bytes that arrive, whatever size the header claims. */
static simgraph_status copy(simgraph_context *ctx, sg_input *input, uint64_t size,
                            simgraph_graph *graph)
{
    uint64_t most = size + 1; /* one more byte shows that something follows */
    uint64_t capacity = 0;
    size_t length = 0;
    char *bytes = NULL;
    if (input->plain_file >= 0) {
        simgraph_status status = sg_memory_require(
            ctx, (double)input->stored_size, "a copy of the snapshot",
            "use the file in place with " SG_SETTING("map") ", or " SG_RAISE_MEMORY);
        if (status) return status;
    }
    while (input->available && length < most) {
        size_t count = SG_MIN(input->available, most - length);
        if (length + count > capacity) {
            capacity = SG_MIN(most, SG_MAX(2 * (length + count), input->stored_size + 1));
            bytes = sg_resize(ctx, &graph->arena, bytes, capacity, 1);
        }
        if (!bytes) return graph->arena.status;
        memcpy(bytes + length, input->data, count);
        length += count;
        sg_input_consume(input, count);
        simgraph_status status = sg_input_fill(ctx, input, 1);
        if (status) return status;
    }
    return sg_snapshot_open(ctx, bytes, length, graph);
}

static simgraph_status load(simgraph_context *ctx, sg_input *input, simgraph_graph **graph)
{
    uint64_t size = 0;
    *graph = NULL;
    simgraph_status status = sg_input_fill(ctx, input, sizeof(sg_snapshot_header));
    if (!status) status = sg_snapshot_size(ctx, input->data, input->available, &size);
    if (!status) status = sg_graph_new(ctx, graph);
    if (status) return status;
    status = input->may_map && input->plain_file >= 0 ? map(ctx, input, *graph)
                                                      : copy(ctx, input, size, *graph);
    if (status) {
        simgraph_graph_free(*graph);
        *graph = NULL;
    }
    return status;
}

const sg_file_format sg_snapshot_format = {
    .name = "sgraph", .title = "snapshot", .recognize = recognize, .load = load};
