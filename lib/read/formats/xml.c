/* What the XML dialects share: finding the root, and declared attributes. */
#include "read/formats/xml.h"

static sg_span skip_past(sg_span text, const char *end)
{
    const char *found = memmem(text.text, text.length, end, strlen(end));
    return sg_span_after(text, found ? (size_t)(found - text.text) + strlen(end) : text.length);
}

bool sg_xml_has_root(sg_span start, const char *root)
{
    start = sg_span_strip(start);
    while (sg_span_starts(start, "<?") || sg_span_starts(start, "<!--"))
        start = sg_span_strip(skip_past(start, start.text[1] == '?' ? "?>" : "-->"));
    const char *opening = sg_span_starts(start, "<!DOCTYPE ") ? "<!DOCTYPE " : "<";
    if (!sg_span_starts(start, opening)) return false;
    return sg_span_starts(sg_span_after(start, strlen(opening)), root);
}

const char *sg_xml_attribute(const sg_xml *xml, const char *name)
{
    for (const char *const *pair = xml->attributes; *pair; pair += 2)
        if (strcmp(pair[0], name) == 0) return pair[1];
    return NULL;
}

simgraph_status sg_xml_start_graph(sg_xml *xml, sg_edge_kind kind)
{
    if (xml->has_graph)
        return sg_fail_input(xml->ctx, "a second graph starts here; give each its own file");
    xml->has_graph = true;
    xml->document.kind = kind;
    return SIMGRAPH_OK;
}

static simgraph_status set_from(sg_xml *xml, sg_item *item, sg_attribute_role role,
                                const char *attribute)
{
    const char *value = sg_xml_attribute(xml, attribute);
    if (!value) return SIMGRAPH_OK;
    return sg_document_set(xml->ctx, &xml->document, item, sg_role_bit(role), sg_span_of(value));
}

simgraph_status sg_xml_start_item(sg_xml *xml, sg_item_kind scope, sg_xml_element *element)
{
    sg_item *item = element->item = &element->own_item;
    *item = sg_document_item(&xml->document, scope);
    item->kind = element->kind;
    if (scope == SG_NODE) return set_from(xml, item, SG_AS_ID, "id");
    simgraph_status status = set_from(xml, item, SG_AS_SOURCE, "source");
    return status ? status : set_from(xml, item, SG_AS_TARGET, "target");
}

simgraph_status sg_xml_declare(sg_xml *xml, sg_item_kind scope, const char *id, sg_roles roles)
{
    uint32_t key = 0;
    sg_arena *arena = &xml->keys.arena;
    simgraph_status status =
        sg_dictionary_add(xml->ctx, &xml->keys, (uint8_t)scope, sg_span_of(id), &key);
    if (status) return status;
    xml->key_roles =
        sg_grow(xml->ctx, arena, xml->key_roles, xml->keys.label_capacity, sizeof(sg_roles));
    if (!arena->status) xml->key_roles[key] = roles;
    return arena->status;
}

simgraph_status sg_xml_roles(sg_xml *xml, sg_item_kind scope, const char *id, sg_roles *roles)
{
    uint32_t key = sg_dictionary_find(&xml->keys, (uint8_t)scope, sg_span_of(id));
    if (key == SIMGRAPH_NO_NODE)
        return sg_document_roles(xml->ctx, &xml->document, scope, sg_span_of(id), roles);
    *roles = xml->key_roles[key];
    return SIMGRAPH_OK;
}
