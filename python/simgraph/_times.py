"""Times: numbers, or dates, which the library holds as seconds since 1970 in UTC."""

import datetime
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._context import call
from ._convert import (
    Array,
    Floats,
    floats,
    is_null,
    null_error,
    require_length,
    required_text,
    unmasked,
)
from ._errors import InputError
from ._native import ffi, lib

Time: TypeAlias = float | str | datetime.date | np.datetime64

_SECOND = np.timedelta64(1, "s")


class Times(NamedTuple):
    values: Floats | None
    dates: bool


def _one_time(name: str, value: Any) -> tuple[float, bool]:
    """A time as a number, and whether it was a date."""
    if isinstance(value, str):
        parsed = ffi.new("double *")
        call(lib.simgraph_time_parse, required_text(name, value), parsed)
        try:
            return float(value), False
        except ValueError:
            return parsed[0], True
    if is_null(value):
        raise null_error(name)
    if isinstance(value, datetime.datetime):
        return (value if value.tzinfo else value.replace(tzinfo=datetime.UTC)).timestamp(), True
    if isinstance(value, datetime.date | np.datetime64):
        return float(_date_seconds(np.array(value, "datetime64"))), True
    return floats(name, [value])[0], False


def seconds(time: Time) -> float:
    """One time, as the library takes it. A date without a zone is in UTC."""
    return _one_time("the time", time)[0]


def _date_seconds(dates: Array) -> Floats:
    whole = dates.astype("datetime64[s]")  # apart, since nanoseconds have over 53 bits
    return np.asarray(whole.astype(np.int64) + (dates - whole) / _SECOND)


def times_beside(values: ArrayLike | None, count: int) -> Times:
    """An optional column with a time for each of `count` rows."""
    if values is None:
        return Times(None, False)
    dtype: Any = getattr(values, "dtype", None)
    if getattr(dtype, "tz", None):  # pandas would make an object of each
        values = np.asarray(values, dtype.base)
    array = unmasked("times", values)
    dates = array.dtype.kind == "M"
    if array.dtype.kind in "mM":
        if np.isnat(array).any():
            raise null_error("times")
        array = _date_seconds(array) if dates else array / _SECOND
    elif array.dtype.kind in "OUT" and array.ndim == 1:
        pairs = [_one_time("times", value) for value in array.tolist()]
        kinds = {is_date for _, is_date in pairs}
        if len(kinds) > 1:
            raise InputError("times holds both dates and plain numbers")
        array, dates = np.array([number for number, _ in pairs]), True in kinds
    numbers = floats("times", array)
    require_length("times", len(numbers), count)
    return Times(numbers, dates)


def as_dates(times: Floats) -> Array:
    """Seconds as dates, to the microsecond. An edge without a time has NaT."""
    known = np.isfinite(times)
    fraction, whole = np.modf(np.where(known, times, 0))
    ticks = whole.astype(np.int64) * 1_000_000 + np.rint(fraction * 1e6).astype(np.int64)
    return np.where(known, ticks.view("datetime64[us]"), np.datetime64("NaT"))
