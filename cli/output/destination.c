/* The library's own way of replacing a file, with the command's way of failing. */
#include "output/destination.h"

#include "../../lib/write/draft.h"
#include "process/fail.h"
#include "process/progress.h"
#include "process/signals.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static sg_draft standard_output = {.descriptor = STDOUT_FILENO};

static void check_written(const destination *out, int error)
{
    if (error == EPIPE) quit(EXIT_SUCCESS);
    if (error) fail("cannot write %s: %s", out->name, strerror(error));
}

bool has_suffix(const char *path, const char *suffix)
{
    size_t length = strlen(path);
    return length >= strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

bool is_stream(const char *path)
{
    sg_draft draft;
    return sg_draft_plan(&draft, path) == 0 && !draft.path[0];
}

destination destination_open(const char *path)
{
    if (!path || strcmp(path, "-") == 0)
        return (destination){"standard output", isatty(STDOUT_FILENO), &standard_output};
    destination out = {.name = path, .draft = allocate(1, sizeof(sg_draft))};
    check_written(&out, sg_draft_plan(out.draft, path));
    /* First, so that the file never exists unlisted. */
    if (out.draft->path[0]) list_unfinished_file(out.draft->path);
    check_written(&out, sg_draft_open(out.draft));
    out.terminal = isatty(out.draft->descriptor);
    return out;
}

void destination_write(const destination *out, const void *bytes, size_t count)
{
    if (out->terminal) progress_clear();
    check_written(out, sg_draft_write(out->draft, bytes, count));
}

bool destination_sink(void *out, const void *bytes, size_t count)
{
    destination_write(out, bytes, count);
    return true;
}

void destination_commit(destination *out)
{
    check_written(out, sg_draft_close(out->draft, true));
    keep_finished_file(out->draft->path);
    if (out->draft != &standard_output) free(out->draft);
    out->draft = NULL;
}
