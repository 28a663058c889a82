/* Terms are added in order of node, as in each measure's own kernel, so scores have the same bits.
 */
#include "product/lanes.h"

#include "base/machine.h"

enum { AHEAD = 8 };

/* A path to a target that an earlier path has reached. */
typedef struct sg_repeat {
    simgraph_node target;
    uint32_t class_id;
} repeat;

bool sg_lanes_admit(const simgraph_model *model)
{
    const sg_local *local = sg_local_of(model);
    for (const simgraph_parameter *const *each = model->measure->parameters; *each; each++)
        if ((*each)->kind == SIMGRAPH_PARAMETER_NODE_VALUES &&
            sg_argument_named(&model->arguments, (*each)->name)->given)
            return false;
    return local && !local->formula->score && !local->counts && !sg_local_has_two_sides(local) &&
           !local->targets.rows.values &&
           local->targets.rows.indices == model->graph->adjacency.indices;
}

static simgraph_status start(simgraph_context *ctx, sg_arena *arena, const sg_local *local,
                             bool unordered, sg_lanes *lanes)
{
    uint32_t size = local->targets.rows.size;
    uint64_t entries = sg_sparse_entries(&local->targets.rows);
    *lanes = (sg_lanes){.rows = local->targets.rows, .columns = local->columns};
    uint32_t *class_of_degree = SG_NEW_ZEROED(ctx, arena, uint32_t, size);
    uint32_t *passed = SG_NEW_ZEROED(ctx, arena, uint32_t, size);
    lanes->class_of = SG_NEW(ctx, arena, uint32_t, size);
    lanes->exemplars = SG_NEW(ctx, arena, simgraph_node, size);
    lanes->skips = SG_NEW_ZEROED(ctx, arena, uint32_t, entries);
    if (arena->status) return arena->status;
    for (simgraph_node node = 0; node < size; node++) {
        uint32_t *known = &class_of_degree[sg_sparse_degree(&local->columns, node)];
        if (*known == 0) {
            lanes->exemplars[lanes->class_count] = node;
            *known = ++lanes->class_count;
        }
        lanes->class_of[node] = *known - 1;
    }
    for (uint64_t entry = 0; unordered && entry < entries; entry++)
        lanes->skips[entry] = ++passed[local->targets.rows.indices[entry]];
    sg_free(arena, class_of_degree);
    sg_free(arena, passed);
    lanes->terms = SG_NEW_ZEROED(ctx, arena, sg_lane_sums, lanes->class_count + 1);
    return arena->status;
}

simgraph_status sg_lanes_add(simgraph_context *ctx, sg_arena *arena, sg_lanes *lanes,
                             const simgraph_model *model, bool unordered)
{
    const sg_local *local = sg_local_of(model);
    simgraph_status status =
        lanes->count ? SIMGRAPH_OK : start(ctx, arena, local, unordered, lanes);
    for (uint32_t i = 0; i < lanes->class_count && !status; i++)
        lanes->terms[i].of[lanes->count] = sg_local_factor(local, lanes->exemplars[i]);
    lanes->count += !status;
    return status;
}

static uint32_t room_for_sums(const sg_lanes *lanes)
{
    return lanes->class_count + 1 + SG_LANE_BACKLOG + lanes->rows.size;
}

sg_lane_accumulator sg_lane_accumulator_new(simgraph_context *ctx, sg_arena *arena,
                                            const sg_lanes *lanes)
{
    sg_lane_accumulator made = {1, lanes->class_count + 1, .instructions = ctx->instructions};
    made.stamps = SG_NEW_ZEROED(ctx, arena, uint32_t, lanes->rows.size);
    made.sums = SG_NEW(ctx, arena, sg_lane_sums, room_for_sums(lanes));
    made.classes = SG_NEW(ctx, arena, sg_first_classes, room_for_sums(lanes));
    made.repeats = SG_NEW(ctx, arena, repeat, room_for_sums(lanes));
    made.reached = SG_NEW_ZEROED(ctx, arena, uint64_t, lanes->class_count);
    if (made.sums) memcpy(made.sums, lanes->terms, made.used * sizeof *lanes->terms);
    return made;
}

/* All loads come before the stores, so the compiler uses vectors although `sum` may be `to`. */
SG_INLINE void add_lanes(sg_lane_sums *to, const sg_lane_sums *sum, const sg_lane_sums *term)
{
    sg_lane_sums result;
    for (size_t lane = 0; lane < SG_SUM_LANES; lane++)
        result.of[lane] = sum->of[lane] + term->of[lane];
    *to = result;
}

SG_INLINE void stamp_all(uint32_t *stamps, sg_vector nodes, uint32_t stamp)
{
    for (uint32_t i = 0; i < nodes.count; i++)
        stamps[nodes.indices[i]] = stamp;
}

/* Later entries of `list` name rows of `matrix`. A row's offset is fetched before the row itself.
 */
SG_INLINE void prefetch_later(const sg_lanes *lanes, const sg_sparse *list, const sg_sparse *matrix,
                              uint64_t entry, const uint32_t *skips)
{
    uint64_t last = sg_sparse_entries(list) - 1;
    uint64_t soon = SG_MIN(entry + AHEAD, last);
    simgraph_node far = list->indices[SG_MIN(soon + AHEAD, last)];
    __builtin_prefetch(&matrix->offsets[far]);
    __builtin_prefetch(&lanes->class_of[far]);
    __builtin_prefetch(matrix->indices + matrix->offsets[list->indices[soon]] +
                       (skips ? skips[soon] : 0));
}

void sg_lanes_score(const sg_lanes *lanes, sg_lane_accumulator *self, simgraph_node source,
                    const sg_sparse *pairs,
                    void (*take)(void *data, uint64_t entry, const sg_lane_sums *scores),
                    void *data)
{
    const sg_sparse *rows = &lanes->rows;
    uint32_t *near = self->stamps;
    repeat *shared = self->repeats;
    if (sg_sparse_degree(pairs, source) == 0) return;
    stamp_all(near, sg_sparse_row(rows, source), 1);
    for (uint64_t i = pairs->offsets[source]; i < pairs->offsets[source + 1]; i++) {
        prefetch_later(lanes, pairs, rows, i, NULL);
        sg_vector links = sg_sparse_row(rows, pairs->indices[i]);
        size_t count = 0;
        for (size_t j = 0; j < links.count; j++) {
            shared[count].target = links.indices[j];
            count += near[links.indices[j]];
        }
        sg_lane_sums sum = {0};
        for (size_t j = 0; j < count; j++)
            add_lanes(&sum, &sum, &lanes->terms[lanes->class_of[shared[j].target]]);
        take(data, i, &sum);
    }
    stamp_all(near, sg_sparse_row(rows, source), 0);
}

/* A target's second path moves it to sums of its own, which later paths update in place. */
SG_INLINE void add_repeats(sg_lane_accumulator *self, uint32_t bin, size_t count)
{
    const sg_lane_accumulator own = *self;
    uint32_t used = own.used;
    for (size_t i = 0; i < count; i++) {
        repeat path = own.repeats[i];
        uint32_t from = own.stamps[path.target] - own.base;
        uint32_t single = from < bin;
        uint32_t to = from + ((used - from) & -single);
        own.classes[used].first = from;
        own.classes[to].second = bin + ((path.class_id - bin) & -single);
        used += single;
        add_lanes(&own.sums[to], &own.sums[from], &own.sums[path.class_id]);
        own.stamps[path.target] = own.base + to;
    }
    self->used = used;
}

SG_AVX2 static void add_repeats_avx2(sg_lane_accumulator *self, uint32_t bin, size_t count)
{
    add_repeats(self, bin, count);
}

__attribute__((noinline)) static void add_repeats_portable(sg_lane_accumulator *self, uint32_t bin,
                                                           size_t count)
{
    add_repeats(self, bin, count);
}

/* Follows the paths through one common neighbour, and returns how many repeats now wait. No branch
 * depends on the targets. */
SG_INLINE size_t follow(sg_lane_accumulator *self, uint32_t class_id, sg_vector targets,
                        size_t waiting)
{
    uint32_t *stamps = self->stamps;
    repeat *repeats = self->repeats;
    const uint32_t base = self->base;
    size_t count = waiting;
    for (size_t i = 0; i < targets.count; i++) {
        simgraph_node target = targets.indices[i];
        uint32_t stamp = stamps[target];
        bool reached = stamp >= base;
        repeats[count] = (repeat){target, class_id};
        count += reached;
        stamps[target] = base + class_id + ((stamp - base - class_id) & -(uint32_t)reached);
    }
    self->reached[class_id] += targets.count - (count - waiting);
    return count;
}

void sg_lanes_add_row(const sg_lanes *lanes, sg_lane_accumulator *self, simgraph_node source,
                      sg_vector excluded)
{
    const sg_sparse rows = lanes->rows;
    const sg_sparse columns = lanes->columns;
    const uint32_t bin = lanes->class_count;
    if (self->base > UINT32_MAX - room_for_sums(lanes)) {
        memset(self->stamps, 0, rows.size * sizeof *self->stamps);
        self->base = 1;
    }
    self->stamps[source] = self->base + bin;
    stamp_all(self->stamps, sg_sparse_row(&rows, source), self->base + bin);
    stamp_all(self->stamps, excluded, self->base + bin);
    size_t waiting = 0;
    for (uint64_t entry = rows.offsets[source], end = rows.offsets[source + 1]; entry < end;
         entry++) {
        prefetch_later(lanes, &rows, &columns, entry, lanes->skips);
        sg_vector targets = sg_sparse_row(&columns, rows.indices[entry]);
        targets.indices += lanes->skips[entry];
        targets.count -= lanes->skips[entry];
        waiting = follow(self, lanes->class_of[rows.indices[entry]], targets, waiting);
        if (waiting < SG_LANE_BACKLOG && entry + 1 < end) continue;
        (self->instructions ? add_repeats_avx2 : add_repeats_portable)(self, bin, waiting);
        waiting = 0;
    }
    self->base += self->used;
}
