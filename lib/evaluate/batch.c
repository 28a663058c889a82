/* Tallies a batch from the sums of product/lanes.h.
 *
 * Most negatives have one or two common neighbours, whose classes settle their score in every
 * lane. These are counted in a histogram of classes, and just the rest are looked up in the tallies
 * one by one. Negatives that score 0 are left for sg_tally_finish. */
#include "evaluate/batch.h"

#include "base/parallel.h"

enum { GRAIN = 64 };

/* One worker's counts of the negatives that have two or more common neighbours. */
typedef struct histogram {
    sg_lane_accumulator accumulator;
    uint64_t *by_classes; /* all of them, at [first * (classes + 1) + second] */
    /* Those with three or more: by score if all the lane's terms are 0 or 1, or else by slot. */
    uint64_t *by_score[SG_SUM_LANES];
    sg_slot_queue queues[SG_SUM_LANES];
} histogram;

typedef struct job {
    const sg_fold *fold;
    const sg_lanes *lanes;
    uint32_t most_neighbors;
    sg_tally *tallies;
    sg_slot_index indexes[SG_SUM_LANES];
    uint32_t workers;
    histogram *histograms;
} job;

bool sg_measure_batch_admits(const sg_measure_batch *batch, const simgraph_model *model)
{
    const sg_fold *fold = batch->fold;
    uint32_t size = fold->training->adjacency.size;
    return fold->sources.count == size && fold->split->domain.target_count == size &&
           !fold->sampled_negatives.offsets && sg_lanes_admit(model);
}

simgraph_status sg_measure_batch_add(simgraph_context *ctx, sg_measure_batch *batch,
                                     const simgraph_model *model)
{
    if (!batch->first) batch->first = sg_model_retain(model);
    return sg_lanes_add(ctx, &batch->arena, &batch->lanes, model,
                        batch->fold->split->domain.unordered);
}

void sg_measure_batch_clear(sg_measure_batch *batch)
{
    simgraph_model_free(batch->first);
    sg_arena_free(&batch->arena);
    *batch = (sg_measure_batch){.fold = batch->fold};
}

static inline uint64_t place_of(double sum)
{
    return sum == 0 ? SG_LAST_PLACE : sg_place((sg_order){.bits = SG_RANK_BITS}, fabs(sum));
}

static void place_positive(void *data, uint64_t entry, const sg_lane_sums *scores)
{
    const job *self = data;
    for (uint32_t lane = 0; lane < self->lanes->count; lane++)
        self->tallies[lane].levels[entry] = place_of(scores->of[lane]);
}

static void score_positives(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    job *self = data;
    for (simgraph_node source = (simgraph_node)begin; source < end; source++)
        sg_lanes_score(self->lanes, &self->histograms[worker].accumulator, source,
                       &self->fold->held_out, place_positive, self);
}

static void start_tallies(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    const job *self = data;
    for (uint64_t lane = begin; lane < end; lane++)
        sg_tally_start(&self->tallies[lane], sg_sparse_entries(&self->fold->held_out));
}

static void count_scores(histogram *own, uint32_t lane, size_t count,
                         const sg_lane_sums *const *sums)
{
    uint64_t *by_score = own->by_score[lane];
    if (by_score) {
        for (size_t i = 0; i < count; i++)
            by_score[(int64_t)sums[i]->of[lane]]++;
        return;
    }
    const sg_order order = {.bits = SG_RANK_BITS};
    sg_slot_queue *queue = &own->queues[lane];
    uint64_t *sort_keys = queue->sort_keys;
    size_t waiting = queue->count;
    for (size_t i = 0; i < count; i++) {
        sort_keys[waiting] = sg_place(order, sums[i]->of[lane]);
        waiting += sort_keys[waiting] != sg_place(order, 0);
    }
    queue->count = waiting;
    if (waiting > queue->limit) sg_slot_queue_drain(queue);
}

/* Moves the accumulator's sums into the histogram. */
static void count_sums(const sg_lanes *lanes, histogram *own)
{
    const size_t classes = lanes->class_count;
    const sg_lane_accumulator from = own->accumulator;
    uint64_t *by_classes = own->by_classes;
    for (size_t begin = classes + 1; begin < from.used; begin += SG_QUEUE_BATCH) {
        const sg_lane_sums *rest[SG_QUEUE_BATCH];
        size_t rest_count = 0;
        for (size_t i = begin; i < SG_MIN(begin + SG_QUEUE_BATCH, from.used); i++) {
            by_classes[from.classes[i].first * (classes + 1) + from.classes[i].second]++;
            rest[rest_count] = &from.sums[i];
            rest_count += from.classes[i].second == classes;
        }
        for (uint32_t lane = 0; lane < lanes->count; lane++)
            count_scores(own, lane, rest_count, rest);
    }
    own->accumulator.used = lanes->class_count + 1;
}

static void count_negatives(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const job *self = data;
    histogram *own = &self->histograms[worker];
    for (simgraph_node source = (simgraph_node)begin; source < end; source++) {
        sg_lanes_add_row(self->lanes, &own->accumulator, source,
                         sg_sparse_row(&self->fold->held_out, source));
        if (own->accumulator.used - self->lanes->class_count > SG_LANE_BACKLOG)
            count_sums(self->lanes, own);
    }
}

static void tally_alike(const job *self, uint32_t lane, double score, uint64_t count)
{
    if (count)
        self->tallies[lane].negatives[sg_index_slot(&self->indexes[lane], place_of(score))] +=
            count;
}

/* Tallies the negatives whose one common neighbour is of a class, and those whose two are of it and
 * of a class up to it. */
static void tally_class(const job *self, size_t first)
{
    const sg_lanes *lanes = self->lanes;
    const histogram *end = self->histograms + self->workers;
    const double *term = lanes->terms[first].of;
    size_t width = lanes->class_count + 1;
    uint64_t singles = 0;
    for (const histogram *each = self->histograms; each < end; each++) {
        singles += each->accumulator.reached[first];
        for (size_t second = 0; second < width; second++)
            singles -= each->by_classes[first * width + second];
    }
    for (uint32_t lane = 0; lane < lanes->count; lane++)
        tally_alike(self, lane, term[lane], singles);
    for (size_t second = 0; second <= first; second++) {
        uint64_t doubles = 0;
        for (const histogram *each = self->histograms; each < end; each++)
            doubles += each->by_classes[first * width + second] +
                       (second < first ? each->by_classes[second * width + first] : 0);
        for (uint32_t lane = 0; doubles && lane < lanes->count; lane++)
            tally_alike(self, lane, term[lane] + lanes->terms[second].of[lane], doubles);
    }
}

/* Tallies one worker's negatives with three or more common neighbours. */
static void tally_rest(const job *self, histogram *own, uint32_t lane)
{
    if (own->by_score[lane]) {
        for (uint32_t score = 0; score <= self->most_neighbors; score++)
            tally_alike(self, lane, score, own->by_score[lane][score]);
        return;
    }
    sg_slot_queue_drain(&own->queues[lane]);
    for (uint64_t slot = 0; slot < sg_slot_count(&self->tallies[lane]); slot++)
        self->tallies[lane].negatives[slot] += own->queues[lane].negatives[slot];
}

static simgraph_status make_room(simgraph_context *ctx, sg_arena *arena, job *self)
{
    const sg_lanes *lanes = self->lanes;
    uint64_t positives = sg_sparse_entries(&self->fold->held_out);
    for (uint32_t lane = 0; lane < lanes->count; lane++)
        self->tallies[lane] = sg_tally_new(ctx, arena, positives);
    /* Distinct degrees add up to the graph's entries at most, so this is under about twice those.
     */
    uint64_t class_pairs = (uint64_t)lanes->class_count * (lanes->class_count + 1);
    double bytes =
        84.0 * lanes->rows.size + 8.0 * (double)(class_pairs + 4 * positives * lanes->count);
    double affordable = fmax((double)sg_memory_available(ctx) / 2 / bytes, 1);
    self->workers =
        (uint32_t)fmin(sg_workers(ctx, 16.0 * (double)sg_sparse_entries(&lanes->rows)), affordable);
    self->histograms = SG_NEW(ctx, arena, histogram, self->workers);
    for (uint32_t worker = 0; worker < self->workers && !arena->status; worker++)
        self->histograms[worker] =
            (histogram){sg_lane_accumulator_new(ctx, arena, lanes),
                        .by_classes = SG_NEW_ZEROED(ctx, arena, uint64_t, class_pairs)};
    return arena->status;
}

/* Makes a lane's counters, once its tally has its levels. */
static simgraph_status open_lane(simgraph_context *ctx, sg_arena *arena, job *self, uint32_t lane)
{
    const sg_tally *tally = &self->tallies[lane];
    bool whole_scores = true;
    for (uint32_t i = 0; i < self->lanes->class_count; i++)
        whole_scores &= self->lanes->terms[i].of[lane] == 0 || self->lanes->terms[i].of[lane] == 1;
    simgraph_status status = sg_slot_index_new(ctx, arena, tally, &self->indexes[lane]);
    for (histogram *own = self->histograms; own < self->histograms + self->workers; own++)
        if (whole_scores)
            own->by_score[lane] = SG_NEW_ZEROED(ctx, arena, uint64_t, self->most_neighbors + 1);
        else
            own->queues[lane] = sg_slot_queue_new(ctx, arena, tally, &self->indexes[lane]);
    return status ? status : arena->status;
}

simgraph_status sg_measure_batch_tally(simgraph_context *ctx, sg_measure_batch *batch,
                                       sg_tally tallies[SG_SUM_LANES])
{
    const sg_lanes *lanes = &batch->lanes;
    job self = {batch->fold, lanes, sg_local_of(batch->first)->longest_row, .tallies = tallies};
    uint32_t size = lanes->rows.size;
    simgraph_status status = make_room(ctx, &batch->arena, &self);
    if (!status)
        status = sg_parallel_for(
            ctx, (sg_loop){size, GRAIN, self.workers, NULL, score_positives, &self});
    if (!status)
        status = sg_parallel_for(
            ctx, (sg_loop){lanes->count, 1, self.workers, NULL, start_tallies, &self});
    for (uint32_t lane = 0; lane < lanes->count && !status; lane++)
        status = open_lane(ctx, &batch->arena, &self, lane);
    if (!status)
        status = sg_parallel_for(
            ctx, (sg_loop){size, GRAIN, self.workers, "evaluating", count_negatives, &self});
    if (status) return status;

    for (uint32_t worker = 0; worker < self.workers; worker++)
        count_sums(lanes, &self.histograms[worker]);
    for (uint32_t i = 0; i < lanes->class_count; i++)
        tally_class(&self, i);
    const simgraph_split *split = batch->fold->split;
    for (uint32_t lane = 0; lane < lanes->count; lane++) {
        for (uint32_t worker = 0; worker < self.workers; worker++)
            tally_rest(&self, &self.histograms[worker], lane);
        sg_tally_finish(&tallies[lane], split->non_edges / (1U + split->domain.unordered));
    }
    return SIMGRAPH_OK;
}
