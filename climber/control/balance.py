"""Whether some holds could bear a climber at rest. It knows grip, but not the joints' strength."""

from collections.abc import Sequence

import numpy as np

from climber.body.grip import Grip
from climber.control.quadratic import UNBOUNDED, Program, minimise
from climber.terms import Array

BORNE = 0.005  # left over at most, when the holds do bear it
TIE_BREAK = 1e-6  # picks the smallest of the forces that balance equally well
_WEIGHT = np.array([0, 0, -1.0, 0, 0, 0])


def unborne(centre: Array, points: Array, grips: Sequence[Grip], used: float) -> float:
    """The force or moment left over when each grip gives a share of itself, in body weights."""
    effects = np.hstack(
        [np.vstack([np.eye(3), np.cross(at - centre, np.eye(3)).T]) for at in points]
    )
    faces = len(grips[0].limits)
    rows = np.zeros((faces * len(grips), 3 * len(grips)))
    for i, grip in enumerate(grips):
        rows[faces * i : faces * (i + 1), 3 * i : 3 * (i + 1)] = -grip.directions
    upper = used * np.concatenate([grip.limits for grip in grips])
    hessian = effects.T @ effects + TIE_BREAK * np.eye(effects.shape[1])
    program = Program(hessian, effects.T @ _WEIGHT, rows, upper, np.full(len(upper), -UNBOUNDED))
    return float(np.abs(effects @ minimise(program) + _WEIGHT).max())
