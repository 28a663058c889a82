"""Calls into the library. Each thread has a context of its own, which holds its settings.

Python runs signal handlers only between its own instructions. So the library's progress callback
enters Python even when nobody listens, and an exception raised there, such as KeyboardInterrupt,
cancels the call and is raised again once it returns.
"""

import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import takewhile
from types import TracebackType
from typing import Literal, Self, TypeAlias

from ._convert import Handle, Struct, choice, string, whole
from ._errors import ArgumentError, OutOfMemoryError, failure
from ._native import ffi, lib

Progress: TypeAlias = Callable[[str, float], object]
Instructions: TypeAlias = Literal["portable", "avx2", "avx512"]


class SlowJobWarning(UserWarning):
    """The job in hand will take long. The message says how long, and any quicker way."""


class _Context:
    def __init__(self) -> None:
        self.handle = ffi.gc(lib.simgraph_context_new(), lib.simgraph_context_free)
        self.throttle = ffi.new("glue_throttle *", {"hear": lib.hear_progress})
        lib.simgraph_context_set_progress(
            self.handle, ffi.addressof(lib, "glue_throttled"), self.throttle
        )
        self.progress: Progress | bool = False
        self.drew_progress = False
        self.exception: BaseException | None = None
        self.spare: _Context | None = None
        self.defined = 0  # how many of the definitions it has

    def erase_progress(self) -> None:
        if self.drew_progress:
            self.drew_progress = False
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


class _Thread(threading.local):
    def __init__(self) -> None:
        self.context = _Context()


_thread = _Thread()

# The user's measures, with all that they point to. A model may need any, so none is dropped.
_definitions: list[tuple[Handle, object]] = []


def call(function: Callable[..., int], *arguments: object) -> None:
    """Calls a function that takes a context and returns a status."""
    context = _thread.context
    while context.defined < len(_definitions):
        if status := lib.simgraph_context_define(context.handle, _definitions[context.defined][0]):
            raise failure(status, context.handle)
        context.defined += 1
    status = function(
        context.handle, *[each.pointer if type(each) is Struct else each for each in arguments]
    )
    if context.drew_progress:
        context.erase_progress()
    if context.exception:
        try:
            raise context.exception
        finally:
            context.exception = None
    if status:
        raise failure(status, context.handle)


def create(kind: str, function: Callable[..., int], *arguments: object) -> Handle:
    """Calls a function whose last output is a handle, which is freed once nothing refers to it."""
    output = ffi.new(f"simgraph_{kind} **")
    call(function, *arguments, output)
    return ffi.gc(output[0], getattr(lib, f"simgraph_{kind}_free"))


@contextmanager
def spare_context() -> Iterator[None]:
    """Sends calls through another context, with as many threads but its own account of memory.

    A callback needs it to call the library, since the thread's context is then busy.
    """
    context = _thread.context
    _thread.context = context.spare = context.spare or _Context()
    try:
        call(lib.simgraph_context_set_threads, lib.simgraph_context_threads(context.handle))
        yield
    finally:
        _thread.context = context


def defer_exception(_type: object, exception: BaseException, trace: TracebackType | None) -> None:
    """Keeps a callback's exception for `call`. The callback then returns false."""
    _thread.context.exception = exception.with_traceback(trace)


def cancel_with(exception: BaseException) -> None:
    """Stops the call in progress for a callback that cannot return false."""
    _thread.context.exception = exception
    lib.simgraph_context_cancel(_thread.context.handle)


def is_cancelled() -> bool:
    return _thread.context.exception is not None


def share_definition(definition: Handle, held: object) -> None:
    """Checks a measure's definition. Each context takes it up before its next call."""
    trial = _Context()
    if status := lib.simgraph_context_define(trial.handle, definition):
        raise failure(status, trial.handle)
    _definitions.append((definition, held))


def _frames_in_package() -> int:
    """The stack level at which a warning names the user's own line."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe(1)))
    inside = takewhile(lambda frame: frame.f_globals.get("__package__") == __package__, frames)
    return 1 + sum(1 for _ in inside)


def _hear_progress(_user: Handle, stage: Handle, fraction: float) -> bool:
    context = _thread.context
    outlook = lib.simgraph_context_outlook(context.handle)
    if outlook.notice:
        context.erase_progress()
        warnings.warn(string(outlook.notice), SlowJobWarning, stacklevel=_frames_in_package())
    if context.progress is True:
        context.drew_progress = True
        line = f"{outlook.fraction:4.0%} {string(outlook.summary)}"
        print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
    elif context.progress:
        with spare_context():
            context.progress(string(stage), fraction)
    return True


ffi.def_extern("hear_progress", onerror=defer_exception)(_hear_progress)


def configure(
    *,
    threads: int | None = None,
    memory_limit: int | None = None,
    instructions: Instructions | None = None,
    progress: Progress | bool | None = None,
) -> AbstractContextManager[object]:
    """Changes the calling thread's settings at once; a `with` block restores them at its end.

    threads: the most that a call may use; 0 for every core.
    memory_limit: the bytes that this thread's graphs, models and queries may hold at once; 0 for
        the memory of the machine or container.
    instructions: narrower vector instructions than the processor's widest.
    progress: True to show long work and the time left on standard error, or a function of the
        stage and the fraction done. An exception from the function stops the work.
    """
    context = _thread.context
    values = {}
    if threads is not None:
        values["threads"] = whole("threads", threads)
    if memory_limit is not None:
        values["memory_limit"] = whole("memory_limit", memory_limit, bits=64)
    if instructions is not None:
        values["instructions"] = choice(
            "instructions", instructions, ("portable", "avx2", "avx512")
        )
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise TypeError("progress must be True, False or a function of a stage and a fraction")

    with ExitStack() as undo:
        for name, value in values.items():
            setter = getattr(lib, f"simgraph_context_set_{name}")
            previous = getattr(lib, f"simgraph_context_{name}")(context.handle)
            call(setter, value)
            undo.callback(call, setter, previous)
        if progress is not None:
            undo.callback(setattr, context, "progress", context.progress)
            context.progress = progress
        return undo.pop_all()


def memory_used() -> int:
    """The bytes that count against the calling thread's memory limit now."""
    return int(lib.simgraph_context_memory_used(_thread.context.handle))


def memory_free() -> int:
    return max(int(lib.simgraph_context_memory_limit(_thread.context.handle)) - memory_used(), 0)


def require_memory(size: int, way_out: str) -> None:
    """Holds a result, which NumPy allocates, to the same limit as the library's own memory."""
    free = memory_free()
    if size > free:
        raise OutOfMemoryError(
            f"the result needs {size:,} bytes, but only {free:,} of the memory limit are "
            f"free; {way_out}"
        )


class Owner:
    """The owner of a handle. Closing only lets go of it, so work in progress is never harmed."""

    _handle: Handle | None

    @property
    def _open(self) -> Handle:
        handle = self._handle
        if handle is None:
            raise ArgumentError(f"this {type(self).__name__.lower()} is closed")
        return handle

    def close(self) -> None:
        """Frees the memory as soon as nothing else needs it, without waiting for the collector."""
        self._handle = None

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        exception: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.close()
