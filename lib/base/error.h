/* Errors: a message, and the parts from which a host can tell it in its own terms.
 *
 * A message names the cause, then the way out, in lower case and without a full stop. Where the way
 * out is a setting, the message marks it, because C, the command, Python and SQL each spell it
 * differently:
 *
 *     return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "too many cells; say " SG_SETTING("skip %u"), top);
 */
#ifndef SG_BASE_ERROR_H
#define SG_BASE_ERROR_H

#include <simgraph/context.h>

#define SG_SETTING_OPEN "\001"
#define SG_SETTING_CLOSE "\002"

/* A setting's name, then optionally a blank and the value to give it. The name is that of the
 * command's option, without its dashes; error.c and each host list the names that they spell in
 * another way. */
#define SG_SETTING(name_and_value) SG_SETTING_OPEN name_and_value SG_SETTING_CLOSE
#define SG_RAISE_MEMORY "raise the limit (" SG_SETTING("memory") ")"

enum { SG_MESSAGE_SIZE = 1024, SG_MAX_ERROR_PARTS = 25 };

typedef struct sg_error {
    char marked[SG_MESSAGE_SIZE]; /* as it was written, with its settings marked */
    char file[SG_MESSAGE_SIZE / 2];
    uint64_t line;

    /* Derived from `marked`: */
    char message[2 * SG_MESSAGE_SIZE]; /* in C's terms */
    uint32_t part_count;
    simgraph_error_part parts[SG_MAX_ERROR_PARTS];
    char part_strings[3 * SG_MESSAGE_SIZE];
} sg_error;

/* Leaves a message on the context, if there is one. Calling thread only. */
void sg_set_message(simgraph_context *ctx, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Leaves a message and yields the status. It is a macro so that static analysis sees the status. */
#define sg_fail(ctx, status, ...) (sg_set_message(ctx, __VA_ARGS__), (simgraph_status)(status))

/* The failure of a public call that was given NULL for something it needs. */
#define sg_fail_null(ctx) \
    sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "%s: a required argument is NULL", __func__)

/* These add text to the front and to the end of the present message. */
void sg_prefix_message(simgraph_context *ctx, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void sg_append_message(simgraph_context *ctx, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Records where the present failure lies, and starts its message with that. Line 0 is no line. */
void sg_locate_error(simgraph_context *ctx, const char *file, uint64_t line);

#endif
