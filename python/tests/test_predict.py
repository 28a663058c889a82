import itertools
import random

import pytest
import simgraph


@pytest.fixture(scope="module")
def clubs():
    """Forty clubs of ten, in which most members know each other."""
    draw = random.Random(1)
    pairs = [
        (f"n{club}.{a}", f"n{club}.{b}")
        for club in range(40)
        for a, b in itertools.combinations(range(10), 2)
        if draw.random() < 0.7
    ]
    return set(pairs), simgraph.Graph.from_edges(*zip(*pairs, strict=True))


def test_predict_finds_the_missing_links_and_names_its_measure(clubs):
    known, graph = clubs
    found = simgraph.predict(graph, best=100)
    assert len(found) == 100
    assert all(row.source.split(".")[0] == row.target.split(".")[0] for row in found)
    assert not known & {tuple(sorted(row[:2])) for row in found}
    assert found.measure in found.report
    assert list(simgraph.predict(graph, best=100, measure=found.measure)) == list(found)


def test_predict_gives_display_names_and_skips_unknown_nodes():
    builder = simgraph.Builder()
    builder.add_edges(["ann", "bob", "bob"], ["1", "1", "2"], types=("user", "film"))
    builder.add_nodes(["2"], type="film", names=["Second"])
    query = {"source_type": "user", "target_type": "film", "sources": ["ann", "zed"]}
    graph = simgraph.Graph.build(builder)
    (row,) = simgraph.predict(graph, 5, skip_unknown=True, **query)
    assert (row.source, row.target, row.target_name) == ("ann", "2", "Second")
    with pytest.raises(simgraph.NotFoundError, match="zed"):
        simgraph.predict(graph, 5, **query)


def test_signals_name_the_common_neighbours(clubs):
    graph = clubs[1]
    model = simgraph.Model(graph, "learned")
    (pair,) = model.best(1, exclude_links=True)
    signals = {each.name: each for each in model.signals(pair.source, pair.target)}
    shared = set.intersection(*(set(graph.neighbors(end)["node"]) for end in pair[:2]))
    assert set(signals["common-neighbors"].nodes) == shared
    assert simgraph.Model(graph, "ra").signals(pair.source, pair.target) == []
