"""The time of one node's top-10 from a prepared model, for a measure of each family.

Queries come one at a time from Python, on one thread, for random nodes. Each case's name gives its
median (p50) and 99th percentile (p99). The ratio is to the p99 of a model that was not prepared.
"""

import time
from collections.abc import Hashable, Iterator

import numpy as np
import simgraph

from harness import Result, Workload, graph, graph_names

WORKLOAD = Workload("one query's p99, prepared against not", 1, against_peers=False)
QUERIES = 300
GLOBAL = ["katz", "pagerank", "pagerank:epsilon=1e-5", "commute", "commute-pca"]
CASES = {
    "GrQc": ["simrank", "ease"],
    "Enron": ["jaccard", "ra", "rp3", "rp3:keep=100", "vote", *GLOBAL, "filter", "learned"],
    "Luxembourg": ["ra", *GLOBAL],
}


def percentiles(model: simgraph.Model, sources: list[Hashable]) -> list[float]:
    times = []
    with simgraph.configure(threads=1):
        for source in sources:
            start = time.perf_counter()
            model.similar(source, 10)
            times.append(time.perf_counter() - start)
    return [float(each) for each in np.percentile(times, [50, 99])]


def run() -> Iterator[Result]:
    for name in graph_names(roads=True, among=tuple(CASES)):
        labels = graph(name).labels
        sources = [labels[i] for i in np.random.default_rng(0).integers(len(labels), size=QUERIES)]
        for measure in CASES[name]:
            model = simgraph.Model(graph(name), measure)
            _, unprepared = percentiles(model, sources)
            p50, p99 = percentiles(model.prepare(), sources)
            case = f"{name}, {measure} (p50 {1e3 * p50:.3g} ms, p99 {1e3 * p99:.3g} ms)"
            yield Result(WORKLOAD, case, p99, {"not prepared": unprepared})
