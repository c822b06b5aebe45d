"""Whether some holds could bear a climber at rest. It knows grip, but not the joints' strength."""

from collections.abc import Sequence

import numpy as np

from climber.base.terms import Array
from climber.body.grip import Grip
from climber.control.whole_body.qp import UNBOUNDED, Program, begin, minimise

BORNE = 0.005  # left over at most, when the holds do bear it
TIE_BREAK = 1e-6  # picks the smallest of the forces that balance equally well
_WEIGHT = np.array([0, 0, -1.0, 0, 0, 0])


def unborne(centre: Array, points: Array, grips: Sequence[Grip], used: float) -> float:
    """The force or moment left over when each grip gives a share of itself, in body weights."""
    effects = np.hstack(
        [np.vstack([np.eye(3), np.cross(at - centre, np.eye(3)).T]) for at in points]
    )
    size, program = effects.shape[1], Program()
    begin(program, size)
    program.hessian[:size, :size] = effects.T @ effects + TIE_BREAK * np.eye(size)
    program.gradient[:size] = effects.T @ _WEIGHT
    for i, grip in enumerate(grips):
        own = slice(program.count, program.count + len(grip.limits))
        program.rows[own, :3], program.starts[own] = -grip.directions, 3 * i
        program.lower[own], program.upper[own] = -UNBOUNDED, used * grip.limits
        program.count = own.stop
    minimise(program)
    return float(np.abs(effects @ program.solution[:size] + _WEIGHT).max())
