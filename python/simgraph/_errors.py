"""An exception for each of the library's statuses. Each carries the library's own message."""

from typing import Any

from ._native import ffi, lib


class Error(Exception):
    """The base of the library's failures. One that lies in a file has its `file` and `line`."""

    file: str | None = None
    line: int | None = None


class ArgumentError(Error, ValueError):
    """A wrong id, option, measure or parameter, or a closed handle."""


class NotFoundError(Error, LookupError):
    """No node or type has this name."""


class InputError(Error, ValueError):
    """A malformed or ambiguous file, column or weight."""


class FileError(Error, OSError):
    """The system could not open, read or write a file."""


class OutOfMemoryError(Error, MemoryError):
    """Out of memory, or past the memory limit."""


class LimitError(Error):
    """Past a limit that the manual states."""


class UnsupportedError(Error):
    """This measure, graph or processor cannot do that."""


class AccuracyError(Error):
    """A solver could not meet its tolerance."""


_BY_STATUS: dict[int, type[Error]] = {
    lib.SIMGRAPH_ERROR_ARGUMENT: ArgumentError,
    lib.SIMGRAPH_ERROR_NOT_FOUND: NotFoundError,
    lib.SIMGRAPH_ERROR_INPUT: InputError,
    lib.SIMGRAPH_ERROR_IO: FileError,
    lib.SIMGRAPH_ERROR_MEMORY: OutOfMemoryError,
    lib.SIMGRAPH_ERROR_LIMIT: LimitError,
    lib.SIMGRAPH_ERROR_UNSUPPORTED: UnsupportedError,
    lib.SIMGRAPH_ERROR_ACCURACY: AccuracyError,
}

# How Python spells a setting. Any other is the keyword of the same name, with "_" for "-".
_SPELLINGS = {
    "catalog": "simgraph.measures()",
    "clusters": "count=",
    "count-repeats": "count_repeats=True",
    "cutoff": "Model.stream(cutoff=)",
    "directed": "directed=True",
    "from": "source_type=",
    "header": "header=True",
    "input-format": "format=",
    "keep-connected": "keep_connected=True",
    "later-graph": "later_graph=True",
    "map": "map=True",
    "measure": "measures=",
    "memory": "simgraph.configure(memory_limit=)",
    "metric": "metrics=",
    "no-header": "header=False",
    "no-time": "no_time=True",
    "remove-test-edges": "remove_test_edges=True",
    "sample-negatives": "sampled_negatives=",
    "sample-sources": "sampled_sources=",
    "scores": "outside=",
    "to": "target_type=",
    "top": "k=",
    "undirected": "directed=False",
    "unweighted": "unweighted=True",
    "with": "Builder.read",
}
_PAIRS = {"columns", "types"}
_NUMBERS = {
    "columns",
    "folds",
    "holdout",
    "latest",
    "leave-out",
    "min-weight",
    "sample-sources",
    "skip",
    "time",
    "weight",
}


def _text(pointer: Any) -> str:
    return ffi.string(pointer).decode(errors="replace") if pointer else ""


def _literal(setting: str, value: str) -> str:
    """A setting's value as Python code, such as ('user', 'item') for user,item."""
    items = value.split(",") if setting in _PAIRS else [value]
    literals = [
        item if setting in _NUMBERS and item.lstrip("-").replace(".", "").isdigit() else repr(item)
        for item in items
    ]
    return literals[0] if len(items) == 1 else f"({', '.join(literals)})"


def _spell(part: Any) -> str:
    setting = _text(part.setting)
    if not setting:
        return _text(part.text)
    spelling = _SPELLINGS.get(setting, setting.replace("-", "_") + "=")
    return spelling + (_literal(setting, _text(part.value)) if part.value else "")


def failure(status: int, context: Any) -> Error:
    """The exception for a context's latest failure, with its settings named as keywords."""
    parts: list[str] = []
    while part := lib.simgraph_context_error_part(context, len(parts)):
        parts.append(_spell(part))
    error = _BY_STATUS.get(status, Error)("".join(parts))
    error.file = _text(lib.simgraph_context_error_file(context)) or None
    error.line = lib.simgraph_context_error_line(context) or None
    return error
