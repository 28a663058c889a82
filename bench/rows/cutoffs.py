"""All pairs of records whose Jaccard or cosine reaches 0.9: the search for near duplicates.

A record is the set of trigrams of a generated title. The peers are a prefix filter in SciPy, and
SetSimilaritySearch, which is stopped once it has taken longer than SciPy did. Each side starts from
the records in its own form.

At a million records the peers need many minutes. SciPy's blocks are independent, so it prepares in
full and then runs every tenth block, whose time counts ten times. SetSimilaritySearch cannot be
sampled, and is the slower peer at 100,000, so it is left out there. BENCH_RECORDS, a list with
commas, changes the sizes.
"""

import os
import time
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
import simgraph
from SetSimilaritySearch import all_pairs

from harness import Result, Workload, best_time

CUTOFF = 0.9
SAFE_CUTOFF = CUTOFF - 1e-12  # so that the peers' rounding loses no pair at the cutoff itself
BLOCKS_TIMED = 50  # of SciPy's, evenly spaced
Pairs = set[tuple[int, int]]


def titles(count: int) -> list[str]:
    """Words of syllables, both drawn by Zipf's law. A tenth of the titles repeat an earlier one,
    with up to two letters changed."""
    random = np.random.default_rng(0)

    def draw(items: list[str], lengths: Any, glue: str, offset: int) -> list[str]:
        chances = 1 / (offset + np.arange(len(items)))
        drawn = random.choice(len(items), lengths.sum(), p=chances / chances.sum()).tolist()
        ends = np.cumsum(lengths).tolist()
        spans = zip([0, *ends[:-1]], ends, strict=True)
        return [glue.join(items[i] for i in drawn[start:end]) for start, end in spans]

    letters = list("etaoinsrhldcumfpgwybvkxjqz")
    syllables = draw(letters, random.integers(2, 4, 3000), "", 3)
    words = draw(syllables, random.integers(1, 5, 50_000), "", 10)
    made = draw(words, random.integers(4, 14, count), " ", 3)
    for copy in range(10, count, 10):
        title = list(made[random.integers(copy)])
        for place in random.integers(len(title), size=random.integers(3)):
            title[place] = letters[random.integers(len(letters))]
        made[copy] = "".join(title)
    return made


def records(count: int) -> Any:
    """A matrix of ones, with a row for each title and a column for each trigram."""
    text = np.frombuffer("\n".join(titles(count)).encode(), np.uint8)
    letters = np.where(text == ord(" "), 0, text % 32).astype(np.int32)
    breaks = text == ord("\n")
    whole = ~(breaks[:-2] | breaks[1:-1] | breaks[2:])
    codes = (letters[:-2] * 27 + letters[1:-1]) * 27 + letters[2:]
    places = np.cumsum(breaks)[:-2][whole], codes[whole]
    matrix = scipy.sparse.csr_array((np.ones(whole.sum(), np.int32), places), (count, 27**3))
    matrix.data[:] = 1
    return matrix


def record_graph(matrix: Any) -> simgraph.Graph:
    """An arc from each record to each of its trigrams."""
    rows, columns = matrix.nonzero()
    return simgraph.Graph.from_ids(rows, columns + matrix.shape[0], directed=True)


def ours(graph: simgraph.Graph, measure: str) -> Any:
    return simgraph.Model(graph, measure).cutoff(CUTOFF)


class Sample(NamedTuple):
    seconds: float  # for all blocks
    pairs: Pairs  # each as its larger record and its smaller, by size and then by id
    probed: Any  # whether each record's block was run


def scipy_pairs(matrix: Any, measure: str) -> Sample:
    """Multiplies the rows' prefixes, block by block in order of size, and checks the candidates.

    Prefixes are longer by `extra`, so that a pair must share that many more of their trigrams. That
    leaves far fewer candidates: Wang, Li and Feng, SIGMOD 2012.
    """
    began = time.perf_counter()
    block, extra = 2000, 2
    share = SAFE_CUTOFF if measure == "jaccard" else SAFE_CUTOFF**2
    order = np.argsort(np.diff(matrix.indptr), kind="stable")
    rows = matrix[order][:, np.argsort(matrix.sum(axis=0), kind="stable")]
    rows.sort_indices()
    sizes = np.diff(rows.indptr)
    least = np.ceil(share * sizes).astype(np.int32)
    places = np.arange(rows.nnz) - np.repeat(rows.indptr[:-1], sizes)
    prefixes = rows.copy()
    prefixes.data[places > np.repeat(sizes - least + extra, sizes)] = 0
    prefixes.eliminate_zeros()

    prepared = time.perf_counter()
    starts = range(0, len(sizes), block)
    step = max(len(starts) // BLOCKS_TIMED, 1)
    timed = starts[(step - 1) // 2 :: step]
    pairs: Pairs = set()
    for start in timed:
        first, end = np.searchsorted(sizes, least[start]), start + block
        shared = (prefixes[start:end] @ prefixes[first:end].T).tocoo()
        enough = shared.data > min(extra, least[start] - 1)
        u, v = shared.row[enough] + start, shared.col[enough] + first
        possible = (v < u) & (sizes[v] >= least[u])
        u, v = u[possible], v[possible]
        common = rows[u].multiply(rows[v]).sum(axis=1)
        a, b = sizes[u], sizes[v]
        kept = common >= SAFE_CUTOFF * (a + b - common if measure == "jaccard" else np.sqrt(a * b))
        pairs.update(zip(order[u[kept]].tolist(), order[v[kept]].tolist(), strict=True))
    seconds = prepared - began + (time.perf_counter() - prepared) * len(starts) / len(timed)
    probed = np.zeros(len(sizes), bool)
    for start in timed:
        probed[order[start : start + block]] = True
    return Sample(seconds, pairs, probed)


def set_search(matrix: Any, measure: str, expected: Pairs, limit: float) -> dict[str, float]:
    """Its time, or the time at which it was stopped."""
    sets = [row.tolist() for row in np.split(matrix.indices, matrix.indptr[1:-1])]
    start = time.perf_counter()
    for u, v, _ in all_pairs(sets, measure, CUTOFF):
        assert (u, v) in expected or (v, u) in expected
        if time.perf_counter() - start > limit:
            return {"SetSimilaritySearch, stopped": time.perf_counter() - start}
    return {"SetSimilaritySearch": time.perf_counter() - start}


def compare(matrix: Any, graph: simgraph.Graph, measure: str) -> Result:
    seconds, table = best_time(partial(ours, graph, measure), budget=1)
    sample = scipy_pairs(matrix, measure)
    peers = {"SciPy prefix filter": sample.seconds}
    if sample.probed.all():
        peers["SciPy prefix filter"] = min(sample.seconds, scipy_pairs(matrix, measure).seconds)
        peers |= set_search(matrix, measure, sample.pairs, sample.seconds)

    u, v = table.ids["source"], table.ids["target"]
    sizes = np.diff(matrix.indptr)
    checked = sample.probed[u] & np.where(sizes[u] == sizes[v], u > v, sizes[u] > sizes[v])
    assert set(zip(u[checked].tolist(), v[checked].tolist(), strict=True)) == sample.pairs
    workload = Workload(f"cutoff {CUTOFF}, `{measure}`", mean=20, each=20)
    return Result(workload, f"{len(sizes):,} titles", seconds, peers)


def run() -> Iterator[Result]:
    for count in os.environ.get("BENCH_RECORDS", "100000,1000000").split(","):
        matrix = records(int(count))
        graph = record_graph(matrix)
        for measure in ("jaccard", "cosine"):
            yield compare(matrix, graph, measure)
