"""The lab: comparisons, sweeps and drive laws of your own."""

from typing import TYPE_CHECKING

from climber.base.lazy import LazyExports

if TYPE_CHECKING:
    from climber.base.terms import TICK
    from climber.energy.laws import FALL, Drive, Keyjoints
    from climber.lab.comparison.comparing import compare
    from climber.lab.sweeps.bisection import Bisect
    from climber.lab.sweeps.sweeping import sweep
    from climber.lab.user_laws import law, load_laws

__all__ = ["FALL", "TICK", "Bisect", "Drive", "Keyjoints", "compare", "law", "load_laws", "sweep"]

# Each is loaded when first used: the compiler and the plots take a second.
_MODULES = {
    "FALL": "energy.laws",
    "TICK": "base.terms",
    "Bisect": "lab.sweeps.bisection",
    "Drive": "energy.laws",
    "Keyjoints": "energy.laws",
    "compare": "lab.comparison.comparing",
    "law": "lab.user_laws",
    "load_laws": "lab.user_laws",
    "sweep": "lab.sweeps.sweeping",
}
_exports = LazyExports(globals(), _MODULES)
__getattr__ = _exports.get
__dir__ = _exports.names
