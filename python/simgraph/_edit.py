"""Batches of edits, for `Graph.edit`."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self

from numpy.typing import ArrayLike

from ._builder import Kinds, Types, end_types
from ._columns import Column, Ids, Nodes, Texts
from ._context import create
from ._convert import Floats, Handle, Struct, floats_beside, pointer, require_length
from ._labels import Labels
from ._native import ffi, lib
from ._times import times_beside


class _End(NamedTuple):
    """The sources or the targets of an edit."""

    role: str
    nodes: Column | Ids
    type: str | None


def _end(role: str, nodes: Nodes, node_type: str | None) -> _End:
    if isinstance(nodes, Ids):
        return _End(role, Ids(nodes.array.copy()), node_type)
    column = Column(f"{role}s", nodes)
    column.detach()
    return _End(role, column, node_type)


def _held(values: Floats | None) -> Handle:
    return pointer(None if values is None else values.copy())


class Edits:
    """Edits in order, which `Graph.edit` applies all at once. Nodes are labels, or `Ids`."""

    def __init__(self) -> None:
        self._steps: list[tuple[list[_End], dict[str, object]]] = []
        self._names: list[Column] = []  # the structs of display names borrow from these

    def _step(self, action: int, ends: list[_End], **fields: object) -> Self:
        require_length("targets", len(ends[-1].nodes), len(ends[0].nodes))
        self._steps.append((ends, {"action": action, "count": len(ends[0].nodes), **fields}))
        return self

    def _edges(
        self,
        action: int,
        nodes: tuple[Nodes, Nodes],
        types: Types,
        weights: ArrayLike | None = None,
        times: ArrayLike | None = None,
    ) -> Self:
        ends = [*map(_end, ("source", "target"), nodes, end_types(types))]
        count = len(ends[0].nodes)
        moments, dates = times_beside(times, count)
        amounts = floats_beside("weights", weights, count)
        return self._step(action, ends, weights=_held(amounts), times=_held(moments), dates=dates)

    def add_edges(
        self,
        sources: Nodes,
        targets: Nodes,
        weights: ArrayLike | None = None,
        *,
        times: ArrayLike | None = None,
        types: Types = None,
    ) -> Self:
        """Adds edges, and any of their ends that are new. Weights add to those that are there."""
        return self._edges(lib.SIMGRAPH_ADD_EDGES, (sources, targets), types, weights, times)

    def set_edges(
        self,
        sources: Nodes,
        targets: Nodes,
        weights: ArrayLike | None = None,
        *,
        times: ArrayLike | None = None,
        types: Types = None,
    ) -> Self:
        """As `add_edges`, but each edge replaces the one that is there. Weight 0 removes it."""
        return self._edges(lib.SIMGRAPH_SET_EDGES, (sources, targets), types, weights, times)

    def remove_edges(self, sources: Nodes, targets: Nodes, *, types: Types = None) -> Self:
        """Removes those of these edges that the graph has."""
        return self._edges(lib.SIMGRAPH_REMOVE_EDGES, (sources, targets), types)

    def add_nodes(
        self, labels: Nodes, *, type: str | None = None, names: Iterable[str] | None = None
    ) -> Self:
        """Adds those of these nodes that are new, with optional display names."""
        nodes = _end("source", labels, type)
        if names is None:
            return self._step(lib.SIMGRAPH_ADD_NODES, [nodes])
        titles = Column("names", names)
        require_length("names", len(titles), len(nodes.nodes))
        if titles.kind is None:
            raise TypeError("names must hold strings")
        titles.detach()
        self._names.append(titles)
        return self._step(lib.SIMGRAPH_ADD_NODES, [nodes], names=titles.struct(None))

    def remove_nodes(self, labels: Nodes, *, type: str | None = None) -> Self:
        """Removes all the edges of these nodes, which keep their ids and labels."""
        return self._step(lib.SIMGRAPH_REMOVE_NODES, [_end("source", labels, type)])

    def _apply(self, graph: Handle, labels: Labels, types: list[str]) -> tuple[Handle, Kinds]:
        kinds = dict(labels.kinds)
        untyped = [None] if not types and lib.simgraph_graph_node_count(graph) else []
        settled: set[str | None] = {*types, *untyped}  # the types whose kind of label is known

        spelt: list[Column] = []  # which the structs borrow from

        def hold(column: Column) -> Column:
            spelt.append(column)
            return column

        def spell(column: Column, given_type: str | None) -> Struct:
            node_type = types[0] if given_type is None and len(types) == 1 else given_type
            if node_type is None and types:
                return hold(labels.spell(column, None)).struct(None)
            if node_type not in settled and len(column):
                settled.add(node_type)
                kinds[node_type] = column.kind or Texts()
            if isinstance(kinds.get(node_type), Texts) or column.kind:
                return column.struct(given_type, kinds.get(node_type))
            return hold(labels.spell(column, node_type)).struct(given_type)

        rows = [_fields(ends, spell) | fields for ends, fields in self._steps]
        plain = [{key: getattr(each, "pointer", each) for key, each in row.items()} for row in rows]
        edits = ffi.new("simgraph_edit[]", plain)
        return create("graph", lib.simgraph_graph_edit, graph, len(edits), edits), kinds


def _fields(ends: list[_End], spell: Callable[[Column, str | None], Struct]) -> dict[str, Any]:
    fields: dict[str, Any] = {"size": ffi.sizeof("simgraph_edit")}
    for role, nodes, node_type in ends:
        if isinstance(nodes, Ids):
            fields[f"{role}s"] = pointer(nodes.array)
        else:
            fields[f"{role}_labels"] = spell(nodes, node_type)
    return fields
