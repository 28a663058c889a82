/* A short list of open graphs, each with the stamps of the parts that it was made from. A call
 * compares them with what its MVCC snapshot sees, and redoes only what differs. The calls of one
 * statement share a snapshot, so only the first of them reads the table. */
#include "cache.h"

#include "mapping.h"
#include "sql/models.h"

#include <access/xact.h>
#include <utils/memutils.h>
#include <utils/snapmgr.h>

enum { KEPT_GRAPHS = 8 };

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
    simgraph_graph *graph;
    sql_models models;

    /* The latest advice, which would otherwise cost each row a pass over the graph. */
    char *advised_job;
    char advice[SIMGRAPH_ADVICE_SIZE];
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

static void forget_advice(open_graph *self)
{
    if (self->advised_job) pfree(self->advised_job);
    self->advised_job = NULL;
}

/* Frees all that a graph holds, but keeps its place. */
static void empty(open_graph *self)
{
    forget_advice(self);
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

static void follow_snapshot(open_graph *self)
{
    List *pieces = storage_read(self->table, PART_SNAPSHOT, NULL);
    if (!pieces) storage_fail_as_no_graph(self->table);
    const pg_uuid_t *stamp = &((const stored_piece *)linitial(pieces))->stamp;
    if (self->graph && same_stamp(stamp, &self->snapshot_stamp)) return;

    empty(self);
    holder *opened = holder_new();
    mapping_open(self->table, pieces, open_snapshot, NULL, opened);
    self->graph = opened->graph;
    opened->graph = NULL;
    self->snapshot_stamp = *stamp;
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
        follow_snapshot(self);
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

const char *cache_advice(open_graph *self, simgraph_job job, const char *const types[END_COUNT])
{
    const char *source = types[SOURCE_END] ? types[SOURCE_END] : "";
    const char *target = types[TARGET_END] ? types[TARGET_END] : "";
    const char *question = psprintf("%d %zu %s%s", job, strlen(source), source, target);
    if (!self->advised_job || strcmp(self->advised_job, question) != 0) {
        forget_advice(self);
        HOST_CALL(simgraph_advise(host_context(), self->graph, job, types[SOURCE_END],
                                  types[TARGET_END], sizeof self->advice, self->advice));
        self->advised_job = MemoryContextStrdup(TopMemoryContext, question);
    }
    return pstrdup(self->advice);
}

const simgraph_model *cache_model(open_graph *self, const char *measure)
{
    simgraph_model *model = sql_models_find(&self->models, measure);
    if (!model) {
        HOST_CALL(simgraph_model_new(host_context(), self->graph, measure, &model));
        if (!sql_models_keep(&self->models, measure, model))
            ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
    }
    model_in_use = true;
    return model;
}
