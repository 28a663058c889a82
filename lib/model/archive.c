/* An archive is a list of arrays. One that was read is in order of name, and is searched. */
#include "model/archive.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

simgraph_status sg_archive_new(simgraph_context *ctx, sg_archive **archive)
{
    sg_arena arena = {0};
    *archive = SG_NEW(ctx, &arena, sg_archive, 1);
    if (*archive) **archive = (sg_archive){.arena = arena, .references = 1};
    return arena.status;
}

void sg_archive_release(sg_archive *archive)
{
    if (!archive || atomic_fetch_sub(&archive->references, 1) != 1) return;
    if (archive->mapping) munmap(archive->mapping, archive->mapping_size);
    sg_arena_free(&archive->arena);
}

simgraph_status sg_fail_damaged_model(simgraph_context *ctx, const char *cause)
{
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "the saved model is damaged: %s; prepare it again",
                   cause);
}

simgraph_status sg_require_sound(const sg_folder *folder, const char *name, bool sound)
{
    if (sound || sg_folder_status(folder)) return sg_folder_status(folder);
    char cause[2 * SG_ARRAY_NAME_SIZE];
    sg_format(folder->ctx, cause, sizeof cause, "its array '%s%s' is missing or wrong",
              folder->path, name);
    return folder->archive->arena.status = sg_fail_damaged_model(folder->ctx, cause);
}

/* A name that is too long fails, which also bounds how deep a file can nest its models. */
static sg_array_entry entry_named(const sg_folder *folder, const char *name, const char *ending)
{
    sg_array_entry entry = {0};
    size_t length =
        sg_format(folder->ctx, entry.name, sizeof entry.name, "%s%s%s", folder->path, name, ending);
    sg_require_sound(folder, name, length + 1 < sizeof entry.name);
    return entry;
}

sg_folder sg_subfolder(const sg_folder *folder, const char *format, ...)
{
    char name[SG_ARRAY_NAME_SIZE];
    va_list arguments;
    va_start(arguments, format);
    sg_format_list(folder->ctx, name, sizeof name, format, arguments);
    va_end(arguments);
    sg_folder inner = *folder;
    sg_array_entry entry = entry_named(folder, name, "/");
    memcpy(inner.path, entry.name, sizeof inner.path);
    return inner;
}

void sg_save_array(const sg_folder *folder, const char *name, sg_item_type type, const void *items,
                   uint64_t count)
{
    sg_archive *archive = folder->archive;
    sg_named_array array = {entry_named(folder, name, ""), items};
    array.entry.type = type;
    array.entry.count = count;
    if (archive->count == archive->capacity) {
        archive->capacity = 2 * archive->capacity + 8;
        archive->arrays = sg_resize(folder->ctx, &archive->arena, archive->arrays,
                                    archive->capacity, sizeof array);
    }
    if (!archive->arena.status) archive->arrays[archive->count++] = array;
}

void sg_save_scalar(const sg_folder *folder, const char *name, double number)
{
    double *copy = SG_NEW(folder->ctx, &folder->archive->arena, double, 1);
    if (copy) *copy = number;
    SG_SAVE(folder, name, copy, 1);
}

void sg_save_text(const sg_folder *folder, const char *name, const char *text)
{
    const char *copy = sg_copy_text(folder->ctx, &folder->archive->arena, text);
    SG_SAVE(folder, name, copy, strlen(text) + 1);
}

void sg_save_sparse(const sg_folder *folder, const char *name, const sg_sparse *matrix)
{
    sg_folder parts = sg_subfolder(folder, "%s", name);
    SG_SAVE(&parts, "offsets", matrix->offsets, (uint64_t)matrix->size + 1);
    SG_SAVE(&parts, "indices", matrix->indices, sg_sparse_entries(matrix));
    SG_SAVE(&parts, "values", matrix->values, sg_sparse_entries(matrix));
}

static int compare_with_array(const void *name, const void *array)
{
    return strcmp(name, ((const sg_named_array *)array)->entry.name);
}

static const sg_named_array *find(const sg_folder *folder, const char *name)
{
    const sg_archive *archive = folder->archive;
    sg_array_entry wanted = entry_named(folder, name, "");
    if (archive->arena.status) return NULL;
    return bsearch(wanted.name, archive->arrays, archive->count, sizeof *archive->arrays,
                   compare_with_array);
}

bool sg_folder_has(const sg_folder *folder, const char *name)
{
    return find(folder, name) != NULL;
}

uint64_t sg_array_length(const sg_folder *folder, const char *name)
{
    const sg_named_array *array = find(folder, name);
    return array ? array->entry.count : 0;
}

void *sg_load_array(const sg_folder *folder, const char *name, sg_item_type type, uint64_t count)
{
    const sg_named_array *array = find(folder, name);
    bool fits = array && array->entry.type == type && array->entry.count == count;
    sg_require_sound(folder, name, fits);
    return fits ? (void *)array->items : NULL;
}

uint32_t *sg_load_indices(const sg_folder *folder, const char *name, uint64_t count, uint32_t bound)
{
    uint32_t *indices = SG_LOAD(folder, name, uint32_t, count);
    uint32_t outside = 0;
    for (uint64_t i = 0; indices && i < count; i++)
        outside |= indices[i] >= bound;
    return sg_require_sound(folder, name, !outside) ? NULL : indices;
}

uint64_t *sg_load_offsets(const sg_folder *folder, const char *name, uint32_t count,
                          uint32_t longest)
{
    uint64_t *offsets = SG_LOAD(folder, name, uint64_t, (uint64_t)count + 1);
    bool sound = offsets && offsets[0] == 0;
    for (uint32_t i = 0; sound && i < count; i++)
        sound = offsets[i + 1] - offsets[i] <= longest;
    return sg_require_sound(folder, name, sound) ? NULL : offsets;
}

double sg_load_scalar(const sg_folder *folder, const char *name, double least, double most)
{
    const double *number = SG_LOAD(folder, name, double, 1);
    bool sound = number && *number >= least && *number <= most;
    sg_require_sound(folder, name, sound);
    return sound ? *number : 0;
}

const char *sg_load_text(const sg_folder *folder, const char *name)
{
    uint64_t size = sg_array_length(folder, name);
    const char *text = SG_LOAD(folder, name, char, size);
    bool sound = text && size > 0 && text[size - 1] == 0;
    return sg_require_sound(folder, name, sound) ? NULL : text;
}

/* `marks` starts at zero, and holds the last row, counting from 1, that had each column. */
static bool has_repeats(const sg_sparse *matrix, uint32_t *marks)
{
    bool repeats = false;
    for (uint32_t row = 0; row < matrix->size; row++)
        for (uint64_t entry = matrix->offsets[row]; entry < matrix->offsets[row + 1]; entry++) {
            repeats |= marks[matrix->indices[entry]] == row + 1;
            marks[matrix->indices[entry]] = row + 1;
        }
    return repeats;
}

sg_sparse sg_load_sparse(const sg_folder *folder, const char *name, uint32_t rows, uint32_t columns)
{
    sg_folder parts = sg_subfolder(folder, "%s", name);
    const uint64_t *offsets = sg_load_offsets(&parts, "offsets", rows, columns);
    if (!offsets) return (sg_sparse){0};
    sg_sparse matrix = {rows, offsets, sg_load_indices(&parts, "indices", offsets[rows], columns),
                        .values = SG_LOAD(&parts, "values", double, offsets[rows])};
    uint32_t *marks = SG_NEW_ZEROED(folder->ctx, &folder->archive->arena, uint32_t, columns);
    if (marks && matrix.indices) sg_require_sound(&parts, "indices", !has_repeats(&matrix, marks));
    sg_free(&folder->archive->arena, marks);
    return sg_folder_status(folder) ? (sg_sparse){0} : matrix;
}
