/* Builds the prefix index of prefix.h, which a model keeps for the floor that was last asked for.
 *
 * One sweep of the columns, from the rarest, finds where each row's prefix ends and how long the
 * lists will be. If those counts promise enough, the prefixes are dealt to the lists by size. */
#include "base/sort.h"
#include "product/local/prefix.h"

enum { SAMPLES = 64 }; /* of a request's sources */

/* The steps below leave a failure on the scratch arena. */
typedef struct builder {
    simgraph_context *ctx;
    const simgraph_model *model;
    const sg_local *local;
    sg_prefix_index *index;
    sg_arena kept;
    sg_arena scratch;
    uint32_t count;         /* of the targets that have a mass */
    simgraph_node *by_size; /* those targets */
    uint16_t *bands;        /* of each of them */
    sg_row_summary *summaries;
} builder;

#define SCRATCH(self, type, count) SG_NEW_ZEROED((self)->ctx, &(self)->scratch, type, count)
#define KEPT(self, type, count) SG_NEW((self)->ctx, &(self)->kept, type, count)

sg_row_summary sg_summarize_row(const sg_local *local, const sg_prefix_index *index, sg_vector row)
{
    sg_row_summary summary = {index->counts ? row.count : 0, 0};
    for (uint32_t i = 0; index->counts && i < row.count; i++)
        summary.signature ^= (uint64_t)1 << sg_signature_bit(row.indices[i]);
    for (uint32_t i = 0; !index->counts && i < row.count; i++) {
        if (sg_local_factor(local, row.indices[i]) == 0) continue;
        summary.mass += sg_entry_mass(local, row.indices[i], sg_vector_value(row, i));
        summary.signature |= (uint64_t)1 << sg_signature_bit(row.indices[i]);
    }
    summary.mass *= 1 + SG_MASS_MARGIN;
    return summary;
}

void sg_find_band_needs(const sg_prefix_index *index, sg_overlap_bound bound, double mass,
                        sg_band_needs *needs)
{
    uint32_t first = SG_MAX_BANDS;
    uint32_t end = 0;
    double least_rest = INFINITY;
    for (uint32_t i = 0; i < index->band_count; i++) {
        const sg_size_band band = index->bands[i];
        double overlap = sg_bound_at(bound, band.least_size);
        double rest = overlap <= band.most_mass ? overlap : INFINITY;
        if (index->products)
            rest = overlap / band.most_mass * overlap;
        else if (overlap > mass)
            break;
        needs->overlaps[i] = overlap;
        needs->rests[i] = rest;
        if (rest > mass) continue;
        first = SG_MIN(first, i);
        end = i + 1;
        least_rest = SG_MIN(least_rest, rest);
    }
    needs->first = first;
    needs->end = end;
    needs->least_rest = least_rest;
}

uint32_t sg_list_prefix(const sg_prefix_index *index, sg_vector row, uint32_t end, uint64_t *prefix)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < row.count; i++) {
        uint32_t rank = index->ranks[row.indices[i]];
        prefix[count] = (uint64_t)rank << 32 | i;
        count += rank < end;
    }
    sg_sort_numbers(count, prefix, prefix + count);
    return count;
}

/* Sizes in one band agree in all but the last `shift` bits of their sort keys. */
static uint32_t count_bands(uint32_t count, const uint64_t *keys, uint32_t shift)
{
    uint32_t bands = 1;
    for (uint32_t i = 1; i < count; i++)
        bands += keys[i] >> shift != keys[i - 1] >> shift;
    return bands;
}

/* Whether a loop may take this step. Now and then it asks whether the work is cancelled. */
static bool goes_on(builder *self, uint32_t step)
{
    enum { STEPS = 4096 };
    if (step % STEPS == STEPS - 1) self->scratch.status = sg_checkpoint(self->ctx, NULL, 0);
    return !self->scratch.status;
}

static void find_bands(builder *self)
{
    enum { FINEST_SHIFT = 52 - 6 }; /* 64 bands for each doubling */
    const sg_local_side *side = &self->local->targets;
    uint64_t *keys = SCRATCH(self, uint64_t, side->rows.size);
    self->by_size = SCRATCH(self, simgraph_node, side->rows.size);
    self->bands = SCRATCH(self, uint16_t, side->rows.size);
    self->summaries = SCRATCH(self, sg_row_summary, side->rows.size);
    if (self->scratch.status) return;
    for (simgraph_node node = 0; node < side->rows.size && goes_on(self, node); node++) {
        sg_row_summary summary = self->summaries[node] =
            sg_summarize_row(self->local, self->index, sg_sparse_row(&side->rows, node));
        keys[self->count] = sg_sort_key(side->sizes ? side->sizes[node] : summary.mass);
        self->by_size[self->count] = node;
        self->count += summary.mass > 0;
    }
    if (!self->scratch.status)
        self->scratch.status = sg_sort_by_key(self->ctx, self->count, keys, self->by_size);
    if (self->scratch.status) return;

    uint32_t shift = FINEST_SHIFT;
    while (count_bands(self->count, keys, shift) > SG_MAX_BANDS)
        shift++;
    sg_prefix_index *index = self->index;
    for (uint32_t i = 0; i < self->count; i++) {
        simgraph_node node = self->by_size[i];
        if (i == 0 || keys[i] >> shift != keys[i - 1] >> shift)
            index->bands[index->band_count++].least_size = sg_profile_of(side, node).size;
        sg_size_band *band = &index->bands[index->band_count - 1];
        band->most_mass = SG_MAX(band->most_mass, self->summaries[node].mass);
        self->bands[node] = (uint16_t)(index->band_count - 1);
    }
}

/* A target's prefix is the one that it has as a source, if scores are symmetric. Otherwise its
 * whole row is indexed. */
static bool is_symmetric(const builder *self)
{
    return self->model->measure->about.symmetric && !self->local->formula->score_pairs &&
           !sg_local_has_two_sides(self->local);
}

/* The mass that each row can pass over while its prefix lasts; negative if it is not indexed. */
static double *find_spare_masses(builder *self)
{
    const sg_local *local = self->local;
    const sg_prefix_index *index = self->index;
    double *spare = SCRATCH(self, double, local->targets.rows.size);
    sg_band_needs *needs = SCRATCH(self, sg_band_needs, 1);
    if (self->scratch.status) return NULL;
    sg_local_pair pair = local->constants;
    double wanted = sg_rank_score(self->model->order, index->floor);
    for (uint32_t i = 0; i < self->count && goes_on(self, i); i++) {
        simgraph_node node = self->by_size[i];
        double mass = self->summaries[node].mass;
        sg_profile profile = sg_profile_of(&local->targets, node);
        bool alike = i && profile.size == pair.u.size && profile.sum == pair.u.sum &&
                     mass == self->summaries[self->by_size[i - 1]].mass;
        pair.u = profile;
        if (!alike && is_symmetric(self))
            sg_find_band_needs(index, sg_safe_bound(local, self->model->order, wanted, pair), mass,
                               needs);
        bool indexed = sg_graph_has_type(self->model->graph, node, index->target_type);
        spare[node] = indexed ? mass - needs->least_rest : -1;
    }
    return spare;
}

static simgraph_node *order_columns(builder *self)
{
    const sg_sparse *columns = &self->local->columns;
    uint64_t *degrees = SCRATCH(self, uint64_t, columns->size);
    simgraph_node *order = SCRATCH(self, simgraph_node, columns->size);
    if (self->scratch.status) return NULL;
    for (simgraph_node node = 0; node < columns->size; node++) {
        degrees[node] = sg_sparse_degree(columns, node);
        order[node] = node;
    }
    self->scratch.status = sg_sort_by_key(self->ctx, columns->size, degrees, order);
    return order;
}

/* Finds the ranks, the ends of the prefixes and the saving. offsets[rank + 1] becomes the start of
 * the rank's list, and the number of entries is returned. */
static uint64_t sweep_columns(builder *self, const simgraph_node *order, double *spare)
{
    const sg_local *local = self->local;
    sg_prefix_index *index = self->index;
    memset(index->prefix_ends, 0, local->columns.size * sizeof *index->prefix_ends);
    uint64_t entries = index->offsets[0] = 0;
    double paths = 0;
    double reads = 1;
    for (uint32_t rank = 0; rank < local->columns.size && goes_on(self, rank); rank++) {
        simgraph_node node = order[rank];
        bool adds = sg_local_factor(local, node) != 0 &&
                    sg_graph_has_type(self->model->graph, node, local->via);
        index->ranks[node] = adds ? rank : SG_NO_RANK;
        index->offsets[rank + 1] = entries;
        if (!adds) continue;
        sg_vector column = sg_sparse_row(&local->columns, node);
        double length = 0;
        for (uint32_t i = 0; i < column.count; i++) {
            simgraph_node target = column.indices[i];
            if (spare[target] < 0) continue;
            spare[target] -= sg_entry_mass(local, node, sg_vector_value(column, i));
            index->prefix_ends[target] = rank + 1;
            length++;
        }
        entries += (uint64_t)length;
        paths += (double)column.count * column.count;
        reads += length * length;
    }
    /* Where whole rows are indexed, only the sources' prefixes save, and each search judges that.
     */
    index->saving = is_symmetric(self) ? paths / reads : SG_LEAST_SAVING;
    return entries;
}

static void deal_prefixes(builder *self, uint64_t entries)
{
    const sg_local *local = self->local;
    sg_prefix_index *index = self->index;
    index->targets = KEPT(self, simgraph_node, entries);
    index->keys = KEPT(self, uint32_t, entries);
    index->signatures = KEPT(self, uint64_t, entries);
    uint64_t *prefix = SCRATCH(self, uint64_t, 2 * (uint64_t)local->columns.size);
    if (self->kept.status || self->scratch.status) return;
    for (uint32_t i = 0; i < self->count && goes_on(self, i); i++) {
        simgraph_node node = self->by_size[i];
        if (index->prefix_ends[node] == 0) continue;
        sg_vector row = sg_sparse_row(&local->targets.rows, node);
        uint32_t count = sg_list_prefix(index, row, index->prefix_ends[node], prefix);
        uint32_t band = self->bands[node];
        double rest = self->summaries[node].mass;
        for (uint32_t j = 0; j < count; j++) {
            uint64_t entry = index->offsets[(prefix[j] >> 32) + 1]++;
            double share = rest / index->bands[band].most_mass * SG_WHOLE_SHARE;
            index->targets[entry] = node;
            index->keys[entry] =
                band << SG_BAND_SHIFT | (uint32_t)SG_MIN(share + 1, SG_WHOLE_SHARE);
            index->signatures[entry] = self->summaries[node].signature;
            uint32_t position = (uint32_t)prefix[j];
            rest -= sg_entry_mass(local, row.indices[position], sg_vector_value(row, position));
        }
    }
    for (simgraph_node node = 0; node < local->columns.size; node++)
        if (!is_symmetric(self) || !sg_graph_has_type(self->model->graph, node, index->target_type))
            index->prefix_ends[node] = SG_NO_RANK;
}

static void free_arrays(sg_arena *arena, sg_prefix_index *index)
{
    const void *arrays[] = {
        index->ranks,          index->prefix_ends, index->offsets,          index->targets,
        index->keys,           index->signatures,  index->partners.offsets, index->partners.indices,
        index->partners.values};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        sg_free(arena, arrays[i]);
}

/* Whether a sample of a request's sources are all of its targets' type. */
static bool joins_one_type(const simgraph_model *model, const sg_row_request *request)
{
    for (uint64_t i = 0; i < SAMPLES; i++)
        if (!sg_graph_has_type(model->graph, request->sources[i * request->count / SAMPLES],
                               request->ranking->filter.target_type))
            return false;
    return true;
}

/* A self-join does the work of every source, so enough of them must want it at this floor. */
static bool suits_join(const builder *self, const sg_row_request *request)
{
    enum { TARGETS_PER_SOURCE = 4 };
    const simgraph_graph *graph = self->model->graph;
    if (!self->index->counts || !is_symmetric(self) || self->model->background ||
        !joins_one_type(self->model, request))
        return false;
    uint64_t targets = 0;
    for (simgraph_node node = 0; node < graph->adjacency.size; node++)
        targets += sg_graph_has_type(graph, node, self->index->target_type) &&
                   sg_sparse_degree(&self->local->targets.rows, node) > 0;
    bool floor_rises = request->ranking->floors->ties_end != 0;
    return (floor_rises ? request->count : request->total) * TARGETS_PER_SOURCE >= targets;
}

/* Whether the query has a floor that the formula can bound, and so many of its sources have paths
 * enough to pay for a build. */
static bool could_pay(const simgraph_model *model, const sg_row_request *request, uint64_t sources)
{
    enum { PATHS_PER_ENTRY = 48 };
    const sg_local *local = model->state;
    const sg_ranking *ranking = request->ranking;
    if (!ranking->floors || !ranking->floors->key || !sg_is_bounded(model, request) ||
        local->formula->terms == SG_TERM_NONE ||
        isinf(sg_rank_score(model->order, ranking->floors->key)))
        return false;
    double paths = 0;
    for (uint64_t i = 0; request->count && i < SAMPLES; i++) {
        sg_vector row =
            sg_sparse_row(&local->sources.rows, request->sources[i * request->count / SAMPLES]);
        for (uint32_t j = 0; j < row.count; j++)
            paths += sg_sparse_degree(&local->columns, row.indices[j]);
    }
    return paths / SAMPLES * (double)sources >
           PATHS_PER_ENTRY * (double)sg_sparse_entries(&local->columns);
}

static void build(builder *self, const sg_row_request *request)
{
    enum { BYTES_PER_ENTRY = 16 };
    sg_prefix_index *index = self->index;
    if (suits_join(self, request)) {
        self->scratch.status = sg_prefix_join(self->ctx, &self->kept, self->model, index);
        if (self->scratch.status || index->partners.offsets || index->saving < SG_LEAST_SAVING)
            return;
    }
    /* A rising floor lasts one batch, and is so high that the other ways spare most paths too. */
    if (request->ranking->floors->ties_end && !could_pay(self->model, request, request->count / 6))
        return;
    uint32_t size = self->local->columns.size;
    find_bands(self);
    double *spare = find_spare_masses(self);
    const simgraph_node *order = order_columns(self);
    index->ranks = KEPT(self, uint32_t, size);
    index->prefix_ends = KEPT(self, uint32_t, size);
    index->offsets = KEPT(self, uint64_t, (uint64_t)size + 1);
    if (self->kept.status || self->scratch.status) return;
    uint64_t entries = sweep_columns(self, order, spare);
    if (!self->scratch.status && index->saving >= SG_LEAST_SAVING &&
        entries * BYTES_PER_ENTRY < sg_memory_available(self->ctx) / 2) {
        deal_prefixes(self, entries);
        return;
    }
    free_arrays(&self->kept, index);
    *index = (sg_prefix_index){index->floor, index->target_type, .users = index->users};
}

/* Call it under the model's lock. */
static void release(simgraph_model *model, sg_prefix_index *index)
{
    if (!index || --index->users) return;
    free_arrays(&model->arena, index);
    sg_free(&model->arena, index);
}

void sg_prefix_index_return(const simgraph_model *model, sg_prefix_index *index)
{
    if (!index) return;
    release(sg_model_lock(model), index);
    sg_model_unlock(model);
}

static simgraph_status replace_index(simgraph_context *ctx, const simgraph_model *model,
                                     const sg_row_request *request, sg_prefix_index **made)
{
    const sg_ranking *ranking = request->ranking;
    sg_local *local = model->state;
    builder self = {ctx, model, .local = local};
    sg_prefix_index *index = self.index = SG_NEW_ZEROED(ctx, &self.kept, sg_prefix_index, 1);
    if (!index) return self.kept.status;
    bool weighted = local->sources.rows.values || local->targets.rows.values;
    index->floor = ranking->floors->key;
    index->target_type = ranking->filter.target_type;
    index->users = 2;
    index->products = weighted && local->formula->terms == SG_TERM_PRODUCT;
    index->counts = !weighted && !local->factors;
    build(&self, request);
    simgraph_status status = self.kept.status ? self.kept.status : self.scratch.status;
    if (!status) {
        simgraph_model *locked = sg_model_lock(model);
        sg_arena_adopt(&locked->arena, &self.kept);
        release(locked, local->prefixes);
        local->prefixes = *made = index;
        sg_model_unlock(model);
    }
    sg_arena_free(&self.kept);
    sg_arena_free(&self.scratch);
    return status;
}

simgraph_status sg_prefix_index_borrow(simgraph_context *ctx, const simgraph_model *model,
                                       const sg_row_request *request, sg_prefix_index **index)
{
    *index = NULL;
    if (!could_pay(model, request, request->total)) return SIMGRAPH_OK;
    const sg_ranking *ranking = request->ranking;
    const sg_local *local = sg_model_lock(model)->state;
    sg_prefix_index *last = local->prefixes;
    if (last && last->floor == ranking->floors->key &&
        last->target_type == ranking->filter.target_type &&
        (!last->partners.offsets || joins_one_type(model, request))) {
        last->users++;
        *index = last;
    }
    sg_model_unlock(model);
    simgraph_status status = *index ? SIMGRAPH_OK : replace_index(ctx, model, request, index);
    if (*index && !(*index)->ranks && !(*index)->partners.offsets) {
        sg_prefix_index_return(model, *index);
        *index = NULL;
    }
    return status;
}
