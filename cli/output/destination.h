/* Where bytes go: standard output, or a file that is replaced only when it is complete. */
#ifndef CLI_OUTPUT_DESTINATION_H
#define CLI_OUTPUT_DESTINATION_H

#include "output/buffer.h"

#include <stdbool.h>

typedef struct destination {
    const char *name; /* for messages */
    bool terminal;
    struct sg_draft *draft;
} destination;

/* Opens a path, or standard output for NULL or "-". */
destination destination_open(const char *path);

/* Writes everything or ends the command: quietly if the reader of a pipe has gone. */
void destination_write(const destination *out, const void *bytes, size_t count);

/* The same as a simgraph_sink, whose user data is the destination. */
bool destination_sink(void *out, const void *bytes, size_t count);

/* Puts the finished file in place. */
void destination_commit(destination *out);

/* Whether a path names a device, a pipe or an open descriptor, which is written, not replaced. */
bool is_stream(const char *path);

bool has_suffix(const char *path, const char *suffix);

#endif
