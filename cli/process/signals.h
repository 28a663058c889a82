/* Ctrl-C and its kin end the command at once, and leave no unfinished file behind. */
#ifndef CLI_PROCESS_SIGNALS_H
#define CLI_PROCESS_SIGNALS_H

#include <simgraph/context.h>

void handle_signals(void);

/* The file is removed if the command ends before `keep_finished_file`. */
void list_unfinished_file(const char *path);
void keep_finished_file(const char *path);
void remove_unfinished_files(void);

/* Between these calls a signal only cancels the context's work, so that the library can remove a
 * file of its own. The signal then takes effect. */
void defer_signals(simgraph_context *ctx);
void resume_signals(void);

#endif
