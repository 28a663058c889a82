/* What each command is called, and what its help says. */
#include "usage/commands.h"

#include <stddef.h>

const char about_graphs[] =
    "GRAPH is a path, or - for standard input: an edge table, Matrix Market, Pajek, GML, METIS, "
    "GraphML, GEXF or a snapshot, gzipped or not. Reading options apply to the file before them. "
    "A COLUMN is a name, or a number from 1. A node is named by its label, or by type:label.";

const char about_measures[] =
    "A MEASURE is a name with any parameters, such as ra or katz:decay=0.1. Without -m, a good "
    "one is chosen and named. 'simgraph measures' lists them all.";

const char about_output[] =
    "Results go to standard output: an aligned table on a terminal, and otherwise TSV with a "
    "header. Scores have 12 significant digits. Standard error gets one line on how the input was "
    "read, and a progress bar on a terminal when work is long.";

const char about_exit_status[] = "0 for success, 1 for a failure, and 2 for wrong usage.";

#define RANKING_SYNOPSIS \
    "GRAPH [-m MEASURE] [-k K | --best N] [--cutoff X] [--node A]... [--nodes FILE]"

const command_spec command_specs[COMMAND_COUNT] = {
    [COMMAND_MEASURES] =
        {
            .name = "measures",
            .synopsis = "[MEASURE]",
            .summary = "list the measures, or the parameters of one",
            .description = "Lists every measure with its definition. Given a measure, lists its "
                           "parameters with their defaults and ranges.",
            .examples = {"", "katz"},
            .most_operands = 1,
        },
    [COMMAND_INFO] =
        {
            .name = "info",
            .synopsis = "GRAPH [--threshold T]",
            .summary = "describe a graph",
            .description = "Counts the nodes, edges, components and dropped edges, and describes "
                           "the degrees on either side of a threshold. The columns are property "
                           "and value.",
            .examples = {"coauthors.csv", "votes.txt.gz --directed --threshold 30"},
        },
    [COMMAND_SCORE] =
        {
            .name = "score",
            .synopsis = "GRAPH [-m MEASURE]... (A B | --pairs FILE)",
            .summary = "score one pair of nodes, or a list of pairs",
            .description =
                "Scores the pairs in the order given. The columns are source, target "
                "and score, then types and display names if the graph has them. With several "
                "measures, each has a column of its own name in the place of score.",
            .examples = {"lesmis.csv -m jaccard Valjean Javert",
                         "roads.mtx -m commute --pairs trips.csv"},
            .most_operands = 2,
        },
    [COMMAND_SIMILAR] =
        {
            .name = "similar",
            .synopsis = RANKING_SYNOPSIS,
            .summary = "find the nodes most like each node",
            .description = "Ranks the matches of each node, or all pairs together, best first. "
                           "Pairs with no evidence are left out. The columns are source, target "
                           "and score, then types and display names if the graph has them.",
            .examples = {"lesmis.csv -m cosine --node Valjean -k 5",
                         "lesmis.csv -m jaccard --cutoff 0.8",
                         "ratings.csv --types person,movie --from movie --to movie"},
        },
    [COMMAND_PREDICT] =
        {
            .name = "predict",
            .synopsis = RANKING_SYNOPSIS,
            .summary = "find missing links, or recommend",
            .description = "As similar, but without the pairs that are already linked. Without -m, "
                           "the measure is auto: it hides some edges, takes the measure that finds "
                           "them best, and says which.",
            .examples = {"lesmis.csv --best 20",
                         "ratings.csv --types person,movie --from person --to movie",
                         "ratings.csv --types person,movie --from person --newcomer seen.txt"},
        },
    [COMMAND_MATRIX] =
        {
            .name = "matrix",
            .synopsis = "GRAPH [-m MEASURE] [--nodes FILE] [--plot FILE.svg]",
            .summary = "score every node against every other",
            .description = "Prints a row and a column for each node, or for those that --nodes "
                           "lists. --from chooses the rows by type, and --to the columns. --plot "
                           "draws a heat map.",
            .examples = {"lesmis.csv -m cosine --plot cosine.svg -o cosine.csv"},
        },
    [COMMAND_EXPLAIN] =
        {
            .name = "explain",
            .synopsis = "GRAPH [-m MEASURE] A B",
            .summary = "show the neighbours or signals behind a score",
            .description = "Lists the neighbours behind a score, largest share first, in the "
                           "columns node and share. For the measure learned it lists the signals, "
                           "in the columns signal, effect and reason.",
            .examples = {"lesmis.csv -m ra Cosette Gavroche"},
            .most_operands = 2,
        },
    [COMMAND_EVALUATE] =
        {
            .name = "evaluate",
            .synopsis = "GRAPH [-m MEASURE]... [--metric NAME]... "
                        "[--folds 5] [--latest SHARE] [--leave-out N] [--test FILE] "
                        "[--scores FILE] [--plot FILE.svg]",
            .summary = "find which measure predicts links best",
            .description = "Hides some edges and scores how well each measure finds them again. "
                           "Without -m, it compares a set that suits the graph, best first. A "
                           "parameter written auto is tuned inside each fold. The columns are "
                           "measure, metric, mean and sd, then a 95% interval, the difference from "
                           "the best measure with its interval, and the ranking that the metric is "
                           "of. --plot draws the figures and their curves.",
            .examples = {"lesmis.csv",
                         "coauthors.csv -m ra -m ra1:threshold=auto --metric precision@10%",
                         "ratings.csv --types user,movie --leave-out 1 --scores als.tsv"},
        },
    [COMMAND_TUNE] =
        {
            .name = "tune",
            .synopsis = "GRAPH [-m MEASURE] [--metric NAME] [--plot FILE.svg]",
            .summary = "find the best parameters of a measure",
            .description = "Tunes the parameters written auto, or else all that are unset, and "
                           "prints a measure string that is ready to use. The columns are "
                           "measure, metric, mean and sd. --plot draws the metric against each "
                           "parameter.",
            .examples = {"coauthors.csv -m ra1 --metric precision@10% --plot threshold.svg"},
        },
    [COMMAND_CLUSTER] =
        {
            .name = "cluster",
            .synopsis = "GRAPH [-m MEASURE] [--clusters K]",
            .summary = "group nodes that are alike",
            .description = "Joins each node to its best matches and divides that graph. The "
                           "columns are node and cluster. Clusters are numbered from 0, largest "
                           "first.",
            .examples = {"football.gml -m cosine --clusters 12",
                         "ratings.csv --types person,movie --from person"},
        },
    [COMMAND_PROJECT] =
        {
            .name = "project",
            .synopsis = "GRAPH [--from TYPE] [-m MEASURE] [--cutoff X]",
            .summary = "link nodes of one type by what they share",
            .description = "Writes the one-mode projection as a weighted edge list that reads "
                           "back in. By default, a weight counts the shared neighbours. The "
                           "columns are source, target and weight.",
            .examples = {"table.csv --columns Name,Genes --split , --types disease,gene "
                         "--from disease"},
        },
    [COMMAND_CONVERT] =
        {
            .name = "convert",
            .synopsis = "GRAPH -o FILE",
            .summary = "save a graph in another format",
            .description = "Writes the graph with its labels and exact weights. The format follows "
                           "the name of the file: .sgraph for a snapshot that opens at once, "
                           ".graphml, .mtx, .tsv or .csv, each with .gz if wanted. --format takes "
                           "the same words.",
            .examples = {"big.txt.gz -o big.sgraph", "people.gml -o - --format csv"},
        },
    [COMMAND_UPDATE] =
        {
            .name = "update",
            .synopsis = "GRAPH [--add FILE] [--remove FILE] -o FILE",
            .summary = "add and remove edges and nodes, and save the graph",
            .description = "Applies the files in the order given, and writes the graph as convert "
                           "does. Nodes keep their order. Each file takes the reading options that "
                           "follow it, and by default has the graph's direction and types.",
            .examples = {"shop.sgraph --add today.csv --remove refunds.csv -o shop.sgraph"},
        },
    [COMMAND_PREPARE] =
        {
            .name = "prepare",
            .synopsis = "GRAPH [-m MEASURE] -o FILE.sgmodel",
            .summary = "do a measure's heavy work or training once, and save it",
            .description = "Saves a model, which any query on the same graph takes with --model in "
                           "the place of -m. Without -m, the measure is that of predict.",
            .examples = {"roads.mtx -m commute -o roads.sgmodel",
                         "ratings.csv --types person,movie --from person -o tastes.sgmodel"},
        },
};
