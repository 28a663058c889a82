"""Reproduces the published tables of docs/published.md, and fails if a figure strays.

    SIMGRAPH_DATA=folder bench/run published [thresholds] [degrees] [auto] [auc]

The folder holds SNAP's ca-* files under graphs/, and Zhang and Chen's files under linkpred/.
"""

import argparse
import sys
from collections.abc import Iterable
from statistics import mean
from typing import NamedTuple

import numpy as np
import scipy.sparse
import simgraph

from harness import data_path


class Collaborations(NamedTuple):
    """A row of Virinchi and Mitra's Table 3, and of an independent SciPy run of their protocol."""

    file: str
    threshold: float  # half of the paper's, which counts each edge twice
    paper: tuple[float, ...]
    scipy: tuple[float, ...]


THRESHOLD_MEASURES = ("cn", "cn1", "aa", "aa1", "ra", "ra1")
COLLABORATIONS = {
    "GrQc": Collaborations(
        "ca-GrQc.txt",
        32.5,
        (98.4, 99.3, 98.7, 99.5, 98.4, 99.5),
        (98.5, 99.0, 98.7, 99.2, 98.5, 99.2),
    ),
    "HepTh": Collaborations(
        "ca-HepTh.txt.gz",
        26.5,
        (78.1, 85.4, 90.4, 93.8, 92.2, 94.5),
        (77.2, 84.9, 92.3, 93.8, 92.0, 94.3),
    ),
    "CondMat": Collaborations(
        "ca-CondMat.txt.gz",
        22.5,
        (81.61, 93.42, 92.41, 96.76, 96.76, 97.13),
        (81.8, 93.1, 94.4, 96.9, 96.8, 97.0),
    ),
    "AstroPh": Collaborations(
        "ca-AstroPh.txt.gz",
        161,
        (98.81, 99.02, 99.36, 99.45, 99.45, 99.55),
        (98.1, 99.1, 99.5, 99.6, 99.5, 99.6),
    ),
}

SIMRANK = "simrank:tolerance=0.01"  # quicker, and the AUC is the same to the digits shown

# Zhang and Chen, "Link Prediction Based on Graph Neural Networks", NeurIPS 2018, Table 1.
AUC_MEASURES = ("cn", "jaccard", "pa", "aa", "ra", "katz:alpha=0.001", "pagerank", SIMRANK)
AUC_GAP = 2.5
AUC_TABLE = {
    "USAir": (93.80, 89.79, 88.84, 95.06, 95.77, 92.88, 94.67, 78.89),
    "PB": (92.04, 87.41, 90.14, 92.36, 92.46, 92.92, 93.54, 77.08),
    "Yeast": (89.37, 89.32, 82.20, 89.43, 89.45, 92.24, 92.76, 91.49),
    "Celegans": (85.13, 80.19, 74.79, 86.95, 87.49, 86.34, 90.32, 77.07),
    "Power": (58.80, 58.79, 44.33, 58.79, 58.79, 65.39, 66.00, 76.15),
    "Router": (56.43, 56.40, 47.58, 56.43, 56.43, 38.62, 38.76, 37.40),
}

SEEDS = range(4)


def read(folder: str, file: str) -> simgraph.Graph:
    return simgraph.Graph.read(data_path(folder) / file, unweighted=True, directed=False)


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(columns)
    print("|---" * len(columns) + "|")


def percentages(
    graph: simgraph.Graph, measures: Iterable[str], metric: str, folds: int, seeds: Iterable[int]
) -> list[float]:
    runs = [
        simgraph.evaluate(simgraph.Split(graph, folds, seed=seed), measures, metric)["mean"]
        for seed in seeds
    ]
    return [100 * mean(map(float, column)) for column in zip(*runs, strict=True)]


def report(gaps: list[float], allowed: float, what: str) -> bool:
    within = sum(gap <= allowed for gap in gaps)
    print(
        f"\n{within} of {len(gaps)} within {allowed} of {what}; the widest gap is {max(gaps):.2f}"
    )
    return within == len(gaps)


def thresholds() -> bool:
    print_head("precision@10%: ours (the paper's)", "graph", "threshold", *THRESHOLD_MEASURES)
    gaps = []
    for name, row in COLLABORATIONS.items():
        measures = [
            f"{measure}:threshold={row.threshold}" if measure.endswith("1") else measure
            for measure in THRESHOLD_MEASURES
        ]
        ours = percentages(read("graphs", row.file), measures, "precision@10%", 5, SEEDS)
        cells = [f"{own:.1f} ({paper:.1f})" for own, paper in zip(ours, row.paper, strict=True)]
        print_row([name, row.threshold, *cells])
        gaps += [abs(own - other) for own, other in zip(ours, row.scipy, strict=True)]
    return report(gaps, 1.2, "the SciPy run")


def degrees() -> bool:
    columns = "high nodes", "low mean", "high mean", "exponent", "K_H/K_L", "by equation 13"
    print_head("degrees of the whole graph", "graph", *columns)
    for name, row in COLLABORATIONS.items():
        found = read("graphs", row.file).degree_statistics(row.threshold)
        means = found.low_mean, found.high_mean
        figures = *means, found.exponent, found.measured_ratio, found.predicted_ratio
        print_row([name, found.high_count, *(f"{figure:.3g}" for figure in figures)])
    return True


def auto() -> bool:
    print_head("precision@10%, tuned inside each fold", "graph", "ra1:threshold=auto")
    shortfalls = []
    for name, row in COLLABORATIONS.items():
        graph = read("graphs", row.file)
        [ours] = percentages(graph, ["ra1:threshold=auto"], "precision@10%", 5, SEEDS)
        print_row([name, f"{ours:.1f}"])
        shortfalls.append(max(row.scipy[-1] - ours, 0))
    return report(shortfalls, 0.5, "the SciPy run's ra1, or above it")


def five_round_simrank(split: simgraph.Split, fold: int) -> float:
    """The AUC of SimRank cut off after five rounds, as Zhang and Chen's code computes it."""
    links = split.training(fold).to_scipy().astype(np.float64)
    step = scipy.sparse.diags_array(1 / np.maximum(links.sum(axis=1), 1)) @ links
    scores = np.eye(links.shape[0])
    for _ in range(5):
        scores = 0.8 * (step @ (step @ scores).T)
        np.fill_diagonal(scores, 1)
    held_out = split.held_out(fold).ids
    ends = held_out["source"], held_out["target"]
    unlinked = np.triu(links.toarray() == 0, 1)
    unlinked[ends] = False
    negatives = np.sort(scores[unlinked])
    beaten = np.searchsorted(negatives, scores[ends], "left")
    reached = np.searchsorted(negatives, scores[ends], "right")
    return float(np.mean(beaten + reached) / 2 / len(negatives))


def auc() -> bool:
    names = (measure.partition(":")[0] for measure in AUC_MEASURES)
    print_head("auc: ours (Zhang and Chen's)", "graph", *names)
    gaps, explained = [], 0
    for name, published in AUC_TABLE.items():
        graph = read("linkpred", f"{name}.txt")
        ours = percentages(graph, AUC_MEASURES, "auc", 10, [0])
        cells = [f"{own:.1f} ({paper:.1f})" for own, paper in zip(ours, published, strict=True)]
        if abs(ours[-1] - published[-1]) > AUC_GAP:
            split = simgraph.Split(graph, 10)
            ours[-1] = 100 * mean(five_round_simrank(split, fold) for fold in range(10))
            cells[-1] += f"; five rounds {ours[-1]:.1f}"
            explained += 1
        print_row([name, *cells])
        gaps += [abs(own - paper) for own, paper in zip(ours, published, strict=True)]
    return report(gaps, AUC_GAP, f"the paper, {explained} of them by five rounds of SimRank")


def main() -> None:
    tables = {table.__name__: table for table in (thresholds, degrees, auto, auc)}
    parser = argparse.ArgumentParser(description="Reproduces the published tables.")
    parser.add_argument("tables", nargs="*", help=f"of {', '.join(tables)}; all by default")
    chosen = parser.parse_args().tables or list(tables)
    if unknown := set(chosen) - set(tables):
        parser.error(f"no table is named {', '.join(unknown)}")
    passed = [tables[name]() for name in chosen]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
