/* The contract between measures and queries.
 *
 * A measure supplies pairs and rows. Every ranking, metric and clustering is built on those, so it
 * works for any measure; the measure in turn may use what a request says to do less work. */
#ifndef SG_MODEL_MODEL_H
#define SG_MODEL_MODEL_H

#include "model/archive.h"
#include "model/filter.h"
#include "model/order.h"
#include "model/spec.h"

#include <simgraph/model.h>

/* One source's scores. A target that is not listed has the model's `absent` score. */
typedef struct sg_row {
    sg_source source;
    uint32_t count;
    const simgraph_node *targets; /* distinct, in any order; NULL for the ids 0 up to count */
    const double *scores;
    bool admitted; /* the measure has applied the request's filter to every target listed */
    bool ranked;   /* the row is just what the request's ranking takes, in its order */
} sg_row;

/* Receives the row of sources[index], once, on any worker and in any order. The row lasts for the
 * call only. A visitor runs in a parallel loop, so it must not allocate. */
typedef void (*sg_row_visitor)(void *data, uint32_t worker, uint64_t index, const sg_row *row);

/* The lowest rank key that is still wanted. A worker's visitor raises it as better pairs arrive, so
 * that later rows can prune. It is alone on its cache line. */
typedef struct sg_floor {
    _Alignas(64) uint64_t key;
    simgraph_node ties_end; /* unless 0, sources from this id on need a larger key */
} sg_floor;

#define SG_ANY_DEPTH UINT32_MAX

/* What a ranking will take from each row: the first `depth` admitted targets in `order` whose keys
 * reach the floor. The order of those must be settled, however small their scores. A row may leave
 * out any other target, or list it with a rough score that does not disturb them. */
typedef struct sg_ranking {
    sg_filter filter;
    sg_order order;
    uint32_t depth;         /* or SG_ANY_DEPTH */
    const sg_floor *floors; /* one for each worker, or NULL for none */
    /* The visitor handles the model's background itself: list exactly the admitted targets whose
     * scores can differ from it. */
    bool without_background;
} sg_ranking;

typedef struct sg_row_request {
    uint64_t count;
    const simgraph_node *sources; /* valid ids */
    const sg_ranking *ranking;    /* NULL when all scores are wanted, to the model's tolerance */
    bool both_ways; /* score(u, v) + score(v, u); only asked of asymmetric, undirected models */
    /* The sources in the whole query, of which this request may be one batch. It lets a measure
     * judge what preparation will pay. */
    uint64_t total;
    uint32_t workers;  /* the visitor has room for this many; use fewer for a small job */
    const char *stage; /* for progress through this request, or NULL */
    sg_row_visitor visit;
    void *data;
} sg_row_request;

/* A node behind a score. */
typedef struct sg_share {
    simgraph_node node;
    double share;
} sg_share;

/* Arguments are checked before they arrive here. Several threads may call at once, each with its
 * own context. All but `rows` are optional. */
typedef struct sg_model_methods {
    simgraph_status (*rows)(simgraph_context *ctx, const simgraph_model *model,
                            const sg_row_request *request);
    /* Without it, pairs are grouped by source and read from rows. */
    simgraph_status (*pairs)(simgraph_context *ctx, const simgraph_model *model, uint64_t count,
                             const simgraph_node *sources, const simgraph_node *targets,
                             double *scores);
    /* Visits one row, as worker 0 and index 0. The request has no sources. */
    simgraph_status (*newcomer)(simgraph_context *ctx, const simgraph_model *model, sg_vector links,
                                int type, const sg_row_request *request);
    /* Lists the shares in any order, in an array from `arena`. */
    simgraph_status (*explain)(simgraph_context *ctx, const simgraph_model *model,
                               simgraph_node source, simgraph_node target, sg_arena *arena,
                               sg_share **shares, uint32_t *count);
    simgraph_status (*propagate)(simgraph_context *ctx, const simgraph_model *model,
                                 const double *start, double *end);
    simgraph_status (*embedding)(simgraph_context *ctx, const simgraph_model *model,
                                 uint32_t *dimensions, const double **coordinates);
    /* Before the first query: borrows what heavy work it can from `donor`, a model of the same
     * measure and graph. Scores may then differ slightly, so it is for trials only. */
    void (*borrow)(simgraph_model *model, const simgraph_model *donor);
    /* Does all the heavy work that would otherwise wait for a query. From then on, nothing that
     * `save` reads changes. Without it, queries have no such work. */
    simgraph_status (*prepare)(simgraph_context *ctx, const simgraph_model *model);
    /* Puts that work in a folder. `load` takes it back into a new model of the same graph, which no
     * other thread has yet. Work that is done as a model is made needs only SG_KEEP. */
    void (*save)(const sg_folder *folder, const simgraph_model *model);
    simgraph_status (*load)(const sg_folder *folder, simgraph_model *model);
    /* Frees what the state holds outside the model's arena, even after a failed `init`. */
    void (*release)(simgraph_model *model);
} sg_model_methods;

/* The scores of pairs without a common neighbour, in a measure that ranks them too. Nodes of one
 * class have the same background score with any other node. Classes are in order: for any source,
 * each class ranks no better than the one before it. */
typedef struct sg_background {
    uint32_t class_count;
    const uint32_t *class_of;      /* for each node */
    const uint32_t *class_offsets; /* class_count + 1 positions in `members` */
    const simgraph_node *members;  /* by class, then by id */
    double (*score)(const simgraph_model *model, simgraph_node source, simgraph_node target);
} sg_background;

/* Any length of walk can count. */
#define SG_ANY_STEPS UINT64_MAX
/* Two walks of equal length that meet. */
#define SG_EVEN_STEPS UINT64_C(0x5555555555555555)

struct simgraph_model {
    const sg_measure *measure;
    const simgraph_graph *given_graph;
    const simgraph_graph
        *graph; /* the same, or a copy with the weights that the measure is to use */
    const struct sg_bm25 *bm25;
    sg_spec arguments;       /* bound to the graph */
    const sg_spec *asked;    /* as the caller gave them; do not read their arrays */
    const char *description; /* their canonical string */
    sg_order order;          /* best first; a measure with noisier scores may compare fewer bits */
    double absent; /* the score of a pair with no evidence: 0, or infinity for a distance */

    /* While a saved model is being made again, its arrays; else NULL. On a later graph `saved` is
     * NULL, and a measure may copy from `trained` what holds for any graph. */
    const sg_folder *saved;
    const sg_folder *trained;
    sg_archive *archive;        /* kept alive for the arrays that came from it; or NULL */
    const struct sg_kept *kept; /* the arrays of SG_KEEP */
    atomic_bool prepared;       /* by simgraph_model_prepare */

    /* While a model is being updated, that model, from which a measure may likewise copy. */
    const simgraph_model *earlier;
    struct sg_follower *follower; /* as in update.h, if `graph` is an edited one; else NULL */

    /* Set by the measure's `init`: */
    const sg_model_methods *methods;
    void *state;
    const char *report; /* one line on what was learned or chosen, or NULL */
    /* A measure that only chooses another sets this alone, and that model is returned in its place
     * with this one's report. */
    simgraph_model *chosen;
    bool signed_scores; /* a listed target is evidence even when its score equals `absent` */
    bool ranks_rows;    /* a request with a depth or a floor always gets ranked rows */
    const sg_background *background; /* or NULL */
    /* Bit t is set if walks of t steps give evidence, which tells what types the measure can join.
     * A local measure's second step runs against the arcs. The default is SG_ANY_STEPS. */
    uint64_t steps;

    /* After `init`, hold the lock to change the state or the arena. Build in a scratch arena and
     * adopt it on success, so that a failure leaves the model as it was. */
    pthread_mutex_t lock;
    sg_arena arena;
    _Atomic uint64_t references;
};

/* Makes a model, which keeps its own copy of the spec. */
simgraph_status sg_model_new(simgraph_context *ctx, const simgraph_graph *graph,
                             const sg_spec *spec, simgraph_model **model);

/* The same from a saved model's folder, or NULL for none. */
simgraph_status sg_model_make(simgraph_context *ctx, const simgraph_graph *graph,
                              const sg_spec *spec, const sg_folder *folder, bool same_graph,
                              simgraph_model **model);

/* Puts a prepared model in a folder. Check the folder's status. */
void sg_model_save(const sg_folder *folder, const simgraph_model *model);

/* How a graph compares with that of a saved model. */
typedef enum sg_graph_match { SG_SAME_GRAPH, SG_OTHER_EDGES, SG_OTHER_NODES } sg_graph_match;

/* Makes the model that was put in a folder. It is yet to be prepared. */
simgraph_status sg_model_load(const sg_folder *folder, const simgraph_graph *graph,
                              sg_graph_match match, simgraph_model **model);

/* For `init`: an array that is saved with the model, under a name that is a string literal; or
 * NULL with the status of the model's arena set. If the model is `saved`, the array is filled and
 * must not be written to. Otherwise it is zeroed, for the caller to fill:
 *
 *     double *scores = SG_KEEP(ctx, model, "scores", double, count);
 *     if (!scores) return model->arena.status;
 *     if (!model->saved) status = compute(ctx, scores); */
#define SG_KEEP(ctx, model, name, type, count) \
    ((type *)sg_model_keep(ctx, model, name, SG_ITEM_TYPE((type)0), count))
void *sg_model_keep(simgraph_context *ctx, simgraph_model *model, const char *name,
                    sg_item_type type, uint64_t count);

/* Takes another hold on a model, which simgraph_model_free gives up. */
simgraph_model *sg_model_retain(const simgraph_model *model);

/* Before `init`: gives the model a hold on the graph that its measure is to read. */
void sg_model_replace_graph(simgraph_model *model, const simgraph_graph *graph);

/* Locks a model and returns it for change. */
simgraph_model *sg_model_lock(const simgraph_model *model);
void sg_model_unlock(const simgraph_model *model);

/* The same where some thread may hold the lock through long work: the wait can be cancelled. */
simgraph_status sg_model_await(simgraph_context *ctx, const simgraph_model *model,
                               simgraph_model **locked);

extern const simgraph_parameter sg_seed_parameter;

/* The `direction` parameter, and the matrix that it puts in the place of A. */
extern const simgraph_parameter sg_direction_parameter;
typedef enum sg_direction { SG_DIRECTION_OUT, SG_DIRECTION_IN, SG_DIRECTION_BOTH } sg_direction;

/* For `init`: that matrix and, unless `transpose` is NULL, its transpose. They share their
 * arrays when the matrix is symmetric by construction. */
simgraph_status sg_model_matrix(simgraph_context *ctx, simgraph_model *model, sg_sparse *matrix,
                                sg_sparse *transpose);

/* Whether a query has sources enough to pay for work in proportion to the whole graph. */
static inline bool sg_request_is_large(const simgraph_model *model, const sg_row_request *request)
{
    enum { NODES_PER_SOURCE = 64 };
    return request->total > 1 && request->total * NODES_PER_SOURCE > model->graph->adjacency.size;
}

/* The least key that a ranking takes from a source's row, or 0. */
static inline uint64_t sg_ranking_floor(const sg_ranking *ranking, uint32_t worker,
                                        simgraph_node source)
{
    if (!ranking->floors) return 0;
    const sg_floor *floor = &ranking->floors[worker];
    return floor->key + (floor->ties_end && source >= floor->ties_end);
}

static inline simgraph_node sg_row_target(const sg_row *row, uint32_t position)
{
    return row->targets ? row->targets[position] : position;
}

/* Whether a ranking takes the entry at a position of a row: it has evidence and is admitted. */
static inline bool sg_row_ranks(const simgraph_model *model, const sg_filter *filter,
                                const sg_row *row, uint32_t position)
{
    return (model->signed_scores || row->scores[position] != model->absent) &&
           (row->admitted || sg_filter_admits(filter, &row->source, sg_row_target(row, position)));
}

#endif
