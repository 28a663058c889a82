/* Dictionaries: dense ids for (type, label) in order of first appearance, by open addressing.
 *
 * A slot holds a label of up to 8 bytes itself, and the hash of a longer one. So most numbers, and
 * short words, are found without a look at the stored text. Labels are looked up in batches, whose
 * cache misses overlap. */
#ifndef SG_GRAPH_LABELS_H
#define SG_GRAPH_LABELS_H

#include "base/random.h"
#include "graph/graph.h"
#include "graph/span.h"

enum {
    SG_MAX_LABEL = 1 << 20, /* bytes */
    SG_LABEL_BATCH = 128    /* keys whose memory is fetched together */
};

typedef struct sg_label_slot {
    uint64_t word;
    uint32_t shape; /* length << 9 | 256 | type, or 0 in an empty slot */
    uint32_t id;
} sg_label_slot;

/* A label to look up, with the slot that it would have. */
typedef struct sg_label_key {
    sg_label_slot slot;
    const char *text;
} sg_label_key;

/* The hash table alone. The labels themselves are in an sg_strings. */
typedef struct sg_label_index {
    sg_label_slot *slots;
    uint64_t capacity; /* a power of two, or 0 */
    uint64_t seed;
} sg_label_index;

/* Start from {0}, and free it with its arena. */
typedef struct sg_dictionary {
    sg_arena arena;
    sg_label_index index;
    uint32_t count;
    uint64_t *offsets; /* as in sg_strings */
    char *bytes;
    uint8_t *types;
    uint64_t label_capacity;
    uint64_t byte_capacity;
} sg_dictionary;

uint64_t sg_label_hash(sg_span label);

/* The key of a label that is followed by at least 8 readable bytes. */
static inline sg_label_key sg_label_key_padded(uint8_t type, sg_span label)
{
    uint64_t word;
    memcpy(&word, label.text, sizeof word);
    if (label.length > sizeof word)
        word = sg_label_hash(label);
    else
        word &= ~(~(uint64_t)0 << 4 * label.length << 4 * label.length); /* little-endian */
    uint32_t length = (uint32_t)SG_MIN(label.length, SG_MAX_LABEL + 1);
    return (sg_label_key){{word, length << 9 | 256 | type, SIMGRAPH_NO_NODE}, label.text};
}

sg_label_key sg_label_key_of(uint8_t type, sg_span label);

static inline sg_span sg_key_label(const sg_label_key *key)
{
    return (sg_span){key->text, key->slot.shape >> 9};
}

static inline uint8_t sg_key_type(const sg_label_key *key)
{
    return (uint8_t)key->slot.shape;
}

/* Where the search for a label starts, in an index that has slots. */
static inline uint64_t sg_label_home(const sg_label_index *index, sg_label_slot slot)
{
    return sg_mix((slot.word ^ index->seed) + slot.shape * 0x9e3779b97f4a7c15U) &
           (index->capacity - 1);
}

/* The same, and starts to fetch that slot, so that other work can go on meanwhile. */
static inline uint64_t sg_label_fetch(const sg_label_index *index, const sg_label_key *key)
{
    if (!index->capacity) return 0;
    uint64_t place = sg_label_home(index, key->slot);
    __builtin_prefetch(index->slots + place);
    return place;
}

/* Indexes `count` labels, of which the first of any equal ones is found. `types` may be NULL. */
simgraph_status sg_label_index_build(simgraph_context *ctx, sg_arena *arena,
                                     const sg_strings *labels, const uint8_t *types, uint32_t count,
                                     sg_label_index *index);

/* Sets the id in up to SG_LABEL_BATCH keys, whose `slot_numbers` come from sg_label_fetch, unless
 * the label is absent. Any thread. */
void sg_label_index_find_keys(const sg_label_index *index, const sg_strings *labels,
                              sg_label_key *keys, uint64_t *slot_numbers, size_t count);

/* The id of one label, or SIMGRAPH_NO_NODE. Any thread. */
uint32_t sg_label_index_find(const sg_label_index *index, const sg_strings *labels, uint8_t type,
                             sg_span label);

/* Finds a label, or adds it with the id `count`. A new label must be UTF-8 without NUL. */
simgraph_status sg_dictionary_add(simgraph_context *ctx, sg_dictionary *dictionary, uint8_t type,
                                  sg_span label, uint32_t *id);

/* The same for each key in turn. A failure leaves SIMGRAPH_NO_NODE in the key that caused it. */
simgraph_status sg_dictionary_add_keys(simgraph_context *ctx, sg_dictionary *dictionary,
                                       sg_label_key *keys, size_t count);

/* Adds a label that is known to be new and to be text, to a dictionary that has no index yet. */
simgraph_status sg_dictionary_append(simgraph_context *ctx, sg_dictionary *dictionary,
                                     const sg_label_key *key);

/* The id of a label, or SIMGRAPH_NO_NODE. */
uint32_t sg_dictionary_find(const sg_dictionary *dictionary, uint8_t type, sg_span label);

/* Frees the index, and forgets the labels from `count` on. Nothing is found until the next label
 * is added, which rebuilds the index. */
void sg_dictionary_rewind(sg_dictionary *dictionary, uint32_t count);

static inline sg_strings sg_dictionary_strings(const sg_dictionary *dictionary)
{
    return (sg_strings){dictionary->offsets, dictionary->bytes};
}

/* It ends in NUL, and moves when a label is added. */
static inline sg_span sg_dictionary_label(const sg_dictionary *dictionary, uint32_t id)
{
    const uint64_t *offsets = dictionary->offsets;
    return (sg_span){dictionary->bytes + offsets[id], offsets[id + 1] - offsets[id] - 1};
}

/* The length of the longest start of the span that is UTF-8 without NUL. */
size_t sg_text_length(sg_span span);

/* Returns an arena's status and clears it, for an arena that outlives a failed call. */
static inline simgraph_status sg_arena_recover(sg_arena *arena)
{
    simgraph_status status = arena->status;
    arena->status = SIMGRAPH_OK;
    return status;
}

/* Resizes a block like sg_resize, but returns the old block on failure. */
static inline void *sg_grow(simgraph_context *ctx, sg_arena *arena, void *block, uint64_t count,
                            size_t size)
{
    void *grown = sg_resize(ctx, arena, block, count, size);
    return grown ? grown : block;
}

#endif
