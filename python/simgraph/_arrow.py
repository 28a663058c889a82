"""Columns of labels in Arrow's layouts, which the library reads without any Python object."""

import ctypes
import sys
from contextlib import suppress
from typing import Any

from ._context import create, spare_context
from ._convert import Handle, required_text
from ._errors import UnsupportedError
from ._native import ffi, lib

_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def checked_pyarrow() -> Any:
    """The module, for data from other libraries. Before 18, it can misread their string views."""
    import pyarrow

    if int(pyarrow.__version__.partition(".")[0]) < 18:
        raise ImportError(f"simgraph needs PyArrow 18 or later, not {pyarrow.__version__}")
    return pyarrow


def stream_pointer(capsule: object) -> Handle:
    """The stream in what `__arrow_c_stream__` returns. Hold the capsule while it is used."""
    return ffi.cast("struct ArrowArrayStream *", _capsule_pointer(capsule, b"arrow_array_stream"))


def _stream_source(labels: Any) -> Any:
    """What can give the column as an Arrow stream, or None where NumPy takes it as cheaply."""
    pyarrow = sys.modules.get("pyarrow")
    dtype = getattr(labels, "dtype", getattr(labels, "type", None))
    if str(dtype).lower().startswith(("int", "uint")):
        return None
    if type(labels).__module__.startswith("pandas"):
        held_by_arrow = pyarrow and getattr(dtype, "storage", None) == "pyarrow"
        labels = pyarrow.array(labels) if pyarrow and held_by_arrow else None
    if pyarrow and isinstance(labels, pyarrow.Array):
        return pyarrow.chunked_array([labels])
    return labels if hasattr(labels, "__arrow_c_stream__") else None


def arrow_column(name: str, labels: Any) -> Handle | None:
    """The library's copy of an Arrow column of strings or integers; None for any other column."""
    source = _stream_source(labels)
    if source is not None:
        capsule = source.__arrow_c_stream__()
        # Like a copy by NumPy, this one does not count against the memory limit.
        with suppress(UnsupportedError), spare_context():
            return create(
                "column",
                lib.simgraph_column_from_arrow,
                stream_pointer(capsule),
                required_text("a name", name),
            )
    return None
