/* From a graph to the header and sections of a snapshot, and back. */
#include "snapshot/verify.h"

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

static void put_events(sg_snapshot *snapshot, const sg_events *events, uint64_t entries)
{
    uint64_t size = sg_events_start(events, entries) * sizeof(double);
    if (events->dates) snapshot->header.flags |= SG_SNAPSHOT_DATES;
    if (events->unasked) snapshot->header.flags |= SG_SNAPSHOT_UNASKED_TIMES;
    put_section(snapshot, SG_SECTION_TIMES, events->times, size);
    if (!events->offsets) return;
    put_section(snapshot, SG_SECTION_EVENT_OFFSETS, events->offsets,
                (entries + 1) * sizeof(uint64_t));
    put_section(snapshot, SG_SECTION_EVENT_WEIGHTS, events->weights, size);
    put_section(snapshot, SG_SECTION_EVENT_COSTS, events->costs, size);
}

/* The oldest format that has all of a header's sections, so that older releases can read it. */
static uint32_t version_needed(const sg_snapshot_header *header)
{
    return header->sizes[SG_SECTION_TIMES] || header->sizes[SG_SECTION_SIDES] ? 2 : 1;
}

simgraph_status sg_snapshot_describe(simgraph_context *ctx, const simgraph_graph *graph,
                                     sg_snapshot *snapshot)
{
    const sg_sparse *matrix = &graph->adjacency;
    const sg_nodes *nodes = &graph->nodes;
    uint64_t count = matrix->size;
    uint64_t entries = sg_sparse_entries(matrix);
    *snapshot = (sg_snapshot){.header = {.node_count = matrix->size,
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
    put_events(snapshot, &graph->events, entries);
    put_section(snapshot, SG_SECTION_SIDES, graph->sides, count);
    if (header->sizes[SG_SECTION_SIDES] && graph->has_strays) header->flags |= SG_SNAPSHOT_STRAYS;
    header->version = version_needed(header);
    return sg_snapshot_checksum(ctx, snapshot, &header->checksum);
}

static bool strings_fit(const uint64_t *sizes, uint64_t count)
{
    return sizes[0] ? sizes[0] == (count + 1) * sizeof(uint64_t) : sizes[1] == 0;
}

static bool events_fit(const sg_snapshot_header *header)
{
    const uint64_t *sizes = header->sizes;
    uint64_t times = sizes[SG_SECTION_TIMES];
    uint64_t numbers = header->entry_count * sizeof(double);
    uint64_t own = times > numbers ? times : 0; /* else the entries' own arrays serve */
    return times % sizeof(double) == 0 &&
           (times ? times >= numbers
                  : !(header->flags & (SG_SNAPSHOT_DATES | SG_SNAPSHOT_UNASKED_TIMES))) &&
           sizes[SG_SECTION_EVENT_OFFSETS] == (own ? numbers + sizeof(uint64_t) : 0) &&
           sizes[SG_SECTION_EVENT_WEIGHTS] == (header->flags & SG_SNAPSHOT_WEIGHTED ? own : 0) &&
           sizes[SG_SECTION_EVENT_COSTS] == (header->flags & SG_SNAPSHOT_COSTED ? own : 0);
}

static bool is_consistent(const sg_snapshot_header *header)
{
    const uint64_t largest = (uint64_t)1 << 56; /* so that no sum or product below can wrap */
    const uint64_t *sizes = header->sizes;
    for (size_t i = 0; i < SG_SECTIONS; i++)
        if (sizes[i] > largest) return false;
    uint64_t count = header->node_count;
    uint64_t numbers = header->entry_count * sizeof(double);
    bool typed = header->type_count > 0;
    return header->version >= version_needed(header) && header->flags < 2 * SG_SNAPSHOT_STRAYS &&
           events_fit(header) &&
           (sizes[SG_SECTION_SIDES] ? sizes[SG_SECTION_SIDES] == count && !typed
                                    : !(header->flags & SG_SNAPSHOT_STRAYS)) &&
           count <= SG_MAX_NODES && header->type_count <= SG_MAX_TYPES &&
           header->entry_count <= largest &&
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
    if (!is_consistent(&header)) return sg_fail_damaged(ctx, "its header contradicts itself");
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

/* NULL for a section that is absent. */
static const void *get_section(const sg_snapshot *snapshot, sg_section section)
{
    return snapshot->header.sizes[section] ? snapshot->sections[section] : NULL;
}

static sg_events get_events(const sg_snapshot *snapshot)
{
    if (!snapshot->header.sizes[SG_SECTION_TIMES]) return (sg_events){0};
    const uint64_t *offsets = get_section(snapshot, SG_SECTION_EVENT_OFFSETS);
    return (sg_events){
        .offsets = offsets,
        .times = snapshot->sections[SG_SECTION_TIMES],
        .weights = get_section(snapshot, offsets ? SG_SECTION_EVENT_WEIGHTS : SG_SECTION_WEIGHTS),
        .costs = get_section(snapshot, offsets ? SG_SECTION_EVENT_COSTS : SG_SECTION_COSTS),
        .dates = snapshot->header.flags & SG_SNAPSHOT_DATES,
        .unasked = snapshot->header.flags & SG_SNAPSHOT_UNASKED_TIMES};
}

static void fill_graph(const sg_snapshot *snapshot, simgraph_graph *graph)
{
    const sg_snapshot_header *header = &snapshot->header;
    const void *const *sections = snapshot->sections;
    graph->adjacency = (sg_sparse){
        header->node_count, sections[SG_SECTION_OFFSETS], sections[SG_SECTION_NEIGHBORS],
        .values = header->flags & SG_SNAPSHOT_WEIGHTED ? sections[SG_SECTION_WEIGHTS] : NULL};
    graph->costs = header->flags & SG_SNAPSHOT_COSTED ? sections[SG_SECTION_COSTS] : NULL;
    graph->directed = header->flags & SG_SNAPSHOT_DIRECTED;
    graph->nodes = (sg_nodes){.labels = get_strings(snapshot, SG_SECTION_LABEL_OFFSETS),
                              .names = get_strings(snapshot, SG_SECTION_NAME_OFFSETS),
                              .type_count = header->type_count,
                              .type_names = get_strings(snapshot, SG_SECTION_TYPE_OFFSETS),
                              .types = header->type_count ? sections[SG_SECTION_TYPES] : NULL};
    graph->events = get_events(snapshot);
    graph->sides = get_section(snapshot, SG_SECTION_SIDES);
    graph->has_strays = header->flags & SG_SNAPSHOT_STRAYS;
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
    if (status) return status;
    fill_graph(&snapshot, graph);
    status = sg_snapshot_verify(ctx, &snapshot, graph);
    return status ? status : sg_graph_finish(ctx, graph);
}
