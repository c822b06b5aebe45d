"""The file itself: JSON Lines in which each line is a gzip member of its own.

So the whole is an ordinary gzip file, and each line has a checksum and can be read alone.
"""

import base64
import json
import math
import string
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from climber.base.errors import InputError
from climber.base.files.reading import MEGABYTE
from climber.base.terms import TICKS_PER_SECOND
from climber.sim.replay.size_limits import Budget, TooLargeError

FORMAT = 1
MAX_BYTES = 500 * MEGABYTE
MAX_RECORD = 32 * MEGABYTE  # unpacked; the largest rock takes half of it
MAX_VALUES = 400_000  # in a record. The text of the largest wall counts as a quarter of it.
MAX_TICKS = 2 * 3600 * TICKS_PER_SECOND
MAX_TAKES = 20_000
MAX_WALLS = 200
MAX_AXES = 8  # of an array

Record: TypeAlias = dict[str, Any]

_GZIP = 31  # zlib's word for a gzip wrapper
_PIECE = 1 << 14  # bytes that zlib is given at once; it copies whatever it does not use
_BASE64 = (string.ascii_letters + string.digits + "+/").encode()


class Unpacked(NamedTuple):
    """A record, with its place in the file and its measures."""

    start: int  # byte
    record: Record
    end: int
    size: int  # bytes, unpacked
    values: int  # the most that it can hold


class CutError(InputError):
    """The file stops in the middle of a record."""


def pack(record: Record) -> bytes:
    return zlib.compress(json.dumps(record, separators=(",", ":")).encode() + b"\n", wbits=_GZIP)


def unpack(data: bytes, start: int, budget: Budget | None = None) -> Unpacked:
    """The record that starts at a byte. Without a budget, it must have been read before."""
    line, end = _inflate(data, start)
    containers = _count(line, b"[{")
    values = 1 + containers + _count(line, b",")  # at most: each follows a bracket or a comma
    if values > MAX_VALUES:
        raise TooLargeError(f"a record is over the limit of {MAX_VALUES:,} values")
    if budget:
        budget.spend_on_record(line, values, containers)
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise InputError("a record is not a JSON object")
    return Unpacked(start, record, end, len(line), values)


def records(data: bytes, budget: Budget | None = None) -> Iterator[Unpacked]:
    """Each record in turn."""
    budget = budget or Budget(len(data))
    start = 0
    while start < len(data):
        unpacked = unpack(data, start, budget)
        yield unpacked
        start = unpacked.end


def _inflate(data: bytes, start: int) -> tuple[bytearray, int]:
    """The line that starts at a byte, and the byte after it."""
    inflater = zlib.decompressobj(_GZIP)
    line = bytearray()
    end = start
    while not inflater.eof:
        if not (piece := data[end : end + _PIECE]):
            raise CutError("it is cut off")
        try:
            line += inflater.decompress(piece, MAX_RECORD + 1 - len(line))
        except zlib.error:
            raise InputError("a record fails its checksum") from None
        if len(line) > MAX_RECORD:
            raise TooLargeError(f"a record is over the limit of {MAX_RECORD / MEGABYTE:g} MB")
        end += len(piece) - len(inflater.unused_data)
    return line, end


def _count(line: bytearray, marks: bytes) -> int:
    """The same as ``line.count``, and several times as fast."""
    letters = np.frombuffer(line, np.uint8)
    return sum(int(np.count_nonzero(letters == mark)) for mark in marks)


def pack_array(array: NDArray[Any], kind: str) -> Record:
    """Numbers of a NumPy kind such as ``<f4``. Rows that change little make runs of zeros."""
    words = np.ascontiguousarray(array, kind).view(f"<u{kind[-1]}")
    changes = np.concatenate([words[:1], words[1:] ^ words[:-1]])
    planes = changes.reshape(-1, 1).view(np.uint8).T
    return {"shape": array.shape, "data": base64.b64encode(planes.tobytes()).decode()}


def packed_shape(packed: object, kind: str) -> tuple[int, ...]:
    """The shape of a packed array, once it is known that it will unpack."""
    match packed:
        case {"shape": [_, *_] as shape, "data": str(text)} if len(shape) <= MAX_AXES:
            if all(type(length) is int and 0 <= length <= MAX_RECORD for length in shape):
                size = math.prod(shape) * int(kind[-1])
                padding = "=" * (-size % 3)
                others = text.encode(errors="replace").translate(None, _BASE64)
                is_whole = len(text) == 4 * math.ceil(size / 3) and text.endswith(padding)
                if is_whole and others == padding.encode() and shape[0]:
                    return tuple(shape)
    raise InputError("not an array of numbers")


def unpack_array(packed: Any, kind: str) -> NDArray[Any]:
    shape = packed_shape(packed, kind)
    planes = np.frombuffer(base64.b64decode(packed["data"]), np.uint8)
    try:
        rows = planes.reshape(int(kind[-1]), math.prod(shape)).T.copy()
        changes = rows.view(f"<u{kind[-1]}").reshape(shape)
    except ValueError:  # an empty array, too long on its other axes
        raise InputError("not an array of numbers") from None
    return np.bitwise_xor.accumulate(changes).view(kind)
