/* The one thing that Python cannot do for itself: hear progress without taking the GIL each time.
 */
#ifndef GLUE_H
#define GLUE_H

#include <simgraph/context.h>

/* Passes progress on to `hear` a few times a second. */
typedef struct glue_throttle {
    simgraph_progress hear;
    void *user;
    double heard_at;
} glue_throttle;

bool glue_throttled(void *throttle, const char *stage, double fraction);

#endif
