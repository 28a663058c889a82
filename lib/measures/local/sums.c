/* Sums over one row or two, from which the formulas are made. */
#include "measures/local/local.h"

double sg_size_by_sum(sg_vector row, double n)
{
    (void)n;
    return sg_vector_sum(row);
}

double sg_size_by_squares(sg_vector row, double n)
{
    (void)n;
    if (!row.values) return row.count;
    double squares = 0;
    for (uint32_t i = 0; i < row.count; i++)
        squares += row.values[i] * row.values[i];
    return squares;
}

sg_shifted_sums sg_sum_shifted(sg_vector u, double u_shift, sg_vector v, double v_shift, double n)
{
    sg_shifted_sums sums = {0};
    double empty = n; /* the columns that neither row has, which come last and all at once */
    for (uint32_t i = 0, j = 0; empty > 0;) {
        bool in_u = i < u.count && (j == v.count || u.indices[i] <= v.indices[j]);
        bool in_v = j < v.count && (i == u.count || v.indices[j] <= u.indices[i]);
        double times = in_u || in_v ? 1 : empty;
        double a = (in_u ? sg_vector_value(u, i++) : 0) - u_shift;
        double b = (in_v ? sg_vector_value(v, j++) : 0) - v_shift;
        sums.u += times * a;
        sums.v += times * b;
        sums.products += times * (a * b);
        sums.squared_differences += times * ((a - b) * (a - b));
        empty -= times;
    }
    return sums;
}

double sg_centered_product(sg_vector u, sg_vector v, double n)
{
    sg_shifted_sums sums = sg_sum_shifted(u, sg_vector_sum(u) / n, v, sg_vector_sum(v) / n, n);
    return sums.products - sums.u * sums.v / n;
}
