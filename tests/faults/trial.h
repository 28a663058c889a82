/* A trial runs a scenario once, in a context of its own, and perhaps injects one fault.
 *
 * The call that meets the fault must fail with the right status and a message. It is then repeated
 * on the same handles, and the scenario goes on. At the end nothing may be left allocated, and the
 * answers must be those of a run without the fault. Trials use no cmocka state, so any thread or
 * process can run them. */
#ifndef TESTS_FAULTS_TRIAL_H
#define TESTS_FAULTS_TRIAL_H

#include <pthread.h>
#include <setjmp.h>
#include <simgraph/simgraph.h>

typedef enum fault_kind {
    FAULT_NONE,
    FAULT_ALLOCATION, /* the allocator fails once */
    FAULT_LIMIT,      /* the memory limit is too low for one new peak in use */
    FAULT_PROGRESS,   /* the progress callback says to stop */
    FAULT_CANCEL,     /* a cancel arrives during an allocation, and meets the next checkpoint */
    FAULT_THREAD,     /* from some point on, no thread can start */
    FAULT_SHORT_READ, /* reads return a few bytes at a time, or are interrupted */
    FAULT_READ,       /* one read fails */
    FAULT_KINDS
} fault_kind;

extern const char *const fault_names[FAULT_KINDS];

typedef struct trial trial;

typedef struct scenario {
    char name[128];
    void (*run)(trial *self);
    /* What `run` works on, where it needs them: */
    const simgraph_graph *graph;
    const simgraph_model *model;
    char measure[64];
    const void *data;
    bool crowded; /* every loop uses all the threads, however little work it has */
    bool costly;  /* a run takes so long that the sweep tries only a sample of its chances */
} scenario;

typedef struct numbers {
    double *values;
    size_t count;
    size_t capacity;
} numbers;

struct trial {
    const scenario *scenario;
    fault_kind fault;
    uint64_t at; /* which chance of that kind is taken, from 0; for FAULT_LIMIT, the limit */
    bool maps_sites;

    simgraph_context *ctx;
    uint64_t chances[FAULT_KINDS];
    numbers sites[FAULT_KINDS]; /* with `maps_sites`, a hash of each chance's call stack */
    int outer_frames;
    bool struck;
    bool armed; /* the fault has struck, and no call has failed of it yet */
    numbers answers;
    numbers peaks; /* each new high in the bytes that count against the limit */
    uint64_t held;
    uint64_t context_size;
    pthread_t thread;
    _Atomic bool strayed; /* a callback ran on another thread */
    jmp_buf escape;
    char problem[1400]; /* "" if all went well */
};

/* Runs the trial whose first four fields are set. Free it afterwards. */
void run_trial(trial *self);
void free_trial(trial *self);

/* Whether a trial went well and gave the answers of another. If not, it prints why. */
bool trial_agrees(const trial *self, const trial *clean);

/* For scenarios: makes a call, and makes it again if the injected fault stopped it. */
#define persist(self, call) \
    while (must_repeat(self, call, #call)) \
    continue
bool must_repeat(trial *self, simgraph_status status, const char *call);

/* For a call that some measures lack: takes that refusal as its answer, and as success. */
simgraph_status unless_unsupported(trial *self, simgraph_status status);

void record(trial *self, double answer);
void record_all(trial *self, uint64_t count, const double *answers);
void record_bytes(trial *self, const void *bytes, size_t count);
void record_text(trial *self, const char *text);
void record_graph(trial *self, const simgraph_graph *graph);

/* For the stand-ins of system calls: the trial running on this thread, or NULL. */
trial *current_trial(void);

/* Counts a chance for a fault, and says whether this one is to be taken. */
bool fault_strikes(trial *self, fault_kind kind);

#endif
