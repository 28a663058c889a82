/* The structs of the Arrow C data and stream interfaces, whose layout the specification fixes:
 * https://arrow.apache.org/docs/format/CDataInterface.html
 *
 * Whoever receives one calls its `release`, which sets that field to NULL. */
#ifndef SG_EXCHANGE_ARROW_H
#define SG_EXCHANGE_ARROW_H

#include <stdint.h>

struct ArrowSchema {
    const char *format; /* a code for the type; with a dictionary, for that of the indices */
    const char *name;
    const char *metadata;
    int64_t flags;
    int64_t n_children;
    struct ArrowSchema **children;
    struct ArrowSchema *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length;
    int64_t null_count; /* -1 if unknown */
    int64_t offset;     /* in values; that of a table also applies to its columns */
    int64_t n_buffers;
    int64_t n_children;
    const void **buffers; /* the first has a bit set for each value that is not null, or is NULL */
    struct ArrowArray **children;
    struct ArrowArray *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};

/* The two getters return an errno value. An array that is already released ends the stream. */
struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *out);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *out);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};

#endif
