"""Whether some holds could bear a climber at rest."""

from collections.abc import Sequence

import numpy as np

from climber.body.grip import Grip
from climber.control.quadratic import UNBOUNDED, Program, minimise
from climber.terms import Array

TIE_BREAK = 1e-6  # picks the smallest of the forces that balance equally well


def unborne(
    weight: Array, centre: Array, points: Array, grips: Sequence[Grip], used: float
) -> Array:
    """The force and moment left over, in body weights, when each grip gives a share of itself."""
    if not grips:
        return np.concatenate([weight, np.zeros(3)])
    effects = np.hstack(
        [np.vstack([np.eye(3), np.cross(at - centre, np.eye(3)).T]) for at in points]
    )
    load = np.concatenate([weight, np.zeros(3)])
    faces = len(grips[0].limits)
    rows = np.zeros((faces * len(grips), 3 * len(grips)))
    for i, grip in enumerate(grips):
        rows[faces * i : faces * (i + 1), 3 * i : 3 * (i + 1)] = -grip.directions
    upper = used * np.concatenate([grip.limits for grip in grips])
    hessian = effects.T @ effects + TIE_BREAK * np.eye(effects.shape[1])
    forces = minimise(
        Program(hessian, effects.T @ load, rows, upper, np.full(len(upper), -UNBOUNDED))
    )
    return np.asarray(effects @ forces + load)
