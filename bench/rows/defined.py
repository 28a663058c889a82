"""Top-10 for every node by a Tversky index that a C program defines, against our own `jaccard`.

defined.c makes both rankings on every core, with the library beside the `simgraph` command on the
path. The tests check the scores.
"""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Result, Workload, graph, graph_names
from rows.python import compile_program

WORKLOAD = Workload("top-10, Tversky defined in C", mean=0.5, each=0.5, against_peers=False)


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        program, snapshot = Path(folder, "defined-row"), Path(folder, "a.sgraph")
        compile_program(program, Path(__file__).resolve().with_suffix(".c"))
        for name in graph_names():
            graph(name).write(snapshot)
            tversky, jaccard = map(float, subprocess.check_output([program, snapshot]).split())
            yield Result(WORKLOAD, name, tversky, {"our `jaccard`": jaccard})
