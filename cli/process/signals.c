/* The handler tidies up and raises its signal again, so that the shell sees how the command ended
 * and stops a loop around it. It calls only what is safe in a handler. */
#include "process/signals.h"

#include "process/fail.h"
#include "process/progress.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static _Atomic(const char *) unfinished[8]; /* more than any command writes at once */
static _Atomic(simgraph_context *) deferring;
static atomic_int deferred;

static void stop(int number)
{
    simgraph_context *ctx = deferring;
    if (ctx && !atomic_exchange(&deferred, number)) {
        simgraph_context_cancel(ctx);
        return;
    }
    progress_clear();
    remove_unfinished_files();
    signal(number, SIG_DFL);
    raise(number);
}

void handle_signals(void)
{
    static const int stopping[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < LENGTH(stopping); i++) {
        struct sigaction action;
        sigaction(stopping[i], NULL, &action);
        if (action.sa_handler == SIG_IGN) continue; /* as under nohup */
        sigaction(stopping[i], &(struct sigaction){.sa_handler = stop}, NULL);
    }
    /* A closed pipe and a file past its size limit become errors of `write`. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void list_unfinished_file(const char *path)
{
    size_t slot = 0;
    while (slot + 1 < LENGTH(unfinished) && unfinished[slot])
        slot++;
    unfinished[slot] = path;
}

void keep_finished_file(const char *path)
{
    for (size_t i = 0; i < LENGTH(unfinished); i++)
        if (unfinished[i] == path) unfinished[i] = NULL;
}

void remove_unfinished_files(void)
{
    for (size_t i = 0; i < LENGTH(unfinished); i++) {
        const char *path = unfinished[i];
        if (path) unlink(path);
    }
}

void defer_signals(simgraph_context *ctx)
{
    deferring = ctx;
}

void resume_signals(void)
{
    deferring = NULL;
    if (deferred) raise(deferred);
}
