/* The options, as the parser, --help, the man page and the completions know them. */
#ifndef CLI_USAGE_OPTIONS_H
#define CLI_USAGE_OPTIONS_H

#include "usage/commands.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum option_id {
    OPTION_MEASURE,
    OPTION_MODEL,
    OPTION_LATER_GRAPH,
    OPTION_TOP,
    OPTION_BEST,
    OPTION_CUTOFF,
    OPTION_WORST,
    OPTION_NODE,
    OPTION_NODES,
    OPTION_NEWCOMER,
    OPTION_LINKED_TO,
    OPTION_TARGETS,
    OPTION_EXCLUDE,
    OPTION_PAIRS,
    OPTION_SKIP_UNKNOWN,
    OPTION_THRESHOLD,
    OPTION_CLUSTERS,
    OPTION_METRIC,
    OPTION_FOLDS,
    OPTION_HOLDOUT,
    OPTION_LATEST,
    OPTION_LEAVE_OUT,
    OPTION_HIDE_REVERSE,
    OPTION_KEEP_CONNECTED,
    OPTION_TEST,
    OPTION_REMOVE_TEST_EDGES,
    OPTION_NEGATIVES,
    OPTION_SCORES,
    OPTION_WRITE_SPLIT,
    OPTION_SAMPLE_SOURCES,
    OPTION_SAMPLE_NEGATIVES,
    OPTION_SEED,
    OPTION_TRIALS,
    OPTION_PLOT,
    OPTION_ADD,
    OPTION_SET,
    OPTION_REMOVE,
    OPTION_REMOVE_NODES,

    OPTION_WITH,
    OPTION_DIRECTED,
    OPTION_UNDIRECTED,
    OPTION_WEIGHT,
    OPTION_UNWEIGHTED,
    OPTION_COUNT_REPEATS,
    OPTION_MIN_WEIGHT,
    OPTION_MIRRORED,
    OPTION_COST,
    OPTION_TIME,
    OPTION_NO_TIME,
    OPTION_COLUMNS,
    OPTION_TYPES,
    OPTION_TYPE_ATTRIBUTE,
    OPTION_SPLIT,
    OPTION_NAMES,
    OPTION_ENCODING,
    OPTION_INPUT_FORMAT,
    OPTION_HEADER,
    OPTION_NO_HEADER,
    OPTION_SKIP,
    OPTION_COMMENTS,
    OPTION_SEPARATOR,
    OPTION_DECIMAL,
    OPTION_MAP,

    OPTION_FROM,
    OPTION_TO,
    OPTION_OUTPUT,
    OPTION_FORMAT,
    OPTION_THREADS,
    OPTION_MEMORY,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} option_id;

/* The options fall in three runs, which help lists apart. */
typedef struct option_group {
    const char *title;
    option_id first;
    option_id end;
} option_group;

enum { GROUP_OWN, GROUP_READING, GROUP_COMMON, GROUP_COUNT };
extern const option_group option_groups[GROUP_COUNT];

typedef enum value_kind {
    VALUE_TEXT,   /* or none, if the option has no `value` */
    VALUE_CHOICE, /* one of `choices` */
    VALUE_COUNT,  /* a whole number from `minimum` to `maximum` */
    VALUE_NUMBER,
    VALUE_POSITIVE,
    VALUE_SHARE, /* above 0 and below 1 */
    VALUE_BYTES,
    VALUE_ONE_OR_TWO, /* names, with a comma between */
    VALUE_GRAPH_FILE, /* this and those below are paths */
    VALUE_LIST_FILE,
    VALUE_MODEL_FILE,
    VALUE_OUTPUT_FILE
} value_kind;

/* What an option describes: the whole job, the graph file before it, or any file before it. */
typedef enum option_scope { SCOPE_JOB, SCOPE_GRAPH_FILE, SCOPE_ANY_FILE } option_scope;

typedef struct option_spec {
    const char *name;  /* with its two dashes */
    const char *value; /* the word for its value in help; NULL for a flag */
    const char *summary;
    const char *letter;  /* its short name, with the dash */
    const char *choices; /* separated by spaces; for VALUE_TEXT, only what completion offers */
    uint64_t minimum;
    uint64_t maximum;
    value_kind kind;
    option_scope scope;
    unsigned commands;   /* a bit for each command that takes it; 0 for all */
    unsigned repeats_in; /* and for each that takes it more than once */
} option_spec;

extern const option_spec option_specs[OPTION_COUNT];

bool option_applies(option_id option, command_id command);
bool option_repeats(option_id option, command_id command);
bool options_conflict(option_id first, option_id second);

/* The words that an option takes in a command, separated by spaces, or NULL. */
const char *option_choices(option_id option, command_id command);

#endif
