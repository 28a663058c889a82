/* The catalogue. Each line stands for the row sg_NAME_measure, at the end of that measure's file.
 */
#include "model/measure.h"

/* clang-format off */
#define MEASURES(X) \
    /* Local measures: functions of two nodes' common neighbours */ \
    X(cn) \
    X(aa) \
    X(ra) \
    X(cn1) \
    X(aa1) \
    X(ra1) \
    X(split) \
    X(custom) \
    X(cosine) \
    X(covariance) \
    X(pearson) \
    X(euclidean) \
    X(jaccard) \
    X(dice) \
    X(overlap) \
    X(hub_depressed) \
    X(lhn) \
    X(pa) \
    /* Walks */ \
    X(local_path) \
    X(walk) \
    X(rp3) \
    X(l3) \
    X(katz) \
    X(katz_normalized) \
    X(pagerank) \
    X(regular) \
    X(regular_eigen) \
    X(simrank) \
    X(algebraic) \
    /* From the Laplacian */ \
    X(first_passage) \
    X(first_passage_cost) \
    X(commute) \
    X(commute_distance) \
    X(resistance) \
    X(pinv) \
    X(pinv_cosine) \
    X(commute_pca) \
    X(forest) \
    /* Recommenders */ \
    X(vote) \
    X(filter) \
    X(ease) \
    /* Trained or chosen on the graph itself */ \
    X(learned) \
    X(auto)
/* clang-format on */

#define DECLARE(name) extern const sg_measure sg_##name##_measure;
#define ADDRESS(name) &sg_##name##_measure,

MEASURES(DECLARE)

const sg_measure *const sg_catalog[] = {MEASURES(ADDRESS) NULL};
