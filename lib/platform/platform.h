/* All that differs between operating systems. Each call has a plain POSIX form, and some have a
 * better one for Linux. Defining SG_PLAIN_POSIX chooses the plain ones there too, to test them. */
#ifndef SG_PLATFORM_PLATFORM_H
#define SG_PLATFORM_PLATFORM_H

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__linux__) && !defined(SG_PLAIN_POSIX)
#define SG_LINUX 1
#else
#define SG_LINUX 0
#endif

#if SG_LINUX && defined(__GLIBC__)
#define SG_PLACES_THREADS 1
#else
#define SG_PLACES_THREADS 0
#endif

/* The cores and the bytes that this process may use, within every limit that is set on it. */
uint32_t sg_machine_cores(void);
uint64_t sg_machine_memory(void);

/* The tightest limits of a process's Linux control groups, or infinity. */
typedef struct sg_group_limits {
    double cores;
    double bytes;
} sg_group_limits;

/* `memberships` is the path of a file like /proc/self/cgroup, and `mount` like /sys/fs/cgroup. */
sg_group_limits sg_read_group_limits(const char *memberships, const char *mount);

/* A thread that blocks every signal, so that the host's never land on it. */
typedef struct sg_thread {
    void (*run)(void *data);
    void *data;
    pthread_t handle;
    atomic_bool running;
#if SG_PLACES_THREADS
    cpu_set_t cores; /* that it may use once it runs */
#endif
} sg_thread;

/* Returns whether it started. If so, it must stay where it is until it has been joined. */
bool sg_thread_start(sg_thread *thread, void (*run)(void *data), void *data);
void sg_thread_join(sg_thread *thread);

/* Returns whether it took the lock, after waiting at most a twentieth of a second. */
bool sg_lock_briefly(pthread_mutex_t *lock);

/* Asks for huge pages behind a block, where the system has them and the block is large. */
void sg_prefer_huge_pages(void *block, size_t size);

/* What an `errno` means. */
typedef struct sg_system_message {
    char text[128];
} sg_system_message;

sg_system_message sg_system_message_of(int error);

#endif
