/* The library's messages in the terms of one SQL dialect. Both database extensions use this. */
#ifndef SIMGRAPH_SQL_MESSAGES_H
#define SIMGRAPH_SQL_MESSAGES_H

#include <simgraph/simgraph.h>

enum { SQL_MESSAGE_SIZE = 1024 };

/* How a dialect spells one of the library's settings. A list of these ends with a NULL setting,
 * and the first that fits is taken. */
typedef struct sql_spelling {
    const char *setting;
    const char *value; /* NULL for any */
    const char *text;
} sql_spelling;

/* Writes the context's latest message. Advice that names a setting with no spelling is left out,
 * since the dialect cannot follow it. */
void sql_message(const simgraph_context *ctx, const sql_spelling *spellings,
                 char message[SQL_MESSAGE_SIZE]);

#endif
