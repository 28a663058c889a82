/* Top-k and cutoff cursors, which go source by source.
 *
 * A batch of sources is ranked in parallel into one store. With a small k each source has a fixed
 * slot, of which it may leave the end to the next. Otherwise sources claim room as they finish; if
 * it runs out, the batch ends before the first source that found none, and the next batch is sized
 * from what this one needed.
 *
 * When a batch's slots are short and fit in the caller's columns, those are the store, and only the
 * gaps close.
 */
#include "query/cursor.h"
#include "query/matches.h"
#include "query/progress.h"

#include <math.h>

enum { LARGEST_SLOT = 256, LARGEST_DIRECT_SLOT = 64, FIRST_BATCH = 256, LARGE_STORE = 1 << 19 };

#define NO_ROOM UINT32_MAX

/* One worker's share of a batch. */
typedef struct worker_state {
    sg_selection selection;
    uint64_t next_index; /* the source whose matches may go straight after the last one's */
    uint64_t next_start;
} worker_state;

typedef struct stream {
    const simgraph_cursor *cursor;
    uint32_t first;   /* the batch's first source, as a position in the plan */
    uint32_t count;   /* the batch's sources */
    uint64_t planned; /* sources in the next batch, when there are no slots */
    uint32_t slot;    /* or 0 */
    uint64_t room;    /* in the store */
    uint32_t workers; /* that the memory below was made for */
    worker_state *states;
    sg_columns store; /* the present batch's */
    sg_columns own;   /* made when the caller's columns first cannot serve */
    uint32_t *starts; /* where each source's matches are in the store, or NO_ROOM */
    uint32_t *ends;   /* the number of each source's matches, then their running total */
    _Alignas(64) _Atomic uint64_t claimed;
} stream;

static void store_matches(void *data, uint32_t worker, uint64_t index, const sg_row *row)
{
    stream *self = data;
    worker_state *own = &self->states[worker];
    const simgraph_cursor *cursor = self->cursor;
    uint32_t count =
        sg_rank_row(cursor->model, &cursor->plan.ranking, worker, row, &own->selection);
    uint64_t start = index == own->next_index ? own->next_start : index * self->slot;
    if (!self->slot) start = count ? atomic_fetch_add(&self->claimed, count) : 0;
    own->next_index = index + 1;
    own->next_start = start + count;
    bool fits = start + count <= self->room;
    self->starts[index] = fits ? (uint32_t)start : NO_ROOM;
    self->ends[index] = count;
    if (!fits) return;
    for (uint32_t i = 0; i < count; i++)
        self->store.sources[start + i] = row->source.id;
    sg_copy_matches(row, &own->selection, self->store.targets + start, self->store.scores + start);
}

/* Allocates for the whole query at the first batch. */
static simgraph_status allocate(simgraph_context *ctx, simgraph_cursor *cursor, uint64_t wanted)
{
    stream *self = cursor->state;
    sg_ranking *ranking = &cursor->plan.ranking;
    uint32_t node_count = cursor->model->graph->adjacency.size;
    uint32_t source_count = cursor->plan.source_count;
    uint64_t longest = SG_MIN(ranking->depth, node_count);
    self->slot = longest <= LARGEST_SLOT ? (uint32_t)longest : 0;
    self->room = longest <= LARGEST_DIRECT_SLOT
                     ? SG_MIN(SG_MAX(wanted, LARGE_STORE / 4), LARGE_STORE)
                     : SG_MAX(longest, LARGE_STORE);
    self->room = SG_MIN(self->room, longest * source_count);
    self->planned = self->slot ? self->room / self->slot : FIRST_BATCH;
    self->workers = SG_MIN(ctx->threads, source_count);

    sg_arena scratch = {0};
    uint64_t largest_batch = SG_MIN(source_count, LARGE_STORE);
    self->starts = SG_NEW(ctx, &scratch, uint32_t, largest_batch);
    self->ends = SG_NEW(ctx, &scratch, uint32_t, largest_batch);
    self->states = SG_NEW(ctx, &scratch, worker_state, self->workers);
    sg_floor *floors = SG_NEW(ctx, &scratch, sg_floor, self->workers);
    for (uint32_t worker = 0; worker < self->workers && !scratch.status; worker++) {
        floors[worker] = (sg_floor){.key = cursor->plan.cutoff_key};
        if (!cursor->model->ranks_rows)
            sg_selection_init(ctx, &scratch, ranking->order, ranking->depth, node_count,
                              &self->states[worker].selection);
    }
    simgraph_status status = scratch.status;
    if (!status) {
        ranking->floors = cursor->plan.cutoff_key ? floors : NULL;
        self->cursor = cursor;
        sg_arena_adopt(&cursor->arena, &scratch);
    }
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status rank_batch(simgraph_context *ctx, const simgraph_cursor *cursor,
                                  uint64_t count)
{
    stream *self = cursor->state;
    const sg_plan *plan = &cursor->plan;
    sg_row_request request =
        sg_plan_request(plan, SG_MIN(self->workers, ctx->threads), store_matches, self);
    request.sources += self->first;
    request.count = count;
    self->claimed = 0;
    for (uint32_t worker = 0; worker < self->workers; worker++)
        self->states[worker].next_index = self->states[worker].next_start = 0;
    return sg_query_rows(ctx, cursor->model, &request, self->first);
}

static void copy(const simgraph_cursor *cursor, uint64_t first, sg_columns columns, uint64_t begin,
                 uint64_t end)
{
    const stream *self = cursor->state;
    uint32_t index = sg_lower_bound(self->ends, self->count, (uint32_t)first + 1);
    for (; begin < end; index++) {
        uint64_t start = self->starts[index] + first - (index ? self->ends[index - 1] : 0);
        /* Takes along the next sources, for as long as their matches follow on. */
        while (self->ends[index] - first < end - begin &&
               self->starts[index + 1] == start + self->ends[index] - first)
            index++;
        uint64_t count = SG_MIN(self->ends[index] - first, end - begin);
        if (columns.sources)
            memmove(columns.sources + begin, self->store.sources + start,
                    count * sizeof *columns.sources);
        if (columns.targets)
            memmove(columns.targets + begin, self->store.targets + start,
                    count * sizeof *columns.targets);
        if (columns.scores)
            memmove(columns.scores + begin, self->store.scores + start,
                    count * sizeof *columns.scores);
        first += count;
        begin += count;
    }
}

static simgraph_status use_own_store(simgraph_context *ctx, simgraph_cursor *cursor)
{
    stream *self = cursor->state;
    sg_arena scratch = {0};
    self->store = self->own;
    if (self->own.scores) return SIMGRAPH_OK;
    self->store.sources = SG_NEW(ctx, &scratch, simgraph_node, self->room);
    self->store.targets = SG_NEW(ctx, &scratch, simgraph_node, self->room);
    self->store.scores = SG_NEW(ctx, &scratch, double, self->room);
    simgraph_status status = scratch.status;
    if (!status) {
        self->own = self->store;
        sg_arena_adopt(&cursor->arena, &scratch);
    }
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status refill(simgraph_context *ctx, simgraph_cursor *cursor, sg_columns columns,
                              uint64_t wanted)
{
    stream *self = cursor->state;
    simgraph_status status = self->cursor ? SIMGRAPH_OK : allocate(ctx, cursor, wanted);
    if (status) return status;
    self->first += self->count;
    self->count = 0;
    uint64_t count = SG_MIN(self->planned, cursor->plan.source_count - self->first);
    bool direct = self->slot && self->slot <= LARGEST_DIRECT_SLOT && count * self->slot <= wanted &&
                  columns.sources && columns.targets && columns.scores;
    self->store = columns;
    if (!direct) status = use_own_store(ctx, cursor);
    if (!status) status = rank_batch(ctx, cursor, count);
    if (status) return status;

    uint32_t done = 0;
    uint32_t total = 0;
    for (; done < count && self->starts[done] != NO_ROOM; done++) {
        total += self->ends[done];
        self->ends[done] = total;
    }
    self->count = done;
    cursor->size = total;
    cursor->last = self->first + done == cursor->plan.source_count;
    if (direct) {
        copy(cursor, 0, columns, 0, total);
        cursor->taken = total;
    }
    if (!self->slot) {
        uint64_t half_full = count * self->room / (2 * self->claimed + 1);
        self->planned = SG_MAX(SG_MIN(half_full, SG_MIN(4 * count, LARGE_STORE)), 1);
    }
    return SIMGRAPH_OK;
}

static const sg_cursor_methods methods = {refill, copy};

simgraph_status simgraph_cursor_top_k(simgraph_context *ctx, const simgraph_model *model,
                                      const simgraph_query *query, uint32_t k,
                                      simgraph_cursor **cursor)
{
    if (cursor) *cursor = NULL;
    if (!ctx || !model || !cursor) return sg_fail_null(ctx);
    if (k == 0) return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "k must be at least 1");
    simgraph_status status =
        sg_cursor_new(ctx, model, query, SG_SCOPE_PER_SOURCE, &methods, sizeof(stream), cursor);
    if (!status) (*cursor)->plan.ranking.depth = SG_MIN(k, model->graph->adjacency.size);
    return status;
}

simgraph_status simgraph_cursor_cutoff(simgraph_context *ctx, const simgraph_model *model,
                                       const simgraph_query *query, double cutoff,
                                       simgraph_cursor **cursor)
{
    if (cursor) *cursor = NULL;
    if (!ctx || !model || !cursor) return sg_fail_null(ctx);
    if (isnan(cutoff)) return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "the cutoff is not a number");
    simgraph_status status =
        sg_cursor_new(ctx, model, query, SG_SCOPE_OVERALL, &methods, sizeof(stream), cursor);
    if (status) return status;
    sg_plan *plan = &(*cursor)->plan;
    plan->cutoff_key = SG_MAX(plan->cutoff_key, sg_rank_key(plan->ranking.order, cutoff));
    return SIMGRAPH_OK;
}
