"""Numeric code that Numba turns into machine code, which is kept between runs.

| mark | for | from Python |
|---|---|---|
| ``stage`` | a part of the tick. It takes records and numbers, and cannot allocate | compiled |
| ``formula`` | what stages and kernels call | runs as written |
| ``arithmetic`` | a small formula, inlined, whose sums may be reordered | runs as written |
| ``kernel`` | work on arrays of any size, outside the tick | compiled; loads Numba |
"""

from climber.base.compiled.formulas import inline, jitable, scratch
from climber.base.compiled.kernels import kernel
from climber.base.compiled.records import ANY, Struct, bools, floats, ints, pointer
from climber.base.compiled.stages import entry_point, prepare
from climber.base.compiled.store import compile_progress, on_compiling

__all__ = [
    "ANY",
    "Struct",
    "bools",
    "compile_progress",
    "entry_point",
    "floats",
    "inline",
    "ints",
    "jitable",
    "kernel",
    "on_compiling",
    "pointer",
    "prepare",
    "scratch",
]
