"""Compiles each module's stages to one file of machine code. It runs as a process of its own."""

import gc
import importlib
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding, ir
from numba.core import codegen, cpu

from climber.base.compiled.fingerprint import Source, called
from climber.base.compiled.lowering import OPTIONS, RecordType, teach_formulas
from climber.base.compiled.processor import target_machine
from climber.base.compiled.stages import STAGES, Stage, file_name
from climber.base.compiled.store import sealed
from climber.base.files.writing import write_atomically

OPTIMISING = 0.3  # the time to optimise a formula in one module, over that for Numba to read it
KNOWN_INSIDE = ("0.68.",)  # the releases of Numba whose private parts may be touched
GARBAGE = 1_000_000  # new objects between collections. Numba makes so many that it adds up.

_NUMBERS = {None: numba.void, bool: numba.uint8, int: numba.int64, float: numba.float64}


class _Tally:
    """Prints the share of the work that is done. A formula's work goes with its length."""

    def __init__(self, modules: list[str]) -> None:
        self._uses = {name: called(each.source for each in STAGES[name]) for name in modules}
        self._unread = {source for sources in self._uses.values() for source in sources}
        self._done = 0.0
        self._whole = _length(*self._unread) + sum(map(self._optimising, modules))

    def read(self, source: Source) -> None:
        if source in self._unread:
            self._unread.remove(source)
            self._add(_length(source))

    def optimised(self, module: str) -> None:
        self._add(self._optimising(module))

    def _optimising(self, module: str) -> float:
        return OPTIMISING * _length(*self._uses[module])

    def _add(self, work: float) -> None:
        self._done += work
        print("done", self._done / self._whole, flush=True)


def _length(*sources: Source) -> int:
    return sum(len(source.__code__.co_code) for source in sources)


def build(modules: list[str], folder: str) -> None:
    _skip_numbas_machine_code()
    gc.set_threshold(GARBAGE)
    for module in modules:
        importlib.import_module(module)
    tally, machine = _Tally(modules), target_machine()
    teach_formulas(tally.read)
    for module in modules:
        whole = binding.parse_assembly("")
        whole.triple, whole.data_layout = machine.triple, str(machine.target_data)
        for each in STAGES[module]:
            for part in _translated(each):
                whole.link_in(part)
            tally.read(each.source)
        _optimise(whole, {each.symbol for each in STAGES[module]}, machine)
        write_atomically(Path(folder, file_name(module)), sealed(machine.emit_object(whole)))
        tally.optimised(module)


def _skip_numbas_machine_code() -> None:
    """Numba readies every formula to be run in this process, which is a fifth of the whole wait."""
    if numba.__version__.startswith(KNOWN_INSIDE):
        library: Any = codegen.CPUCodeLibrary
        context: Any = cpu.CPUContext
        library._finalize_final_module = lambda self: setattr(self, "_finalized", True)
        context.get_executable = _no_executable


def _no_executable(_: object, library: Any, *__: object) -> object:
    library.finalize()
    return [].copy  # any built-in function will do that is a new one


def _translated(stage: Stage) -> list[Any]:
    """Its code in Numba's own convention, and a C function that calls that."""
    *given, result = (
        _NUMBERS[kind] if kind in _NUMBERS else RecordType(kind)
        for kind in stage.source.__annotations__.values()
    )
    translate: Any = numba.njit
    function = translate(result(*given), **OPTIONS)(stage.source)
    compiled, module = function.overloads[tuple(given)], ir.Module()
    context = compiled.target_context
    kind = ir.FunctionType(context.get_value_type(result), map(context.get_value_type, given))
    entry = ir.Function(module, kind, stage.symbol)
    builder = ir.IRBuilder(entry.append_basic_block())
    inner = context.declare_function(module, compiled.fndesc)
    status, value = context.call_conv.call_function(builder, inner, result, given, entry.args)
    with builder.if_then(status.is_error, likely=False):  # an index past a tuple's end: a bug
        builder.call(ir.Function(module, ir.FunctionType(ir.VoidType(), ()), "llvm.trap"), ())
    builder.ret(value)
    return [binding.parse_assembly(text) for text in (compiled.library.get_llvm_str(), str(module))]


def _optimise(module: Any, entries: set[str], machine: Any) -> None:
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in entries:
            value.linkage = binding.Linkage.internal
    tuning = binding.create_pipeline_tuning_options(3)
    tuning.loop_vectorization = tuning.slp_vectorization = True
    passes = binding.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    needs = [
        f.name
        for f in module.functions
        if f.is_declaration and f.name.startswith(("numba_", "NRT_", "Py", "_Z"))
    ]
    if needs:
        raise TypeError(f"one of {sorted(entries)} needs {needs}, which only Numba could supply")
