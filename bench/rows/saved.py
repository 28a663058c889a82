"""Opening a saved model, with all its checks, against making and preparing it.

The aim holds where preparing takes a second, so quicker cases are left out. Both sides end with one
query, whose answers must be the same. The file is in the system's cache.
"""

import tempfile
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from pathlib import Path

from simgraph import Model

from harness import Result, Workload, best_time, graph, graph_names

OPENING = Workload("opening a saved model", 50, each=50, against_peers=False)
MAPPING = Workload("opening a saved model, mapped", 50, each=50, against_peers=False)
CASES = {
    "GrQc": ["simrank", "ease"],
    "wiki-Vote": ["auto"],
    "Enron": ["commute", "pagerank", "commute-pca", "commute:sketch=0.2", "filter", "learned"],
    "Epinions": ["vote", "rp3:keep=100"],
    "dblp": ["katz", "learned"],
    "Luxembourg": ["commute", "commute-pca"],
}


def ready(make: Callable[[], Model], source: Hashable) -> tuple[Model, list[tuple[object, float]]]:
    model = make().prepare()
    return model, model.similar(source)


def compare(name: str, measure: str, path: Path) -> Iterator[Result]:
    source, make = graph(name).labels[0], partial(Model, graph(name), measure)
    preparing, (model, answer) = best_time(partial(ready, make, source))
    if preparing < 1:
        return
    model.write(path)
    case = f"{name}, {measure} ({path.stat().st_size / 1e6:.0f} MB)"
    for workload in OPENING, MAPPING:
        read = partial(Model.read, graph(name), path, map=workload is MAPPING)
        opening, (_, found) = best_time(partial(ready, read, source))
        assert found == answer, case
        yield Result(workload, case, opening, {"preparing": preparing})


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        for name in graph_names(roads=True, among=tuple(CASES)):
            for measure in CASES[name]:
                yield from compare(name, measure, Path(folder, "model.sgmodel"))
