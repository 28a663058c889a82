#include "graph/sparse.h"

#include "base/bits.h"
#include "base/parallel.h"

/* A matrix being filled. */
typedef struct draft {
    uint64_t *offsets;
    uint32_t *indices;
    double *values;
} draft;

/* Makes room for `entries` in the shape of `like`, and points `result` at it. */
static draft new_draft(simgraph_context *ctx, sg_arena *arena, const sg_sparse *like,
                       uint64_t entries, sg_sparse *result)
{
    assert(!like->paired);
    draft made = {0};
    made.offsets = SG_NEW_ZEROED(ctx, arena, uint64_t, (uint64_t)like->size + 1);
    made.indices = SG_NEW(ctx, arena, uint32_t, entries);
    if (like->values) made.values = SG_NEW(ctx, arena, double, entries);
    *result = (sg_sparse){like->size, made.offsets, made.indices, .values = made.values};
    return made;
}

/* A transposition is a counting sort by column. Each part of the rows has a count for each column,
 * which then becomes the place of its next entry there. */
typedef struct transposition {
    sg_sparse from;
    draft to;
    uint32_t parts;
    uint64_t *counts; /* of all parts but the last, whose places end as the result's offsets */
} transposition;

static uint64_t *counts_of(const transposition *self, uint64_t part)
{
    return part + 1 < self->parts ? self->counts + part * self->from.size : self->to.offsets + 1;
}

static uint64_t first_entry(const transposition *self, uint64_t part)
{
    return sg_sparse_entries(&self->from) * part / self->parts;
}

static void count_part(void *data, uint32_t worker, uint64_t part, uint64_t next)
{
    (void)worker;
    const transposition *self = data;
    const uint32_t *columns = self->from.indices;
    uint64_t *counts = counts_of(self, part);
    const uint64_t end = first_entry(self, next);
#pragma GCC unroll 4
    for (uint64_t entry = first_entry(self, part); entry < end; entry++)
        counts[columns[entry]]++;
}

static void place_part(void *data, uint32_t worker, uint64_t part, uint64_t next)
{
    enum { AHEAD = 48 };
    (void)worker;
    const transposition *self = data;
    const sg_sparse from = self->from;
    const draft to = self->to;
    uint64_t *places = counts_of(self, part);
    const uint64_t end = first_entry(self, next);
    uint64_t entry = first_entry(self, part);
    for (uint32_t row = 0; entry < end; row++)
        for (uint64_t stop = SG_MIN(from.offsets[row + 1], end); entry < stop; entry++) {
            uint64_t later = places[from.indices[SG_MIN(entry + AHEAD, end - 1)]];
            __builtin_prefetch(to.indices + later, 1);
            uint64_t place = places[from.indices[entry]]++;
            to.indices[place] = row;
            if (from.values) to.values[place] = from.values[entry];
        }
}

simgraph_status sg_sparse_transpose(simgraph_context *ctx, sg_arena *arena, const sg_sparse *matrix,
                                    sg_sparse *transpose)
{
    const sg_sparse from = *matrix;
    const uint64_t entries = sg_sparse_entries(&from);
    /* The counts take no more memory than the result's indices. */
    uint64_t affordable = 1 + entries / (2 * (uint64_t)from.size + 1);
    uint32_t parts = (uint32_t)SG_MIN(sg_workers(ctx, (double)entries), affordable);
    transposition self = {from, new_draft(ctx, arena, &from, entries, transpose), parts, NULL};
    if (parts > 1)
        self.counts = SG_NEW_ZEROED(ctx, arena, uint64_t, (uint64_t)(parts - 1) * from.size);
    if (arena->status) return arena->status;

    sg_loop loop = {parts, 1, parts, NULL, count_part, &self};
    simgraph_status status = sg_parallel_for(ctx, loop);
    for (uint64_t column = 0, place = 0; column < from.size; column++)
        for (uint32_t part = 0; part < parts; part++) {
            uint64_t *count = &counts_of(&self, part)[column];
            place += *count;
            *count = place - *count;
        }
    loop.body = place_part;
    if (!status) status = sg_parallel_for(ctx, loop);
    sg_free(arena, self.counts);
    return status;
}

static void add_rows(const sg_sparse *left, const sg_sparse *right, draft sum)
{
    uint64_t place = 0;
    for (uint32_t row = 0; row < left->size; row++) {
        sg_vector a = sg_sparse_row(left, row);
        sg_vector b = sg_sparse_row(right, row);
        for (uint32_t i = 0, j = 0; i < a.count || j < b.count; place++) {
            uint32_t from_a = i < a.count ? a.indices[i] : UINT32_MAX;
            uint32_t from_b = j < b.count ? b.indices[j] : UINT32_MAX;
            double value = 0;
            if (from_a <= from_b) value += sg_vector_value(a, i++);
            if (from_b <= from_a) value += sg_vector_value(b, j++);
            sum.indices[place] = SG_MIN(from_a, from_b);
            if (sum.values) sum.values[place] = value;
        }
        sum.offsets[row + 1] = place;
    }
}

simgraph_status sg_sparse_symmetrize(simgraph_context *ctx, sg_arena *arena,
                                     const sg_sparse *matrix, sg_sparse *sum)
{
    const sg_sparse from = *matrix;
    sg_arena scratch = {0};
    sg_sparse transpose;
    simgraph_status status = sg_sparse_transpose(ctx, &scratch, &from, &transpose);
    if (!status) {
        draft to = new_draft(ctx, arena, &from, 2 * sg_sparse_entries(&from), sum);
        status = arena->status;
        if (!status) add_rows(&from, &transpose, to);
    }
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_sparse_select(simgraph_context *ctx, sg_arena *arena, const sg_sparse *matrix,
                                 const uint64_t *keep, sg_sparse *selection)
{
    const sg_sparse from = *matrix;
    uint64_t kept = 0;
    for (uint64_t word = 0; word < sg_bit_words(sg_sparse_entries(&from)); word++)
        kept += (uint64_t)__builtin_popcountll(keep[word]);
    draft to = new_draft(ctx, arena, &from, kept + 1, selection);
    if (arena->status) return arena->status;

    uint64_t place = 0;
    for (uint32_t row = 0; row < from.size; row++) {
        for (uint64_t entry = from.offsets[row]; entry < from.offsets[row + 1]; entry++) {
            to.indices[place] = from.indices[entry];
            if (to.values) to.values[place] = sg_sparse_value(&from, entry);
            place += sg_bit(keep, entry);
        }
        to.offsets[row + 1] = place;
    }
    return SIMGRAPH_OK;
}

void sg_sparse_count_columns(const sg_sparse *matrix, uint32_t *counts)
{
    for (uint32_t node = 0; node < matrix->size; node++) {
        sg_vector row = sg_sparse_row(matrix, node);
        for (uint32_t i = 0; i < row.count; i++)
            counts[row.indices[i]]++;
    }
}

static uint32_t find_root(uint32_t *parents, uint32_t node)
{
    while (parents[node] != node) {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    return node;
}

/* Union-find in the output array. A parent always has the lower id, so one pass in order of id
 * can replace parents with component numbers. */
uint32_t sg_sparse_components(const sg_sparse *matrix, uint32_t *components)
{
    for (uint32_t node = 0; node < matrix->size; node++)
        components[node] = node;
    for (uint32_t node = 0; node < matrix->size; node++) {
        uint32_t root = find_root(components, node);
        sg_vector row = sg_sparse_row(matrix, node);
        for (uint32_t i = 0; i < row.count; i++) {
            uint32_t other = find_root(components, row.indices[i]);
            components[SG_MAX(root, other)] = SG_MIN(root, other);
            root = SG_MIN(root, other);
        }
    }
    uint32_t count = 0;
    for (uint32_t node = 0; node < matrix->size; node++)
        components[node] = components[node] == node ? count++ : components[components[node]];
    return count;
}
