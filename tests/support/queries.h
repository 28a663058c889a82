/* The check that every measure shares: all queries against a dense matrix of expected scores. */
#ifndef TESTS_QUERIES_H
#define TESTS_QUERIES_H

#include "support/support.h"

typedef struct expected_scores {
    const double *scores; /* [source * nodes + target], from a plain reference */
    /* Whether a ranking may list each pair. NULL: any but a zero similarity or infinite distance.
     */
    const bool *evidence;
    double relative;     /* the error allowed, as a share of the score, */
    double row_relative; /* plus this share of the row's largest finite magnitude */
    bool exact_ties;     /* equal expected scores must come in order of id */
} expected_scores;

/* Checks pair, pair list, row, block, top-k, best-N and cutoff, with and without existing links,
 * from both ends, and on source and target sets. */
void check_all_queries(const simgraph_model *model, const expected_scores *expected);

/* Notes that a measure has been compared with a reference, as check_all_queries does. The note is
 * a file, whose path is valid until the next call. */
void note_reference(const char *measure);
const char *reference_note(const char *measure);

#endif
