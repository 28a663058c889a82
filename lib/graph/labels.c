#include "graph/labels.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "labels are read as little-endian words");

enum { WORD = sizeof(uint64_t), SMALLEST_INDEX = 64 };

/* Where the loader put this library. It varies between runs, so that no fixed file can make every
 * label collide. No result depends on it. */
static uint64_t seed(void)
{
    static const char anchor;
    return (uintptr_t)&anchor;
}

uint64_t sg_label_hash(sg_span label)
{
    return XXH3_64bits_withSeed(label.text, label.length, seed());
}

sg_label_key sg_label_key_of(uint8_t type, sg_span label)
{
    if (label.length >= WORD) return sg_label_key_padded(type, label);
    char padded[WORD] = {0};
    for (size_t i = 0; i < label.length; i++)
        padded[i] = label.text[i];
    sg_label_key key = sg_label_key_padded(type, (sg_span){padded, label.length});
    key.text = label.text;
    return key;
}

/* The first place from `place` on that is empty, or has this word and shape. */
static uint64_t probe(const sg_label_index *index, sg_label_slot wanted, uint64_t place)
{
    const sg_label_slot *slots = index->slots;
    /* One branch for all three tests: whether a label is new cannot be predicted. */
    while (SG_MIN((slots[place].word ^ wanted.word) | (slots[place].shape ^ wanted.shape),
                  slots[place].shape))
        place = (place + 1) & (index->capacity - 1);
    return place;
}

/* The slot of this label, or the empty one where it belongs. */
SG_INLINE sg_label_slot *locate(const sg_label_index *index, const sg_strings *labels,
                                const sg_label_key *key, uint64_t place)
{
    size_t length = sg_key_label(key).length;
    for (;; place = (place + 1) & (index->capacity - 1)) {
        place = probe(index, key->slot, place);
        sg_label_slot *slot = index->slots + place;
        if (length <= WORD || !slot->shape ||
            memcmp(sg_string_at(labels, slot->id), key->text, length) == 0)
            return slot;
    }
}

void sg_label_index_find_keys(const sg_label_index *index, const sg_strings *labels,
                              sg_label_key *keys, uint64_t *slot_numbers, size_t count)
{
    const sg_label_index table = *index;
    if (!table.capacity) return;
    /* A slot settles a short label. A long one has its text to fetch, by way of its offset. */
    uint32_t long_keys[SG_LABEL_BATCH];
    size_t long_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        slot_numbers[i] = probe(&table, keys[i].slot, slot_numbers[i]);
        const sg_label_slot *slot = table.slots + slot_numbers[i];
        keys[i].slot.id = slot->id | -(uint32_t)!slot->shape;
        long_keys[long_count] = i;
        long_count += slot->shape >> 9 > WORD;
    }
    for (size_t i = 0; i < long_count; i++)
        __builtin_prefetch(labels->offsets + keys[long_keys[i]].slot.id);
    for (size_t i = 0; i < long_count; i++)
        __builtin_prefetch(sg_string_at(labels, keys[long_keys[i]].slot.id));
    for (size_t i = 0; i < long_count; i++) {
        sg_label_key *key = keys + long_keys[i];
        const sg_label_slot *slot = locate(&table, labels, key, slot_numbers[long_keys[i]]);
        key->slot.id = slot->shape ? slot->id : SIMGRAPH_NO_NODE;
    }
}

uint32_t sg_label_index_find(const sg_label_index *index, const sg_strings *labels, uint8_t type,
                             sg_span label)
{
    sg_label_key key = sg_label_key_of(type, label);
    uint64_t place = sg_label_fetch(index, &key);
    sg_label_index_find_keys(index, labels, &key, &place, 1);
    return key.slot.id;
}

/* An empty index that `count` labels fill at most half. */
static simgraph_status new_index(simgraph_context *ctx, sg_arena *arena, uint64_t count,
                                 sg_label_index *index)
{
    uint64_t capacity = SMALLEST_INDEX;
    while (capacity < 2 * count)
        capacity *= 2;
    sg_label_slot *slots = SG_NEW_ZEROED(ctx, arena, sg_label_slot, capacity);
    if (!slots) return sg_arena_recover(arena);
    *index = (sg_label_index){slots, capacity, seed()};
    return SIMGRAPH_OK;
}

static void insert_distinct(const sg_label_index *index, sg_label_slot slot)
{
    uint64_t place = sg_label_home(index, slot);
    while (index->slots[place].shape)
        place = (place + 1) & (index->capacity - 1);
    index->slots[place] = slot;
}

simgraph_status sg_label_index_build(simgraph_context *ctx, sg_arena *arena,
                                     const sg_strings *labels, const uint8_t *types, uint32_t count,
                                     sg_label_index *index)
{
    simgraph_status status = new_index(ctx, arena, count, index);
    for (uint32_t first = 0; !status && first < count; first += SG_LABEL_BATCH) {
        sg_label_key keys[SG_LABEL_BATCH];
        uint64_t slot_numbers[SG_LABEL_BATCH];
        uint32_t size = SG_MIN(count - first, SG_LABEL_BATCH);
        for (uint32_t i = 0, id = first; i < size; i++, id++) {
            sg_span label = {sg_string_at(labels, id),
                             labels->offsets[id + 1] - labels->offsets[id] - 1};
            keys[i] = sg_label_key_of(types ? types[id] : 0, label);
            keys[i].slot.id = id;
            slot_numbers[i] = sg_label_fetch(index, keys + i);
        }
        for (uint32_t i = 0; i < size; i++) {
            sg_label_slot *slot = locate(index, labels, keys + i, slot_numbers[i]);
            if (!slot->shape) *slot = keys[i].slot;
        }
    }
    return status;
}

/* Makes room in the index for `more` labels. */
static simgraph_status reserve_slots(simgraph_context *ctx, sg_dictionary *dictionary, size_t more)
{
    sg_label_index *index = &dictionary->index;
    if (!index->capacity) {
        sg_strings labels = sg_dictionary_strings(dictionary);
        simgraph_status status = sg_label_index_build(ctx, &dictionary->arena, &labels,
                                                      dictionary->types, dictionary->count, index);
        if (status) return status;
    }
    const sg_label_index old = *index;
    uint64_t count = dictionary->count + (uint64_t)more;
    if (2 * count <= old.capacity) return SIMGRAPH_OK;
    /* While memory is no concern, skip every other size. */
    if (old.capacity < 1 << 20) count = SG_MAX(count, 2 * old.capacity);
    simgraph_status status = new_index(ctx, &dictionary->arena, count, index);
    if (status) return status;
    for (uint64_t i = 0; i < old.capacity; i++)
        if (old.slots[i].shape) insert_distinct(index, old.slots[i]);
    sg_free(&dictionary->arena, old.slots);
    return SIMGRAPH_OK;
}

/* The length of the character at `text` by the table in RFC 3629, or 0 if there is none. */
static size_t wide_character_length(const unsigned char *text, size_t available)
{
    unsigned lead = text[0];
    size_t length = lead >= 0xf0 ? 4 : 2 + (lead >= 0xe0);
    if (lead < 0xc2 || lead > 0xf4 || length > available) return 0;
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xc0) != 0x80) return 0;
    bool too_low = (lead == 0xe0 && text[1] < 0xa0) || (lead == 0xf0 && text[1] < 0x90);
    bool too_high = (lead == 0xed && text[1] > 0x9f) || (lead == 0xf4 && text[1] > 0x8f);
    return too_low || too_high ? 0 : length;
}

size_t sg_text_length(sg_span span)
{
    const unsigned char *text = (const unsigned char *)span.text;
    size_t valid = 0;
    while (valid < span.length) {
        bool ascii = text[valid] > 0 && text[valid] < 0x80;
        size_t length = ascii ? 1 : wide_character_length(text + valid, span.length - valid);
        if (!length) break;
        valid += length;
    }
    return valid;
}

static simgraph_status check_label(simgraph_context *ctx, const sg_dictionary *dictionary,
                                   sg_span label)
{
    if (dictionary->count == SG_MAX_NODES)
        return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT, "there are more nodes than the limit of %d",
                       SG_MAX_NODES);
    if (label.length > SG_MAX_LABEL)
        return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT, "a label is longer than the limit of %d bytes",
                       SG_MAX_LABEL);
    sg_span valid = {label.text, sg_text_length(label)};
    if (valid.length == label.length) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                   "a label is not UTF-8 text: '%.*s' is followed by the byte 0x%02x; name a "
                   "file's encoding with " SG_SETTING("encoding") ", such as windows-1252",
                                                      SG_SHOWN(valid),
                                                      (unsigned char)label.text[valid.length]);
}

/* Makes room for one more label, which ends at byte `end`. */
static simgraph_status reserve_text(simgraph_context *ctx, sg_dictionary *dictionary, uint64_t end)
{
    sg_arena *arena = &dictionary->arena;
    if (dictionary->count == dictionary->label_capacity) {
        uint64_t capacity = 2 * dictionary->label_capacity + 64;
        dictionary->offsets = sg_grow(ctx, arena, dictionary->offsets, capacity + 1, WORD);
        dictionary->types = sg_grow(ctx, arena, dictionary->types, capacity, 1);
        if (!arena->status) dictionary->label_capacity = capacity;
    }
    if (end > dictionary->byte_capacity) {
        uint64_t capacity = 2 * end + 512;
        dictionary->bytes = sg_grow(ctx, arena, dictionary->bytes, capacity, 1);
        if (!arena->status) dictionary->byte_capacity = capacity;
    }
    return sg_arena_recover(arena);
}

simgraph_status sg_dictionary_append(simgraph_context *ctx, sg_dictionary *dictionary,
                                     const sg_label_key *key)
{
    sg_span label = sg_key_label(key);
    uint32_t id = dictionary->count;
    uint64_t start = id ? dictionary->offsets[id] : 0;
    simgraph_status status = reserve_text(ctx, dictionary, start + label.length + 1 + WORD);
    if (status) return status;
    if (label.length <= WORD)
        memcpy(dictionary->bytes + start, &key->slot.word, WORD);
    else
        memcpy(dictionary->bytes + start, label.text, label.length);
    dictionary->bytes[start + label.length] = '\0';
    dictionary->offsets[id] = start;
    dictionary->offsets[id + 1] = start + label.length + 1;
    dictionary->types[id] = sg_key_type(key);
    dictionary->count++;
    return SIMGRAPH_OK;
}

simgraph_status sg_dictionary_add_keys(simgraph_context *ctx, sg_dictionary *dictionary,
                                       sg_label_key *keys, size_t count)
{
    for (size_t first = 0; first < count; first += SG_LABEL_BATCH) {
        sg_label_key *batch = keys + first;
        size_t size = SG_MIN(count - first, SG_LABEL_BATCH);
        simgraph_status status = reserve_slots(ctx, dictionary, size);
        if (status) return status;
        uint64_t slot_numbers[SG_LABEL_BATCH];
        for (size_t i = 0; i < size; i++)
            slot_numbers[i] = sg_label_fetch(&dictionary->index, batch + i);
        for (size_t i = 0; i < size; i++) {
            sg_strings labels = sg_dictionary_strings(dictionary);
            sg_label_slot *slot = locate(&dictionary->index, &labels, batch + i, slot_numbers[i]);
            if (!slot->shape) {
                status = check_label(ctx, dictionary, sg_key_label(batch + i));
                if (!status) status = sg_dictionary_append(ctx, dictionary, batch + i);
                if (status) return status;
                *slot =
                    (sg_label_slot){batch[i].slot.word, batch[i].slot.shape, dictionary->count - 1};
            }
            batch[i].slot.id = slot->id;
        }
    }
    return SIMGRAPH_OK;
}

simgraph_status sg_dictionary_add(simgraph_context *ctx, sg_dictionary *dictionary, uint8_t type,
                                  sg_span label, uint32_t *id)
{
    sg_label_key key = sg_label_key_of(type, label);
    simgraph_status status = sg_dictionary_add_keys(ctx, dictionary, &key, 1);
    *id = key.slot.id;
    return status;
}

uint32_t sg_dictionary_find(const sg_dictionary *dictionary, uint8_t type, sg_span label)
{
    sg_strings labels = sg_dictionary_strings(dictionary);
    return sg_label_index_find(&dictionary->index, &labels, type, label);
}

void sg_dictionary_rewind(sg_dictionary *dictionary, uint32_t count)
{
    sg_free(&dictionary->arena, dictionary->index.slots);
    dictionary->index = (sg_label_index){0};
    dictionary->count = count;
}
