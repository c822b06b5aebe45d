"""The lab: comparisons, sweeps and laws and models of your own."""

from typing import TYPE_CHECKING

from climber.base.lazy import LazyExports

if TYPE_CHECKING:
    from climber.base.terms import TICK
    from climber.body.grip_model import Contact
    from climber.energy.laws import FALL, Drive, Keyjoints
    from climber.lab.comparison.comparing import compare
    from climber.lab.sweeps.bisection import Bisect
    from climber.lab.sweeps.sweeping import sweep
    from climber.lab.user_code.files import load_laws
    from climber.lab.user_code.laws import law
    from climber.lab.user_code.models import fatigue_model, grip_model
    from climber.sim.fatigue_model import Muscles

__all__ = [
    "FALL",
    "TICK",
    "Bisect",
    "Contact",
    "Drive",
    "Keyjoints",
    "Muscles",
    "compare",
    "fatigue_model",
    "grip_model",
    "law",
    "load_laws",
    "sweep",
]

# Each is loaded when first used: the compiler and the plots take a second.
_MODULES = {
    "FALL": "energy.laws",
    "TICK": "base.terms",
    "Bisect": "lab.sweeps.bisection",
    "Contact": "body.grip_model",
    "Drive": "energy.laws",
    "Keyjoints": "energy.laws",
    "Muscles": "sim.fatigue_model",
    "compare": "lab.comparison.comparing",
    "fatigue_model": "lab.user_code.models",
    "grip_model": "lab.user_code.models",
    "law": "lab.user_code.laws",
    "load_laws": "lab.user_code.files",
    "sweep": "lab.sweeps.sweeping",
}
_exports = LazyExports(globals(), _MODULES)
__getattr__ = _exports.get
__dir__ = _exports.names
