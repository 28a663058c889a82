/* How much work a graph gets. It follows from the graph's size alone, never from a clock. */
#ifndef SG_LEARN_WORKLOAD_H
#define SG_LEARN_WORKLOAD_H

#include "model/measure.h"

typedef struct sg_graph_size {
    double nodes;
    double edges;
    double events; /* 0 without times */
    bool directed;
    bool timed;
} sg_graph_size;

/* How pairs are described and chosen. Scoring must do it as training did. */
typedef struct sg_recipe {
    uint64_t seed;
    bool timed;
    uint32_t budget;     /* the links that one step of a source's walks may read */
    uint32_t candidates; /* the targets that a ranking scores for a source, at least */
    uint32_t leaders;    /* how many of those are chosen for their popularity alone */
} sg_recipe;

typedef struct sg_sample_size {
    uint32_t folds;
    uint32_t sources;  /* in each fold, at most */
    uint32_t examples; /* in each fold, about as many at most */
} sg_sample_size;

sg_recipe sg_recipe_for(sg_graph_size size, uint64_t seed);
sg_sample_size sg_sample_size_for(sg_graph_size size, double effort);

/* A rough forecast of training, and of one source's ranking. */
sg_cost sg_learning_cost(sg_graph_size size, double effort);

#endif
