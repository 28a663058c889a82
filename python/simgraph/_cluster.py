"""Clusters: groups of nodes that are alike."""

import numpy as np

from ._context import call
from ._convert import Handle, Struct, pointer, text, whole
from ._graph import Graph
from ._native import ffi, lib
from ._table import Table, node_table


class Clustering(Table):
    """A table of node and cluster, with the number of clusters and their quality."""

    count: int
    modularity: float  # in the graph of each node's matches; near 0 is no better than chance


def cluster(
    model: Handle, graph: Graph, count: int, k: int, node_type: str | None, seed: int
) -> Clustering:
    options = Struct(
        "simgraph_cluster_options",
        type=text("type", node_type),
        seed=whole("seed", seed, bits=64),
        cluster_count=whole("count", count),
        k=whole("k", k),
    )
    clusters = np.empty(graph.node_count, np.uint32)
    found, modularity = ffi.new("uint32_t *"), ffi.new("double *")
    call(lib.simgraph_cluster_with_modularity, model, options, pointer(clusters), found, modularity)
    nodes = np.flatnonzero(clusters != lib.SIMGRAPH_NO_CLUSTER).astype(np.uint32)
    result = Clustering(
        node_table(graph._labels, {"node": nodes}, cluster=clusters[nodes])._columns
    )
    result.count, result.modularity = found[0], modularity[0]
    return result
