/* Local measures straight from their definitions, on a dense matrix. */
#ifndef TESTS_LOCAL_REFERENCE_H
#define TESTS_LOCAL_REFERENCE_H

#include "support/support.h"

typedef struct dense_matrix {
    uint32_t rows;
    uint32_t columns;
    const double *cells;
    uint32_t counted_rows;      /* the first rows, which make the degrees */
    const double *target_cells; /* the targets' rows, if they are not the sources' */
} dense_matrix;

/* Each measure string that the reference knows, ending with NULL. */
extern const char *const local_measures[];

/* The scores of all pairs of rows, for the caller to free. */
double *reference_scores(const char *measure, dense_matrix matrix);

/* Whether the measure ranks pairs with no common neighbour. */
bool ranks_every_pair(const char *measure);

/* The score of a pair with no evidence. */
double absent_score(const char *measure);

#endif
