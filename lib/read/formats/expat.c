/* Runs Expat over the input, and keeps the stack of open elements.
 *
 * No outside entity or DTD is ever loaded, as Expat is given no way to fetch one. A DTD inside the
 * file is refused, and with it every entity that could expand. */
#include "read/formats/xml.h"

#ifndef SG_WITHOUT_EXPAT
#include <expat.h>

enum { CHUNK = 1 << 16 };

typedef struct xml_run {
    sg_xml xml;
    XML_Parser parser;
    const char *root;
    sg_xml_open open;
    simgraph_status status;
    sg_xml_element *elements; /* [0] stands for the outside */
    uint32_t depth;
    sg_text_buffer text;
    sg_arena arena; /* Expat's */
} xml_run;

/* Expat's allocator takes no user data, so it finds its run here, only while that run lasts. */
static _Thread_local xml_run *this_run;

static void *resize_for_expat(void *block, size_t size)
{
    return sg_resize(this_run->xml.ctx, &this_run->arena, block, size, 1);
}

static void *allocate_for_expat(size_t size)
{
    return resize_for_expat(NULL, size);
}

static void free_for_expat(void *block)
{
    sg_free(&this_run->arena, block);
}

/* Keeps a handler's failure. Expat may still call a few handlers after it is told to stop. */
static void settle(xml_run *run, simgraph_status status)
{
    run->status = status;
    if (status) XML_StopParser(run->parser, XML_FALSE);
}

static simgraph_status open_element(xml_run *run, const char *name)
{
    sg_xml *xml = &run->xml;
    xml->document.reader->input->line = XML_GetCurrentLineNumber(run->parser);
    if (run->depth == SG_MAX_DEPTH) return sg_fail_deep(xml->ctx);
    const char *colon = strchr(name, ':');
    if (colon) name = colon + 1;
    if (run->depth == 0 && strcmp(name, run->root) != 0)
        return sg_fail_input(xml->ctx, "the root element is <%.80s>, not <%s>", name, run->root);

    const sg_xml_element *parent = &run->elements[run->depth++];
    sg_xml_element *element = &run->elements[run->depth];
    *element = (sg_xml_element){.kind = parent->kind, .item = parent->item};
    if (parent->meaning == SG_XML_IGNORED) return SIMGRAPH_OK;
    simgraph_status status = run->open(xml, name, parent, element);
    if (element->text_roles || element->has_default) run->text.length = 0;
    return status;
}

static simgraph_status close_element(xml_run *run)
{
    sg_xml *xml = &run->xml;
    sg_document *document = &xml->document;
    const sg_xml_element *element = &run->elements[run->depth--];
    const sg_xml_element *parent = &run->elements[run->depth];
    sg_span text = sg_text_span(&run->text);
    if (element->item == &element->own_item)
        return sg_document_add(xml->ctx, document, element->item);
    if (element->text_roles)
        return sg_document_set(xml->ctx, document, element->item, element->text_roles,
                               element->strips_text ? sg_span_strip(text) : text);
    simgraph_status status = SIMGRAPH_OK;
    for (int scope = 0; scope < SG_SCOPES && element->has_default && !status; scope++)
        status = sg_document_set(xml->ctx, document, &document->defaults[scope],
                                 parent->roles[scope], text);
    return status;
}

static void on_start(void *data, const char *name, const char **attributes)
{
    xml_run *run = data;
    run->xml.attributes = attributes;
    if (!run->status) settle(run, open_element(run, name));
}

static void on_end(void *data, const char *name)
{
    (void)name;
    xml_run *run = data;
    if (!run->status) settle(run, close_element(run));
}

static void on_text(void *data, const char *text, int length)
{
    xml_run *run = data;
    const sg_xml_element *element = &run->elements[run->depth];
    if (run->status || (!element->text_roles && !element->has_default)) return;
    settle(run, sg_text_append(run->xml.ctx, &run->xml.document.reader->scratch, &run->text,
                               (sg_span){text, (size_t)length}));
}

static void on_doctype(void *data, const char *name, const char *system_id, const char *public_id,
                       int has_declarations)
{
    (void)name;
    (void)system_id;
    (void)public_id;
    xml_run *run = data;
    if (has_declarations)
        settle(run, sg_fail_input(run->xml.ctx, "a DOCTYPE may not declare entities or anything "
                                                "else; remove the part in square brackets"));
}

static void on_skipped_entity(void *data, const char *name, int is_parameter)
{
    (void)is_parameter;
    xml_run *run = data;
    if (!run->status)
        settle(run,
               sg_fail_input(run->xml.ctx,
                             "&%.80s; is an outside entity, and those are never loaded", name));
}

static simgraph_status explain(const xml_run *run)
{
    run->xml.document.reader->input->line = XML_GetCurrentLineNumber(run->parser);
    if (run->status) return run->status;
    if (run->arena.status) return run->arena.status;
    enum XML_Error error = XML_GetErrorCode(run->parser);
    const char *way_out = "";
    if (error == XML_ERROR_INVALID_TOKEN || error == XML_ERROR_UNKNOWN_ENCODING ||
        error == XML_ERROR_INCORRECT_ENCODING)
        way_out = "; if the text is not UTF-8, name its encoding with " SG_SETTING("encoding");
    if (error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN)
        way_out = "; the file may be cut short";
    return sg_fail_input(run->xml.ctx, "bad XML: %s%s", XML_ErrorString(error), way_out);
}

/* Expat reads an unfinished tag again with each chunk, so chunks grow with it to stay linear. */
static simgraph_status feed(xml_run *run, sg_input *input)
{
    simgraph_context *ctx = run->xml.ctx;
    uint64_t fed = 0;
    uint64_t parsed = 0;
    for (bool is_last = false; !is_last;) {
        if (fed - parsed > SG_MAX_LINE)
            return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT,
                           "a tag or comment is longer than the limit of %d MiB",
                           SG_MAX_LINE >> 20);
        size_t wanted = SG_MAX(CHUNK, SG_MIN(fed - parsed, SG_MAX_LINE / 4));
        simgraph_status status = sg_input_fill(ctx, input, wanted);
        if (status) return status;
        size_t length = SG_MIN(input->available, wanted);
        is_last = input->ended && length == input->available;
        if (XML_Parse(run->parser, input->data, (int)length, is_last) != XML_STATUS_OK)
            return explain(run);
        sg_input_consume(input, length);
        fed += length;
        XML_Index index = XML_GetCurrentByteIndex(run->parser);
        if (index >= 0) parsed = (uint64_t)index;
    }
    return run->xml.has_graph ? SIMGRAPH_OK : sg_fail_input(ctx, "there is no <graph> element");
}

static simgraph_status run_expat(xml_run *run, sg_reader *reader)
{
    static const XML_Memory_Handling_Suite memory = {allocate_for_expat, resize_for_expat,
                                                     free_for_expat};
    run->elements = SG_NEW(run->xml.ctx, &run->arena, sg_xml_element, SG_MAX_DEPTH + 1);
    /* Text that the input has converted is UTF-8, whatever it says of itself. */
    run->parser = XML_ParserCreate_MM(reader->options.encoding ? "UTF-8" : NULL, &memory, NULL);
    if (!run->parser) return SIMGRAPH_ERROR_MEMORY;
    run->elements[0] = (sg_xml_element){.meaning = SG_XML_OUTSIDE, .kind = SG_EDGE_PLAIN};
    XML_SetUserData(run->parser, run);
    XML_SetElementHandler(run->parser, on_start, on_end);
    XML_SetCharacterDataHandler(run->parser, on_text);
    XML_SetStartDoctypeDeclHandler(run->parser, on_doctype);
    XML_SetSkippedEntityHandler(run->parser, on_skipped_entity);
    simgraph_status status = feed(run, reader->input);
    XML_ParserFree(run->parser);
    return status;
}

simgraph_status sg_xml_parse(simgraph_context *ctx, sg_reader *reader, const char *root,
                             sg_xml_open open)
{
    xml_run run = {.xml.ctx = ctx, .root = root, .open = open};
    sg_document_start(reader, &run.xml.document);
    simgraph_status status = sg_check_one_mode(ctx, reader);
    xml_run *outer_run = this_run; /* a progress callback may read another file */
    this_run = &run;
    if (!status) status = run_expat(&run, reader);
    this_run = outer_run;
    sg_arena_free(&run.arena);
    sg_arena_free(&run.xml.keys.arena);
    return sg_document_finish(ctx, &run.xml.document, status, NULL);
}
#else
simgraph_status sg_xml_parse(simgraph_context *ctx, sg_reader *reader, const char *root,
                             sg_xml_open open)
{
    (void)reader;
    (void)open;
    return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                   "this libsimgraph was built without Expat (SIMGRAPH_WITH_EXPAT), so it cannot "
                   "read %s; save the graph in another format",
                   root);
}
#endif
