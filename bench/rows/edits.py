"""A batch of edits, the model's update and one query, against a rebuild from arrays.

The graphs have a million nodes and ten million edges. The time is the mean over many batches, so
it counts those that copy the graph because the room for changes has run out. An edit rewrites the
rows of its two ends, so there is one graph of even degrees and one with hubs, whose edits go to
the hubs as often as its edges do.
"""

import sys
import time
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray
from simgraph import Edits, Graph, Ids, Model

from harness import Result, Workload, best_time, race

NODES, EDGES, BATCH, BATCHES, QUERIES = 1_000_000, 10_000_000, 1000, 400, 2000
SKEWS = {"even degrees": 1.0, "hubs": 2.0}
MEASURES = "ra", "cosine"
EDITING = Workload("1,000 edits, an update and a query", mean=100, each=100, against_peers=False)
LATER = Workload("queries after edits", mean=0.8, each=0.8, against_peers=False)


def draw_edges(skew: float) -> NDArray[np.uint32]:
    """Distinct edges: those of the first graph, and then those that the batches add."""
    random, count = np.random.default_rng(1), EDGES + BATCHES * BATCH
    ends = (NODES * random.random((2, count + count // 50)) ** [[1], [skew]]).astype(np.int64)
    ends = np.sort(random.permutation(NODES)[ends], axis=0)
    pairs = random.permutation(np.unique(ends[0] * NODES + ends[1]))[:count]
    return np.array(np.divmod(pairs, NODES), np.uint32)


def rebuild(edges: NDArray[np.uint32], measure: str) -> Model:
    model = Model(Graph.from_ids(edges[0], edges[1], node_count=NODES), measure)
    model.similar(0)
    return model


def compare(name: str, edges: NDArray[np.uint32], measure: str) -> Iterator[Result]:
    """Each batch adds the next edges, and removes as many of the oldest."""
    half, seconds = BATCH // 2, []
    model = rebuild(edges[:, :EDGES], measure)
    for first in range(0, BATCHES * half, half):
        added, removed = edges[:, EDGES + first :][:, :half], edges[:, first:][:, :half]
        start = time.perf_counter()
        edits = Edits().add_edges(Ids(added[0]), Ids(added[1]))
        edits.remove_edges(Ids(removed[0]), Ids(removed[1]))
        model = model.update(model.graph.edit(edits))
        model.similar(int(added[0, 0]))
        seconds.append(time.perf_counter() - start)
    first_ms, median_ms, most_ms = 1e3 * np.array([seconds[0], np.median(seconds), max(seconds)])
    print(
        f"{name}: first batch {first_ms:.1f} ms, median {median_ms:.2f}, longest {most_ms:.1f}",
        file=sys.stderr,
    )
    final = edges[:, BATCHES * half :][:, :EDGES]
    rebuilding, fresh = best_time(partial(rebuild, final, measure), budget=2)
    yield Result(EDITING, name, float(np.mean(seconds)), {"our own rebuild": rebuilding})

    sources = Ids(edges[0, EDGES:][:QUERIES])

    def rank(subject: Model) -> NDArray[np.float64]:
        return subject.top_k(10, sources=sources)["score"]

    peers = {"the rebuilt graph": partial(rank, fresh)}
    yield race(LATER, name, partial(rank, model), peers, check)


def check(ours: NDArray[np.float64], _peer: str, answer: NDArray[np.float64]) -> None:
    np.testing.assert_array_equal(ours, answer)


def run() -> Iterator[Result]:
    for name, skew in SKEWS.items():
        edges = draw_edges(skew)
        for measure in MEASURES:
            yield from compare(f"{name}, {measure}", edges, measure)
