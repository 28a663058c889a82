"""Prints two tables of recall@20, from people to items.

`movielens` is the experiment of Fouss, Pirotte, Renders and Saerens (2007) on ml-latest-small: the
graph says who rated what, and every tenth rating is held out. It fails if a figure is more than a
point from the one that dense matrices give.

`splits` gives the default's recall on the standard splits of Gowalla and Amazon CDs, beside
popularity, rp3, filter, implicit's ALS and the published figures. Only the scoring looks at the
test edges.
"""

import argparse
import gzip
import sys
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse
import simgraph
from implicit.als import AlternatingLeastSquares
from threadpoolctl import threadpool_limits

from harness import THREADS, data_path

K = 20


class StandardSplit(NamedTuple):
    title: str
    published: str
    target: float


SPLITS = {
    "gowalla": StandardSplit("Gowalla", "LightGCN 18.2; ChebyCF 19.4", 19.2),
    "amazon-cds": StandardSplit("Amazon CDs", "UltraGCN 16.2", 15),
}

DENSE_RECALL = {
    "pa": 12.3,
    "commute": 12.4,
    "pinv": 12.0,
    "forest": 16.5,
    "katz:decay=0.05": 17.6,
    "pinv-cosine": 20.6,
    "walk": 22.3,
    "vote": 24.8,
    "rp3": 25.6,
}


def every_tenth_rating() -> simgraph.Split:
    ratings = pd.read_csv(data_path("ml-latest-small/ratings.csv.gz"))
    people, movies = ratings["userId"].to_numpy(), ratings["movieId"].to_numpy()
    return simgraph.Split(
        simgraph.Graph.from_edges(people, movies, types=("person", "movie")),
        source_type="person",
        target_type="movie",
        test=(people[9::10], movies[9::10]),
        remove_test_edges=True,
    )


def print_movielens() -> None:
    split = every_tenth_rating()
    print("| measure | recall@20 | with dense matrices |\n|---|---|---|")
    astray = []
    for measure, expected in DENSE_RECALL.items():
        results = simgraph.evaluate(split, [measure], ["recall@20"]).results
        found = 100 * results[measure, "recall@20"].mean
        print(f"| `{measure}` | {found:.1f} | {expected:.1f} |", flush=True)
        if abs(found - expected) > 1:
            astray.append(measure)
    if astray:
        sys.exit(f"more than a point away: {', '.join(astray)}")


def read_pairs(name: str) -> Any:
    """The users and the items of a file whose lines are `user item item ...`, as two rows."""
    with gzip.open(data_path(name), "rt") as file:
        lines = [line.split() for line in file]
    return np.array([(line[0], item) for line in lines for item in line[1:]], dtype=np.int64).T


def read_split(name: str) -> list[Any]:
    """The training and the test matrix, from users to items."""
    parts = [read_pairs(f"recommend/{name}/{part}.txt.gz") for part in ("train", "test")]
    shape = tuple(np.hstack(parts).max(axis=1) + 1)
    return [
        scipy.sparse.csr_matrix((np.ones(len(users), np.float32), (users, items)), shape)
        for users, items in parts
    ]


def lists_by_simgraph(training: Any, measure: str | None = None) -> tuple[Any, str]:
    """Each user's best new items, as users and items, and the measure that gave them."""
    graph = simgraph.Graph.from_scipy(training, types=("user", "item"))
    model = simgraph.Model(graph, measure or graph.advise("predict", "user", "item"))
    best = model.top_k(K, source_type="user", target_type="item", exclude_links=True).ids
    return (best["source"], best["target"] - training.shape[0]), model.description


def lists_by_als(training: Any) -> Any:
    """Its defaults do far worse than these settings, picked on hidden training edges of Gowalla."""
    users = np.arange(training.shape[0])
    with threadpool_limits(1, "blas"):  # as implicit asks: it has threads of its own
        model = AlternatingLeastSquares(
            factors=128, alpha=50, regularization=30, num_threads=THREADS, random_state=0
        )
        model.fit(training, show_progress=False)
    items, _ = model.recommend(users, training, N=K)
    return np.repeat(users, K), items.ravel()


def recall(lists: Any, test: Any) -> float:
    """The mean over users with test items of the share that their list holds, in percent."""
    users, items = lists
    hits = np.bincount(users, np.asarray(test[users, items]).ravel(), test.shape[0])
    wanted = np.diff(test.indptr)
    return float(100 * np.mean(hits[wanted > 0] / wanted[wanted > 0]))


def print_splits() -> None:
    print("| | popularity | `rp3` | `filter` | ALS | default | it chose | published | target | |")
    print("|---|---|---|---|---|---|---|---|---|---|")
    for name, split in SPLITS.items():
        training, test = read_split(name)
        others = [lists_by_simgraph(training, measure)[0] for measure in ("pa", "rp3", "filter")]
        lists, chosen = lists_by_simgraph(training)
        found = recall(lists, test)
        cells = (
            split.title,
            *(f"{recall(other, test):.1f}" for other in (*others, lists_by_als(training))),
            f"**{found:.2f}**",
            f"`{chosen}`",
            split.published,
            f"{split.target:g}",
            "met" if found >= split.target else "missed",
        )
        print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", choices=["movielens", "splits"], help="just this one")
    table = parser.parse_args().table
    if table != "splits":
        print_movielens()
    if table != "movielens":
        print()
        print_splits()


if __name__ == "__main__":
    main()
