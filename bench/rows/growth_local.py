"""How the time of local measures and short walks grows on graphs of a few huge hubs.

The yardstick is that of growth.py.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import simgraph

from harness import Result
from rows.growth import best_pairs, every_node, time_growth


def star(copies: int) -> simgraph.Graph:
    """One node with 10,000 leaves for each copy."""
    leaves = 1 + np.arange(10_000 * copies)
    return simgraph.Graph.from_ids(np.zeros_like(leaves), leaves)


def people_with_tags(copies: int) -> simgraph.Graph:
    """10,000 people for each copy, each with 3 of 20 tags."""
    people = 10_000 * copies
    tags = np.random.default_rng(0).random((people, 20)).argsort(axis=1)[:, :3]
    return simgraph.Graph.from_ids(np.repeat(np.arange(people), 3), people + tags.ravel())


def run() -> Iterator[Result]:
    yield time_growth("best 100 pairs, `jaccard`", star, partial(best_pairs, "jaccard"))
    yield time_growth("best 100 pairs, `ra`", star, partial(best_pairs, "ra"))
    yield time_growth("top-10 for every node, `rp3`", people_with_tags, partial(every_node, "rp3"))
