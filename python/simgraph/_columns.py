"""Columns of labels, from the caller's values to the library's text.

The library knows a node by its type and its text. A string is its own text, and an integer stands
for its decimal text. Any other object, and every label of a type that mixes kinds, goes through a
`Texts` table.
"""

from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._arrow import arrow_column
from ._convert import (
    Array,
    Struct,
    copied,
    is_null,
    node_ids,
    null_error,
    packed,
    pointer,
    text,
    unmasked,
    viewed,
)
from ._errors import InputError
from ._native import ffi, lib


class Ids:
    """Marks a column as dense node ids, so that the library need not look up labels."""

    def __init__(self, ids: ArrayLike) -> None:
        self.array = node_ids("ids", ids)

    def __len__(self) -> int:
        return len(self.array)

    def __repr__(self) -> str:
        return f"Ids({self.array!r})"


Nodes: TypeAlias = Iterable[Any] | Ids


class Texts(dict[Hashable, str]):
    """Gives each object a text of its own on first sight."""

    def __init__(self) -> None:
        self.objects: dict[str, Hashable] = {}

    def __missing__(self, label: Hashable) -> str:
        name = wanted = str(label).replace("\0", " ")
        while not name or name in self.objects:
            name = f"{wanted}#{len(self)}{name.removeprefix(wanted)}"
        self[label] = name
        self.objects[name] = label
        return name


Kind: TypeAlias = type[int] | type[str] | Texts


def is_integer(kind: type) -> bool:
    return issubclass(kind, int | np.integer) and kind is not bool


class Column:
    """A checked column of labels. Its `kind` is int, str, or None for other or mixed objects."""

    def __init__(self, name: str, labels: Iterable[Any]) -> None:
        if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
            raise TypeError(f"{name} must be a list or column of labels, not {labels!r}")
        self.name = name
        self.kind: type[int] | type[str] | None = None
        self._arrow = arrow_column(name, labels)
        if self._arrow is not None:
            self.kind = int if lib.simgraph_column_labels(self._arrow).integers else str
        elif hasattr(labels, "__array__"):
            self._take_array(unmasked(name, labels))
        else:
            self.values = np.fromiter(labels, object)
            self._classify()

    @cached_property
    def values(self) -> Array:
        labels, count = lib.simgraph_column_labels(self._arrow), len(self)
        if labels.integers:
            return copied(labels.integers, count, np.int64)
        offsets = viewed(labels.offsets, count + 1, np.uint64).tolist()
        data = ffi.buffer(labels.bytes, offsets[-1])
        return np.fromiter((data[start:end].decode() for start, end in pairwise(offsets)), object)

    def detach(self) -> None:
        """Stops sharing the caller's array."""
        if self._arrow is None:
            self.values = self.values.copy()

    def _take_array(self, array: Array) -> None:
        if array.dtype.kind in "iu" and (array.dtype != np.uint64 or not np.any(array >> 63)):
            self.kind, self.values = int, packed(self.name, array, np.int64)
        elif array.size and array.dtype.kind == "f":
            self._refuse_nulls(array[np.isnan(array)][:1])
            raise TypeError(
                f"{self.name} must hold integers or strings, not {array.dtype}; use astype"
            )
        elif array.dtype.kind in "mM" and array.ndim == 1:  # astype would make integers of these
            self.values = np.fromiter(array, object)
            self._classify()
        else:
            self.values = packed(self.name, array, object)
            self._classify()

    def _classify(self) -> None:
        kinds = set(map(type, self.values))
        if all(map(is_integer, kinds)):
            if not kinds or -(1 << 63) <= self.values.min() <= self.values.max() < 1 << 63:
                self.kind, self.values = int, self.values.astype(np.int64)
        elif all(issubclass(kind, str) for kind in kinds):
            self.kind = str
        else:
            self._refuse_nulls(dict.fromkeys(self.values))

    def _refuse_nulls(self, values: Iterable[object]) -> None:
        if any(map(is_null, values)):
            raise null_error(self.name)

    def __len__(self) -> int:
        return len(self.values) if self._arrow is None else lib.simgraph_column_count(self._arrow)

    def struct(self, node_type: str | None, kind: Kind | None = None) -> Struct:
        """A simgraph_labels, through the table if `kind` is one. It borrows from the column."""
        if isinstance(kind, Texts):
            return _strings(self.name, [*map(kind.__getitem__, self.values.tolist())], node_type)
        type_name = text("a type", node_type)
        if self.kind is int:
            return Struct("simgraph_labels", type=type_name, integers=pointer(self.values))
        if self._arrow is None:
            return _strings(self.name, self.values.tolist(), node_type)
        labels = lib.simgraph_column_labels(self._arrow)
        return Struct("simgraph_labels", type=type_name, bytes=labels.bytes, offsets=labels.offsets)


def _strings(name: str, strings: list[str], node_type: str | None) -> Struct:
    """Packs strings into one buffer, which is led by the addresses of their starts."""
    data = np.frombuffer("\0".join(["", *strings, ""]).encode(), np.uint8)
    ends = np.flatnonzero(data == 0)
    if len(ends) != len(strings) + 1:
        raise InputError(f"a string in {name} holds a NUL character")
    addresses = np.empty(len(ends) + len(data) // 8 + 1, np.uintp)
    tail = addresses[len(ends) :].view(np.uint8)
    tail[: len(data)] = data
    addresses[: len(ends)] = ends + (tail.ctypes.data + 1)
    return Struct(
        "simgraph_labels",
        type=text("a type", node_type),
        strings=ffi.from_buffer("char *[]", addresses),
    )
