"""PLY files, text or binary. trimesh reads only those whose faces all have the same size."""

import struct
import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from climber.base.errors import InputError
from climber.base.terms import Indices
from climber.wall.rock.formats.polygons import triangulated
from climber.wall.rock.mesh import TriangleMesh

_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
# PLY's types, as the codes that both struct and NumPy use.
_TYPES = {
    **dict(zip(("char", "uchar", "short", "ushort", "int", "uint"), "bBhHiI", strict=True)),
    **dict(zip(("int8", "uint8", "int16", "uint16", "int32", "uint32"), "bBhHiI", strict=True)),
    **{"int64": "q", "uint64": "Q", "float16": "e"},
    **{"float": "f", "float32": "f", "double": "d", "float64": "d"},
}
_CORNER_LISTS = ("vertex_indices", "vertex_index")


class _Property(NamedTuple):
    name: str
    kind: str  # with its byte order
    count_kind: str  # empty unless it is a list


class _Element(NamedTuple):
    name: str
    rows: int
    properties: list[_Property]


class _Column(NamedTuple):
    """Where each row's values of one property begin, and how many it has."""

    kind: str
    starts: Indices
    sizes: Indices


def read_ply(data: bytes, most_rows: int) -> TriangleMesh:
    """The mesh in a PLY file, with its polygons cut into triangles.

    Raises ``InputError`` with the cause. A garbled file may raise any exception.
    """
    header, _, body = data.partition(b"end_header")
    elements, is_text = _elements(header.decode("ascii", "ignore"))  # comments are in any encoding
    # The header's line end is one byte or two, and a binary body may begin with either.
    body = body.lstrip(b" \t").removeprefix(b"\r\n" if b"\r\n" in header else body[:1])
    if is_text:
        body = _as_doubles(body)
    if any(each.name == "tristrips" and each.rows for each in elements):
        raise InputError("its faces are triangle strips; export it as triangles")
    found = {}
    start = 0
    for element in elements:
        if element.rows > most_rows:
            raise InputError(f"it has {element.rows:,} {element.name} rows, which is too many")
        found[element.name], start = _columns(body, start, element)
    if start < len(body) and body[start:].strip(b"\r\n\0"):
        raise InputError("not a valid PLY file: it has more data than its header lists")
    vertices = np.column_stack([_values(body, found["vertex"][axis]) for axis in "xyz"])
    vertices = vertices.astype(float)
    faces = found.get("face")
    if not faces:
        return TriangleMesh(vertices, np.zeros((0, 3), np.int64))
    column = faces[next((name for name in _CORNER_LISTS if name in faces), next(iter(faces)))]
    corners = _values(body, column).astype(np.int64)
    return TriangleMesh(vertices, triangulated(vertices, corners, column.sizes))


def _elements(header: str) -> tuple[list[_Element], bool]:
    """The elements that a header lists, and whether the body is text."""
    lines = [line.lower().split() for line in header.splitlines()]
    form = next(line[1] for line in lines if line[:1] == ["format"])

    def kind(name: str) -> str:
        return _ORDERS[form] + ("d" if form == "ascii" else _TYPES[name])

    elements = []
    for line in lines:
        match line:
            case ["element", name, rows] if rows.isdigit():
                elements.append(_Element(name, int(rows), []))
            case ["property", "list", count_kind, item_kind, name]:
                elements[-1].properties.append(_Property(name, kind(item_kind), kind(count_kind)))
            case ["property", item_kind, name]:
                elements[-1].properties.append(_Property(name, kind(item_kind), ""))
            case ["element" | "property", *_]:
                raise ValueError(line)
    return elements, form == "ascii"


def _as_doubles(text: bytes) -> bytes:
    """Convert a text body to a binary one in which every number is a double."""
    with warnings.catch_warnings(action="error"):  # older NumPy only warns of a word
        return np.fromstring(text.rstrip(b"\x1a"), sep=" ").tobytes()


def _columns(body: bytes, start: int, element: _Element) -> tuple[dict[str, _Column], int]:
    """An element's columns, and the byte after it."""
    if not element.rows:
        empty = np.zeros(0, np.int64)
        return {each.name: _Column(each.kind, empty, empty) for each in element.properties}, start
    # Rows are usually all laid out like the first, and then need not be walked one by one.
    first, after_first = _walk(body, start, element, 1)
    stride = after_first - start
    end = start + stride * element.rows
    if end > len(body) or not all(
        _counts_match(body, each, first[each.name], stride, element.rows)
        for each in element.properties
    ):
        if not any(each.count_kind for each in element.properties):
            raise _cut_short(element, (len(body) - start) // stride)
        return _walk(body, start, element, element.rows)
    steps = stride * np.arange(element.rows)
    return {
        name: _Column(kind, starts + steps, np.broadcast_to(sizes, steps.shape))
        for name, (kind, starts, sizes) in first.items()
    }, end


def _counts_match(body: bytes, each: _Property, first: _Column, stride: int, rows: int) -> bool:
    """Whether a list property has the same length in every row as in the first."""
    if not each.count_kind:
        return True
    offset = int(first.starts[0]) - struct.calcsize(each.count_kind)
    counts = np.ndarray((rows,), each.count_kind, body, offset, (stride,))
    return bool((counts == first.sizes[0]).all())


def _walk(body: bytes, at: int, element: _Element, rows: int) -> tuple[dict[str, _Column], int]:
    """Step through some rows from byte ``at``. Returns their columns, and the byte after them."""
    steps = [
        (struct.Struct(each.count_kind) if each.count_kind else None, struct.calcsize(each.kind))
        for each in element.properties
    ]
    places = np.zeros((rows * len(steps), 2), np.int64)
    index = 0
    for row in range(rows):
        for count, width in steps:
            size = 1
            if count:
                if at + count.size > len(body):
                    raise _cut_short(element, row)
                size = int(count.unpack_from(body, at)[0])
                at += count.size
            if size < 0:
                raise ValueError(size)
            places[index] = at, size
            index += 1
            at += size * width
        if at > len(body):
            raise _cut_short(element, row)
    return {
        each.name: _Column(each.kind, *places[number :: len(steps)].T)
        for number, each in enumerate(element.properties)
    }, at


def _cut_short(element: _Element, rows: int) -> InputError:
    place = f"{rows:,} of {element.rows:,} {element.name} rows"
    return InputError(f"not a valid PLY file: it is cut short, at {place}")


def _values(body: bytes, column: _Column) -> NDArray[Any]:
    """All of a column's values, one row after another."""
    width = struct.calcsize(column.kind)
    at_each_byte = np.ndarray((max(len(body) - width + 1, 0),), column.kind, body, strides=(1,))
    firsts = np.cumsum(column.sizes) - column.sizes
    offsets = np.repeat(column.starts - width * firsts, column.sizes)
    values: NDArray[Any] = at_each_byte[offsets + width * np.arange(len(offsets))]
    return values
