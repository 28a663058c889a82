/* Fields: the columns of an Arrow stream, copied into plain arrays of labels or numbers. */
#ifndef SG_EXCHANGE_FIELD_H
#define SG_EXCHANGE_FIELD_H

#include "base/memory.h"
#include "exchange/arrow.h"

typedef enum sg_arrow_kind {
    SG_ARROW_OTHER,
    SG_ARROW_SIGNED,
    SG_ARROW_UNSIGNED,
    SG_ARROW_TEXT,      /* offsets into one buffer */
    SG_ARROW_TEXT_VIEW, /* a short string itself, or where a long one lies */
    SG_ARROW_BOOLEAN,
    SG_ARROW_FLOAT,
    SG_ARROW_DECIMAL,
    SG_ARROW_DATE /* ticks since 1970 */
} sg_arrow_kind;

typedef struct sg_arrow_type {
    sg_arrow_kind kind;
    uint32_t width; /* the bytes of a value, offset or view */
    /* A stored number times `factor`, over `divisor`, is its value, or a date's seconds. */
    double factor;
    double divisor;
} sg_arrow_type;

typedef enum sg_field_use { SG_FIELD_LABELS, SG_FIELD_AMOUNTS, SG_FIELD_TIMES } sg_field_use;

/* Start from {0}, and free it with its arena. */
typedef struct sg_field {
    const char *name; /* for messages */
    int64_t child;    /* which column of a table, or -1 in a stream of one column */
    sg_field_use use;
    sg_arrow_type type;
    sg_arrow_type index_type; /* SG_ARROW_OTHER without a dictionary */
    uint64_t rows_read;

    /* The rows copied so far. Set `count` to 0 to use the arrays again. */
    sg_arena arena;
    uint64_t count;
    uint64_t capacity;
    union {
        double *numbers;
        int64_t *integers;
        uint64_t *offsets;
    };
    char *bytes; /* NULL unless the labels are text */
    uint64_t byte_capacity;
} sg_field;

bool sg_schema_is_table(const struct ArrowSchema *schema);
bool sg_schema_has_column(const struct ArrowSchema *schema, const char *name);

/* Finds a table's column, or takes a stream's only one, and checks that its type suits the use. */
simgraph_status sg_field_open(simgraph_context *ctx, const struct ArrowSchema *schema,
                              const char *name, sg_field_use use, sg_field *field);

/* Appends `count` rows of a batch, from row `first` on. */
simgraph_status sg_field_append(simgraph_context *ctx, sg_field *field,
                                const struct ArrowArray *batch, int64_t first, int64_t count);

#endif
