/* The file of a saved model, which docs/saved-models.md defines:
 *
 *     a header | a directory of the arrays, in order of name | the arrays | a checksum
 *
 * Each array is padded with zeros to a multiple of 64 bytes, so that it can be used where it lies.
 */
#ifndef SG_SAVED_FORMAT_H
#define SG_SAVED_FORMAT_H

#include "model/model.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define SG_SAVED_MAGIC "\x89SGMODL\n"

enum { SG_SAVED_VERSION = 1, SG_SAVED_ALIGNMENT = 64 };
enum { SG_SAVED_DIRECTED = 1, SG_SAVED_WEIGHTED = 2 };

/* What tells a model's graph from any other. */
typedef struct sg_fingerprint {
    uint32_t node_count;
    uint32_t flags;
    uint64_t edge_count;
    uint64_t nodes_hash;
    uint64_t edges_hash;
} sg_fingerprint;

typedef struct sg_saved_header {
    char magic[8];
    uint32_t version;
    uint32_t unused;
    uint64_t size; /* of the whole file */
    uint64_t array_count;
    sg_fingerprint graph;
} sg_saved_header;

_Static_assert(sizeof(sg_saved_header) == 64 && sizeof(sg_array_entry) == 128, "a fixed layout");

static inline uint64_t sg_array_bytes(const sg_array_entry *entry)
{
    return entry->count * sg_item_size(entry->type);
}

static inline uint64_t sg_array_padding(const sg_array_entry *entry)
{
    return -sg_array_bytes(entry) % SG_SAVED_ALIGNMENT;
}

/* Adds bytes to a hash, and notices a cancel. */
simgraph_status sg_hash_bytes(simgraph_context *ctx, XXH3_state_t *hash, const void *bytes,
                              uint64_t count);

simgraph_status sg_fingerprint_of(simgraph_context *ctx, const simgraph_graph *graph,
                                  sg_fingerprint *fingerprint);

#endif
