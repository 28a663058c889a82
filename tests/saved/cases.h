/* Measures that between them save every kind of array, and graphs to save them on. */
#ifndef TESTS_SAVED_CASES_H
#define TESTS_SAVED_CASES_H

static const char *const heavy_measures[] = {"katz",
                                             "katz:solver=iterative",
                                             "pagerank:solver=direct",
                                             "pagerank:solver=iterative",
                                             "pagerank:epsilon=1e-4",
                                             "regular",
                                             "regular-eigen",
                                             "simrank",
                                             "commute",
                                             "commute:solver=iterative",
                                             "commute:sketch=0.5",
                                             "first-passage",
                                             "pinv:solver=iterative",
                                             "pinv-cosine",
                                             "commute-pca:dimensions=2",
                                             "algebraic:vectors=2",
                                             "vote:k=3",
                                             "vote:k=3,side=target,by=(katz:decay=0.2)",
                                             "rp3:keep=3",
                                             "filter:rank=3",
                                             "ease:lambda=2",
                                             "learned:effort=0.05"};

#endif
