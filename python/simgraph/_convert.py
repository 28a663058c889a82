"""Checks Python values and turns them into the library's arguments."""

import operator
from collections.abc import Sequence
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import ArgumentError, InputError
from ._native import ffi

Handle: TypeAlias = Any  # a C pointer, as cffi holds it
Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
NodeIds: TypeAlias = NDArray[np.uint32]
Mirrored: TypeAlias = Literal["equal", "sum", "max"]


def required_text(name: str, value: str) -> Handle:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    if "\0" in value:
        raise ArgumentError(f"{name} holds a NUL character")
    return ffi.new("char[]", value.encode())


def text(name: str, value: str | None) -> Handle:
    """A C string, or NULL for None."""
    return ffi.NULL if value is None else required_text(name, value)


def string(pointer: Handle) -> str:
    return str(ffi.string(pointer), errors="replace")


def optional_string(pointer: Handle) -> str | None:
    return string(pointer) if pointer else None


def whole(name: str, value: SupportsIndex, bits: int = 32) -> int:
    """A number that fits an unsigned C integer."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not 0 <= number < 1 << bits:
        raise ArgumentError(f"{name} must be from 0 to {(1 << bits) - 1}, not {number}")
    return number


def choice(name: str, value: object, choices: Sequence[object]) -> int:
    """The C enumerator of one of the choices, which are in the enumeration's order."""
    if value not in choices:
        raise ArgumentError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices.index(value)


def mirrored_rule(value: Mirrored) -> int:
    return choice("mirrored", value, ("equal", "sum", "max"))


def packed(name: str, values: Array, dtype: DTypeLike) -> Array:
    """A column that C can read, copied only if it must be."""
    if values.ndim != 1:
        raise ArgumentError(f"{name} must have one dimension, not {values.ndim}")
    return np.require(values, dtype, ["C_CONTIGUOUS", "ALIGNED"])


def is_null(value: object) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA has no truth value
        return True


def null_error(name: str) -> InputError:
    return InputError(f"{name} holds a null (None or NaN); drop those rows first")


def unmasked(name: str, values: Any) -> Array:
    """A column as an array. Nulls that NumPy cannot see would turn into other values."""
    nulls = getattr(values, "null_count", 0)  # in Arrow a number, and in Polars a method
    if np.ma.is_masked(values) or (nulls() if callable(nulls) else nulls):
        raise null_error(name)
    return np.asarray(values)


def floats(name: str, values: ArrayLike) -> Floats:
    array = unmasked(name, values)
    if array.dtype.kind not in "biufO":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    try:
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must hold real numbers: {error}") from None
    return packed(name, array, np.float64)


def floats_beside(name: str, values: ArrayLike | None, count: int) -> Floats | None:
    """An optional column with one number for each of `count` rows."""
    if values is None:
        return None
    array = floats(name, values)
    require_length(name, len(array), count)
    return array


def require_length(name: str, length: int, expected: int) -> None:
    if length != expected:
        raise ArgumentError(f"{name} must have {expected} values, not {length}")


def node_ids(name: str, values: ArrayLike) -> NodeIds:
    array = unmasked(name, values)
    if array.size and array.dtype != np.uint32:
        if array.dtype.kind not in "iu":
            raise TypeError(f"{name} must hold integer node ids, not {array.dtype}")
        for extreme in array.min(), array.max():
            whole(f"an id in {name}", extreme, bits=31)
        if array.dtype == np.int32:
            array = array.view(np.uint32)
    return packed(name, array, np.uint32)


_ARRAY_TYPES = {
    np.dtype(dtype): ffi.typeof(f"{name}[]")
    for dtype, name in [
        (np.uint32, "uint32_t"),
        (np.uint64, "uint64_t"),
        (np.int64, "int64_t"),
        (np.float64, "double"),
    ]
}


def pointer(array: Array | None) -> Handle:
    """The address of an array's data, or NULL for None. It keeps the array alive."""
    return ffi.NULL if array is None else ffi.from_buffer(_ARRAY_TYPES[array.dtype], array)


def viewed(data: Handle, count: int, dtype: DTypeLike) -> Array:
    """One of the library's arrays in place. Hold its owner for as long as the view is used."""
    size = count * np.dtype(dtype).itemsize
    return np.frombuffer(ffi.buffer(data, size) if size else b"", dtype)


def copied(data: Handle, count: int, dtype: DTypeLike) -> Array:
    """A copy of one of the library's arrays."""
    return viewed(data, count, dtype).copy()


class Struct:
    """A size-prefixed struct, which keeps alive whatever its fields point to."""

    def __init__(self, name: str, /, **fields: object) -> None:
        self._fields = fields
        self.pointer = ffi.new(f"{name} *", fields)
        self.pointer.size = ffi.sizeof(name)
