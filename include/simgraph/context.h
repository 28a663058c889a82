/* Contexts: errors, threads, memory, progress and cancelling.
 *
 * Conventions that hold in every header:
 *
 * - A call that can fail takes a context first and returns a status. On failure it leaves a
 *   message on the context, leaks nothing, sets any handle it would have made to NULL, and leaves
 *   every other handle usable. Inputs come next, outputs last.
 * - The caller frees each handle that it receives, with the matching `_free`, which accepts NULL.
 *   Arrays and strings are read during the call only, unless the call says that it borrows them.
 * - An options struct starts with its own size, so that later releases can add fields. Zero is
 *   the default of every other field, and NULL stands for all defaults:
 *
 *       simgraph_query query = {.size = sizeof query, .exclude_links = true};
 *
 * - One context serves one thread at a time. Graphs and models may be shared between threads, and
 *   may outlive the context that made them. */
#ifndef SIMGRAPH_CONTEXT_H
#define SIMGRAPH_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define SIMGRAPH_API __attribute__((visibility("default")))
#else
#define SIMGRAPH_API
#endif

#define SIMGRAPH_VERSION_MAJOR 1
#define SIMGRAPH_VERSION_MINOR 1
#define SIMGRAPH_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif

/* The outcome of a call. Later releases may add failures, so test against SIMGRAPH_OK. */
typedef enum simgraph_status {
    SIMGRAPH_OK = 0,
    SIMGRAPH_ERROR_ARGUMENT = 1,    /* a wrong id, option, measure or parameter */
    SIMGRAPH_ERROR_NOT_FOUND = 2,   /* no node, type or number has this name */
    SIMGRAPH_ERROR_INPUT = 3,       /* a malformed or ambiguous file, array or weight */
    SIMGRAPH_ERROR_IO = 4,          /* the system could not open, read or write a file */
    SIMGRAPH_ERROR_MEMORY = 5,      /* out of memory, or past the context's limit */
    SIMGRAPH_ERROR_LIMIT = 6,       /* past a limit that the manual states */
    SIMGRAPH_ERROR_UNSUPPORTED = 7, /* this measure, graph or processor cannot do that */
    SIMGRAPH_ERROR_ACCURACY = 8,    /* a solver could not meet its tolerance */
    SIMGRAPH_ERROR_CANCELLED = 9
} simgraph_status;

/* The vector instructions that a context may use. Local scores do not depend on the choice. */
typedef enum simgraph_instructions {
    SIMGRAPH_INSTRUCTIONS_PORTABLE = 0,
    SIMGRAPH_INSTRUCTIONS_AVX2 = 1,
    SIMGRAPH_INSTRUCTIONS_AVX512 = 2
} simgraph_instructions;

typedef struct simgraph_context simgraph_context;

/* An allocator in one function, with the meaning of realloc: `block` is NULL to allocate, and
 * `new_size` is 0 to free. It returns NULL on failure, and then leaves `block` as it was. It runs
 * only on threads that call the library. A model keeps memory from the contexts that query it, so
 * the allocator must work until every handle that its context touched is freed, and must be
 * thread-safe if such a handle is shared. */
typedef void *(*simgraph_allocator)(void *user, void *block, size_t old_size, size_t new_size);

/* Hears how far a stage of long work has come, from 0 to 1, on the calling thread. It returns
 * true to go on and false to cancel. It must not call the library with the same context, but for
 * simgraph_context_outlook. */
typedef bool (*simgraph_progress)(void *user, const char *stage, double fraction);

/* The version of the library in use, as "major.minor.patch". */
SIMGRAPH_API const char *simgraph_version(void);

/* Makes a context, or returns NULL when memory is short. Calls given a NULL context fail with
 * SIMGRAPH_ERROR_ARGUMENT, so a program may leave the check to its next call. */
SIMGRAPH_API simgraph_context *simgraph_context_new(void);

/* Makes a context that takes all memory, its own included, from `allocator`. */
SIMGRAPH_API simgraph_context *simgraph_context_new_with_allocator(simgraph_allocator allocator,
                                                                   void *user);

SIMGRAPH_API void simgraph_context_free(simgraph_context *ctx);

/* The message of the latest failure, or "". It stays valid until the next call with `ctx`. */
SIMGRAPH_API const char *simgraph_context_error(const simgraph_context *ctx);

/* A stretch of that message: plain words, or a setting that would help. A host that has its own
 * names for the settings joins the parts, and puts its name in the place of each setting's text.
 * Later releases may add fields at the end, and new settings. */
typedef struct simgraph_error_part {
    const char *text;    /* as it stands in the message, where settings have their C names */
    const char *setting; /* such as "memory": the command's option without its dashes; or NULL */
    const char *value;   /* what to give that setting, or NULL */
} simgraph_error_part;

/* The part at a position from 0, or NULL past the last. It stays valid as long as the message. */
SIMGRAPH_API const simgraph_error_part *simgraph_context_error_part(const simgraph_context *ctx,
                                                                    uint32_t index);

/* The file in which the latest failure lies, or NULL; and the line from 1, or 0. */
SIMGRAPH_API const char *simgraph_context_error_file(const simgraph_context *ctx);
SIMGRAPH_API uint64_t simgraph_context_error_line(const simgraph_context *ctx);

/* Sets the most threads that a call may use, up to 1024. The default, and 0, is the number of
 * cores that the process may use. Threads start only for large jobs and end before the call
 * returns. */
SIMGRAPH_API simgraph_status simgraph_context_set_threads(simgraph_context *ctx, uint32_t threads);
SIMGRAPH_API uint32_t simgraph_context_threads(const simgraph_context *ctx);

/* Limits the bytes held at once by everything allocated through this context. The default, and 0,
 * is the memory of the machine or container. */
SIMGRAPH_API simgraph_status simgraph_context_set_memory_limit(simgraph_context *ctx,
                                                               uint64_t bytes);
SIMGRAPH_API uint64_t simgraph_context_memory_limit(const simgraph_context *ctx);

/* The bytes that count against the limit now. */
SIMGRAPH_API uint64_t simgraph_context_memory_used(const simgraph_context *ctx);

/* Forces narrower vector instructions than the default, the widest that the processor has. */
SIMGRAPH_API simgraph_status simgraph_context_set_instructions(simgraph_context *ctx,
                                                               simgraph_instructions instructions);
SIMGRAPH_API simgraph_instructions simgraph_context_instructions(const simgraph_context *ctx);

/* Sets the progress callback, or removes it with NULL. */
SIMGRAPH_API simgraph_status simgraph_context_set_progress(simgraph_context *ctx,
                                                           simgraph_progress progress, void *user);

/* How the whole job stands, of which a stage may be only a preparation. Later releases may add
 * fields at the end. */
typedef struct simgraph_outlook {
    const char *summary; /* such as "ranking (factorising 40%), about 3 hours left" */
    double fraction;     /* of the job, from 0 to 1 */
    double seconds_left; /* an estimate, or 0 while there is none */
    /* A sentence that the user should see, and which only one call returns; or NULL. A job that
     * needs over five minutes has one, with that time and any quicker way. */
    const char *notice;
} simgraph_outlook;

/* For a progress callback: the outlook at its report. It stays valid until the callback returns or
 * asks again. Before the first report it is NULL. */
SIMGRAPH_API const simgraph_outlook *simgraph_context_outlook(simgraph_context *ctx);

/* For a program that does one job in several calls: says that the next calls are the portion from
 * `start` to `end` of it, so that the outlook covers them all. The default is from 0 to 1. */
SIMGRAPH_API simgraph_status simgraph_context_set_portion(simgraph_context *ctx, double start,
                                                          double end);

/* Makes the running call, or else the next one that can be cancelled, fail promptly with
 * SIMGRAPH_ERROR_CANCELLED. That uses the request up. Any thread or signal handler may call it. */
SIMGRAPH_API void simgraph_context_cancel(simgraph_context *ctx);

/* Withdraws a cancel that came too late for the call it was meant for. */
SIMGRAPH_API void simgraph_context_clear_cancel(simgraph_context *ctx);

#ifdef __cplusplus
}
#endif

#endif
