#include "glue.h"

#include <time.h>

bool glue_throttled(void *throttle, const char *stage, double fraction)
{
    const double interval = 0.05;
    glue_throttle *self = throttle;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
    if (now - self->heard_at < interval) return true;
    self->heard_at = now;
    return self->hear(self->user, stage, fraction);
}
