/* Snapshots: a header, then a graph's arrays exactly as they lie in memory, each padded with zeros
 * to a multiple of 64 bytes. docs/snapshot.md defines the format. */
#ifndef SG_SNAPSHOT_SNAPSHOT_H
#define SG_SNAPSHOT_SNAPSHOT_H

#include "graph/graph.h"

#define SG_SNAPSHOT_MAGIC "\x89SGRAPH\n"

enum { SG_SNAPSHOT_VERSION = 2, SG_SNAPSHOT_ALIGNMENT = 64 };

enum {
    SG_SNAPSHOT_DIRECTED = 1,
    SG_SNAPSHOT_WEIGHTED = 2,
    SG_SNAPSHOT_COSTED = 4,
    SG_SNAPSHOT_DATES = 8, /* this and those below are of format 2 */
    SG_SNAPSHOT_UNASKED_TIMES = 16,
    SG_SNAPSHOT_STRAYS = 32
};

/* In the order of the file. Each list of strings is its offsets, then its bytes. */
typedef enum sg_section {
    SG_SECTION_OFFSETS,
    SG_SECTION_NEIGHBORS,
    SG_SECTION_WEIGHTS,
    SG_SECTION_COSTS,
    SG_SECTION_LABEL_OFFSETS,
    SG_SECTION_LABEL_BYTES,
    SG_SECTION_NAME_OFFSETS,
    SG_SECTION_NAME_BYTES,
    SG_SECTION_TYPE_OFFSETS,
    SG_SECTION_TYPE_BYTES,
    SG_SECTION_TYPES,
    SG_SECTION_EVENT_OFFSETS, /* this and those below are of format 2 */
    SG_SECTION_TIMES,
    SG_SECTION_EVENT_WEIGHTS,
    SG_SECTION_EVENT_COSTS,
    SG_SECTION_SIDES,
    SG_SECTIONS
} sg_section;

typedef struct sg_snapshot_header {
    char magic[8];
    uint32_t version;
    uint32_t flags;
    uint64_t checksum;
    uint32_t node_count;
    uint32_t type_count;
    uint64_t entry_count;
    uint64_t dropped[3];
    uint64_t sizes[SG_SECTIONS]; /* in bytes, without padding */
} sg_snapshot_header;

_Static_assert(sizeof(sg_snapshot_header) == 192, "the header's layout is fixed");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "snapshots are little-endian");

typedef struct sg_snapshot {
    sg_snapshot_header header;
    const void *sections[SG_SECTIONS];
} sg_snapshot;

static inline uint64_t sg_snapshot_padding(uint64_t size)
{
    return -size % SG_SNAPSHOT_ALIGNMENT;
}

/* Makes the header for a graph, and points to the graph's arrays. */
simgraph_status sg_snapshot_describe(simgraph_context *ctx, const simgraph_graph *graph,
                                     sg_snapshot *snapshot);

/* Checks the header at the start of `length` bytes, and gives the size of the whole snapshot. */
simgraph_status sg_snapshot_size(simgraph_context *ctx, const void *bytes, size_t length,
                                 uint64_t *size);

/* Checks a whole snapshot, aligned to 8 bytes, and points a blank graph into it. */
simgraph_status sg_snapshot_open(simgraph_context *ctx, const void *bytes, size_t length,
                                 simgraph_graph *graph);

#endif
