"""The whole default `simgraph predict` on one kind of node, choosing and training included.

From a million edges up it may take 100 times as long as with `-m ra`. Below 20,000 edges it has a
budget of two seconds.
"""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Result, Workload, best_time, data_path, graph_names, graph_path

LARGE = Workload("default `predict`, a million edges", mean=0.01, each=0.01, against_peers=False)
SMALL = Workload("default `predict`, under 20,000 edges", mean=1, each=1, against_peers=False)
SMALL_FILES = ("graphs/ca-GrQc.txt", "linkpred/PB.txt", "linkpred/Power.txt", "linkpred/Yeast.txt")


def seconds(path: Path, *options: str) -> float:
    command = ["simgraph", "predict", str(path), "--undirected", "--quiet", *options]
    return best_time(partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True))[0]


def run() -> Iterator[Result]:
    for path in map(data_path, SMALL_FILES):
        yield Result(SMALL, path.stem, seconds(path), {"two seconds": 2})
    for name in graph_names(among=("dblp", "NotreDame")):
        path = graph_path(name)
        yield Result(LARGE, name, seconds(path), {"our `ra`": seconds(path, "-m", "ra")})
