/* GraphML. A <key> declares an attribute, and <data> gives its value for a node or an edge:
 *
 *     <key id="d0" for="edge" attr.name="weight"><default>1</default></key>
 *     <graph edgedefault="directed">
 *       <node id="a"/> <node id="b"/> <edge source="a" target="b"><data key="d0">2</data></edge>
 *
 * Nested graphs are flattened, ports are ignored, and hyperedges are refused. */
#include "read/formats/xml.h"

enum { ROOT = SG_XML_OWN, KEY, GRAPH, ITEM, DRAWING };

/* The keys that we write have roles of their own, unless the options give those to others. */
static sg_roles own_key_roles(sg_xml *xml, sg_item_kind scope, const char *id, sg_roles roles)
{
    const simgraph_read_options *options = &xml->document.reader->options;
    if (scope == SG_EDGE) {
        bool is_cost = strcmp(id, "simgraph.cost") == 0;
        xml->document.mirrors_edges |= is_cost; /* as release 1.0 wrote them */
        if (is_cost && !options->cost) roles |= sg_role_bit(SG_AS_COST);
        if (strcmp(id, "simgraph.back_cost") == 0 && !options->cost)
            roles |= sg_role_bit(SG_AS_BACK_COST);
        if (strcmp(id, "simgraph.time") == 0) roles |= sg_role_bit(SG_AS_TIME);
        return roles;
    }
    if (strcmp(id, "simgraph.label") == 0) xml->document.labels_are_exact = true;
    if (strcmp(id, "simgraph.name") == 0 && !options->names) roles |= sg_role_bit(SG_AS_NAME);
    if (strcmp(id, "simgraph.type") == 0 && !options->type_attribute)
        roles |= sg_role_bit(SG_AS_TYPE);
    return roles;
}

static simgraph_status open_key(sg_xml *xml, sg_xml_element *element)
{
    static const char *const scopes[SG_SCOPES] = {"node", "edge"};
    const char *id = sg_xml_attribute(xml, "id");
    const char *name = sg_xml_attribute(xml, "attr.name");
    const char *applies_to = sg_xml_attribute(xml, "for");
    if (!id) return sg_fail_input(xml->ctx, "the key has no id");
    element->meaning = KEY;
    for (sg_item_kind scope = 0; scope < SG_SCOPES; scope++) {
        if (applies_to && strcmp(applies_to, "all") != 0 && strcmp(applies_to, scopes[scope]) != 0)
            continue;
        sg_roles roles = 0;
        simgraph_status status = sg_document_roles(xml->ctx, &xml->document, scope,
                                                   sg_span_of(name ? name : id), &roles);
        element->roles[scope] = own_key_roles(xml, scope, id, roles);
        if (!status) status = sg_xml_declare(xml, scope, id, element->roles[scope]);
        if (status) return status;
    }
    return SIMGRAPH_OK;
}

static simgraph_status open_graph(sg_xml *xml, bool is_outermost, sg_xml_element *element)
{
    const char *direction = sg_xml_attribute(xml, "edgedefault");
    element->meaning = GRAPH;
    if (direction && strcmp(direction, "directed") == 0)
        element->kind = SG_EDGE_ARC;
    else if (direction && strcmp(direction, "undirected") == 0)
        element->kind = SG_EDGE_SYMMETRIC;
    else if (direction)
        return sg_fail_input(xml->ctx, "edgedefault is '%.80s', not directed or undirected",
                             direction);
    return is_outermost ? sg_xml_start_graph(xml, element->kind) : SIMGRAPH_OK;
}

static simgraph_status open_edge(sg_xml *xml, sg_xml_element *element)
{
    simgraph_status status = sg_xml_start_item(xml, SG_EDGE, element);
    const char *directed = sg_xml_attribute(xml, "directed");
    if (status || !directed) return status;
    sg_span value = sg_span_of(directed);
    if (sg_span_is(value, "true") || sg_span_is(value, "1"))
        element->item->kind = SG_EDGE_ARC;
    else if (sg_span_is(value, "false") || sg_span_is(value, "0"))
        element->item->kind = SG_EDGE_SYMMETRIC;
    else
        return sg_fail_input(xml->ctx, "directed is '%.80s', not true or false", directed);
    return SIMGRAPH_OK;
}

static simgraph_status open_in_graph(sg_xml *xml, const char *name, sg_xml_element *element)
{
    if (strcmp(name, "hyperedge") == 0)
        return sg_fail(xml->ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                       "a hyperedge cannot be read; make it a node that links to its ends");
    if (strcmp(name, "locator") == 0)
        return sg_fail(xml->ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                       "the graph is in another file, which is never loaded; read that one");
    bool is_node = strcmp(name, "node") == 0;
    if (!is_node && strcmp(name, "edge") != 0) return SIMGRAPH_OK;
    element->meaning = ITEM;
    return is_node ? sg_xml_start_item(xml, SG_NODE, element) : open_edge(xml, element);
}

static simgraph_status open_data(sg_xml *xml, sg_xml_element *element)
{
    const char *key = sg_xml_attribute(xml, "key");
    if (!key) return sg_fail_input(xml->ctx, "the data has no key");
    simgraph_status status = sg_xml_roles(xml, element->item->scope, key, &element->text_roles);
    if (element->item->scope == SG_NODE && !element->text_roles) element->meaning = DRAWING;
    return status;
}

/* yEd keeps a node's label deep in the data that draws it. The first one counts. */
static simgraph_status open_in_drawing(sg_xml *xml, const char *name, sg_xml_element *element)
{
    bool is_label = strcmp(name, "NodeLabel") == 0 || strcmp(name, "Label.Text") == 0;
    if (!is_label) element->meaning = DRAWING;
    if (!is_label || element->item->stated & sg_role_bit(SG_AS_LABEL)) return SIMGRAPH_OK;
    element->strips_text = true;
    return sg_document_roles(xml->ctx, &xml->document, SG_NODE, sg_span_of("label"),
                             &element->text_roles);
}

static simgraph_status open_element(sg_xml *xml, const char *name, const sg_xml_element *parent,
                                    sg_xml_element *element)
{
    switch (parent->meaning) {
    case SG_XML_OUTSIDE:
        element->meaning = ROOT;
        return SIMGRAPH_OK;
    case ROOT:
        if (strcmp(name, "key") == 0) return open_key(xml, element);
        return strcmp(name, "graph") == 0 ? open_graph(xml, true, element) : SIMGRAPH_OK;
    case KEY:
        element->has_default =
            strcmp(name, "default") == 0 && (parent->roles[SG_NODE] || parent->roles[SG_EDGE]);
        return SIMGRAPH_OK;
    case GRAPH:
        return open_in_graph(xml, name, element);
    case ITEM:
        if (strcmp(name, "data") == 0) return open_data(xml, element);
        return strcmp(name, "graph") == 0 ? open_graph(xml, false, element) : SIMGRAPH_OK;
    default:
        return open_in_drawing(xml, name, element);
    }
}

static bool recognize(sg_span start, const char *extension)
{
    return sg_xml_has_root(start, "graphml") || strcmp(extension, "graphml") == 0;
}

static simgraph_status parse(simgraph_context *ctx, sg_reader *reader)
{
    return sg_xml_parse(ctx, reader, "graphml", open_element);
}

const sg_file_format sg_graphml_format = {.name = "graphml",
                                          .title = "GraphML",
                                          .recognize = recognize,
                                          .parse = parse,
                                          .has_attributes = true};
