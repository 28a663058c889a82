/* Each format, read from memory and from a file, and each format that can be written. */
#include "base/context.h"
#include "scenarios.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct sample_file {
    const char *name;
    const char *text;
    simgraph_read_options options;
} sample_file;

static const double two = 2;

static const sample_file samples[] = {
    {"plain.txt", "# a comment\n1 2\n2 3\n3 1\n3 3\n", {0}},
    {"quoted.csv", "source,target,weight\r\n\"a, b\",c,1.5\r\nc,\"d\"\"\",2.5e-1\r\n", {0}},
    {"comma.csv", "source;target;weight\na;b;1,5\nb;c;2,25\n", {0}},
    {"latin.csv", "source,target\ncaf\xe9,th\xe9\n", {.encoding = "latin1"}},
    {"typed.csv",
     "movie,title,genres\n1,One,x|y\n2,Two,y\n",
     {.source_type = "movie",
      .target_type = "genre",
      .source_column = "movie",
      .target_column = "genres",
      .split = "|"}},
    {"sides.csv", "user,item,time\nann,cup,1\nann,jar,2\nbob,cup,3\n", {0}},
    {"counts.txt", "a b\nb a\nb c\n", {.count_repeats = true, .min_weight = &two}},
    {"lists.adjlist", "a b c\nb c\nd\n", {.format = "adjlist"}},
    {"times.gml",
     "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 at 5 ] ]",
     {.time = "at"}},
    {"out.konect", "% bip unweighted\n% 3 2 2\n1 1\n1 2\n2 2\n", {0}},
    {"a.mtx",
     "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 2 0.5\n2 3 1.5\n3 1 2\n",
     {0}},
    {"a.net", "*Vertices 3\n1 \"a b\"\n2 \"c\"\n3 \"d\"\n*Arcs\n1 2 0.5\n*Edges\n2 3 1.5\n", {0}},
    {"a.graph", "3 2 1\n2 4\n1 4 3 5\n2 5\n", {.format = "metis"}},
    {"a.gml",
     "graph [ node [ id 1 label \"a&amp;b\" ] node [ id 2 label \"c\" ]\n"
     "edge [ source 1 target 2 value 0.5 ] ]\n",
     {0}},
    {"a.graphml",
     "<?xml version=\"1.0\"?><graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">"
     "<key id=\"w\" for=\"edge\" attr.name=\"weight\" attr.type=\"double\"/>"
     "<graph edgedefault=\"directed\"><node id=\"a\"/><node id=\"b\"/>"
     "<edge source=\"a\" target=\"b\"><data key=\"w\">0.5</data></edge></graph></graphml>",
     {0}},
    {"a.gexf",
     "<?xml version=\"1.0\"?><gexf xmlns=\"http://gexf.net/1.3\" version=\"1.3\"><graph>"
     "<nodes><node id=\"0\" label=\"a\"/><node id=\"1\" label=\"b\"/></nodes>"
     "<edges><edge source=\"0\" target=\"1\" weight=\"0.5\"/></edges></graph></gexf>",
     {0}},
};

static const char *const written_names[] = {"a.sgraph", "a.graphml", "a.mtx",       "a.tsv",
                                            "a.csv",    "a.tsv.gz",  "a.graphml.gz"};

typedef struct path {
    char text[96];
} path;

/* A file in the working folder that no other process uses. */
static path path_for(const char *name)
{
    path made;
    (void)snprintf(made.text, sizeof made.text, "trial-%ld-%s", (long)getpid(), name);
    return made;
}

static path save(const char *name, const char *text)
{
    path file = path_for(name);
    FILE *stream = fopen(file.text, "wb");
    if (!stream || fputs(text, stream) < 0 || fclose(stream)) abort();
    return file;
}

static void record_and_free(trial *self, simgraph_graph *graph)
{
    record_graph(self, graph);
    record(self, simgraph_graph_origin(graph) != NULL);
    simgraph_graph_free(graph);
}

static void read_sample(trial *self)
{
    const sample_file *sample = self->scenario->data;
    simgraph_read_options options = sample->options;
    options.size = sizeof options;
    path file = save(sample->name, sample->text);
    size_t length = strlen(sample->text);
    simgraph_context *context = self->ctx;
    simgraph_graph *graph = NULL;
    persist(self, simgraph_graph_read(context, file.text, &options, &graph));
    record_and_free(self, graph);
    persist(self, simgraph_graph_read_memory(context, sample->text, length, &options, &graph));
    record_and_free(self, graph);

    simgraph_builder *builder = NULL;
    persist(self, simgraph_builder_new(context, &builder));
    persist(self, simgraph_builder_read_memory(context, builder, sample->text, length, &options));
    persist(self, simgraph_builder_check_ends(context, builder, NULL, NULL));
    persist(self, simgraph_builder_read(context, builder, file.text, &options));
    persist(self, simgraph_builder_finish(context, builder, &graph));
    simgraph_builder_free(builder);
    record_and_free(self, graph);
    unlink(file.text);
}

static void read_lists(trial *self)
{
    path nodes = save("nodes.txt", "n3\nn1\nn3\n");
    path pairs = save("pairs.txt", "n3 n4\nn1 nobody\nn5 n2\n");
    simgraph_read_options options = {.size = sizeof options, .skip_unknown = true};
    simgraph_list *list = NULL;
    persist(self, simgraph_list_read_nodes(self->ctx, graphs.typed, nodes.text, NULL, &list));
    record_bytes(self, simgraph_list_sources(list),
                 simgraph_list_count(list) * sizeof(simgraph_node));
    simgraph_list_free(list);
    persist(self, simgraph_list_read_pairs(self->ctx, graphs.typed, pairs.text, &options, &list));
    record_bytes(self, simgraph_list_targets(list),
                 simgraph_list_count(list) * sizeof(simgraph_node));
    record(self, (double)simgraph_list_skipped(list));
    simgraph_list_free(list);
    unlink(nodes.text);
    unlink(pairs.text);
}

static bool count_bytes(void *user, const void *bytes, size_t count)
{
    (void)bytes;
    *(size_t *)user += count;
    return true;
}

static simgraph_status measure_snapshot(trial *self, const simgraph_graph *graph, size_t *size)
{
    *size = 0;
    return simgraph_graph_write_to(self->ctx, graph, count_bytes, size, NULL);
}

static void write_and_read(trial *self)
{
    static const simgraph_node ends[] = {0, 1, 2, 0};
    static const double weights[] = {0.1, 2.5, 1e-9};
    simgraph_edges edges = {sizeof edges, 3, ends, ends + 1, .weights = weights};
    path file = path_for(self->scenario->data);
    simgraph_graph *plain = NULL;
    persist(self, simgraph_graph_from_edges(self->ctx, &edges, &plain));
    const simgraph_graph *graph = strstr(file.text, "graph") ? graphs.typed : plain;
    size_t size = 0;
    persist(self, measure_snapshot(self, graph, &size));
    record(self, (double)size);
    persist(self, simgraph_graph_write(self->ctx, graph, file.text, NULL));
    simgraph_graph_free(plain);
    simgraph_graph *copy = NULL;
    persist(self, simgraph_graph_read(self->ctx, file.text, NULL, &copy));
    record_and_free(self, copy);
    unlink(file.text);
}

uint32_t file_scenarios(scenario_visitor visit)
{
    uint32_t failures = !visit(&(scenario){"lists of nodes", .run = read_lists});
    for (size_t i = 0; i < SG_LENGTH(samples); i++) {
        scenario subject = {.run = read_sample, .data = &samples[i]};
        (void)snprintf(subject.name, sizeof subject.name, "reading %s", samples[i].name);
        failures += !visit(&subject);
    }
    for (size_t i = 0; i < SG_LENGTH(written_names); i++) {
        scenario subject = {.run = write_and_read, .data = written_names[i]};
        (void)snprintf(subject.name, sizeof subject.name, "writing %s", written_names[i]);
        failures += !visit(&subject);
    }
    return failures;
}

/* Files that are read in several pieces. Each line is two ids, with this text around them. */
typedef struct long_file {
    const char *header;
    const char *before;
    const char *between;
    const char *after;
} long_file;

enum { LONG_FILE_LINES = 6000 };

static const long_file long_files[] = {
    {"", "", "\t", "                      "},
    {"source,target,weight\n", "node ", ",\"node ", "\",0.2500000000"},
    {"%%MatrixMarket matrix coordinate real general\n999 999 6000\n", "", " ",
     " 0.250000000000000"},
};

static void read_long_file(trial *self)
{
    const char *text = self->scenario->data;
    simgraph_read_options options = {sizeof options, .mirrored = SIMGRAPH_MIRRORED_SUM};
    simgraph_graph *graph = NULL;
    persist(self, simgraph_graph_read_memory(self->ctx, text, strlen(text), &options, &graph));
    record_and_free(self, graph);
}

uint32_t crowded_file_scenarios(scenario_visitor visit)
{
    uint32_t failures = 0;
    for (size_t i = 0; i < SG_LENGTH(long_files); i++) {
        const long_file *form = &long_files[i];
        char *text = NULL;
        size_t length = 0;
        FILE *stream = open_memstream(&text, &length);
        if (!stream || fputs(form->header, stream) < 0) abort();
        for (int line = 0; line < LONG_FILE_LINES; line++)
            (void)fprintf(stream, "%s%d%s%d%s\n", form->before, line % 997 + 1, form->between,
                          line * line % 991 + 1, form->after);
        if (fclose(stream)) abort();
        scenario subject = {.run = read_long_file, .data = text, .crowded = true};
        (void)snprintf(subject.name, sizeof subject.name, "reading long file %zu", i);
        failures += !visit(&subject);
        free(text);
    }
    return failures;
}
