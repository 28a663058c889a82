/* A spec: a measure with the arguments that it was given, as a tree.
 *
 * The string "vote:by=(ra1:tail=0.2),k=auto" is parsed once, into a spec of `vote` whose argument
 * `by` is a spec of `ra1`. Everything else reads and sets the tree, and prints it if it needs a
 * string. A spec knows no graph until it is bound to one, which making a model does.
 *
 * A spec and all that it points to live in the arena that made it. */
#ifndef SG_MODEL_SPEC_H
#define SG_MODEL_SPEC_H

#include "graph/graph.h"
#include "model/measure.h"

enum { SG_NO_CHOICE = -1 };

typedef struct sg_argument {
    bool given;    /* by the caller, and not by default */
    bool open;     /* given as "auto", for tuning to fill in */
    double number; /* NaN if there is none; `init` stores a derived value here */
    int choice;    /* a word's position in `choices`, or a bound type; else SG_NO_CHOICE */
    const char *type_name;
    struct sg_spec *measure; /* a nested measure */
    const double *values;    /* one for each node; the caller's array, valid during `init` only */
    uint64_t value_count;
} sg_argument;

typedef struct sg_spec {
    const sg_measure *measure;
    size_t count;
    const simgraph_parameter *parameters[SG_MAX_PARAMETERS];
    sg_argument arguments[SG_MAX_PARAMETERS]; /* one for each parameter */
} sg_spec;

/* Makes a spec with a measure's defaults. */
simgraph_status sg_spec_new(simgraph_context *ctx, sg_arena *arena, const sg_measure *measure,
                            sg_spec **spec);

/* Parses "name" or "name:key=value,key=value". */
simgraph_status sg_spec_parse(simgraph_context *ctx, sg_arena *arena, const char *text,
                              sg_spec **spec);

/* Copies the whole tree, or returns NULL with the arena's status set. */
sg_spec *sg_spec_copy(simgraph_context *ctx, sg_arena *arena, const sg_spec *spec);

/* The canonical string, which parses to the same tree: the arguments that were given, but for
 * arrays, in the order of the measure's parameters. Or NULL with the arena's status set. */
const char *sg_spec_print(simgraph_context *ctx, sg_arena *arena, const sg_spec *spec);

/* Copies that string into a caller's buffer, and fails if it does not fit. */
simgraph_status sg_spec_export(simgraph_context *ctx, const sg_spec *spec, size_t capacity,
                               char *text);

/* The argument for a parameter, or NULL if the measure has none of that name. */
sg_argument *sg_argument_named(const sg_spec *spec, const char *name);

/* The same, but an unknown name is a failure that lists the known ones. */
simgraph_status sg_spec_find(simgraph_context *ctx, const sg_spec *spec, const char *name,
                             sg_argument **argument);

static inline const simgraph_parameter *sg_parameter_of(const sg_spec *spec,
                                                        const sg_argument *argument)
{
    return spec->parameters[argument - spec->arguments];
}

/* These check a value and give it to a parameter, in the place of any that it had. Text is as in a
 * measure string, but without the parentheses around it. */
simgraph_status sg_spec_set(simgraph_context *ctx, sg_arena *arena, sg_spec *spec, const char *name,
                            const char *text);
simgraph_status sg_spec_set_number(simgraph_context *ctx, sg_spec *spec, const char *name,
                                   double number);
simgraph_status sg_spec_apply(simgraph_context *ctx, sg_spec *spec,
                              const simgraph_setting *setting);

/* Takes over an argument that `parent` was given, unless `spec` was given its own or has no such
 * parameter. */
void sg_spec_inherit(sg_spec *spec, const sg_spec *parent, const char *name);

/* Finds the types that the tree names in a graph, and checks that it is complete for that graph. */
simgraph_status sg_spec_bind(simgraph_context *ctx, sg_spec *spec, const simgraph_graph *graph);

#endif
