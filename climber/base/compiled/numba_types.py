"""Extends Numba with structs, their sizes, scratch space and jitable functions."""

import math
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_global
from numba.np.arrayobj import populate_array

from climber.base.compiled.cache import Locator, cached_dispatcher
from climber.base.compiled.jitables import JITABLES, Jitable, Source, scratch
from climber.base.compiled.linking import CalleePipeline
from climber.base.compiled.sizes import Sizes
from climber.base.compiled.structs import ANY, WORD, Field, Layout, Struct, layout_of

# With no runtime there is no counting of references, and to allocate is an error.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
REORDERING = {"reassoc", "contract", "nsz"}

_ELEMENTS = {"float64": types.float64, "int64": types.int64, "bool": types.boolean}
_NUMBERS = {None: types.void, bool: types.boolean, int: types.int64, float: types.float64}
_INT = ir.IntType(64)
_dispatchers: dict[object, object] = {}  # Numba holds them only weakly


class StructType(types.Type):
    def __init__(self, kind: type[Struct], sizes: Sizes | None) -> None:
        self.kind: type = kind
        self.sizes = sizes if kind.is_sized else None
        super().__init__(self.layout.address_name)

    @property
    def layout(self) -> Layout:
        return layout_of(self.kind, self.sizes)

    def type_of(self, field: Field) -> Any:
        if field.is_struct:
            return StructType(field.kind, self.sizes)
        element = _ELEMENTS[field.kind]
        return types.Array(element, len(field.shape), "C") if field.shape else element


class SizesType(types.Dummy):
    """A struct's ``sizes``. Its attributes are literals, so they can size scratch space."""

    def __init__(self, sizes: Sizes) -> None:
        self.sizes = sizes
        super().__init__(f"Sizes{tuple(sizes)}")


def compile_entry_point(source: Source, sizes: Sizes | None, locator: Locator) -> Any:
    """Its machine code, to be called from Python, from the cache if it is there."""
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return source
    register_jitables()
    *given, result = (
        _NUMBERS[kind] if kind in _NUMBERS else StructType(kind, sizes)
        for kind in source.__annotations__.values()
    )
    _dispatchers[source, sizes] = dispatcher = cached_dispatcher(source, locator, **OPTIONS)
    return dispatcher.compile(result(*given))


def register_jitables(on_use: Callable[[Source], None] = lambda _: None) -> None:
    """Make known those marked so far. ``on_use`` is told of each as it is compiled."""
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return
    for seen, marked in list(JITABLES.items()):
        if seen not in _dispatchers:
            _dispatchers[seen] = dispatcher = _dispatcher(marked, on_use)
            infer_global(seen, types.Dispatcher(dispatcher))


def _dispatcher(marked: Jitable, on_use: Callable[[Source], None]) -> Any:
    options: Any = OPTIONS | {"_nrt": marked.allocates, "no_cpython_wrapper": True}
    options |= {"forceinline": marked.inlined, "fastmath": marked.inlined and REORDERING}
    dispatcher: Any = numba.njit(pipeline_class=CalleePipeline, **options)(marked.source)
    resolve = dispatcher.get_call_template

    def resolve_once(given: Any, named: Any) -> Any:
        """Or it would be compiled again for each constant that it is called with."""
        found = resolve(tuple(map(types.unliteral, given)), named)
        on_use(marked.source)
        return found

    dispatcher.get_call_template = resolve_once
    return dispatcher


extending.register_model(StructType)(extending.models.OpaqueModel)
extending.register_model(SizesType)(extending.models.OpaqueModel)


@extending.unbox(StructType)
def _unbox(kind: StructType, struct: Any, c: Any) -> Any:
    """Any other object lacks this attribute, and so is refused."""
    address = cgutils.alloca_once_value(c.builder, cgutils.voidptr_t(None))
    number = c.pyapi.object_getattr_string(struct, kind.layout.address_name)
    missing = cgutils.is_null(c.builder, number)
    with c.builder.if_then(c.builder.not_(missing), likely=True):
        c.builder.store(c.pyapi.long_as_voidptr(number), address)
        c.pyapi.decref(number)
    return extending.NativeValue(c.builder.load(address), is_error=missing)


@extending.infer_getattr
class _Fields(AttributeTemplate):
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        if name == "sizes" and struct.sizes:
            return SizesType(struct.sizes)
        field = struct.layout.fields.get(name)
        return field and struct.type_of(field)


@extending.infer_getattr
class _Lengths(AttributeTemplate):
    key = SizesType

    def generic_resolve(self, kind: SizesType, name: str) -> Any:
        return types.literal(getattr(kind.sizes, name)) if name in Sizes._fields else None


@extending.lower_getattr_generic(SizesType)
def _get_length(context: Any, builder: Any, kind: SizesType, _: Any, name: str) -> Any:
    return _INT(getattr(kind.sizes, name))


def _at(builder: Any, address: Any, offset: int, element: Any) -> Any:
    start = builder.gep(address, [_INT(offset)], inbounds=True)
    return builder.bitcast(start, element.as_pointer())


def _view(
    context: Any, builder: Any, kind: Any, data: Any, rows: Any, rest: tuple[int, ...]
) -> Any:
    size = 1 if kind.dtype == types.boolean else WORD
    strides = [_INT(size * math.prod(rest[i:])) for i in range(len(rest) + 1)]
    array = context.make_array(kind)(context, builder)
    populate_array(array, data, [rows, *map(_INT, rest)], strides, _INT(size), None)
    return array._getvalue()


@extending.lower_getattr_generic(StructType)
def _get(context: Any, builder: Any, struct: StructType, address: Any, name: str) -> Any:
    if name == "sizes":
        return context.get_dummy_value()
    field = struct.layout.fields[name]
    kind = struct.type_of(field)
    element = context.get_data_type(kind.dtype if field.shape else kind)
    if ANY in field.shape:
        data = builder.load(_at(builder, address, field.offset, element.as_pointer()))
        rows = builder.load(_at(builder, address, field.offset + WORD, _INT))
        return _view(context, builder, kind, data, rows, field.shape[1:])
    data = _at(builder, address, field.offset, element)
    if field.shape:
        return _view(context, builder, kind, data, _INT(field.shape[0]), field.shape[1:])
    return context.unpack_value(builder, kind, data)


@extending.lower_setattr_generic(StructType)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    struct, given = signature.args
    address, value = arguments
    field = struct.layout.fields[name]
    if field.shape or field.is_struct:
        raise TypeError(f"compiled code cannot assign to {name}")
    kind = struct.type_of(field)
    place = _at(builder, address, field.offset, context.get_data_type(kind))
    context.pack_value(builder, kind, context.cast(builder, value, given, kind), place)


@extending.type_callable(scratch)
def _type_scratch(_: Any) -> Any:
    def typer(rows: Any, columns: Any = None) -> Any:
        lengths = [length for length in (rows, columns) if length is not None]
        if all(isinstance(length, types.IntegerLiteral) for length in lengths):
            return types.Array(types.float64, len(lengths), "C")
        return None

    return typer


@extending.lower_builtin(scratch, types.VarArg(types.Any))
def _scratch(context: Any, builder: Any, signature: Any, _: Any) -> Any:
    shape = tuple(length.literal_value for length in signature.args)
    block = cgutils.alloca_once(builder, ir.ArrayType(ir.DoubleType(), math.prod(shape)))
    block.align = 4 * WORD
    data = builder.bitcast(block, ir.DoubleType().as_pointer())
    cgutils.memset(builder, data, _INT(WORD * math.prod(shape)), 0)
    return _view(context, builder, signature.return_type, data, _INT(shape[0]), shape[1:])
