"""Graphs to and from NetworkX and igraph."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ._builder import Builder, Types, end_types
from ._columns import Ids
from ._errors import ArgumentError, InputError, NotFoundError

if TYPE_CHECKING:
    import networkx

    from ._graph import Graph

_SIDE_NAMES = "top", "bottom"


class Attributes(NamedTuple):
    """Which attributes of another library's graph to take."""

    weight: str | None
    cost: str | None
    time: str | None
    type: str | None
    types: Types


class Network(NamedTuple):
    """Another library's graph. Edges name their ends by position among the labels."""

    labels: Sequence[Any]
    node_data: Sequence[dict[str, Any]]
    ends: Sequence[tuple[int, int]]
    edge_data: Sequence[dict[str, Any]]
    directed: bool


def networkx_network(graph: Any) -> Network:
    position = {node: index for index, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    return Network(
        list(graph),
        list(graph.nodes.values()),
        [(position[source], position[target]) for source, target, _ in edges],
        [data for _, _, data in edges],
        graph.is_directed(),
    )


def igraph_network(graph: Any) -> Network:
    def data(items: Any) -> list[dict[str, Any]]:
        """igraph has None where an attribute was never set."""
        return [{k: v for k, v in item.attributes().items() if v is not None} for item in items]

    labels = graph.vs["name"] if "name" in graph.vs.attributes() else range(graph.vcount())
    return Network(
        labels, data(graph.vs), graph.get_edgelist(), data(graph.es), graph.is_directed()
    )


def _edge_values(network: Network, name: str | None, default: int | None) -> list[Any] | None:
    if name is not None and any(name in data for data in network.edge_data):
        return [data.get(name, default) for data in network.edge_data]
    if name is None or name == "weight" or not network.ends:
        return None
    raise NotFoundError(f"no edge has the attribute {name!r}")


def _has_parallel_edges(network: Network) -> bool:
    pairs = network.ends if network.directed else map(frozenset, network.ends)
    return len(set(pairs)) < len(network.ends)


def _node_types(network: Network, wanted: Attributes, usual: str) -> Sequence[str | None]:
    """Each node's type. The values 0 and 1 are the two sides, which `types` may name."""
    values = [data.get(wanted.type or "") for data in network.node_data]
    missing = [label for label, value in zip(network.labels, values, strict=True) if value is None]
    if len(missing) == len(values):
        if values and (wanted.types is not None or wanted.type not in (None, usual)):
            raise NotFoundError(f"no node has the attribute {wanted.type!r}, which gives its type")
        return values
    if missing:
        raise InputError(
            f"the node {missing[0]!r} lacks the attribute {wanted.type!r}, which others have; set "
            "it, or ignore it with type_attribute=None"
        )
    if set(values) <= {0, 1}:
        names = end_types(wanted.types or _SIDE_NAMES)
        return [names[int(value == 1)] for value in values]
    if wanted.types is not None:
        raise ArgumentError(f"types names the sides 0 and 1, but {wanted.type!r} has other values")
    return [str(value) for value in values]


def network_builder(network: Network, wanted: Attributes, usual_type: str) -> Builder:
    """Nodes keep their order, an edge without a weight has 1, and parallel edges add up."""
    nodes = list(zip(_node_types(network, wanted, usual_type), network.labels, strict=True))
    for (_, label), count in Counter(nodes).most_common(1):
        if count > 1:
            raise InputError(f"{count} nodes are named {label!r}; give each a name of its own")
    builder = Builder()
    for node_type, run in groupby(nodes, lambda node: node[0]):
        builder.add_nodes([label for _, label in run], type=node_type)
    weights = _edge_values(network, wanted.weight, 1)
    if weights is None and _has_parallel_edges(network):
        weights = [1] * len(network.ends)
    sources, targets = np.array(network.ends, np.uint32).reshape(-1, 2).T
    return builder.add_edges(
        Ids(sources),
        Ids(targets),
        weights,
        costs=_edge_values(network, wanted.cost, 1),
        times=_edge_values(network, wanted.time, None),
        directed=network.directed,
        mirrored="sum",
    )


def to_networkx(graph: "Graph") -> "networkx.Graph":
    import networkx

    labels, types, edges = list(graph.labels.tolist()), graph.node_types, graph.edges().ids
    if len(set(labels)) < len(labels):
        labels = list(zip(types, labels, strict=True))
    two_sides = len(graph.types) == 2 and np.all(types[edges["source"]] != types[edges["target"]])
    result = networkx.DiGraph() if graph.directed else networkx.Graph()
    first_type = graph.types[:1]
    for label, node_type, name in zip(labels, types, graph.names, strict=True):
        data = {key: value for key, value in [("type", node_type), ("name", name)] if value}
        if two_sides:
            data["bipartite"] = int(node_type not in first_type)
        result.add_nodes_from([(label, data)])
    for source, target, *weight in edges:
        result.add_edge(
            labels[source], labels[target], **dict(zip(["weight"], weight, strict=False))
        )
    return result
