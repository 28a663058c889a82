/* Starting, joining and waiting.
 *
 * Linux often queues a new thread behind its creator, where it waits for milliseconds while another
 * core is idle. So there a thread starts on any other core, and then takes all of them back. */
#include "platform/platform.h"

#include <signal.h>
#include <time.h>

static void *enter(void *argument)
{
    sg_thread *thread = argument;
#if SG_PLACES_THREADS
    if (CPU_COUNT(&thread->cores)) sched_setaffinity(0, sizeof thread->cores, &thread->cores);
#endif
    atomic_store(&thread->running, true);
    thread->run(thread->data);
    return NULL;
}

static bool start_elsewhere(sg_thread *thread)
{
#if SG_PLACES_THREADS
    cpu_set_t others;
    pthread_attr_t attributes;
    if (sched_getaffinity(0, sizeof others, &others) != 0) return false;
    thread->cores = others;
    CPU_CLR((size_t)sched_getcpu(), &others);
    if (CPU_COUNT(&others) == 0 || pthread_attr_init(&attributes) != 0) return false;
    bool started = pthread_attr_setaffinity_np(&attributes, sizeof others, &others) == 0 &&
                   pthread_create(&thread->handle, &attributes, enter, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
#else
    (void)thread;
    return false;
#endif
}

bool sg_thread_start(sg_thread *thread, void (*run)(void *data), void *data)
{
    *thread = (sg_thread){.run = run, .data = data};
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous); /* the new thread inherits it */
    bool started =
        start_elsewhere(thread) || pthread_create(&thread->handle, NULL, enter, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}

void sg_thread_join(sg_thread *thread)
{
#if SG_PLACES_THREADS
    enum { JOIN_TRIES = 50000 };
    /* If the other cores were too busy to run it, this one is now free. */
    if (!atomic_load(&thread->running) && CPU_COUNT(&thread->cores))
        pthread_setaffinity_np(thread->handle, sizeof thread->cores, &thread->cores);
    /* It is usually about to end, and waking from a sleep would take longer than that. Yielding
     * here would give a whole time slice away on a busy machine. */
    for (int tries = 0; tries < JOIN_TRIES && atomic_load(&thread->running); tries++)
        if (pthread_tryjoin_np(thread->handle, NULL) == 0) return;
#endif
    pthread_join(thread->handle, NULL);
}

bool sg_lock_briefly(pthread_mutex_t *lock)
{
    enum { SECOND = 1000000000, WAIT = SECOND / 20 };
#if SG_LINUX
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + WAIT) / SECOND;
    deadline.tv_nsec = (deadline.tv_nsec + WAIT) % SECOND;
    return pthread_mutex_timedlock(lock, &deadline) == 0;
#else /* macOS has no timed lock */
    for (long pause = WAIT >> 11; pause <= WAIT / 2; pause *= 2) {
        nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
        if (pthread_mutex_trylock(lock) == 0) return true;
    }
    return false;
#endif
}
