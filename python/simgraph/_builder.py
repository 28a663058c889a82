"""Graphs with labels, from any mixture of columns and files."""

import os
from collections.abc import Callable, Iterable
from typing import Any, BinaryIO, Self, TypeAlias, TypedDict, Unpack

from numpy.typing import ArrayLike

from ._columns import Column, Kind, Texts
from ._context import call, create
from ._convert import (
    Handle,
    Mirrored,
    Struct,
    choice,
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
    unweighted: bool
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
    return Struct(
        "simgraph_read_options",
        format=text("format", options.get("format")),
        encoding=text("encoding", iconv_name(options.get("encoding"))),
        weight=_column("weight", options.get("weight")),
        cost=_column("cost", options.get("cost")),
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
        separator=_character("separator", options.get("separator")),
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

    def _note(self, column: Column, node_type: str | None) -> None:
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

        def step(builder: Handle) -> None:
            given = self._labels(nodes, type), titles.struct(None) if titles else ffi.NULL
            call(lib.simgraph_builder_add_nodes, builder, len(nodes), *given, ffi.NULL)

        self._note(nodes, type)
        self._steps.append(step)
        return self

    def add_edges(
        self,
        sources: Iterable[Any],
        targets: Iterable[Any],
        weights: ArrayLike | None = None,
        *,
        costs: ArrayLike | None = None,
        types: Types = None,
        directed: bool = False,
        mirrored: Mirrored = "equal",
    ) -> Self:
        """Adds a relation from columns of labels. `types` are those of its two ends."""
        starts, ends = Column("sources", sources), Column("targets", targets)
        require_length("targets", len(ends), len(starts))
        weight_values = pointer(floats_beside("weights", weights, len(starts)))
        cost_values = pointer(floats_beside("costs", costs, len(starts)))
        source_type, target_type = end_types(types)
        relation = Struct(
            "simgraph_relation", directed=bool(directed), mirrored=mirrored_rule(mirrored)
        )

        def step(builder: Handle) -> None:
            call(lib.simgraph_builder_start_relation, builder, relation)
            call(
                lib.simgraph_builder_add_labeled_edges,
                builder,
                len(starts),
                self._labels(starts, source_type),
                self._labels(ends, target_type),
                weight_values,
                cost_values,
            )

        self._note(starts, source_type)
        self._note(ends, target_type)
        self._steps.append(step)
        return self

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
