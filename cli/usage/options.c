/* The table of options. A new option is a row here, and a use in its command. */
#include "usage/options.h"

#include "process/fail.h"

enum {
    INFO = 1 << COMMAND_INFO,
    SCORE = 1 << COMMAND_SCORE,
    MATRIX = 1 << COMMAND_MATRIX,
    EVALUATE = 1 << COMMAND_EVALUATE,
    TUNE = 1 << COMMAND_TUNE,
    CLUSTER = 1 << COMMAND_CLUSTER,
    PROJECT = 1 << COMMAND_PROJECT,
    UPDATE = 1 << COMMAND_UPDATE,
    WRITING = 1 << COMMAND_CONVERT | UPDATE,
    RANKING = 1 << COMMAND_SIMILAR | 1 << COMMAND_PREDICT,
    SPLITTING = EVALUATE | TUNE,
    READING = (1 << COMMAND_COUNT) - 1 - (1 << COMMAND_MEASURES),
    MEASURING = READING - INFO - WRITING
};

const option_group option_groups[GROUP_COUNT] = {
    [GROUP_OWN] = {"Options", OPTION_MEASURE, OPTION_WITH},
    [GROUP_READING] = {"Reading options", OPTION_WITH, OPTION_FROM},
    [GROUP_COMMON] = {"Common options", OPTION_FROM, OPTION_COUNT},
};

#define COUNT(least, most) .kind = VALUE_COUNT, .minimum = (least), .maximum = (most)
#define EDITS(its_kind) .kind = (its_kind), .commands = UPDATE, .repeats_in = UPDATE
#define OF_GRAPH .scope = SCOPE_GRAPH_FILE, .commands = READING
#define OF_ANY_FILE .scope = SCOPE_ANY_FILE, .commands = READING

const option_spec option_specs[OPTION_COUNT] = {
    [OPTION_MEASURE] = {"--measure", "MEASURE", "the measure, such as ra or katz:decay=0.1",
                        .letter = "-m", .commands = MEASURING, .repeats_in = EVALUATE | SCORE},
    [OPTION_MODEL] = {"--model", "FILE", "in the place of -m, a model that prepare saved",
                      .kind = VALUE_MODEL_FILE, .commands = MEASURING - SPLITTING},
    [OPTION_LATER_GRAPH] = {"--later-graph", NULL, "apply that model to a graph other than its own",
                            .commands = MEASURING - SPLITTING},
    [OPTION_TOP] = {"--top", "K", "the best K matches of each node (default 10)", .letter = "-k",
                    COUNT(1, UINT32_MAX), .commands = RANKING | CLUSTER},
    [OPTION_BEST] = {"--best", "N", "the best N pairs overall", COUNT(1, UINT64_MAX),
                     .commands = RANKING},
    [OPTION_CUTOFF] = {"--cutoff", "X",
                       "only pairs that score at least as well as X; alone, all of those",
                       .kind = VALUE_NUMBER, .commands = RANKING | PROJECT},
    [OPTION_WORST] = {"--worst", NULL, "rank from the other end", .commands = RANKING},
    [OPTION_NODE] = {"--node", "A", "only this node; give it again for more",
                     .commands = RANKING | MATRIX, .repeats_in = RANKING | MATRIX},
    [OPTION_NODES] = {"--nodes", "FILE", "only the nodes that a file lists, one to a row",
                      .kind = VALUE_LIST_FILE, .commands = RANKING | MATRIX},
    [OPTION_NEWCOMER] = {"--newcomer", "FILE",
                         "rank for a node that is not in the graph, and is linked to the nodes "
                         "that a file lists",
                         .kind = VALUE_LIST_FILE, .commands = RANKING},
    [OPTION_LINKED_TO] = {"--linked-to", "A",
                          "the same, for a newcomer linked to A; give it again for more",
                          .commands = RANKING, .repeats_in = RANKING},
    [OPTION_TARGETS] = {"--targets", "FILE", "only the targets that a file lists",
                        .kind = VALUE_LIST_FILE, .commands = RANKING},
    [OPTION_EXCLUDE] = {"--exclude", "FILE", "none of the targets that a file lists",
                        .kind = VALUE_LIST_FILE, .commands = RANKING},
    [OPTION_SKIP_UNKNOWN] = {"--skip-unknown", NULL,
                             "leave out listed nodes that the graph lacks, and count them",
                             .commands = RANKING | SCORE | MATRIX},
    [OPTION_PAIRS] = {"--pairs", "FILE", "score the pairs that a file lists, one to a row",
                      .kind = VALUE_LIST_FILE, .commands = SCORE},
    [OPTION_THRESHOLD] = {"--threshold", "T",
                          "the least degree that counts as high (default 10 times the mean)",
                          .kind = VALUE_POSITIVE, .commands = INFO},
    [OPTION_CLUSTERS] = {"--clusters", "K", "exactly K clusters; by default the number is found",
                         COUNT(1, UINT32_MAX), .commands = CLUSTER},
    [OPTION_METRIC] =
        {"--metric", "NAME",
         "over all pairs: auc, precision@N, precision@P% or average-precision; for each source: "
         "recall@K, source-precision@K, ndcg@K, map@K, hit-rate@K, mrr, agreement, percentile or "
         "coverage@K; against --negatives: hits@K or mrr",
         .choices =
             "auc precision@10% precision@100 average-precision recall@20 source-precision@20 "
             "ndcg@20 map@20 hit-rate@20 mrr agreement percentile coverage@20 hits@50",
         .commands = SPLITTING, .repeats_in = EVALUATE},
    [OPTION_FOLDS] = {"--folds", "N",
                      "deal the edges into N folds (default 5); with --holdout, draw N times",
                      COUNT(1, UINT32_MAX), .commands = SPLITTING},
    [OPTION_HOLDOUT] = {"--holdout", "SHARE", "hide this share of the edges, such as 0.1 or 10%",
                        .kind = VALUE_SHARE, .commands = SPLITTING},
    [OPTION_LATEST] = {"--latest", "SHARE", "hide this share of the events, from the end of time",
                       .kind = VALUE_SHARE, .commands = SPLITTING},
    [OPTION_LEAVE_OUT] = {"--leave-out", "N",
                          "hide N edges of each source: its latest, or random ones without times",
                          COUNT(1, UINT32_MAX), .commands = SPLITTING},
    [OPTION_HIDE_REVERSE] = {"--hide-reverse", NULL,
                             "with each hidden arc, take its reverse out of training too",
                             .commands = SPLITTING},
    [OPTION_KEEP_CONNECTED] = {"--keep-connected", NULL,
                               "keep each component connected in training", .commands = SPLITTING},
    [OPTION_TEST] = {"--test", "FILE", "train on the graph, and test on the edges of this file",
                     .kind = VALUE_LIST_FILE, .commands = SPLITTING},
    [OPTION_REMOVE_TEST_EDGES] = {"--remove-test-edges", NULL,
                                  "hide the test edges that the graph has, instead of leaving "
                                  "them out of the test",
                                  .commands = SPLITTING},
    [OPTION_NEGATIVES] = {"--negatives", "FILE", "pairs known to be no links, for hits@K and mrr",
                          .kind = VALUE_LIST_FILE, .commands = SPLITTING},
    [OPTION_SCORES] =
        {"--scores", "FILE",
         "also judge another tool's scored pairs or ranked lists; give it again for more",
         .kind = VALUE_LIST_FILE, .commands = EVALUATE, .repeats_in = EVALUATE},
    [OPTION_WRITE_SPLIT] = {"--write-split", "PREFIX",
                            "write PREFIXtrain.tsv and PREFIXtest.tsv for other tools, and stop",
                            .commands = EVALUATE},
    [OPTION_SAMPLE_SOURCES] = {"--sample-sources", "N",
                               "estimate from N random sources in each fold", COUNT(1, UINT32_MAX),
                               .commands = SPLITTING},
    [OPTION_SAMPLE_NEGATIVES] = {"--sample-negatives", "N",
                                 "estimate auc from N random negatives in each fold",
                                 COUNT(1, UINT64_MAX), .commands = SPLITTING},
    [OPTION_SEED] = {"--seed", "S", "the seed of the random choices (default 0)",
                     COUNT(0, UINT64_MAX), .commands = SPLITTING | CLUSTER},
    [OPTION_TRIALS] = {"--trials", NULL, "after the best, list the other values tried",
                       .commands = TUNE},
    [OPTION_PLOT] = {"--plot", "FILE.svg", "also draw the results", .kind = VALUE_OUTPUT_FILE,
                     .commands = SPLITTING | MATRIX},
    [OPTION_ADD] = {"--add", "FILE", "add these edges and nodes; weights add up",
                    EDITS(VALUE_GRAPH_FILE)},
    [OPTION_SET] = {"--set", "FILE", "the same, but replace the edges that are there",
                    EDITS(VALUE_GRAPH_FILE)},
    [OPTION_REMOVE] = {"--remove", "FILE", "remove these edges", EDITS(VALUE_GRAPH_FILE)},
    [OPTION_REMOVE_NODES] = {"--remove-nodes", "FILE", "remove all the edges of these nodes",
                             EDITS(VALUE_LIST_FILE)},

    [OPTION_WITH] = {"--with", "FILE", "add another relation, or a table of display names",
                     .kind = VALUE_GRAPH_FILE, .commands = READING, .repeats_in = READING},
    [OPTION_DIRECTED] = {"--directed", NULL, "edges run from source to target", OF_GRAPH},
    [OPTION_UNDIRECTED] = {"--undirected", NULL, "ignore the direction that the file declares",
                           OF_GRAPH},
    [OPTION_WEIGHT] = {"--weight", "COLUMN", "the column or attribute that holds weights",
                       OF_ANY_FILE},
    [OPTION_UNWEIGHTED] = {"--unweighted", NULL, "ignore the weights that the file declares",
                           OF_GRAPH},
    [OPTION_COUNT_REPEATS] = {"--count-repeats", NULL, "weigh each edge by how often it is listed",
                              OF_GRAPH},
    [OPTION_MIN_WEIGHT] = {"--min-weight", "X", "leave out edges that weigh less than X",
                           .kind = VALUE_NUMBER, OF_GRAPH},
    [OPTION_MIRRORED] = {"--mirrored", "sum|max",
                         "the weight of an undirected pair that is listed both ways",
                         .kind = VALUE_CHOICE, .choices = "sum max", OF_GRAPH},
    [OPTION_COST] = {"--cost", "COLUMN", "the cost of each step, for first-passage-cost", OF_GRAPH},
    [OPTION_TIME] = {"--time", "COLUMN", "the column or attribute that holds times", OF_GRAPH},
    [OPTION_NO_TIME] = {"--no-time", NULL, "ignore the times that the file has", OF_GRAPH},
    [OPTION_COLUMNS] = {"--columns", "A,B",
                        "the source and target columns; one alone for a table of nodes",
                        .kind = VALUE_ONE_OR_TWO, OF_ANY_FILE},
    [OPTION_TYPES] = {"--types", "A,B",
                      "the types of the sources and targets, such as person,movie",
                      .kind = VALUE_ONE_OR_TWO, OF_ANY_FILE},
    [OPTION_TYPE_ATTRIBUTE] = {"--type-attribute", "NAME", "the node attribute that holds types",
                               OF_GRAPH},
    [OPTION_SPLIT] = {"--split", "CHAR", "a cell lists several targets, with this between them",
                      OF_ANY_FILE},
    [OPTION_NAMES] = {"--names", "COLUMN", "the column or attribute that holds display names",
                      OF_GRAPH},
    [OPTION_ENCODING] = {"--encoding", "NAME", "the encoding of the text, if it is not UTF-8",
                         .choices = "latin1 windows-1252 utf-16 shift_jis gb18030", OF_ANY_FILE},
    [OPTION_INPUT_FORMAT] = {"--input-format", "NAME",
                             "table, adjlist, mtx, pajek, gml, metis, graphml, gexf or sgraph",
                             .choices = "table adjlist mtx pajek gml metis graphml gexf sgraph",
                             OF_ANY_FILE},
    [OPTION_HEADER] = {"--header", NULL, "the first row names the columns", OF_ANY_FILE},
    [OPTION_NO_HEADER] = {"--no-header", NULL, "the first row is data", OF_ANY_FILE},
    [OPTION_SKIP] = {"--skip", "N", "pass over the first N lines", COUNT(0, UINT32_MAX),
                     OF_ANY_FILE},
    [OPTION_COMMENTS] = {"--comments", "CHARS", "the characters that start a comment line, or none",
                         .choices = "none", OF_ANY_FILE},
    [OPTION_SEPARATOR] = {"--separator", "TEXT",
                          "the text between cells, such as ; or ::, or tab or space",
                          .choices = "tab space", OF_ANY_FILE},
    [OPTION_DECIMAL] = {"--decimal", "CHAR", "the decimal mark: a point or a comma",
                        .kind = VALUE_CHOICE, .choices = ". ,", OF_ANY_FILE},
    [OPTION_MAP] = {"--map", NULL,
                    "map a snapshot, and any --model, into memory; they must not change meanwhile",
                    OF_GRAPH},

    [OPTION_FROM] = {"--from", "TYPE", .summary = "only sources of this type"},
    [OPTION_TO] = {"--to", "TYPE", .summary = "only targets of this type"},
    [OPTION_OUTPUT] = {"--output", "FILE", "write to a file, which is replaced only on success",
                       .letter = "-o", .kind = VALUE_OUTPUT_FILE},
    [OPTION_FORMAT] = {"--format", "NAME", "tsv, csv or jsonl; by default it follows -o's suffix",
                       .kind = VALUE_CHOICE, .choices = "tsv csv jsonl"},
    [OPTION_THREADS] = {"--threads", "N", "the most threads to use (default: one for each core)",
                        COUNT(1, 1024)},
    [OPTION_MEMORY] = {"--memory", "SIZE", "the most memory to use, such as 500M or 8G",
                       .kind = VALUE_BYTES},
    [OPTION_QUIET] = {"--quiet", NULL, "show only errors and warnings on standard error",
                      .letter = "-q"},
    [OPTION_HELP] = {"--help", NULL, "show help", .letter = "-h"},
    [OPTION_VERSION] = {"--version", NULL, .summary = "show the version"},
};

static const option_id conflicts[][2] = {
    {OPTION_MEASURE, OPTION_MODEL},       {OPTION_TOP, OPTION_BEST},
    {OPTION_NEWCOMER, OPTION_BEST},       {OPTION_NEWCOMER, OPTION_NODE},
    {OPTION_NEWCOMER, OPTION_NODES},      {OPTION_LINKED_TO, OPTION_BEST},
    {OPTION_LINKED_TO, OPTION_NODE},      {OPTION_LINKED_TO, OPTION_NODES},
    {OPTION_TEST, OPTION_FOLDS},          {OPTION_TEST, OPTION_HOLDOUT},
    {OPTION_TEST, OPTION_KEEP_CONNECTED}, {OPTION_SAMPLE_SOURCES, OPTION_SAMPLE_NEGATIVES},
    {OPTION_WRITE_SPLIT, OPTION_PLOT},    {OPTION_WRITE_SPLIT, OPTION_SCORES},
    {OPTION_DIRECTED, OPTION_UNDIRECTED}, {OPTION_TIME, OPTION_NO_TIME},
    {OPTION_HEADER, OPTION_NO_HEADER},
};

bool option_applies(option_id option, command_id command)
{
    unsigned commands = option_specs[option].commands;
    return commands == 0 || (commands >> command & 1);
}

bool option_repeats(option_id option, command_id command)
{
    return !option_specs[option].value || (option_specs[option].repeats_in >> command & 1);
}

bool options_conflict(option_id first, option_id second)
{
    for (size_t i = 0; i < LENGTH(conflicts); i++)
        if ((conflicts[i][0] == first && conflicts[i][1] == second) ||
            (conflicts[i][0] == second && conflicts[i][1] == first))
            return true;
    return false;
}

const char *option_choices(option_id option, command_id command)
{
    if (option == OPTION_FORMAT && 1 << command & WRITING) return "sgraph graphml mtx tsv csv";
    return option_specs[option].choices;
}
