/* A file being written, which takes its path's place only when it is complete.
 *
 * The command compiles this too, so it needs nothing but the C library. The functions that return
 * an int give an errno, or 0. */
#ifndef SG_WRITE_DRAFT_H
#define SG_WRITE_DRAFT_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct sg_draft {
    int descriptor;
    bool opened;           /* by us, unlike standard output */
    char target[PATH_MAX]; /* with symbolic links followed */
    /* The temporary file, or "" for a pipe, a device or a descriptor, which is written directly. */
    char path[PATH_MAX + 32];
} sg_draft;

/* Decides how to write to a path, or to standard output for "-". It touches no file. */
int sg_draft_plan(sg_draft *draft, const char *path);

/* Close the draft even if this fails. */
int sg_draft_open(sg_draft *draft);

int sg_draft_write(const sg_draft *draft, const void *bytes, size_t count);

/* Puts the file in place if `keep`. Otherwise, or if that fails, removes it. */
int sg_draft_close(sg_draft *draft, bool keep);

#endif
