/* An order of a matrix's rows or columns in which those that are alike lie together. */
#ifndef CLI_PLOT_LEAF_ORDER_H
#define CLI_PLOT_LEAF_ORDER_H

#include <stddef.h>

/* Orders `count` vectors of `length` numbers. Number j of vector i is at
 * values[i * stride + j * step]. The caller frees the order. */
size_t *leaf_order(const double *values, size_t count, size_t stride, size_t length, size_t step);

#endif
