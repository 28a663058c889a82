"""Opening a snapshot, with all its checks, against reading the same graph from plain text."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import simgraph

from harness import Result, Workload, graph, graph_names, race

OPENING = Workload("opening a snapshot", mean=20, against_peers=False)
MAPPING = Workload("opening a snapshot, mapped", mean=20, against_peers=False)


def check(ours: simgraph.Graph, _peer: str, answer: simgraph.Graph) -> None:
    if ours.to_scipy().nnz != answer.to_scipy().nnz or set(ours.labels) != set(answer.labels):
        raise AssertionError("the snapshot and the text hold different graphs")


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        text, snapshot = Path(folder, "graph.tsv"), Path(folder, "graph.sgraph")
        for name in graph_names():
            graph(name).write(text)
            graph(name).write(snapshot)
            peers = {"our own text reader": partial(simgraph.Graph.read, text)}
            yield race(OPENING, name, partial(simgraph.Graph.read, snapshot), peers, check)
            mapped = partial(simgraph.Graph.read, snapshot, map=True)
            yield race(MAPPING, name, mapped, peers, check)
