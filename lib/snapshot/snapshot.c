/* From a graph to the header and sections of a snapshot, and back. */
#include "snapshot/scan.h"

#include <string.h>

static void put_section(sg_snapshot *snapshot, sg_section section, const void *bytes, uint64_t size)
{
    snapshot->sections[section] = bytes;
    snapshot->header.sizes[section] = bytes ? size : 0;
}

static void put_strings(sg_snapshot *snapshot, sg_section section, sg_strings strings,
                        uint64_t count)
{
    if (!strings.offsets) return;
    put_section(snapshot, section, strings.offsets, (count + 1) * sizeof(uint64_t));
    put_section(snapshot, section + 1, strings.bytes, strings.offsets[count]);
}

simgraph_status sg_snapshot_describe(simgraph_context *ctx, const simgraph_graph *graph,
                                     sg_snapshot *snapshot)
{
    const sg_sparse *matrix = &graph->adjacency;
    const sg_nodes *nodes = &graph->nodes;
    uint64_t count = matrix->size;
    uint64_t entries = sg_sparse_entries(matrix);
    *snapshot = (sg_snapshot){.header = {.version = SG_SNAPSHOT_VERSION,
                                         .node_count = matrix->size,
                                         .type_count = nodes->type_count,
                                         .entry_count = entries}};
    sg_snapshot_header *header = &snapshot->header;
    memcpy(header->magic, SG_SNAPSHOT_MAGIC, sizeof header->magic);
    memcpy(header->dropped, graph->dropped, sizeof header->dropped);
    if (graph->directed) header->flags |= SG_SNAPSHOT_DIRECTED;
    if (matrix->values) header->flags |= SG_SNAPSHOT_WEIGHTED;
    if (graph->costs) header->flags |= SG_SNAPSHOT_COSTED;

    put_section(snapshot, SG_SECTION_OFFSETS, matrix->offsets, (count + 1) * sizeof(uint64_t));
    put_section(snapshot, SG_SECTION_NEIGHBORS, matrix->indices, entries * sizeof(uint32_t));
    put_section(snapshot, SG_SECTION_WEIGHTS, matrix->values, entries * sizeof(double));
    put_section(snapshot, SG_SECTION_COSTS, graph->costs, entries * sizeof(double));
    put_strings(snapshot, SG_SECTION_LABEL_OFFSETS, nodes->labels, count);
    put_strings(snapshot, SG_SECTION_NAME_OFFSETS, nodes->names, count);
    if (nodes->type_count) {
        put_strings(snapshot, SG_SECTION_TYPE_OFFSETS, nodes->type_names, nodes->type_count);
        put_section(snapshot, SG_SECTION_TYPES, nodes->types, count);
    }
    return sg_snapshot_checksum(ctx, snapshot, &header->checksum);
}

static bool strings_fit(const uint64_t *sizes, uint64_t count)
{
    return sizes[0] ? sizes[0] == (count + 1) * sizeof(uint64_t) : sizes[1] == 0;
}

static bool is_consistent(const sg_snapshot_header *header)
{
    const uint64_t largest = (uint64_t)1 << 56; /* so that no sum or product below can wrap */
    const uint64_t *sizes = header->sizes;
    for (size_t i = 0; i < SG_SECTIONS; i++)
        if (sizes[i] > largest) return false;
    for (size_t i = 0; i < SG_LENGTH(header->reserved); i++)
        if (header->reserved[i]) return false;
    uint64_t count = header->node_count;
    uint64_t numbers = header->entry_count * sizeof(double);
    bool typed = header->type_count > 0;
    return header->flags < 2 * SG_SNAPSHOT_COSTED && count <= SG_MAX_NODES &&
           header->type_count <= SG_MAX_TYPES && header->entry_count <= largest &&
           sizes[SG_SECTION_OFFSETS] == (count + 1) * sizeof(uint64_t) &&
           sizes[SG_SECTION_NEIGHBORS] == header->entry_count * sizeof(uint32_t) &&
           sizes[SG_SECTION_WEIGHTS] == (header->flags & SG_SNAPSHOT_WEIGHTED ? numbers : 0) &&
           sizes[SG_SECTION_COSTS] == (header->flags & SG_SNAPSHOT_COSTED ? numbers : 0) &&
           strings_fit(sizes + SG_SECTION_LABEL_OFFSETS, count) &&
           strings_fit(sizes + SG_SECTION_NAME_OFFSETS, count) &&
           strings_fit(sizes + SG_SECTION_TYPE_OFFSETS, header->type_count) &&
           (sizes[SG_SECTION_TYPE_OFFSETS] > 0) == typed &&
           sizes[SG_SECTION_TYPES] == (typed ? count : 0) &&
           (sizes[SG_SECTION_LABEL_OFFSETS] || !(typed || sizes[SG_SECTION_NAME_OFFSETS]));
}

simgraph_status sg_snapshot_size(simgraph_context *ctx, const void *bytes, size_t length,
                                 uint64_t *size)
{
    sg_snapshot_header header = {0};
    memcpy(&header, bytes, SG_MIN(length, sizeof header));
    if (memcmp(header.magic, SG_SNAPSHOT_MAGIC, sizeof header.magic) != 0)
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "this does not start as a snapshot does; if it is some other format, "
                       "name that with " SG_SETTING("input-format"));
    if (header.version > SG_SNAPSHOT_VERSION)
        return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                       "the snapshot has format %u, but libsimgraph %s reads up to format %d; "
                       "use a newer release",
                       header.version, simgraph_version(), SG_SNAPSHOT_VERSION);
    if (length < sizeof header) return sg_fail_damaged(ctx, "it is cut short");
    if (header.version == 0 || !is_consistent(&header))
        return sg_fail_damaged(ctx, "its header contradicts itself");
    *size = sizeof header;
    for (size_t i = 0; i < SG_SECTIONS; i++)
        *size += header.sizes[i] + sg_snapshot_padding(header.sizes[i]);
    return SIMGRAPH_OK;
}

static simgraph_status find_sections(simgraph_context *ctx, const char *bytes,
                                     sg_snapshot *snapshot)
{
    memcpy(&snapshot->header, bytes, sizeof snapshot->header);
    bytes += sizeof snapshot->header;
    for (size_t i = 0; i < SG_SECTIONS; i++) {
        uint64_t size = snapshot->header.sizes[i];
        snapshot->sections[i] = bytes;
        bytes += size;
        for (uint64_t padding = sg_snapshot_padding(size); padding > 0; padding--)
            if (*bytes++) return sg_fail_damaged(ctx, "its padding is not zero");
    }
    return SIMGRAPH_OK;
}

static sg_strings get_strings(const sg_snapshot *snapshot, sg_section section)
{
    if (snapshot->header.sizes[section] == 0) return (sg_strings){0};
    return (sg_strings){snapshot->sections[section], snapshot->sections[section + 1]};
}

static void fill_graph(const sg_snapshot *snapshot, simgraph_graph *graph)
{
    const sg_snapshot_header *header = &snapshot->header;
    const void *const *sections = snapshot->sections;
    graph->adjacency = (sg_sparse){
        header->node_count, sections[SG_SECTION_OFFSETS], sections[SG_SECTION_NEIGHBORS],
        header->flags & SG_SNAPSHOT_WEIGHTED ? sections[SG_SECTION_WEIGHTS] : NULL};
    graph->costs = header->flags & SG_SNAPSHOT_COSTED ? sections[SG_SECTION_COSTS] : NULL;
    graph->directed = header->flags & SG_SNAPSHOT_DIRECTED;
    graph->nodes = (sg_nodes){.labels = get_strings(snapshot, SG_SECTION_LABEL_OFFSETS),
                              .names = get_strings(snapshot, SG_SECTION_NAME_OFFSETS),
                              .type_count = header->type_count,
                              .type_names = get_strings(snapshot, SG_SECTION_TYPE_OFFSETS),
                              .types = header->type_count ? sections[SG_SECTION_TYPES] : NULL};
    memcpy(graph->dropped, header->dropped, sizeof header->dropped);
}

simgraph_status sg_snapshot_open(simgraph_context *ctx, const void *bytes, size_t length,
                                 simgraph_graph *graph)
{
    uint64_t size = 0;
    simgraph_status status = sg_snapshot_size(ctx, bytes, length, &size);
    if (status) return status;
    if (length != size)
        return sg_fail_damaged(ctx, length < size ? "it is cut short" : "other bytes follow it");
    sg_snapshot snapshot;
    status = find_sections(ctx, bytes, &snapshot);
    if (!status) status = sg_snapshot_verify(ctx, &snapshot);
    if (status) return status;
    fill_graph(&snapshot, graph);
    return sg_graph_finish(ctx, graph);
}
