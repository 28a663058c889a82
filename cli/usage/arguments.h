/* A parsed command line. Its strings are those of argv. */
#ifndef CLI_USAGE_ARGUMENTS_H
#define CLI_USAGE_ARGUMENTS_H

#include "usage/options.h"

#include <stddef.h>

/* One use of an option, with its value checked. */
typedef struct argument {
    option_id option;
    const char *text;
    const char *second; /* VALUE_ONE_OR_TWO: the name after the comma, or NULL */
    uint64_t count;     /* VALUE_COUNT and VALUE_BYTES */
    double number;
    const struct argument *file; /* for a reading option, the file that it describes */
} argument;

typedef struct arguments {
    command_id command; /* COMMAND_COUNT if there is none */
    bool help;
    bool version;
    /* In order. The first is GRAPH, which counts as a --with; its text is NULL for `measures`. */
    argument *options;
    size_t option_count;
    const char *operands[2];
    size_t operand_count;
} arguments;

/* Parses the command line, or fails with a usage error. */
arguments parse_arguments(int count, char **words);

/* The first use of an option, and the use that follows another; NULL if there is none. */
const argument *first_use(const arguments *line, option_id option);
const argument *next_use(const arguments *line, const argument *previous);

/* The first use of a reading option on one file, or NULL. */
const argument *use_on_file(const arguments *line, const argument *file, option_id option);

/* An option's value, or else NULL or 0. */
const char *option_text(const arguments *line, option_id option);
uint64_t option_count(const arguments *line, option_id option);
double option_number(const arguments *line, option_id option);

#endif
