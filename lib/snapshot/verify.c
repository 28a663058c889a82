/* Checksums and verifies a snapshot in blocks of 64 kB, in parallel, each while it is in cache.
 *
 *     checksum = XXH3(header without its checksum) + Σ XXH3(block, seed: its section and number)
 *
 * The checksum finds accidents, but anyone can compute one, so the contents are checked as well.
 * Looking up each entry's mirror would cost a cache miss. Instead a matrix passes as symmetric if
 *
 *     Σ sign(v − u) h(min(u, v), max(u, v), A_uv) = 0   (mod 2³²)
 *
 * for a hash h whose keys are drawn afresh, so that no file can be made to suit them. */
#include "snapshot/verify.h"

#include "base/machine.h"
#include "base/parallel.h"
#include "graph/labels.h"

#include <float.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { BLOCK = 1 << 16, BATCH = 1024, STRIDE = 16, SIDES = 4 };

typedef struct scan scan;

/* Whether a section's items from `begin` up to `end` are sound. It may rely on earlier sections. */
typedef bool (*block_check)(scan *job, uint64_t begin, uint64_t end);

typedef struct section_rule {
    size_t item_size;
    block_check check; /* or NULL */
    const char *fault;
} section_rule;

struct scan {
    const sg_snapshot *snapshot;
    simgraph_instructions instructions;
    uint64_t keys[3];
    sg_section section;
    section_rule rule;
    _Atomic uint64_t checksum;
    _Atomic uint32_t asymmetry;
    atomic_bool faulty;
};

/* Whether the items are offsets that run from 0 to `total` in steps of at least `least`. */
SG_INLINE bool offsets_rise(const scan *job, uint64_t begin, uint64_t end, uint64_t total,
                            uint64_t least)
{
    const uint64_t *offsets = job->snapshot->sections[job->section];
    uint64_t last = job->snapshot->header.sizes[job->section] / sizeof *offsets - 1;
    end = SG_MIN(end, last);
    uint64_t signs = 0; /* offsets are far below 2⁶³, so a fall sets the top bit */
    for (uint64_t i = begin; i < end; i++)
        signs |= offsets[i] | (offsets[i + 1] - offsets[i] - least);
    return signs >> 63 == 0 && offsets[0] == 0 && offsets[end] <= total && offsets[last] == total;
}

static bool check_offsets(scan *job, uint64_t begin, uint64_t end)
{
    return offsets_rise(job, begin, end, job->snapshot->header.entry_count, 0);
}

static bool check_event_offsets(scan *job, uint64_t begin, uint64_t end)
{
    return offsets_rise(job, begin, end,
                        job->snapshot->header.sizes[SG_SECTION_TIMES] / sizeof(double), 1);
}

static bool check_strings(scan *job, uint64_t begin, uint64_t end)
{
    const sg_snapshot *snapshot = job->snapshot;
    if (!offsets_rise(job, begin, end, snapshot->header.sizes[job->section + 1], 1)) return false;
    const uint64_t *offsets = snapshot->sections[job->section];
    const char *bytes = snapshot->sections[job->section + 1];
    end = SG_MIN(end, snapshot->header.sizes[job->section] / sizeof *offsets - 1);
    unsigned char terminators = 0;
    for (uint64_t i = begin; i < end; i++)
        terminators |= (unsigned char)bytes[offsets[i + 1] - 1];

    sg_span text = {bytes + offsets[begin], offsets[end] - offsets[begin]};
    uint64_t zeros = 0;
    unsigned char bits = 0;
    for (size_t start = 0; start < text.length; start += 240) {
        uint8_t some = 0; /* a narrow count fills vectors best */
        size_t count = SG_MIN(text.length - start, 240);
        for (size_t i = 0; i < count; i++) {
            some = (uint8_t)(some + (text.text[start + i] == 0));
            bits |= (unsigned char)text.text[start + i];
        }
        zeros += some;
    }
    if (terminators || zeros != end - begin) return false;
    for (uint64_t i = begin; bits >= 0x80 && i < end; i++) {
        sg_span string = {bytes + offsets[i], offsets[i + 1] - offsets[i] - 1};
        if (sg_text_length(string) < string.length) return false;
    }
    return true;
}

/* The last row that starts at or before an entry. */
static uint32_t find_row(const sg_snapshot *snapshot, uint64_t entry)
{
    const uint64_t *offsets = snapshot->sections[SG_SECTION_OFFSETS];
    uint32_t row = 0;
    for (uint32_t count = snapshot->header.node_count; count > 1; count -= count / 2)
        if (offsets[row + count / 2] <= entry) row += count / 2;
    return row;
}

/* Writes the row of each of `count` entries from `first`, given a row no later than the first's.
 * A whole stride is written at a time, so that short rows cause no branch. */
SG_INLINE void spell_out_rows(const uint64_t *offsets, uint32_t row, uint64_t first, uint32_t count,
                              uint32_t *rows)
{
    for (uint64_t position = 0; position < count; row++) {
        uint64_t end = SG_MIN(offsets[row + 1] - first, count);
        do {
            for (uint32_t i = 0; i < STRIDE; i++)
                rows[position + i] = row;
            position += STRIDE;
        } while (position < end);
        position = end;
    }
}

SG_INLINE uint32_t batch_asymmetry(const uint64_t *keys, const uint32_t *rows,
                                   const uint32_t *columns, const uint64_t *weight_bits,
                                   uint32_t count)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t hash =
            (SG_MIN(rows[i], columns[i]) + (uint32_t)(keys[0] >> 32)) * (uint32_t)keys[0];
        hash = (hash ^ hash >> 16) + SG_MAX(rows[i], columns[i]);
        if (weight_bits) hash += (uint32_t)(weight_bits[i] * keys[2] >> 32);
        hash *= (uint32_t)keys[1];
        hash = (hash ^ hash >> 15) * ((uint32_t)(keys[1] >> 32) | 1);
        hash ^= hash >> 16;
        sum += rows[i] < columns[i] ? hash : -hash;
    }
    return sum;
}

/* With each entry's row at hand, the checks are flat loops that a compiler can vectorise. */
SG_INLINE bool check_entries(scan *job, uint64_t begin, uint64_t end)
{
    const sg_snapshot *snapshot = job->snapshot;
    const sg_snapshot_header *header = &snapshot->header;
    const uint32_t *neighbors = snapshot->sections[SG_SECTION_NEIGHBORS];
    const uint64_t *weight_bits = snapshot->sections[SG_SECTION_WEIGHTS];
    uint32_t node_count = header->node_count;
    uint32_t rows[BATCH + 1 + STRIDE] = {0};
    uint32_t faults = 0;
    uint32_t asymmetry = 0;
    rows[BATCH] = find_row(snapshot, begin);
    for (uint64_t first = begin; first < end; first += BATCH) {
        uint32_t count = (uint32_t)SG_MIN(end - first, BATCH);
        uint32_t with_next = count + (first + count < header->entry_count);
        const uint32_t *columns = neighbors + first;
        spell_out_rows(snapshot->sections[SG_SECTION_OFFSETS], rows[BATCH], first, with_next, rows);
        for (uint32_t i = 0; i < count; i++)
            faults |= (uint32_t)(columns[i] >= node_count) | (uint32_t)(columns[i] == rows[i]);
        for (uint32_t i = 1; i < with_next; i++)
            faults |= (uint32_t)(rows[i - 1] == rows[i]) & (uint32_t)(columns[i - 1] >= columns[i]);
        if (header->flags & SG_SNAPSHOT_DIRECTED) continue;
        asymmetry += header->flags & SG_SNAPSHOT_WEIGHTED
                         ? batch_asymmetry(job->keys, rows, columns, weight_bits + first, count)
                         : batch_asymmetry(job->keys, rows, columns, NULL, count);
    }
    atomic_fetch_add(&job->asymmetry, asymmetry);
    return faults == 0;
}

#if SG_X86
SG_AVX2 static bool check_entries_avx2(scan *job, uint64_t begin, uint64_t end)
{
    return check_entries(job, begin, end);
}
#endif

static bool check_neighbors(scan *job, uint64_t begin, uint64_t end)
{
#if SG_X86
    if (job->instructions >= SIMGRAPH_INSTRUCTIONS_AVX2) return check_entries_avx2(job, begin, end);
#endif
    return check_entries(job, begin, end);
}

/* An entry's weight is positive, other weights and costs may be 0, and all are finite. */
static bool check_numbers(scan *job, uint64_t begin, uint64_t end)
{
    const double *numbers = job->snapshot->sections[job->section];
    double least = job->section == SG_SECTION_WEIGHTS ? DBL_TRUE_MIN : 0;
    double fault = 0; /* as wide as the numbers, so that the loop is vectorised */
    for (uint64_t i = begin; i < end; i++)
        fault = numbers[i] >= least && numbers[i] <= DBL_MAX ? fault : 1;
    return fault == 0;
}

/* Types, or sides. */
static bool check_types(scan *job, uint64_t begin, uint64_t end)
{
    const uint8_t *types = job->snapshot->sections[job->section];
    uint8_t highest = 0;
    for (uint64_t i = begin; i < end; i++)
        highest = types[i] > highest ? types[i] : highest;
    return highest < (job->section == SG_SECTION_SIDES ? SIDES : job->snapshot->header.type_count);
}

static const section_rule rules[SG_SECTIONS] = {
    [SG_SECTION_OFFSETS] = {8, check_offsets, "its row offsets are out of order"},
    [SG_SECTION_NEIGHBORS] = {4, check_neighbors, "a neighbour is out of range or out of order"},
    [SG_SECTION_WEIGHTS] = {8, check_numbers, "a weight is not positive and finite"},
    [SG_SECTION_COSTS] = {8, check_numbers, "a cost is negative or not finite"},
    [SG_SECTION_LABEL_OFFSETS] = {8, check_strings, "its labels are malformed"},
    [SG_SECTION_NAME_OFFSETS] = {8, check_strings, "its display names are malformed"},
    [SG_SECTION_TYPE_OFFSETS] = {8, check_strings, "its type names are malformed"},
    [SG_SECTION_TYPES] = {1, check_types, "a node's type is out of range"},
    [SG_SECTION_EVENT_OFFSETS] = {8, check_event_offsets, "its event offsets are out of order"},
    [SG_SECTION_EVENT_WEIGHTS] = {8, check_numbers, "an event's weight is negative or not finite"},
    [SG_SECTION_EVENT_COSTS] = {8, check_numbers, "an event's cost is negative or not finite"},
    [SG_SECTION_SIDES] = {1, check_types, "a node's side is out of range"},
};

static void scan_blocks(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    scan *job = data;
    const char *bytes = job->snapshot->sections[job->section];
    uint64_t size = job->snapshot->header.sizes[job->section];
    for (uint64_t block = begin; block < end; block++) {
        uint64_t start = block * BLOCK;
        uint64_t stop = SG_MIN(start + BLOCK, size);
        uint64_t seed = (uint64_t)(job->section + 1) << 48 | block;
        atomic_fetch_add(&job->checksum, XXH3_64bits_withSeed(bytes + start, stop - start, seed));
        const section_rule *rule = &job->rule;
        if (rule->check && !rule->check(job, start / rule->item_size, stop / rule->item_size))
            atomic_store(&job->faulty, true);
    }
}

static simgraph_status scan_sections(simgraph_context *ctx, scan *job, bool verify)
{
    sg_snapshot_header header = job->snapshot->header;
    header.checksum = 0;
    job->checksum = XXH3_64bits(&header, sizeof header);
    for (job->section = 0; job->section < SG_SECTIONS; job->section++) {
        uint64_t size = header.sizes[job->section];
        if (verify) job->rule = rules[job->section];
        bool is_main = verify && job->section == SG_SECTION_NEIGHBORS;
        sg_loop loop = {.count = (size + BLOCK - 1) / BLOCK,
                        .grain = 4,
                        .workers = sg_workers(ctx, (double)size / 4),
                        .stage = is_main ? "checking the snapshot" : NULL,
                        .body = scan_blocks,
                        .data = job};
        simgraph_status status = sg_parallel_for(ctx, loop);
        if (status) return status;
        if (job->faulty) return sg_fail_damaged(ctx, job->rule.fault);
    }
    return SIMGRAPH_OK;
}

simgraph_status sg_snapshot_checksum(simgraph_context *ctx, const sg_snapshot *snapshot,
                                     uint64_t *checksum)
{
    scan job = {.snapshot = snapshot};
    simgraph_status status = scan_sections(ctx, &job, false);
    *checksum = job.checksum;
    return status;
}

simgraph_status sg_snapshot_verify(simgraph_context *ctx, const sg_snapshot *snapshot,
                                   const simgraph_graph *graph)
{
    scan job = {.snapshot = snapshot, .instructions = ctx->instructions};
    if (getentropy(job.keys, sizeof job.keys))
        return sg_fail(ctx, SIMGRAPH_ERROR_IO,
                       "the system gave no random numbers to check the snapshot with");
    for (size_t i = 0; i < SG_LENGTH(job.keys); i++)
        job.keys[i] |= 1; /* an odd multiplier loses no bits */
    simgraph_status status = scan_sections(ctx, &job, true);
    if (status) return status;
    if (job.asymmetry) return sg_fail_damaged(ctx, "an undirected edge differs from its mirror");
    if (job.checksum != snapshot->header.checksum)
        return sg_fail_damaged(ctx, "its checksum is wrong");
    return graph->events.times ? sg_snapshot_verify_events(ctx, graph, job.keys[0]) : SIMGRAPH_OK;
}
