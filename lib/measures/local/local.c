/* The parameters and the sizes of rows that local measures share. */
#include "measures/local/local.h"

const simgraph_parameter sg_local_parameter[] = {
    {.name = "via",
     .summary = "compare by the neighbours of this type only",
     .kind = SIMGRAPH_PARAMETER_TYPE},
    {.name = "degrees",
     .summary = "for a shard of a larger graph: each node's degree there",
     .kind = SIMGRAPH_PARAMETER_NODE_VALUES,
     .maximum = INFINITY},
    {.name = "total-nodes",
     .summary = "for a shard: the larger graph's number of nodes",
     .kind = SIMGRAPH_PARAMETER_INTEGER,
     .minimum = 1,
     .maximum = 1e15},
    {.name = "total-degree",
     .summary = "for a shard: the sum of the larger graph's degrees",
     .kind = SIMGRAPH_PARAMETER_INTEGER,
     .maximum = INFINITY},
};

const simgraph_parameter *const sg_local_parameters[] = {SG_LOCAL_PARAMETERS};

double sg_row_sum(sg_vector row, double n)
{
    (void)n;
    return sg_vector_sum(row);
}

double sg_row_squares(sg_vector row, double n)
{
    (void)n;
    if (!row.values) return row.count;
    double squares = 0;
    for (uint32_t i = 0; i < row.count; i++)
        squares += row.values[i] * row.values[i];
    return squares;
}
