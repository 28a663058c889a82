/* Arenas as linked lists of blocks. A header just before each block's data says which heap it came
 * from, so a block needs no context to be freed. */
#include "base/memory.h"

#include "base/text.h"
#include "platform/platform.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

typedef struct sg_block {
    struct sg_block *previous;
    struct sg_block *next;
    sg_heap *heap;
    char *start; /* what the allocator returned */
    size_t size; /* what it was asked for */
} sg_block;

enum { OVERHEAD = sizeof(sg_block) + ALIGNMENT };

static void *system_allocator(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user;
    (void)old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    char *start = realloc(block, new_size);
    /* Large arrays are filled at once and read at random: huge pages save faults and TLB misses. */
    if (start) sg_prefer_huge_pages(start, new_size);
    return start;
}

simgraph_context *sg_heap_new(simgraph_allocator allocator, void *user)
{
    if (!allocator) allocator = system_allocator;
    sg_heap *heap = allocator(user, NULL, 0, sizeof *heap);
    if (!heap) return NULL;
    *heap = (sg_heap){.allocator = allocator, .user = user, .references = 1, .context.heap = heap};
    return &heap->context;
}

void sg_heap_release(sg_heap *heap)
{
    if (atomic_fetch_sub(&heap->references, 1) == 1)
        heap->allocator(heap->user, heap, sizeof *heap, 0);
}

uint64_t sg_memory_available(const simgraph_context *ctx)
{
    uint64_t used = atomic_load(&ctx->heap->used);
    return used < ctx->heap->limit ? ctx->heap->limit - used : 0;
}

simgraph_status sg_memory_require(simgraph_context *ctx, double bytes, const char *job,
                                  const char *way_out)
{
    double available = (double)sg_memory_available(ctx);
    if (bytes <= available && bytes < (double)(SIZE_MAX / 2)) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_MEMORY,
                   "%s needs %s, but only %s of the %s memory limit is free; %s", job,
                   sg_bytes_text(ctx, bytes).text, sg_bytes_text(ctx, available).text,
                   sg_bytes_text(ctx, (double)ctx->heap->limit).text, way_out);
}

static void link_block(sg_arena *arena, sg_block *block)
{
    block->previous = NULL;
    block->next = arena->blocks;
    if (block->next) block->next->previous = block;
    arena->blocks = block;
}

static void unlink_block(sg_arena *arena, const sg_block *block)
{
    if (block->next) block->next->previous = block->previous;
    if (block->previous)
        block->previous->next = block->next;
    else
        arena->blocks = block->next;
}

static size_t data_offset(const char *start)
{
    return OVERHEAD - (uintptr_t)(start + OVERHEAD) % ALIGNMENT;
}

void *sg_resize(simgraph_context *ctx, sg_arena *arena, void *block, uint64_t count, size_t size)
{
    if (arena->status) return NULL;
    sg_block old = block ? ((sg_block *)block)[-1] : (sg_block){.heap = ctx->heap};
    size_t old_offset = block ? data_offset(old.start) : 0;
    double wanted = (double)count * (double)size + OVERHEAD;
    arena->status =
        sg_memory_require(ctx, wanted - (double)old.size, "the next step", SG_RAISE_MEMORY);
    if (arena->status) return NULL;

    sg_heap *heap = old.heap;
    size_t total = count * size + OVERHEAD;
    char *start = heap->allocator(heap->user, old.start, old.size, total);
    if (!start) {
        arena->status = sg_fail(ctx, SIMGRAPH_ERROR_MEMORY, "out of memory: could not allocate %s",
                                sg_bytes_text(ctx, wanted).text);
        return NULL;
    }
    atomic_fetch_add(&heap->used, (uint64_t)total - old.size);
    char *data = start + data_offset(start);
    if (block) {
        unlink_block(arena, &old);
        if (data != start + old_offset)
            memmove(data, start + old_offset, SG_MIN(old.size, total) - OVERHEAD);
    } else {
        atomic_fetch_add(&heap->references, 1);
    }
    sg_block *header = (sg_block *)(void *)data - 1;
    *header = (sg_block){.heap = heap, .start = start, .size = total};
    link_block(arena, header);
    return data;
}

void *sg_allocate(simgraph_context *ctx, sg_arena *arena, uint64_t count, size_t size, bool zeroed)
{
    void *data = sg_resize(ctx, arena, NULL, count, size);
    if (data && zeroed) memset(data, 0, count * size);
    return data;
}

static void free_block(sg_block block)
{
    block.heap->allocator(block.heap->user, block.start, block.size, 0);
    atomic_fetch_sub(&block.heap->used, block.size);
    sg_heap_release(block.heap);
}

void sg_free(sg_arena *arena, const void *block)
{
    if (!block) return;
    const sg_block *header = (const sg_block *)block - 1;
    unlink_block(arena, header);
    free_block(*header);
}

void sg_arena_adopt(sg_arena *arena, sg_arena *from)
{
    while (from->blocks) {
        sg_block *block = from->blocks;
        unlink_block(from, block);
        link_block(arena, block);
    }
}

void sg_arena_free(sg_arena *arena)
{
    sg_block *block = arena->blocks;
    *arena = (sg_arena){0}; /* first, since the arena may live in one of its blocks */
    while (block) {
        sg_block *next = block->next;
        free_block(*block);
        block = next;
    }
}
