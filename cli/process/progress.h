/* A progress bar on standard error. */
#ifndef CLI_PROCESS_PROGRESS_H
#define CLI_PROCESS_PROGRESS_H

#include <simgraph/context.h>

/* Shows the context's progress, if standard error is a terminal and the work proves long.
 * The library's notices become notes, on a terminal or not. */
void progress_attach(simgraph_context *ctx);

/* Takes the bar off the screen until the next report. A signal handler may call it. */
void progress_clear(void);

#endif
