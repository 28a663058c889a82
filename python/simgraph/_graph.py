"""Graphs: the ways to make one, and what one can say about itself."""

import io
from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, NamedTuple, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _networks, _sparse
from ._builder import Builder, Kinds, ReadOptions, Types, end_types, reading
from ._context import Owner, call, create
from ._convert import (
    Array,
    Handle,
    Mirrored,
    NodeIds,
    Struct,
    choice,
    copied,
    floats_beside,
    mirrored_rule,
    node_ids,
    optional_string,
    pointer,
    require_length,
    string,
    text,
    viewed,
    whole,
)
from ._edit import Edits
from ._errors import ArgumentError, InputError, NotFoundError
from ._files import Path, path_text, sink
from ._frame import Frame
from ._labels import Ids, Labels, Nodes, Property
from ._native import ffi, lib
from ._table import Table, node_table
from ._times import Time, as_dates, seconds, times_beside

if TYPE_CHECKING:
    import igraph
    import networkx
    import scipy.sparse

Job: TypeAlias = Literal["similar", "predict", "cluster", "project", "predict-by-rule"]


class DegreeStatistics(NamedTuple):
    """The degrees on either side of a threshold, as <simgraph/degrees.h> defines them."""

    mean: float
    maximum: int
    threshold: float
    low_count: int
    high_count: int
    low_mean: float
    high_mean: float
    exponent: float
    fitted_from: int
    measured_ratio: float
    predicted_ratio: float


class Graph(Owner):
    """An immutable graph, which threads may share. The static methods make one."""

    _labels: Labels
    _loans: object  # borrowed arrays, which whatever uses the handle must also hold

    def __init__(self) -> None:
        raise TypeError("make a graph with Graph.read, Graph.from_edges or one of their siblings")

    @staticmethod
    def _wrap(handle: Handle, kinds: Kinds, loans: object = None) -> "Graph":
        graph = object.__new__(Graph)
        graph._handle, graph._labels, graph._loans = handle, Labels(handle, kinds), loans
        return graph

    @staticmethod
    def read(
        file: Path | BinaryIO, *, integer_labels: bool = False, **options: Unpack[ReadOptions]
    ) -> "Graph":
        """Reads a file in any of the library's formats. Labels are text unless `integer_labels`."""
        graph = Graph._wrap(create("graph", *reading("graph", file, options)), {})
        if not integer_labels:
            return graph
        if graph._labels.integers is None:
            raise InputError("a label is not a plain 64-bit integer; read without integer_labels")
        return Graph._wrap(graph._handle, dict.fromkeys([*graph.types] or (None,), int))

    @staticmethod
    def build(builder: Builder) -> "Graph":
        """Makes the graph of everything that was added to a builder."""
        return Graph._wrap(*builder._finish())

    @staticmethod
    def from_edges(
        sources: Iterable[Any],
        targets: Iterable[Any],
        weights: ArrayLike | None = None,
        *,
        costs: ArrayLike | None = None,
        times: ArrayLike | None = None,
        nodes: Iterable[Any] | None = None,
        types: Types = None,
        directed: bool = False,
        mirrored: Mirrored = "equal",
    ) -> "Graph":
        """Makes a graph from columns of labels: integers, strings or any hashable objects.

        Ids follow first appearance, starting with `nodes`, which may include some without edges.
        """
        builder = Builder._at_once()
        if nodes is not None:
            source_type, target_type = end_types(types)
            if source_type != target_type:
                raise ArgumentError("nodes would be of two types; add each with Builder.add_nodes")
            builder.add_nodes(nodes, type=source_type)
        builder.add_edges(
            sources,
            targets,
            weights,
            costs=costs,
            times=times,
            types=types,
            directed=directed,
            mirrored=mirrored,
        )
        return Graph.build(builder)

    @staticmethod
    def from_table(
        table: Any,
        source: str = "source",
        target: str = "target",
        weight: str | None = "weight",
        *,
        cost: str | None = None,
        time: str | None = None,
        types: Types = None,
        directed: bool = False,
        mirrored: Mirrored = "equal",
    ) -> "Graph":
        """Makes a graph from a pandas, Polars, DuckDB or Arrow table, or a dict of columns.

        A column named "weight" is used if there is one; `weight=None` ignores it. Columns such as
        "source_type" and "target_type" give types row by row, and `types` must agree with them.
        """
        frame = Frame(table)
        unweighted = weight is None or (weight == "weight" and weight not in frame)
        builder = Builder._at_once(str(source), str(target))
        ends: Sequence[Nodes] = frame[source], frame[target]
        type_columns = f"{source}_type", f"{target}_type"
        if all(name in frame for name in type_columns):
            ends = builder._add_typed_nodes(ends, [frame[name] for name in type_columns], types)
        builder.add_edges(
            ends[0],
            ends[1],
            None if unweighted else frame[weight],
            costs=None if cost is None else frame[cost],
            times=None if time is None else frame[time],
            types=types,
            directed=directed,
            mirrored=mirrored,
        )
        return Graph.build(builder)

    @staticmethod
    def from_ids(
        sources: ArrayLike,
        targets: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        costs: ArrayLike | None = None,
        times: ArrayLike | None = None,
        node_count: int = 0,
        directed: bool = False,
        mirrored: Mirrored = "equal",
    ) -> "Graph":
        """Makes a graph of the nodes from 0 up to `node_count`, or else to the largest id."""
        starts, ends = node_ids("sources", sources), node_ids("targets", targets)
        require_length("targets", len(ends), len(starts))
        moments, dates = times_beside(times, len(starts))
        edges = Struct(
            "simgraph_edges",
            count=len(starts),
            sources=pointer(starts),
            targets=pointer(ends),
            weights=pointer(floats_beside("weights", weights, len(starts))),
            costs=pointer(floats_beside("costs", costs, len(starts))),
            times=pointer(moments),
            dates=dates,
            node_count=whole("node_count", node_count),
            directed=bool(directed),
            mirrored=mirrored_rule(mirrored),
        )
        return Graph._wrap(create("graph", lib.simgraph_graph_from_edges, edges), {})

    @staticmethod
    def from_scipy(
        matrix: "scipy.sparse.sparray | scipy.sparse.spmatrix",
        *,
        types: Types = None,
        directed: bool = False,
        weighted: bool | None = None,
        mirrored: Mirrored = "equal",
        copy: bool = True,
    ) -> "Graph":
        """Makes a graph from an adjacency matrix, or with `types` from rows against columns.

        It is weighted unless every stored value is 1. With `copy=False`, a square CSR matrix lends
        its arrays, which must then not change until the graph and its models have gone.
        """
        rows = _sparse.canonical_csr(matrix, copy)
        weights = _sparse.stored_weights(rows, weighted)
        if weights is None:
            rows = _sparse.without_zeros(rows)
        height, width = rows.shape
        row_type, column_type = end_types(types)
        if height != width and row_type == column_type:
            raise InputError(
                f"a {height} x {width} matrix joins two kinds of node; name them, as in "
                "types=('user', 'item')"
            )
        if types is None:
            handle, loans = _sparse.borrow_rows(rows, weights, directed, mirrored)
            return Graph._wrap(handle, {}, loans)
        entries = rows.tocoo()
        builder = Builder._at_once()
        builder.add_nodes(np.arange(height), type=row_type)
        builder.add_nodes(np.arange(width), type=column_type)
        first_column = 0 if row_type == column_type else height
        ends = Ids(entries.row), Ids(entries.col + np.int64(first_column))
        return Graph.build(builder.add_edges(*ends, weights, directed=directed, mirrored=mirrored))

    @staticmethod
    def from_networkx(
        graph: "networkx.Graph",
        weight: str | None = "weight",
        *,
        cost: str | None = None,
        time: str | None = None,
        type_attribute: str | None = "bipartite",
        types: Types = None,
    ) -> "Graph":
        """Makes a graph with the same nodes, in order. An edge without a weight has 1.

        Parallel edges add up. Nodes take their types from `type_attribute`, if they have it. Its
        values 0 and 1 become the two `types`, by default "top" and "bottom".
        """
        wanted = _networks.Attributes(weight, cost, time, type_attribute, types)
        network = _networks.networkx_network(graph)
        return Graph.build(_networks.network_builder(network, wanted, "bipartite"))

    @staticmethod
    def from_igraph(
        graph: "igraph.Graph",
        weight: str | None = "weight",
        *,
        cost: str | None = None,
        time: str | None = None,
        type_attribute: str | None = "type",
        types: Types = None,
    ) -> "Graph":
        """As `from_networkx`. A vertex's label is its "name", or else its index."""
        wanted = _networks.Attributes(weight, cost, time, type_attribute, types)
        network = _networks.igraph_network(graph)
        return Graph.build(_networks.network_builder(network, wanted, "type"))

    def close(self) -> None:
        super().close()
        self._labels = Labels(ffi.NULL, {})
        self._loans = None

    def _share(self) -> "Graph":
        """Another owner of the same graph, which closing this one does not affect."""
        twin = object.__new__(Graph)
        vars(twin).update(vars(self))
        twin._handle = twin._open
        return twin

    @property
    def _nodes(self) -> Labels:
        return self._share()._labels

    @property
    def node_count(self) -> int:
        return int(lib.simgraph_graph_node_count(self._open))

    @property
    def edge_count(self) -> int:
        """The number of edges. An undirected edge counts once."""
        return int(lib.simgraph_graph_edge_count(self._open))

    @property
    def directed(self) -> bool:
        return bool(lib.simgraph_graph_is_directed(self._open))

    @property
    def weighted(self) -> bool:
        return bool(lib.simgraph_graph_is_weighted(self._open))

    @property
    def dropped(self) -> dict[str, int]:
        """How many listed edges were loops, had weight 0, or were merged with an earlier one."""
        reasons = enumerate(["loops", "zero_weights", "repeats"])
        return {name: lib.simgraph_graph_dropped(self._open, reason) for reason, name in reasons}

    @property
    def origin(self) -> str | None:
        """One line on how the graph's file was read."""
        handle = self._open
        return optional_string(lib.simgraph_graph_origin(handle))

    @property
    def types(self) -> list[str]:
        handle = self._open
        count = lib.simgraph_graph_type_count(handle)
        return [string(lib.simgraph_graph_type_at(handle, index)) for index in range(count)]

    @property
    def labels(self) -> Array:
        """Each node's label, in order of id."""
        return self._nodes.all

    @property
    def node_types(self) -> Array:
        """Each node's type, or "" in a graph without types."""
        return self._nodes.types.all

    @property
    def names(self) -> Array:
        """Each node's display name, or ""."""
        return Property(self._open, lib.SIMGRAPH_PROPERTY_NAME).all

    def find(self, labels: Nodes, type: str | None = None) -> Ids:
        """Looks labels up once, for any number of queries."""
        return Ids(self._nodes.find("labels", labels, type))

    def __contains__(self, label: Hashable) -> bool:
        try:
            self._nodes.find_one(label, None)
        except NotFoundError:
            return False
        return True

    def degrees(self) -> Array:
        """Each node's number of (out-)neighbours."""
        graph = self._share()
        return np.diff(graph._rows()[0])

    def in_degrees(self) -> Array:
        """Each node's number of arcs that lead to it. In an undirected graph, its degree."""
        graph = self._share()
        degrees = np.empty(graph.node_count, np.uint32)
        call(lib.simgraph_graph_in_degrees, graph._handle, pointer(degrees))
        return degrees.astype(np.int64)

    def neighbors(self, node: Hashable, type: str | None = None) -> Table:
        """The node, and weight if any, of each edge from one node, in order of id."""
        graph = self._share()
        row, weights = ffi.new("simgraph_node **"), ffi.new("double **")
        source = graph._labels.find_one(node, type)
        if source >= graph.node_count:
            raise ArgumentError(f"node {source} is out of range: the graph has {graph.node_count}")
        count = lib.simgraph_graph_neighbors(graph._handle, source, row, weights)
        values = {"weight": copied(weights[0], count, np.float64)} if graph.weighted else {}
        return node_table(graph._labels, {"node": copied(row[0], count, np.uint32)}, **values)

    def reciprocity(self) -> float:
        """The share of arcs whose reverse is an arc too."""
        graph = self._share()
        return float(lib.simgraph_graph_reciprocity(graph._handle))

    def _shown_times(self, times: Array) -> Array:
        return as_dates(times) if lib.simgraph_graph_has_dates(self._open) else times

    @property
    def time_range(self) -> tuple[Any, Any] | None:
        """The earliest and latest time, as floats or as numpy.datetime64; None without times."""
        ends = np.empty(2)
        if not lib.simgraph_graph_time_range(self._open, pointer(ends), pointer(ends[1:])):
            return None
        earliest, latest = self._shown_times(ends)
        return (
            (earliest, latest) if earliest.dtype.kind == "M" else (float(earliest), float(latest))
        )

    def events(self) -> Table:
        """Each listing of an edge: source, target, time, and weight if the graph has weights."""
        graph = self._share()
        count = lib.simgraph_graph_event_count(graph._handle)
        if graph.edge_count and not count:
            raise ArgumentError("the graph has no times; give them with time= or times=")
        sources, targets = np.empty((2, count), np.uint32)
        times, weights = np.empty(count), np.empty(count) if graph.weighted else None
        lib.simgraph_graph_events(graph._handle, *map(pointer, (sources, targets, times, weights)))
        values = {"time": graph._shown_times(times)} | (
            {} if weights is None else {"weight": weights}
        )
        return node_table(graph._labels, {"source": sources, "target": targets}, **values)

    def before(self, time: Time) -> "Graph":
        """The graph of the events before a time, on the same nodes."""
        graph = self._share()
        handle = create("graph", lib.simgraph_graph_before, graph._handle, seconds(time))
        return Graph._wrap(handle, graph._labels.kinds, graph._loans)

    def edit(self, edits: Edits) -> "Graph":
        """The graph that results from a batch of edits. This one stays as it is, and ids stay."""
        if not isinstance(edits, Edits):
            raise TypeError(f"a simgraph.Edits is needed, not {type(edits).__name__}")
        graph = self._share()
        edited = Graph._wrap(*edits._apply(graph._handle, graph._labels, graph.types))
        edited._labels.short_lived = True
        return edited

    def degree_statistics(self, threshold: float = 0) -> DegreeStatistics:
        """Describes the degrees around a threshold: by default, that of cn1, aa1 and ra1."""
        graph, output = self._share(), Struct("simgraph_degrees")
        call(lib.simgraph_graph_degrees, graph._handle, threshold, output)
        return DegreeStatistics(*(getattr(output.pointer, n) for n in DegreeStatistics._fields))

    def components(self) -> NodeIds:
        """Each node's connected component, ignoring direction."""
        graph = self._share()
        components = np.empty(graph.node_count, np.uint32)
        count = ffi.new("uint32_t *")
        call(lib.simgraph_graph_components, graph._handle, pointer(components), count)
        return components

    def _rows(self) -> tuple[Array, NodeIds, Array | None]:
        """The offsets, neighbours and any weights in place. Call it on a share, and hold that."""
        output = Struct("simgraph_csr")
        call(lib.simgraph_graph_csr, self._open, output)
        csr = output.pointer
        return (
            viewed(csr.offsets, csr.node_count + 1, np.int64),
            viewed(csr.neighbors, csr.entry_count, np.uint32),
            viewed(csr.weights, csr.entry_count, np.float64) if self.weighted else None,
        )

    def edges(self) -> Table:
        """Each edge once: source, target, and weight if the graph has weights."""
        graph = self._share()
        offsets, targets, weights = graph._rows()
        sources = np.repeat(np.arange(graph.node_count, dtype=np.uint32), np.diff(offsets))
        once = (sources < targets) | graph.directed
        values = {} if weights is None else {"weight": weights[once]}
        return node_table(
            graph._labels, {"source": sources[once], "target": targets[once]}, **values
        )

    def to_scipy(self) -> "scipy.sparse.csr_array":
        """The adjacency matrix, in order of id."""
        import scipy.sparse

        graph = self._share()
        offsets, neighbors, weights = graph._rows()
        index = np.int32 if len(neighbors) < 1 << 31 else np.int64
        values = np.ones(len(neighbors)) if weights is None else weights.copy()
        arrays = values, neighbors.astype(index), offsets.astype(index)
        return scipy.sparse.csr_array(arrays, shape=(graph.node_count, graph.node_count))

    def to_networkx(self) -> "networkx.Graph":
        """The same nodes, edges and weights. If types share a label, each node is (type, label).

        Nodes have the attributes "type" and "name" where the graph has those, and "bipartite" if
        every edge joins its two types.
        """
        return _networks.to_networkx(self._share())

    def advise(
        self, job: Job = "similar", source_type: str | None = None, target_type: str | None = None
    ) -> str:
        """A good measure for a job on this graph."""
        graph, measure = self._share(), ffi.new("char[]", lib.SIMGRAPH_ADVICE_SIZE)
        call(
            lib.simgraph_advise,
            graph._handle,
            choice("job", job, ("similar", "predict", "cluster", "project", "predict-by-rule")),
            text("source_type", source_type),
            text("target_type", target_type),
            len(measure),
            measure,
        )
        return string(measure)

    def write(self, file: Path | BinaryIO, format: str | None = None) -> None:
        """Saves the graph in the format that the name implies; to an open file, as a snapshot."""
        graph = self._share()
        options = Struct("simgraph_write_options", format=text("format", format))
        if hasattr(file, "write"):
            call(lib.simgraph_graph_write_to, graph._handle, lib.take_bytes, sink(file), options)
            if hasattr(file, "flush"):  # else a full disk shows only if the caller closes the file
                file.flush()
        else:
            call(lib.simgraph_graph_write, graph._handle, path_text(file), options)

    def __reduce__(self) -> tuple[Any, ...]:
        snapshot = io.BytesIO()
        self.write(snapshot)
        return _unpickle, (snapshot.getvalue(), self._labels.kinds)

    def __repr__(self) -> str:
        if self._handle is None:
            return "<Graph: closed>"
        traits = ", directed" * self.directed + ", weighted" * self.weighted
        return f"<Graph: {self.node_count:,} nodes, {self.edge_count:,} edges{traits}>"


def _unpickle(snapshot: bytes, kinds: Kinds) -> Graph:
    return Graph._wrap(create("graph", *reading("graph", io.BytesIO(snapshot), {})), kinds)


class GraphUser(Owner):
    """The owner of a handle that needs a graph, and any arrays that the graph borrows."""

    def __init__(self, graph: Graph) -> None:
        if not isinstance(graph, Graph):
            given = f"{type(graph).__module__}.{type(graph).__name__}"
            raise TypeError(f"a simgraph.Graph is needed, not {given}; see the Graph.from_ methods")
        self._handle = None
        self._graph = graph._share()

    def close(self) -> None:
        super().close()
        vars(self).pop("_graph", None)

    def _parts(self) -> tuple[Handle, Graph]:
        """The handle and its graph, which a call holds until it ends, even if this is closed."""
        graph: Any = getattr(self, "_graph", None)
        return self._open, graph

    @property
    def graph(self) -> Graph:
        return self._parts()[1]._share()
