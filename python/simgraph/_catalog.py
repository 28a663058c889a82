"""The library's catalogue of measures and their parameters."""

from itertools import count, takewhile
from typing import NamedTuple

from ._context import call
from ._convert import Handle, optional_string, required_text, string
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


def with_parameter(measure: str, name: str, value: str) -> str:
    """A measure string in which a parameter has this value."""
    texts = [
        required_text(*each)
        for each in [("the measure", measure), ("a parameter", name), (name, value)]
    ]
    # Numbers may be printed in full, and nested measures gain parentheses.
    result = ffi.new("char[]", 16 * (len(measure) + len(name) + len(value)))
    call(lib.simgraph_measure_set, *texts, len(result), result)
    return string(result)
