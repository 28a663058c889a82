/* Values are checked before any file is read, so that a slip never costs a long wait. */
#include "usage/values.h"

#include "process/fail.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static uint64_t parse_count(const char *name, const char *text, const option_spec *spec)
{
    char *end = NULL;
    errno = 0;
    uint64_t count = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || count < spec->minimum)
        fail_usage("%s needs a whole number from %" PRIu64 ", not '%s'", name, spec->minimum, text);
    if (errno || count > spec->maximum)
        fail_usage("%s can be %" PRIu64 " at most, not %s", name, spec->maximum, text);
    return count;
}

static double parse_number(const char *name, const char *text, value_kind kind)
{
    char *end = NULL;
    double number = strtod(text, &end);
    bool percent = kind == VALUE_SHARE && strcmp(end, "%") == 0;
    if (end == text || (*end && !percent) || isnan(number))
        fail_usage("%s needs a number, not '%s'", name, text);
    if (percent) number /= 100;
    if (kind == VALUE_POSITIVE && !(number > 0 && isfinite(number)))
        fail_usage("%s needs a finite number above 0, not %s", name, text);
    if (kind == VALUE_SHARE && !(number > 0 && number < 1))
        fail_usage("%s needs a share between 0 and 1, such as 0.1 or 10%%, not %s", name, text);
    return number;
}

/* As in GNU's tools, M and MiB are powers of 1024, and MB is a power of 1000. */
static double unit_bytes(const char *unit)
{
    static const char prefixes[] = "KMGT";
    if (!*unit || strcasecmp(unit, "B") == 0) return 1;
    const char *prefix = strchr(prefixes, toupper((unsigned char)*unit));
    if (!prefix) return 0;
    double power = (double)(prefix - prefixes + 1);
    if (!unit[1] || strcasecmp(unit + 1, "iB") == 0) return pow(1024, power);
    return strcasecmp(unit + 1, "B") == 0 ? pow(1000, power) : 0;
}

static uint64_t parse_bytes(const char *name, const char *text)
{
    char *unit = NULL;
    double bytes = strtod(text, &unit);
    bytes *= unit_bytes(unit + strspn(unit, " "));
    if (!(bytes >= 1 && bytes < 0x1p63))
        fail_usage("%s needs a size such as 500M or 8G, not '%s'", name, text);
    return (uint64_t)bytes;
}

static const char *cut_at_comma(const char *name, char *text)
{
    char *comma = strchr(text, ',');
    if (!comma) return NULL;
    char *second = comma + 1 + strspn(comma + 1, " ");
    if (comma == text || !*second || strchr(second, ','))
        fail_usage("%s needs one name, or two with a comma between, not '%s'", name, text);
    *comma = '\0';
    return second;
}

static void check_choice(const char *name, const char *text, const char *choices)
{
    for (const char *choice = choices; *choice; choice += strspn(choice, " ")) {
        size_t length = strcspn(choice, " ");
        if (length == strlen(text) && memcmp(choice, text, length) == 0) return;
        choice += length;
    }
    fail_usage("%s cannot be '%s'; the choices are: %s", name, text, choices);
}

void parse_value(command_id command, const char *name, char *text, argument *use)
{
    const option_spec *spec = &option_specs[use->option];
    if (!*text) fail_usage("%s needs a value, and this one is empty", name);
    switch (spec->kind) {
    case VALUE_CHOICE:
        check_choice(name, text, option_choices(use->option, command));
        break;
    case VALUE_COUNT:
        use->count = parse_count(name, text, spec);
        break;
    case VALUE_NUMBER:
    case VALUE_POSITIVE:
    case VALUE_SHARE:
        use->number = parse_number(name, text, spec->kind);
        break;
    case VALUE_BYTES:
        use->count = parse_bytes(name, text);
        break;
    case VALUE_ONE_OR_TWO:
        use->second = cut_at_comma(name, text);
        break;
    default:
        break;
    }
}
