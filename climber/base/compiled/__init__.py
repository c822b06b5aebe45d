"""Numeric code that Numba compiles to machine code, and keeps in its cache between runs.

| decorator | for | called from Python |
|---|---|---|
| ``entry_point`` | a part of the tick, on structs and numbers. It cannot allocate | compiled |
| ``jitable`` | a function that compiled code calls | runs as written |
| ``inline`` | a small one, whose sums may be reordered | runs as written |
| ``kernel`` | work on arrays of any size, outside the tick | compiled |

Numba is imported when compiled code is first needed, and not by these decorators.
"""

from climber.base.compiled.building import compile_progress, on_compiling
from climber.base.compiled.entry_points import entry_point, prepare
from climber.base.compiled.jitables import inline, jitable, scratch
from climber.base.compiled.kernels import kernel
from climber.base.compiled.sizes import Sizes
from climber.base.compiled.structs import ANY, Struct, bools, floats, ints, pointer

__all__ = [
    "ANY",
    "Sizes",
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
