"""Measures that a Python function defines."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pytest
import simgraph
from simgraph import ArgumentError, Graph, Ids, Model, Split


@pytest.fixture
def graph() -> Graph:
    ends = np.random.default_rng(1).integers(300, size=(2, 2500))
    return Graph.from_ids(ends[0], ends[1])


def jaccard(overlap: Any, source: Any, target: Any) -> Any:
    return overlap / (source + target - overlap)


def test_a_restated_jaccard_is_jaccard(graph: Graph) -> None:
    simgraph.define("restated", jaccard, symmetric=True, summary="Jaccard's index")
    assert simgraph.measure("restated").summary == "Jaccard's index"
    for ours, builtin in [("restated", "jaccard"), ("vote:by=restated", "vote:by=jaccard")]:
        mine, theirs = Model(graph, ours).top_k(5), Model(graph, builtin).top_k(5)
        np.testing.assert_array_equal(mine.ids["target"], theirs.ids["target"])
        np.testing.assert_array_equal(mine["score"], theirs["score"])
    results = simgraph.evaluate(Split(graph, 2), ["restated", "jaccard"], ["auc"]).results
    assert results["restated", "auc"].mean == results["jaccard", "auc"].mean


def test_the_sizes_keep_their_order_in_any_thread(graph: Graph) -> None:
    simgraph.define("contained", lambda overlap, source, _target: overlap / source)
    ends = np.random.default_rng(2).integers(300, size=(2, 5000))
    pairs = Ids(ends[0]), Ids(ends[1])
    with ThreadPoolExecutor(1) as pool:
        scores = pool.submit(lambda: Model(graph, "contained").pairs(*pairs)).result()
    degrees = np.diff(graph.to_scipy().indptr)
    np.testing.assert_array_equal(scores, Model(graph, "cn").pairs(*pairs) / degrees[ends[0]])


def test_a_model_keeps_the_definition_that_it_was_made_with(graph: Graph) -> None:
    simgraph.define("changing", lambda overlap, *_: overlap)
    old = Model(graph, "changing")
    simgraph.define("changing", lambda overlap, *_: 2 * overlap)
    np.testing.assert_array_equal(
        Model(graph, "changing").top_k(1)["score"], 2 * old.top_k(1)["score"]
    )


def test_a_failure_in_the_function_reaches_the_caller(graph: Graph) -> None:
    simgraph.define("failing", lambda *_: 1 / 0)
    simgraph.define("short", lambda overlap, *_: overlap[1:])
    for name, error in [("failing", ZeroDivisionError), ("short", ArgumentError)]:
        with pytest.raises(error):
            Model(graph, name).top_k(3)
        with pytest.raises(error):
            Model(graph, name).pairs(Ids([0]), Ids([0]))
        assert len(Model(graph, "cn").top_k(1)) == 300


def test_a_refused_name_leaves_no_trace(graph: Graph) -> None:
    for name in ("jaccard", "My Measure"):
        with pytest.raises(ArgumentError):
            simgraph.define(name, jaccard)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(lambda: Model(graph, "cn").description).result() == "cn"
