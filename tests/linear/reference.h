/* The definitions of filter and ease, with dense matrices in double precision. */
#ifndef TESTS_LINEAR_REFERENCE_H
#define TESTS_LINEAR_REFERENCE_H

#include "support/support.h"

typedef struct linear_settings {
    double lambda; /* of ease; 0 means filter */
    double beta;
    uint32_t order;
    double flatness;
    uint32_t rank;
    double mix;
} linear_settings;

/* B for a square matrix R, which may have empty rows and columns. The caller frees it. */
double *reference_map(uint32_t size, const double *links, linear_settings settings);

/* left × right, in a new square matrix. */
double *dense_product(uint32_t size, const double *left, const double *right);

#endif
