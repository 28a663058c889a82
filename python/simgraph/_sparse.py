"""Graphs that use the arrays of a SciPy matrix: a copy's, or on request the caller's own.

The library checks the arrays once and trusts them from then on. So they are read-only for as long
as any graph or model uses them: a change in place would give wrong scores, or worse. That cannot
reach the views made earlier, such as a transpose, which is why borrowing is not the default.
"""

from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from ._context import create
from ._convert import Array, Handle, Mirrored, Struct, floats, mirrored_rule, packed, pointer
from ._errors import InputError
from ._native import ffi, lib


class _Loan:
    """Keeps an array read-only until the last of its borrowers has gone."""

    def __init__(self, array: Array) -> None:
        self.array = array
        self.base = _borrow(array.base) if isinstance(array.base, np.ndarray) else None
        self.was_writeable = array.flags.writeable
        array.flags.writeable = False

    def __del__(self) -> None:
        self.base = None  # a view can be made writeable only after its base
        base = self.array.base
        if self.was_writeable and (not isinstance(base, np.ndarray) or base.flags.writeable):
            self.array.flags.writeable = True


_loans: WeakValueDictionary[int, _Loan] = WeakValueDictionary()


def _borrow(array: Array) -> _Loan:
    return _loans.get(id(array)) or _loans.setdefault(id(array), _Loan(array))


def canonical_csr(matrix: Any, copy: bool) -> Any:
    """The matrix in CSR form, with sorted rows and each entry once."""
    if not hasattr(matrix, "tocsr") or matrix.ndim != 2:
        raise TypeError(f"a SciPy sparse matrix is needed, not {type(matrix).__name__}")
    rows = matrix.tocsr(copy=copy and matrix.format != "csr")
    offsets = rows.indptr
    if (
        len(offsets) != rows.shape[0] + 1
        or not 0 == offsets[0] <= offsets[-1] <= len(rows.indices) == len(rows.data)
        or np.any(offsets[1:] < offsets[:-1])
    ):
        raise InputError("the matrix is malformed: indptr does not fit its shape, indices and data")
    if (copy and rows is matrix) or not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def stored_weights(rows: Any, weighted: bool | None) -> Array | None:
    """The stored values, or None where a graph without weights is wanted or is the same."""
    if weighted is None:
        weighted = not np.all(rows.data == 1)
    return floats("the matrix", rows.data) if weighted else None


def without_zeros(rows: Any) -> Any:
    if np.all(rows.data):
        return rows
    rows = rows.copy()
    rows.eliminate_zeros()
    return rows


def _unsigned(name: str, indices: Array) -> Array:
    indices = packed(name, indices, np.int32 if indices.dtype == np.int32 else np.int64)
    return indices.view(f"u{indices.itemsize}")


def borrow_rows(
    rows: Any, weights: Array | None, directed: bool, mirrored: Mirrored
) -> tuple[Handle, object]:
    """A graph of a square matrix, and the loans that must outlive it."""
    offsets = _unsigned("indptr", rows.indptr)
    neighbors = _unsigned("indices", rows.indices)
    if neighbors.dtype != np.uint32:
        neighbors = neighbors.clip(max=lib.SIMGRAPH_NO_NODE).astype(np.uint32)
    pairs = (rows.indptr, offsets), (rows.indices, neighbors), (rows.data, weights)
    loans = [
        _borrow(given) if np.may_share_memory(given, used) else used
        for given, used in pairs
        if used is not None
    ]
    narrow = offsets.dtype == np.uint32
    csr = Struct(
        "simgraph_csr",
        node_count=rows.shape[0],
        entry_count=int(offsets[-1]),
        offsets=ffi.NULL if narrow else pointer(offsets),
        offsets32=pointer(offsets) if narrow else ffi.NULL,
        neighbors=pointer(neighbors),
        weights=pointer(weights),
        directed=bool(directed),
        mirrored=mirrored_rule(mirrored),
    )
    return create("graph", lib.simgraph_graph_from_csr, csr), loans
