/* The self-join: finds at once all pairs that could reach a floor, where overlaps are counts and
 * scores are symmetric. It uses the filters of prefix.h, but reads each list once, while it is in
 * the cache, and meets each pair from its larger row only.
 *
 * 1. Rows are put in order of size. The formula's bound says what overlap two sizes need.
 * 2. Each row's prefix is found, and the prefixes are transposed into lists.
 * 3. Each row in a list is compared with a window of the rows before it. Those are no larger, and a
 *    row needs more overlap with larger rows than with smaller ones. So it stays in the window only
 *    if the list's column is in a shorter prefix, as in PPJoin.
 *
 * Where candidates abound, a search by source is cheaper and needs no room for the pairs. A sample
 * of the lists goes first, so that this is known early. */
#include "base/machine.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "product/local/prefix.h"

enum { LANES = 8, STRIDE = 8 };
enum { AHEAD = 12 };       /* how many rows ahead to prefetch */
enum { SAMPLE_STEP = 16 }; /* between the ranks of the sample */

/* The rows that have one number of columns. */
typedef struct size_class {
    uint32_t first; /* position */
    uint32_t count; /* of columns */
    double size;    /* as the formula has it */
    sg_overlap_bound bound;
    uint32_t first_partner; /* no position below this one can pair with it */
    uint32_t prefix;        /* the length that serves all partners */
    uint32_t short_prefix;  /* the length that serves those of this class and above */
    int most_distance;      /* between its signature and that of a partner that is no larger */
} size_class;

/* Each column flips one of 128 bits. The first filter reads the two halves folded into one. */
typedef struct signed_row {
    uint64_t folded;
    uint64_t half;
    uint32_t class_id;
    uint32_t short_end; /* the ranks of its short prefix are below this one */
} signed_row;

typedef struct joined_pair {
    simgraph_node nodes[2];
    uint32_t overlap;
} joined_pair;

typedef struct worker_space {
    /* Room to sort the longest row or a batch of them, and then for the longest list's window. */
    _Alignas(64) uint64_t *numbers;
    uint32_t *positions;
    double budget; /* what is left of the steps that it may spend on candidates */
} worker_space;

/* A row is known by its position in order of size. */
typedef struct join {
    simgraph_context *ctx;
    sg_arena scratch;
    const simgraph_model *model;
    const sg_local *local;
    uint32_t count;
    simgraph_node *nodes; /* at each position */
    signed_row *rows;
    uint32_t class_count;
    size_class *classes;
    uint32_t *ranks; /* of each column, from the rarest */
    uint32_t rank_count;
    double paths;
    uint64_t *prefix_offsets;
    uint32_t *prefixes; /* each row's, as rising ranks */
    sg_sparse lists;    /* for each rank, the positions whose prefixes have it */
    uint32_t workers;
    worker_space *spaces;
    joined_pair *pairs;
    uint64_t room;
    bool sampling;
    _Alignas(64) _Atomic uint64_t pair_count; /* past the room if the join was given up */
} join;

#define SCRATCH(self, type, count) SG_NEW((self)->ctx, &(self)->scratch, type, count)

/* A row's number of entries, or 0 if its node is of another type. */
static uint32_t degree_of(const join *self, const sg_sparse *matrix, int type, simgraph_node node)
{
    return sg_graph_has_type(self->model->graph, node, type) ? sg_sparse_degree(matrix, node) : 0;
}

/* Lists and counts the nodes whose degrees are not 0, from the lowest, by a counting sort. */
static uint32_t sort_by_degree(join *self, sg_sparse matrix, int type, simgraph_node *nodes)
{
    uint32_t highest = 0;
    for (simgraph_node node = 0; node < matrix.size; node++)
        highest = SG_MAX(highest, sg_sparse_degree(&matrix, node));
    uint32_t *places = SG_NEW_ZEROED(self->ctx, &self->scratch, uint32_t, (uint64_t)highest + 2);
    if (!places) return 0;
    for (simgraph_node node = 0; node < matrix.size; node++) {
        uint32_t degree = degree_of(self, &matrix, type, node);
        if (degree) places[degree + 1]++;
    }
    for (uint32_t degree = 1; degree <= highest; degree++)
        places[degree + 1] += places[degree];
    for (simgraph_node node = 0; node < matrix.size; node++) {
        uint32_t degree = degree_of(self, &matrix, type, node);
        if (degree) nodes[places[degree]++] = node;
    }
    return places[highest + 1];
}

static simgraph_status order_nodes(join *self, const sg_prefix_index *index)
{
    const sg_local *local = self->local;
    const sg_sparse *matrix = &local->targets.rows;
    self->nodes = SCRATCH(self, simgraph_node, matrix->size);
    self->ranks = SCRATCH(self, uint32_t, matrix->size);
    /* The counts of k classes add up to at least k² / 2. */
    self->classes =
        SCRATCH(self, size_class, (uint64_t)sqrt(2 * (double)sg_sparse_entries(matrix)) + 1);
    if (self->scratch.status) return self->scratch.status;
    self->rank_count = sort_by_degree(self, local->columns, local->via, self->nodes);
    for (uint32_t rank = 0; rank < self->rank_count; rank++) {
        self->ranks[self->nodes[rank]] = rank;
        self->paths += pow(sg_sparse_degree(&local->columns, self->nodes[rank]), 2);
    }

    self->count = sort_by_degree(self, *matrix, index->target_type, self->nodes);
    const double wanted = sg_rank_score(self->model->order, index->floor);
    sg_local_pair pair = local->constants;
    for (uint32_t i = 0, last = 0; i < self->count; i++) {
        uint32_t count = sg_sparse_degree(matrix, self->nodes[i]);
        if (count == last) continue;
        last = count;
        pair.u = sg_profile_of(&local->targets, self->nodes[i]);
        self->classes[self->class_count++] = (size_class){
            i, count, pair.u.size, .bound = sg_safe_bound(local, self->model->order, wanted, pair)};
    }
    return self->scratch.status;
}

/* The least overlap for a pair, which exceeds the smaller count if none is enough. */
static inline uint32_t needed_overlap(const size_class *larger, const size_class *smaller)
{
    double least = sg_bound_at(larger->bound, smaller->size);
    return least > smaller->count ? smaller->count + 1 : (uint32_t)SG_MAX(ceil(least), 1);
}

/* Two rows with an overlap of o differ in all their other columns, and each has a common column
 * before its last o − 1. */
static void measure_prefixes(join *self)
{
    for (uint32_t a = self->class_count; a-- > 0;) {
        size_class *larger = &self->classes[a];
        larger->first_partner = self->count;
        for (uint32_t b = 0; b <= a; b++) {
            size_class *smaller = &self->classes[b];
            uint32_t needed = needed_overlap(larger, smaller);
            if (needed > smaller->count) continue;
            uint32_t distance = (larger->count - needed) + (smaller->count - needed);
            larger->first_partner = SG_MIN(larger->first_partner, smaller->first);
            larger->most_distance = SG_MAX(larger->most_distance, (int)SG_MIN(distance, 64));
            larger->prefix = SG_MAX(larger->prefix, larger->count - needed + 1);
            smaller->short_prefix = SG_MAX(smaller->short_prefix, smaller->count - needed + 1);
        }
        larger->prefix = SG_MAX(larger->prefix, larger->short_prefix);
    }
}

/* The rows whose prefixes are found together. */
typedef struct row_batch {
    uint32_t count;
    uint32_t longest_row;
    uint32_t longest_prefix;
    sg_vector links[LANES];
    const uint64_t *offsets; /* of their prefixes */
} row_batch;

static void sort_out_prefixes(const join *self, const row_batch *batch, uint64_t *numbers)
{
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        const sg_vector links = batch->links[lane];
        for (size_t i = 0; i < links.count; i++)
            numbers[i] = self->ranks[links.indices[i]];
        sg_sort_numbers(links.count, numbers, numbers + links.count);
        for (uint64_t i = batch->offsets[lane]; i < batch->offsets[lane + 1]; i++)
            self->prefixes[i] = (uint32_t)numbers[i - batch->offsets[lane]];
    }
}

/* Short prefixes come from the first passes of a bubble sort, with a row in each lane of a vector.
 * No branch depends on the ranks. */
SG_INLINE void bubble_out_prefixes(const join *self, const row_batch *batch, uint32_t *table)
{
    const uint32_t *ranks = self->ranks;
    for (size_t lane = 0; lane < LANES; lane++) {
        const sg_vector links = batch->links[lane];
#pragma GCC unroll 4
        for (size_t i = 0; i < links.count; i++)
            table[i * LANES + lane] = ranks[links.indices[i]];
        for (size_t i = links.count; i < batch->longest_row; i++)
            table[i * LANES + lane] = UINT32_MAX;
    }
    for (size_t pass = 0; pass < batch->longest_prefix; pass++) {
        uint32_t least[LANES];
        memcpy(least, table + pass * LANES, sizeof least);
        for (size_t i = pass + 1; i < batch->longest_row; i++)
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                const uint32_t rank = table[i * LANES + lane];
                table[i * LANES + lane] = SG_MAX(rank, least[lane]);
                least[lane] = SG_MIN(rank, least[lane]);
            }
        memcpy(table + pass * LANES, least, sizeof least);
    }
    for (size_t lane = 0; lane < batch->count; lane++)
        for (uint64_t i = batch->offsets[lane]; i < batch->offsets[lane + 1]; i++)
            self->prefixes[i] = table[(i - batch->offsets[lane]) * LANES + lane];
}

SG_INLINE void sign_row(sg_vector links, signed_row *row)
{
    uint64_t halves[2] = {0};
    for (size_t i = 0; i < links.count; i++) {
        uint64_t hash = sg_signature_hash(links.indices[i]);
        uint64_t side = hash >> 25 & 1;
        halves[0] ^= side << (hash >> 26);
        halves[1] ^= (side ^ 1) << (hash >> 26);
    }
    row->folded = halves[0] ^ halves[1];
    row->half = halves[0];
}

SG_INLINE void prefetch_row(const join *self, uint64_t position, uint64_t end)
{
    enum { LINE = 16, MOST_FETCHED = 8 * LINE };
    const sg_sparse *matrix = &self->local->targets.rows;
    __builtin_prefetch(sg_sparse_bounds(matrix, self->nodes[SG_MIN(position + AHEAD, end - 1)]));
    sg_vector row = sg_sparse_row(matrix, self->nodes[SG_MIN(position, end - 1)]);
    for (uint32_t i = 0; i < SG_MIN(row.count, MOST_FETCHED); i += LINE)
        __builtin_prefetch(row.indices + i);
    __builtin_prefetch(row.indices + row.count - 1);
}

/* Finds the signatures and the prefixes. */
SG_INLINE void read_rows(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    enum { MOST_PASSES = 64 };
    const join *self = data;
    const size_class *own = self->classes;
    const size_class *last = own + self->class_count - 1;
    for (uint64_t first = begin; first < end; first += LANES) {
        row_batch batch = {(uint32_t)SG_MIN(end - first, LANES),
                           .offsets = self->prefix_offsets + first};
        signed_row *rows = self->rows + first;
        for (uint32_t lane = 0; lane < batch.count; lane++) {
            prefetch_row(self, first + lane + AHEAD, end);
            while (own < last && own[1].first <= first + lane)
                own++;
            if (own->prefix)
                batch.links[lane] =
                    sg_sparse_row(&self->local->targets.rows, self->nodes[first + lane]);
            batch.longest_row = SG_MAX(batch.longest_row, batch.links[lane].count);
            batch.longest_prefix = SG_MAX(batch.longest_prefix, own->prefix);
            rows[lane].class_id = (uint32_t)(own - self->classes);
            sign_row(batch.links[lane], &rows[lane]);
        }
        if (batch.longest_prefix > MOST_PASSES)
            sort_out_prefixes(self, &batch, self->spaces[worker].numbers);
        else
            bubble_out_prefixes(self, &batch, self->spaces[worker].positions);
        for (uint32_t lane = 0; lane < batch.count; lane++) {
            uint32_t length = self->classes[rows[lane].class_id].short_prefix;
            rows[lane].short_end =
                length ? self->prefixes[batch.offsets[lane] + length - 1] + 1 : 0;
        }
    }
}

SG_AVX2 static void read_rows_avx2(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    read_rows(data, worker, begin, end);
}

static void read_rows_portable(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    read_rows(data, worker, begin, end);
}

static simgraph_status make_lists(join *self)
{
    const uint32_t size = SG_MAX(self->count, self->rank_count);
    uint64_t *offsets = self->prefix_offsets = SCRATCH(self, uint64_t, (uint64_t)size + 1);
    self->rows = SCRATCH(self, signed_row, self->count);
    self->spaces = SCRATCH(self, worker_space, self->workers);
    if (self->scratch.status) return self->scratch.status;
    offsets[0] = 0;
    for (uint32_t i = 0, started = 0; i < size; i++) {
        started += started < self->class_count && self->classes[started].first == i;
        offsets[i + 1] = offsets[i] + (i < self->count ? self->classes[started - 1].prefix : 0);
    }
    self->prefixes = SCRATCH(self, uint32_t, offsets[size]);
    const uint64_t longest = self->count ? self->classes[self->class_count - 1].count : 0;
    for (uint32_t worker = 0; worker < self->workers; worker++)
        self->spaces[worker] = (worker_space){
            SCRATCH(self, uint64_t, SG_MAX(2 * longest, self->count) + STRIDE),
            SCRATCH(self, uint32_t, SG_MAX(LANES * longest, self->count) + STRIDE), 0};
    if (self->scratch.status) return self->scratch.status;
    sg_loop loop = {self->count,
                    1024,
                    self->workers,
                    NULL,
                    self->ctx->instructions ? read_rows_avx2 : read_rows_portable,
                    self};
    simgraph_status status = sg_parallel_for(self->ctx, loop);
    sg_sparse prefixes = {size, offsets, .indices = self->prefixes};
    return status ? status
                  : sg_sparse_transpose(self->ctx, &self->scratch, &prefixes, &self->lists);
}

/* Counts two rows' common columns, or gives 0 once they cannot have `needed`. */
static uint32_t count_common(sg_vector a, sg_vector b, uint32_t needed, double *budget)
{
    uint32_t common = 0;
    uint32_t i = 0;
    uint32_t j = 0;
    while (i < a.count && j < b.count && common + SG_MIN(a.count - i, b.count - j) >= needed) {
        simgraph_node left = a.indices[i];
        simgraph_node right = b.indices[j];
        common += left == right;
        i += left <= right;
        j += right <= left;
    }
    *budget -= i + j;
    return common >= needed ? common : 0;
}

/* Notes a pair of positions if this rank is the first that they share, and they share enough. */
static void verify(join *self, worker_space *space, uint32_t rank, uint32_t larger,
                   uint32_t smaller, uint32_t needed)
{
    const uint32_t *a = self->prefixes + self->prefix_offsets[larger];
    const uint32_t *b = self->prefixes + self->prefix_offsets[smaller];
    uint32_t i = 0;
    uint32_t j = 0;
    while (a[i] != b[j]) {
        bool lower = a[i] < b[j];
        i += lower;
        j += !lower;
    }
    space->budget -= 1 + i + j;
    if (a[i] != rank) return;
    joined_pair pair = {.nodes = {self->nodes[larger], self->nodes[smaller]}};
    sg_vector u = sg_sparse_row(&self->local->targets.rows, pair.nodes[0]);
    sg_vector v = sg_sparse_row(&self->local->targets.rows, pair.nodes[1]);
    if (SG_MIN(u.count - i, v.count - j) < needed) return;
    pair.overlap = count_common(u, v, needed, &space->budget);
    uint64_t place = pair.overlap ? atomic_fetch_add(&self->pair_count, 1) : self->room;
    if (place < self->room) self->pairs[place] = pair;
}

/* Two rows differ in no fewer columns than their signatures do in bits. */
SG_INLINE void compare(join *self, worker_space *space, uint32_t rank, uint32_t larger,
                       uint32_t smaller)
{
    const signed_row *u = &self->rows[larger];
    const signed_row *v = &self->rows[smaller];
    const size_class *a = &self->classes[u->class_id];
    const size_class *b = &self->classes[v->class_id];
    uint64_t half = u->half ^ v->half;
    int distance = __builtin_popcountll(half) + __builtin_popcountll(half ^ u->folded ^ v->folded);
    uint32_t needed = needed_overlap(a, b);
    space->budget--;
    if (needed <= b->count && (uint32_t)distance <= (a->count - needed) + (b->count - needed))
        verify(self, space, rank, larger, smaller, needed);
}

static bool is_given_up(join *self, const worker_space *space)
{
    if (space->budget < 0) atomic_store(&self->pair_count, self->room + 1);
    return atomic_load_explicit(&self->pair_count, memory_order_relaxed) > self->room ||
           sg_cancel_pending(self->ctx);
}

SG_INLINE void join_list(join *self, worker_space *space, uint32_t rank)
{
    enum { ROWS_PER_CHECK = 64 };
    const sg_vector list = sg_sparse_row(&self->lists, rank);
    const signed_row *rows = self->rows;
    /* The window is read backwards in whole strides, which leaves one branch to mispredict. The
     * last may reach into a blank margin. */
    uint64_t *signatures = memset(space->numbers, 0, STRIDE * sizeof *signatures);
    uint32_t *positions = space->positions;
    size_t end = STRIDE;
    /* The lists lie end to end, so prefetching runs on into the next. */
    const uint64_t left = sg_sparse_entries(&self->lists) - self->lists.offsets[rank];
    for (uint64_t i = 0; i < list.count; i++) {
        if (i % ROWS_PER_CHECK == 0 && is_given_up(self, space)) return;
        const signed_row *later = &rows[list.indices[SG_MIN(i + AHEAD, left - 1)]];
        __builtin_prefetch(&later->folded);
        __builtin_prefetch(&later->short_end);
        const signed_row row = rows[list.indices[i]];
        const size_class *own = &self->classes[row.class_id];
        const int most = own->most_distance;
        const uint32_t first = own->first_partner;
        for (size_t top = end; top > STRIDE && positions[top - 1] >= first; top -= STRIDE)
#pragma GCC unroll 8
            for (size_t back = 1; back <= STRIDE; back++) {
                const size_t j = top - back;
                const bool near = __builtin_popcountll(signatures[j] ^ row.folded) <= most;
                if (__builtin_expect(near, 0) && j >= STRIDE)
                    compare(self, space, rank, list.indices[i], positions[j]);
            }
        signatures[end] = row.folded;
        positions[end] = list.indices[i];
        end += rank < row.short_end;
    }
}

SG_INLINE void join_lists(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    join *self = data;
    for (uint64_t rank = begin; rank < end; rank++)
        if ((rank % SAMPLE_STEP == 0) == self->sampling)
            join_list(self, &self->spaces[worker], (uint32_t)rank);
}

SG_AVX2 static void join_lists_avx2(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    join_lists(data, worker, begin, end);
}

static void join_lists_portable(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    join_lists(data, worker, begin, end);
}

/* Joins the sample's lists, or the others. The sample may take twice its share of the limits. */
static simgraph_status join_part(join *self, bool sampling, uint64_t most_pairs)
{
    enum { PATHS_PER_STEP = 8, GRAIN = 8 };
    const uint64_t divisor = sampling ? SAMPLE_STEP / 2 : 1;
    const double steps = self->paths / PATHS_PER_STEP / (double)divisor;
    self->sampling = sampling;
    self->room = most_pairs / divisor;
    for (uint32_t worker = 0; worker < self->workers; worker++)
        self->spaces[worker].budget = steps / self->workers;
    sg_loop loop = {self->rank_count,
                    GRAIN,
                    self->workers,
                    sampling ? NULL : "pairing",
                    self->ctx->instructions ? join_lists_avx2 : join_lists_portable,
                    self};
    return sg_parallel_for(self->ctx, loop);
}

/* Gives each pair to both its nodes. */
static simgraph_status list_partners(join *self, sg_arena *arena, sg_sparse *partners)
{
    const uint32_t size = self->local->columns.size;
    const joined_pair *end = self->pairs + self->pair_count;
    uint64_t *offsets = SG_NEW_ZEROED(self->ctx, arena, uint64_t, (uint64_t)size + 2);
    simgraph_node *nodes = SG_NEW(self->ctx, arena, simgraph_node, 2 * self->pair_count);
    double *overlaps = SG_NEW(self->ctx, arena, double, 2 * self->pair_count);
    if (arena->status) return arena->status;
    for (const joined_pair *pair = self->pairs; pair < end; pair++)
        for (int side = 0; side < 2; side++)
            offsets[pair->nodes[side] + 2]++;
    for (simgraph_node node = 0; node < size; node++)
        offsets[node + 2] += offsets[node + 1];
    for (const joined_pair *pair = self->pairs; pair < end; pair++)
        for (int side = 0; side < 2; side++) {
            uint64_t entry = offsets[pair->nodes[side] + 1]++;
            nodes[entry] = pair->nodes[!side];
            overlaps[entry] = pair->overlap;
        }
    *partners = (sg_sparse){size, offsets, nodes, .values = overlaps};
    return SIMGRAPH_OK;
}

/* Whether the prefixes, their lists and the workers' windows leave ample memory. */
static bool lists_fit(const join *self)
{
    enum { BYTES_PER_ENTRY = 8, BYTES_PER_NODE = 40, WORKER_BYTES_PER_NODE = 20 };
    uint64_t entries = 0;
    for (uint32_t i = 0; i < self->class_count; i++) {
        uint32_t end = i + 1 < self->class_count ? self->classes[i + 1].first : self->count;
        entries += (uint64_t)(end - self->classes[i].first) * self->classes[i].prefix;
    }
    uint64_t per_node = BYTES_PER_NODE + (uint64_t)WORKER_BYTES_PER_NODE * self->workers;
    return entries * BYTES_PER_ENTRY + per_node * self->local->columns.size <
           sg_memory_available(self->ctx) / 2;
}

static simgraph_status run(join *self, sg_arena *arena, sg_prefix_index *index)
{
    enum { ENTRIES_PER_PAIR = 4, BYTES_PER_PAIR = 36 };
    simgraph_status status = order_nodes(self, index);
    if (status) return status;
    measure_prefixes(self);
    index->saving = SG_LEAST_SAVING; /* until it is known */
    if (!lists_fit(self)) return SIMGRAPH_OK;
    status = make_lists(self);
    if (status) return status;
    double reads = 1;
    for (uint32_t rank = 0; rank < self->rank_count; rank++)
        reads += pow(sg_sparse_degree(&self->lists, rank), 2);
    index->saving = self->paths / reads;
    if (index->saving < SG_LEAST_SAVING) return SIMGRAPH_OK;

    uint64_t most_pairs = SG_MIN(sg_sparse_entries(&self->local->columns) / ENTRIES_PER_PAIR,
                                 sg_memory_available(self->ctx) / 2 / BYTES_PER_PAIR);
    self->pairs = SCRATCH(self, joined_pair, most_pairs);
    if (!self->pairs) return self->scratch.status;
    status = join_part(self, true, most_pairs);
    if (!status && self->pair_count <= self->room) status = join_part(self, false, most_pairs);
    if (status || self->pair_count > self->room) return status;
    index->saving = INFINITY;
    return list_partners(self, arena, &index->partners);
}

simgraph_status sg_prefix_join(simgraph_context *ctx, sg_arena *arena, const simgraph_model *model,
                               sg_prefix_index *index)
{
    const sg_local *local = model->state;
    join self = {ctx, .model = model, .local = local,
                 .workers = sg_workers(ctx, (double)sg_sparse_entries(&local->columns))};
    simgraph_status status = run(&self, arena, index);
    sg_arena_free(&self.scratch);
    return status;
}
