"""The jobs that people wait for: the 10 and the 100 best matches of every node of a large, dense or
clustered graph, and of every item of a recommendation benchmark.

The peers are those of top_k.py and, where the matrix is at least a fiftieth full, dense BLAS. The
weighted items get generated weights from 1 to 5.

Scores must agree with the peers' to 1e-4. Single precision cannot promise that for thousands of
terms, so such rows get its error bound instead, and are also checked in double precision.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse
import simgraph
import similaripy
from sparse_dot_topn import sp_matmul_topn

from harness import THREADS, Result, Workload, data_path, graph, graph_names, race
from rows.top_k import check

DEPTHS = (10, 100)
MEASURES = ("cosine", "jaccard", "ra")
GRAPHS = ("ddi", "cnr-2000", "BlogCatalog", "Northwestern", "Epinions", "NotreDame", "dblp")
ITEMS = {"Gowalla": "gowalla", "Amazon CDs": "amazon-cds"}


def factors(rows: Any, measure: str) -> tuple[Any, Any]:
    """Two matrices whose product is the measure or, for jaccard, the overlap."""
    if measure == "cosine":
        norms = np.sqrt(np.asarray(rows.multiply(rows).sum(axis=1))).ravel()
        rows = scipy.sparse.diags(1 / np.maximum(norms, 1)) @ rows
    columns = rows.T.tocsr()
    if measure == "ra":
        degrees = np.diff(columns.indptr)
        columns.data /= np.repeat(degrees, degrees)
    return rows, columns


def with_sparse_dot_topn(rows: Any, measure: str, k: int) -> Any:
    return sp_matmul_topn(*factors(rows, measure), k + 1, sort=True, n_threads=THREADS)


def with_similaripy(rows: Any, measure: str, k: int) -> Any:
    options = {"k": k + 1, "verbose": False, "num_threads": THREADS}
    if measure == "jaccard":
        return similaripy.jaccard(rows, **options)
    return similaripy.dot_product(*factors(rows, measure), **options)


def with_blas(rows: Any, measure: str, k: int) -> Any:
    left, right = (factor.toarray() for factor in factors(rows, measure))
    scores = left @ (right if measure == "ra" else left.T)
    if measure == "jaccard":
        sizes = left.sum(axis=1)
        scores /= np.maximum(sizes[:, None] + sizes - scores, 1)
    best = np.argpartition(scores, -k - 1, axis=1)[:, -k - 1 :]
    offsets = np.arange(len(scores) + 1) * (k + 1)
    kept = np.take_along_axis(scores, best, axis=1)
    return scipy.sparse.csr_matrix((kept.ravel(), best.ravel(), offsets), scores.shape)


def check_long_rows(ours: simgraph.Table, rows: Any, measure: str, k: int, long: Any) -> None:
    left, right = factors(rows.astype(np.float64), measure)
    sizes = np.diff(rows.indptr)
    for source in long:
        scores = (left[[source]] @ right).toarray().ravel()
        if measure == "jaccard":
            scores /= sizes[source] + sizes - scores
        scores[source] = 0
        best = -np.sort(-scores[scores > 0])[:k]
        first, end = np.searchsorted(ours.ids["source"], np.array([source, source + 1], np.uint32))
        np.testing.assert_allclose(ours["score"][first:end], best, rtol=1e-10)


def compare(workload: Workload, name: str, rows: Any, measure: str, k: int) -> Result:
    """`rows` has a row for each node to compare, which are the graph's first nodes."""
    if name in ITEMS:
        subject = simgraph.Graph.from_scipy(rows, types=("item", "user"))
        query: Any = {"source_type": "item"}
    else:
        subject, query = graph(name), {}
    single = scipy.sparse.csr_matrix(rows, dtype=np.float32)
    peers = {"similaripy": with_similaripy}
    if measure != "jaccard":
        peers["sparse-dot-topn"] = with_sparse_dot_topn
    if 50 * rows.nnz > rows.shape[0] * rows.shape[1]:
        peers["dense BLAS"] = with_blas
    rtol = np.maximum(1e-4, np.diff(rows.indptr) * 2.0**-24)

    def check_both(ours: simgraph.Table, peer: str, answer: Any) -> None:
        check(ours, peer, answer, k, rtol)
        check_long_rows(ours, rows, measure, k, np.flatnonzero(rtol > 1e-4))

    return race(
        workload,
        name,
        lambda: simgraph.Model(subject, measure).top_k(k, **query),
        {peer: partial(job, single, measure, k) for peer, job in peers.items()},
        check_both,
    )


def item_rows(name: str) -> Any:
    path = data_path("recommend") / ITEMS[name] / "train.txt.gz"
    both = simgraph.Graph.read(path, format="adjlist", types=("user", "item"))
    is_item = both.node_types == "item"
    return scipy.sparse.csr_matrix(both.to_scipy())[is_item][:, ~is_item]


def run() -> Iterator[Result]:
    for name in graph_names(among=(*GRAPHS, *ITEMS)):
        rows = item_rows(name) if name in ITEMS else scipy.sparse.csr_matrix(graph(name).to_scipy())
        for k in DEPTHS:
            for measure in MEASURES:
                workload = Workload(f"heavy top-{k}, `{measure}`", mean=6, each=3)
                yield compare(workload, name, rows, measure, k)
            if name in ITEMS:
                weighted = rows.astype(np.float64)
                weighted.data = np.random.default_rng(0).integers(1, 6, rows.nnz).astype(np.float64)
                workload = Workload(f"heavy top-{k}, weighted `cosine` of items", mean=4)
                yield compare(workload, name, weighted, "cosine", k)
