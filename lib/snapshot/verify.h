/* The checksum of a snapshot, and the checks on its contents. */
#ifndef SG_SNAPSHOT_VERIFY_H
#define SG_SNAPSHOT_VERIFY_H

#include "snapshot/snapshot.h"

#define sg_fail_damaged(ctx, cause) \
    sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "the snapshot is damaged: %s; save it again", cause)

/* Computes the checksum of a snapshot that is about to be written. */
simgraph_status sg_snapshot_checksum(simgraph_context *ctx, const sg_snapshot *snapshot,
                                     uint64_t *checksum);

/* Checks the checksum and the contents, given sections whose sizes agree with the header, and the
 * graph that points into them. */
simgraph_status sg_snapshot_verify(simgraph_context *ctx, const sg_snapshot *snapshot,
                                   const simgraph_graph *graph);

/* Its last part, once each section is sound by itself. */
simgraph_status sg_snapshot_verify_events(simgraph_context *ctx, const simgraph_graph *graph,
                                          uint64_t key);

#endif
