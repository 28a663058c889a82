"""Times every measure and query on generated graphs, to find cliffs.

It prints milliseconds of processor time on one thread, so a busy machine changes little. Each cell
includes making the model, and is stopped at a time limit:

    ~900      the whole query, extrapolated from the later half of its progress
    >900 ord  stopped in a preparation, here the ordering, which is extrapolated to end by then
    !         it went on for over twice the limit before it could be stopped
    -         a refusal

A graph is a shape with any of +weighted, +directed and +typed, as in bipartite+typed+weighted.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import simgraph
from simgraph import Ids, Model

Ends = tuple[Any, Any]
RANDOM = np.random.default_rng(1)


def skewed(nodes: int, count: int) -> Any:
    """Draws that give degrees a power law of exponent 2.5."""
    return RANDOM.permutation(nodes)[(nodes * RANDOM.random(count) ** 3).astype(int)]


def power_law(edges: int) -> Ends:
    ends = skewed(edges // 5, 2 * edges)
    return ends[:edges], ends[edges:]


def uniform(edges: int) -> Ends:
    return RANDOM.integers(edges // 5, size=edges), RANDOM.integers(edges // 5, size=edges)


def grid(edges: int) -> Ends:
    side = int((edges / 2) ** 0.5)
    ids = np.arange(side * side).reshape(side, side)
    return np.append(ids[:-1], ids[:, :-1]), np.append(ids[1:], ids[:, 1:])


def bipartite(edges: int) -> Ends:
    people = edges // 20
    return RANDOM.integers(people, size=edges), people + skewed(people, edges)


def giant_hubs(edges: int) -> Ends:
    sources, targets = uniform(edges)
    targets[: edges // 10] %= 4
    return sources, targets


def tiny_components(edges: int) -> Ends:
    sources = RANDOM.integers(edges // 2, size=edges)
    return sources, sources // 6 * 6 + RANDOM.integers(6, size=edges)


SHAPES = {s.__name__: s for s in (power_law, uniform, grid, bipartite, giant_hubs, tiny_components)}


GRAPHS = ["power_law", "power_law+weighted", "power_law+directed", "bipartite+typed", "grid"]
QUERY_STAGES = ("ranking", "scoring", "scoring pairs")
Query = Callable[[Model], object]


def make_graph(name: str, edges: int) -> simgraph.Graph:
    shape, *traits = name.split("+")
    sources, targets = SHAPES[shape](edges)
    weights = RANDOM.uniform(1, 5, len(sources)) if "weighted" in traits else None
    directed = "directed" in traits
    if "typed" in traits:
        return simgraph.Graph.from_edges(
            sources, targets, weights, types=("person", "item"), directed=directed, mirrored="max"
        )
    return simgraph.Graph.from_ids(sources, targets, weights, directed=directed, mirrored="max")


def queries(graph: simgraph.Graph) -> dict[str, Query]:
    ends = RANDOM.integers(graph.node_count, size=(2, 10_000), dtype="u4")
    one, few = Ids(ends[0, :1]), Ids(ends[0, :100])

    def near_the_top(model: Model) -> object:
        """A cutoff that suits the measure: the best score that a few sources find."""
        scores = model.top_k(1, sources=Ids(ends[0, :4]))["score"]
        best = min if model.measure.distance else max
        return sum(map(len, model.stream(cutoff=best(scores, default=1))))

    return {
        "pair": lambda model: model.pairs(one, Ids(ends[1, :1])),
        "10k-pairs": lambda model: model.pairs(Ids(ends[0]), Ids(ends[1])),
        "100x100": lambda model: model.block(few, few),
        "one-top-10": lambda model: model.top_k(10, sources=one),
        "top-10": lambda model: model.top_k(10, exclude_links=True),
        "100-top-1000": lambda model: model.top_k(1000, sources=few),
        "best-1000": lambda model: model.best(1000, exclude_links=True),
        "cutoff": near_the_top,
    }


class Stopwatch:
    """Hears progress, and stops the work at the limit."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.start = time.process_time()
        self.stage = ""
        self.rises: list[tuple[float, float]] = []  # the times and fractions of this stage

    def elapsed(self) -> float:
        return time.process_time() - self.start

    def __call__(self, stage: str, fraction: float) -> None:
        if stage != self.stage or (self.rises and fraction < self.rises[-1][1]):
            self.stage, self.rises = stage, []
        if fraction > (self.rises[-1][1] if self.rises else 0):
            self.rises.append((self.elapsed(), fraction))
        if self.elapsed() > self.limit:
            raise TimeoutError

    def extrapolate(self) -> str:
        end, late = self.elapsed(), "!" * (self.elapsed() > 2 * self.limit)
        if len(self.rises) > 1:
            (first, before), (last, after) = self.rises[len(self.rises) // 2 - 1], self.rises[-1]
            end = max(end, last + (1 - after) * (last - first) / (after - before))
            if self.stage in QUERY_STAGES:
                return f"~{1000 * end:.0f}{late}"
        return f">{1000 * end:.0f}{late} {self.stage[:3]}"


def cell(graph: simgraph.Graph, measure: str, query: Query, limit: float) -> tuple[str, bool]:
    """The cell's text, and whether the model was made, without which no other query is tried."""
    watch, model = Stopwatch(limit), None
    try:
        with simgraph.configure(threads=1, progress=watch):
            model = Model(graph, measure)
            query(model)
        text = f"{1000 * watch.elapsed():.1f}"
    except TimeoutError:
        text = watch.extrapolate()
    except simgraph.Error:
        text = "-"
    return text, model is not None


def survey(graph: simgraph.Graph, title: str, options: argparse.Namespace, limit: float) -> None:
    columns = {
        name: query for name, query in queries(graph).items() if name in (options.queries or [name])
    }
    print(f"\n{title:30}", *(f"{name:>13}" for name in columns))
    for measure in options.measures:
        print(f"{measure:30}", end="")
        for query in columns.values():
            text, made = cell(graph, measure, query, limit)
            print(f" {text:>13}", end="")
            if not made:
                break
        print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    ready = [m.name for m in simgraph.measures() if m.name not in ("split", "custom")]
    parser.add_argument("--edges", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--graphs", nargs="+", default=GRAPHS, help=f"shapes: {', '.join(SHAPES)}")
    parser.add_argument("--measures", nargs="+", default=ready)
    parser.add_argument("--queries", nargs="+", help="by the names of their columns")
    parser.add_argument("--limit", type=float, help="seconds for each cell; by default, from 0.25")
    options = parser.parse_args()
    warnings.simplefilter("ignore", simgraph.SlowJobWarning)
    for edges in options.edges:
        for name in options.graphs:
            limit = options.limit or 0.25 * max(edges / 100_000, 1) ** 0.4
            survey(make_graph(name, edges), f"{name} {edges:,}", options, limit)


if __name__ == "__main__":
    main()
