"""Teaches Numba about records, scratch space and formulas."""

import math
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, njit, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_global
from numba.np.arrayobj import populate_array

from climber.base.compiled.formulas import FORMULAS, Formula, scratch
from climber.base.compiled.records import ANY, WORD, Field, Struct

# With no runtime there is no counting of references, and to allocate is an error.
OPTIONS = {"_nrt": False, "error_model": "numpy"}
OPTIONS |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
REORDERING = {"reassoc", "contract", "nsz"}

_NUMBERS = {"float64": types.float64, "int64": types.int64, "bool": types.boolean}
_WHOLE = ir.IntType(64)
_taught: dict[Callable[..., Any], object] = {}  # Numba holds them only weakly


class RecordType(types.Type):
    def __init__(self, record: type[Struct]) -> None:
        self.layout = record.layout
        super().__init__(f"{record.__module__}.{record.__name__}")


def teach_formulas(on_use: Callable[[Any], None] = lambda _: None) -> None:
    """Make known those marked so far. ``on_use`` hears of each as it is compiled."""
    for seen, marked in list(FORMULAS.items()):
        if seen not in _taught:
            _taught[seen] = compiler = _compiler(marked, on_use)
            infer_global(seen, types.Dispatcher(compiler))


def _compiler(marked: Formula, on_use: Callable[[Any], None]) -> Any:
    own: Any = {"forceinline": marked.inlined, "fastmath": marked.inlined and REORDERING}
    compiler: Any = njit(**OPTIONS, **own)(marked.source)
    resolve = compiler.get_call_template

    def resolve_once(given: Any, named: Any) -> Any:
        """Or it would be compiled again for each constant that it is called with."""
        found = resolve(tuple(map(types.unliteral, given)), named)
        on_use(marked.source)
        return found

    compiler.get_call_template = resolve_once
    return compiler


extending.register_model(RecordType)(extending.models.OpaqueModel)


def _type_of(field: Field) -> Any:
    if field.linked:
        return RecordType(field.kind)
    number = _NUMBERS[field.kind]
    return types.Array(number, len(field.shape), "C") if field.shape else number


@extending.infer_getattr
class _Fields(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        return _type_of(record.layout[name]) if name in record.layout else None


def _at(builder: Any, address: Any, offset: int, element: Any) -> Any:
    start = builder.gep(address, [_WHOLE(offset)], inbounds=True)
    return builder.bitcast(start, element.as_pointer())


def _view(
    context: Any, builder: Any, kind: Any, data: Any, rows: Any, rest: tuple[int, ...]
) -> Any:
    size = 1 if kind.dtype == types.boolean else WORD
    strides = [_WHOLE(size * math.prod(rest[i:])) for i in range(len(rest) + 1)]
    array = context.make_array(kind)(context, builder)
    populate_array(array, data, [rows, *map(_WHOLE, rest)], strides, _WHOLE(size), None)
    return array._getvalue()


@extending.lower_getattr_generic(RecordType)
def _get(context: Any, builder: Any, record: RecordType, address: Any, name: str) -> Any:
    field = record.layout[name]
    kind = _type_of(field)
    element = context.get_data_type(kind.dtype if field.shape else kind)
    if ANY in field.shape:
        data = builder.load(_at(builder, address, field.offset, element.as_pointer()))
        rows = builder.load(_at(builder, address, field.offset + WORD, _WHOLE))
        return _view(context, builder, kind, data, rows, field.shape[1:])
    data = _at(builder, address, field.offset, element)
    if field.shape:
        return _view(context, builder, kind, data, _WHOLE(field.shape[0]), field.shape[1:])
    return context.unpack_value(builder, kind, data)


@extending.lower_setattr_generic(RecordType)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (record, given), (address, value) = signature.args, arguments
    field = record.layout[name]
    if field.shape or field.linked:
        raise TypeError(f"compiled code cannot assign to {name}")
    kind = _type_of(field)
    place = _at(builder, address, field.offset, context.get_data_type(kind))
    context.pack_value(builder, kind, context.cast(builder, value, given, kind), place)


@extending.type_callable(scratch)
def _type_scratch(_: Any) -> Any:
    def typer(rows: Any, columns: Any = None) -> Any:
        sizes = [size for size in (rows, columns) if size is not None]
        if all(isinstance(size, types.IntegerLiteral) for size in sizes):
            return types.Array(types.float64, len(sizes), "C")
        return None

    return typer


@extending.lower_builtin(scratch, types.VarArg(types.Any))
def _scratch(context: Any, builder: Any, signature: Any, _: Any) -> Any:
    shape = tuple(size.literal_value for size in signature.args)
    block = cgutils.alloca_once(builder, ir.ArrayType(ir.DoubleType(), math.prod(shape)))
    block.align = 4 * WORD
    data = builder.bitcast(block, ir.DoubleType().as_pointer())
    cgutils.memset(builder, data, _WHOLE(WORD * math.prod(shape)), 0)
    return _view(context, builder, signature.return_type, data, _WHOLE(shape[0]), shape[1:])
