"""How the time of the global measures grows, from about 100,000 edges to ten times that.

The yardstick is twenty times the smaller job, so a ratio of 1 or more meets the target. Making the
model counts. The tests check the scores, so only their number is checked here.

Exact `pagerank` for every node of a social graph is quadratic, since each source needs a solve over
the whole graph. Its row times the same number of sources at both sizes, drawn at random.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
import simgraph

from harness import Result, Workload, best_time, graph

ALLOWED_GROWTH = 20
SAMPLE = 32
Job = Callable[[simgraph.Graph], int]


@cache
def roads(copies: int) -> simgraph.Graph:
    """Copies of Luxembourg in a row, each joined to the next by twenty roads."""
    ends, size = graph("Luxembourg").edges().ids, graph("Luxembourg").node_count
    starts = size * np.arange(copies)[:, None]
    joins = np.random.default_rng(0).integers(size, size=(2, copies - 1, 20))
    sources = np.append(ends["source"] + starts, joins[0] + starts[:-1])
    targets = np.append(ends["target"] + starts, joins[1] + starts[1:])
    return simgraph.Graph.from_ids(sources, targets)


def social(copies: int) -> simgraph.Graph:
    """Two graphs of co-authors."""
    return graph("CondMat" if copies == 1 else "dblp")


def uneven_arcs(copies: int) -> simgraph.Graph:
    """Random arcs, three for each node, with weights twelve orders of magnitude apart."""
    random = np.random.default_rng(0)
    sources, targets = random.integers(30_000 * copies, size=(2, 90_000 * copies))
    weights = 10 ** random.uniform(-6, 6, len(sources))
    return simgraph.Graph.from_ids(sources, targets, weights, directed=True)


def every_node(measure: str, subject: simgraph.Graph) -> int:
    return len(simgraph.Model(subject, measure).top_k(10))


def sample_of_nodes(measure: str, subject: simgraph.Graph) -> int:
    sources = np.random.default_rng(0).choice(subject.node_count, SAMPLE, replace=False)
    return len(simgraph.Model(subject, measure).top_k(10, sources=simgraph.Ids(sources)))


def one_node(measure: str, subject: simgraph.Graph) -> int:
    source = simgraph.Ids(subject.edges().ids["source"][[subject.edge_count // 2]])
    return len(simgraph.Model(subject, measure).top_k(10, sources=source))


def best_pairs(measure: str, subject: simgraph.Graph) -> int:
    return len(simgraph.Model(subject, measure).best(100))


def one_score(measure: str, subject: simgraph.Graph) -> int:
    return len(simgraph.Model(subject, measure).pairs(simgraph.Ids([1]), simgraph.Ids([2])))


JOBS: list[tuple[str, Callable[[int], simgraph.Graph], Job]] = [
    ("top-10 for every node, `pagerank`", roads, partial(every_node, "pagerank")),
    ("top-10 for every node, `commute`", roads, partial(every_node, "commute")),
    ("top-10 for every node, `pinv`", roads, partial(every_node, "pinv")),
    ("best 100 pairs, `katz`", roads, partial(best_pairs, "katz")),
    (
        "top-10 for every node, `pagerank:epsilon`",
        social,
        partial(every_node, "pagerank:epsilon=1e-4"),
    ),
    (f"top-10 for {SAMPLE} nodes, `pagerank`", social, partial(sample_of_nodes, "pagerank")),
    ("one node's top-10, `commute`", social, partial(one_node, "commute")),
    ("one node's top-10, `simrank:error`", social, partial(one_node, "simrank:error=0.01")),
    ("one score, directed `katz`", uneven_arcs, partial(one_score, "katz")),
]


def time_growth(name: str, make_graph: Callable[[int], simgraph.Graph], job: Job) -> Result:
    small, found = best_time(partial(job, make_graph(1)))
    large, more_found = best_time(partial(job, make_graph(10)))
    assert found > 0 and more_found > 0, name
    workload = Workload(f"growth: {name}", mean=1, against_peers=False)
    yardstick = {f"{ALLOWED_GROWTH} times the smaller job": ALLOWED_GROWTH * small}
    return Result(workload, make_graph.__name__.replace("_", " "), large, yardstick)


def run() -> Iterator[Result]:
    return (time_growth(*job) for job in JOBS)
