/* Runs each scenario once cleanly, to list its chances for each kind of fault, and then once for
 * each chance. The linker routes the library's reads and thread starts through this file. */
#include "base/context.h"
#include "scenarios.h"
#include "support/support.h"

#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/types.h>

static uint64_t injected[FAULT_KINDS];

/* Workers start one another, so this count is shared between threads. */
static _Atomic uint64_t threads_started;
static uint64_t threads_allowed = UINT64_MAX;

int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument);
ssize_t __real_read(int descriptor, void *buffer, size_t size);
ssize_t __wrap_read(int descriptor, void *buffer, size_t size);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument)
{
    if (threads_started++ >= threads_allowed) return EAGAIN;
    return __real_pthread_create(thread, attributes, start, argument);
}

ssize_t __wrap_read(int descriptor, void *buffer, size_t size)
{
    trial *self = current_trial();
    if (!self || !self->ctx) return __real_read(descriptor, buffer, size);
    bool fails = fault_strikes(self, FAULT_READ);
    bool is_short = self->fault == FAULT_SHORT_READ;
    self->struck |= is_short;
    if (fails || (is_short && self->chances[FAULT_READ] % 3 == 0)) {
        errno = fails ? EIO : EINTR;
        return -1;
    }
    return __real_read(descriptor, buffer, is_short && size > self->at ? self->at + 1 : size);
}

static bool inject(const trial *clean, fault_kind kind, uint64_t chance)
{
    trial faulty = {.scenario = clean->scenario, .fault = kind, .at = chance};
    if (kind == FAULT_LIMIT) faulty.at = (uint64_t)clean->peaks.values[chance] - 1;
    threads_started = 0;
    threads_allowed = kind == FAULT_THREAD ? chance : UINT64_MAX;
    run_trial(&faulty);
    injected[kind] += faulty.struck || threads_started > threads_allowed;
    threads_allowed = UINT64_MAX;
    bool agrees = trial_agrees(&faulty, clean);
    free_trial(&faulty);
    return agrees;
}

static void *known_sites[FAULT_KINDS];

static int compare_sites(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Whether no scenario has yet met this kind of fault with the same call stack. */
static bool is_new_site(fault_kind kind, double site)
{
    if (tfind(&site, &known_sites[kind], compare_sites)) return false;
    double *kept = malloc(sizeof *kept);
    if (!kept) abort();
    *kept = site;
    return tsearch(kept, &known_sites[kind], compare_sites);
}

/* A thorough sweep takes every chance, apart from limits and cancels, which mostly repeat the
 * paths of the others. For the rest, each call stack is enough once. */
static bool deserves_a_trial(const trial *clean, fault_kind kind, uint64_t chance, bool thorough)
{
    if (kind == FAULT_SHORT_READ || (kind == FAULT_CANCEL && !thorough)) return thorough;
    if (kind == FAULT_THREAD) return chance < 2; /* no worker starts, or just one does */
    return is_new_site(kind, clean->sites[kind].values[chance]) ||
           (thorough && kind != FAULT_LIMIT && kind != FAULT_CANCEL);
}

static bool sweep_chances(const scenario *subject, bool thorough)
{
    enum { SHORT_READ_SIZES = 4, ONE_IN = 64 };
    uint64_t deserving = 0;
    trial clean = {.scenario = subject, .maps_sites = true};
    threads_started = 0;
    run_trial(&clean);
    clean.chances[FAULT_THREAD] = threads_started;
    clean.chances[FAULT_LIMIT] = clean.peaks.count;
    clean.chances[FAULT_SHORT_READ] = clean.chances[FAULT_READ] ? SHORT_READ_SIZES : 0;
    bool sound = trial_agrees(&clean, &clean);
    for (fault_kind kind = FAULT_ALLOCATION; kind < FAULT_KINDS; kind++)
        for (uint64_t chance = 0; chance < clean.chances[kind] && sound; chance++)
            if (deserves_a_trial(&clean, kind, chance, thorough) &&
                (!subject->costly || deserving++ % ONE_IN == 0))
                sound = inject(&clean, kind, chance);
    free_trial(&clean);
    return sound;
}

static bool sweep(const scenario *subject)
{
    return sweep_chances(subject, true);
}

static bool sweep_new_sites(const scenario *subject)
{
    return sweep_chances(subject, false);
}

static void test_graphs(void **state)
{
    (void)state;
    assert_int_equal(graph_scenarios(sweep), 0);
    assert_int_equal(exchange_scenarios(sweep), 0);
    assert_int_equal(edit_scenarios(sweep), 0);
}

static void test_files(void **state)
{
    (void)state;
    assert_int_equal(file_scenarios(sweep), 0);
    assert_true(injected[FAULT_READ] > 0);
}

static void test_queries(void **state)
{
    (void)state;
    assert_int_equal(query_scenarios(sweep), 0);
}

static void test_parameters(void **state)
{
    (void)state;
    assert_int_equal(parameter_scenarios(sweep_new_sites), 0);
}

static void test_saved_models(void **state)
{
    (void)state;
    assert_int_equal(saved_scenarios(sweep_new_sites), 0);
}

static void test_evaluations(void **state)
{
    (void)state;
    assert_int_equal(evaluation_scenarios(sweep), 0);
}

static void test_work_on_several_threads(void **state)
{
    (void)state;
    assert_int_equal(crowded_scenarios(sweep_new_sites), 0);
    assert_true(injected[FAULT_THREAD] > 0);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_graphs),
        cmocka_unit_test(test_files),
        cmocka_unit_test(test_queries),
        cmocka_unit_test(test_parameters),
        cmocka_unit_test(test_saved_models),
        cmocka_unit_test(test_evaluations),
        cmocka_unit_test(test_work_on_several_threads),
    };
    if (argument_count > 1) cmocka_set_test_filter(arguments[1]);
    int failures = cmocka_run_group_tests(tests, open_fixtures, close_fixtures);
    unsigned long long total = 0;
    for (fault_kind kind = FAULT_ALLOCATION; kind < FAULT_KINDS; kind++) {
        printf("%8llu %s\n", (unsigned long long)injected[kind], fault_names[kind]);
        total += injected[kind];
        tdestroy(known_sites[kind], free);
    }
    printf("%8llu faults injected\n", total);
    return failures;
}
