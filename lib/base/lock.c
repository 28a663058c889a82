/* The wait is cut into short spells, with a checkpoint after each. */
#include "base/lock.h"

#include "platform/platform.h"

simgraph_status sg_await_lock(simgraph_context *ctx, pthread_mutex_t *lock)
{
    if (pthread_mutex_trylock(lock) == 0) return SIMGRAPH_OK;
    simgraph_status status = SIMGRAPH_OK;
    while (!status && !sg_lock_briefly(lock))
        status = sg_checkpoint(ctx, "waiting for another thread", 0);
    return status;
}
