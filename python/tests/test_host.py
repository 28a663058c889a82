"""Life inside a Python process: threads, signals, forks, closed handles and bad input."""

import io
import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas
import pytest
import scipy.sparse
import simgraph
from simgraph import ArgumentError, Graph, Ids, InputError, Model, NotFoundError


def test_ctrl_c_stops_a_query_that_has_released_the_gil(slow_model):
    """The signal comes from a Python thread, which can run only while the GIL is free."""
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt) as caught:
        timer.start()
        slow_model.top_k()
    signal.signal(signal.SIGINT, previous)
    assert "_hear_progress" in [entry.name for entry in caught.traceback]
    assert len(slow_model.similar(0, 3)) == 3


def test_a_listener_hears_progress_and_may_stop_the_work(slow_model, square):
    heard = []

    def listen(stage, fraction):
        heard.append((stage, fraction, Model(square, "cn").score("a", "c")))
        if len(heard) == 3:
            raise TimeoutError

    with simgraph.configure(progress=listen), pytest.raises(TimeoutError):
        slow_model.top_k()
    assert all(stage and 0 <= fraction <= 1 and score == 2 for stage, fraction, score in heard)
    slow_model.top_k(sources=range(40))
    assert len(heard) == 3


def test_progress_is_drawn_and_then_cleared(slow_model, capsys):
    with simgraph.configure(progress=True):
        slow_model.top_k(sources=range(200))
    drawn = capsys.readouterr().err
    assert "%" in drawn
    assert drawn.endswith("\r\x1b[K")


def test_threads_share_a_model_but_not_settings(random_graph):
    model = Model(random_graph, "ra")
    expected = [model.similar(node) for node in range(120)]
    with simgraph.configure(memory_limit=1), ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.similar, range(120))) == expected
        with pytest.raises(simgraph.OutOfMemoryError):
            Model(random_graph, "aa")
    with simgraph.configure(threads=1, instructions="portable"):
        assert [model.similar(node) for node in range(120)] == expected


def test_a_forked_child_uses_the_parents_model(slow_model):
    model = Model(slow_model.graph, "ra")
    expected = model.top_k()["score"]

    def check():
        assert np.array_equal(model.top_k()["score"], expected)

    child = multiprocessing.get_context("fork").Process(target=check)
    child.start()
    child.join()
    assert child.exitcode == 0


def test_closing():
    before = simgraph.memory_used()
    with Graph.from_edges(list("ab"), list("bc")) as graph:
        model = Model(graph, "cn")
    with model:
        model.graph.close()
        table = model.top_k()
    assert list(table) == [("a", "c", 1), ("c", "a", 1)]
    del table
    assert simgraph.memory_used() <= before
    for use in lambda: Model(graph, "cn"), lambda: graph.labels, graph.edges, model.top_k:
        with pytest.raises(ArgumentError, match="is closed"):
            use()
    assert (repr(graph), repr(model)) == ("<Graph: closed>", "<Model: closed>")


def corrupt(**arrays):
    matrix = scipy.sparse.csr_array(np.eye(3)[::-1])
    for name, values in arrays.items():
        setattr(matrix, name, np.array(values))
    return Graph.from_scipy(matrix)


BAD_INPUT = [
    (lambda m: Graph(), TypeError, "Graph.read"),
    (lambda m: Graph.from_edges(["a", None], ["b", "c"]), InputError, "sources holds a null"),
    (lambda m: Graph.from_edges([1], [pandas.NA]), InputError, "null"),
    (lambda m: Graph.from_edges([1], np.ma.array([1], mask=True)), InputError, "null"),
    (lambda m: Graph.from_edges(np.ones(1), [2]), TypeError, "not float64"),
    (lambda m: Graph.from_edges("ab", "cd"), TypeError, "list or column"),
    (lambda m: Graph.from_edges([[1]], [[2]]), TypeError, "unhashable"),
    (lambda m: Graph.from_edges(["a\0b"], ["c"]), InputError, "NUL"),
    (lambda m: Graph.from_edges([1, 2], [3]), ArgumentError, "targets must have 2"),
    (lambda m: Graph.from_edges([1], [2], [1, 2]), ArgumentError, "weights must have 1"),
    (lambda m: Graph.from_edges([1], [2], [np.nan]), InputError, "(?i)nan"),
    (lambda m: Graph.from_edges([1], [2], ["3"]), TypeError, "real numbers"),
    (lambda m: Graph.from_edges([1], [2], mirrored="add"), ArgumentError, "'sum'"),
    (lambda m: Graph.from_edges([1, 2], [2, 1], [1, 2]), InputError, "mirrored"),
    (lambda m: Graph.from_edges([1, 2], [2, 1], [1, 2]), InputError, "with directed=True"),
    (lambda m: Graph.from_table("edges.csv"), TypeError, "named columns"),
    (lambda m: m.graph.write(io.StringIO()), TypeError, "binary mode"),
    (lambda m: m.top_k()[0], TypeError, "column's name"),
    (lambda m: m.top_k()["rank"], KeyError, "its columns are"),
    (lambda m: simgraph.Split(m.graph, test=[("a", "c"), ("b", "d")]), TypeError, "a tuple of"),
    (lambda m: Graph.from_ids([-1], [2]), ArgumentError, "not -1"),
    (lambda m: Graph.from_ids([2**32 + 1], [2]), ArgumentError, "not 4294967297"),
    (lambda m: Graph.from_ids([1.5], [2]), TypeError, "integer node ids"),
    (lambda m: Graph.from_ids([[1]], [[2]]), ArgumentError, "one dimension"),
    (lambda m: Graph.from_scipy(np.eye(2)), TypeError, "sparse matrix"),
    (lambda m: corrupt(indptr=[0, 9, 2, 3]), InputError, "malformed"),
    (lambda m: corrupt(data=[1.0]), InputError, "malformed"),
    (lambda m: corrupt(indices=[2, -1, 2**32]), simgraph.Error, "4294967295"),
    (lambda m: Graph.read("a\0b"), ArgumentError, "NUL"),
    (lambda m: Graph.read(io.StringIO("a b")), TypeError, "binary mode"),
    (lambda m: Graph.read("x", sep=","), ArgumentError, "not 'sep'"),
    (lambda m: Graph.read("x", decimal="::"), ArgumentError, "one ASCII character"),
    (lambda m: Model(None, "cn"), TypeError, "Graph is needed"),
    (lambda m: Model(m.graph, None), TypeError, "measure"),
    (lambda m: Model(m.graph, "cosin"), ArgumentError, "cosine"),
    (lambda m: Model(m.graph, "ra", degrees=[1]), ArgumentError, "5 values"),
    (lambda m: m.score("a", "zebra"), NotFoundError, "zebra"),
    (lambda m: m.score("a", Ids([5])), ArgumentError, "out of range"),
    (lambda m: m.score("a", None), NotFoundError, "None"),
    (lambda m: m.pairs(["a"], Ids([0, 1])), ArgumentError, "must have 1"),
    (lambda m: m.block(source_type="user"), simgraph.Error, "user"),
    (lambda m: m.propagate([1]), ArgumentError, "start must have 5"),
    (lambda m: m.newcomer(["a"], weights=[]), ArgumentError, "weights must have 1"),
    (lambda m: m.top_k(-1), ArgumentError, "k must be from 0"),
    (lambda m: m.top_k(1.5), TypeError, "k must be an integer"),
    (lambda m: m.top_k(exclude=True), ArgumentError, "exclude_links"),
    (lambda m: m.similar("a", sources=["b"]), ArgumentError, "one source"),
    (lambda m: m.stream(k=1, best=1), ArgumentError, "exactly one"),
    (lambda m: m.embedding(), simgraph.UnsupportedError, "commute-pca"),
    (lambda m: simgraph.Split(m.graph, 2).held_out(2), ArgumentError, "out of range"),
    (lambda m: simgraph.evaluate(m.graph, [None]), TypeError, "measure"),
    (lambda m: simgraph.configure(threads=5000), ArgumentError, "limit"),
    (lambda m: simgraph.configure(progress=3), TypeError, "function"),
]


@pytest.mark.parametrize(("mistake", "error", "message"), BAD_INPUT)
def test_bad_input_names_its_cause(square, mistake, error, message):
    model = Model(square, "cn")
    with pytest.raises(error, match=message):
        mistake(model)
    assert model.score("a", "c") == 2
