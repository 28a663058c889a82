/* The commands, as the parser, --help, the man page and the completions know them. */
#ifndef CLI_USAGE_COMMANDS_H
#define CLI_USAGE_COMMANDS_H

typedef enum command_id {
    COMMAND_MEASURES,
    COMMAND_INFO,
    COMMAND_SCORE,
    COMMAND_SIMILAR,
    COMMAND_PREDICT,
    COMMAND_MATRIX,
    COMMAND_EXPLAIN,
    COMMAND_EVALUATE,
    COMMAND_TUNE,
    COMMAND_CLUSTER,
    COMMAND_PROJECT,
    COMMAND_CONVERT,
    COMMAND_UPDATE,
    COMMAND_PREPARE,
    COMMAND_COUNT
} command_id;

typedef struct command_spec {
    const char *name;
    const char *synopsis;
    const char *summary;
    const char *description;
    const char *examples[4]; /* what follows the command's name, up to a NULL */
    unsigned most_operands;  /* after GRAPH */
} command_spec;

extern const command_spec command_specs[COMMAND_COUNT];

/* Paragraphs about all the commands. */
extern const char about_graphs[];
extern const char about_measures[];
extern const char about_output[];
extern const char about_exit_status[];

#endif
