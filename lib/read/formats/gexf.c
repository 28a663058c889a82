/* GEXF, Gephi's format, in versions 1.0 to 1.3:
 *
 *     <graph defaultedgetype="directed">
 *       <attributes class="node"><attribute id="0" title="kind"/></attributes>
 *       <nodes><node id="1" label="a"><attvalues><attvalue for="0" value="gene"/> ...
 *       <edges><edge source="1" target="2" weight="2"/> ...
 *
 * Hierarchies are flattened, and spells are ignored. */
#include "read/formats/xml.h"

enum { ROOT = SG_XML_OWN, GRAPH, NODE_ATTRIBUTES, EDGE_ATTRIBUTES, ATTRIBUTE, LIST, ITEM, VALUES };

/* Leaves `kind` as it is if the element does not have the attribute. */
static simgraph_status read_kind(sg_xml *xml, const char *attribute, sg_edge_kind *kind)
{
    const char *value = sg_xml_attribute(xml, attribute);
    if (!value) return SIMGRAPH_OK;
    sg_span word = sg_span_of(value);
    if (sg_span_is(word, "directed"))
        *kind = SG_EDGE_ARC;
    else if (sg_span_is(word, "undirected") || sg_span_is(word, "mutual"))
        *kind = SG_EDGE_SYMMETRIC;
    else
        return sg_fail_input(xml->ctx, "%s is '%.80s', not directed, undirected or mutual",
                             attribute, value);
    return SIMGRAPH_OK;
}

static simgraph_status open_attribute(sg_xml *xml, sg_item_kind scope, sg_xml_element *element)
{
    const char *id = sg_xml_attribute(xml, "id");
    const char *title = sg_xml_attribute(xml, "title");
    if (!id) return sg_fail_input(xml->ctx, "the attribute has no id");
    element->meaning = ATTRIBUTE;
    /* Gephi declares an edge's own weight like this, with the title "Weight", if it changes. */
    if (scope == SG_EDGE && strcmp(id, "weight") == 0 && title && sg_span_is(sg_span_of(title), id))
        title = id;
    simgraph_status status = sg_document_roles(
        xml->ctx, &xml->document, scope, sg_span_of(title ? title : id), &element->roles[scope]);
    return status ? status : sg_xml_declare(xml, scope, id, element->roles[scope]);
}

/* Some XML attributes, such as a node's label, serve as any other attribute does. */
static simgraph_status take_attribute(sg_xml *xml, sg_item *item, const char *name)
{
    const char *value = sg_xml_attribute(xml, name);
    if (!value) return SIMGRAPH_OK;
    sg_roles roles = 0;
    simgraph_status status =
        sg_document_roles(xml->ctx, &xml->document, item->scope, sg_span_of(name), &roles);
    return status ? status
                  : sg_document_set(xml->ctx, &xml->document, item, roles, sg_span_of(value));
}

static simgraph_status open_item(sg_xml *xml, sg_item_kind scope, sg_xml_element *element)
{
    static const char *const of_edges[] = {"weight", "start", "timestamp"};
    element->meaning = ITEM;
    simgraph_status status = sg_xml_start_item(xml, scope, element);
    if (status) return status;
    if (scope == SG_NODE) return take_attribute(xml, element->item, "label");
    status = read_kind(xml, "type", &element->item->kind);
    for (size_t i = 0; !status && i < SG_LENGTH(of_edges); i++)
        status = take_attribute(xml, element->item, of_edges[i]);
    return status;
}

static simgraph_status open_value(sg_xml *xml, sg_item *item)
{
    const char *id = sg_xml_attribute(xml, "for");
    if (!id) id = sg_xml_attribute(xml, "id"); /* version 1.0 */
    const char *value = sg_xml_attribute(xml, "value");
    if (!id || !value) return sg_fail_input(xml->ctx, "an attvalue needs 'for' and 'value'");
    sg_roles roles = 0;
    simgraph_status status = sg_xml_roles(xml, item->scope, id, &roles);
    if (status) return status;
    return sg_document_set(xml->ctx, &xml->document, item, roles, sg_span_of(value));
}

/* What an element that only holds others is, inside the graph or an item. */
static int container_meaning(const sg_xml *xml, const char *name, int parent)
{
    if (strcmp(name, "nodes") == 0 || strcmp(name, "edges") == 0) return LIST;
    if (parent == ITEM) return strcmp(name, "attvalues") == 0 ? VALUES : SG_XML_IGNORED;
    const char *applies_to = sg_xml_attribute(xml, "class");
    if (strcmp(name, "attributes") != 0 || !applies_to) return SG_XML_IGNORED;
    if (strcmp(applies_to, "node") == 0) return NODE_ATTRIBUTES;
    return strcmp(applies_to, "edge") == 0 ? EDGE_ATTRIBUTES : SG_XML_IGNORED;
}

static simgraph_status open_graph(sg_xml *xml, sg_xml_element *element)
{
    element->meaning = GRAPH;
    simgraph_status status = read_kind(xml, "defaultedgetype", &element->kind);
    return status ? status : sg_xml_start_graph(xml, element->kind);
}

static simgraph_status open_element(sg_xml *xml, const char *name, const sg_xml_element *parent,
                                    sg_xml_element *element)
{
    switch (parent->meaning) {
    case SG_XML_OUTSIDE:
        element->meaning = ROOT;
        return SIMGRAPH_OK;
    case ROOT:
        return strcmp(name, "graph") == 0 ? open_graph(xml, element) : SIMGRAPH_OK;
    case NODE_ATTRIBUTES:
    case EDGE_ATTRIBUTES:
        if (strcmp(name, "attribute") != 0) return SIMGRAPH_OK;
        return open_attribute(xml, parent->meaning == NODE_ATTRIBUTES ? SG_NODE : SG_EDGE, element);
    case ATTRIBUTE:
        element->has_default = strcmp(name, "default") == 0;
        return SIMGRAPH_OK;
    case LIST:
        if (strcmp(name, "node") == 0) return open_item(xml, SG_NODE, element);
        return strcmp(name, "edge") == 0 ? open_item(xml, SG_EDGE, element) : SIMGRAPH_OK;
    case VALUES:
        return strcmp(name, "attvalue") == 0 ? open_value(xml, element->item) : SIMGRAPH_OK;
    default:
        element->meaning = container_meaning(xml, name, parent->meaning);
        return SIMGRAPH_OK;
    }
}

static bool recognize(sg_span start, const char *extension)
{
    return sg_xml_has_root(start, "gexf") || strcmp(extension, "gexf") == 0;
}

static simgraph_status parse(simgraph_context *ctx, sg_reader *reader)
{
    return sg_xml_parse(ctx, reader, "gexf", open_element);
}

const sg_file_format sg_gexf_format = {.name = "gexf",
                                       .title = "GEXF",
                                       .recognize = recognize,
                                       .parse = parse,
                                       .has_attributes = true};
