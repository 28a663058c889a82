"""One node's top-10 by `pagerank:epsilon`, against our exact query and NetworKit's local push.

Each side makes its model first, as a server would. The share of the true ten that the push finds
is given with each graph's name; the aim is 90% in the mean. Epsilon was chosen for that on other
sources of the same graphs.
"""

import dataclasses
import heapq
from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from typing import Any

import networkit
import numpy as np
import simgraph

from harness import Result, Workload, graph, graph_names, race

DAMPING = 0.85
EPSILON = 5e-5
SOURCES = 100
Rankings = list[set[int]]


def with_simgraph(model: simgraph.Model, sources: list[int]) -> Rankings:
    return [{node for node, _ in model.similar(source, 10)} for source in sources]


def with_networkit(push: Any, sources: list[int]) -> Rankings:
    best = (heapq.nlargest(11, push.run(source), key=itemgetter(1)) for source in sources)
    return [
        set([node for node, _ in row if node != source][:10])
        for source, row in zip(sources, best, strict=True)
    ]


def share_found(found: Rankings, true: Rankings) -> float:
    return sum(len(a & b) for a, b in zip(found, true, strict=True)) / sum(map(len, true))


def compare(name: str) -> Iterator[Result]:
    ends = graph(name).edges().ids
    subject = simgraph.Graph.from_ids(ends["source"], ends["target"])
    network = networkit.Graph(subject.node_count)
    network.addEdges((ends["source"].astype(np.uint64), ends["target"].astype(np.uint64)))
    sources = np.random.default_rng(1).choice(np.unique(ends["source"]), SOURCES).tolist()

    ours = partial(with_simgraph, simgraph.Model(subject, f"pagerank:epsilon={EPSILON}"), sources)
    exact = partial(with_simgraph, simgraph.Model(subject, "pagerank"), sources)
    # Its walk is lazy, and this chance of a restart gives the same scores.
    lazy = networkit.scd.ApproximatePageRank(network, (1 - DAMPING) / (1 + DAMPING), EPSILON)
    true = exact()
    share = share_found(ours(), true)

    def check(_ours: Rankings, peer: str, answer: Rankings) -> None:
        """The peer must not be doing a more accurate job."""
        assert peer == "exact" or share_found(answer, true) <= share + 0.02, peer

    row = "one node's top-10, `pagerank:epsilon`"
    for workload, peers in (
        (Workload(f"{row}, against exact", 100, against_peers=False), {"exact": exact}),
        (Workload(row, 2), {"NetworKit": partial(with_networkit, lazy, sources)}),
    ):
        result = race(workload, name, ours, peers, check)
        yield dataclasses.replace(result, graph=f"{name} ({share:.0%} found)")


def run() -> Iterator[Result]:
    for name in graph_names(among=("Epinions", "dblp", "NotreDame")):
        yield from compare(name)
