/* A sweep adds up one source's overlaps with every target that it reaches in two steps. */
#ifndef SG_MEASURES_LOCAL_SWEEP_H
#define SG_MEASURES_LOCAL_SWEEP_H

#include "measures/local/index.h"
#include "measures/local/workspace.h"

/* With more nodes than this, an array over them outgrows the cache, and prefetching pays. */
enum { SG_CACHED_NODES = 50000 };

typedef struct sg_sweep {
    const sg_local *local;
    const sg_filter *filter; /* or NULL */
    sg_workspace *space;
    sg_source source;
    sg_vector row;
    sg_profile profile;
    simgraph_node first_target; /* the filter admits none below it */
    uint32_t fan_count;
    uint32_t longest_fan;
    uint64_t paths;
    uint32_t reached; /* how many of the workspace's list are in use */
    bool whole;       /* no list is kept: the user reads all overlaps */
    /* The hubs' fans, in order of node. A target that only they lead to is not reached. */
    uint32_t skipped_count;
    const sg_fan **skipped;
} sg_sweep;

/* Lists the fans of the source's row. Set the fields up to `profile` first. */
void sg_sweep_plan(sg_sweep *sweep);

/* Marks as skipped the longest fans, if looking targets up in them brings the cost under a
 * budget, where walking one path costs 1. */
void sg_sweep_skip_hubs(sg_sweep *sweep, const sg_hubs *hubs, double budget);

/* Sets the overlaps of the source, and of links that the filter excludes, to -∞. */
void sg_sweep_exclude(const sg_sweep *sweep);

/* Fills the overlaps. It excludes those targets first, and does not list them. */
void sg_sweep_run(sg_sweep *sweep);

/* Turns the overlaps of at most SG_BATCH targets into their scores. */
void sg_sweep_finish(const sg_sweep *sweep, uint32_t count, const simgraph_node *targets,
                     double *values);

/* Sets the listed and the excluded overlaps back to 0. A whole sweep's user clears the rest. */
void sg_sweep_clean(const sg_sweep *sweep);

/* A skipped fan's term for a target, or 0. It has no branch on which. */
static inline double sg_skipped_term(sg_term_kind kind, const sg_fan *fan, simgraph_node target)
{
    double weight = sg_hub_weight(fan->hub, target);
    return sg_term(kind, fan->factor, fan->weight, weight) * (weight > 0);
}

#endif
