"""The library's catalogue of measures and their parameters."""

from itertools import count, takewhile
from typing import Any, NamedTuple

from ._context import call
from ._convert import Handle, optional_string, required_text, string, text, whole
from ._native import ffi, lib


class Parameter(NamedTuple):
    name: str
    summary: str
    kind: str  # "real", "integer", "choice", "type", "measure", "node_values" or "reported"
    default: str | None
    choices: tuple[str, ...]
    minimum: float
    maximum: float
    required: bool


class Measure(NamedTuple):
    name: str
    summary: str
    local: bool
    symmetric: bool
    distance: bool
    undirected_only: bool
    parameters: dict[str, Parameter]
    chances: bool


def _parameter(entry: Handle) -> Parameter:
    kind = ffi.typeof("simgraph_parameter_kind").elements[entry.kind]
    return Parameter(
        string(entry.name),
        string(entry.summary),
        kind.removeprefix("SIMGRAPH_PARAMETER_").lower(),
        optional_string(entry.default_value),
        tuple(string(entry.choices).split("|")) if entry.choices else (),
        entry.minimum,
        entry.maximum,
        entry.required,
    )


def describe(entry: Handle) -> Measure:
    entries = takewhile(bool, (lib.simgraph_measure_parameter(entry, index) for index in count()))
    return Measure(
        string(entry.name),
        string(entry.summary),
        entry.local,
        entry.symmetric,
        entry.distance,
        entry.undirected_only,
        {parameter.name: parameter for parameter in map(_parameter, entries)},
        entry.chances,
    )


def measures() -> list[Measure]:
    """Every measure."""
    return [describe(entry) for entry in takewhile(bool, map(lib.simgraph_measure_at, count()))]


def measure(name: str) -> Measure:
    """The measure that a name, or a whole measure string, refers to."""
    entry = ffi.new("simgraph_measure **")
    call(lib.simgraph_measure_find, required_text("the measure", name), entry)
    return describe(entry[0])


def _rewritten(function: Any, measure: str, *arguments: object) -> str:
    result = ffi.new("char[]", 1 << 16)
    call(function, required_text("the measure", measure), *arguments, len(result), result)
    return string(result)


def with_parameter(measure: str, name: str, value: str) -> str:
    """A measure string in which a parameter has this value."""
    return _rewritten(
        lib.simgraph_measure_set, measure, text("a parameter", name), text(name, value)
    )


def aimed(measure: str, source_type: str | None, target_type: str | None, best: int) -> str:
    """A measure string in which `auto` knows the query that it is to suit."""
    types = text("source_type", source_type), text("target_type", target_type)
    return _rewritten(lib.simgraph_measure_aim, measure, *types, whole("best", best, 64))
