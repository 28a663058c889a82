"""Splits by time, intervals, outside models and features."""

import numpy as np
import pytest
import simgraph
from simgraph import ArgumentError, Graph, Model, Split, SplitWarning

METRICS = ["auc", "ndcg@5", "coverage@3"]


def test_a_split_by_time_has_the_earlier_nodes():
    graph = Graph.from_ids([1, 2, 4, 1, 0], [2, 4, 5, 4, 5], times=[1, 2, 3, 4, 5])
    split = Split(graph, latest=0.4)
    assert split.summary["cut"] == 4
    assert split.summary["test_left_out"]["unknown_nodes"] == 1
    assert split.training().node_count == split.graph.node_count == 4
    assert list(split.held_out()) == [(1, 4)]
    assert Model(split.training(), "cn").score(1, 4) == 1
    result = simgraph.evaluate(split, "cn", "auc", outside={"mine": ([1], [4], [0.5])})
    assert list(result["mean"]) == [0.75, 1]


def test_other_splits(random_graph):
    held_out = Split(random_graph, leave_out=1).held_out()
    assert {*held_out["source"], *held_out["target"]} == set(range(120))
    arcs = Graph.from_ids([0, 1, 1, 2], [1, 0, 2, 3], directed=True)
    split = Split(arcs, test=([0], [1]), remove_test_edges=True, hide_reverse=True)
    assert list(split.held_out()) == [(0, 1), (1, 0)]


def test_rows_that_are_left_out_warn(square):
    with pytest.warns(SplitWarning) as caught:
        Split(square, test=(list("aaaa"), list("cb?!")))
    assert [str(each.message) for each in caught] == [
        "test: pairs left out because the graph lacks one of their nodes: 2",
        "test: pairs left out because they are training edges too (see remove_test_edges=): 1",
    ]
    assert caught[0].filename == __file__


def test_one_split_has_intervals(random_graph):
    split = Split(random_graph, holdout=0.2)
    table = simgraph.evaluate(split, ["pa", "ra"], ["precision@200", "recall@9"], recall_depth=9)
    assert table.columns[:5] == ["measure", "metric", "mean", "sd", "rank"]
    assert list(table["ranking"]) == ["overall", "per-source"] * 2
    assert all(row.ci_low < row.mean < row.ci_high for row in table)
    assert all((row.difference_low < row.difference_high) == (row.rank > 1) for row in table)
    assert table.recall_curves["ra"]["recall"][8] == pytest.approx(table["mean"][3], abs=1e-8)


def test_outside_models_meet_the_same_folds(random_graph):
    def pairs(training):
        return Model(training, "ra").cutoff(1e-9)

    def rows(training):
        matrix = Model(training, "ra").block()
        return lambda sources: matrix[sources]

    def lists(training):
        best = Model(training, "ra").top_k(3, exclude_links=True)
        return best["source"], best["target"]

    outside = {"pairs": pairs, "rows": rows, "lists": lists}
    results = simgraph.evaluate(Split(random_graph, 3), "ra", METRICS, outside=outside).results
    for name, metric in [
        *(("pairs", metric) for metric in METRICS),
        *(("rows", metric) for metric in METRICS[:2]),
        ("lists", "coverage@3"),
    ]:
        assert results[name, metric].values == pytest.approx(results["ra", metric].values)


def test_bad_outside_models(square):
    def judge(model, folds=0):
        simgraph.evaluate(Split(square, folds, holdout=0.2), "cn", "auc", outside={"x": model})

    with pytest.raises(ZeroDivisionError):
        judge(lambda _training: 1 / 0)
    with pytest.raises(ArgumentError, match="a column for every node id"):
        judge(lambda _training: lambda sources: np.zeros((len(sources), 2)))
    with pytest.raises(simgraph.NotFoundError, match="nobody"):
        judge((["a"], ["nobody"], [1]))
    with pytest.raises(simgraph.InputError, match="NaN"):
        judge({"source": ["a"], "target": ["c"], "score": [np.nan]})
    with pytest.raises(ArgumentError, match="other folds"):
        judge((["a"], ["c"]), folds=2)


def test_features(square):
    table = simgraph.features(square, ["cn", "ra1:threshold=9"], (["a", "a"], ["c", "e"]))
    assert table.columns == ["source", "target", "cn", "ra1:threshold=9"]
    assert list(table["cn"]) == [2, 1]
    assert list(table["ra1:threshold=9"]) == pytest.approx([2**-0.5 + 3**-0.5, 3**-0.5])
    assert "ra1:threshold=9" in repr(table)
