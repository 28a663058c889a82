"""Projections: the graph of one kind of node, whose edges weigh what their ends share."""

import sys

import numpy as np

from ._builder import Builder
from ._columns import Ids
from ._convert import Array, choice
from ._errors import ArgumentError
from ._graph import Graph
from ._model import Model
from ._native import lib


def _kept_nodes(graph: Graph, node_type: str | None) -> Array:
    """The nodes of a type; or without types, of the first side if there are two, else all."""
    if node_type is not None:
        return np.flatnonzero(graph.node_types == node_type)
    if len(graph.types) > 1:
        choice("the type to keep", node_type, graph.types)
    nodes = range(graph.node_count)
    sides = np.fromiter((lib.simgraph_graph_side(graph._handle, node) for node in nodes), int)
    strays = graph.labels[sides == lib.SIMGRAPH_SIDE_BOTH].tolist()
    if strays:
        raise ArgumentError(
            f"the graph has two sides, but {strays[0]!r} is on both; make it with types="
        )
    return np.flatnonzero(sides != lib.SIMGRAPH_SIDE_TARGETS)


def project(
    graph: Graph,
    type: str | None = None,
    measure: str | None = None,
    *,
    cutoff: float | None = None,
) -> Graph:
    """The graph of the nodes of one type, with each pair weighted by its score.

    By default a weight counts the pair's common neighbours. `cutoff` is the least weight to keep.
    """
    if cutoff is not None and not cutoff > 0:
        raise ArgumentError("the weights of a graph are positive, so cutoff must be above 0")
    graph = graph._share()
    model = Model(graph, measure or graph.advise("project", type, type))
    if model.measure.distance:
        raise ArgumentError(
            f"{measure} is a distance, but a weight needs a similarity, such as cn or jaccard"
        )
    kept = _kept_nodes(graph, type)
    pairs = model.cutoff(
        cutoff or sys.float_info.min,
        sources=Ids(kept),
        targets=Ids(kept),
        source_type=type,
        target_type=type,
    ).ids
    names = graph.names[kept]
    builder = Builder._at_once()
    builder.add_nodes(graph.labels[kept], names=names if any(names) else None)
    builder.add_edges(
        Ids(np.searchsorted(kept, pairs["source"])),
        Ids(np.searchsorted(kept, pairs["target"])),
        pairs["score"],
        directed=graph.directed and not model.measure.symmetric,
        mirrored="max",
    )
    return Graph.build(builder)
