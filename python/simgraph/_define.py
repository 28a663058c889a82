"""Measures of the user's own, which the library scores through a Python function."""

from collections.abc import Callable
from types import TracebackType
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._context import cancel_with, is_cancelled, share_definition
from ._convert import Floats, Handle, choice, copied, required_text, text
from ._errors import ArgumentError
from ._native import ffi, lib

Formula: TypeAlias = Callable[[Floats, Floats, Floats], ArrayLike]


def define(
    name: str,
    score: Formula,
    *,
    symmetric: bool = False,
    overlap: Literal["minimum", "product"] = "minimum",
    summary: str | None = None,
) -> None:
    """Adds a local measure, whose name then works in every measure string of this process.

    score: a function of three arrays, with the overlap, the source's size and the target's size of
        some pairs that have a common neighbour. It returns their scores, higher for more alike,
        with 0 or NaN for no evidence. It must not call simgraph.
    symmetric: whether the two sizes can change places. If not, an unordered pair scores
        s(u, v) + s(v, u).
    overlap: with weights, "minimum" adds up the smaller weight at each common neighbour, and a
        size is the sum of the weights; "product" is the dot product, and a size is the sum of
        their squares.

    Defining a name again replaces it, but not in the models that are already made.
    """
    if not callable(score):
        raise TypeError("score must be a function of the overlaps and the two sizes")
    held = required_text("the name", name), text("the summary", summary), ffi.new_handle(score)
    fields = {
        "size": ffi.sizeof("simgraph_definition"),
        "name": held[0],
        "summary": held[1],
        "overlap": choice("overlap", overlap, ("minimum", "product")),
        "symmetric": bool(symmetric),
        "score_many": lib.score_defined,
        "user": held[2],
    }
    share_definition(ffi.new("simgraph_definition *", fields), held)


def _score_defined(user: Handle, count: int, *arrays: Handle) -> None:
    *inputs, output = arrays
    scores = np.frombuffer(ffi.buffer(output, 8 * count), np.float64)
    scores[:] = 0
    if is_cancelled():
        return
    answer = np.asarray(
        ffi.from_handle(user)(*(copied(each, count, np.float64) for each in inputs))
    )
    if answer.shape != (count,) or answer.dtype.kind not in "biuf":
        raise ArgumentError(
            f"a measure's function must return {count} real numbers, one for each pair, "
            f"but it returned {answer.dtype} of shape {answer.shape}"
        )
    scores[:] = answer


def _stop(_type: object, exception: BaseException, trace: TracebackType | None) -> None:
    cancel_with(exception.with_traceback(trace))


ffi.def_extern("score_defined", onerror=_stop)(_score_defined)
