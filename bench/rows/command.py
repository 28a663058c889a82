"""The whole `simgraph predict` command: an edge list in, each node's ten best new links out.

Ours is timed as a process, start-up included. The peer is a script of pandas, SciPy and a top-k
product in float32, timed without starting Python or importing anything. Both read and write plain
text in a temporary folder.
"""

import gzip
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
import similaripy
from sparse_dot_topn import sp_matmul_topn

from harness import THREADS, Result, Workload, graph_names, graph_path, race

K = 10
WORKLOAD = Workload("whole `predict` command, text in and text out", mean=5)

PRODUCTS: dict[str, Callable[[Any, Any], Any]] = {
    "sparse-dot-topn": lambda left, right: sp_matmul_topn(
        left, right, K, threshold=0, sort=True, n_threads=THREADS
    ),
    "similaripy": lambda left, right: similaripy.dot_product(
        left, right, k=K, threshold=0, verbose=False, num_threads=THREADS
    ),
}


def with_simgraph(edges: Path) -> Path:
    output = edges.with_name("simgraph.tsv")
    output.unlink(missing_ok=True)
    options = ["-m", "ra", "-k", str(K), "--threads", str(THREADS), "--quiet"]
    subprocess.run(
        ["simgraph", "predict", edges, "--undirected", *options, "-o", output], check=True
    )
    return output


def read_adjacency(edges: Path) -> tuple[Any, Any]:
    """The labels in order of first appearance, and the simple undirected graph."""
    table = pd.read_csv(edges, sep=r"\s+", comment="#", header=None, usecols=[0, 1])
    ids, labels = pd.factorize(table.to_numpy().ravel())
    sources, targets = ids[0::2], ids[1::2]
    weights = (sources != targets).astype(np.float32)
    matrix = scipy.sparse.csr_matrix((weights, (sources, targets)), shape=(len(labels),) * 2)
    matrix = matrix + matrix.T  # the sum also drops the zeros that stood for loops
    matrix.data[:] = 1
    return labels, matrix


def with_script(edges: Path, peer: str) -> Path:
    """Neither peer takes a mask, so the product is A D⁻¹ A - n (A + I): links turn negative."""
    labels, matrix = read_adjacency(edges)
    identity = scipy.sparse.identity(len(labels), dtype=np.float32, format="csr")
    degrees = np.diff(matrix.indptr)
    scaled = matrix.copy()
    scaled.data /= np.repeat(degrees, degrees)
    left = scipy.sparse.hstack([matrix, matrix + identity], format="csr")
    right = scipy.sparse.vstack([scaled, -len(labels) * identity], format="csr")
    best = PRODUCTS[peer](left, right).tocoo()
    found = best.data > 0
    columns = {
        "source": labels[best.row[found]],
        "target": labels[best.col[found]],
        "score": best.data[found],
    }
    output = edges.with_name(f"{peer}.tsv")
    output.unlink(missing_ok=True)
    pd.DataFrame(columns).to_csv(output, sep="\t", index=False)
    return output


def sorted_scores(path: Path) -> tuple[Any, Any]:
    table = pd.read_csv(path, sep="\t")
    sources, scores = table["source"].to_numpy(), table["score"].to_numpy()
    order = np.lexsort((scores, sources))
    return sources[order], scores[order]


def check(ours: Path, peer: str, theirs: Path) -> None:
    """Each source has the same list of scores. Tied targets may differ."""
    our_sources, our_scores = sorted_scores(ours)
    sources, scores = sorted_scores(theirs)
    np.testing.assert_array_equal(our_sources, sources, err_msg=peer)
    np.testing.assert_allclose(our_scores, scores, rtol=1e-4, err_msg=peer)


def run() -> Iterator[Result]:
    for name in graph_names():
        with tempfile.TemporaryDirectory() as folder:
            original, edges = graph_path(name), Path(folder) / "edges.txt"
            text = original.read_bytes()
            edges.write_bytes(gzip.decompress(text) if original.suffix == ".gz" else text)
            peers = {f"pandas + {peer}": partial(with_script, edges, peer) for peer in PRODUCTS}
            yield race(WORKLOAD, name, partial(with_simgraph, edges), peers, check)
