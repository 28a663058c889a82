/* The catalogue of measures and their parameters.
 *
 * The structs here belong to the library and live for ever. Later releases may add fields at their
 * ends, so reach them through these functions only. */
#ifndef SIMGRAPH_CATALOG_H
#define SIMGRAPH_CATALOG_H

#include <simgraph/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct simgraph_measure {
    const char *name;
    const char *summary;  /* the definition, in one line */
    bool local;           /* it looks no further than common neighbours */
    bool symmetric;       /* on an undirected graph, score(u, v) = score(v, u) */
    bool distance;        /* lower is better */
    bool undirected_only; /* it refuses directed graphs */
    bool chances;         /* a score is the chance that the pair is a missing link */
} simgraph_measure;

typedef enum simgraph_parameter_kind {
    SIMGRAPH_PARAMETER_REAL = 0,
    SIMGRAPH_PARAMETER_INTEGER = 1,
    SIMGRAPH_PARAMETER_CHOICE = 2,      /* one of `choices` */
    SIMGRAPH_PARAMETER_TYPE = 3,        /* the name of a node type */
    SIMGRAPH_PARAMETER_MEASURE = 4,     /* a measure; in parentheses if it has parameters */
    SIMGRAPH_PARAMETER_NODE_VALUES = 5, /* a number for each node, given as a simgraph_setting */
    SIMGRAPH_PARAMETER_REPORTED = 6     /* not set, but read with simgraph_model_number */
} simgraph_parameter_kind;

typedef struct simgraph_parameter {
    const char *name;
    const char *summary;
    simgraph_parameter_kind kind;
    const char *default_value; /* NULL if it is required, derived or simply absent */
    const char *choices;       /* words separated by '|'; a numeric kind takes them too */
    double minimum;            /* the range of a number */
    double maximum;
    bool excludes_minimum;
    bool excludes_maximum;
    bool required;
} simgraph_parameter;

/* The measure at a position from 0, or NULL past the last. */
SIMGRAPH_API const simgraph_measure *simgraph_measure_at(uint32_t index);

/* Finds the measure that a name, or a whole measure string, refers to. */
SIMGRAPH_API simgraph_status simgraph_measure_find(simgraph_context *ctx, const char *name,
                                                   const simgraph_measure **measure);

/* A measure's parameter at a position from 0, or NULL past the last. */
SIMGRAPH_API const simgraph_parameter *simgraph_measure_parameter(const simgraph_measure *measure,
                                                                  uint32_t index);

/* Checks a measure string, gives one of its parameters a value, and writes the result in canonical
 * form: without blanks, and with the parameters in the order above. With a NULL parameter it only
 * checks and rewrites. `result` has room for `capacity` bytes, and may be the same array as
 * `measure`. The value needs no parentheses. */
SIMGRAPH_API simgraph_status simgraph_measure_set(simgraph_context *ctx, const char *measure,
                                                  const char *parameter, const char *value,
                                                  size_t capacity, char *result);

/* Writes the value that a measure string gives to a parameter, or "" if it gives none. */
SIMGRAPH_API simgraph_status simgraph_measure_get(simgraph_context *ctx, const char *measure,
                                                  const char *parameter, size_t capacity,
                                                  char *value);

#ifdef __cplusplus
}
#endif

#endif
