/* The bar appears after half a second, and is redrawn in place ten times a second at most. */
#include "process/progress.h"

#include "process/fail.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define ERASE_TO_END "\033[K"

static const double FIRST_DELAY = 0.5;
static const double REDRAW_DELAY = 0.1;

static bool on_terminal;
static double next_draw;
static atomic_bool on_screen;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void draw(const char *summary, double fraction)
{
    char bar[] = "--------------------";
    fraction = fraction > 0 ? MIN(fraction, 1) : 0;
    memset(bar, '#', (size_t)(fraction * (double)strlen(bar)));
    char line[192];
    snprintf(line, sizeof line, "%3d%% [%s] %s", (int)(fraction * 100), bar, summary);

    struct winsize window = {0}; /* a line that wraps could not be erased */
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    on_screen = true;
    fprintf(stderr, "\r%.*s" ERASE_TO_END, window.ws_col ? window.ws_col - 1 : 79, line);
}

static bool hear_library(void *ctx, const char *stage, double fraction)
{
    (void)stage;
    (void)fraction;
    if (seconds_now() < next_draw) return true;
    next_draw = seconds_now() + REDRAW_DELAY;
    const simgraph_outlook *outlook = simgraph_context_outlook(ctx);
    if (outlook->notice) note("%s", outlook->notice);
    if (on_terminal) draw(outlook->summary, outlook->fraction);
    return true;
}

void progress_attach(simgraph_context *ctx)
{
    on_terminal = isatty(STDERR_FILENO);
    next_draw = seconds_now() + FIRST_DELAY;
    simgraph_context_set_progress(ctx, hear_library, ctx);
}

void progress_clear(void)
{
    static const char erase[] = "\r" ERASE_TO_END;
    if (!atomic_exchange(&on_screen, false)) return;
    ssize_t ignored = write(STDERR_FILENO, erase, sizeof erase - 1);
    (void)ignored;
}
