#include "trial.h"

#include "base/context.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __GLIBC__
#include <execinfo.h>
#else /* all call stacks then look alike, which matters only to the sweep */
#define backtrace(frames, most) ((void)(frames), 0)
#endif

enum { THREADS = 3, POISON = 0xa5, MOST_FRAMES = 128 };

const char *const fault_names[FAULT_KINDS] = {"no fault",        "allocation", "memory limit",
                                              "progress report", "cancel",     "thread",
                                              "short read",      "failed read"};

static const simgraph_status fault_statuses[FAULT_KINDS] = {
    [FAULT_ALLOCATION] = SIMGRAPH_ERROR_MEMORY,
    [FAULT_LIMIT] = SIMGRAPH_ERROR_MEMORY,
    [FAULT_PROGRESS] = SIMGRAPH_ERROR_CANCELLED,
    [FAULT_CANCEL] = SIMGRAPH_ERROR_CANCELLED,
    [FAULT_READ] = SIMGRAPH_ERROR_IO,
};

static _Thread_local trial *running;

trial *current_trial(void)
{
    return running;
}

/* The linker gives the library these in place of its own. Trials then see the same machine
 * everywhere, and do not read its quotas thousands of times a second. */
uint32_t __wrap_sg_machine_cores(void);
uint64_t __wrap_sg_machine_memory(void);
uint32_t __wrap_sg_workers(const simgraph_context *ctx, double steps);
uint32_t __real_sg_workers(const simgraph_context *ctx, double steps);

uint32_t __wrap_sg_machine_cores(void)
{
    return THREADS;
}

uint64_t __wrap_sg_machine_memory(void)
{
    return UINT32_MAX;
}

uint32_t __wrap_sg_workers(const simgraph_context *ctx, double steps)
{
    return running && running->scenario->crowded ? THREADS : __real_sg_workers(ctx, steps);
}

static void note_problem(trial *self, const char *what, const char *detail)
{
    if (!*self->problem) (void)snprintf(self->problem, sizeof self->problem, "%s%s", what, detail);
}

static void append(numbers *list, double value)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 64;
        double *grown = realloc(list->values, list->capacity * sizeof *grown);
        if (!grown) abort();
        list->values = grown;
    }
    list->values[list->count++] = value;
}

/* Only the frames within the trial count. The hash fits a double exactly. */
static double call_stack_hash(const trial *self)
{
    void *frames[MOST_FRAMES] = {0};
    uint64_t hash = 0;
    for (int depth = backtrace(frames, MOST_FRAMES) - self->outer_frames; depth-- > 0;)
        hash = (hash + (uintptr_t)frames[depth]) * 0x9e3779b97f4a7c15;
    return (double)(hash >> 11);
}

bool fault_strikes(trial *self, fault_kind kind)
{
    if (self->maps_sites) append(&self->sites[kind], call_stack_hash(self));
    bool strikes = self->chances[kind]++ == self->at && self->fault == kind;
    self->armed |= strikes;
    self->struck |= strikes;
    return strikes;
}

static bool on_calling_thread(trial *self)
{
    if (pthread_equal(pthread_self(), self->thread)) return true;
    self->strayed = true;
    return false;
}

static void watch_peak(trial *self)
{
    uint64_t used = self->held - self->context_size;
    numbers *peaks = &self->peaks;
    if (!peaks->count || (double)used > peaks->values[peaks->count - 1]) {
        append(peaks, (double)used);
        if (self->maps_sites) append(&self->sites[FAULT_LIMIT], call_stack_hash(self));
    }
    if (self->fault == FAULT_LIMIT && self->armed && used > self->at)
        note_problem(self, "the memory limit was passed", "");
}

/* New memory is filled with a pattern, so that reading it before writing changes an answer. */
static void *allocate(void *user, void *block, size_t old_size, size_t new_size)
{
    trial *self = user;
    if (!on_calling_thread(self)) return NULL;
    if (new_size == 0) {
        self->held -= old_size;
        free(block);
        return NULL;
    }
    if (fault_strikes(self, FAULT_ALLOCATION)) return NULL;
    if (self->ctx && fault_strikes(self, FAULT_CANCEL)) simgraph_context_cancel(self->ctx);
    char *grown = realloc(block, new_size);
    if (!grown) abort();
    if (new_size > old_size) memset(grown + old_size, POISON, new_size - old_size);
    self->held += new_size - old_size;
    if (self->ctx) watch_peak(self);
    return grown;
}

static bool hear_progress(void *user, const char *stage, double fraction)
{
    trial *self = user;
    if (!on_calling_thread(self)) return true;
    if (!*stage || !(fraction >= 0 && fraction <= 1))
        note_problem(self, "progress outside 0 to 1 in the stage: ", stage);
    return !fault_strikes(self, FAULT_PROGRESS);
}

bool must_repeat(trial *self, simgraph_status status, const char *call)
{
    if (status == SIMGRAPH_OK) {
        if (self->armed && (self->fault == FAULT_PROGRESS || self->fault == FAULT_READ))
            note_problem(self, "the fault was ignored by ", call);
        return false;
    }
    const char *message = simgraph_context_error(self->ctx);
    if (!self->armed || status != fault_statuses[self->fault] || !*message) {
        char what[256];
        (void)snprintf(what, sizeof what, "%.60s... gave status %d%s: ", call, status,
                       self->armed ? "" : " with no fault pending");
        note_problem(self, what, message);
        longjmp(self->escape, 1);
    }
    self->armed = false;
    self->struck = true;
    simgraph_context_set_memory_limit(self->ctx, 0);
    return true;
}

simgraph_status unless_unsupported(trial *self, simgraph_status status)
{
    if (status != SIMGRAPH_ERROR_UNSUPPORTED) return status;
    record(self, status);
    return SIMGRAPH_OK;
}

/* A shared model may keep memory for longer than a trial's allocator lasts. */
static void run_on_shared_model(trial *self)
{
    self->ctx = simgraph_context_new();
    self->scenario->run(self);
    simgraph_context_free(self->ctx);
}

static void run_in_context(trial *self)
{
    self->ctx = simgraph_context_new_with_allocator(allocate, self);
    if (!self->ctx && self->armed) {
        self->armed = false;
        self->ctx = simgraph_context_new_with_allocator(allocate, self);
    }
    self->context_size = self->held;
    persist(self, simgraph_context_set_threads(self->ctx, THREADS));
    persist(self,
            simgraph_context_set_instructions(self->ctx, simgraph_context_instructions(self->ctx)));
    persist(self, simgraph_context_set_progress(self->ctx, hear_progress, self));
    persist(self, simgraph_context_set_portion(self->ctx, 0, 1));
    self->armed = self->fault == FAULT_LIMIT;
    persist(self, simgraph_context_set_memory_limit(self->ctx, self->armed ? self->at : 0));
    self->scenario->run(self);
    simgraph_context_free(self->ctx);
    if (self->held) note_problem(self, "memory leaked", "");
    if (self->strayed) note_problem(self, "a callback ran on another thread", "");
}

void run_trial(trial *self)
{
    self->thread = pthread_self();
    if (self->maps_sites) self->outer_frames = backtrace((void *[MOST_FRAMES]){0}, MOST_FRAMES);
    running = self;
    if (setjmp(self->escape) == 0)
        (self->scenario->model ? run_on_shared_model : run_in_context)(self);
    running = NULL;
}

void free_trial(trial *self)
{
    free(self->answers.values);
    free(self->peaks.values);
    for (fault_kind kind = FAULT_NONE; kind < FAULT_KINDS; kind++)
        free(self->sites[kind].values);
}

/* A global measure that is short of memory may take another route to the same tolerance. */
static bool answers_agree(double a, double b)
{
    return a == b || fabs(a - b) <= 1e-6 * fmin(fabs(a), fabs(b)) + 1e-7;
}

bool trial_agrees(const trial *self, const trial *clean)
{
    const numbers *got = &self->answers;
    const numbers *expected = &clean->answers;
    size_t same = 0;
    while (same < got->count && same < expected->count &&
           answers_agree(got->values[same], expected->values[same]))
        same++;
    if (!*self->problem && same == got->count && same == expected->count) return true;
    (void)fprintf(stderr, "%s (%s %llu): ", self->scenario->name, fault_names[self->fault],
                  (unsigned long long)self->at);
    if (*self->problem)
        (void)fprintf(stderr, "%s\n", self->problem);
    else
        (void)fprintf(stderr, "answer %zu of %zu is %.17g, not %.17g of %zu\n", same, got->count,
                      same < got->count ? got->values[same] : NAN,
                      same < expected->count ? expected->values[same] : NAN, expected->count);
    return false;
}

void record(trial *self, double answer)
{
    append(&self->answers, answer);
}

void record_all(trial *self, uint64_t count, const double *answers)
{
    for (uint64_t i = 0; i < count; i++)
        record(self, answers[i]);
}

/* As a checksum small enough that no two of them agree by tolerance. */
void record_bytes(trial *self, const void *bytes, size_t count)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum = (sum * 257 + ((const unsigned char *)bytes)[i] + 1) % 65521;
    record(self, sum);
}

void record_text(trial *self, const char *text)
{
    record_bytes(self, text, text ? strlen(text) : 0);
}

void record_graph(trial *self, const simgraph_graph *graph)
{
    record(self, (double)simgraph_graph_edge_count(graph));
    record(self, simgraph_graph_is_directed(graph));
    record(self, simgraph_graph_is_weighted(graph));
    record(self, (double)simgraph_graph_dropped(graph, SIMGRAPH_DROPPED_LOOPS));
    record(self, (double)simgraph_graph_dropped(graph, SIMGRAPH_DROPPED_REPEATS));
    for (uint32_t type = 0; type < simgraph_graph_type_count(graph); type++)
        record_text(self, simgraph_graph_type_at(graph, type));
    for (simgraph_node node = 0; node < simgraph_graph_node_count(graph); node++) {
        const simgraph_node *neighbors = NULL;
        const double *weights = NULL;
        uint32_t degree = simgraph_graph_neighbors(graph, node, &neighbors, &weights);
        record_bytes(self, neighbors, degree * sizeof *neighbors);
        record_all(self, weights ? degree : 0, weights);
        record_text(self, simgraph_graph_label(graph, node));
        record_text(self, simgraph_graph_name(graph, node));
        record_text(self, simgraph_graph_type(graph, node));
    }
}
