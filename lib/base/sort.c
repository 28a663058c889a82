/* Radix sorts from the least significant digit, over just the bits in which the keys differ. */
#include "base/sort.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

typedef struct columns {
    uint64_t *keys;
    uint32_t *items;
} columns;

static void sort_by_digit(uint64_t count, unsigned shift, uint64_t *next_slots, columns from,
                          columns to)
{
    memset(next_slots, 0, DIGITS * sizeof *next_slots);
    for (uint64_t i = 0; i < count; i++)
        next_slots[(from.keys[i] >> shift) % DIGITS]++;
    for (uint64_t digit = 0, start = 0; digit < DIGITS; digit++) {
        uint64_t size = next_slots[digit];
        next_slots[digit] = start;
        start += size;
    }
    for (uint64_t i = 0; i < count; i++) {
        uint64_t place = next_slots[(from.keys[i] >> shift) % DIGITS]++;
        to.keys[place] = from.keys[i];
        to.items[place] = from.items[i];
    }
}

simgraph_status sg_sort_by_key(simgraph_context *ctx, uint64_t count, uint64_t *keys,
                               uint32_t *items)
{
    uint64_t varying = 0;
    bool sorted = true;
    for (uint64_t i = 1; i < count; i++) {
        varying |= keys[i] ^ keys[0];
        sorted &= keys[i - 1] <= keys[i];
    }
    if (sorted) return SIMGRAPH_OK;

    sg_arena scratch = {0};
    uint64_t *next_slots = SG_NEW(ctx, &scratch, uint64_t, DIGITS);
    columns from = {keys, items};
    columns to = {SG_NEW(ctx, &scratch, uint64_t, count), SG_NEW(ctx, &scratch, uint32_t, count)};
    simgraph_status status = scratch.status;
    while (!status && varying) {
        unsigned shift = (unsigned)__builtin_ctzll(varying);
        varying &= ~((uint64_t)(DIGITS - 1) << shift);
        sort_by_digit(count, shift, next_slots, from, to);
        columns spare = from;
        from = to;
        to = spare;
        status = sg_checkpoint(ctx, NULL, 0);
    }
    if (from.keys != keys) {
        memcpy(keys, from.keys, count * sizeof *keys);
        memcpy(items, from.items, count * sizeof *items);
    }
    sg_arena_free(&scratch);
    return status;
}

static void insertion_sort(uint64_t count, uint64_t *numbers)
{
    for (uint64_t i = 1; i < count; i++) {
        uint64_t number = numbers[i];
        uint64_t place = i;
        for (; place > 0 && numbers[place - 1] > number; place--)
            numbers[place] = numbers[place - 1];
        numbers[place] = number;
    }
}

void sg_sort_numbers(uint64_t count, uint64_t *numbers, uint64_t *spare)
{
    enum { FEW = 64, BYTE_VALUES = 256 };
    if (count <= FEW) {
        insertion_sort(count, numbers);
        return;
    }
    uint64_t differing = 0;
    for (uint64_t i = 1; i < count; i++)
        differing |= numbers[i] ^ numbers[0];

    uint64_t *from = numbers;
    uint64_t *to = spare;
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if ((differing >> shift) % BYTE_VALUES == 0) continue;
        uint64_t starts[BYTE_VALUES + 1] = {0};
        for (uint64_t i = 0; i < count; i++)
            starts[(from[i] >> shift) % BYTE_VALUES + 1]++;
        for (unsigned digit = 1; digit < BYTE_VALUES; digit++)
            starts[digit] += starts[digit - 1];
        for (uint64_t i = 0; i < count; i++)
            to[starts[(from[i] >> shift) % BYTE_VALUES]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != numbers) memcpy(numbers, from, count * sizeof *numbers);
}
