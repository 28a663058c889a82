/* Contexts: their settings and cancel flag. */
#include "base/context.h"

#include "base/machine.h"
#include "base/memory.h"

#include <string.h>

#define STRING(x) #x
#define VERSION(major, minor, patch) STRING(major) "." STRING(minor) "." STRING(patch)

struct sg_context_measure {
    const struct sg_measure *measure;
    struct sg_context_measure *next;
    sg_arena arena;
};

const char *simgraph_version(void)
{
    return VERSION(SIMGRAPH_VERSION_MAJOR, SIMGRAPH_VERSION_MINOR, SIMGRAPH_VERSION_PATCH);
}

simgraph_context *simgraph_context_new(void)
{
    return simgraph_context_new_with_allocator(NULL, NULL);
}

simgraph_context *simgraph_context_new_with_allocator(simgraph_allocator allocator, void *user)
{
    simgraph_context *ctx = sg_heap_new(allocator, user);
    if (!ctx) return NULL;
    ctx->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!ctx->c_locale) {
        sg_heap_release(ctx->heap);
        return NULL;
    }
    ctx->threads = SG_MIN(sg_machine_cores(), SG_MAX_THREADS);
    ctx->instructions = sg_machine_instructions();
    ctx->heap->limit = sg_machine_memory();
    return ctx;
}

void simgraph_context_free(simgraph_context *ctx)
{
    if (!ctx) return;
    while (ctx->measures) {
        struct sg_context_measure *first = ctx->measures;
        ctx->measures = first->next;
        sg_arena_free(&first->arena);
    }
    freelocale(ctx->c_locale);
    sg_heap_release(ctx->heap);
}

void *sg_context_add_measure(simgraph_context *ctx, size_t size, simgraph_status *status)
{
    sg_arena arena = {0};
    struct sg_context_measure *link = SG_NEW(ctx, &arena, struct sg_context_measure, 1);
    void *measure = sg_allocate(ctx, &arena, 1, size, false);
    *status = arena.status;
    if (!link || !measure) {
        sg_arena_free(&arena);
        return NULL;
    }
    *link = (struct sg_context_measure){measure, ctx->measures, arena};
    ctx->measures = link;
    return measure;
}

const struct sg_measure *sg_context_measure(const simgraph_context *ctx, size_t position)
{
    const struct sg_context_measure *link = ctx->measures;
    for (; link && position > 0; position--)
        link = link->next;
    return link ? link->measure : NULL;
}

simgraph_status simgraph_context_set_threads(simgraph_context *ctx, uint32_t threads)
{
    if (!ctx) return sg_fail_null(ctx);
    if (threads > SG_MAX_THREADS)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "%u threads are more than the limit of %d",
                       threads, SG_MAX_THREADS);
    ctx->threads = threads ? threads : SG_MIN(sg_machine_cores(), SG_MAX_THREADS);
    return SIMGRAPH_OK;
}

uint32_t simgraph_context_threads(const simgraph_context *ctx)
{
    return ctx ? ctx->threads : 0;
}

simgraph_status simgraph_context_set_memory_limit(simgraph_context *ctx, uint64_t bytes)
{
    if (!ctx) return sg_fail_null(ctx);
    ctx->heap->limit = bytes ? bytes : sg_machine_memory();
    return SIMGRAPH_OK;
}

uint64_t simgraph_context_memory_limit(const simgraph_context *ctx)
{
    return ctx ? ctx->heap->limit : 0;
}

uint64_t simgraph_context_memory_used(const simgraph_context *ctx)
{
    return ctx ? atomic_load(&ctx->heap->used) : 0;
}

simgraph_status simgraph_context_set_instructions(simgraph_context *ctx,
                                                  simgraph_instructions instructions)
{
    if (!ctx) return sg_fail_null(ctx);
    if ((unsigned)instructions > (unsigned)sg_machine_instructions())
        return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                       "this processor lacks the requested vector instructions");
    ctx->instructions = instructions;
    return SIMGRAPH_OK;
}

simgraph_instructions simgraph_context_instructions(const simgraph_context *ctx)
{
    return ctx ? ctx->instructions : SIMGRAPH_INSTRUCTIONS_PORTABLE;
}

void simgraph_context_cancel(simgraph_context *ctx)
{
    if (ctx) atomic_store(&ctx->cancelled, true);
}

void simgraph_context_clear_cancel(simgraph_context *ctx)
{
    if (ctx) atomic_store(&ctx->cancelled, false);
}

simgraph_status sg_copy_options(simgraph_context *ctx, const void *given, void *copy, size_t size)
{
    enum { LARGEST_STRUCT = 4096 };
    memset(copy, 0, size);
    if (!given) return SIMGRAPH_OK;
    size_t given_size = *(const size_t *)given;
    if (given_size < sizeof(size_t) || given_size > LARGEST_STRUCT)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "a struct's size field is %zu; set it to sizeof the struct", given_size);
    for (size_t i = size; i < given_size; i++)
        if (((const unsigned char *)given)[i])
            return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                           "an option needs a newer libsimgraph than %s", simgraph_version());
    memcpy(copy, given, SG_MIN(size, given_size));
    return SIMGRAPH_OK;
}
