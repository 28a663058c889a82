/* A factor in an archive. Its nodes, pivots and shares are stored, and its paths are traced again.
 * Solving stays within bounds, and ends, if each node has one step and leaves only later ones. */
#include "solvers/direct/factor.h"

#include <string.h>

/* A symmetric matrix has one array for both sides. */
static void save_sides(const sg_folder *folder, const char *name, double *const sides[2],
                       uint64_t count)
{
    sg_folder transposed = sg_subfolder(folder, "transposed");
    SG_SAVE(folder, name, sides[0], count);
    if (sides[1] != sides[0]) SG_SAVE(&transposed, name, sides[1], count);
}

static void load_sides(const sg_folder *folder, const char *name, uint64_t count, double *sides[2])
{
    sg_folder transposed = sg_subfolder(folder, "transposed");
    sides[0] = SG_LOAD(folder, name, double, count);
    sides[1] =
        sg_folder_has(&transposed, name) ? SG_LOAD(&transposed, name, double, count) : sides[0];
}

void sg_factor_save(const sg_folder *folder, const sg_factor *factor)
{
    const sg_elimination *rim = &factor->rim;
    uint64_t entries = rim->offsets[rim->count];
    sg_folder part = sg_subfolder(folder, "rim");
    SG_SAVE(&part, "nodes", rim->nodes, rim->count);
    SG_SAVE(&part, "inverse-pivots", rim->inverse_pivots, rim->count);
    SG_SAVE(&part, "offsets", rim->offsets, (uint64_t)rim->count + 1);
    SG_SAVE(&part, "indices", rim->indices, entries);
    save_sides(&part, "shares", rim->shares, entries);

    const sg_core *core = &factor->core;
    uint64_t area = (uint64_t)core->size * core->size;
    part = sg_subfolder(folder, "core");
    SG_SAVE(&part, "nodes", core->nodes, core->size);
    SG_SAVE(&part, "inverse-pivots", core->inverse_pivots, core->size);
    save_sides(&part, "shares", core->shares, area);
    if (factor->inverse[0]) save_sides(&part, "inverse", factor->inverse, area);
}

/* Returns whether the steps are sound. */
static bool trace_paths(sg_factor *factor)
{
    const sg_elimination *rim = &factor->rim;
    memset(factor->steps, 0xff, factor->size * sizeof *factor->steps);
    for (uint32_t step = 0; step < factor->size; step++) {
        uint32_t node =
            step < rim->count ? rim->nodes[step] : factor->core.nodes[step - rim->count];
        if (factor->steps[node] != SG_NONE) return false;
        factor->steps[node] = step;
    }
    for (uint32_t step = 0; step < rim->count; step++) {
        uint32_t parent = SG_NONE;
        for (uint64_t entry = rim->offsets[step]; entry < rim->offsets[step + 1]; entry++) {
            if (rim->indices[entry] >= factor->size) return false;
            parent = SG_MIN(parent, factor->steps[rim->indices[entry]]);
        }
        if (parent <= step) return false;
        factor->parents[step] = parent;
    }
    return true;
}

simgraph_status sg_factor_load(const sg_folder *folder, sg_arena *arena, uint32_t size,
                               sg_factor *factor)
{
    sg_folder part = sg_subfolder(folder, "rim");
    uint32_t count = (uint32_t)SG_MIN(sg_array_length(&part, "nodes"), size);
    sg_elimination rim = {.count = count,
                          .nodes = sg_load_indices(&part, "nodes", count, size),
                          .inverse_pivots = SG_LOAD(&part, "inverse-pivots", double, count),
                          .offsets = sg_load_offsets(&part, "offsets", count, size)};
    if (!rim.offsets) return sg_folder_status(folder);
    rim.indices = SG_LOAD(&part, "indices", uint32_t, rim.offsets[count]);
    load_sides(&part, "shares", rim.offsets[count], rim.shares);

    part = sg_subfolder(folder, "core");
    count = size - rim.count;
    *factor =
        (sg_factor){.size = size,
                    .rim = rim,
                    .core = {.size = count,
                             .sides = rim.shares[0] == rim.shares[1] ? 1 : 2,
                             .nodes = sg_load_indices(&part, "nodes", count, size),
                             .inverse_pivots = SG_LOAD(&part, "inverse-pivots", double, count)}};
    load_sides(&part, "shares", (uint64_t)count * count, factor->core.shares);
    if (sg_folder_has(&part, "inverse"))
        load_sides(&part, "inverse", (uint64_t)count * count, factor->inverse);
    if (sg_folder_status(folder)) return sg_folder_status(folder);

    factor->steps = SG_NEW(folder->ctx, arena, uint32_t, size);
    factor->parents = SG_NEW(folder->ctx, arena, uint32_t, rim.count);
    return arena->status ? arena->status
                         : sg_require_sound(folder, "rim/indices", trace_paths(factor));
}
