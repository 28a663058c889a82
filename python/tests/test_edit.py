"""Edited graphs and updated models, against those made from scratch."""

import pickle
from typing import Any

import numpy as np
import pytest
from simgraph import ArgumentError, Edits, Graph, Ids, InputError, Model


def listed(graph: Graph) -> set[tuple[Any, ...]]:
    edges = graph.edges()
    names = ["source", "target", "weight"][: 2 + graph.weighted]
    return set(zip(*(edges[name].tolist() for name in names), strict=True))


def test_edits_apply_in_order_and_leave_the_old_graph() -> None:
    old = Graph.from_edges(["a", "b", "c"], ["b", "c", "d"], [1, 2, 3])
    edits = Edits().add_edges(["a", "d"], ["b", "e"], [4, 5]).set_edges(["c"], ["b"], [9])
    new = old.edit(edits.remove_nodes(["d", "nobody"]).add_edges(Ids([3]), Ids([0])))
    assert listed(new) == {("a", "b", 5), ("b", "c", 9), ("a", "d", 1)}
    assert new.labels.tolist() == ["a", "b", "c", "d", "e"]
    assert listed(old) == {("a", "b", 1), ("b", "c", 2), ("c", "d", 3)}
    assert "e" not in old
    assert listed(pickle.loads(pickle.dumps(new))) == listed(new)
    assert listed(new.edit(Edits().remove_edges(["b", "x"], ["a", "a"]))) == listed(new) - {
        ("a", "b", 5)
    }


@pytest.mark.parametrize("label", [int, str, lambda number: (number, "pair")])
def test_models_follow_with_labels_of_any_kind(label: Any) -> None:
    sources, targets = np.random.default_rng(1).integers(900, size=(2, 4000)).tolist()
    sources, targets = [*map(label, sources)], [*map(label, targets)]
    model = Model(Graph.from_edges(sources[:1000], targets[:1000]), "ra1", tail=0.5)
    for end in range(1500, 4001, 500):
        batch = Edits().add_edges(sources[end - 500 : end], targets[end - 500 : end])
        model = model.update(model.graph.edit(batch))
        fresh = Model(Graph.from_edges(sources[:end], targets[:end]), "ra1", tail=0.5)
        source = sources[end - 1]
        assert model.similar(source) == fresh.similar(source)
        ours, theirs = (each.top_k(3, sources=[source])["target"] for each in (model, fresh))
        assert ours.dtype == theirs.dtype
        assert ours.tolist() == theirs.tolist()


def test_types_names_and_times() -> None:
    types = "user", "film"
    graph = Graph.from_edges([1], ["up"], times=["2024-01-01"], types=types)
    edits = Edits().add_nodes(["jaws"], type="film", names=["Jaws"]).add_nodes([7], type="genre")
    graph = graph.edit(edits.add_edges([2], ["jaws"], times=["2024-05-01"], types=types))
    assert graph.labels.tolist() == [1, "up", "jaws", 7, 2]
    assert graph.names[2] == "Jaws"
    assert graph.time_range == (np.datetime64("2024-01-01"), np.datetime64("2024-05-01"))
    with pytest.raises(ArgumentError, match="needs a type"):
        graph.edit(Edits().add_edges([1], ["alien"]))


def test_a_graph_of_ids_grows() -> None:
    graph = Graph.from_ids([0], [1]).edit(Edits().add_edges(np.array([1]), np.array([4])))
    assert graph.degrees().tolist() == [1, 2, 0, 0, 1]


def test_edits_copy_their_arrays_and_refuse_bad_weights() -> None:
    weights, targets = np.array([2.0]), np.array([2])
    edits = Edits().add_edges([1], targets, weights)
    weights[0], targets[0] = -1, 0
    graph = Graph.from_edges([0], [1])
    assert listed(graph.edit(edits)) == {(0, 1, 1), (1, 2, 2)}
    with pytest.raises(InputError, match="weight"):
        graph.edit(Edits().add_edges([1], targets, weights))
