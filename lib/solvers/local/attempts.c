/* The account is read only between batches, so which sources are tried does not depend on timing.
 * Batches start small, and double. A long list may overdraw a little more than a short one, and
 * each source that goes untried earns that little, so that attempts begin again now and then. */
#include "solvers/local/attempts.h"

#include "base/parallel.h"

#define DONE UINT64_MAX

/* The account counts in these parts of a budget. */
enum { BUDGET = 1024, UNTRIED = BUDGET / 64, OVERDRAFT = 2 * BUDGET, MOST_SAVED = 64 * BUDGET };
enum { FIRST_BATCH = 8, LARGEST_BATCH = 4096, GRAINS_PER_WORKER = 16 };

typedef struct attempt_batch {
    sg_attempts how;
    uint64_t *indices;
    _Atomic int64_t gain;
} attempt_batch;

static void deposit(sg_attempt_account *account, int64_t gain, int64_t most)
{
    if (atomic_load(&account->frozen)) return;
    if (atomic_fetch_add(&account->balance, gain) + gain > most)
        atomic_store(&account->balance, most);
}

void sg_attempts_save(const sg_folder *folder, const char *name, const sg_attempt_account *account)
{
    sg_save_scalar(folder, name, (double)atomic_load(&account->balance) / BUDGET);
}

void sg_attempts_load(const sg_folder *folder, const char *name, sg_attempt_account *account)
{
    atomic_store(&account->balance, (int64_t)(BUDGET * sg_load_scalar(folder, name, -1e12, 1e12)));
    atomic_store(&account->frozen, true);
}

bool sg_attempts_pay(sg_attempt_account *account, uint64_t count)
{
    if (!account || atomic_load(&account->balance) > -OVERDRAFT - (int64_t)count * UNTRIED)
        return true;
    deposit(account, (int64_t)count * UNTRIED, 0);
    return false;
}

static void attempt_range(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    attempt_batch *batch = data;
    int64_t gain = 0;
    for (uint64_t i = begin; i < end; i++) {
        sg_attempt made = batch->how.attempt(batch->how.data, worker, batch->indices[i]);
        gain += (int64_t)(BUDGET * (made.done - made.cost));
        if (made.done) batch->indices[i] = DONE;
    }
    atomic_fetch_add(&batch->gain, gain);
}

simgraph_status sg_attempt_each(simgraph_context *ctx, sg_attempts how, uint64_t *indices,
                                uint64_t *count)
{
    simgraph_status status = SIMGRAPH_OK;
    sg_attempt_account own = {how.account ? atomic_load(&how.account->balance) : 0, false};
    if (how.account && atomic_load(&how.account->frozen)) how.account = &own;
    uint64_t size = how.account ? FIRST_BATCH : LARGEST_BATCH;
    for (uint64_t first = 0;
         first < *count && !status && sg_attempts_pay(how.account, *count - first);
         first += size, size = SG_MIN(2 * size, LARGEST_BATCH)) {
        attempt_batch batch = {how, indices + first, 0};
        uint64_t length = SG_MIN(size, *count - first);
        status = sg_checkpoint(ctx, how.stage, (double)first / (double)*count);
        if (status) break;
        status = sg_parallel_for(
            ctx, (sg_loop){.count = length,
                           .grain = SG_MIN(length / how.workers / GRAINS_PER_WORKER, 16),
                           .workers = how.workers,
                           .body = attempt_range,
                           .data = &batch});
        if (how.account) deposit(how.account, batch.gain, MOST_SAVED);
    }
    uint64_t kept = 0;
    for (uint64_t i = 0; i < *count; i++)
        if (indices[i] != DONE) indices[kept++] = indices[i];
    *count = kept;
    return status;
}
