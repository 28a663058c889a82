"""Paths and open files, as the library's readers and writers take them."""

import codecs
import errno
import io
import os
import re
import select
from typing import BinaryIO, TypeAlias

from ._context import defer_exception
from ._convert import Handle
from ._errors import ArgumentError
from ._native import ffi

Path: TypeAlias = str | os.PathLike[str]

_NOT_BINARY = "the file must be a path, or a file that is open in binary mode"
_ICONV_NAMES = {"utf-8-sig": "utf-8", "mac-roman": "macintosh", "mac-latin2": "mac-centraleurope"}


def path_text(path: Path) -> Handle:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ArgumentError("the path holds a NUL character")
    return ffi.new("char[]", encoded)


def iconv_name(encoding: str | None) -> str | None:
    """An encoding as iconv spells it. A name that Python does not know is taken to be iconv's."""
    try:
        name = encoding and codecs.lookup(encoding).name
    except (LookupError, ValueError):
        return encoding
    if not name or name in _ICONV_NAMES:
        return name and _ICONV_NAMES[name]
    return re.sub(r"-(?=[bl]e$)", "", name).replace("_", "-").replace("iso2022", "iso-2022")


def _blocks(file: BinaryIO) -> bool:
    try:
        return os.get_blocking(file.fileno())
    except (AttributeError, OSError):  # it has no descriptor
        return True


def read_all(file: BinaryIO) -> bytes:
    """The rest of a file. One that does not block gives only what has arrived, so wait for more."""
    if isinstance(file, io.TextIOBase) or not hasattr(file, "read"):
        raise TypeError(_NOT_BINARY)
    pieces = [file.read()]
    while pieces[-1] != b"" and not _blocks(file):
        select.select([file], [], [])
        pieces.append(file.read())
    return b"".join(filter(None, pieces))


def sink(file: object) -> Handle:
    """The argument with which `take_bytes` writes to an open file."""
    if isinstance(file, io.TextIOBase):
        raise TypeError(_NOT_BINARY)
    return ffi.new_handle(file)


def _take_bytes(user: Handle, data: Handle, count: int) -> bool:
    file, rest = ffi.from_handle(user), memoryview(ffi.buffer(data, count)[:])
    while rest:  # an unbuffered file may take only a part
        taken = file.write(rest)
        if taken is None and isinstance(file, io.RawIOBase):
            raise BlockingIOError(errno.EAGAIN, "the file does not block, and is full")
        rest = rest[len(rest) if taken is None else taken :]
    return True


ffi.def_extern("take_bytes", onerror=defer_exception)(_take_bytes)
