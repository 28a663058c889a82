"""Models: a graph and a measure, prepared to answer queries."""

from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._catalog import Measure, describe, with_parameter
from ._cluster import Clustering, cluster
from ._context import call, create, require_memory
from ._convert import (
    Array,
    Floats,
    Handle,
    Struct,
    choice,
    copied,
    floats,
    floats_beside,
    optional_string,
    pointer,
    require_length,
    required_text,
    string,
    text,
    whole,
)
from ._errors import ArgumentError
from ._graph import Graph
from ._labels import Nodes
from ._native import ffi, lib
from ._ranking import Cursor, Query, query_struct
from ._saved import Savable
from ._table import Table, node_table


class Signal(NamedTuple):
    name: str
    effect: float  # on the pair's log odds
    summary: str
    nodes: list[Any]  # through which the signal's paths run, strongest first


class Model(Savable):
    """A graph and a measure, which threads may share.

    `Model(graph, "ra1:threshold=33")` and `Model(graph, "ra1", threshold=33)` are the same. A
    parameter may be a word, a number, or an array with a number for each node.

    Queries name nodes by label, or by `Ids`. In a graph with types, `source_type` and
    `target_type` say which type a label belongs to.
    """

    def __init__(self, graph: Graph, measure: str, /, **parameters: str | ArrayLike | None) -> None:
        super().__init__(graph)
        self._recipe = partial(Model, **parameters), measure
        given = {
            name.replace("_", "-"): value for name, value in parameters.items() if value is not None
        }
        words = {name: value for name, value in given.items() if isinstance(value, str)}
        settings = [
            (text("a parameter", name), pointer(floats(name, np.ravel(value))), np.size(value))
            for name, value in given.items()
            if name not in words
        ]
        for name, word in words.items():
            measure = with_parameter(measure, name, word)
        self._handle = create(
            "model",
            lib.simgraph_model_new_with_settings,
            self._graph._handle,
            required_text("the measure", measure),
            len(settings),
            ffi.new("simgraph_setting[]", settings),
        )

    def update(self, graph: Graph) -> "Model":
        """The same model on a later graph. It keeps what it learned, and this one stays usable."""
        updated = object.__new__(Model)
        Savable.__init__(updated, graph)
        updated._recipe = None if self.report else self._recipe  # a recipe trains anew
        updated._handle = create(
            "model", lib.simgraph_model_update, self._open, updated._graph._handle
        )
        return updated

    @property
    def measure(self) -> Measure:
        return describe(lib.simgraph_model_measure(self._open))

    @property
    def description(self) -> str:
        """The measure string that makes this model again. For `auto`, it is the one chosen."""
        return string(lib.simgraph_model_description(self._open))

    @property
    def report(self) -> str | None:
        """One line on what the model learned or chose, if it did."""
        return optional_string(lib.simgraph_model_report(self._open))

    def parameter(self, name: str) -> float | str:
        """A number or choice as the model uses it: given, default or derived."""
        value = ffi.new("double *")
        name = name.replace("_", "-")
        call(lib.simgraph_model_number, self._open, text("the parameter", name), value)
        parameter = self.measure.parameters[name]
        return parameter.choices[int(value[0])] if parameter.kind == "choice" else float(value[0])

    def embedding(self) -> Floats:
        """The coordinates of a measure that has them, such as commute-pca: a row for each node."""
        model, graph = self._parts()
        dimensions, coordinates = ffi.new("uint32_t *"), ffi.new("double **")
        call(lib.simgraph_model_embedding, model, dimensions, coordinates)
        shape = graph.node_count, dimensions[0]
        return copied(coordinates[0], shape[0] * shape[1], np.float64).reshape(shape)

    def score(
        self,
        source: Hashable,
        target: Hashable,
        *,
        source_type: str | None = None,
        target_type: str | None = None,
    ) -> float:
        """The score of one pair."""
        model, graph = self._parts()
        find, score = graph._labels.find_one, ffi.new("double *")
        call(lib.simgraph_score, model, find(source, source_type), find(target, target_type), score)
        return float(score[0])

    def pairs(
        self,
        sources: Nodes,
        targets: Nodes,
        *,
        source_type: str | None = None,
        target_type: str | None = None,
    ) -> Floats:
        """The score of each pair (sources[i], targets[i])."""
        model, graph = self._parts()
        starts = graph._labels.find("sources", sources, source_type)
        ends = graph._labels.find("targets", targets, target_type)
        require_length("targets", len(ends), len(starts))
        scores = np.empty(len(starts))
        columns = pointer(starts), pointer(ends), pointer(scores)
        call(lib.simgraph_score_pairs, model, len(scores), *columns)
        return scores

    def row(self, source: Hashable, *, source_type: str | None = None) -> Floats:
        """The scores of one source against every node, in the order of `graph.labels`."""
        model, graph = self._parts()
        node, scores = graph._labels.find_one(source, source_type), np.empty(graph.node_count)
        call(lib.simgraph_score_row, model, node, pointer(scores))
        return scores

    def block(
        self,
        sources: Nodes | None = None,
        targets: Nodes | None = None,
        *,
        source_type: str | None = None,
        target_type: str | None = None,
    ) -> Floats:
        """The dense matrix of sources against targets. None stands for every node of the type."""
        model, graph = self._parts()

        def side(name: str, nodes: Nodes | None, node_type: str | None) -> tuple[int, Handle]:
            if nodes is not None:
                ids = graph._labels.find(name, nodes, node_type)
            elif node_type is not None:
                choice(f"the type of the {name}", node_type, graph.types)
                ids = np.flatnonzero(graph.node_types == node_type).astype(np.uint32)
            else:
                return graph.node_count, ffi.NULL
            return len(ids), pointer(ids)

        rows, columns = side("sources", sources, source_type), side("targets", targets, target_type)
        require_memory(8 * rows[0] * columns[0], "name fewer nodes, or use Model.top_k")
        scores = np.empty((rows[0], columns[0]))
        call(lib.simgraph_score_block, model, *rows, *columns, pointer(scores))
        return scores

    def explain(
        self,
        source: Hashable,
        target: Hashable,
        *,
        source_type: str | None = None,
        target_type: str | None = None,
    ) -> Table:
        """The nodes behind a score, each with its share, largest first."""
        model, graph = self._parts()
        find, count = graph._labels.find_one, ffi.new("uint32_t *", 64)
        pair, capacity = (find(source, source_type), find(target, target_type)), 0
        while count[0] > capacity:
            capacity = count[0]
            nodes, shares = np.empty(capacity, np.uint32), np.empty(capacity)
            outputs = pointer(nodes), pointer(shares), count
            call(lib.simgraph_explain, model, *pair, capacity, *outputs)
        return node_table(graph._labels, {"node": nodes[: count[0]]}, share=shares[: count[0]])

    def signals(
        self,
        source: Hashable,
        target: Hashable,
        *,
        source_type: str | None = None,
        target_type: str | None = None,
    ) -> list[Signal]:
        """The kinds of evidence behind a score of `learned`, most helpful first."""
        model, graph = self._parts()
        find = graph._labels.find_one
        pair = find(source, source_type), find(target, target_type)
        signals = create("signals", lib.simgraph_signals_new, model, *pair)
        found: list[Signal] = []
        while each := lib.simgraph_signal_at(signals, len(found)):
            ids = ffi.unpack(each.nodes, each.node_count) if each.node_count else []
            nodes = graph._labels.take_list(ids)
            found.append(Signal(string(each.name), each.effect, string(each.summary), nodes))
        return found

    def propagate(self, start: ArrayLike) -> Floats:
        """Where a random walker ends up, given its chance of starting on each node."""
        model, graph = self._parts()
        chances, end = floats("start", start), np.empty(graph.node_count)
        require_length("start", len(chances), len(end))
        call(lib.simgraph_propagate, model, pointer(chances), pointer(end))
        return end

    def _matches(
        self, function: Any, subject: object, k: int, cutoff: float | None, query: Query
    ) -> list[tuple[Any, float]]:
        model, graph = self._parts()
        if query.get("sources") is not None:
            raise ArgumentError("this query has one source; Model.top_k takes several")
        k = min(whole("k", k), graph.node_count)
        targets, scores = ffi.new("simgraph_node[]", k), ffi.new("double[]", k)
        count = ffi.new("uint32_t *")
        options = (
            query_struct(graph._labels, query, cutoff) if query or cutoff is not None else ffi.NULL
        )
        call(function, model, options, subject, k, targets, scores, count)
        labels = graph._labels.take_list(ffi.unpack(targets, count[0]))
        return list(zip(labels, ffi.unpack(scores, count[0]), strict=True))

    def similar(
        self, source: Hashable, k: int = 10, *, cutoff: float | None = None, **query: Unpack[Query]
    ) -> list[tuple[Any, float]]:
        """The k best (label, score) matches of one node, best first."""
        node = self._parts()[1]._labels.find_one(source, query.get("source_type"))
        return self._matches(lib.simgraph_top_k, node, k, cutoff, query)

    def newcomer(
        self,
        neighbors: Nodes,
        k: int = 10,
        *,
        weights: ArrayLike | None = None,
        neighbor_type: str | None = None,
        cutoff: float | None = None,
        **query: Unpack[Query],
    ) -> list[tuple[Any, float]]:
        """The same for a node that is not in the graph, given the nodes that it links to."""
        ids = self._parts()[1]._labels.find("neighbors", neighbors, neighbor_type)
        newcomer = Struct(
            "simgraph_newcomer",
            neighbors=pointer(ids),
            count=len(ids),
            weights=pointer(floats_beside("weights", weights, len(ids))),
        )
        return self._matches(lib.simgraph_top_k_newcomer, newcomer, k, cutoff, query)

    def _cursor(
        self, function: Any, extent: float, query: Query, cutoff: float | None = None
    ) -> Cursor:
        model, graph = self._parts()
        options = query_struct(graph._labels, query, cutoff)
        cursor = create("cursor", function, model, options, extent)
        if function is lib.simgraph_cursor_top_k:
            source_count = options.pointer.source_count or graph.node_count
            return Cursor(cursor, graph, source_count * int(extent))
        return Cursor(
            cursor, graph, int(extent) if function is lib.simgraph_cursor_best else 1 << 16
        )

    def top_k(self, k: int = 10, *, cutoff: float | None = None, **query: Unpack[Query]) -> Table:
        """The k best targets of each source: source by source, best first within each."""
        return self._cursor(lib.simgraph_cursor_top_k, whole("k", k), query, cutoff).read()

    def best(self, count: int, *, cutoff: float | None = None, **query: Unpack[Query]) -> Table:
        """The best pairs overall, best first."""
        return self._cursor(
            lib.simgraph_cursor_best, whole("count", count, 64), query, cutoff
        ).read()

    def cutoff(self, cutoff: float, **query: Unpack[Query]) -> Table:
        """Every pair at least this good: source by source, best first within each."""
        return self._cursor(lib.simgraph_cursor_cutoff, cutoff, query).read()

    def stream(
        self,
        *,
        k: int | None = None,
        best: int | None = None,
        cutoff: float | None = None,
        batch_size: int = 1 << 20,
        **query: Unpack[Query],
    ) -> Iterator[Table]:
        """The result of `top_k`, `best` or `cutoff`, in tables of `batch_size` rows."""
        if whole("batch_size", batch_size) == 0:
            raise ArgumentError("batch_size must be at least 1")
        match k, best, cutoff:
            case count, None, _ if count is not None:
                cursor = self._cursor(lib.simgraph_cursor_top_k, whole("k", count), query, cutoff)
            case None, count, _ if count is not None:
                cursor = self._cursor(
                    lib.simgraph_cursor_best, whole("best", count, 64), query, cutoff
                )
            case None, None, score if score is not None:
                cursor = self._cursor(lib.simgraph_cursor_cutoff, score, query)
            case _:
                raise ArgumentError("give exactly one of k and best, or a cutoff alone")
        return cursor.batches(batch_size)

    def rank_keys(self, scores: ArrayLike) -> Array:
        """Integers for merging rankings: a larger key ranks first, and equal keys tie."""
        values = floats("scores", scores)
        keys = np.empty(len(values), np.int64)
        call(lib.simgraph_rank_keys, self._open, len(keys), pointer(values), pointer(keys))
        return keys

    def cluster(
        self, count: int = 0, *, k: int = 10, type: str | None = None, seed: int = 0
    ) -> Clustering:
        """Groups the nodes, or those of one type, into `count` clusters or as many as it finds."""
        return cluster(*self._parts(), count, k, type, seed)

    def __repr__(self) -> str:
        if self._handle is None:
            return "<Model: closed>"
        return f"<Model: {self.measure.name} on {self.graph}>"
