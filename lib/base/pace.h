/* The time that some work still needs, from the speed at which it has lately gone. */
#ifndef SG_BASE_PACE_H
#define SG_BASE_PACE_H

#include <stdbool.h>

/* Times are in seconds. */
typedef struct sg_pace {
    const char *stage; /* NULL before the first report */
    double fraction;
    double started; /* when the fraction first rose */
    struct {
        double time;
        double fraction;
    } lap;            /* the start of the interval that is being timed */
    double speeds[2]; /* over the last interval and the one before it; 0 until they have ended */
} sg_pace;

/* Takes in a report. Another stage or a lower fraction starts new work, and returns true. */
bool sg_pace_note(sg_pace *pace, const char *stage, double fraction, double now);

/* The seconds left, or 0 if they are not known yet. */
double sg_pace_left(const sg_pace *pace);

/* Whether the estimate rests on two intervals, so that one stall cannot have made it. */
static inline bool sg_pace_is_steady(const sg_pace *pace)
{
    return pace->speeds[1] > 0;
}

#endif
