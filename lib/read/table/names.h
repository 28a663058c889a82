/* What the names of columns say. Letter case, blanks and punctuation do not matter. */
#ifndef SG_READ_TABLE_NAMES_H
#define SG_READ_TABLE_NAMES_H

#include "graph/span.h"

#define SG_SOURCE_NAMES "source src from"
#define SG_TARGET_NAMES "target tgt trg dst dest destination to"

/* Whether the name is one of a list of lower-case words, which spaces separate. A unit or a data
 * type may follow it, as in "Weight (kg)" and "weight:float". */
bool sg_name_is(sg_span name, const char *words);

/* Whether its last word is "id", as in "user_id" and "movieId". */
bool sg_name_is_id(sg_span name);

typedef enum sg_name_pairing {
    SG_UNPAIRED,
    SG_PAIRED_BY_NUMBER, /* gene1 and gene2, i and j */
    SG_PAIRED_BY_ROLE,   /* sender and recipient, head_id and tail_id */
    SG_PAIRED_AS_ENDS    /* source and target, FromNodeId and ToNodeId */
} sg_name_pairing;

/* How two names, in this order, name the ends of an edge: they are the same but for one word. */
sg_name_pairing sg_pair_names(sg_span source, sg_span target);

#endif
