"""The ten best matches of every node.

The peers run in float32, their fastest setting, and are asked for eleven matches, as one of theirs
is the node itself. Scaling the matrix counts as their preparation, and making the model as ours.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse
import simgraph
import similaripy
from sparse_dot_topn import sp_matmul_topn

from harness import THREADS, Result, Workload, graph, graph_names, race

K = 10
MEASURES = ("ra", "aa", "cn", "cosine")


def factors(matrix: Any, measure: str) -> tuple[Any, Any]:
    """Two matrices whose product is the measure."""
    if measure == "cn":
        return matrix, matrix
    degrees = np.diff(matrix.indptr)
    k = np.maximum(degrees, 1).astype(np.float32)

    def with_data(data: Any) -> Any:
        return scipy.sparse.csr_matrix((data, matrix.indices, matrix.indptr), matrix.shape)

    if measure == "cosine":
        scale = 1 / np.sqrt(k)
        return with_data(np.repeat(scale, degrees)), with_data(scale[matrix.indices])
    worth = 1 / k if measure == "ra" else 1 / np.log(np.maximum(k, 2))  # k = 1 joins no pair
    return matrix, with_data(np.repeat(worth, degrees))


def with_sparse_dot_topn(matrix: Any, measure: str) -> Any:
    return sp_matmul_topn(*factors(matrix, measure), K + 1, sort=True, n_threads=THREADS)


def with_similaripy(matrix: Any, measure: str) -> Any:
    return similaripy.dot_product(
        *factors(matrix, measure), k=K + 1, verbose=False, num_threads=THREADS
    )


def with_simgraph(subject: simgraph.Graph, measure: str) -> simgraph.Table:
    return simgraph.Model(subject, measure).top_k(K)


def check(ours: simgraph.Table, peer: str, answer: Any, k: int = K, rtol: Any = 1e-4) -> None:
    """Each source has the same list of scores, to one tolerance or its own. Ties may differ."""
    theirs = answer.tocoo()
    others = (theirs.row != theirs.col) & (theirs.data > 0)
    sources, scores = theirs.row[others], theirs.data[others]
    order = np.lexsort((-scores, sources))
    sources, scores = sources[order], scores[order]
    kept = np.arange(len(sources)) - np.searchsorted(sources, sources) < k
    np.testing.assert_array_equal(ours.ids["source"], sources[kept], err_msg=peer)
    allowed = np.broadcast_to(rtol, answer.shape[0])[sources[kept]]
    np.testing.assert_array_less(np.abs(ours["score"] / scores[kept] - 1), allowed, err_msg=peer)


def compare(workload: Workload, name: str, subject: simgraph.Graph, measure: str) -> Result:
    matrix = scipy.sparse.csr_matrix(subject.to_scipy(), dtype=np.float32)
    peers = {
        "sparse-dot-topn": partial(with_sparse_dot_topn, matrix, measure),
        "similaripy": partial(with_similaripy, matrix, measure),
    }
    return race(workload, name, partial(with_simgraph, subject, measure), peers, check)


def run() -> Iterator[Result]:
    for measure in MEASURES:
        workload = Workload(f"top-10 for every node, `{measure}`", mean=6, each=3)
        for name in graph_names():
            yield compare(workload, name, graph(name), measure)
