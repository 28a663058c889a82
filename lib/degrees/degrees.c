/* Degree statistics, all from the number of nodes of each degree.
 *
 * The power law p(k) = k^-a / zeta(a, from) is fitted after Clauset, Shalizi and Newman: for each
 * start `from`, the exponent of greatest likelihood; then the start whose fit lies nearest to the
 * data by the Kolmogorov-Smirnov distance. */
#include "graph/graph.h"

#include <math.h>
#include <simgraph/degrees.h>
#include <string.h>

/* A short tail fits anything, and the steepest laws are no power laws. */
enum { FEWEST_DEGREES = 3, FEWEST_NODES = 50, MOST_STARTS = 256, STEEPEST = 20 };
static const double default_tail = 0.1;

typedef struct degree_class {
    uint32_t degree;
    uint32_t nodes;
} degree_class;

/* The sum of k^-exponent from k = from, by the Euler-Maclaurin formula. */
static double zeta(double exponent, uint32_t from)
{
    double sum = 0;
    for (; from < 2 * STEEPEST; from++)
        sum += pow(from, -exponent);
    double k = from;
    double correction = exponent / (12 * k) * (1 - (exponent + 1) * (exponent + 2) / (60 * k * k));
    return sum + pow(k, -exponent) * (k / (exponent - 1) + 0.5 + correction);
}

/* The log-likelihood is concave in the exponent, so thirds of the range can be ruled out. */
static double likeliest_exponent(uint32_t from, double mean_log)
{
    double low = 1;
    double high = STEEPEST;
    while (high - low > 1e-6) {
        double left = low + (high - low) / 3;
        double right = high - (high - low) / 3;
        if (log(zeta(left, from)) + left * mean_log < log(zeta(right, from)) + right * mean_log)
            high = right;
        else
            low = left;
    }
    return (low + high) / 2;
}

/* Fits the law to all these classes, which have `nodes` nodes, and returns its distance. */
static double fit_tail(uint32_t count, const degree_class *classes, double nodes, double *exponent)
{
    double logs = 0;
    for (uint32_t i = 0; i < count; i++)
        logs += classes[i].nodes * log(classes[i].degree);
    *exponent = likeliest_exponent(classes->degree, logs / nodes);

    double whole = zeta(*exponent, classes->degree);
    double distance = 0;
    double left = nodes;
    for (uint32_t i = 0; i < count; i++) {
        distance = fmax(distance, fabs(zeta(*exponent, classes[i].degree) / whole - left / nodes));
        left -= classes[i].nodes;
        distance =
            fmax(distance, fabs(zeta(*exponent, classes[i].degree + 1) / whole - left / nodes));
    }
    return distance;
}

static void fit_power_law(uint32_t count, const degree_class *classes, simgraph_degrees *degrees)
{
    double nodes = 0;
    for (uint32_t i = 0; i < count; i++)
        nodes += classes[i].nodes;
    double nearest = INFINITY;
    for (uint32_t start = 0; start + FEWEST_DEGREES <= count && start < MOST_STARTS &&
                             (start == 0 || nodes >= FEWEST_NODES);
         nodes -= classes[start++].nodes) {
        double exponent = 0;
        double distance = fit_tail(count - start, classes + start, nodes, &exponent);
        if (distance >= nearest) continue;
        nearest = distance;
        degrees->exponent = exponent;
        degrees->fitted_from = classes[start].degree;
    }
}

static double ratio(double part, double whole)
{
    if (whole > 0) return part / whole;
    return part > 0 ? INFINITY : 0;
}

static void compare_sides(uint32_t count, const degree_class *classes, uint32_t node_count,
                          simgraph_degrees *degrees)
{
    double sums[2] = {0};
    double pairs[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        double degree = classes[i].degree;
        bool high = degree >= degrees->threshold;
        degrees->high_count += high ? classes[i].nodes : 0;
        sums[high] += classes[i].nodes * degree;
        pairs[high] += classes[i].nodes * degree * (degree - 1);
    }
    degrees->low_count = node_count - degrees->high_count;
    degrees->low_mean = ratio(sums[0], degrees->low_count);
    degrees->high_mean = ratio(sums[1], degrees->high_count);
    degrees->measured_ratio = ratio(pairs[1], pairs[0]);
    degrees->predicted_ratio = pow(ratio(degrees->high_count, degrees->low_count), 2);
    if (degrees->high_count && degrees->low_count)
        degrees->predicted_ratio *=
            pow(degrees->low_mean / degrees->high_mean, 2 * degrees->exponent);
}

static simgraph_status describe(simgraph_context *ctx, sg_arena *scratch,
                                const sg_sparse *adjacency, simgraph_degrees *degrees)
{
    uint32_t *node_degrees = SG_NEW_ZEROED(ctx, scratch, uint32_t, adjacency->size);
    if (!node_degrees) return scratch->status;
    sg_sparse_count_columns(adjacency, node_degrees);
    for (simgraph_node node = 0; node < adjacency->size; node++)
        degrees->maximum = SG_MAX(degrees->maximum, node_degrees[node]);

    degree_class *classes = SG_NEW_ZEROED(ctx, scratch, degree_class, degrees->maximum + 1ULL);
    if (!classes) return scratch->status;
    for (simgraph_node node = 0; node < adjacency->size; node++)
        classes[node_degrees[node]].nodes++;
    uint32_t count = 0;
    for (uint32_t degree = 1; degree <= degrees->maximum; degree++)
        if (classes[degree].nodes) classes[count++] = (degree_class){degree, classes[degree].nodes};

    degrees->mean = ratio((double)sg_sparse_entries(adjacency), adjacency->size);
    if (degrees->threshold == 0) degrees->threshold = degrees->mean / default_tail;
    fit_power_law(count, classes, degrees);
    compare_sides(count, classes, adjacency->size, degrees);
    return SIMGRAPH_OK;
}

simgraph_status simgraph_graph_degrees(simgraph_context *ctx, const simgraph_graph *graph,
                                       double threshold, simgraph_degrees *degrees)
{
    if (!ctx || !graph || !degrees) return sg_fail_null(ctx);
    if (degrees->size < sizeof degrees->size)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "a struct's size field is %zu; set it to sizeof the struct", degrees->size);
    if (!(threshold >= 0 && isfinite(threshold)))
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "a threshold must be a finite degree, or 0 for the default, not %g",
                       threshold);
    simgraph_degrees found = {.size = degrees->size, .threshold = threshold};
    sg_arena scratch = {0};
    simgraph_status status = describe(ctx, &scratch, &graph->adjacency, &found);
    sg_arena_free(&scratch);
    if (!status) memcpy(degrees, &found, SG_MIN(degrees->size, sizeof found));
    return status;
}
