"""Prepared and saved models."""

import io
import pickle

import numpy as np
import pytest
import simgraph
from simgraph import Graph, Model


def random_graph(edges=400):
    ends = np.random.default_rng(1).integers(80, size=(edges, 2))
    return Graph.from_edges(*ends.T, nodes=range(80))


@pytest.mark.parametrize("measure", ["commute", "vote:k=5", "ease", "auto"])
def test_a_saved_model_gives_the_same_bits(tmp_path, measure):
    graph, path = random_graph(), tmp_path / "model.sgmodel"
    model = Model(graph, measure)
    model.write(path)
    copies = [
        Model.read(graph, path),
        Model.read(graph, path, map=True),
        Model.read(graph, io.BytesIO(path.read_bytes())),
        pickle.loads(pickle.dumps(model)),
    ]
    for copy in copies:
        assert (copy.description, copy.report) == (model.description, model.report)
        assert list(copy.top_k(3)) == list(model.top_k(3))


def test_only_a_prepared_model_pickles_its_work():
    model = Model(random_graph(), "simrank")
    light = len(pickle.dumps(model))
    assert len(pickle.dumps(model.prepare())) > light + 8 * 80 * 80


def test_array_settings_are_saved():
    graph, saved = random_graph(), io.BytesIO()
    model = Model(graph, "custom", values=np.arange(80.0))
    model.write(saved)
    saved.seek(0)
    assert np.array_equal(Model.read(graph, saved).block(), model.block())


def test_a_later_graph_must_be_asked_for(tmp_path):
    path, later = tmp_path / "model.sgmodel", random_graph(450)
    Model(random_graph(), "learned:effort=0.05").write(path)
    with pytest.raises(simgraph.ArgumentError, match="another graph.*later_graph="):
        Model.read(later, path)
    assert len(Model.read(later, path, later_graph=True).similar(0, 3)) == 3


def test_bad_files_name_their_cause(tmp_path):
    graph, path = random_graph(), tmp_path / "model.sgmodel"
    with pytest.raises(OSError, match="model.sgmodel"):
        Model.read(graph, path)
    Model(graph, "katz").write(path)
    with pytest.raises(simgraph.InputError, match="cut short"):
        Model.read(graph, io.BytesIO(path.read_bytes()[:-1]))
    with path.open() as text, pytest.raises(TypeError, match="binary"):
        Model.read(graph, text)
