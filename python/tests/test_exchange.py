"""Graphs and columns to and from other libraries: Arrow, NetworkX and igraph."""

import datetime
import decimal

import duckdb
import igraph
import networkx
import numpy as np
import pandas
import polars
import pyarrow
import pytest
import simgraph
from simgraph import Builder, Graph, InputError, Model
from simgraph._arrow import stream_pointer
from simgraph._context import call, create
from simgraph._convert import Struct, text
from simgraph._native import ffi, lib

LONG = "a label that no view holds inline"


def encoded(values):
    return pyarrow.chunked_array([values]).dictionary_encode()


WITH_A_NULL = {
    "dictionary": encoded(["x", None, "y"]),
    "dictionary of integers": encoded([1, None, 2]),
    "dictionary of floats": encoded([1.0, None, 2.0]),
    "dictionary entry": pyarrow.DictionaryArray.from_arrays([0, 1, 0], ["x", None]),
    "enum": pyarrow.table(duckdb.sql("SELECT unnest(['x', NULL, 'y'])::ENUM('x', 'y') a"))["a"],
    "pandas": pandas.Categorical(["x", None, "y"]),
    "pandas of Arrow": pandas.arrays.ArrowExtensionArray(encoded(["x", None, "y"])),
    "pandas integers": pandas.array([1, None, 2]),
    "polars": polars.Series(["x", None, "y"], dtype=polars.Categorical),
    "polars integers": polars.Series([1, None, 2]),
}


@pytest.mark.parametrize("column", WITH_A_NULL.values(), ids=WITH_A_NULL)
def test_a_null_invents_nothing(column):
    with pytest.raises(InputError, match="targets holds a null"):
        Graph.from_edges(["a", "b", "c"], column)
    with pytest.raises(InputError, match="holds a null"):
        Graph.from_edges(["x"], ["y"]).find(column)
    for keyword in "weights", "times":
        with pytest.raises((InputError, TypeError, simgraph.ArgumentError)):
            Graph.from_edges([1, 2, 3], [2, 3, 4], **{keyword: column})


@pytest.mark.parametrize(
    "column",
    [
        polars.Series(["-", "u1", LONG, "é"])[1:],
        polars.concat([polars.Series(["u1"]), polars.Series([LONG, "é"])], rechunk=False),
        polars.Series(["u1", LONG, "é"], dtype=polars.Enum(["é", "unused", LONG, "u1"])),
        pyarrow.array([None, "u1", LONG, "é"], pyarrow.string_view())[1:],
        pyarrow.chunked_array([encoded(["u1"]).chunk(0), encoded([LONG, "é"]).chunk(0)]),
        pandas.Series(["-", "u1", LONG, "é"])[1:],
    ],
    ids=lambda column: type(column).__module__,
)
def test_strings_in_each_layout(column):
    assert Graph.from_edges(column, ["z"] * 3).labels.tolist() == ["u1", "z", LONG, "é"]
    assert Graph.from_edges(column, [0] * 3).labels.tolist() == ["u1", 0, LONG, "é"]


def test_an_old_pyarrow_is_refused_where_it_would_read(monkeypatch):
    monkeypatch.setattr(pyarrow, "__version__", "15.0.2")
    with pytest.raises(ImportError, match="PyArrow 18"):
        Graph.from_table(duckdb.sql("SELECT 'u1' AS source, 'u2' AS target"))
    table = polars.DataFrame({"source": ["u1"], "target": ["u2"]})
    assert Graph.from_table(table).labels.tolist() == ["u1", "u2"]


def test_other_arrow_labels_stay_objects():
    day = datetime.date(2020, 1, 2)
    assert Graph.from_edges(pyarrow.array([b"x"]), [day]).labels.tolist() == [b"x", day]
    assert Graph.from_edges(encoded([5]), pyarrow.array([2**64 - 1], "uint64")).edge_count == 1


@pytest.mark.parametrize("make", [pyarrow.table, polars.DataFrame, duckdb.from_arrow])
def test_the_c_library_reads_real_streams(make):
    rows = 40_000
    ends = np.random.default_rng(1).integers(0, 300, (2, rows))
    table = pyarrow.table(
        {
            "source": encoded([f"{LONG} {each}" for each in ends[0]]),
            "Target": ends[1].astype(np.int16),
            "weight": [decimal.Decimal(each % 7) / 4 for each in range(rows)],
            "at": np.arange(rows).astype("datetime64[ms]"),
        }
    )[5:]
    builder, capsule = create("builder", lib.simgraph_builder_new), make(table).__arrow_c_stream__()
    types = {"source_type": text("", "user"), "target_type": text("", "item")}
    options = Struct("simgraph_arrow_edges", time=text("", "at"), **types)
    call(lib.simgraph_builder_add_arrow, builder, stream_pointer(capsule), options)
    graph = Graph._wrap(create("graph", lib.simgraph_builder_finish, builder), {"item": int})
    plain = Graph.from_table(table.to_pydict(), time="at", types=("user", "item"))
    assert list(graph.events()) == list(plain.events())


def test_pyarrow_reads_the_c_librarys_stream():
    graph = Graph.from_edges(["ann", "ann", LONG], ["up", "é", "é"], types=("user", "movie"))
    model, cursor = Model(graph, "rp3"), ffi.new("simgraph_cursor **")
    call(lib.simgraph_cursor_top_k, model._handle, ffi.NULL, 3, cursor)
    stream = ffi.new("void *[5]")
    options = Struct("simgraph_arrow_results", batch_rows=3)
    call(lib.simgraph_cursor_to_arrow, cursor[0], options, ffi.cast("void *", stream))
    table = pyarrow.RecordBatchReader._import_from_c(int(ffi.cast("uintptr_t", stream))).read_all()
    table.validate(full=True)
    assert table.to_pydict() == model.top_k(3).to_arrow().to_pydict()


def test_a_builder_does_not_follow_its_arrays():
    builder, labels, weights = Builder(), np.empty(1, int), np.empty(1)
    for each in 1, 2:
        labels[0] = weights[0] = each
        builder.add_edges(labels, [9], weights)
    assert list(Graph.build(builder).edges()) == [(1, 9, 1), (9, 2, 2)]


@pytest.mark.parametrize("directed", [False, True])
def test_to_networkx_and_back(directed):
    given = networkx.gnm_random_graph(30, 60, seed=1, directed=directed)
    for index, (_, _, data) in enumerate(given.edges(data=True)):
        data["weight"] = index + 0.5
    given.add_node(("a", "tuple"))
    graph = Graph.from_networkx(given)
    assert networkx.utils.graphs_equal(graph.to_networkx(), given)
    assert graph.to_networkx().is_directed() == directed
    in_degrees = given.in_degree if directed else given.degree
    assert graph.in_degrees().tolist() == [degree for _, degree in in_degrees]
    assert graph.reciprocity() == pytest.approx(networkx.reciprocity(given) if directed else 1)
    for node in given:
        assert dict(list(graph.neighbors(node))) == {v: d["weight"] for v, d in given[node].items()}


def test_the_bipartite_attribute_gives_types():
    given = networkx.bipartite.random_graph(8, 6, 0.4, seed=1)
    graph = Graph.from_networkx(given, types=("user", "item"))
    assert graph.node_types.tolist() == ["user"] * 8 + ["item"] * 6
    assert Graph.from_networkx(given).types == ["top", "bottom"]
    assert Graph.from_networkx(given, type_attribute=None).types == []
    back = graph.to_networkx()
    assert dict(back.nodes("bipartite")) == dict(given.nodes("bipartite"))
    assert Graph.from_networkx(back, type_attribute="type").types == ["user", "item"]

    expected = networkx.bipartite.weighted_projected_graph(given, range(8, 14))
    assert networkx.utils.edges_equal(
        simgraph.project(graph, "item").to_networkx().edges(data=True), expected.edges(data=True)
    )
    given.add_edge(0, "new")
    with pytest.raises(InputError, match="'new' lacks the attribute 'bipartite'"):
        Graph.from_networkx(given)
    shared = Graph.from_edges([1], [1], types=("user", "item")).to_networkx()
    assert list(shared.edges) == [(("user", 1), ("item", 1))]


def test_projections():
    builder = Builder().add_nodes([1, 2, 3], type="movie", names=["Up", "Heat", "Alien"])
    graph = Graph.build(
        builder.add_edges([1, 1, 2, 2, 2], [1, 2, 1, 2, 3], types=("user", "movie"))
    )
    movies = simgraph.project(graph, "movie", "jaccard", cutoff=0.6)
    assert (list(movies.edges()), movies.names.tolist()) == ([(1, 2, 1)], ["Up", "Heat", "Alien"])
    with pytest.raises(simgraph.ArgumentError, match="'movie', 'user'"):
        simgraph.project(graph)
    with pytest.raises(simgraph.ArgumentError, match="distance"):
        simgraph.project(graph, "user", "resistance")
    untyped = Graph.from_table({"user": list("aabb"), "tag": list("xyxy")}, "user", "tag")
    assert list(simgraph.project(untyped).edges()) == [("a", "b", 2)]


def test_igraph():
    given = igraph.Graph([(0, 1), (1, 0), (1, 2)], n=4)
    assert list(Graph.from_igraph(given).edges()) == [(0, 1, 2), (1, 2, 1)]
    given.vs["name"], given.vs["type"] = list("abac"), [False, True, False, True]
    with pytest.raises(InputError, match="2 nodes are named 'a'"):
        Graph.from_igraph(given)
    given.vs[2]["name"], given.es[0]["weight"], given.es["year"] = "d", 5, [2001, 2003, 2002]
    graph = Graph.from_igraph(given, time="year", types=("person", "club"))
    assert list(graph.edges()) == [("a", "b", 6, "person", "club"), ("b", "d", 1, "club", "person")]
    assert (graph.node_count, graph.time_range) == (4, (2001, 2003))
    assert Graph.from_igraph(igraph.Graph([(1, 0)], directed=True)).directed
    assert Graph.from_igraph(igraph.Graph()).node_count == 0
