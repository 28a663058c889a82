"""Rankings: their options, and the cursors that fill NumPy columns with them."""

import sys
from collections.abc import Iterator
from typing import TypedDict

import numpy as np

from ._context import call, create, memory_free, require_memory
from ._convert import Array, Handle, Struct, choice, pointer, text
from ._graph import Graph
from ._labels import Labels, Nodes
from ._native import ffi, lib
from ._table import Table, node_table

ROW_TYPES = np.uint32, np.uint32, np.float64
ROW_BYTES = 16


class Filter:
    """The targets that rankings may give: the allowed nodes, or all, but for the excluded ones.

    A list of `targets` is looked up again by each query. A filter is made once, and then costs
    nothing. `type` says where the labels are looked up.
    """

    def __init__(
        self,
        graph: Graph,
        allowed: Nodes | None = None,
        *,
        excluded: Nodes = (),
        type: str | None = None,
    ) -> None:
        kept = None if allowed is None else graph._labels.find("allowed", allowed, type)
        left_out = graph._labels.find("excluded", excluded, type)
        lists = 0 if kept is None else len(kept), pointer(kept), len(left_out), pointer(left_out)
        self._handle = create("filter", lib.simgraph_filter_new, graph._open, *lists)


class Query(TypedDict, total=False):
    """Which pairs a ranking considers. A type also says where labels are looked up."""

    sources: Nodes | None
    targets: Nodes | None
    source_type: str | None
    target_type: str | None
    exclude_links: bool
    worst: bool
    filter: Filter | None
    skip_unknown: bool  # leave out listed nodes that the graph lacks


def query_struct(labels: Labels, query: Query, cutoff: float | None) -> Struct:
    for name in query:
        choice("a query option", name, list(Query.__annotations__))
    fields: dict[str, object] = {}
    for end, nodes, node_type in [
        ("source", query.get("sources"), query.get("source_type")),
        ("target", query.get("targets"), query.get("target_type")),
    ]:
        if node_type is not None:
            fields[f"{end}_type"] = text(f"{end}_type", node_type)
        if nodes is not None:
            lenient = bool(query.get("skip_unknown"))
            ids = labels.find(f"{end}s", nodes, node_type, lenient)
            ids = ids[ids != lib.SIMGRAPH_NO_NODE] if lenient else ids
            fields |= {f"{end}s": pointer(ids), f"{end}_count": len(ids)}
    if targets_filter := query.get("filter"):
        fields["filter"] = targets_filter._handle
    if cutoff is not None:
        fields["cutoff"] = ffi.new("double *", cutoff)
    return Struct(
        "simgraph_query",
        exclude_links=bool(query.get("exclude_links")),
        worst=bool(query.get("worst")),
        **fields,
    )


class Cursor:
    """A stream of ranked pairs, which the library writes straight into NumPy's memory."""

    def __init__(self, handle: Handle, graph: Graph, expected_rows: int) -> None:
        self._handle = handle
        self._graph = graph
        self._expected_rows = expected_rows

    def _fill(self, columns: list[Array], filled: int) -> int:
        """Fills columns from a row on, until they or the stream end, and returns their rows."""
        count = ffi.new("uint64_t *", 1)
        while count[0] and (room := len(columns[0]) - filled):
            rest = [pointer(column[filled:]) for column in columns]
            call(lib.simgraph_cursor_next, self._handle, room, *rest, count)
            filled += count[0]
        return filled

    def read(self, most: int = sys.maxsize) -> Table:
        """Reads up to `most` rows. Columns grow and shrink by realloc, which copies no pages."""
        # Untouched pages cost nothing. One spare row shows the end without any growth.
        capacity = min(most, self._expected_rows + 1, 1 << 26, memory_free() // ROW_BYTES)
        columns: list[Array] = [np.empty(capacity, dtype) for dtype in ROW_TYPES]
        filled = self._fill(columns, 0)
        while filled == len(columns[0]) < most:
            capacity = min(filled + filled // 2 + 1, most)
            require_memory(capacity * ROW_BYTES, "take it in batches, with Model.stream")
            for column in columns:
                column.resize(capacity, refcheck=False)
            filled = self._fill(columns, filled)
        if filled < len(columns[0]) // 2:  # else malloc can reuse the blocks for a like query
            for column in columns:
                column.resize(filled, refcheck=False)
        sources, targets, scores = (column[:filled] for column in columns)
        return node_table(self._graph._labels, {"source": sources, "target": targets}, score=scores)

    def batches(self, size: int) -> Iterator[Table]:
        while table := self.read(size):
            yield table
