"""Graphs with labels, from any mixture of columns and files."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, BinaryIO, Self, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._columns import Column, Ids, Kind, Nodes, Texts
from ._context import call, create
from ._convert import (
    Array,
    Handle,
    Mirrored,
    Struct,
    choice,
    floats,
    floats_beside,
    mirrored_rule,
    pointer,
    require_length,
    text,
    whole,
)
from ._errors import ArgumentError
from ._files import Path, iconv_name, path_text, read_all
from ._native import ffi, lib
from ._times import times_beside

Types: TypeAlias = str | tuple[str, str] | None
Kinds: TypeAlias = dict[str | None, Kind]


class ReadOptions(TypedDict, total=False):
    """How to read a file. Each option is that of the command line with the same name."""

    format: str
    encoding: str
    directed: bool | None
    mirrored: Mirrored
    weight: str | int | None
    cost: str | int | None
    time: str | int | None
    no_time: bool
    unweighted: bool
    min_weight: float | None
    count_repeats: bool
    types: Types
    type_attribute: str
    names: str | int
    columns: tuple[str | int, ...]
    split: str
    comments: str
    header: bool | None
    skip: int
    separator: str
    decimal: str
    map: bool


def end_types(types: Types) -> tuple[str | None, str | None]:
    if types is None or isinstance(types, str):
        return types, types
    require_length("types", len(types), 2)
    return types


def _column(name: str, column: str | int | None) -> Handle:
    return text(name, str(column) if isinstance(column, int) else column)


def _character(name: str, character: str | None) -> bytes:
    if character is None:
        return b"\0"
    if not (isinstance(character, str) and len(character) == 1 and character.isascii()):
        raise ArgumentError(f"{name} must be one ASCII character, not {character!r}")
    return character.encode()


def _read_options(options: ReadOptions) -> Struct:
    for name in options:
        choice("a reading option", name, list(ReadOptions.__annotations__))
    source_type, target_type = end_types(options.get("types"))
    columns = options.get("columns") or ()
    if isinstance(columns, str) or len(columns) > 2:
        raise ArgumentError("columns must be a tuple of the source column and the target column")
    source_column, target_column = [*columns, None, None][:2]
    min_weight = options.get("min_weight")
    return Struct(
        "simgraph_read_options",
        format=text("format", options.get("format")),
        encoding=text("encoding", iconv_name(options.get("encoding"))),
        weight=_column("weight", options.get("weight")),
        cost=_column("cost", options.get("cost")),
        time=_column("time", options.get("time")),
        source_type=text("a type", source_type),
        target_type=text("a type", target_type),
        type_attribute=text("type_attribute", options.get("type_attribute")),
        names=_column("names", options.get("names")),
        source_column=_column("a column", source_column),
        target_column=_column("a column", target_column),
        split=text("split", options.get("split")),
        comments=text("comments", options.get("comments")),
        header=choice("header", options.get("header"), (None, True, False)),
        skip_lines=whole("skip", options.get("skip", 0)),
        separator_text=text("separator", options.get("separator")),
        min_weight=pointer(None if min_weight is None else floats("min_weight", [min_weight])),
        no_time=bool(options.get("no_time")),
        count_repeats=bool(options.get("count_repeats")),
        map=bool(options.get("map")),
        decimal_mark=_character("decimal", options.get("decimal")),
        unweighted=bool(options.get("unweighted")),
        direction=choice("directed", options.get("directed"), (None, True, False)),
        mirrored=mirrored_rule(options.get("mirrored", "equal")),
    )


def reading(receiver: str, file: Path | BinaryIO, options: ReadOptions) -> tuple[Any, ...]:
    """The function that reads a path or an open file into a graph or builder, and its arguments."""
    if isinstance(file, str | os.PathLike):
        return getattr(lib, f"simgraph_{receiver}_read"), path_text(file), _read_options(options)
    data = read_all(file)
    function = getattr(lib, f"simgraph_{receiver}_read_memory")
    return function, data, len(data), _read_options(options)


class Builder:
    """Gathers nodes, and several relations, for `Graph.build`. Ids follow first appearance.

    The steps run only when the graph is built, since how labels become text depends on them all.
    """

    def __init__(self) -> None:
        self._steps: list[Callable[[Handle], None]] = []
        self._kinds: Kinds = {}
        self._copies = True  # the caller may change an array before the steps run
        self._has_nodes = False
        self._end_names: tuple[str | None, str | None] = None, None

    @classmethod
    def _at_once(cls, source: str | None = None, target: str | None = None) -> Self:
        """A builder that is finished before the caller runs again, for a table of these columns."""
        builder = cls()
        builder._copies, builder._end_names = False, (source, target)
        return builder

    def _note(self, column: Column, node_type: str | None) -> None:
        if self._copies:
            column.detach()
        known = self._kinds.get(node_type, column.kind)
        if len(column) and not isinstance(known, Texts):
            self._kinds[node_type] = known if known and known is column.kind else Texts()

    def _labels(self, column: Column, node_type: str | None) -> Struct:
        return column.struct(node_type, self._kinds.get(node_type))

    def add_nodes(
        self, labels: Iterable[Any], *, type: str | None = None, names: Iterable[str] | None = None
    ) -> Self:
        """Adds nodes, which need not have any edge, with optional display names."""
        nodes = Column("nodes", labels)
        titles = None if names is None else Column("names", names)
        if titles is not None:
            require_length("names", len(titles), len(nodes))
            if titles.kind is None:
                raise TypeError("names must hold strings")
            titles.detach()

        def step(builder: Handle) -> None:
            given = self._labels(nodes, type), titles.struct(None) if titles else ffi.NULL
            call(lib.simgraph_builder_add_nodes, builder, len(nodes), *given, ffi.NULL)

        self._note(nodes, type)
        self._has_nodes = True
        self._steps.append(step)
        return self

    def _add_typed_nodes(
        self, ends: Sequence[Any], types: Sequence[Any], given: Types
    ) -> list[Ids]:
        """Adds the first nodes, type by type, from columns of labels and of each label's type."""
        labels = np.concatenate([Column("an end", each).values.astype(object) for each in ends])
        names = np.concatenate([Column("a type", each).values.astype(object) for each in types])
        require_length("the columns of types", len(names), len(labels))
        ids, known = np.empty(len(labels), np.uint32), 0
        for name in dict.fromkeys(names):
            if given is not None and str(name) not in end_types(given):
                raise ArgumentError(
                    f"the table has its own types, such as '{name}'; leave out types="
                )
            rows = names == name
            numbers = {label: known + i for i, label in enumerate(dict.fromkeys(labels[rows]))}
            ids[rows] = [numbers[label] for label in labels[rows]]
            self.add_nodes(numbers, type=str(name))
            known += len(numbers)
        return [Ids(half) for half in np.split(ids, 2)]

    def add_edges(
        self,
        sources: Nodes,
        targets: Nodes,
        weights: ArrayLike | None = None,
        *,
        costs: ArrayLike | None = None,
        times: ArrayLike | None = None,
        types: Types = None,
        directed: bool = False,
        mirrored: Mirrored = "equal",
    ) -> Self:
        """Adds a relation from columns of labels, or `Ids` of the nodes added so far.

        `types` are those of its two ends. Without them, ends that look like two kinds of node are
        refused, unless nodes were added first.
        """
        start = Struct(
            "simgraph_relation", directed=bool(directed), mirrored=mirrored_rule(mirrored)
        )
        count, add = self._ends(sources, targets, types)
        moments, dates = times_beside(times, count)
        amounts = floats_beside("weights", weights, count), floats_beside("costs", costs, count)
        values = [self._held(each) for each in (*amounts, moments)]

        def step(builder: Handle) -> None:
            call(lib.simgraph_builder_start_relation, builder, start)
            add(builder, *values, dates)

        self._steps.append(step)
        return self

    def _held(self, array: Array | None) -> Handle:
        return pointer(array.copy() if self._copies and array is not None else array)

    def _ends(
        self, sources: Nodes, targets: Nodes, types: Types
    ) -> tuple[int, Callable[..., None]]:
        """The number of edges, and a function that adds them to a builder, given their values."""
        if isinstance(sources, Ids) and isinstance(targets, Ids):
            require_length("targets", len(targets), len(sources))
            ids = len(sources), self._held(sources.array), self._held(targets.array)
            return len(sources), lambda builder, *values: call(
                lib.simgraph_builder_add_timed_edges, builder, *ids, *values
            )
        if isinstance(sources, Ids) or isinstance(targets, Ids):
            raise TypeError("sources and targets must both be Ids, or both be labels")
        starts, ends = Column("sources", sources), Column("targets", targets)
        require_length("targets", len(ends), len(starts))
        source_type, target_type = end_types(types)
        self._note(starts, source_type)
        self._note(ends, target_type)
        has_nodes, names = self._has_nodes, self._end_names

        def add(builder: Handle, *values: object) -> None:
            labels = self._labels(starts, source_type), self._labels(ends, target_type)
            call(
                lib.simgraph_builder_add_labeled_timed_edges, builder, len(starts), *labels, *values
            )
            if not has_nodes:
                call(
                    lib.simgraph_builder_check_ends, builder, *(text("a column", n) for n in names)
                )

        return len(starts), add

    def read(self, file: Path | BinaryIO, **options: Unpack[ReadOptions]) -> Self:
        """Adds a file's nodes, and its edges as a relation of their own."""
        function, *arguments = reading("builder", file, options)
        self._steps.append(lambda builder: call(function, builder, *arguments))
        return self

    def _finish(self) -> tuple[Handle, Kinds]:
        builder = create("builder", lib.simgraph_builder_new)
        for step in self._steps:
            step(builder)
        return create("graph", lib.simgraph_builder_finish, builder), self._kinds
