#include "read/table/profile.h"

#include <math.h>

_Static_assert(SG_SAMPLE_ROWS <= UINT8_MAX, "a code is one byte");

unsigned sg_cell_marks(sg_span cell)
{
    unsigned marks = cell.length && cell.text[0] > ' ' && strchr("@#$/<", cell.text[0]);
    for (size_t i = 0; i < cell.length; i++) {
        char byte = cell.text[i];
        marks |= 2U * sg_is_digit(byte) | 4U * (byte != sg_lower(byte)) | 8U * (byte == ' ');
    }
    return marks;
}

/* The place of a hash in the profile, or else the next free one. */
static uint32_t code_of(const sg_profile *profile, uint64_t hash)
{
    uint32_t code = 0;
    while (code < profile->variety && profile->hashes[code] != hash)
        code++;
    return code;
}

static uint64_t hash_of(sg_span cell)
{
    return sg_label_key_of(0, cell).slot.word;
}

static void add_cell(const simgraph_context *ctx, sg_profile *profile, sg_span cell)
{
    const uint64_t hash = hash_of(cell);
    const uint32_t code = code_of(profile, hash);
    if (code == profile->variety) profile->hashes[profile->variety++] = hash;
    if (!profile->count) profile->top = cell;
    profile->codes[profile->count++] = (uint8_t)code;
    double value = 0;
    profile->numbers =
        profile->numbers && cell.text[0] <= '9' &&
        (sg_cell_number(ctx, cell, '.', &value) || sg_cell_number(ctx, cell, ',', &value));
    if (profile->numbers && !profile->decimal_mark)
        profile->decimal_mark = sg_cell_decimal_mark(ctx, cell);
    profile->integers &= profile->numbers && value == floor(value);
    profile->sorted &= profile->numbers && value >= profile->high;
    profile->low = SG_MIN(profile->low, value);
    profile->high = SG_MAX(profile->high, value);
    profile->dates = profile->dates && sg_cell_is_date(cell);
    profile->ticks &= cell.length <= strlen("false");
    profile->marks &= sg_cell_marks(cell);
}

sg_profile sg_profile_column(const sg_sample *sample, const sg_sample_row *first, uint32_t column)
{
    sg_profile profile = {.numbers = true,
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
    if (!profile.count) return (sg_profile){.top = {"", 0}};
    profile.key = profile.variety == sample->end - first;
    profile.ticks &= profile.variety <= 2;
    profile.times =
        profile.dates || (profile.numbers && ((profile.low >= 8e8 && profile.high <= 2.2e9) ||
                                              (profile.low >= 8e11 && profile.high <= 2.2e12)));
    return profile;
}

bool sg_profile_has(const sg_profile *profile, sg_span cell)
{
    return code_of(profile, hash_of(cell)) < profile->variety;
}

uint32_t sg_profiles_share(const sg_profile *one, const sg_profile *other)
{
    uint32_t shared = 0;
    for (uint32_t i = 0; i < one->variety; i++)
        shared += code_of(other, one->hashes[i]) < other->variety;
    return shared;
}
