"""Splits: the edges that an evaluation hides."""

import warnings
from typing import Any, TypeAlias

import numpy as np

from ._context import create
from ._convert import (
    Handle,
    Struct,
    copied,
    optional_string,
    pointer,
    require_length,
    string,
    text,
    whole,
)
from ._errors import ArgumentError
from ._frame import Frame
from ._graph import Graph, GraphUser
from ._labels import Nodes
from ._native import ffi, lib
from ._table import Table, node_table

Pairs: TypeAlias = tuple[Nodes, Nodes] | Any  # or a table


class SplitWarning(UserWarning):
    """A split left out some of the caller's pairs, or has candidates that flatter its figures."""


def _warn(split: Handle) -> None:
    summary = lib.simgraph_split_summarize(split)
    for each in summary.warnings[0 : summary.warning_count]:
        about = f"{string(each.list)}: " if each.list else ""
        setting = string(each.setting) if each.setting else ""
        keyword = "source_type" if setting == "from" else setting.replace("-", "_")
        hint = f" (see {keyword}=)" if keyword else ""
        message = f"{about}{string(each.text)}{hint}: {each.count}"
        warnings.warn(message, SplitWarning, stacklevel=3)


def ends_of(name: str, pairs: Pairs) -> tuple[Nodes, Nodes]:
    if isinstance(pairs, list):  # it may well list pairs, and two of those look like two columns
        raise TypeError(f"the {name} pairs must be a table, or a tuple of sources and targets")
    if isinstance(pairs, tuple):
        require_length(f"the {name} pairs' tuple of columns", len(pairs), 2)
        return pairs
    frame = Frame(pairs)
    return frame["source"], frame["target"]


class Split(GraphUser):
    """Folds of a graph, each a training graph and its held-out edges.

    The options are those of <simgraph/split.h>. `test` and `negatives` are each a table of source
    and target, or a tuple of those columns. `summary` counts their pairs that were left out, and
    a SplitWarning tells of them. With `latest`, `graph` is the training graph, which has only the
    nodes seen before the cut.
    """

    def __init__(
        self,
        graph: Graph,
        folds: int = 0,
        *,
        holdout: float = 0,
        latest: float = 0,
        leave_out: int = 0,
        hide_reverse: bool = False,
        seed: int = 0,
        keep_connected: bool = False,
        source_type: str | None = None,
        target_type: str | None = None,
        test: Pairs | None = None,
        remove_test_edges: bool = False,
        negatives: Pairs | None = None,
        sampled_sources: int = 0,
        sampled_negatives: int = 0,
    ) -> None:
        super().__init__(graph)
        lists: dict[str, object] = {}
        for name, pairs in ("test", test), ("negative", negatives):
            if pairs is not None:
                find, ends = self._graph._labels.find, ends_of(name, pairs)
                sources = find(f"{name} sources", ends[0], source_type, lenient=True)
                targets = find(f"{name} targets", ends[1], target_type, lenient=True)
                require_length(f"{name} targets", len(targets), len(sources))
                lists[f"{name}_sources"] = pointer(sources)
                lists[f"{name}_targets"] = pointer(targets)
                lists[f"{name}_count"] = len(sources)
        options = Struct(
            "simgraph_split_options",
            folds=whole("folds", folds),
            holdout=holdout,
            latest=latest,
            leave_out=whole("leave_out", leave_out),
            hide_reverse=bool(hide_reverse),
            seed=whole("seed", seed, bits=64),
            keep_connected=bool(keep_connected),
            source_type=text("source_type", source_type),
            target_type=text("target_type", target_type),
            remove_test_edges=bool(remove_test_edges),
            sampled_sources=whole("sampled_sources", sampled_sources),
            sampled_negatives=whole("sampled_negatives", sampled_negatives, bits=64),
            **lists,
        )
        self._handle = create("split", lib.simgraph_split_new, self._graph._handle, options)
        if latest:
            self._graph = self.training()
        _warn(self._handle)

    @property
    def summary(self) -> dict[str, Any]:
        """What the split holds, and what it left out of `test` and `negatives`."""
        split = self._open
        return _fields(lib.simgraph_split_summarize(split))

    @property
    def folds(self) -> int:
        return int(self.summary["folds"])

    def _fold(self, fold: int) -> int:
        if whole("fold", fold) >= self.folds:
            raise ArgumentError(f"fold {fold} is out of range: the split has {self.folds}")
        return fold

    def held_out(self, fold: int = 0) -> Table:
        """The source and target of each edge that a fold holds out."""
        split, graph = self._parts()
        ends = ffi.new("simgraph_node *[2]")
        size = lib.simgraph_split_held_out(split, self._fold(fold), ends, ends + 1)
        sources, targets = (copied(end, size, np.uint32) for end in ends)
        return node_table(graph._labels, {"source": sources, "target": targets})

    def training(self, fold: int = 0) -> Graph:
        """A fold's training graph, which has the same nodes as `graph`."""
        split, graph = self._parts()
        handle = create("graph", lib.simgraph_split_training, split, self._fold(fold))
        kinds = graph._labels.kinds
        # A split by time labels nodes that have no label with their old ids.
        if lib.simgraph_graph_label(handle, 0) and not lib.simgraph_graph_label(graph._handle, 0):
            kinds = dict.fromkeys([*graph.types] or (None,), int)
        return Graph._wrap(handle, kinds, graph._loans)


def _fields(struct: Handle) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        if not isinstance(value, ffi.CData):
            return value
        return optional_string(value) if ffi.typeof(value).item.cname == "char" else _fields(value)

    hidden = "graph", "warnings", "warning_count"
    return {name: plain(getattr(struct, name)) for name in dir(struct) if name not in hidden}
