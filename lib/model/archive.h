/* An archive: the named, typed arrays of a saved model. A measure saves and loads them
 * through a folder, and knows nothing of the file. docs/saved-models.md lists every array: its name
 * and meaning hold for all later releases.
 *
 * Like an arena, an archive remembers its first failure, so a function loads all it needs and
 * checks once:
 *
 *     const double *scores = SG_LOAD(folder, "scores", double, size);
 *     const uint32_t *nodes = sg_load_indices(folder, "nodes", size, node_count);
 *     if (sg_folder_status(folder)) return sg_folder_status(folder);
 *
 * Anyone can write a file with a right checksum. Whatever a query uses as an index, a size or the
 * bound of a loop must be checked when it is loaded. Scores need no check. */
#ifndef SG_MODEL_ARCHIVE_H
#define SG_MODEL_ARCHIVE_H

#include "graph/sparse.h"

/* The numbers are those of the file. */
typedef enum sg_item_type {
    SG_ITEM_BYTE = 1,
    SG_ITEM_UINT32,
    SG_ITEM_UINT64,
    SG_ITEM_FLOAT,
    SG_ITEM_DOUBLE
} sg_item_type;

/* clang-format off */
#define SG_ITEM_TYPE(item) \
    _Generic(item, char: SG_ITEM_BYTE, uint8_t: SG_ITEM_BYTE, uint32_t: SG_ITEM_UINT32, \
             uint64_t: SG_ITEM_UINT64, float: SG_ITEM_FLOAT, double: SG_ITEM_DOUBLE)
/* clang-format on */

static inline size_t sg_item_size(uint64_t type)
{
    return type == SG_ITEM_BYTE ? 1 : type == SG_ITEM_UINT32 || type == SG_ITEM_FLOAT ? 4 : 8;
}

enum { SG_ARRAY_NAME_SIZE = 112 };

/* As it stands in the file's directory. */
typedef struct sg_array_entry {
    char name[SG_ARRAY_NAME_SIZE];
    uint64_t type;
    uint64_t count;
} sg_array_entry;

typedef struct sg_named_array {
    sg_array_entry entry;
    const void *items;
} sg_named_array;

/* The models that point into an archive share it. */
typedef struct sg_archive {
    sg_arena arena;         /* owns this struct and a copied file, and holds the first failure */
    sg_named_array *arrays; /* in order of name, if they are to be loaded */
    uint64_t count;
    uint64_t capacity;
    void *mapping; /* a mapped file, or NULL */
    size_t mapping_size;
    _Atomic uint64_t references;
} sg_archive;

simgraph_status sg_archive_new(simgraph_context *ctx, sg_archive **archive);
void sg_archive_release(sg_archive *archive); /* NULL is allowed */

/* The arrays whose names start with a path. It is valid during one call of the library. */
typedef struct sg_folder {
    simgraph_context *ctx;
    sg_archive *archive;
    char path[SG_ARRAY_NAME_SIZE]; /* empty, or ending with '/' */
} sg_folder;

sg_folder sg_subfolder(const sg_folder *folder, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline simgraph_status sg_folder_status(const sg_folder *folder)
{
    return folder->archive->arena.status;
}

/* Saving. The archive borrows an array, which must not change while the model lives. It copies
 * numbers and text. */
void sg_save_array(const sg_folder *folder, const char *name, sg_item_type type, const void *items,
                   uint64_t count);
#define SG_SAVE(folder, name, items, count) \
    sg_save_array(folder, name, SG_ITEM_TYPE(*(items)), items, count)
void sg_save_scalar(const sg_folder *folder, const char *name, double number);
void sg_save_text(const sg_folder *folder, const char *name, const char *text);
void sg_save_sparse(const sg_folder *folder, const char *name, const sg_sparse *matrix);

/* Loading. Each result is NULL or zero once the archive has failed, which it does if an array is
 * missing, or is not of the type, length and range that are asked for. An array is aligned to 64
 * bytes, lives as long as the model, and must not be written to. */
bool sg_folder_has(const sg_folder *folder, const char *name);
uint64_t sg_array_length(const sg_folder *folder, const char *name); /* 0 if it is missing */
void *sg_load_array(const sg_folder *folder, const char *name, sg_item_type type, uint64_t count);
#define SG_LOAD(folder, name, type, count) \
    ((type *)sg_load_array(folder, name, SG_ITEM_TYPE((type)0), count))
uint32_t *sg_load_indices(const sg_folder *folder, const char *name, uint64_t count,
                          uint32_t bound);
/* The starts of `count` runs, from 0, and their end. No run is longer than `longest`. */
uint64_t *sg_load_offsets(const sg_folder *folder, const char *name, uint32_t count,
                          uint32_t longest);
double sg_load_scalar(const sg_folder *folder, const char *name, double least, double most);
const char *sg_load_text(const sg_folder *folder, const char *name);

/* A matrix with values. No row names a column twice, but its entries may come in any order. */
sg_sparse sg_load_sparse(const sg_folder *folder, const char *name, uint32_t rows,
                         uint32_t columns);

/* Fails the archive, blaming an array, unless `sound`. Returns its status. */
simgraph_status sg_require_sound(const sg_folder *folder, const char *name, bool sound);

simgraph_status sg_fail_damaged_model(simgraph_context *ctx, const char *cause);

#endif
