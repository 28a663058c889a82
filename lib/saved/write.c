/* Saving a model: prepare it, list its arrays, and stream them from where they lie. */
#include "saved/format.h"
#include "write/file.h"
#include "write/output.h"

#include <simgraph/saved.h>
#include <stdlib.h>

typedef struct writer {
    XXH3_state_t hash;
    sg_output output;
    uint64_t written;
    uint64_t size;
} writer;

static void put_bytes(writer *self, const void *bytes, uint64_t count)
{
    for (uint64_t done = 0; done < count && !self->output.status; done += SG_OUTPUT_BUFFER) {
        sg_span stretch = {(const char *)bytes + done, SG_MIN(count - done, SG_OUTPUT_BUFFER)};
        XXH3_64bits_update(&self->hash, stretch.text, stretch.length);
        self->written += stretch.length;
        self->output.progress = (double)self->written / (double)self->size;
        sg_put_span(&self->output, stretch);
    }
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const sg_named_array *)one)->entry.name,
                  ((const sg_named_array *)other)->entry.name);
}

static simgraph_status put_file(simgraph_context *ctx, sg_saved_header header, sg_archive *archive,
                                simgraph_sink sink, void *user)
{
    static const char zeros[SG_SAVED_ALIGNMENT];
    const sg_named_array *arrays = archive->arrays;
    qsort(archive->arrays, archive->count, sizeof *arrays, compare_names);
    memcpy(header.magic, SG_SAVED_MAGIC, sizeof header.magic);
    header.array_count = archive->count;
    header.size = sizeof header + archive->count * sizeof(sg_array_entry) + sizeof(uint64_t);
    for (uint64_t i = 0; i < archive->count; i++)
        header.size += sg_array_bytes(&arrays[i].entry) + sg_array_padding(&arrays[i].entry);

    writer self = {.size = header.size};
    XXH3_64bits_reset(&self.hash);
    sg_output_start(ctx, sink, user, false, &self.output);
    put_bytes(&self, &header, sizeof header);
    for (uint64_t i = 0; i < archive->count; i++)
        put_bytes(&self, &arrays[i].entry, sizeof arrays[i].entry);
    for (uint64_t i = 0; i < archive->count; i++) {
        put_bytes(&self, arrays[i].items, sg_array_bytes(&arrays[i].entry));
        put_bytes(&self, zeros, sg_array_padding(&arrays[i].entry));
    }
    uint64_t checksum = XXH3_64bits_digest(&self.hash);
    put_bytes(&self, &checksum, sizeof checksum);
    return sg_output_finish(&self.output);
}

simgraph_status simgraph_model_write_to(simgraph_context *ctx, const simgraph_model *model,
                                        simgraph_sink sink, void *user)
{
    if (!ctx || !model || !sink) return sg_fail_null(ctx);
    sg_saved_header header = {.version = SG_SAVED_VERSION};
    sg_folder root = {.ctx = ctx};
    simgraph_status status = simgraph_model_prepare(ctx, model);
    if (!status) status = sg_fingerprint_of(ctx, model->given_graph, &header.graph);
    if (!status) status = sg_archive_new(ctx, &root.archive);
    if (status) return status;
    sg_model_save(&root, model);
    status = sg_folder_status(&root);
    if (!status) status = put_file(ctx, header, root.archive, sink, user);
    sg_archive_release(root.archive);
    return status;
}

/* The file is opened before the heavy work, so that a wrong path wastes no time. */
simgraph_status simgraph_model_write(simgraph_context *ctx, const simgraph_model *model,
                                     const char *path)
{
    if (!ctx || !model || !path) return sg_fail_null(ctx);
    sg_file file;
    simgraph_status status = sg_file_open(ctx, path, &file);
    if (!status) status = simgraph_model_write_to(ctx, model, sg_file_write, &file);
    return sg_file_close(ctx, &file, status);
}
