#include "graph/buckets.h"

#include "base/parallel.h"

#include <string.h>

enum {
    DIGIT_BITS = 12, /* more streams of writes than 2^12 would overflow the cache */
    BUCKET_BITS = 11,
    BUCKET_ENTRIES = 1 << 14,    /* the aim, until there are 2^BUCKET_BITS buckets */
    LEAST_CHUNK = 1 << 15,       /* edges */
    CHUNK_EDGES_PER_BUCKET = 256 /* so that workers seldom write to the same cache line */
};

/* The list is dealt in chunks, each with its own place in every bucket. */
typedef struct deal {
    const simgraph_edges *edges;
    const sg_buckets *buckets;
    uint64_t chunk_edges;
    uint64_t *next_slots; /* [chunk × bucket count + bucket] */
    _Atomic uint64_t loops;
    _Atomic uint64_t zero_weights;
} deal;

static unsigned bits_below(uint64_t bound)
{
    return bound > 1 ? 64 - (unsigned)__builtin_clzll(bound - 1) : 0;
}

SG_INLINE void put_entry(sg_entries entries, uint64_t place, uint64_t key, uint64_t origin)
{
    if (entries.narrow)
        ((uint32_t *)entries.keys)[place] = (uint32_t)key;
    else
        ((uint64_t *)entries.keys)[place] = key;
    if (entries.origins) entries.origins[place] = origin;
}

static void count_chunk(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    deal *job = data;
    const simgraph_edges edges = *job->edges;
    const unsigned row_bits = job->buckets->row_bits;
    uint64_t *counts = job->next_slots + begin / job->chunk_edges * job->buckets->count;
    uint64_t loops = 0;
    uint64_t zero_weights = 0;
    for (uint64_t i = begin; i < end; i++) {
        if (edges.sources[i] == edges.targets[i]) {
            loops++;
        } else if (edges.weights && edges.weights[i] == 0) {
            zero_weights++;
        } else {
            counts[edges.sources[i] >> row_bits]++;
            if (!edges.directed) counts[edges.targets[i] >> row_bits]++;
        }
    }
    job->loops += loops;
    job->zero_weights += zero_weights;
}

static void deal_chunk(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    const deal *job = data;
    const simgraph_edges edges = *job->edges;
    const sg_buckets buckets = *job->buckets;
    uint64_t *next_slots = job->next_slots + begin / job->chunk_edges * buckets.count;
    for (uint64_t i = begin; i < end; i++) {
        uint64_t source = edges.sources[i];
        uint64_t target = edges.targets[i];
        if (source == target || (edges.weights && edges.weights[i] == 0)) continue;
        put_entry(buckets.entries, next_slots[source >> buckets.row_bits]++,
                  source << buckets.column_bits | target, 2 * i);
        if (edges.directed) continue;
        put_entry(buckets.entries, next_slots[target >> buckets.row_bits]++,
                  target << buckets.column_bits | source, 2 * i + 1);
    }
}

static void counts_to_places(uint64_t *counts, uint64_t chunk_count, sg_buckets *buckets)
{
    uint64_t place = 0;
    for (uint32_t bucket = 0; bucket < buckets->count; bucket++) {
        buckets->starts[bucket] = place;
        for (uint64_t chunk = 0; chunk < chunk_count; chunk++) {
            uint64_t count = counts[chunk * buckets->count + bucket];
            counts[chunk * buckets->count + bucket] = place;
            place += count;
        }
        buckets->largest = SG_MAX(buckets->largest, place - buckets->starts[bucket]);
    }
    buckets->starts[buckets->count] = place;
}

simgraph_status sg_buckets_fill(simgraph_context *ctx, sg_arena *arena, const simgraph_edges *edges,
                                sg_buckets *buckets)
{
    uint64_t most_entries = edges->count * (edges->directed ? 1 : 2);
    unsigned node_bits = bits_below(edges->node_count);
    unsigned bucket_bits = SG_MIN(bits_below(most_entries / BUCKET_ENTRIES), BUCKET_BITS);
    *buckets = (sg_buckets){.row_bits = node_bits - SG_MIN(bucket_bits, node_bits),
                            .column_bits = node_bits};
    if (edges->node_count) buckets->count = ((edges->node_count - 1) >> buckets->row_bits) + 1;

    deal job = {.edges = edges,
                .buckets = buckets,
                .chunk_edges =
                    SG_MAX(LEAST_CHUNK, (uint64_t)buckets->count * CHUNK_EDGES_PER_BUCKET)};
    uint64_t chunk_count = (edges->count + job.chunk_edges - 1) / job.chunk_edges;
    job.next_slots = SG_NEW_ZEROED(ctx, arena, uint64_t, (chunk_count * buckets->count));
    buckets->starts = SG_NEW(ctx, arena, uint64_t, (uint64_t)buckets->count + 1);
    bool has_amounts = edges->weights || edges->costs || edges->times;
    sg_entries *entries = &buckets->entries;
    entries->narrow = !has_amounts && buckets->row_bits + buckets->column_bits <= 32;
    entries->keys = sg_allocate(ctx, arena, most_entries, sg_key_size(*entries), false);
    if (has_amounts) entries->origins = SG_NEW(ctx, arena, uint64_t, most_entries);
    if (arena->status) return arena->status;

    sg_loop loop = {.count = edges->count,
                    .grain = job.chunk_edges,
                    .workers = sg_workers(ctx, (double)most_entries),
                    .body = count_chunk,
                    .data = &job};
    simgraph_status status = sg_parallel_for(ctx, loop);
    if (status) return status;
    counts_to_places(job.next_slots, chunk_count, buckets);
    buckets->loops = job.loops;
    buckets->zero_weights = job.zero_weights;
    loop.body = deal_chunk;
    status = sg_parallel_for(ctx, loop);
    sg_free(arena, job.next_slots);
    return status;
}

static void sort_by_digit(sg_entries from, uint64_t count, unsigned shift, unsigned bits,
                          sg_entries to)
{
    uint64_t next_slots[1 << DIGIT_BITS];
    const uint64_t mask = ((uint64_t)1 << bits) - 1;
    memset(next_slots, 0, sizeof next_slots[0] << bits);
    for (uint64_t i = 0; i < count; i++)
        next_slots[sg_entry_key(from, i) >> shift & mask]++;
    for (uint64_t digit = 0, place = 0; digit <= mask; digit++) {
        uint64_t here = next_slots[digit];
        next_slots[digit] = place;
        place += here;
    }
    to.narrow = from.narrow;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t key = sg_entry_key(from, i);
        put_entry(to, next_slots[key >> shift & mask]++, key, from.origins ? from.origins[i] : 0);
    }
}

void sg_buckets_sort(const sg_buckets *buckets, uint32_t bucket, sg_entries sorted)
{
    uint64_t count = buckets->starts[bucket + 1] - buckets->starts[bucket];
    sg_entries own = sg_entries_from(buckets->entries, buckets->starts[bucket]);
    unsigned key_bits = buckets->row_bits + buckets->column_bits;
    unsigned passes = (key_bits + DIGIT_BITS - 1) / DIGIT_BITS;
    unsigned bits = passes ? (key_bits + passes - 1) / passes : 0;
    for (unsigned pass = 0; pass < passes; pass++)
        sort_by_digit(pass % 2 ? sorted : own, count, pass * bits, bits, pass % 2 ? own : sorted);
    if (passes % 2) return;
    memcpy(sorted.keys, own.keys, count * sg_key_size(own));
    if (own.origins) memcpy(sorted.origins, own.origins, count * sizeof *own.origins);
}
