/* Operations on vectors of numbers. They run on the thread that calls them, and cannot fail. */
#ifndef SG_DENSE_VECTOR_H
#define SG_DENSE_VECTOR_H

#include <stddef.h>

double sg_dot(const double *left, const double *right, size_t size);

/* Scales a vector to length 1, unless it is 0, and returns the length that it had. */
double sg_normalize(double *vector, size_t size);

/* sums += factor × terms. */
static inline void sg_add_multiple(double *restrict sums, double factor,
                                   const double *restrict terms, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sums[i] += factor * terms[i];
}

#endif
