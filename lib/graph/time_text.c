/* Reads and writes times. A date is in ISO 8601's extended format,
 *
 *     YYYY-MM[-DD[Thh:mm[:ss[.fraction]][zone]]]
 *
 * with a zone of Z, ±hh, ±hhmm or ±hh:mm. As databases write them, a space may stand for the T and
 * come before the zone, and the zone may be UTC. The calendar is the Gregorian, in all years. */
#include "graph/time_text.h"

#include <math.h>
#include <simgraph/times.h>
#include <time.h>

enum { MINUTE = 60, HOUR = 3600, DAY = 86400 };

/* Takes one of these characters from the front, or returns 0. */
static char take_one_of(sg_span *rest, const char *marks)
{
    if (!rest->length || !rest->text[0] || !strchr(marks, rest->text[0])) return 0;
    *rest = sg_span_after(*rest, 1);
    return rest->text[-1];
}

/* Takes so many digits from the front, if they spell a number from `low` to `high`. */
static bool take_field(sg_span *rest, size_t digits, int low, int high, int *value)
{
    if (rest->length < digits) return false;
    *value = 0;
    for (size_t i = 0; i < digits; i++) {
        if (!sg_is_digit(rest->text[i])) return false;
        *value = 10 * *value + rest->text[i] - '0';
    }
    *rest = sg_span_after(*rest, digits);
    return *value >= low && *value <= high;
}

/* The days from 1970 to the first of a month, which may be the 13th. Years are counted from March,
 * so that a leap day comes last, and from 400 years earlier, so that none is negative. */
static int days_before(int year, int month)
{
    enum { DAYS_TO_1970 = 719468 + 146097 };
    int years = year + 400 - (month < 3);
    int months = (month + 9) % 12;
    return 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 -
           DAYS_TO_1970;
}

static bool take_zone(sg_span *rest, double *time)
{
    take_one_of(rest, " ");
    char sign = take_one_of(rest, "+-");
    if (!sign) return !rest->length || sg_span_is(*rest, "Z") || sg_span_is(*rest, "UTC");
    int hours;
    int minutes = 0;
    if (!take_field(rest, 2, 0, 23, &hours)) return false;
    if ((take_one_of(rest, ":") || rest->length) && !take_field(rest, 2, 0, 59, &minutes))
        return false;
    *time -= (sign == '+' ? 1 : -1) * (hours * HOUR + minutes * MINUTE);
    return !rest->length;
}

/* Adds the time of day, which is all that is left. */
static bool take_clock(sg_span *rest, double *time)
{
    int hour;
    int minute;
    int second = 0;
    if (!take_field(rest, 2, 0, 24, &hour) || !take_one_of(rest, ":") ||
        !take_field(rest, 2, 0, 59, &minute))
        return false;
    double fraction = 0;
    double scale = 1;
    if (take_one_of(rest, ":")) {
        if (!take_field(rest, 2, 0, 60, &second)) return false; /* 60 is a leap second */
        if (take_one_of(rest, ".,")) {
            for (int digit; take_field(rest, 1, 0, 9, &digit);)
                if (scale < 1e15) {
                    fraction = 10 * fraction + digit;
                    scale *= 10;
                }
            if (scale == 1) return false;
        }
    }
    if (hour == 24 && minute + second + fraction > 0) return false;
    *time += hour * HOUR + minute * MINUTE + second;
    if (!take_zone(rest, time)) return false;
    *time += fraction / scale;
    return true;
}

static bool parse_date(sg_span rest, double *time)
{
    int year;
    int month;
    int day = 1;
    if (!take_field(&rest, 4, 0, 9999, &year) || !take_one_of(&rest, "-") ||
        !take_field(&rest, 2, 1, 12, &month))
        return false;
    int first = days_before(year, month);
    if (rest.length && !(take_one_of(&rest, "-") &&
                         take_field(&rest, 2, 1, days_before(year, month + 1) - first, &day)))
        return false;
    *time = (double)(first + day - 1) * DAY;
    return !rest.length || (take_one_of(&rest, "Tt ") && take_clock(&rest, time));
}

sg_time_form sg_parse_time(const simgraph_context *ctx, sg_span text, double *time)
{
    text = sg_span_trim(text);
    if (text.length > 4 && text.text[4] == '-' && parse_date(text, time)) return SG_TIME_DATE;
    bool is_number = sg_parse_number(ctx, text.text, text.length, time) && isfinite(*time);
    return is_number ? SG_TIME_NUMBER : SG_NOT_A_TIME;
}

simgraph_status sg_fail_time(simgraph_context *ctx, sg_span text)
{
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                   "'%.*s' is not a time; write a number, or a date such as 2024-03-01 or "
                   "2024-03-01T12:30:00",
                   SG_SHOWN(text));
}

/* Writes the shortest date that reads back as the time, if there is one. */
static bool write_date(const simgraph_context *ctx, double time, sg_short_text *date)
{
    if (!(time >= (double)days_before(0, 1) * DAY && time < (double)days_before(10000, 1) * DAY))
        return false;
    time_t seconds = (time_t)floor(time);
    struct tm parts;
    if (!gmtime_r(&seconds, &parts)) return false;
    char *text = date->text;
    size_t used = sg_format(ctx, text, sizeof date->text, "%04d-%02d-%02d", parts.tm_year + 1900,
                            parts.tm_mon + 1, parts.tm_mday);
    if (fmod(time, DAY) == 0) return true;
    for (int decimals = 0; decimals <= 9; decimals += 3) {
        sg_format(ctx, text + used, sizeof date->text - used, "T%02d:%02d:%0*.*fZ", parts.tm_hour,
                  parts.tm_min, decimals ? decimals + 3 : 2, decimals,
                  parts.tm_sec + (time - floor(time)));
        double read;
        if (parse_date(sg_span_of(text), &read) && read == time) return true;
    }
    return false;
}

sg_short_text sg_time_text(const simgraph_context *ctx, double time, bool as_date)
{
    sg_short_text text = {""};
    if (time == SIMGRAPH_NO_TIME || (as_date && write_date(ctx, time, &text))) return text;
    return sg_number_text(ctx, time);
}

simgraph_status simgraph_time_parse(simgraph_context *ctx, const char *text, double *time)
{
    if (!ctx || !text || !time) return sg_fail_null(ctx);
    if (sg_parse_time(ctx, sg_span_of(text), time)) return SIMGRAPH_OK;
    return sg_fail_time(ctx, sg_span_of(text));
}

simgraph_status simgraph_time_format(simgraph_context *ctx, double time, bool as_date, char *text)
{
    if (!ctx || !text) return sg_fail_null(ctx);
    _Static_assert(sizeof(sg_short_text) == SIMGRAPH_TIME_SIZE, "the whole text is copied");
    memcpy(text, sg_time_text(ctx, time, as_date).text, SIMGRAPH_TIME_SIZE);
    return SIMGRAPH_OK;
}
