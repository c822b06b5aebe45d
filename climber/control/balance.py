"""Whether some holds could bear a climber at rest. It knows grip, but not the joints' strength."""

from collections.abc import Sequence

import numpy as np

from climber.base.compiled import Sizes
from climber.base.terms import Array
from climber.body.grip import Grip
from climber.control.whole_body.qp import UNBOUNDED, QuadraticProgram, reset_qp, solve_qp

BALANCED = 0.005  # left over at most, when the holds do bear it
TIE_BREAK = 1e-6  # picks the smallest of the forces that balance equally well
_WEIGHT = np.array([0, 0, -1.0, 0, 0, 0])


def unbalanced_load(
    sizes: Sizes, centre: Array, points: Array, grips: Sequence[Grip], used: float
) -> float:
    """The force or moment left over when each grip gives a share of itself, in body weights."""
    unit_forces = [
        ((1, 0, 0, 0, z, -y), (0, 1, 0, -z, 0, x), (0, 0, 1, y, -x, 0))
        for x, y, z in (points - centre).tolist()
    ]
    effects = np.reshape(unit_forces, (-1, 6)).T  # the force and the moment of each
    size = effects.shape[1]
    qp = QuadraticProgram(sizes)
    reset_qp(qp, size)
    qp.hessian[:size, :size] = effects.T @ effects + TIE_BREAK * np.eye(size)
    qp.gradient[:size] = effects.T @ _WEIGHT
    for i, grip in enumerate(grips):
        own = slice(qp.count, qp.count + len(grip.limits))
        qp.rows[own, :3] = -grip.directions
        qp.starts[own] = 3 * i
        qp.lower[own] = -UNBOUNDED
        qp.upper[own] = used * grip.limits
        qp.count = own.stop
    solve_qp(qp)
    return float(np.abs(effects @ qp.solution[:size] + _WEIGHT).max())
