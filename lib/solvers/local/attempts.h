/* Trying a local method on many sources, for as long as it pays.
 *
 * On a road map nearly every attempt succeeds. On a social graph nearly none does, and each wastes
 * its budget before the general method takes over. An account keeps that waste to a small share. */
#ifndef SG_SOLVERS_LOCAL_ATTEMPTS_H
#define SG_SOLVERS_LOCAL_ATTEMPTS_H

#include "model/archive.h"

/* What attempts have saved, less what they have wasted. It starts at 0. Threads may share it. */
typedef struct sg_attempt_account {
    _Atomic int64_t balance;
    atomic_bool frozen; /* every list starts from this balance, and leaves it as it is */
} sg_attempt_account;

/* An account is saved once it is frozen, and is loaded so. */
void sg_attempts_save(const sg_folder *folder, const char *name, const sg_attempt_account *account);
void sg_attempts_load(const sg_folder *folder, const char *name, sg_attempt_account *account);

typedef struct sg_attempt {
    bool done;
    double cost; /* as a share of the budget, which is about what the general method takes */
} sg_attempt;

typedef struct sg_attempts {
    sg_attempt_account *account; /* NULL to try every index */
    uint32_t workers;
    const char *stage;
    sg_attempt (*attempt)(void *data, uint32_t worker, uint64_t index); /* in a parallel loop */
    void *data;
} sg_attempts;

/* Whether an attempt is worth making. If not, the caller leaves `count` sources untried. */
bool sg_attempts_pay(sg_attempt_account *account, uint64_t count);

/* Tries the `*count` indices of a list, and leaves there, in order, those that are not done. */
simgraph_status sg_attempt_each(simgraph_context *ctx, sg_attempts how, uint64_t *indices,
                                uint64_t *count);

#endif
