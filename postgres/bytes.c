/* The library writes to a sink, which cuts its bytes into pieces that are already byteas. */
#include "bytes.h"

#include <lib/stringinfo.h>

/* Far below the 1 GB that a value, or a line of a dump, may take. */
enum { PIECE_SIZE = 8 << 20 };

/* A sink cannot raise an error, so it chains the pieces in memory that it may fail to get. */
typedef struct chained_piece {
    struct chained_piece *previous;
    size_t length;
    char value[VARHDRSZ + PIECE_SIZE]; /* a bytea */
} chained_piece;

static bool append_bytes(void *user, const void *bytes, size_t count)
{
    chained_piece **last = user;
    for (size_t done = 0; done < count;) {
        if (!*last || (*last)->length == PIECE_SIZE) {
            chained_piece *next = palloc_extended(sizeof *next, MCXT_ALLOC_NO_OOM);
            if (!next) return false;
            next->previous = *last;
            next->length = 0;
            *last = next;
        }
        size_t size = Min(count - done, PIECE_SIZE - (*last)->length);
        memcpy((*last)->value + VARHDRSZ + (*last)->length, (const char *)bytes + done, size);
        (*last)->length += size;
        done += size;
    }
    return true;
}

static List *list_pieces(chained_piece *last)
{
    List *pieces = NIL;
    for (; last; last = last->previous) {
        SET_VARSIZE(last->value, VARHDRSZ + last->length);
        pieces = lcons(last->value, pieces);
    }
    return pieces;
}

List *bytes_of_graph(const simgraph_graph *graph)
{
    chained_piece *last = NULL;
    host_check(simgraph_graph_write_to(host_context(), graph, append_bytes, &last, NULL));
    return list_pieces(last);
}

List *bytes_of_model(const simgraph_model *model)
{
    chained_piece *last = NULL;
    HOST_CALL(simgraph_model_prepare(host_context(), model));
    host_check(simgraph_model_write_to(host_context(), model, append_bytes, &last));
    return list_pieces(last);
}

bytea *bytes_join(List *pieces)
{
    StringInfo whole = makeStringInfo();
    appendStringInfoSpaces(whole, VARHDRSZ);
    for (int i = 0; i < list_length(pieces); i++) {
        const bytea *piece = list_nth(pieces, i);
        appendBinaryStringInfo(whole, VARDATA(piece), (int)VARSIZE(piece) - VARHDRSZ);
    }
    SET_VARSIZE(whole->data, whole->len);
    return (bytea *)whole->data;
}

void bytes_read_graph(const bytea *bytes, holder *held)
{
    simgraph_read_options options = {.size = sizeof options, .format = "sgraph"};
    HOST_CALL(simgraph_graph_read_memory(host_context(), VARDATA_ANY(bytes),
                                         VARSIZE_ANY_EXHDR(bytes), &options, &held->graph));
}
