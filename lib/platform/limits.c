/* Cores and memory are the machine's, or less where `ulimit` or a Linux control group says so.
 *
 * A process is in one group of version 2, or in one for each controller of version 1. A limit on
 * any group above it binds too: Slurm and systemd set theirs there. A container often sees its own
 * group at the top of the mount, under a name from outside, and the same walk upwards finds it. */
#include "platform/platform.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { TEXT_SIZE = 4096 };

/* A file that cannot be read is empty. */
static void read_text(const char *path, char *text, size_t size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    if (file >= 0) close(file);
}

/* The number at a position from 0 in a short file, or NaN, which fmin ignores, unless positive. */
static double number_in_file(const char *folder, const char *name, int position)
{
    char path[TEXT_SIZE];
    char text[128] = "";
    if (snprintf(path, sizeof path, "%s/%s", folder, name) < TEXT_SIZE)
        read_text(path, text, sizeof text);
    long long number = 0;
    char *next = text;
    for (int i = 0; i <= position; i++)
        number = strtoll(next, &next, 10);
    return number > 0 ? (double)number : NAN;
}

static double quota_of(const char *folder, const char *time, const char *period, int position)
{
    double allowed = number_in_file(folder, time, 0);
    return isnan(allowed) ? NAN : allowed / number_in_file(folder, period, position);
}

/* The controller is "memory", "cpu", or "" for version 2. */
static void tighten(sg_group_limits *limits, const char *mount, const char *controller,
                    const char *group)
{
    char folder[TEXT_SIZE];
    snprintf(folder, sizeof folder, "%s/%s%s", mount, controller, group[1] ? group : "");
    size_t top = strlen(mount) + 1 + strlen(controller);
    for (char *end = folder + strlen(folder); end >= folder + top; end = strrchr(folder, '/')) {
        *end = '\0';
        if (!*controller) {
            limits->bytes = fmin(limits->bytes, number_in_file(folder, "memory.max", 0));
            limits->cores = fmin(limits->cores, quota_of(folder, "cpu.max", "cpu.max", 1));
        } else if (strcmp(controller, "memory") == 0) {
            limits->bytes = fmin(limits->bytes, number_in_file(folder, "memory.limit_in_bytes", 0));
        } else {
            limits->cores =
                fmin(limits->cores, quota_of(folder, "cpu.cfs_quota_us", "cpu.cfs_period_us", 0));
        }
    }
}

/* Each line is "number:controller,controller:/group". */
sg_group_limits sg_read_group_limits(const char *memberships, const char *mount)
{
    sg_group_limits limits = {INFINITY, INFINITY};
    char text[TEXT_SIZE];
    read_text(memberships, text, sizeof text);
    char *lines = NULL;
    for (char *line = strtok_r(text, "\n", &lines); line; line = strtok_r(NULL, "\n", &lines)) {
        char *controllers = strchr(line, ':');
        char *group = controllers ? strstr(++controllers, ":/") : NULL;
        if (!group) continue;
        *group++ = '\0';
        if (!*controllers) tighten(&limits, mount, "", group);
        char *names = NULL;
        for (char *name = strtok_r(controllers, ",", &names); name;
             name = strtok_r(NULL, ",", &names))
            if (strcmp(name, "memory") == 0 || strcmp(name, "cpu") == 0)
                tighten(&limits, mount, name, group);
    }
    return limits;
}

static sg_group_limits own_group_limits(void)
{
    return SG_LINUX ? sg_read_group_limits("/proc/self/cgroup", "/sys/fs/cgroup")
                    : (sg_group_limits){INFINITY, INFINITY};
}

uint32_t sg_machine_cores(void)
{
    long cores = 0;
#if SG_LINUX
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
    if (!cores) cores = sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)fmax(fmin((double)cores, ceil(own_group_limits().cores)), 1);
}

/* What a resource limit leaves. Linux gives the pages in use at a position of /proc/self/statm. */
static double bytes_left(rlim_t limit, int position)
{
    if (limit == RLIM_INFINITY) return INFINITY;
    double pages = SG_LINUX ? fmax(number_in_file("/proc/self", "statm", position), 0) : 0;
    return (double)limit - pages * (double)sysconf(_SC_PAGESIZE);
}

uint64_t sg_machine_memory(void)
{
    enum { ALL_PAGES = 0, DATA_PAGES = 5 };
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    bytes = fmin(bytes, own_group_limits().bytes);
    struct rlimit limit;
    if (!getrlimit(RLIMIT_AS, &limit)) bytes = fmin(bytes, bytes_left(limit.rlim_cur, ALL_PAGES));
    if (!getrlimit(RLIMIT_DATA, &limit))
        bytes = fmin(bytes, bytes_left(limit.rlim_cur, DATA_PAGES));
    return (uint64_t)fmax(bytes, 1);
}
