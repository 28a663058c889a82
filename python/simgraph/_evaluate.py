"""Evaluation and tuning: how well measures find the edges that a split holds out."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count, product, takewhile
from typing import Any, NamedTuple

import numpy as np

from ._context import create
from ._convert import Array, Handle, Struct, copied, required_text, string, text, whole
from ._errors import ArgumentError
from ._graph import Graph
from ._labels import Ids
from ._model import Model
from ._native import ffi, lib
from ._outside import Outside, OutsideModel
from ._split import Pairs, Split, ends_of
from ._table import Table, node_table


class Result(NamedTuple):
    """One measure by one metric."""

    measure: str
    metric: str
    mean: float
    sd: float
    low: float  # with `high`, a 95% confidence interval if `sampled`; else the mean
    high: float
    sampled: bool
    rank: int  # among the measures by this metric, from 1
    values: tuple[float, ...]  # for each fold
    tuned: tuple[str, ...]  # for each fold, the measure that "auto" became
    ranking: str  # that the metric is of: "overall", "per-source" or "negatives"
    ci_low: float  # a 95% confidence interval, were the sources or positives drawn afresh
    ci_high: float
    difference: float  # from the measure of rank 1
    difference_low: float  # its 95% interval; if that holds 0, the two cannot be told apart
    difference_high: float


_INTERVALS = "ci_low", "ci_high", "difference", "difference_low", "difference_high"


def _result(entry: Handle) -> Result:
    return Result(
        string(entry.measure),
        string(entry.metric),
        entry.mean,
        entry.sd,
        entry.low,
        entry.high,
        entry.sampled,
        entry.rank,
        tuple(entry.values[0 : entry.fold_count]),
        tuple(map(string, entry.tuned[0 : entry.fold_count])) if entry.tuned else (),
        string(entry.ranking),
        *(getattr(entry, name) for name in _INTERVALS),
    )


def _columns(rows: Sequence[Any], *names: str) -> dict[str, Array]:
    return {name: np.array([getattr(row, name) for row in rows]) for name in names}


class Evaluation(Table):
    """A table of measure, metric, mean, sd and rank; low and high if any is from a sample; and
    then the intervals, differences and ranking of each `Result`.

    `results[measure, metric]` adds the value in each fold. If they were asked for,
    `curves[measure]` is a table of recall, precision and false_positive_rate, and
    `recall_curves[measure]` one of k and recall.
    """

    def __init__(
        self, results: list[Result], curves: dict[str, Table], recall_curves: dict[str, Table]
    ) -> None:
        sampled = ["low", "high"] if any(result.sampled for result in results) else []
        names = "measure", "metric", "mean", "sd", "rank", *sampled, *_INTERVALS, "ranking"
        super().__init__({**_columns(results, *names)})
        self.results = {(result.measure, result.metric): result for result in results}
        self.curves = curves
        self.recall_curves = recall_curves


class Tuning(NamedTuple):
    best: Result  # its measure is ready to use, such as "ra1:tail=0.15"
    trials: Table  # parameter, value, threshold, best, measure, mean, sd and the intervals


def _as_split(subject: Graph | Split) -> Split:
    return subject if isinstance(subject, Split) else Split(subject)


def _texts(name: str, values: str | Iterable[str]) -> list[Handle]:
    return [
        required_text(name, value) for value in ([values] if isinstance(values, str) else values)
    ]


def evaluate(
    subject: Graph | Split,
    measures: str | Iterable[str] = (),
    metrics: str | Iterable[str] = (),
    *,
    outside: Mapping[str, Outside] | None = None,
    curve_points: int = 0,
    recall_depth: int = 0,
) -> Evaluation:
    """Scores each measure by each metric, on a split or on five folds of a graph.

    Without measures or metrics, the library picks a set that suits the graph.

    `outside` names other tools' models. Each is a function of a fold's training graph that returns
    scores or, for a split of one fold, the scores themselves. Scores are a table of source, target
    and score, or a tuple of those columns; without the last they are ranked lists, best first. Or
    they are a function from an array of source ids to a matrix with a column for every node id.
    """
    folds = _as_split(subject)
    split, _graph = folds._parts()
    models = [OutsideModel(name, given, folds) for name, given in (outside or {}).items()]
    measure_texts, metric_texts = _texts("a measure", measures), _texts("a metric", metrics)
    options = Struct(
        "simgraph_evaluation_options",
        measures=ffi.new("char *[]", measure_texts),
        measure_count=len(measure_texts),
        metrics=ffi.new("char *[]", metric_texts),
        metric_count=len(metric_texts),
        curve_points=whole("curve_points", curve_points),
        recall_depth=whole("recall_depth", recall_depth),
        outside_models=ffi.new("simgraph_outside_model[]", [model.fields for model in models]),
        outside_model_count=len(models),
    )
    evaluation = create("evaluation", lib.simgraph_evaluate, split, options)
    rows = range(lib.simgraph_evaluation_measure_count(evaluation))
    columns = range(lib.simgraph_evaluation_metric_count(evaluation))
    results = [
        _result(lib.simgraph_evaluation_result(evaluation, *cell))
        for cell in product(rows, columns)
    ]
    curves, recall_curves = {}, {}
    for row in rows:
        name, curve = (
            results[row * len(columns)].measure,
            lib.simgraph_evaluation_curve(evaluation, row),
        )
        if curve and curve.count:
            axes = "recall", "precision", "false_positive_rate"
            curves[name] = Table(
                {axis: copied(getattr(curve, axis), curve.count, np.float64) for axis in axes}
            )
        if curve and curve.depth:
            recall = copied(curve.recall_at, curve.depth, np.float64)
            recall_curves[name] = Table({"k": np.arange(1, curve.depth + 1), "recall": recall})
    return Evaluation(results, curves, recall_curves)


def features(
    graph: Graph,
    measures: Iterable[str],
    pairs: Pairs,
    *,
    source_type: str | None = None,
    target_type: str | None = None,
) -> Table:
    """Scores pairs by several measures: a table of source, target and a column for each measure."""
    names = [measures] if isinstance(measures, str) else list(measures)
    if len(set(names)) < len(names):
        raise ArgumentError("a measure is named twice")
    ends = ends_of("scored", pairs)
    sources = graph._labels.find("sources", ends[0], source_type)
    targets = graph._labels.find("targets", ends[1], target_type)
    scores = {name: Model(graph, name).pairs(Ids(sources), Ids(targets)) for name in names}
    return node_table(graph._labels, {"source": sources, "target": targets}, **scores)


def tune(subject: Graph | Split, measure: str, metric: str | None = None) -> Tuning:
    """Searches for the parameters that are written "auto", or else all it leaves unset."""
    split, _graph = _as_split(subject)._parts()
    names = required_text("the measure", measure), text("the metric", metric)
    tuning = create("tuning", lib.simgraph_tune, split, *names)
    trials = list(takewhile(bool, (lib.simgraph_tuning_trial(tuning, i) for i in count())))
    table = Table(
        {
            "parameter": np.array([string(trial.parameter) for trial in trials]),
            **_columns(trials, "value", "threshold", "best"),
            **_columns(
                [_result(trial.result) for trial in trials], "measure", "mean", "sd", *_INTERVALS
            ),
        }
    )
    return Tuning(_result(lib.simgraph_tuning_best(tuning)), table)
