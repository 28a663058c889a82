"""Prints how well measures find missing links, beside targets and published figures.

    SIMGRAPH_DATA=folder bench/run quality_links [recall] [auc] [ddi] [-m MEASURE]...

Each model is made from the training edges alone, and is queried as a user would query it.
"""

import argparse
from collections.abc import Sequence
from statistics import mean
from typing import NamedTuple

import numpy as np
import simgraph
from numpy.typing import NDArray
from published import print_head, print_row

from harness import data_path

Pairs = NDArray[np.int64]  # a row for each pair

DEPTH = 20
DEFAULT_MEASURES = ("auto", "learned", "ra", "popularity")


class Network(NamedTuple):
    file: str
    target: float
    by_time: bool = False
    directed: bool = False


NETWORKS = {
    "CollegeMsg, by time": Network("temporal/CollegeMsg.txt.gz", 23, by_time=True),
    "mathoverflow, by time": Network("temporal/sx-mathoverflow.txt.gz", 16, by_time=True),
    "HepTh": Network("graphs/ca-HepTh.txt.gz", 81),
    "wiki-Vote": Network("graphs/wiki-Vote.txt.gz", 30),
    "hi-iii": Network("linkpred/hi-iii.txt", 37),
    "pubmed": Network("linkpred/pubmed.txt", 43),
    "Epinions, directed": Network("graphs/soc-Epinions1.txt.gz", 42, directed=True),
}

# Zhang and Chen, "Link Prediction Based on Graph Neural Networks", NeurIPS 2018, on their splits.
SEAL_AUC = {
    "USAir": 96.6,
    "PB": 94.7,
    "Yeast": 97.9,
    "Celegans": 90.3,
    "Power": 87.6,
    "Router": 96.4,
}
FIXED_SPLITS = 10

# The Open Graph Benchmark's leaderboard for ogbl-ddi.
LEADERBOARD_HITS = {"cn": 17.73, "aa": 18.61}


def read_rows(file: str) -> Pairs:
    return np.loadtxt(data_path(file), dtype=np.int64, ndmin=2)


def new_model(graph: simgraph.Graph, measure: str) -> simgraph.Model:
    """Popularity is the product of the degrees, which ranks a source's targets by theirs."""
    if measure == "popularity":
        measure = "pa:direction=both"
    return simgraph.Model(graph, measure)


def hide_a_tenth(network: Network, seed: int) -> tuple[simgraph.Graph, Pairs]:
    """The training graph and the hidden links between nodes that still have a link in it."""
    rows = read_rows(network.file)
    graph = simgraph.Graph.from_edges(
        rows[:, 0],
        rows[:, 1],
        times=rows[:, 2] if network.by_time else None,
        directed=network.directed,
    )
    if network.by_time:
        split = simgraph.Split(graph, latest=0.1)
    else:
        split = simgraph.Split(graph, holdout=0.1, seed=seed)
    training, held_out = split.training(0), split.held_out(0).ids
    hidden = np.column_stack([held_out["source"], held_out["target"]]).astype(np.int64)
    linked = (training.degrees() > 0) | (training.in_degrees() > 0)
    hidden = hidden[linked[hidden].all(axis=1)]
    return training, hidden if network.directed else np.vstack([hidden, hidden[:, ::-1]])


def mean_recall(model: simgraph.Model, hidden: Pairs) -> float:
    """The share of a source's hidden links in its list, averaged over the sources that have any."""
    nodes = model.graph.node_count
    counts = np.bincount(hidden[:, 0], minlength=nodes)
    sources = np.flatnonzero(counts)
    listed = model.top_k(DEPTH, sources=simgraph.Ids(sources), exclude_links=True).ids
    starts = listed["source"].astype(np.int64)
    found = np.isin(starts * nodes + listed["target"], hidden[:, 0] * nodes + hidden[:, 1])
    return 100 * float(np.sum(1 / counts[starts[found]])) / len(sources)


def recall(measures: Sequence[str], options: argparse.Namespace) -> None:
    print_head(f"recall@{DEPTH} for each source, in percent", "graph", *measures, "target")
    for name, network in NETWORKS.items():
        training, hidden = hide_a_tenth(network, options.seed)
        figures = [mean_recall(new_model(training, measure), hidden) for measure in measures]
        print_row([name, *(f"{figure:.1f}" for figure in figures), network.target])


class FixedSplit(NamedTuple):
    training: simgraph.Graph
    links: Pairs
    non_links: Pairs

    def scores(self, measure: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The links' scores, and the non-links' in rising order. Higher is better."""
        model = new_model(self.training, measure)
        sign = -1 if model.measure.distance else 1
        links, others = (
            sign * model.pairs(simgraph.Ids(pairs[:, 0]), simgraph.Ids(pairs[:, 1]))
            for pairs in (self.links, self.non_links)
        )
        return links, np.sort(others)

    def auc(self, measure: str) -> float:
        links, others = self.scores(measure)
        beaten = np.searchsorted(others, links, "left") + np.searchsorted(others, links, "right")
        return 50 * float(beaten.mean()) / len(others)

    def hits(self, measure: str) -> float:
        links, others = self.scores(measure)
        return 100 * float(np.mean(links > others[-DEPTH]))


def read_split(folder: str, training: str, first_id: int) -> FixedSplit:
    edges, links, non_links = (
        read_rows(f"{folder}/{name}.txt.gz") - first_id
        for name in (training, "test_pos", "test_neg")
    )
    nodes = 1 + int(max(edges.max(), links.max(), non_links.max()))
    graph = simgraph.Graph.from_ids(edges[:, 0], edges[:, 1], node_count=nodes)
    return FixedSplit(graph, links, non_links)


def auc(measures: Sequence[str], options: argparse.Namespace) -> None:
    splits = [
        [read_split(f"splits/{name}/{i + 1}", "train_pos", 1) for i in range(options.splits)]
        for name in SEAL_AUC
    ]

    def print_figures(title: str, figures: list[float]) -> None:
        print_row([title, *(f"{figure:.1f}" for figure in figures), f"{mean(figures):.2f}"])

    print_head(f"AUC on {options.splits} fixed splits; the target is 96.5", "", *SEAL_AUC, "mean")
    for measure in measures:
        print_figures(measure, [mean(split.auc(measure) for split in each) for each in splits])
    print_figures("SEAL, as published", list(SEAL_AUC.values()))


def ddi(measures: Sequence[str], _: argparse.Namespace) -> None:
    split = read_split("ogbl-ddi", "train", 0)
    print_head(f"hits@{DEPTH} on ogbl-ddi, in percent", "measure", "ours", "leaderboard")
    for measure in dict.fromkeys([*measures, *LEADERBOARD_HITS]):
        print_row([measure, f"{split.hits(measure):.2f}", LEADERBOARD_HITS.get(measure, "")])


def main() -> None:
    tables = {table.__name__: table for table in (recall, auc, ddi)}
    parser = argparse.ArgumentParser(description="Prints how well measures find missing links.")
    parser.add_argument("tables", nargs="*", help=f"of {', '.join(tables)}; all by default")
    parser.add_argument("-m", "--measure", action="append", help="may be repeated")
    parser.add_argument("--seed", type=int, default=0, help="picks the hidden edges for recall")
    parser.add_argument("--splits", type=int, default=FIXED_SPLITS, help="how many to use for auc")
    options = parser.parse_args()
    if unknown := set(options.tables) - set(tables):
        parser.error(f"no table is named {', '.join(unknown)}")
    for name in options.tables or tables:
        tables[name](options.measure or DEFAULT_MEASURES, options)


if __name__ == "__main__":
    main()
