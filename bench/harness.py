"""What the benchmark's rows share: the graphs, the clock and the form of a result.

Each file in rows/ has a function `run() -> Iterator[Result]`.
"""

import functools
import math
import os
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import simgraph

THREADS = len(os.sched_getaffinity(0))

FILES = {
    "GrQc": "ca-GrQc.txt",
    "HepTh": "ca-HepTh.txt.gz",
    "CondMat": "ca-CondMat.txt.gz",
    "AstroPh": "ca-AstroPh.txt.gz",
    "Enron": "email-Enron.txt.gz",
    "wiki-Vote": "wiki-Vote.txt.gz",
    "as-caida": "as-caida20071105.txt.gz",
    "Epinions": "soc-Epinions1.txt.gz",
    "dblp": "com-dblp.csv.gz",
    "NotreDame": "web-NotreDame.txt.gz",
    "Northwestern": "socfb-Northwestern25.edges.gz",
    "Luxembourg": "road-luxembourg-osm.mtx.gz",
}
HEAVY_FILES = {
    "ddi": "../ogbl-ddi/train.txt.gz",
    "cnr-2000": "cnr-2000.txt.gz",
    "BlogCatalog": "BlogCatalog.txt.gz",
}


@dataclass(frozen=True)
class Workload:
    """A row of the table, with the speed-ups that it aims at."""

    name: str
    mean: float  # the geometric mean over its graphs
    each: float = 0
    against_peers: bool = True  # or against another way to use this library


@dataclass(frozen=True)
class Result:
    """One workload on one graph, in seconds."""

    workload: Workload
    graph: str
    ours: float
    peers: Mapping[str, float]  # infinite for a peer that cannot do the job

    @property
    def fastest_peer(self) -> str:
        return min(self.peers, key=lambda name: self.peers[name])

    @property
    def ratio(self) -> float:
        return self.peers[self.fastest_peer] / self.ours


def data_path(name: str) -> Path:
    """A file in the folder of real data."""
    folder = os.environ.get("SIMGRAPH_DATA")
    if not folder:
        sys.exit("set SIMGRAPH_DATA to the folder of real graphs; see docs/performance.md")
    return Path(folder) / name


def graph_path(name: str) -> Path:
    return data_path("graphs") / (FILES | HEAVY_FILES)[name]


def graph_names(*, roads: bool = False, among: tuple[str, ...] = tuple(FILES)) -> list[str]:
    """The graphs to run. The BENCH_GRAPHS setting, a list with commas, narrows them."""
    chosen = os.environ.get("BENCH_GRAPHS", ",".join(among)).split(",")
    return [name for name in among if name in chosen and (roads or name != "Luxembourg")]


@functools.cache
def graph(name: str) -> simgraph.Graph:
    """A real graph: undirected, and without weights."""
    return simgraph.Graph.read(graph_path(name), directed=False)


def best_time(job: Callable[[], Any], budget: float = 0.5) -> tuple[float, Any]:
    """The least time of up to 15 runs, as many as start within the budget, and the last answer."""
    best, deadline, answer = math.inf, time.perf_counter() + budget, None
    for _ in range(15):
        answer = None  # free it outside the timing
        start = time.perf_counter()
        answer = job()
        end = time.perf_counter()
        best = min(best, end - start)
        if end > deadline:
            break
    return best, answer


def race(
    workload: Workload,
    graph_name: str,
    ours: Callable[[], Any],
    peers: Mapping[str, Callable[[], Any]],
    check: Callable[[Any, str, Any], None],
) -> Result:
    """Times all sides alike, and in turns, since a machine's speed drifts.

    `check(our answer, peer, its answer)` raises if they disagree.
    """
    turns, longest_repeated = 3, 1.5
    settle = 0.03  # lets the last side's idle threads stop spinning
    times = dict.fromkeys(["ours", *peers], math.inf)
    for turn in range(turns):
        for name, job in {"ours": ours, **peers}.items():
            if turn and times[name] > longest_repeated:
                continue
            time.sleep(settle)
            seconds, answer = best_time(job, budget=0.08)
            times[name] = min(times[name], seconds)
            if name == "ours":
                our_answer = answer
            elif turn == 0:
                check(our_answer, name, answer)
    return Result(workload, graph_name, times.pop("ours"), times)
