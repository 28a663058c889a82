/* Numbers as text, in the C locale, and help with misspelt names. */
#ifndef SG_BASE_TEXT_H
#define SG_BASE_TEXT_H

#include "base/memory.h"

#include <stdarg.h>

/* snprintf in the C locale. Returns the length written, which is below `size`. Any thread. */
size_t sg_format(const simgraph_context *ctx, char *buffer, size_t size, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
size_t sg_format_list(const simgraph_context *ctx, char *buffer, size_t size, const char *format,
                      va_list arguments) __attribute__((format(printf, 4, 0)));

/* A copy of a string, or NULL with the arena's status set. */
char *sg_copy_text(simgraph_context *ctx, sg_arena *arena, const char *text);

/* Adds a name to a list in a buffer, after ", " unless it is the first. */
void sg_append_name(const simgraph_context *ctx, char *list, size_t size, const char *name);

/* Whether all `length` bytes spell one number, which may be infinite or NaN. Any thread. */
bool sg_parse_number(const simgraph_context *ctx, const char *text, size_t length, double *value);

typedef struct sg_short_text {
    char text[32];
} sg_short_text;

/* A size for people, such as "3.2 GB". */
sg_short_text sg_bytes_text(const simgraph_context *ctx, double bytes);

/* The shortest of 15, 16 or 17 significant digits that reads back as the same number. */
sg_short_text sg_number_text(const simgraph_context *ctx, double value);

/* The search for the known name nearest to a word. Start from {.word, .length}. */
typedef struct sg_suggestion {
    const char *word;
    size_t length;
    const char *nearest; /* NULL until a name is offered */
    size_t distance;
} sg_suggestion;

/* Returns whether the name is the nearest so far. */
bool sg_suggestion_offer(sg_suggestion *suggestion, const char *name);

/* Whether the nearest name could be what was meant: a slip changes a third of a word at most. */
static inline bool sg_suggestion_is_near(const sg_suggestion *suggestion)
{
    return suggestion->nearest && suggestion->distance <= SG_MAX(suggestion->length / 3, 1);
}

#endif
