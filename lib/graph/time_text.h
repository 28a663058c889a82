/* Times as text: numbers, and ISO 8601 dates. */
#ifndef SG_GRAPH_TIME_TEXT_H
#define SG_GRAPH_TIME_TEXT_H

#include "base/text.h"
#include "graph/span.h"

/* How a table spells SIMGRAPH_NO_TIME. An empty cell is a time that nobody knows. */
#define SG_NO_TIME_TEXT "-inf"

typedef enum sg_time_form { SG_NOT_A_TIME, SG_TIME_NUMBER, SG_TIME_DATE } sg_time_form;

/* Reads a finite number, or a date as its seconds since 1970 in UTC. Any thread. */
sg_time_form sg_parse_time(const simgraph_context *ctx, sg_span text, double *time);

/* The failure for text that is no time. */
simgraph_status sg_fail_time(simgraph_context *ctx, sg_span text);

/* Text that reads back as the same time, or "" for SIMGRAPH_NO_TIME. */
sg_short_text sg_time_text(const simgraph_context *ctx, double time, bool as_date);

#endif
