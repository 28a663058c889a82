/* What the programs test_arguments*.c share. */
#ifndef TESTS_HOSTS_ARGUMENTS_H
#define TESTS_HOSTS_ARGUMENTS_H

#include "faults/scenarios.h"
#include "support/support.h"

/* assert_needs(f(N(a), N(b))) calls f(NULL, b) and f(a, NULL), and expects both to be refused. */
#define N(pointer) (is_nulled() ? NULL : (pointer))
#define assert_needs(call) \
    for (nulled = 0, needed = 1; nulled < needed; nulled++) \
    needed = 0, assert_refused(call)
#define assert_refused(call) assert_fails(call, SIMGRAPH_ERROR_ARGUMENT, "")
#define assert_bad_input(call, cause) assert_fails(call, SIMGRAPH_ERROR_INPUT, cause)

static int needed;
static int nulled;

static inline bool is_nulled(void)
{
    return needed++ == nulled;
}

#endif
