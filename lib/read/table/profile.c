#include "read/table/profile.h"

#include <math.h>

_Static_assert(SG_SAMPLE_ROWS <= UINT8_MAX, "a code is one byte, and the set stays half empty");

unsigned sg_cell_char_classes(sg_span cell)
{
    unsigned marks = cell.length && cell.text[0] > ' ' && strchr("@#$/<", cell.text[0]);
    for (size_t i = 0; i < cell.length; i++) {
        char byte = cell.text[i];
        marks |= 2U * sg_is_digit(byte) | 4U * (byte != sg_lower(byte)) | 8U * (byte == ' ');
    }
    return marks;
}

/* The slot that holds this hash, or the empty one that would. */
static size_t find_slot(const sg_column_profile *profile, uint64_t hash)
{
    size_t slot = (hash >> 32) % SG_PROFILE_SLOTS;
    while (profile->hashes[slot] && profile->hashes[slot] != hash)
        slot = (slot + 1) % SG_PROFILE_SLOTS;
    return slot;
}

static uint64_t hash_of(sg_span cell)
{
    return sg_mix(sg_label_key_of(0, cell).slot.word) | 1;
}

static void add_cell(const simgraph_context *ctx, sg_column_profile *profile, sg_span cell)
{
    const uint64_t hash = hash_of(cell);
    const size_t slot = find_slot(profile, hash);
    if (!profile->hashes[slot]) profile->ranks[slot] = (uint8_t)profile->variety++;
    profile->hashes[slot] = hash;
    if (!profile->count) profile->top = cell;
    profile->codes[profile->count++] = profile->ranks[slot];
    double value = 0;
    profile->numbers &= cell.text[0] <= '9';
    if (profile->numbers && !sg_cell_number(ctx, cell, 0, &value)) {
        profile->numbers =
            sg_cell_number(ctx, cell, '.', &value) || sg_cell_number(ctx, cell, ',', &value);
        if (!profile->decimal_mark) profile->decimal_mark = sg_cell_decimal_mark(ctx, cell);
    }
    profile->integers &= profile->numbers && value == floor(value);
    profile->sorted &= profile->numbers && value >= profile->high;
    profile->low = SG_MIN(profile->low, value);
    profile->high = SG_MAX(profile->high, value);
    profile->dates = profile->dates && sg_cell_is_date(cell);
    profile->ticks &= cell.length <= strlen("false");
    profile->marks &= sg_cell_char_classes(cell);
}

sg_column_profile sg_profile_column(const sg_sample *sample, const sg_sample_row *first,
                                    uint32_t column)
{
    sg_column_profile profile = {.numbers = true,
                                 .integers = true,
                                 .dates = true,
                                 .ticks = true,
                                 .sorted = true,
                                 .low = INFINITY,
                                 .high = -INFINITY,
                                 .marks = ~0U};
    for (const sg_sample_row *row = first; row < sample->end; row++) {
        sg_span cell = sg_sample_cell(row, column);
        bool is_copy = first > sample->rows && sg_span_equals(row->text, first[-1].text);
        if (!row->marked && !is_copy && cell.length &&
            (sg_is_digit(*cell.text) || !sg_cell_is_gap(cell)))
            add_cell(sample->ctx, &profile, cell);
    }
    if (!profile.count) return (sg_column_profile){.top = {"", 0}};
    profile.key = profile.variety == sample->end - first;
    profile.ticks &= profile.variety <= 2;
    profile.times =
        profile.dates || (profile.numbers && ((profile.low >= 8e8 && profile.high <= 2.2e9) ||
                                              (profile.low >= 8e11 && profile.high <= 2.2e12)));
    return profile;
}

bool sg_profile_has(const sg_column_profile *profile, sg_span cell)
{
    return profile->hashes[find_slot(profile, hash_of(cell))] != 0;
}

uint32_t sg_profiles_share(const sg_column_profile *one, const sg_column_profile *other)
{
    uint32_t shared = 0;
    for (size_t i = 0; i < SG_PROFILE_SLOTS; i++)
        shared += one->hashes[i] && other->hashes[find_slot(other, one->hashes[i])];
    return shared;
}
