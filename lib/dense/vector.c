/* Short partial sums keep the rounding error small, and let several additions run at once. */
#include "dense/vector.h"

#include "base/context.h"

#include <math.h>

double sg_dot(const double *left, const double *right, size_t size)
{
    enum { LANES = 8, RUN = 1024 };
    double total = 0;
    size_t i = 0;
    while (i + LANES <= size) {
        double sums[LANES] = {0};
        for (size_t end = SG_MIN(i + RUN, size); i + LANES <= end; i += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                sums[lane] += left[i + lane] * right[i + lane];
        for (size_t lane = 0; lane < LANES; lane++)
            total += sums[lane];
    }
    for (; i < size; i++)
        total += left[i] * right[i];
    return total;
}

double sg_normalize(double *vector, size_t size)
{
    double length = sqrt(sg_dot(vector, vector, size));
    double shrink = length > 0 ? 1 / length : 0;
    for (size_t i = 0; i < size; i++)
        vector[i] *= shrink;
    return length;
}
