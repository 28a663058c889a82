"""Every user's best 20 new items by `rp3:keep=200`, against similaripy's rp3beta and product.

Both sides start from a sparse matrix. The peer runs in float32, keeps one more item, since an item
is among its own nearest, and breaks ties its own way. So the check is that both find as many of the
test edges.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import similaripy
from recommendation import SPLITS, K, lists_by_simgraph, read_split, recall

from harness import THREADS, Result, Workload, race

KEEP = 200
WORKLOAD = Workload(f"top-20 for every user, `rp3:keep={KEEP}`", mean=5)


def lists_by_similaripy(training: Any) -> Any:
    quiet = {"verbose": False, "num_threads": THREADS}
    nearest = similaripy.rp3beta(training.T, alpha=1, beta=0.5, k=KEEP + 1, **quiet)
    best = similaripy.dot_product(training, nearest, k=K, filter_cols=training, **quiet).tocoo()
    found = best.data > 0
    return best.row[found], best.col[found]


def check(test: Any, ours: Any, peer: str, answer: Any) -> None:
    assert abs(recall(ours[0], test) - recall(answer, test)) < 0.1, peer


def run() -> Iterator[Result]:
    for name, split in SPLITS.items():
        training, test = read_split(name)
        ours = partial(lists_by_simgraph, training, f"rp3:keep={KEEP}")
        peers = {"similaripy": partial(lists_by_similaripy, training)}
        yield race(WORKLOAD, split.title, ours, peers, partial(check, test))
