/* The numbers that describe a pair of nodes (u, v) to the network. None is negative.
 *
 * Below, k is a degree, and a walk runs u, x, v or u, x, y, v. Walks ignore direction and weights
 * unless a field says otherwise. A feature that does not apply to a graph is 0 throughout. */
#ifndef SG_LEARN_FEATURES_H
#define SG_LEARN_FEATURES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Four numbers that are added or multiplied in one instruction. */
typedef float sg_quad __attribute__((vector_size(16)));

/* A float's bits. For a positive number they are an order-preserving integer, and a rough logarithm
 * too: doubling the number adds 2^23. */
static inline uint32_t sg_float_bits(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* The features of one node. */
typedef struct sg_node_features {
    float degree;
    float clustering;      /* the share of the pairs of its neighbours that are linked */
    float neighbor_degree; /* the mean of its neighbours' degrees */
    float neighbor_share;  /* Σ 1 / k over its neighbours */
    float component_size;
    float in_degree;
    float out_degree;
    float mutual_degree; /* neighbours with an arc each way */
    float strength;      /* the sum of its links' strengths */
    float activity[3];   /* its events, at three half-lives */
    float sent;          /* the events that it began, at the middle half-life */
    float new_links;     /* its first events with a neighbour, at the middle half-life */
    float first_age;     /* of its first event */
    float last_age;
} sg_node_features;

/* Sums over the walks from u to v. The first three groups are for two steps, the next for three. */
typedef enum sg_walk_group {
    SG_TWO_STEPS,    /* 1, 1 / ln(1 + k_x), 1 / √k_x and 1 / k_x */
    SG_TWO_DIRECTED, /* 1 / √k_x over u→x→v, u→x←v, u←x→v and u←x←v */
    SG_TWO_VALUED,   /* 1 / √k_x times both strengths, both recencies, the first, the second */
    SG_THREE_STEPS,  /* 1 / √(k_x k_y); 1 / (k_x k_y); votes of similar y; y linked to u */
    SG_THREE_DIRECTED, /* 1 / √(k_x k_y) over u→x←y→v, u←x→y←v, u→x→y→v and u→x←y←v */
    SG_THREE_VALUED, /* 1 / √(k_x k_y) times all strengths, all recencies, the first, the last */
    SG_LONG_WALKS,   /* k_u times the chance that a random walk is at v after 4, 5, 6, 7 steps */
    SG_DIRECT_LINK,  /* an arc v→u: 1, its strength, its recency; and 0 */
    SG_WALK_GROUPS
} sg_walk_group;

typedef struct sg_features {
    sg_quad walks[SG_WALK_GROUPS];
    sg_quad
        shares; /* four of those sums, as shares of the largest that u has with a non-neighbour */
    float distances[2]; /* between the nodes' positions, at a short and a long range */
    float same_component;
    float type_affinity; /* the share of u's links that lead to nodes of v's type */
    sg_node_features source;
    sg_node_features target;
} sg_features;

enum { SG_FEATURES = sizeof(sg_features) / sizeof(float) };
_Static_assert(offsetof(sg_features, target) + sizeof(sg_node_features) == sizeof(sg_features),
               "padding would count as features");

/* The same numbers as a list, which is all that the network knows of them. */
typedef union sg_inputs {
    sg_features named;
    float values[SG_FEATURES];
} sg_inputs;

/* A field's position in that list. */
#define SG_FEATURE(field) (offsetof(sg_features, field) / sizeof(float))

#endif
