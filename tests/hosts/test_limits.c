/* Default limits, from made-up control groups and from real resource limits in a child process. */
#include "platform/platform.h"
#include "support/support.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The programs in this folder are linked with a stand-in for the call itself. */
uint64_t __real_sg_machine_memory(void); /* NOLINT */

static void put(const char *name, const char *text)
{
    char path[200];
    snprintf(path, sizeof path, "%s", name);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void check(const char *memberships, const char *mount, double cores, double bytes)
{
    put("cgroup", memberships);
    sg_group_limits limits = sg_read_group_limits("cgroup", mount);
    assert_close(limits.cores, cores, 0, 0);
    assert_close(limits.bytes, bytes, 0, 0);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about;
    (void)kind;
    (void)place;
    return remove(path);
}

static void control_groups_bind_from_above(void **state)
{
    (void)state;
    char folder[] = "/tmp/simgraph-limits-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);

    put("two/jobs/memory.max", "9000\n");
    put("two/jobs/7/memory.max", "5000\n");
    put("two/jobs/7/cpu.max", "max 100000\n");
    put("two/jobs/7/step/memory.max", "max\n");
    put("two/jobs/7/step/cpu.max", "150000 100000\n");
    check("0::/jobs/7/step\n", "two", 1.5, 5000);
    check("0::/jobs/8\n", "two", INFINITY, 9000);
    check("0::/\n", "two", INFINITY, INFINITY);
    put("two/memory.max", "7000\n");
    check("0::/\n", "two", INFINITY, 7000);
    check("0::/named/from:outside\n", "two", INFINITY, 7000);

    put("one/memory/memory.limit_in_bytes", "8000\n");
    put("one/memory/job/memory.limit_in_bytes", "3000\n");
    put("one/cpu/cpu.cfs_quota_us", "-1\n");
    put("one/cpu/share/cpu.cfs_quota_us", "200000\n");
    put("one/cpu/share/cpu.cfs_period_us", "50000\n");
    check("9:cpuset:/job\n5:memory:/job/task\n3:cpuacct,cpu:/share\n0::/job\n", "one", 4, 3000);
    check("5:memory:/docker/abc\n3:cpu,cpuacct:/\n", "one", INFINITY, 8000);
    check("nonsense\n1:\n", "one", INFINITY, INFINITY);

    assert_int_equal(chdir("/"), 0);
    assert_int_equal(nftw(folder, remove_entry, 8, FTW_DEPTH), 0);
}

/* Sets a limit in a child, and gives the default that follows. The child skips the test if an
 * emulator ignores the limit, or a sanitizer has mapped terabytes and so leaves nothing. */
static uint64_t default_under(bool on_data, rlim_t bytes)
{
    struct rlimit limit = {bytes, bytes};
    if (setrlimit(on_data ? RLIMIT_DATA : RLIMIT_AS, &limit) ||
        getrlimit(on_data ? RLIMIT_DATA : RLIMIT_AS, &limit))
        _exit(2);
    uint64_t left = __real_sg_machine_memory();
    if (limit.rlim_cur != bytes || left == 1) _exit(SKIPPED);
    return left;
}

/* A state chooses the limit on data. The child says whether its default is what the limit leaves.
 */
static void resource_limits_lower_the_default(void **state)
{
    const rlim_t bytes = 200000000;
    pid_t child = fork();
    if (child == 0) {
        uint64_t limit = default_under(*state != NULL, bytes);
        _exit(limit > bytes || limit < bytes / 2);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WEXITSTATUS(status) == SKIPPED) skip();
    assert_int_equal(status, 0);
}

/* In a child whose address space may grow by so much: 0 if dense work ends well, and 1 if it says
 * that memory ran out. The context's own limit is too high to help. */
static int dense_work_within(const simgraph_graph *graph, rlim_t room)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(100);
        struct rlimit limit = {1000000000, 1000000000};
        limit.rlim_cur -= default_under(false, limit.rlim_cur) - room;
        setrlimit(RLIMIT_AS, &limit);
        simgraph_model *model = NULL;
        double score = 0;
        simgraph_status status =
            simgraph_model_new(ctx, graph, "commute-pca:solver=direct", &model);
        if (!status) status = simgraph_score(ctx, model, 0, 1, &score);
        _exit(!status ? 0 : status == SIMGRAPH_ERROR_MEMORY ? 1 : 2);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    if (WEXITSTATUS(status) == SKIPPED) skip();
    return WEXITSTATUS(status);
}

static int make_graph(void **state)
{
    static sample_graph sample;
    sample = random_graph((graph_shape){.nodes = 700, .edges = 7000});
    *state = &sample;
    return 0;
}

static int free_graph(void **state)
{
    free_sample(*state);
    return 0;
}

/* The last room is less than a thread's usual stack, so the calling thread does all the work. */
static void dense_work_fails_cleanly_or_ends(void **state)
{
    const simgraph_graph *graph = ((const sample_graph *)*state)->graph;
    assert_int_equal(dense_work_within(graph, 0), 1);
    for (rlim_t room = 500000; room < 5000000; room += 1000000)
        assert_in_range(dense_work_within(graph, room), 0, 1);
    assert_int_equal(dense_work_within(graph, 8000000), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(control_groups_bind_from_above),
        cmocka_unit_test_setup_teardown(dense_work_fails_cleanly_or_ends, make_graph, free_graph),
        {"address_space", resource_limits_lower_the_default, NULL, NULL, NULL},
        {"data_size", resource_limits_lower_the_default, NULL, NULL, &(int){1}}};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
