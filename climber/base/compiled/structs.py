"""Fixed blocks of numbers that Python and compiled code share.

Unpacking a tuple of arrays takes longer than most entry points run. A struct is passed as one
address, and the shapes of its arrays are constants to the compiler.
"""

import math
import struct
import zlib
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from climber.base.compiled.sizes import Sizes

ANY = -1  # as the first length of an array: as many rows as it is given
WORD = 8  # bytes, to which every field is aligned
_CODES = {"float64": "d", "int64": "q", "bool": "?"}


class Field(NamedTuple):
    kind: Any  # a dtype's name, or the class of the struct that it points to
    shape: tuple[Any, ...] = ()  # as declared, a length may be the name of one of the Sizes
    offset: int = 0

    @property
    def is_struct(self) -> bool:
        return self.kind not in _CODES

    @property
    def is_pointer(self) -> bool:
        return self.is_struct or ANY in self.shape

    @property
    def bytes(self) -> int:
        if ANY in self.shape:
            return 2 * WORD  # where its rows are, and how many
        size: int = math.prod(self.shape) * (1 if self.kind == "bool" else WORD)
        return size + -size % WORD


def floats(*shape: int | str) -> Any:
    """Declare an array of floats, or with no shape a single one. A word names one of the Sizes."""
    return Field("float64", shape)


def ints(*shape: int | str) -> Any:
    return Field("int64", shape)


def bools(*shape: int | str) -> Any:
    return Field("bool", shape)


def pointer(kind: type["Struct"]) -> Any:
    """Declare another struct, which may be shared. It starts as a blank one."""
    return Field(kind)


class Layout(NamedTuple):
    """Where a struct's fields are in its memory, for one set of sizes."""

    fields: dict[str, Field]
    bytes: int
    numbers_start: int  # the pointers come before this offset
    address_name: str  # of the attribute with its address, which no other layout has


@cache
def layout_of(kind: Any, sizes: Sizes | None) -> Layout:
    """Of a struct's class. Pointers and single numbers come first, so their offsets never vary."""
    sizes = sizes if kind.is_sized else None
    fields = {}
    offset = numbers_start = 0
    for name, declared in kind.declared.items():
        shape = tuple(getattr(sizes, n) if isinstance(n, str) else n for n in declared.shape)
        fields[name] = field = Field(declared.kind, shape, offset)
        offset += field.bytes
        numbers_start = offset if field.is_pointer else numbers_start
    name = f"_{kind.__name__}_{zlib.crc32(f'{kind.__module__}{sizes}'.encode()):08x}"
    return Layout(fields, offset, numbers_start, name)


class Struct:
    """Its fields start at zero. To assign to an array is to copy into it.

    A subclass may have methods and ordinary attributes too, which compiled code does not see. One
    whose fields depend on the body takes its ``sizes`` from the first argument of its constructor
    that is a ``Sizes`` or such a struct.
    """

    declared: ClassVar[dict[str, Field]]
    is_sized: ClassVar[bool]
    _setters: ClassVar[dict[str, Callable[[Any, Any], None]]]
    sizes: Sizes
    _layout: Layout
    _memory: bytearray

    def __init_subclass__(cls) -> None:
        fields = [(name, field) for name, field in vars(cls).items() if isinstance(field, Field)]
        fields.sort(key=lambda item: (not item[1].is_pointer, bool(item[1].shape)))
        cls.declared = dict(fields)
        cls.is_sized = any(
            field.kind.is_sized if field.is_struct else str in map(type, field.shape)
            for field in cls.declared.values()
        )
        cls._setters = {}
        for name, field in layout_of.__wrapped__(cls, _NO_SIZES).fields.items():
            cls._setters[name] = _setter(name, field)
            delattr(cls, name)
            if not field.is_struct and not field.shape:
                setattr(cls, name, _number(field))

    def __new__(cls, *arguments: object, **named: object) -> Self:
        sizes = _sizes_among(cls, *arguments, *named.values()) if cls.is_sized else None
        kind: type = cls
        layout = layout_of(kind, sizes)
        self = super().__new__(cls)
        memory = bytearray(layout.bytes)
        own = vars(self)
        own.update(_layout=layout, _memory=memory, sizes=sizes)
        own[layout.address_name] = np.frombuffer(memory, np.uint8).ctypes.data
        for name, field in layout.fields.items():
            if field.is_struct:
                setattr(self, name, field.kind.__new__(field.kind, sizes))
            elif ANY in field.shape:
                own[name] = np.zeros((0, *field.shape[1:]), field.kind)
            elif field.shape:
                own[name] = np.ndarray(field.shape, field.kind, memory, field.offset)
        return self

    def __init__(self, sizes: Sizes | None = None, /, **values: object) -> None:
        self.__setstate__(values)

    def __setattr__(self, name: str, value: Any) -> None:
        if setter := self._setters.get(name):
            setter(self, value)
        else:
            super().__setattr__(name, value)

    def __getnewargs__(self) -> tuple[Sizes]:
        return (self.sizes,)

    def __getstate__(self) -> dict[str, object]:
        own = ("_layout", "_memory", "sizes", self._layout.address_name)
        plain = {name: value for name, value in vars(self).items() if name not in own}
        return plain | {name: getattr(self, name) for name in self.declared}

    def __setstate__(self, values: dict[str, object]) -> None:
        for name, value in values.items():
            setattr(self, name, value)

    def copy_numbers(self) -> bytes:
        """A copy of every field but the other structs and the arrays of any length."""
        return bytes(self._memory[self._layout.numbers_start :])

    def set_numbers(self, copy: bytes) -> None:
        self._memory[self._layout.numbers_start :] = copy

    def writer(self, name: str, count: int) -> Callable[..., None]:
        """The quickest way to copy so many floats in, from the start of an array onward."""
        offset = self._layout.fields[name].offset
        return partial(struct.Struct(f"{count}d").pack_into, self._memory, offset)

    def copier(self) -> Callable[[], Iterator[tuple[str, Any]]]:
        """The quickest way to make read-only copies of all fields. None may be a pointer."""
        names = list(self._layout.fields)
        formats = [(field.kind, field.shape) for field in self._layout.fields.values()]
        offsets = [field.offset for field in self._layout.fields.values()]
        memory = self._memory
        kind = np.dtype(
            {"names": names, "formats": formats, "offsets": offsets, "itemsize": len(memory)}
        )
        return lambda: zip(names, np.frombuffer(bytes(memory), kind).item(), strict=True)


_NO_SIZES = Sizes._make([0] * len(Sizes._fields))


def _sizes_among(kind: type[Struct], *arguments: object) -> Sizes:
    for each in arguments:
        if isinstance(each, Sizes):
            return each
        if isinstance(each, Struct) and each.is_sized:
            return each.sizes
    raise TypeError(f"a {kind.__name__} needs the sizes of a body")


def _number(field: Field) -> property:
    unpack = struct.Struct(_CODES[field.kind]).unpack_from
    offset = field.offset
    return property(lambda self: unpack(self._memory, offset)[0])


def _setter(name: str, field: Field) -> Callable[[Struct, Any], None]:
    pack = struct.Struct(_CODES.get(field.kind, "P")).pack_into
    offset = field.offset

    def set_number(owner: Struct, value: float) -> None:
        pack(owner._memory, offset, value)

    def set_array(owner: Struct, value: Any) -> None:
        owner.__dict__[name][...] = value

    def set_rows(owner: Struct, value: Any) -> None:
        rows = np.array(value, field.kind, order="C").reshape(owner._layout.fields[name].shape)
        owner.__dict__[name] = rows
        struct.pack_into("Pq", owner._memory, offset, rows.ctypes.data, len(rows))

    def set_struct(owner: Struct, value: Struct) -> None:
        address = getattr(value, layout_of(field.kind, owner.sizes).address_name, None)
        if address is None:
            raise TypeError(f"{name} must be a {field.kind.__name__} of the same sizes")
        owner.__dict__[name] = value
        pack(owner._memory, offset, address)

    if field.is_struct:
        return set_struct
    return set_rows if ANY in field.shape else set_array if field.shape else set_number
