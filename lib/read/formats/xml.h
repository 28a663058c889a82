/* XML through Expat, for the two dialects that describe graphs. Both nest nodes and edges in
 * elements; a dialect says what each element is, given its parent. */
#ifndef SG_READ_FORMATS_XML_H
#define SG_READ_FORMATS_XML_H

#include "read/formats/document.h"

/* Dialects number their own elements from SG_XML_OWN. */
enum { SG_XML_IGNORED, SG_XML_OUTSIDE, SG_XML_OWN };

/* An open element. It starts as ignored, with its parent's `item` and `kind`. */
typedef struct sg_xml_element {
    int meaning;
    sg_edge_kind kind; /* of the edges inside it that do not say */
    sg_item *item;     /* the innermost node or edge, or NULL */
    sg_item own_item;
    sg_roles roles[SG_SCOPES]; /* of an attribute that it declares */
    sg_roles text_roles;       /* what its text is to `item` */
    bool has_default;          /* its text is the default of its parent's `roles` */
    bool strips_text;
} sg_xml_element;

typedef struct sg_xml {
    simgraph_context *ctx;
    sg_document document;
    const char *const *attributes; /* of the element that is opening: names and values in turn */
    bool has_graph;
    sg_dictionary keys; /* by scope, the ids of declared attributes */
    sg_roles *key_roles;
} sg_xml;

/* Hears of an element, by its name without a prefix. Nothing inside an ignored one is reported. */
typedef simgraph_status (*sg_xml_open)(sg_xml *xml, const char *name, const sg_xml_element *parent,
                                       sg_xml_element *element);

/* Whether the text starts an XML document with this root. */
bool sg_xml_has_root(sg_span start, const char *root);

/* Reads the whole input. `open` hears first of the root, whose parent is SG_XML_OUTSIDE. */
simgraph_status sg_xml_parse(simgraph_context *ctx, sg_reader *reader, const char *root,
                             sg_xml_open open);

/* The value of an XML attribute of the element that is opening, or NULL. */
const char *sg_xml_attribute(const sg_xml *xml, const char *name);

/* Notes that the outermost graph starts, of which a file may have one. */
simgraph_status sg_xml_start_graph(sg_xml *xml, sg_edge_kind kind);

/* Makes the element a node or an edge, with its id or its ends. It is added when it closes. */
simgraph_status sg_xml_start_item(sg_xml *xml, sg_item_kind scope, sg_xml_element *element);

/* Declares that values marked with `id` have these roles. */
simgraph_status sg_xml_declare(sg_xml *xml, sg_item_kind scope, const char *id, sg_roles roles);

/* The roles of values marked with `id`. An id that was not declared serves as a name. */
simgraph_status sg_xml_roles(sg_xml *xml, sg_item_kind scope, const char *id, sg_roles *roles);

#endif
