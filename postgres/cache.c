/* A short list of open graphs, each with the stamps of the parts that it was made from. A call
 * compares them with what its MVCC snapshot sees, and redoes only what differs. The calls of one
 * statement share a snapshot, so only the first of them reads the table. */
#include "cache.h"

#include "bytes.h"
#include "mapping.h"
#include "sql/models.h"

#include <access/xact.h>
#include <miscadmin.h>
#include <utils/memutils.h>
#include <utils/snapmgr.h>

enum { KEPT_GRAPHS = 8, KEPT_MEASURES = 32 };

/* Two snapshots that agree in all this see the same rows. While the first unseen transaction stays
 * the same, the set of those still running can only shrink, so its size identifies it. */
typedef struct visibility {
    uint64 transaction;
    SubTransactionId subtransaction;
    CommandId command;
    TransactionId first_unseen;
    uint32 running;
} visibility;

struct open_graph {
    Oid table; /* InvalidOid for a free place */
    bool for_writer;
    uint64 last_use;
    visibility checked;

    pg_uuid_t version;
    pg_uuid_t snapshot_stamp;
    int edit_count;         /* how many of the stored edits `graph` has had */
    pg_uuid_t edit_stamp;   /* of the last of them */
    pg_uuid_t models_stamp; /* the exclusive or of the stored models' stamps */
    simgraph_graph *graph;
    sql_models models; /* each moves to `graph` when it is next used */

    /* Questions to cache_measure, which a join repeats for each row. Each string is followed, after
     * its NUL, by the answer. */
    List *measures;
};

static open_graph graphs[KEPT_GRAPHS];
static uint64 uses;
static uint64 transactions = 1;

/* What the running function holds. All else may be freed when memory is short. */
static const open_graph *graph_in_use;
static bool model_in_use; /* the first of that graph's */

static void count_transaction(XactEvent event, void *user)
{
    (void)event;
    (void)user;
    transactions++;
}

static visibility present_visibility(void)
{
    Snapshot snapshot = GetActiveSnapshot();
    uint32 running = snapshot->takenDuringRecovery ? (uint32)snapshot->subxcnt : snapshot->xcnt;
    return (visibility){transactions, GetCurrentSubTransactionId(), snapshot->curcid,
                        snapshot->xmax, running};
}

static void forget_measures(open_graph *self)
{
    list_free_deep(self->measures);
    self->measures = NIL;
}

/* Frees all that a graph holds, but keeps its place. */
static void empty(open_graph *self)
{
    forget_measures(self);
    sql_models_trim(&self->models, 0);
    simgraph_graph_free(self->graph);
    *self = (open_graph){
        .table = self->table, .for_writer = self->for_writer, .last_use = self->last_use};
}

static void free_spares(void)
{
    for (open_graph *place = graphs; place < graphs + KEPT_GRAPHS; place++) {
        if (place == graph_in_use)
            sql_models_trim(&place->models, model_in_use);
        else
            empty(place);
    }
}

void cache_release(void)
{
    graph_in_use = NULL;
}

static open_graph *place_of(Oid table, bool for_writer)
{
    open_graph *oldest = graphs;
    for (open_graph *place = graphs; place < graphs + KEPT_GRAPHS; place++) {
        if (place->table == table && place->for_writer == for_writer) return place;
        if (place->last_use < oldest->last_use) oldest = place;
    }
    empty(oldest);
    *oldest = (open_graph){.table = table, .for_writer = for_writer};
    return oldest;
}

static simgraph_status open_snapshot(const char *path, const void *user, holder *opened)
{
    (void)user;
    simgraph_read_options options = {.size = sizeof options, .format = "sgraph", .map = true};
    return simgraph_graph_read(host_context(), path, &options, &opened->graph);
}

static void adopt_graph(open_graph *self, holder *held)
{
    forget_measures(self);
    simgraph_graph_free(self->graph);
    self->graph = held->graph;
    held->graph = NULL;
}

static const pg_uuid_t *stamp_at(List *pieces, int position)
{
    return &((const stored_piece *)list_nth(pieces, position))->stamp;
}

static void apply_edit(open_graph *self, const stored_piece *piece, holder *batch, holder *edited)
{
    bytes_read_graph(DatumGetByteaPP(piece->bytes), batch);
    simgraph_edit edit = {
        .size = sizeof edit, .action = storage_action(piece), .graph = batch->graph};
    HOST_CALL(simgraph_graph_edit(host_context(), self->graph, 1, &edit, &edited->graph));
    holder_clear(batch);
    adopt_graph(self, edited);
    self->edit_count++;
    self->edit_stamp = piece->stamp;
}

/* Applies the edits that are new, or starts again from the snapshot if the graph is not on the way
 * to the stored one, as after a rollback. */
static void follow_graph(open_graph *self)
{
    List *snapshot = storage_read(self->table, PART_SNAPSHOT, NULL);
    List *edits = storage_read(self->table, PART_EDIT, NULL);
    if (!snapshot) storage_fail_as_no_graph(self->table);
    holder *made = holder_new();
    if (!self->graph || !same_stamp(stamp_at(snapshot, 0), &self->snapshot_stamp) ||
        self->edit_count > list_length(edits) ||
        (self->edit_count &&
         !same_stamp(stamp_at(edits, self->edit_count - 1), &self->edit_stamp))) {
        empty(self);
        mapping_open(self->table, snapshot, open_snapshot, NULL, made);
        adopt_graph(self, made);
        self->snapshot_stamp = *stamp_at(snapshot, 0);
    }
    holder *batch = holder_new();
    while (self->edit_count < list_length(edits)) {
        CHECK_FOR_INTERRUPTS();
        apply_edit(self, list_nth(edits, self->edit_count), batch, made);
    }
}

static void follow_models(open_graph *self)
{
    List *pieces = storage_read(self->table, PART_MODEL, NULL);
    pg_uuid_t stamp = {0};
    for (int i = 0; i < list_length(pieces); i++) {
        const stored_piece *piece = list_nth(pieces, i);
        for (int byte = 0; piece->position == 0 && byte < UUID_LEN; byte++)
            stamp.data[byte] ^= piece->stamp.data[byte];
    }
    if (!same_stamp(&stamp, &self->models_stamp)) sql_models_trim(&self->models, 0);
    self->models_stamp = stamp;
}

static open_graph *open_as(Oid table, bool for_writer)
{
    storage_check_reader(table);
    if (!uses) {
        RegisterXactCallback(count_transaction, NULL);
        host_on_shortage(free_spares);
    }
    open_graph *self = place_of(table, for_writer);
    self->last_use = ++uses;
    graph_in_use = self;
    model_in_use = false;

    visibility present = present_visibility();
    if (memcmp(&present, &self->checked, sizeof present) == 0) return self;

    pg_uuid_t version = storage_version(table);
    if (!self->graph || !same_stamp(&version, &self->version)) {
        self->version = (pg_uuid_t){0}; /* a failure halfway leaves the graph at no version */
        self->checked = (visibility){0};
        follow_graph(self);
        follow_models(self);
        self->version = version;
    }
    self->checked = present;
    return self;
}

open_graph *cache_open(Oid table)
{
    return open_as(table, false);
}

open_graph *cache_open_to_change(Oid table)
{
    return open_as(table, true);
}

const simgraph_graph *cache_graph(const open_graph *self)
{
    return self->graph;
}

/* Text from which a string, or its absence, can be told whatever follows. */
static const char *delimited(const char *string)
{
    return string ? psprintf("%zu:%s", strlen(string), string) : "-";
}

const char *cache_measure(open_graph *self, const char *given, simgraph_job job,
                          const char *const types[END_COUNT])
{
    const char *source = types[SOURCE_END];
    const char *target = types[TARGET_END];
    const char *question =
        psprintf("%d %s%s%s", job, delimited(given), delimited(source), delimited(target));
    size_t size = strlen(question) + 1;
    for (int i = 0; i < list_length(self->measures); i++) {
        const char *asked = list_nth(self->measures, i);
        if (strcmp(asked, question) == 0) return pstrdup(asked + size);
    }

    size_t room = SIMGRAPH_ADVICE_SIZE + 2 * size;
    char *measure = palloc(room);
    if (!given)
        HOST_CALL(simgraph_advise(host_context(), self->graph, job, source, target, room, measure));
    HOST_CALL(simgraph_measure_aim(host_context(), given ? given : pstrdup(measure), source, target,
                                   0, room, measure));

    if (list_length(self->measures) == KEPT_MEASURES) forget_measures(self);
    MemoryContext outer = MemoryContextSwitchTo(TopMemoryContext);
    self->measures = lappend(self->measures, psprintf("%s%c%s", question, '\0', measure));
    MemoryContextSwitchTo(outer);
    return measure;
}

static simgraph_status open_model(const char *path, const void *user, holder *opened)
{
    const open_graph *self = user;
    simgraph_model_read_options options = {
        .size = sizeof options, .map = true, .later_graph = self->edit_count > 0};
    return simgraph_model_read(host_context(), self->graph, path, &options, &opened->model);
}

static void make_model(const open_graph *self, const char *measure, holder *made)
{
    HOST_CALL(simgraph_model_new(host_context(), self->graph, measure, &made->model));
    const char *report = simgraph_model_report(made->model);
    if (report)
        ereport(NOTICE, errmsg("%s", host_from_library(report)),
                errhint("simgraph_prepare would do this once for all connections."));
}

const simgraph_model *cache_model(open_graph *self, const char *measure)
{
    const simgraph_model *kept = sql_models_find(&self->models, measure);
    model_in_use = kept != NULL;
    if (kept && simgraph_model_graph(kept) == self->graph) return kept;

    holder *made = holder_new();
    List *stored = kept ? NIL : storage_read(self->table, PART_MODEL, measure);
    if (kept)
        HOST_CALL(simgraph_model_update(host_context(), kept, self->graph, &made->model));
    else if (stored)
        mapping_open(self->table, stored, open_model, self, made);
    else
        make_model(self, measure, made);
    simgraph_model *model = made->model;
    made->model = NULL;
    if (!sql_models_keep(&self->models, measure, model))
        ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
    model_in_use = true;
    return model;
}
