/* Speed is timed over intervals, each from one rise of the fraction to a later one, so what comes
 * before the first rise does not count. Only the last two are kept, since a job may do its easy
 * part first, and the faster of them is believed. They lengthen as the work goes on, which steadies
 * the estimate. */
#include "base/pace.h"

#include <math.h>
#include <string.h>

#define SHORTEST_INTERVAL 0.75
#define INTERVAL_SHARE 0.1 /* of the time so far */

bool sg_pace_note(sg_pace *pace, const char *stage, double fraction, double now)
{
    bool is_new = !pace->stage || fraction < pace->fraction || strcmp(stage, pace->stage) != 0;
    if (is_new) *pace = (sg_pace){.stage = stage};
    if (!(fraction > pace->fraction)) return is_new;
    bool first = pace->fraction == 0;
    pace->fraction = fraction;
    double length = now - pace->lap.time;
    if (first) {
        pace->started = now;
    } else {
        if (length < fmax(SHORTEST_INTERVAL, INTERVAL_SHARE * (now - pace->started))) return false;
        pace->speeds[1] = pace->speeds[0];
        pace->speeds[0] = (fraction - pace->lap.fraction) / length;
    }
    pace->lap.time = now;
    pace->lap.fraction = fraction;
    return is_new;
}

double sg_pace_left(const sg_pace *pace)
{
    double speed = fmax(pace->speeds[0], pace->speeds[1]);
    return speed > 0 ? fmax(1 - pace->fraction, 0) / speed : 0;
}
