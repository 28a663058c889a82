"""A graph's labels: finding the caller's values, and giving them back as they came."""

import operator
from collections.abc import Hashable, Sized
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from ._columns import Column, Kind, Texts, is_integer
from ._columns import Ids as Ids
from ._columns import Nodes as Nodes
from ._context import call
from ._convert import Array, Handle, NodeIds, node_ids, optional_string, pointer, string, text
from ._errors import ArgumentError, InputError, NotFoundError
from ._native import ffi, lib


class Property:
    """A string that each node has, such as its type, fetched in bulk when it is first needed."""

    def __init__(self, graph: Handle, which: int) -> None:
        self._graph = graph
        self._which = which
        self._count: int = lib.simgraph_graph_node_count(graph)

    def _bytes(self, ids: NodeIds, offsets: Array | None = None) -> Array:
        """The nodes' strings end to end: each with a NUL, or else divided by `offsets`."""
        arguments = self._graph, self._which, len(ids), pointer(ids)
        size = ffi.new("uint64_t *")
        call(lib.simgraph_graph_strings, *arguments, 0, ffi.NULL, pointer(offsets), size)
        data = np.empty(size[0], np.uint8)
        call(
            lib.simgraph_graph_strings,
            *arguments,
            len(data),
            ffi.from_buffer(data),
            pointer(offsets),
            size,
        )
        return data

    def _fetch(self, ids: NodeIds) -> Array:
        strings = str(self._bytes(ids).data, errors="replace").split("\0")
        return np.fromiter(strings, object, len(ids))

    def _fetch_all(self) -> Array:
        return self._fetch(np.arange(self._count, dtype=np.uint32))

    @property
    def exist(self) -> bool:
        """Whether any node has one."""
        return len(self._bytes(np.arange(self._count, dtype=np.uint32))) > self._count

    @cached_property
    def all(self) -> Array:
        values = self._fetch_all()
        values.flags.writeable = False
        return values

    def _is_few(self, ids: Sized) -> bool:
        return len(ids) < self._count // 8 and "all" not in vars(self)

    def take(self, ids: NodeIds) -> Array:
        return self._fetch(ids) if self._is_few(ids) else self.all.take(ids)

    def take_arrow(self, ids: NodeIds) -> Any:
        import pyarrow

        offsets = np.empty(len(ids) + 1, np.uint64)
        data = self._bytes(np.ascontiguousarray(ids), offsets)
        buffers = map(pyarrow.py_buffer, (offsets, data))
        return pyarrow.LargeStringArray.from_buffers(len(ids), *buffers)


class Labels(Property):
    """A graph's labels as the caller gave them. In a graph without labels they are the ids."""

    def __init__(self, graph: Handle, kinds: dict[str | None, Kind]) -> None:
        super().__init__(graph, lib.SIMGRAPH_PROPERTY_LABEL)
        self.kinds = {name: kind for name, kind in kinds.items() if kind is not str}
        self.types = Property(graph, lib.SIMGRAPH_PROPERTY_TYPE)
        self.typed = lib.simgraph_graph_type_count(graph) > 0
        self.short_lived = False  # so a few labels are not worth converting them all
        self._numbered = not lib.simgraph_graph_label(graph, 0)
        self._tables = {name: kind for name, kind in kinds.items() if isinstance(kind, Texts)}

    @property
    def _is_text(self) -> bool:
        return not self.kinds and not self._numbered

    def _is_few(self, ids: Sized) -> bool:
        return (self._is_text or self.short_lived) and super()._is_few(ids)

    @cached_property
    def integers(self) -> Array | None:
        """Every label as an integer, if each is one."""
        values = np.empty(self._count, np.int64)
        try:
            call(
                lib.simgraph_graph_integer_labels,
                self._graph,
                len(values),
                ffi.NULL,
                pointer(values),
            )
        except InputError:
            return None
        return values

    def _fetch_all(self) -> Array:
        integer_types = sum(kind is int for kind in self.kinds.values())
        all_integers = integer_types == max(lib.simgraph_graph_type_count(self._graph), 1)
        if (self._numbered or all_integers) and self.integers is not None:
            return self.integers
        values = super()._fetch_all()
        for node_type, kind in self.kinds.items():
            chosen = self.types.all == (node_type or "")
            values[chosen] = np.fromiter((_restore(kind, each) for each in values[chosen]), object)
        return values

    @cached_property
    def _integer_part(self) -> tuple[Array, Array]:
        """Which labels are 64-bit integers, and their values."""
        chosen = np.fromiter((type(each) is int and abs(each) < 1 << 63 for each in self.all), bool)
        return chosen, np.where(chosen, self.all, 0).astype(np.int64)

    def _take_integers(self, ids: NodeIds) -> Array | None:
        """Where only some nodes have integer labels, such as one type: a column of those alone."""
        if not self.kinds or self.all.dtype != object or not len(ids):
            return None
        chosen, values = self._integer_part
        return values.take(ids) if chosen.take(ids).all() else None

    def take(self, ids: NodeIds) -> Array:
        if len(ids) and not self._is_text and self._is_few(ids):
            return Column("labels", self.take_list(ids.tolist())).values
        integers = self._take_integers(ids)
        return super().take(ids) if integers is None else integers

    def take_arrow(self, ids: NodeIds) -> Any:
        import pyarrow

        if self._is_text:
            return super().take_arrow(ids)
        if self.all.dtype != object:
            return pyarrow.array(self.take(ids))
        integers = self._take_integers(ids)
        return self._all_arrow.take(ids) if integers is None else pyarrow.array(integers)

    @cached_property
    def _all_arrow(self) -> Any:
        import pyarrow

        with suppress(pyarrow.ArrowException, OverflowError):
            return pyarrow.array(self.all)
        return pyarrow.array(map(str, self.all), pyarrow.large_string())  # no one type holds all

    def take_list(self, ids: list[int]) -> list[Any]:
        if self._numbered:
            return ids
        if self._is_text:
            return [string(lib.simgraph_graph_label(self._graph, node)) for node in ids]
        if self._is_few(ids):
            return [*map(self._label_of, ids)]
        return [*self.all[ids].tolist()]

    def _label_of(self, node: int) -> Hashable:
        label = string(lib.simgraph_graph_label(self._graph, node))
        kind = self.kinds.get(optional_string(lib.simgraph_graph_type(self._graph, node)))
        return label if kind is None else _restore(kind, label)

    def _text_of(self, label: Any, node_type: str | None) -> str:
        for name, table in self._tables.items():
            if node_type in (None, name) and label in table:
                return table[label]
        if isinstance(label, str):
            return label
        if is_integer(type(label)):
            return str(operator.index(label))
        raise NotFoundError(f"no node is labelled {label!r}")

    def find_one(self, label: Any, node_type: str | None) -> int:
        if self._numbered and node_type is None and type(label) is int and 0 <= label < self._count:
            return label
        if type(label) is Ids:
            if len(label) != 1:
                raise ArgumentError(f"one node is needed here, not {len(label)}")
            return int(label.array[0])
        node = ffi.new("simgraph_node *")
        name = text("a label", self._text_of(label, node_type))
        call(lib.simgraph_graph_find, self._graph, text("a type", node_type), name, node)
        return int(node[0])

    def find(
        self, name: str, labels: Nodes, node_type: str | None, lenient: bool = False
    ) -> NodeIds:
        """The ids of a column of labels. If `lenient`, an unknown one gives SIMGRAPH_NO_NODE."""
        if isinstance(labels, Ids):
            return node_ids(name, labels.array)
        are_ids = self._numbered and node_type is None and not lenient
        if are_ids and isinstance(labels, np.ndarray) and labels.dtype.kind in "iu":
            return node_ids(name, labels)
        column = self.spell(Column(name, labels), node_type, lenient)
        ids = np.empty(len(column), np.uint32)
        given = column.struct(node_type)
        call(lib.simgraph_graph_find_all, self._graph, len(ids), given, lenient, pointer(ids))
        return ids

    def spell(self, column: Column, node_type: str | None, lenient: bool = False) -> Column:
        """The same labels as integers or as the library's text."""
        if not self._tables and column.kind:
            return column
        texts = [self._text_or_blank(each, node_type, lenient) for each in column.values]
        return Column(column.name, texts)

    def _text_or_blank(self, label: Any, node_type: str | None, lenient: bool) -> str:
        try:
            return self._text_of(label, node_type)
        except NotFoundError:
            if lenient:
                return ""
            raise


def _restore(kind: Kind, label: str) -> Hashable:
    """A label as it was given. One that only a file gave stays text, unless it is an integer."""
    if isinstance(kind, Texts):
        return kind.objects.get(label, label)
    is_decimal = label.removeprefix("-").isdecimal() and str(int(label)) == label
    return int(label) if is_decimal else label
