"""Other tools' models, as the library's evaluation asks for them."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._context import defer_exception, spare_context
from ._convert import Handle, NodeIds, copied, pointer, require_length, required_text
from ._errors import ArgumentError
from ._frame import Frame
from ._graph import Graph
from ._native import ffi, lib
from ._split import Split, ends_of

Rows: TypeAlias = Callable[[NodeIds], ArrayLike]
Scores: TypeAlias = Rows | Any  # or a table, or a tuple of columns
Outside: TypeAlias = Callable[[Graph], Scores] | Any


def _columns(scores: Any) -> tuple[Any, Any, Any]:
    if isinstance(scores, tuple) and len(scores) == 3:
        return scores
    if isinstance(scores, tuple | list):
        return *ends_of("scored", scores), None
    frame = Frame(scores)
    ends = frame["source"], frame["target"]
    if "score" in frame:
        return *ends, frame["score"]
    return *ends, -np.asarray(frame["rank"], np.float64) if "rank" in frame else None


class OutsideModel:
    """The `fields` of a simgraph_outside_model, and all that they point to."""

    def __init__(self, name: str, given: Outside, split: Split) -> None:
        self._given, self._split, self._graph = given, split, split.graph
        self.fields: dict[str, Any] = {
            "name": required_text("an outside model's name", name),
            "user": ffi.new_handle(self),
        }
        if callable(given):
            self.fields["train"] = lib.train_outside
        else:
            self.fields["scores"] = self._take(given)

    def _take(self, scores: Scores) -> dict[str, Any]:
        self._rows = scores
        if callable(scores):
            return {"rows": lib.fetch_outside_rows}
        sources, targets, values = _columns(scores)
        find, summary = self._graph._labels.find, self._split.summary
        sources = find("scored sources", sources, summary["source_type"])
        targets = find("scored targets", targets, summary["target_type"])
        require_length("scored targets", len(targets), len(sources))
        if values is not None:
            values = np.ascontiguousarray(values, np.float64).reshape(-1)
            require_length("scores", len(values), len(sources))
        self._listed = {
            "count": len(sources),
            "sources": pointer(sources),
            "targets": pointer(targets),
            "scores": pointer(values),
        }
        return self._listed

    def train(self, fold: int) -> dict[str, Any]:
        return self._take(self._given(self._split.training(fold)))

    def fill_rows(self, sources: NodeIds, out: Handle) -> None:
        rows = np.ascontiguousarray(self._rows(sources), np.float64)
        shape = len(sources), self._graph.node_count
        if rows.shape != shape:
            raise ArgumentError(
                f"an outside model gave rows of shape {rows.shape}, not {shape}: "
                "one for each source asked, with a column for every node id"
            )
        ffi.memmove(out, rows, rows.nbytes)


def _train(user: Handle, _training: Handle, fold: int, scores: Handle) -> int:
    with spare_context():
        scores[0] = ffi.from_handle(user).train(fold)
    return int(lib.SIMGRAPH_OK)


def _fetch_rows(user: Handle, count: int, sources: Handle, scores: Handle) -> int:
    with spare_context():
        ffi.from_handle(user).fill_rows(copied(sources, count, np.uint32), scores)
    return int(lib.SIMGRAPH_OK)


_FAILED = lib.SIMGRAPH_ERROR_CANCELLED  # the call then raises the callback's own exception
ffi.def_extern("train_outside", _FAILED, defer_exception)(_train)
ffi.def_extern("fetch_outside_rows", _FAILED, defer_exception)(_fetch_rows)
