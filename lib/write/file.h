/* A draft, with the library's statuses and messages. */
#ifndef SG_WRITE_FILE_H
#define SG_WRITE_FILE_H

#include "base/context.h"
#include "write/draft.h"

typedef struct sg_file {
    const char *name; /* for messages */
    int error;        /* the errno of the first failure */
    sg_draft draft;
} sg_file;

/* Opens a path, or standard output for "-". Close it even if this fails. */
simgraph_status sg_file_open(simgraph_context *ctx, const char *path, sg_file *file);

/* A simgraph_sink whose user data is the file. */
bool sg_file_write(void *user, const void *bytes, size_t count);

/* Puts the file in place if `status` is success, and else removes it. Returns the outcome. */
simgraph_status sg_file_close(simgraph_context *ctx, sg_file *file, simgraph_status status);

#endif
