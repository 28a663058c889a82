/* Opening a saved model: take in the bytes, check their sum, list the arrays where they lie, and
 * compare the graph. The measure then checks each array that it takes. */
#include "read/read.h"

#include "saved/format.h"

#include <inttypes.h>
#include <simgraph/saved.h>
#include <sys/mman.h>

typedef struct model_file {
    XXH3_state_t hash; /* of all before the checksum */
    sg_saved_header header;
    const char *bytes;
    sg_archive *archive;
} model_file;

static simgraph_status fail_size(simgraph_context *ctx, uint64_t found, uint64_t stated)
{
    return sg_fail_damaged_model(ctx, found < stated ? "it is cut short" : "other bytes follow it");
}

static simgraph_status read_header(simgraph_context *ctx, sg_input *input, sg_saved_header *header)
{
    simgraph_status status = sg_input_fill(ctx, input, sizeof *header);
    if (status) return status;
    memcpy(header, input->data, SG_MIN(input->available, sizeof *header));
    if (memcmp(header->magic, SG_SAVED_MAGIC, sizeof header->magic) != 0)
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "this is not a saved model");
    if (header->version > SG_SAVED_VERSION)
        return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                       "the saved model has format %u, but libsimgraph %s reads up to format %d; "
                       "use a newer release",
                       header->version, simgraph_version(), SG_SAVED_VERSION);
    if (input->available < sizeof *header) return fail_size(ctx, 0, 1);
    if (header->size <= sizeof *header || header->size % SG_SAVED_ALIGNMENT != sizeof(uint64_t) ||
        header->array_count > (header->size - sizeof *header) / sizeof(sg_array_entry))
        return sg_fail_damaged_model(ctx, "its header contradicts itself");
    if (input->plain_file >= 0 && input->stored_size != header->size)
        return fail_size(ctx, input->stored_size, header->size);
    return SIMGRAPH_OK;
}

static simgraph_status map_file(simgraph_context *ctx, const sg_input *input, model_file *file)
{
    void *mapping = mmap(NULL, file->header.size, PROT_READ, MAP_SHARED, input->plain_file, 0);
    if (mapping == MAP_FAILED)
        return sg_fail(ctx, SIMGRAPH_ERROR_IO,
                       "the system cannot map the model; leave out " SG_SETTING("map"));
    file->bytes = file->archive->mapping = mapping;
    file->archive->mapping_size = file->header.size;
    return sg_hash_bytes(ctx, &file->hash, mapping, file->header.size - sizeof(uint64_t));
}

/* Bytes are hashed while they are in cache. Memory grows with those that arrive, whatever size the
 * header claims. */
static simgraph_status copy_file(simgraph_context *ctx, sg_input *input, model_file *file)
{
    uint64_t size = file->header.size;
    uint64_t hashed = size - sizeof(uint64_t);
    uint64_t length = 0;
    uint64_t capacity = 0;
    char *bytes = NULL;
    simgraph_status status =
        sg_memory_require(ctx, (double)input->stored_size, "a copy of the model",
                          "use the file in place with " SG_SETTING("map") ", or " SG_RAISE_MEMORY);
    while (!status && input->available && length < size) {
        size_t count = SG_MIN(input->available, size - length);
        if (length + count > capacity) {
            capacity = SG_MIN(size, SG_MAX(2 * (length + count), input->stored_size));
            file->bytes = bytes = sg_resize(ctx, &file->archive->arena, bytes, capacity, 1);
        }
        if (!bytes) return file->archive->arena.status;
        memcpy(bytes + length, input->data, count);
        if (length < hashed)
            XXH3_64bits_update(&file->hash, input->data, SG_MIN(count, hashed - length));
        length += count;
        sg_input_consume(input, count);
        status = sg_input_fill(ctx, input, 1);
    }
    if (status || (length == size && !input->available)) return status;
    return fail_size(ctx, length, size);
}

static simgraph_status list_arrays(simgraph_context *ctx, const model_file *file)
{
    sg_archive *archive = file->archive;
    uint64_t end = file->header.size - sizeof(uint64_t);
    uint64_t checksum = XXH3_64bits_digest(&file->hash);
    if (!file->bytes || memcmp(file->bytes + end, &checksum, sizeof checksum) != 0)
        return sg_fail_damaged_model(ctx, "its checksum is wrong");
    archive->arrays = SG_NEW(ctx, &archive->arena, sg_named_array, file->header.array_count);
    if (!archive->arrays) return archive->arena.status;

    const sg_array_entry *entry = (const sg_array_entry *)(file->bytes + sizeof file->header);
    uint64_t offset = sizeof file->header + file->header.array_count * sizeof *entry;
    for (; archive->count < file->header.array_count; entry++) {
        if (entry->name[SG_ARRAY_NAME_SIZE - 1] || entry->type < SG_ITEM_BYTE ||
            entry->type > SG_ITEM_DOUBLE ||
            entry->count > (end - offset) / sg_item_size(entry->type) ||
            (archive->count && strcmp(entry[-1].name, entry->name) >= 0))
            break;
        archive->arrays[archive->count++] = (sg_named_array){*entry, file->bytes + offset};
        offset += sg_array_bytes(entry) + sg_array_padding(entry);
    }
    if (archive->count == file->header.array_count && offset == end) return SIMGRAPH_OK;
    return sg_fail_damaged_model(ctx, "its directory does not match its arrays");
}

static simgraph_status refuse_graph(simgraph_context *ctx, sg_fingerprint own, sg_fingerprint given)
{
    sg_set_message(ctx, "the model was saved for another graph, which has ");
    if (own.node_count != given.node_count || own.edge_count != given.edge_count)
        sg_append_message(ctx, "%u nodes and %" PRIu64 " edges, not %u and %" PRIu64,
                          own.node_count, own.edge_count, given.node_count, given.edge_count);
    else if (own.nodes_hash != given.nodes_hash)
        sg_append_message(ctx, "other labels or types, or its nodes in another order");
    else
        sg_append_message(ctx, "other edges, weights, costs or times");
    sg_append_message(
        ctx, "; give it that graph, or apply it to this one with " SG_SETTING("later-graph"));
    return SIMGRAPH_ERROR_ARGUMENT;
}

static simgraph_status compare_graphs(simgraph_context *ctx, sg_fingerprint own,
                                      const simgraph_graph *graph, bool allow_later,
                                      sg_graph_match *match)
{
    sg_fingerprint given;
    simgraph_status status = sg_fingerprint_of(ctx, graph, &given);
    if (status) return status;
    if ((own.flags ^ given.flags) & SG_SAVED_DIRECTED)
        return sg_fail(
            ctx, SIMGRAPH_ERROR_ARGUMENT,
            graph->directed
                ? "the model was saved for an undirected graph, but this one is directed"
                : "the model was saved for a directed graph, but this one is undirected");
    *match = own.node_count != given.node_count || own.nodes_hash != given.nodes_hash
                 ? SG_OTHER_NODES
             : memcmp(&own, &given, sizeof own) == 0 ? SG_SAME_GRAPH
                                                     : SG_OTHER_EDGES;
    return *match == SG_SAME_GRAPH || allow_later ? SIMGRAPH_OK : refuse_graph(ctx, own, given);
}

static simgraph_status read_model(simgraph_context *ctx, const simgraph_graph *graph,
                                  const char *path, sg_span memory,
                                  const simgraph_model_read_options *given, simgraph_model **model)
{
    simgraph_model_read_options options;
    simgraph_status status = sg_copy_options(ctx, given, &options, sizeof options);
    if (status) return status;
    model_file file = {0};
    XXH3_64bits_reset(&file.hash);
    sg_graph_match match = SG_SAME_GRAPH;
    sg_input input;
    status = sg_input_open(ctx, path, memory.text, memory.length, NULL, &input);
    if (!status) status = read_header(ctx, &input, &file.header);
    if (!status) status = sg_archive_new(ctx, &file.archive);
    if (!status)
        status = options.map && input.plain_file >= 0 ? map_file(ctx, &input, &file)
                                                      : copy_file(ctx, &input, &file);
    if (!status) status = list_arrays(ctx, &file);
    if (!status)
        status = compare_graphs(ctx, file.header.graph, graph, options.later_graph, &match);
    if (!status) status = sg_model_load(&(sg_folder){ctx, file.archive, ""}, graph, match, model);
    if (!status) status = simgraph_model_prepare(ctx, *model);
    if (status) {
        simgraph_model_free(*model);
        *model = NULL;
    }
    sg_archive_release(file.archive);
    return sg_read_close(ctx, &input, status);
}

simgraph_status simgraph_model_read(simgraph_context *ctx, const simgraph_graph *graph,
                                    const char *path, const simgraph_model_read_options *options,
                                    simgraph_model **model)
{
    if (model) *model = NULL;
    if (!ctx || !graph || !path || !model) return sg_fail_null(ctx);
    return read_model(ctx, graph, path, (sg_span){0}, options, model);
}

simgraph_status simgraph_model_read_memory(simgraph_context *ctx, const simgraph_graph *graph,
                                           const void *bytes, size_t length,
                                           const simgraph_model_read_options *options,
                                           simgraph_model **model)
{
    if (model) *model = NULL;
    if (!ctx || !graph || (!bytes && length) || !model) return sg_fail_null(ctx);
    return read_model(ctx, graph, NULL, (sg_span){bytes, length}, options, model);
}
