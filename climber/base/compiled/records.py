"""Fixed blocks of numbers that Python and compiled code share.

Unpacking a tuple of arrays takes longer than most stages run. A record is passed as one address,
and the shapes of its arrays are known to the compiler.
"""

import ctypes
import math
import struct
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

ANY = -1  # as the first size of an array: as many rows as it is given
WORD = 8  # bytes, to which every field is aligned
_CODES = {"float64": "d", "int64": "q", "bool": "?"}
_OWN = ("_memory", "_address", "_as_parameter_")


class Field(NamedTuple):
    kind: Any  # a dtype's name, or the class of a linked record
    shape: tuple[int, ...] = ()
    offset: int = 0

    @property
    def linked(self) -> bool:
        return self.kind not in _CODES

    @property
    def is_pointer(self) -> bool:
        return self.linked or ANY in self.shape

    @property
    def size(self) -> int:
        if ANY in self.shape:
            return 2 * WORD  # where its rows are, and how many
        return math.prod(self.shape) * (1 if self.kind == "bool" else WORD)


def floats(*shape: int) -> Any:
    """Declare an array of floats, or with no shape a single one."""
    return Field("float64", shape)


def ints(*shape: int) -> Any:
    return Field("int64", shape)


def bools(*shape: int) -> Any:
    return Field("bool", shape)


def pointer(kind: type["Struct"]) -> Any:
    """Declare another record, which may be shared. It starts as a blank one."""
    return Field(kind)


class Struct:
    """Its fields start at zero. To assign to an array is to copy into it.

    A subclass may have methods and ordinary attributes too, which compiled code does not see.
    """

    layout: ClassVar[dict[str, Field]]
    pointer: ClassVar[Any]  # a type of its own, so that a stage refuses any other record
    _setters: ClassVar[dict[str, Callable[[Any, Any], None]]]
    _size: ClassVar[int]
    _numbers_start: ClassVar[int]
    _memory: bytearray
    _address: int

    def __init_subclass__(cls) -> None:
        cls.layout, cls._setters, cls._size = {}, {}, 0
        cls._numbers_start = 0
        fields = [item for item in vars(cls).items() if isinstance(item[1], Field)]
        for name, declared in sorted(fields, key=lambda item: not item[1].is_pointer):
            if True:
                cls._numbers_start += declared.size * declared.is_pointer
                cls.layout[name] = field = declared._replace(offset=cls._size)
                cls._size += field.size + -field.size % WORD
                cls._setters[name] = _setter(name, field)
                delattr(cls, name)
                if not field.linked and not field.shape:
                    setattr(cls, name, _number(field))
        cls.pointer = ctypes.POINTER(type(cls.__name__, (ctypes.Structure,), {}))

    def __new__(cls, *_: object, **__: object) -> Self:
        self, memory = super().__new__(cls), bytearray(cls._size)
        own, address = vars(self), np.frombuffer(memory, np.uint8).ctypes.data
        own.update(zip(_OWN, (memory, address, ctypes.cast(address, cls.pointer)), strict=True))
        for name, field in cls.layout.items():
            if field.linked:
                setattr(self, name, field.kind.__new__(field.kind))
            elif ANY in field.shape:
                own[name] = np.zeros((0, *field.shape[1:]), field.kind)
            elif field.shape:
                own[name] = np.ndarray(field.shape, field.kind, memory, field.offset)
        return self

    def __init__(self, **values: object) -> None:
        self.__setstate__(values)

    def __setattr__(self, name: str, value: Any) -> None:
        if setter := self._setters.get(name):
            setter(self, value)
        else:
            super().__setattr__(name, value)

    def __getstate__(self) -> dict[str, object]:
        plain = {name: value for name, value in vars(self).items() if name not in _OWN}
        return plain | {name: getattr(self, name) for name in self.layout}

    def __setstate__(self, values: dict[str, object]) -> None:
        for name, value in values.items():
            setattr(self, name, value)

    def copy_numbers(self) -> bytes:
        """A copy of every field but the pointers and the arrays of any length."""
        return bytes(self._memory[self._numbers_start :])

    def set_numbers(self, saved: bytes) -> None:
        self._memory[self._numbers_start :] = saved

    def writer(self, name: str, count: int) -> Callable[..., None]:
        """The quickest way to copy so many floats in, from the start of a field onward."""
        return partial(struct.Struct(f"{count}d").pack_into, self._memory, self.layout[name].offset)

    def copier(self) -> Callable[[], Iterator[tuple[str, Any]]]:
        """The quickest way to make read-only copies of all fields, which must be of fixed sizes."""
        names, fields, memory = list(self.layout), self.layout.values(), self._memory
        formats, offsets = [(f.kind, f.shape) for f in fields], [f.offset for f in fields]
        kind = np.dtype({"names": names, "formats": formats, "offsets": offsets})
        return lambda: zip(names, np.frombuffer(bytes(memory), kind).item(), strict=True)


def _number(field: Field) -> property:
    unpack, offset = struct.Struct(_CODES[field.kind]).unpack_from, field.offset
    return property(lambda self: unpack(self._memory, offset)[0])


def _setter(name: str, field: Field) -> Callable[[Struct, Any], None]:
    pack, offset = struct.Struct(_CODES.get(field.kind, "P")).pack_into, field.offset

    def set_number(record: Struct, value: float) -> None:
        pack(record._memory, offset, value)

    def set_array(record: Struct, value: Any) -> None:
        record.__dict__[name][...] = value

    def set_rows(record: Struct, value: Any) -> None:
        rows = np.array(value, field.kind, order="C").reshape(field.shape)
        record.__dict__[name] = rows
        struct.pack_into("Pq", record._memory, offset, rows.ctypes.data, len(rows))

    def set_link(record: Struct, value: Struct) -> None:
        if type(value) is not field.kind:
            raise TypeError(f"{name} must be a {field.kind.__name__}")
        record.__dict__[name] = value
        pack(record._memory, offset, value._address)

    if field.linked:
        return set_link
    return set_rows if ANY in field.shape else set_array if field.shape else set_number
