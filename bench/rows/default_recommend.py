"""The default recommendations on Gowalla, choosing included, beside implicit's ALS.

Both sides start from a sparse matrix, and end with each user's best 20 new items. The row counts
only if ours find at least as many of the test edges as the peer's.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from recommendation import lists_by_als, lists_by_simgraph, read_split, recall

from harness import Result, Workload, race


def run() -> Iterator[Result]:
    training, test = read_split("gowalla")

    def check(ours: Any, peer: str, answer: Any) -> None:
        assert recall(ours[0], test) >= recall(answer, test), peer

    yield race(
        Workload("default `predict`, recommending", mean=1 / 3),
        "Gowalla",
        partial(lists_by_simgraph, training),
        {"implicit ALS": partial(lists_by_als, training)},
        check,
    )
