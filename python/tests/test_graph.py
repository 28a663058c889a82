"""Every way to make a graph, and labels there and back."""

import gc
import gzip
import io
import os
import pickle
import threading

import duckdb
import networkx
import numpy as np
import pandas
import polars
import pyarrow
import pytest
import scipy.sparse
import simgraph
from simgraph import Builder, Graph, Model

LABELS = {
    "text": ["007", "7", "é 日本", "a'\"b"],
    "integers": [900, -5, 2**63 - 1, 0],
    "close integers": [5, 3, 4, 7],
    "huge integers": [2**64 - 1, 1, 2**70, -1],
    "mixed": [1, "1", (1, 2), "(1, 2)"],
    "objects": [frozenset("a"), 2.5, b"x", ("", "\0")],
}


@pytest.mark.parametrize("labels", LABELS.values(), ids=LABELS)
def test_labels_come_back_as_given(labels):
    a, b, c, d = labels
    built = Graph.from_edges([a, b, c], [b, c, d])
    for graph in built, pickle.loads(pickle.dumps(built)):
        assert graph.labels.tolist() == labels
        model = Model(graph, "cn")
        assert model.similar(a) == [(c, 1)]
        assert model.pairs([a, a], [c, d]).tolist() == [1, 0]
        assert list(model.top_k(sources=[d, a])) == [(d, b, 1), (a, c, 1)]
        for unknown in "zebra", 6, 10**6, (9, 9):
            with pytest.raises(simgraph.NotFoundError):
                model.pairs([unknown], [a])


@pytest.mark.parametrize("make", [dict, pandas.DataFrame, polars.DataFrame, pyarrow.table])
@pytest.mark.parametrize("nodes", [["x", "yy", "é"], [30, 10, 20]])
def test_tables(make, nodes):
    x, y, z = nodes
    table = make({"source": [x, y], "target": [y, z], "Weight": [2, 3], "year": [5, 6]})
    assert list(Graph.from_table(table).edges()) == [(x, y, 2), (y, z, 3)]
    assert Graph.from_table(table, weight="year").edges()["weight"].tolist() == [5, 6]
    graph = Graph.from_table(table, weight=None, directed=True)
    assert (graph.weighted, graph.directed) == (False, True)
    assert graph.find(table["target"]).array.tolist() == [1, 2]
    with pytest.raises(simgraph.NotFoundError, match="no column 'from'"):
        Graph.from_table(table, "from")
    with pytest.raises(simgraph.InputError, match="targets holds a null"):
        Graph.from_table(make({"source": [x, y], "target": [y, None]}))


def test_queries_and_records_as_tables():
    query = "SELECT * FROM (VALUES ('a', 'b', 1.5), ('b', 'c', 2)) t(Source, Target, weight)"
    frame = duckdb.sql(query).df()
    for table in (
        duckdb.sql(query),
        pyarrow.table(frame).to_reader(),
        polars.from_pandas(frame).lazy(),
        frame.to_records(),
        Graph.from_table(frame).edges(),
    ):
        assert list(Graph.from_table(table).edges()) == [("a", "b", 1.5), ("b", "c", 2)]


def test_two_kinds_of_node_are_not_merged():
    random = np.random.default_rng(1)
    ratings = {"userId": random.integers(1, 60, 2000), "movieId": random.integers(1, 200, 2000)}
    with pytest.raises(simgraph.InputError, match="'userId' and 'movieId'.*types="):
        Graph.from_table(pandas.DataFrame(ratings), "userId", "movieId")
    with pytest.raises(simgraph.InputError, match="types="):
        Graph.from_edges(*ratings.values())
    assert Graph.from_table(ratings, *ratings, types=("user", "movie")).node_count == 59 + 199
    assert Graph.from_table(ratings, *ratings, types="node").node_count == 199
    assert Graph.from_edges(*ratings.values(), nodes=range(200)).node_count == 200


def test_a_table_of_typed_edges_reads_back():
    graph = Graph.from_edges(
        [1, 2, 2], [1, 1, 3], [5, 4, 3], types=("user", "movie"), directed=True
    )
    for table in graph.edges(), polars.DataFrame(graph.edges()):
        assert set(Graph.from_table(table, directed=True).edges()) == set(graph.edges())


def test_reading_options():
    def edges(content, **options):
        return list(Graph.read(io.BytesIO(content), **options).edges())

    assert edges(b"a b c\nb c\n", format="adjlist") == [("a", "b"), ("a", "c"), ("b", "c")]
    assert edges(b"a:1::b\n", separator="::") == [("a:1", "b")]
    assert edges(b"a b\na b\nb c\n", count_repeats=True) == [("a", "b", 2), ("b", "c", 1)]
    assert edges(b"a b -1\nb c 2\n", weight=3, min_weight=0) == [("b", "c", 2)]


def test_a_graph_outlives_its_snapshot(random_graph, tmp_path):
    path = tmp_path / "graph.sgraph"
    random_graph.write(path)
    graph = Graph.read(path)
    with open(path, "wb") as file:
        graph.write(file)
        assert list(Graph.read(path, map=True).edges()) == list(random_graph.edges())


def test_membership(square):
    assert ("a" in square, "z" in square, 0 in square) == (True, False, False)
    assert [node in Graph.from_ids([0], [1]) for node in (-1, 1, 2)] == [False, True, False]


def test_dates_stay_dates():
    days = np.array(["2020-01-01", "2020-01-02"], "datetime64[ns]")
    assert list(Graph.from_edges(days[:1], days[1:]).labels) == list(days)


def test_reading_takes_every_option_of_the_library():
    fields = dict(simgraph._native.ffi.typeof("simgraph_read_options").fields)
    given = simgraph._builder._read_options({})._fields
    assert fields.keys() - given.keys() == {
        "size",
        "skip_unknown",
        "with_weights",
        "with_scores",
        "separator",
        "unused",
    }
    assert Graph.read(io.BytesIO(b"; a remark\n1 2\n"), comments=";").edge_count == 1


@pytest.mark.parametrize(
    "column",
    [
        pyarrow.array(["-", "b", "a"])[1:],
        pyarrow.chunked_array([["b"], [], ["a"]]),
        pyarrow.array(["b", "a"]).dictionary_encode(),
        pandas.Categorical(["b", "a"]),
        pandas.Index(["b", "a"]),
        pandas.Series(["b", "a"], dtype=object),
        pandas.array(["b", "a"], dtype="string[python]"),
        polars.Series(["b", "a"], dtype=polars.Categorical),
        np.array(["b", "-", "a"])[::2],
        {"b": 1, "a": 2}.keys(),
    ],
    ids=lambda column: type(column).__name__,
)
def test_kinds_of_column(column):
    assert Graph.from_edges(column, ["c", "c"]).labels.tolist() == ["b", "c", "a"]


def test_ids_keep_gaps_and_labels_do_not():
    assert Graph.from_ids([5, 7], [900, 900]).node_count == 901
    assert Graph.from_edges([5, 7], [900, 900]).node_count == 3
    graph = Graph.from_ids([0, 1, 2, 2], [1, 0, 2, 3], [1, 1, 1, 0], node_count=5)
    assert graph.dropped == {"loops": 1, "zero_weights": 1, "repeats": 1}
    assert graph.degrees().tolist() == [1, 1, 0, 0, 0]
    assert graph.components().tolist() == [0, 0, 1, 2, 3]
    assert graph.degree_statistics(1).high_count == 2


def test_each_type_has_its_own_labels():
    builder = Builder().add_nodes([1, 2], type="movie", names=["Up", "Heat"])
    builder.add_edges([1, 1, 2], [1, 2, 2], types=("user", "movie"))
    builder.read(io.BytesIO(b"movie,genre\n1,comedy\n"), types=("movie", "genre"))
    graph = Graph.build(builder)
    assert graph.types == ["movie", "user", "genre"]
    assert graph.labels.tolist() == [1, 2, 1, 2, "comedy"]
    assert graph.names.tolist() == ["Up", "Heat", "", "", ""]
    model = Model(graph, "rp3")
    (row,) = model.top_k(sources=[2], source_type="user", target_type="movie", exclude_links=True)
    assert (row.source, row.target, row.source_type, row.target_type) == (2, 1, "user", "movie")
    assert model.score("user:2", 1, target_type="movie") == pytest.approx(row.score)
    assert model.block(source_type="user", target_type="movie")[1, 0] == pytest.approx(row.score)
    with pytest.raises(simgraph.Error, match="movie"):
        model.similar(1)


def test_a_table_keeps_its_own_types():
    table = {
        "source": [1, 2],
        "target": [1, 1],
        "source_type": ["u", "m"],
        "target_type": ["m", "u"],
    }
    assert Graph.from_table(table, types=("u", "m")).node_types.tolist() == ["u", "m", "m"]
    with pytest.raises(simgraph.ArgumentError, match="own types"):
        Graph.from_table(table, types="node")


def test_networkx():
    grid = networkx.grid_2d_graph(4, 3)
    grid.add_node("alone")
    model = Model(Graph.from_networkx(grid), "jaccard")
    assert model.graph.labels.tolist() == list(grid)
    sources, targets, scores = zip(*networkx.jaccard_coefficient(grid), strict=True)
    assert model.pairs(sources, targets).tolist() == list(scores)
    arcs = networkx.MultiDiGraph([(1, 2, {"weight": 2}), (1, 2), (2, 1, {"weight": 5})])
    assert list(Graph.from_networkx(arcs).edges()) == [(1, 2, 3), (2, 1, 5)]
    with pytest.raises(simgraph.NotFoundError, match="length"):
        Graph.from_networkx(arcs, "length")


@pytest.mark.parametrize("kind", [networkx.MultiGraph, networkx.MultiDiGraph])
@pytest.mark.parametrize("weight", ["weight", None])
def test_parallel_edges_add_up_as_in_networkx(kind, weight):
    given = kind([(0, 1), (1, 0), (0, 1), (1, 2)])
    expected = networkx.to_numpy_array(given, weight=weight)
    assert np.array_equal(Graph.from_networkx(given, weight).to_scipy().toarray(), expected)
    assert not Graph.from_networkx(kind([(0, 1), (1, 2)]), weight).weighted


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil", "wide"])
@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int8, bool])
def test_scipy(layout, dtype):
    dense = np.array([[0, 2, 0], [0, 0, 3], [1, 4, 0]]).astype(dtype)
    matrix = scipy.sparse.csr_array(dense)
    if layout == "wide":
        matrix.indices, matrix.indptr = matrix.indices.astype(int), matrix.indptr.astype(int)
    else:
        matrix = matrix.asformat(layout)
    graph = Graph.from_scipy(matrix, directed=True)
    assert graph.weighted == (dtype is not bool)
    assert np.array_equal(graph.to_scipy().toarray(), dense)


def test_scipy_zeros_repeats_and_rectangles():
    matrix = scipy.sparse.csr_array(([1.0, 0, 1], [2, 1, 2], [0, 3, 3, 3]), shape=(3, 3))
    assert list(Graph.from_scipy(matrix).edges()) == [(0, 2, 2)]
    assert list(Graph.from_scipy(matrix, weighted=False).edges()) == [(0, 2)]
    assert matrix.nnz == 3
    ratings = scipy.sparse.csr_array([[0, 5, 0], [1, 0, 0]])
    edges = Graph.from_scipy(ratings, types=("user", "item")).edges()
    assert list(edges) == [(0, 1, 5, "user", "item"), (1, 0, 1, "user", "item")]
    with pytest.raises(simgraph.InputError, match="types="):
        Graph.from_scipy(ratings)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "bsr"])
def test_a_graph_does_not_follow_its_matrix(layout):
    matrix = scipy.sparse.csr_array([[0, 2.0], [2, 0]]).asformat(layout)
    transpose = matrix.T
    graph = Graph.from_scipy(matrix)
    transpose.data *= -10
    matrix.data *= 3
    assert list(graph.edges()) == [(0, 1, 2)]


def test_a_matrix_is_lent_for_as_long_as_it_is_needed(random_graph):
    matrix = random_graph.to_scipy() * 2
    expected = list(Model(Graph.from_scipy(matrix), "cosine").top_k())
    before = simgraph.memory_used()
    first, second = (Graph.from_scipy(matrix, copy=False) for _ in range(2))
    assert simgraph.memory_used() - before < matrix.indices.nbytes
    stream = Model(first, "cosine").stream(k=10)
    first.close()
    del second
    gc.collect()
    for array in matrix.data, matrix.indices, matrix.indptr:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 9
    assert [row for table in stream for row in table] == expected
    matrix.data[0] = matrix.indices[0] = matrix.indptr[0] = 0


def test_files(tmp_path):
    path = tmp_path / "links.csv.gz"
    path.write_bytes(gzip.compress("note\nn;from;to\n0,5;10;20\n2;20;30\n".encode("utf-16")))
    options = {"skip": 1, "separator": ";", "decimal": ",", "encoding": "UTF-16", "header": True}
    graph = Graph.read(path, columns=("from", 3), weight="n", directed=True, **options)
    assert list(graph.edges()) == [("10", "20", 0.5), ("20", "30", 2)]
    assert graph.origin
    assert graph.find(np.array([30, 10])).array.tolist() == [2, 0]
    for name in "saved.sgraph", "saved.graphml":
        graph.write(tmp_path / name)
        saved = Graph.read(tmp_path / name, integer_labels=True)
        assert list(saved.edges()) == [(10, 20, 0.5), (20, 30, 2)]
    with pytest.raises(simgraph.InputError, match="integer_labels"):
        Graph.read(io.BytesIO(b"007 1\n"), integer_labels=True)
    with pytest.raises(OSError, match="missing.txt"):
        Graph.read(tmp_path / "missing.txt")


@pytest.mark.parametrize(
    "encoding",
    [
        "latin-1",
        "latin_1",
        "L1",
        "iso8859_15",
        "utf-8-sig",
        "utf8",
        "utf_16",
        "utf_16_le",
        "utf-32-be",
        "cp1252",
        "cp850",
        "mac_roman",
        "mac_latin2",
        "euc_jp",
        "gb18030",
    ],
)
def test_encodings_go_by_pythons_names(encoding):
    file = io.BytesIO("source,target\nzoé,b\n".encode(encoding))
    assert Graph.read(file, encoding=encoding).labels.tolist() == ["zoé", "b"]


@pytest.mark.parametrize("buffering", [0, -1])
def test_a_pipe_that_does_not_block_is_read_to_its_end(buffering):
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    os.write(writing, b"a b\n")

    def finish():
        os.write(writing, b"b c\n")
        os.close(writing)

    threading.Timer(0.05, finish).start()
    with open(reading, "rb", buffering) as file:
        assert Graph.read(file).edge_count == 2


def test_a_full_pipe_that_does_not_block_fails_the_write(slow_model):
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with open(reading, "rb"), open(writing, "wb", 0) as file, pytest.raises(BlockingIOError):
        slow_model.graph.write(file)


def test_a_failed_write_raises_the_files_own_error(square):
    class Full(io.RawIOBase):
        def write(self, data):
            raise OSError("the disk is full")

    with pytest.raises(OSError, match="the disk is full"):
        square.write(Full())
