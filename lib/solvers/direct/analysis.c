/* The elimination tree comes from Liu's method, and the counts from that of Gilbert, Ng and Peyton,
 * so the time is nearly linear in the graph however large the fill. */
#include "solvers/direct/analysis.h"

#include "solvers/direct/ordering.h"

#include <string.h>

enum { SMALLEST_THRESHOLD = 8 };

static void find_parents(const sg_sparse *pattern, sg_analysis *tree, uint32_t *positions,
                         uint32_t *shortcuts)
{
    for (uint32_t position = 0; position < tree->size; position++)
        positions[tree->nodes[position]] = position;
    for (uint32_t position = 0; position < tree->size; position++) {
        tree->parents[position] = shortcuts[position] = SG_NONE;
        sg_vector row = sg_sparse_row(pattern, tree->nodes[position]);
        for (uint32_t i = 0; i < row.count; i++)
            for (uint32_t below = positions[row.indices[i]]; below < position;) {
                uint32_t next = shortcuts[below];
                shortcuts[below] = position;
                if (next == SG_NONE) tree->parents[below] = position;
                below = next;
            }
    }
}

/* Reorders so that each subtree is a run that ends at its root, and finds where each run starts. */
static void make_postorder(sg_analysis *tree, uint32_t *positions, uint32_t *firsts,
                           uint32_t *const work[3])
{
    uint32_t *sizes = work[0];
    uint32_t *moved = work[1];
    uint32_t *ends = work[2];
    for (uint32_t old = 0; old < tree->size; old++)
        sizes[old] = 1;
    for (uint32_t old = 0; old < tree->size; old++)
        if (tree->parents[old] != SG_NONE) sizes[tree->parents[old]] += sizes[old];
    uint32_t forest_end = tree->size;
    for (uint32_t old = tree->size; old-- > 0;) {
        uint32_t *end = tree->parents[old] == SG_NONE ? &forest_end : &ends[tree->parents[old]];
        moved[old] = ends[old] = *end - 1;
        *end -= sizes[old];
        firsts[moved[old]] = *end;
    }
    memcpy(ends, tree->parents, tree->size * sizeof *ends);
    for (uint32_t old = 0; old < tree->size; old++) {
        tree->parents[moved[old]] = ends[old] == SG_NONE ? SG_NONE : moved[ends[old]];
        positions[tree->nodes[old]] = moved[old];
    }
    for (uint32_t node = 0; node < tree->size; node++)
        tree->nodes[positions[node]] = node;
}

static uint32_t find_set(uint32_t *sets, uint32_t member)
{
    while (sets[member] != member)
        member = sets[member] = sets[sets[member]];
    return member;
}

/* The nodes that leave i as a neighbour form a subtree below i. Put 1 on each of its leaves, and −1
 * on i and on the meeting point of each two leaves in turn: a subtree's sum is then its count. */
static void count_neighbors(const sg_sparse *pattern, sg_analysis *tree, const uint32_t *positions,
                            const uint32_t *firsts, uint32_t *const work[3])
{
    uint32_t *sets = work[0];
    uint32_t *last_leaves = work[1];
    for (uint32_t position = 0; position < tree->size; position++) {
        sets[position] = position;
        last_leaves[position] = SG_NONE;
        tree->counts[position] = tree->peaks[position] = 0;
    }
    for (uint32_t position = 0; position < tree->size; position++) {
        sg_vector row = sg_sparse_row(pattern, tree->nodes[position]);
        for (uint32_t i = 0; i < row.count; i++) {
            uint32_t above = positions[row.indices[i]];
            if (above < position) continue;
            uint32_t leaf = last_leaves[above];
            if (leaf != SG_NONE && leaf >= firsts[position]) continue;
            tree->counts[position]++;
            tree->counts[leaf == SG_NONE ? above : find_set(sets, leaf)]--;
            last_leaves[above] = position;
        }
        uint32_t parent = tree->parents[position];
        tree->peaks[position] = SG_MAX(tree->peaks[position], tree->counts[position]);
        if (parent == SG_NONE) continue;
        sets[position] = parent;
        tree->counts[parent] += tree->counts[position];
        tree->peaks[parent] = SG_MAX(tree->peaks[parent], tree->peaks[position]);
    }
}

static sg_division divide(const sg_analysis *tree, const uint32_t *firsts, uint32_t threshold)
{
    sg_division division = {.threshold = threshold};
    for (uint32_t position = 0; position < tree->size; position++) {
        if (tree->peaks[position] >= threshold) {
            division.core_size++;
            continue;
        }
        double count = tree->counts[position];
        uint32_t parent = tree->parents[position];
        division.rim_entries += tree->counts[position];
        division.rim_products += count * count / 2;
        double traffic = count * (position - firsts[position] + 1) / tree->size;
        division.mean_path += traffic;
        if (parent == SG_NONE || tree->peaks[parent] < threshold) continue;
        division.mean_contact += traffic;
        division.mean_square += traffic * count;
    }
    return division;
}

simgraph_status sg_analyze(simgraph_context *ctx, sg_arena *arena, const sg_sparse *pattern,
                           sg_analysis *analysis)
{
    size_t size = pattern->size;
    *analysis = (sg_analysis){.size = pattern->size,
                              .nodes = SG_NEW(ctx, arena, uint32_t, size),
                              .parents = SG_NEW(ctx, arena, uint32_t, size),
                              .counts = SG_NEW(ctx, arena, uint32_t, size),
                              .peaks = SG_NEW(ctx, arena, uint32_t, size)};
    simgraph_status status = arena->status;
    if (!status && size > 0) status = sg_order_by_minimum_degree(ctx, pattern, analysis->nodes);
    if (status) return status;

    sg_arena scratch = {0};
    uint32_t *positions = SG_NEW(ctx, &scratch, uint32_t, 5 * size);
    if (!positions) return scratch.status;
    uint32_t *firsts = positions + size;
    uint32_t *const work[3] = {firsts + size, firsts + 2 * size, firsts + 3 * size};
    find_parents(pattern, analysis, positions, work[0]);
    make_postorder(analysis, positions, firsts, work);
    count_neighbors(pattern, analysis, positions, firsts, work);
    for (uint32_t threshold = SMALLEST_THRESHOLD;; threshold += threshold / 2) {
        sg_division division = divide(analysis, firsts, threshold);
        analysis->divisions[analysis->division_count++] = division;
        if (division.core_size == 0) break;
    }
    sg_arena_free(&scratch);
    return SIMGRAPH_OK;
}
