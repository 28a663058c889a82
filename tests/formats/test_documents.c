/* The formats whose nodes have ids and attributes: GML, GraphML and GEXF. */
#include "formats/helpers.h"

#include <stdlib.h>
#include <string.h>

#define NODES "node [ id 1 label \"a\" kind \"x\" ] node [ id 2 label \"b\" kind \"y\" ] "
#define EDGE(more) "graph [ " NODES "edge [ source 1 target 2 " more " ] ]"

static void gml(void **state)
{
    (void)state;
    static const double zero = 0;
    static const file_case cases[] = {
        {"Creator \"a [ b\"\nVersion 1\n# note\ngraph\n[\n]", "|", {0}},
        {"graph[edge[source 2 target 1]node[id 1]node[id 2]node[id 3]directed 1]",
         "1 2 3 | 2>1",
         {0}},
        {EDGE("graphics [ source 9 weight 3 text \"]\n\" ]"), "a b | a-b", {0}},
        {EDGE("value 2.5"), "a b | a-b:2.5", {0}},
        {EDGE("Weight 3 value 2.5"), "a b | a-b:3", {0}},
        {EDGE("Weight 5 weight 2 WEIGHT 7"), "a b | a-b:2", {0}},
        {EDGE("Weight 5 ] edge [ source 1 target 2 weight 2"), "a b | a-b:3", {0}},
        {EDGE("KM 5 Km 7 km 2"), "a b | a-b:7", {.weight = "Km"}},
        {EDGE("value 2 ] edge [ source 2 target 1 value 2"), "a b | a-b:4", {0}},
        {EDGE("Source 2 TARGET 1 Directed 1 directed \"yes\""), "a b | a-b", {0}},
        {EDGE("at 7 ] edge [ source 2 target 1 at -2.5"), "a b | a-b@-2.5@7", {.time = "at"}},
        {EDGE("\nat \"soon\""), "!line 2: 'soon' is not a time", {.time = "at"}},
        {EDGE(""), "!no edge has the attribute 'at' for --time", {.time = "at"}},
        {EDGE("value -2"), "!--min-weight 0", {0}},
        {EDGE("value -2 ] edge [ source 1 target 2 value 3"), "a b | a-b:3", {.min_weight = &zero}},
        {EDGE("directed 1"), "a b | a>b", {0}},
        {"graph [ directed 1 " NODES
         "node [ id 3 ] edge [ source 1 target 2 ] edge [ source 2 target 3 directed 0 ] ]",
         "a b 3 | a>b b>3 3>b",
         {0}},
        {"graph [ Directed 1 Node \"x\" node [ id 1 ID 2 label a Label c ] node [ Id 1 id 2 ] edge "
         "[ source 1 target 2 ] ]",
         "a 2 | a-2",
         {0}},
        {"graph [ node [ id 1 id 2 ] ]", "!a second 'id'", {0}},
        {EDGE("value \"x\""), "a b | a-b", {.unweighted = true}},
        {EDGE("weight 3 w 4 value 5"), "a b | a-b:4/5", {.weight = "w", .cost = "value"}},
        {EDGE(""), "x:a y:b | a-b", {.type_attribute = "kind"}},
        {EDGE(""), "t:a t:b | a-b", {.source_type = "t"}},
        {EDGE(""), "a=x b=y | a-b", {.names = "kind"}},
        {EDGE(""), "1=a 2=b | 1-2", {.names = "label"}},
        {EDGE(""), "a b | a>b", {.direction = SIMGRAPH_DIRECTION_DIRECTED}},
        {"graph [ node [ id 1 label \"a\" ] node [ id 2 label \"a\" ] ]", "1=a 2=a |", {0}},
        {"graph [ node [ id 1 label \"2\" ] node [ id 2 ] ]", "1=2 2 |", {0}},
        {"graph [ node [ id ann name \"Ann Lee\" ] node [ id b label b ] ]",
         "ann=Ann Lee b |",
         {0}},
        {"graph [ node [ id 1 label \"&quot;&yuml;&#x540D;&#128512;\n#R&D;&#0;&#xd800;&#1z;\" ] ]",
         "\"ÿ名😀\n#R&D;&#0;&#xd800;&#1z; |",
         {0}},
        {EDGE(""), "!no edge has the attribute 'w' for --weight", {.weight = "w"}},
        {EDGE(""), "!they have id, label, kind", {.type_attribute = "sort"}},
        {EDGE(""), "!--type-attribute", {.source_type = "a", .target_type = "b"}},
        {"graph [ " NODES "\nnode [ id 3 ] ]",
         "!line 2: the node '3' has no 'kind'",
         {.type_attribute = "kind"}},
        {EDGE("\nvalue -1"), "!line 2: ", {0}},
        {EDGE("weight 1 weight 2"), "!more than one weight", {0}},
        {"graph [ node [ id 1 ]\nedge [ source 1 target 2 ]\n]",
         "!line 2: the edge's target is '2'",
         {0}},
        {"graph [ node [ id 1 ]\nnode [ id 1 ]\n]", "!line 2: another node", {0}},
        {"graph [ node [ ] ]", "!no id", {0}},
        {"graph [ edge [ source 1 ] ]", "!no target", {0}},
        {"graph [ directed 2 ]", "!not 0 or 1", {0}},
        {"graph [ node 1 ]", "!where a list should", {0}},
        {"graph [ 1 2 ]", "!where a key should", {0}},
        {"graph [ \"a\" ]", "!string has no key", {0}},
        {"graph [ [ ] ]", "!list has no key", {0}},
        {"graph [ x ]", "!no value", {0}},
        {"graph [ ] ]", "!closes no list", {0}},
        {"graph [ ] graph [ ]", "!second graph", {0}},
        {"graph [ node [ id 1 ]", "!ends inside a list", {0}},
        {"graph [ x \"a ]", "!ends inside a string", {0}},
        {"a b", "!not GML", {.format = "gml"}},
        {"graph theory\nset theory\n",
         "graph theory set | graph-theory theory-set",
         {.header = SIMGRAPH_HEADER_ABSENT}},
    };
    check_cases(cases, COUNT(cases));
}

#define GRAPHML(keys, graph) \
    "<graphml>" keys "<graph edgedefault='undirected'>" graph "</graph></graphml>"
#define PAIR "<node id='a'/><node id='b'/>"
#define WEIGHT "<key id='k' for='edge' attr.name='weight'><default>4</default></key>"
#define EDGE_OF(ends, data) "<edge " ends "><data key='k'>2</data>" data "</edge>"
#define A_B "source='a' target='b'"
#define B_A "source='b' target='a'"
#define COST(cost) "<data key='simgraph.cost'>" #cost "</data>"

static void graphml(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"<?xml version='1.0'?>\n<!-- > -->" GRAPHML("", "<edge source='b' target='a'/>" PAIR),
         "a b | a-b",
         {0}},
        {"<graphml><graph edgedefault='directed'>" PAIR
         "<edge source='b' target='a'/></graph></graphml>",
         "a b | b>a",
         {0}},
        {GRAPHML("", PAIR "<node id='c'/><edge source='a' target='b' directed='true'/><edge "
                          "source='b' target='c' directed='0'/>"),
         "a b c | a>b b>c c>b",
         {0}},
        {GRAPHML(WEIGHT, PAIR EDGE_OF(A_B, "") EDGE_OF(B_A, "")), "a b | a-b:4", {0}},
        {GRAPHML(WEIGHT, PAIR EDGE_OF(A_B, "") EDGE_OF(B_A, "")),
         "a b | a-b:2",
         {.mirrored = SIMGRAPH_MIRRORED_MAX}},
        /* Release 1.0 listed an edge both ways to give its two costs. */
        {GRAPHML(WEIGHT "<key id='simgraph.cost'/>",
                 PAIR EDGE_OF(A_B, COST(5)) EDGE_OF(B_A, COST(6))),
         "a b | a-b:2/5",
         {0}},
        {GRAPHML("<key id='j' attr.name='Weight'/>" WEIGHT,
                 PAIR EDGE_OF(A_B, "<data key='j'>heavy</data>")),
         "a b | a-b:2",
         {0}},
        {GRAPHML("<key id='j' attr.name='Weight'><default>9</default></key><key id='k' "
                 "attr.name='weight'/>",
                 PAIR "<edge " A_B "/>"),
         "a b | a-b",
         {0}},
        {GRAPHML(WEIGHT, PAIR "<edge source='a' target='b'/>"), "a b | a-b:4", {0}},
        {GRAPHML(WEIGHT, PAIR "<edge source='a' target='b'><data key='k'>\n 2 </data></edge>"),
         "a b | a-b:2",
         {0}},
        {GRAPHML("<key id='k' attr.name='name'/>", "<data key='k'>G</data><node id='n0'><data "
                                                   "key='k'>R&amp;<![CDATA[<D]]></data></node>"),
         "R&<D |",
         {0}},
        {GRAPHML("<key id='k' for='node' attr.name='kind'><default>x</default></key>",
                 "<node id='a'/><node id='b'><data key='k'>y</data></node>"),
         "x:a y:b |",
         {.type_attribute = "kind"}},
        {GRAPHML(
             "",
             "<node id='n0'><data key='d'><y:Shape><y:NodeLabel>A\n<y:Model/> "
             "</y:NodeLabel><y:NodeLabel>B</y:NodeLabel><node id='x'/></y:Shape></data></node>"),
         "A |",
         {0}},
        {GRAPHML("", "<node id='g'><graph edgedefault='directed'>" PAIR
                     "<edge source='a' target='b'/></graph></node><edge source='g' target='a'/>"),
         "a b g | a>b a>g g>a",
         {0}},
        {"<?xml version='1.0' encoding='ISO-8859-1'?>" GRAPHML("", "<node id='\xe9'/>"),
         "é |",
         {0}},
        {"<?xml version='1.0' encoding='cp1252'?>" GRAPHML("", "<node id='\x80'/>"),
         "€ |",
         {.encoding = "cp1252"}},
        {"<?xml version='1.0' encoding='cp1252'?>" GRAPHML("", ""), "!--encoding", {0}},
        {"<!DOCTYPE graphml SYSTEM 'absent.dtd'>" GRAPHML("", PAIR), "a b |", {0}},
        {"<!DOCTYPE graphml SYSTEM 'absent.dtd'>" GRAPHML("", "&e;"), "!never loaded", {0}},
        {"<!DOCTYPE graphml [<!ENTITY e SYSTEM 'absent.txt'>]>" GRAPHML("", "&e;"),
         "!may not declare",
         {0}},
        {GRAPHML("", "\n<hyperedge/>"), "!line 2: a hyperedge", {0}},
        {GRAPHML("", "<locator/>"), "!another file", {0}},
        {GRAPHML("<graph/>", ""), "!second graph", {0}},
        {GRAPHML("<key/>", ""), "!key has no id", {0}},
        {GRAPHML("", "<node id='a'><data/></node>"), "!data has no key", {0}},
        {GRAPHML("", "<edge directed='yes'/>"), "!not true or false", {0}},
        {"<graphml><graph edgedefault='both'/></graphml>", "!not directed or undirected", {0}},
        {"<graphml/>", "!no <graph>", {0}},
        {"<graphml>\n<graph>", "!line 2: bad XML", {0}},
        {"<html/>", "!root element is <html>", {.format = "graphml"}},
    };
    check_cases(cases, COUNT(cases));
}

#define GEXF(graph, edges) \
    "<gexf><graph " graph "<nodes><node id='1' label='a'><attvalues><attvalue for='0' value='x'/>" \
    "</attvalues></node><node id='2' label='b'/></nodes><edges>" edges "</edges></graph></gexf>"

static void gexf(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {GEXF(">", "<edge source='2' target='1' start='2020-05-06'/>"), "a b | a-b", {0}},
        {GEXF(">", "<edge source='2' target='1' start='2020-05-06'/>"),
         "a b | a-b@2020-05-06",
         {.time = "start"}},
        {GEXF(">",
              "<edge source='2' target='1' weight='2'/><edge source='1' target='2' weight='3'/>"),
         "a b | a-b:5",
         {0}},
        {GEXF("><attributes class='edge'><attribute id='weight' title='Weight'/></attributes>",
              "<edge source='1' target='2' weight='2'><attvalues><attvalue for='weight' "
              "value='3'/></attvalues></edge>"),
         "!more than one weight",
         {0}},
        {GEXF("defaultedgetype='directed'>",
              "<edge source='2' target='1' weight='2'/><edge source='1' target='2'/>"),
         "a b | a>b:1 b>a:2",
         {0}},
        {GEXF("defaultedgetype='directed'>", "<edge source='2' target='1' type='mutual'/>"),
         "a b | a-b",
         {0}},
        {GEXF("><attributes class='node'><attribute id='0' "
              "title='kind'><default>y</default></attribute></attributes>",
              ""),
         "x:a y:b |",
         {.type_attribute = "kind"}},
        {GEXF("><attributes class='edge'><attribute id='0' title='km'/></attributes>",
              "<edge source='1' target='2' weight='2'><attvalues><attvalue id='0' "
              "value='7'/></attvalues></edge>"),
         "a b | a-b:7",
         {.weight = "km"}},
        {"<gexf><graph><nodes><node id='g'><nodes><node "
         "id='a'/></nodes></node></nodes></graph></gexf>",
         "a g |",
         {0}},
        {GEXF(">", "<edge source='1' target='2' weight='2'><attvalues><attvalue for='weight' "
                   "value='3'/></attvalues></edge>"),
         "!more than one weight",
         {0}},
        {GEXF(">", "<edge source='1' target='2' type='sideways'/>"), "!'sideways'", {0}},
        {GEXF(">", "<edge><attvalues><attvalue/></attvalues></edge>"), "!attvalue needs", {0}},
        {GEXF("><attributes class='node'><attribute/></attributes>", ""),
         "!attribute has no id",
         {0}},
    };
    check_cases(cases, COUNT(cases));
}

static void check_limit(const char *start, const char *repeated, size_t length, const char *message)
{
    char *text = malloc(length);
    size_t used = strlen(start);
    size_t period = strlen(repeated);
    memcpy(text, start, used + 1);
    for (size_t i = used; i < length; i++)
        text[i] = repeated[period > 1 ? (i - used) % period : 0];
    simgraph_graph *graph = NULL;
    assert_fails(simgraph_graph_read_memory(ctx, text, length, NULL, &graph), SIMGRAPH_ERROR_LIMIT,
                 message);
    free(text);
}

static void limits(void **state)
{
    (void)state;
    check_limit("graph [", " a [", 10000, "deeper than the limit of 256");
    check_limit("<gexf>", "<a>", 10000, "deeper than the limit of 256");
    check_limit("graph [ node [ id \"", "abc\n", 2 << 20, "a value is longer");
    check_limit("<graphml><graph><node><data key='label'>", "a", 2 << 20, "a value is longer");
    check_limit("<graphml><graph id='", "a", 90 << 20, "longer than the limit of 64 MiB");
    check_limit("%%MatrixMarket matrix coordinate real general\n1 1 0\n", "1", 65 << 20, "line 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gml),
        cmocka_unit_test(graphml),
        cmocka_unit_test(gexf),
        cmocka_unit_test(limits),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
