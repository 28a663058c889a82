/* A host may load and unload the shared library as often as it likes, as it does a plug-in. */
#include "support/support.h"

#include <dlfcn.h>
#include <glob.h>
#include <string.h>

/* Declares a pointer to one of the library's functions, with the type that its header gives. */
#define LOAD(library, name) \
    __typeof__(simgraph_##name) *(name); \
    load(library, "simgraph_" #name, (void *)&(name))

static void load(void *library, const char *name, void *function)
{
    void *symbol = dlsym(library, name);
    assert_non_null(symbol);
    memcpy(function, (const void *)&symbol, sizeof symbol);
}

static double resistance_across_a_triangle(void *library)
{
    LOAD(library, context_new);
    LOAD(library, graph_from_edges);
    LOAD(library, model_new);
    LOAD(library, score);
    LOAD(library, model_free);
    LOAD(library, graph_free);
    LOAD(library, context_free);
    static const simgraph_node ends[] = {0, 1, 2, 0};
    simgraph_edges edges = {.size = sizeof edges, .count = 3, .sources = ends, .targets = ends + 1};
    simgraph_context *context = context_new();
    simgraph_graph *graph = NULL;
    simgraph_model *model = NULL;
    double resistance = 0;
    assert_false(graph_from_edges(context, &edges, &graph));
    assert_false(model_new(context, graph, "resistance", &model));
    assert_false(score(context, model, 0, 1, &resistance));
    context_free(context);
    graph_free(graph);
    model_free(model);
    return resistance;
}

static size_t count_threads(void)
{
    glob_t found = {0};
    glob("/proc/self/task/*", 0, NULL, &found); /* NOLINT(concurrency-mt-unsafe) */
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void test_loading_starts_no_thread(void **state)
{
    (void)state;
    size_t before = count_threads();
    if (before == 0) skip();
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    assert_non_null(library);
    resistance_across_a_triangle(library);
    assert_int_equal(count_threads(), before);
    assert_null(dlopen("libblas.so.3", RTLD_NOW | RTLD_NOLOAD));
    assert_null(dlopen("libopenblas.so.0", RTLD_NOW | RTLD_NOLOAD));
    assert_int_equal(dlclose(library), 0);
}

static void test_repeated_loading(void **state)
{
    (void)state;
    for (int round = 0; round < 50; round++) {
        void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
        assert_non_null(library);
        assert_float_equal(resistance_across_a_triangle(library), 2.0 / 3, 1e-6);
        assert_int_equal(dlclose(library), 0);
#ifdef __GLIBC__ /* musl never unloads a library */
        assert_null(dlopen(LIBRARY, RTLD_NOW | RTLD_NOLOAD));
#endif
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_loading_starts_no_thread),
                                       cmocka_unit_test(test_repeated_loading)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
