"""What Python adds to the library's time: the same work from Python and from python.c.

Each side is a process that opens one snapshot, names nodes by id, and makes the model and the
result on the clock. In both, malloc keeps freed pages, since page faults would blur a small gap.
The C program links to the library beside the `simgraph` command on the path.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import simgraph

from harness import Result, Workload, graph, graph_names

SOURCE = Path(__file__).resolve().with_suffix(".c")
K = 10
PAIRS = 1_000_000
SECONDS, LEAST_RUNS = 1.5, 9
WITHIN_A_TENTH = 1 / 1.1
TOP_K = Workload(
    "top-k from Python, against C", mean=WITHIN_A_TENTH, each=WITHIN_A_TENTH, against_peers=False
)
PAIR_LIST = Workload(
    "pairs from Python, against C", mean=WITHIN_A_TENTH, each=WITHIN_A_TENTH, against_peers=False
)
KEEP_PAGES = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(1 << 30)}


def compile_program(program: Path, source: Path = SOURCE) -> None:
    library = Path(shutil.which("simgraph") or "").parent / "lib"
    flags = [f"-I{SOURCE.parents[2]}/include", f"-L{library}", f"-Wl,-rpath,{library}"]
    subprocess.run(["cc", "-O2", source, "-o", program, *flags, "-lsimgraph"], check=True)


def serve(snapshot: str, pairs: str = "") -> None:
    """The Python side, which answers as python.c does."""
    subject = simgraph.Graph.read(snapshot)
    ends = np.fromfile(pairs, np.uint32).reshape(2, PAIRS) if pairs else None
    while sys.stdin.readline():
        start = time.perf_counter()
        with simgraph.Model(subject, "ra") as model:
            if ends is None:
                scores = model.top_k(K, exclude_links=True)["score"]
            else:
                scores = model.pairs(simgraph.Ids(ends[0]), simgraph.Ids(ends[1]))
        print(time.perf_counter() - start, scores.sum(), flush=True)
        del scores


def start_side(*command: str | Path) -> "subprocess.Popen[bytes]":
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command, 0, stdin=pipe, stdout=pipe, cwd=SOURCE.parents[1], env=os.environ | KEEP_PAGES
    )


def one_run(side: Any) -> list[float]:
    side.stdin.write(b"\n")
    return [float(word) for word in side.stdout.readline().split()]


def compare(workload: Workload, name: str, program: Path, *files: Path) -> Result:
    """Medians of runs in turn, since the gap sought is smaller than a machine's drift."""
    runs: list[list[list[float]]] = []
    with (
        start_side(sys.executable, "-m", "rows.python", *files) as python,
        start_side(program, *files) as c,
    ):
        while len(runs) < LEAST_RUNS or np.sum(runs, axis=(0, 1))[0] < SECONDS:
            runs.append([one_run(python), one_run(c)])
    (python_time, python_sum), (c_time, c_sum) = np.median(runs, axis=0).tolist()
    np.testing.assert_allclose(python_sum, c_sum, rtol=1e-9)
    return Result(workload, name, python_time, {"C": c_time})


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        program, snapshot, pairs = (Path(folder, n) for n in ("python-row", "a.sgraph", "pairs"))
        compile_program(program)
        for name in graph_names():
            graph(name).write(snapshot)
            random = np.random.default_rng(1)
            random.integers(graph(name).node_count, size=2 * PAIRS, dtype=np.uint32).tofile(pairs)
            yield compare(TOP_K, name, program, snapshot)
            yield compare(PAIR_LIST, name, program, snapshot, pairs)


if __name__ == "__main__":
    serve(*sys.argv[1:])
