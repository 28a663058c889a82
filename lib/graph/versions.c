/* Two versions differ only in the nodes that changed on the way from their common ancestor. */
#include "graph/versions.h"

#include "graph/labels.h"

enum { MOST_SPARES = 3 /* of each name */ };

void *sg_shared_new(simgraph_context *ctx, size_t size, simgraph_status *status)
{
    sg_arena arena = {0};
    sg_shared *shared = sg_allocate(ctx, &arena, 1, size, true);
    if (shared)
        *shared = (sg_shared){arena, PTHREAD_MUTEX_INITIALIZER, 1};
    else
        *status = arena.status;
    return shared;
}

void *sg_shared_retain(sg_shared *shared)
{
    atomic_fetch_add(&shared->references, 1);
    return shared;
}

static void destroy(sg_shared *shared)
{
    pthread_mutex_destroy(&shared->lock);
    sg_arena_free(&shared->arena);
}

void sg_shared_release(sg_shared *shared)
{
    if (shared && atomic_fetch_sub(&shared->references, 1) == 1) destroy(shared);
}

simgraph_status sg_version_new(simgraph_context *ctx, const sg_version *parent,
                               sg_node_list changed, const sg_version **version)
{
    simgraph_status status = SIMGRAPH_OK;
    sg_shared *history =
        parent ? sg_shared_retain(parent->history) : sg_shared_new(ctx, sizeof *history, &status);
    if (!history) return status;
    uint32_t count = parent ? changed.count : 0;
    pthread_mutex_lock(&history->lock);
    sg_version *made =
        sg_allocate(ctx, &history->arena, 1, sizeof *made + count * sizeof(uint32_t), false);
    status = sg_arena_recover(&history->arena);
    pthread_mutex_unlock(&history->lock);
    if (!made) {
        sg_shared_release(history);
        return status;
    }
    uint32_t *nodes = (uint32_t *)(made + 1);
    for (uint32_t i = 0; i < count; i++)
        nodes[i] = sg_node_at(changed, i);
    *made = (sg_version){history, parent, parent ? parent->depth + 1 : 0, {count, nodes}};
    *version = made;
    return SIMGRAPH_OK;
}

/* Counts the changes to nodes below `node_count` between two versions of one history, but stops
 * once there are that many. Unless it is NULL, `nodes` receives them. */
static uint64_t list_changes(const sg_version *one, const sg_version *other, uint32_t node_count,
                             uint32_t *nodes)
{
    uint64_t count = 0;
    while (one != other && count < node_count) {
        const sg_version **deeper = one->depth > other->depth ? &one : &other;
        sg_node_list changed = (*deeper)->changed;
        for (uint32_t i = 0; i < changed.count; i++) {
            if (changed.nodes[i] >= node_count) continue;
            if (nodes) nodes[count] = changed.nodes[i];
            count++;
        }
        *deeper = (*deeper)->parent;
    }
    return count;
}

static void free_arrays(sg_node_array *arrays)
{
    while (arrays) {
        sg_node_array *array = arrays;
        arrays = array->next;
        if (array->version) sg_shared_release(array->version->history);
        sg_arena_free(&array->arena);
    }
}

/* Unlinks the spare of this name that has `newer` ones before it, if there is one. */
static sg_node_array *unlink_spare(sg_recycler *recycler, const char *name, int newer)
{
    for (sg_node_array **link = &recycler->spares; *link; link = &(*link)->next) {
        sg_node_array *spare = *link;
        if (strcmp(spare->contents.name, name) != 0 || newer-- > 0) continue;
        *link = spare->next;
        spare->next = NULL;
        return spare;
    }
    return NULL;
}

static void find_stale(simgraph_context *ctx, sg_node_array *array, const sg_version *version,
                       uint32_t node_count, double key)
{
    sg_free(&array->arena, array->stale.nodes);
    array->stale = (sg_node_list){node_count, NULL};
    if (!array->version || array->version->history != version->history ||
        array->contents.key != key)
        return;
    uint64_t count = list_changes(array->version, version, node_count, NULL);
    if (count >= node_count) return;
    uint32_t *nodes = SG_NEW(ctx, &array->arena, uint32_t, count);
    if (!nodes) return;
    list_changes(array->version, version, node_count, nodes);
    array->stale = (sg_node_list){(uint32_t)count, nodes};
}

simgraph_status sg_recycler_take(simgraph_context *ctx, sg_recycler *recycler,
                                 const sg_version *version, uint32_t node_count,
                                 sg_contents contents, sg_node_array **taken)
{
    pthread_mutex_lock(&recycler->shared.lock);
    sg_node_array *array = unlink_spare(recycler, contents.name, 0);
    pthread_mutex_unlock(&recycler->shared.lock);
    if (!array || array->capacity <= node_count) {
        free_arrays(array);
        sg_arena arena = {0};
        array = SG_NEW(ctx, &arena, sg_node_array, 1);
        if (!array) return arena.status;
        *array = (sg_node_array){.capacity = sg_room_for_nodes(node_count), .arena = arena};
        array->items = sg_allocate(ctx, &array->arena, array->capacity, contents.item_size, false);
    }
    find_stale(ctx, array, version, node_count, contents.key);
    simgraph_status status = array->arena.status;
    if (status) {
        free_arrays(array);
        return status;
    }
    sg_shared_retain(version->history);
    if (array->version) sg_shared_release(array->version->history);
    array->version = version;
    array->contents = contents;
    array->next = *taken;
    *taken = array;
    return SIMGRAPH_OK;
}

void sg_recycler_leave(sg_recycler *recycler, sg_node_array *arrays, bool filled)
{
    if (!recycler) return;
    while (arrays && filled) {
        sg_node_array *array = arrays;
        arrays = array->next;
        pthread_mutex_lock(&recycler->shared.lock);
        array->next = recycler->spares;
        recycler->spares = array;
        sg_node_array *oldest = unlink_spare(recycler, array->contents.name, MOST_SPARES);
        pthread_mutex_unlock(&recycler->shared.lock);
        free_arrays(oldest);
    }
    free_arrays(arrays);
    if (atomic_fetch_sub(&recycler->shared.references, 1) != 1) return;
    free_arrays(recycler->spares);
    if (recycler->pool) recycler->release_pool(recycler->pool);
    destroy(&recycler->shared);
}
