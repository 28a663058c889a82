"""Queries against dense NumPy, and results in other libraries' hands."""

import pickle

import duckdb
import numpy as np
import polars
import pyarrow
import pytest
import simgraph
from simgraph import Graph, Ids, Model
from simgraph._ranking import Filter


@pytest.fixture(scope="module")
def adjacency(random_graph):
    return random_graph.to_scipy().toarray()


def test_scores(random_graph, adjacency):
    model, expected = Model(random_graph, "cn"), adjacency @ adjacency
    assert np.array_equal(model.block(), expected)
    assert np.array_equal(model.block([7, 3], range(50, 60)), expected[[7, 3], 50:60])
    assert np.array_equal(model.row(np.int16(5)), expected[5])
    assert model.score(3, Ids([9])) == expected[3, 9]
    for dtype in "u4", "i4", "i8", "u1", ">i4":
        ends = np.arange(120, dtype=dtype)
        assert np.array_equal(model.pairs(ends, ends[::-1]), expected[ends, ends[::-1]])
    assert model.pairs([], []).shape == (0,)


def test_rankings(random_graph, adjacency):
    model, scores = Model(random_graph, "cn"), adjacency @ adjacency
    rows = [(u, v, scores[u, v]) for u, v in np.argwhere((scores > 0) & (adjacency == 0)) if u != v]
    rows.sort(key=lambda row: (row[0], -row[2], row[1]))
    assert list(model.top_k(2**32 - 1, exclude_links=True)) == rows
    assert model.similar(0, 4, exclude_links=True) == [row[1:] for row in rows[:4]]
    unordered = [row for row in rows if row[0] < row[1]]
    assert list(model.cutoff(3, exclude_links=True)) == [row for row in unordered if row[2] >= 3]
    unordered.sort(key=lambda row: -row[2])
    assert list(model.best(25, exclude_links=True)) == unordered[:25]
    assert len(model.top_k(sources=[])) == len(model.top_k(targets=[])) == 0
    assert set(model.top_k(targets=[1, 2])["target"]) == {1, 2}
    assert Model(random_graph, "pa").similar(0, 1, worst=True)[0][0] == adjacency.sum(1).argmin()


@pytest.mark.parametrize("query", ["k", "best", "cutoff"])
def test_streams_match_whole_results(random_graph, query):
    model = Model(random_graph, "cn")
    tables = list(model.stream(**{query: 3}, batch_size=2))
    assert {len(table) for table in tables[:-1]} == {2}
    whole = getattr(model, "top_k" if query == "k" else query)(3)
    assert [row for table in tables for row in table] == list(whole)


def test_a_result_grows_up_to_the_memory_limit():
    model = Model(Graph.from_ids(np.zeros(2000, int), np.arange(1, 2001)), "cn")
    table = model.cutoff(1)
    assert len(table) == 2000 * 1999 // 2
    assert np.all(table["score"] == 1)
    assert np.all(table["source"] < table["target"])
    with simgraph.configure(memory_limit=simgraph.memory_used() + 25_000_000):
        for query in model.block, lambda: model.cutoff(1):
            with pytest.raises(MemoryError, match="the result needs"):
                query()
        assert sum(map(len, model.stream(cutoff=1, batch_size=10_000))) == len(table)


def test_parameters(square):
    assert Model(square, "cn1", threshold=3).score("a", "c") == 1
    assert Model(square, "split:low=zero", high="log", threshold=3).score("a", "c") == 1 / np.log(3)
    assert Model(square, "ra1", tail=0.5).parameter("threshold") == 4
    assert Model(square, "cn", direction="in").parameter("direction") == "in"
    assert Model(square, "ra", degrees=[2, 8, 2, 4, 1]).score("a", "c") == 1 / 8 + 1 / 4
    nested = "ra1:threshold=3,weights=product"
    by_keyword, by_text = Model(square, "vote", by=nested), Model(square, f"vote:by=({nested})")
    assert np.array_equal(by_keyword.block(), by_text.block())


def test_catalogue():
    assert {"ra", "katz", "commute"} < {each.name for each in simgraph.measures()}
    katz = simgraph.measure("katz:alpha=0.1")
    assert (katz.local, katz.distance) == (False, False)
    assert (katz.parameters["decay"].kind, katz.parameters["decay"].default) == ("real", "0.5")


def test_other_questions(square):
    model = Model(square, "ra")
    assert list(model.explain("a", "c")) == [("b", 1 / 2), ("d", 1 / 3)]
    twins = Model(Graph.from_ids([0, 1] * 100, np.arange(4, 204) // 2), "cn")
    assert twins.explain(0, 1)["node"].tolist() == list(range(2, 102))
    assert model.newcomer(["b"]) == [("a", 0.5), ("c", 0.5)]
    assert np.allclose(
        Model(square, "walk", steps=1).propagate([1, 0, 0, 0, 0]), [0, 0.5, 0, 0.5, 0]
    )
    assert Model(square, "commute-pca", dimensions=2).embedding().shape == (5, 2)
    low, tied, high = model.rank_keys([0.3, 0.1 + 0.2, 0.4])
    assert low == tied < high
    assert square.advise("predict") == "auto"
    triangles = Graph.from_edges(list("abcxyz"), list("bcayzx"))
    clusters = Model(triangles, "cosine").cluster()
    assert clusters["cluster"].tolist() == [0, 0, 0, 1, 1, 1]
    assert (clusters.count, clusters.modularity) == (2, 0.5)


@pytest.mark.parametrize("labels", [list("abc"), [30, 10, 20]])
def test_results_in_other_libraries(labels):
    a, b, c = labels
    result = Model(Graph.from_edges([a, b], [b, c]), "ra").top_k()
    rows = [(a, c, 0.5), (c, a, 0.5)]
    assert list(result.to_pandas().itertuples(index=False)) == rows
    assert polars.DataFrame(result).rows() == rows
    assert duckdb.sql("SELECT * FROM result").fetchall() == rows
    assert pyarrow.table(result).column_names == result.columns == ["source", "target", "score"]
    assert pyarrow.table(result.head(0)).schema == pyarrow.table(result).schema
    assert polars.DataFrame(result.ids).rows() == [(0, 2, 0.5), (2, 0, 0.5)]
    assert np.shares_memory(result.to_arrow()["score"].chunk(0).to_numpy(), result["score"])


def test_types_with_different_kinds_of_label():
    graph = Graph.from_edges([1, 1, 2], ["x", "y", "y"], types=("user", "item"))
    picks = Model(graph, "rp3").top_k(source_type="user", target_type="item", exclude_links=True)
    assert picks["source"].dtype == np.int64
    assert polars.DataFrame(picks).select("source", "target").rows() == [(2, "x")]
    both = Model(graph, "cn").top_k()
    assert both["source"].tolist() == [1, "x", "y", 2]
    assert polars.DataFrame(both)["source"].to_list() == ["1", "x", "y", "2"]


def test_models_and_results_can_be_pickled(square):
    model = Model(square, "ra1:threshold=3", degrees=[2, 8, 2, 4, 1], direction=None)
    table = pickle.loads(pickle.dumps(model)).top_k()
    assert list(pickle.loads(pickle.dumps(table))) == list(model.top_k())
    assert "score" in table


def test_printing_is_short_and_safe(random_graph):
    assert repr(Model(random_graph, "cn").top_k()).endswith("... 1,200 rows in all")
    assert "\x1b" not in repr(Graph.from_edges(["\x1b[2J"], ["b"]).edges())
    names = [f"n{i}" for i in range(100)]
    assert list(Graph.from_edges(names[:-1], names[1:]).edges().head(1)) == [("n0", "n1")]


def test_evaluation_with_given_pairs():
    graph = Graph.from_edges(list("abc"), list("bcd"))
    with pytest.warns(simgraph.SplitWarning, match="left out"):
        split = simgraph.Split(graph, test=(["a", "a"], ["c", "?"]), negatives=(["a"], ["d"]))
    assert split.summary["test_left_out"]["unknown_nodes"] == 1
    assert list(split.held_out()) == [("a", "c")]
    assert list(simgraph.Split(graph, test=split.held_out().to_pandas()).held_out()) == [("a", "c")]
    evaluation = simgraph.evaluate(split, "cn", ["auc", "hits@1"], curve_points=3)
    assert [row[:3] for row in evaluation] == [("cn", "auc", 0.75), ("cn", "hits@1", 1)]
    assert evaluation.curves["cn"]["recall"].tolist() == [0, 0.5, 1]


def test_folds_and_tuning(random_graph):
    split = simgraph.Split(random_graph, 3, seed=4)
    for fold in range(split.folds):
        parts = [row[:2] for row in split.held_out(fold)] + list(split.training(fold).edges())
        assert sorted(map(sorted, parts)) == list(map(list, random_graph.edges()))
    result = simgraph.evaluate(split, ["ra", "ra1:threshold=auto"], "auc").results
    assert np.mean(result["ra", "auc"].values) == pytest.approx(result["ra", "auc"].mean)
    assert len(result["ra1:threshold=auto", "auc"].tuned) == 3
    best, trials = simgraph.tune(split, "ra1", "auc")
    assert best.mean == trials["mean"].max()
    assert trials["measure"][trials["best"]].tolist() == [best.measure]
    assert len(simgraph.evaluate(random_graph)) > 1


@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_manual(page, project, run_manual, capsys, monkeypatch):
    monkeypatch.chdir(project)
    run_manual(page, capsys)


def test_a_filter_and_a_cutoff_narrow_a_ranking():
    graph = simgraph.Graph.from_edges(list("aaabbc"), list("xyzxyx"))
    model = simgraph.Model(graph, "cn")
    assert model.similar("a") == [("b", 2), ("c", 1)]
    assert model.similar("a", cutoff=1.5) == [("b", 2)]
    assert model.similar("a", filter=Filter(graph, excluded=["b"])) == [("c", 1)]
    only_c = Filter(graph, ["b", "c"], excluded=["b"])
    assert list(model.top_k(5, filter=only_c)) == [("a", "c", 1), ("b", "c", 1)]
    assert len(model.top_k(1, cutoff=2)) == 4


def test_keywords_join_the_measure_string():
    graph = simgraph.Graph.from_edges(list("aaabbc"), list("xyzxyx"))
    model = simgraph.Model(graph, "vote:k=3", by="ra1:tail=.5,weights=product", k=2)
    assert model.description == "vote:by=(ra1:tail=0.5,weights=product),k=2"
    assert model.report is None
