#include "write/file.h"

#include "platform/platform.h"

#include <string.h>

static simgraph_status fail_to_write(simgraph_context *ctx, const sg_file *file, int error)
{
    return sg_fail(ctx, SIMGRAPH_ERROR_IO, "cannot write %s: %s", file->name,
                   sg_system_message_of(error).text);
}

simgraph_status sg_file_open(simgraph_context *ctx, const char *path, sg_file *file)
{
    file->name = strcmp(path, "-") == 0 ? "standard output" : path;
    file->error = sg_draft_plan(&file->draft, path);
    if (!file->error) file->error = sg_draft_open(&file->draft);
    return file->error ? fail_to_write(ctx, file, file->error) : SIMGRAPH_OK;
}

bool sg_file_write(void *user, const void *bytes, size_t count)
{
    sg_file *file = user;
    if (!file->error) file->error = sg_draft_write(&file->draft, bytes, count);
    return !file->error;
}

simgraph_status sg_file_close(simgraph_context *ctx, sg_file *file, simgraph_status status)
{
    int error = sg_draft_close(&file->draft, !status && !file->error);
    if (file->error) error = file->error;
    return error ? fail_to_write(ctx, file, error) : status;
}
