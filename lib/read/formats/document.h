/* Documents: files in which nodes have ids and attributes, and edges refer to the ids.
 *
 * Nodes and edges may come in any order, and what labels the nodes is known only at the end. So a
 * parser gathers them here, and hands them to the reader all at once. */
#ifndef SG_READ_FORMATS_DOCUMENT_H
#define SG_READ_FORMATS_DOCUMENT_H

#include "read/formats/formats.h"

typedef enum sg_item_kind { SG_NODE, SG_EDGE, SG_SCOPES } sg_item_kind;

/* What a value is to us. One attribute can play several roles, so they travel as bit sets. */
typedef enum sg_attribute_role {
    SG_AS_ID,
    SG_AS_SOURCE,
    SG_AS_TARGET,
    SG_AS_LABEL,
    SG_AS_SPARE_LABEL, /* serves a node that has no label */
    SG_AS_NAME,
    SG_AS_TYPE,
    SG_AS_WEIGHT,
    SG_AS_SPARE_WEIGHT,
    SG_AS_COST,
    SG_AS_BACK_COST, /* of the step from target to source */
    SG_AS_TIME,
    SG_ROLES
} sg_attribute_role;

/* A role's bit has a twin, SG_ROLES places up, which says that the attribute's name matched only in
 * another letter case. Such an attribute gives way to one that matches exactly. */
typedef uint32_t sg_roles;

static inline sg_roles sg_role_bit(sg_attribute_role role)
{
    return 1U << role;
}

/* A node or an edge that is being read. */
typedef struct sg_item {
    sg_item_kind scope;
    sg_edge_kind kind; /* SG_EDGE_KINDS for the document's own, which may be stated later */
    uint64_t line;
    sg_roles present;                        /* with the twins of its values' roles */
    sg_roles stated;                         /* present, and not just by default */
    uint32_t texts[SG_AS_WEIGHT];            /* in the document's `ids` or `texts` */
    double amounts[SG_ROLES - SG_AS_WEIGHT]; /* weights, costs and time */
} sg_item;

typedef struct sg_document {
    sg_reader *reader;
    sg_edge_kind kind;
    bool labels_are_exact; /* so that even an empty one counts */
    bool mirrors_edges;    /* b-a after a-b is the same edge, listed for its other cost */
    bool has_dates;
    sg_item defaults[SG_SCOPES];

    sg_dictionary ids;
    sg_dictionary texts;
    sg_dictionary attributes; /* their names, by scope, for messages */
    sg_roles found;           /* the roles that some attribute has */
    sg_roles exact;           /* those that some attribute has by its exact name */
    struct sg_document_node *nodes;
    uint64_t node_count;
    struct sg_document_edge *edges;
    uint64_t edge_count;
} sg_document;

void sg_document_start(sg_reader *reader, sg_document *document);

/* Unless `status` is a failure, hands everything to the reader. Either way, frees the document.
 * Unless it is NULL, `nodes` receives the node of each id, in the order of their first mention. */
simgraph_status sg_document_finish(simgraph_context *ctx, sg_document *document,
                                   simgraph_status status, simgraph_node **nodes);

/* Finds the roles that the caller's options, or else custom, give to an attribute. */
simgraph_status sg_document_roles(simgraph_context *ctx, sg_document *document, sg_item_kind scope,
                                  sg_span attribute, sg_roles *roles);

/* The role of an edge attribute if it has the `name` that a format gives to weights, and the
 * options allow it. */
sg_roles sg_document_weight_role(sg_document *document, sg_span attribute, const char *name,
                                 sg_attribute_role role);

/* An item with the default values, at the input's present line. */
sg_item sg_document_item(const sg_document *document, sg_item_kind scope);

/* Gives a value to an item, or to one of the document's defaults. */
simgraph_status sg_document_set(simgraph_context *ctx, sg_document *document, sg_item *item,
                                sg_roles roles, sg_span value);

simgraph_status sg_document_add(simgraph_context *ctx, sg_document *document, const sg_item *item);

#endif
