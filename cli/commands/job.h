/* One run of one command: its arguments, library handles and output. Any function here that meets
 * an error ends the process with a message. */
#ifndef CLI_COMMANDS_JOB_H
#define CLI_COMMANDS_JOB_H

#include "output/table.h"
#include "process/fail.h"
#include "usage/arguments.h"

#include <simgraph/advice.h>
#include <simgraph/model.h>

typedef struct job {
    const arguments *line;
    simgraph_context *ctx;
    const char *source_type; /* --from */
    const char *target_type; /* --to */
    simgraph_graph *graph;   /* NULL until `read_graph` */
    simgraph_model *model;   /* NULL until `make_model` */
    const char *measure;
    char advice[SIMGRAPH_ADVICE_SIZE];
    destination out;
    destination plot; /* its name is NULL without --plot */
} job;

/* Sets up the context, checks the names of measures, and opens the outputs. */
void job_start(job *work, const arguments *line);

/* Puts the results in place and frees the handles. */
void job_finish(job *work);

/* Fails with the library's message unless a call succeeded. */
void check(const job *work, simgraph_status status);

/* The message of the latest failure, with each setting named as an option. */
const char *library_error(const job *work);

/* Opens a file that an option leads to, unless the command also reads it. */
destination open_named_output(const arguments *line, option_id option, const char *path);

/* A table in the chosen format, ready for `table_start`. */
table new_table(const job *work);

/* Warns if --weight was given and the measure, by default, has no use for weights. */
void warn_of_ignored_weights(const job *work, const char *measure);

/* Reads the model of --model, or makes that of -m, or else that of the library's advice for these
 * types, which a note names. */
void make_model(job *work, simgraph_job purpose, const char *source_type, const char *target_type);

/* For the commands that write a graph: checks -o before the work, and writes to it afterwards. */
void open_graph_output(job *work);
void write_graph(job *work);

void run_measures(job *work);
void run_info(job *work);
void run_score(job *work);
void run_ranking(job *work);
void run_matrix(job *work);
void run_explain(job *work);
void run_evaluate(job *work);
void run_tune(job *work);
void run_cluster(job *work);
void run_project(job *work);
void run_convert(job *work);
void run_update(job *work);
void run_prepare(job *work);

#endif
