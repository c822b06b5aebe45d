"""Solves the controller's small quadratic programs."""

from typing import NamedTuple

import daqp
import numpy as np

from climber.terms import Array

UNBOUNDED = 1e30


class Program(NamedTuple):
    """Minimise ½ xᵀ H x + gᵀ x. The first bounds are on x itself, the rest on ``rows @ x``.

    Every program here admits doing nothing, which is also what comes of a failure to solve it.
    """

    hessian: Array
    gradient: Array
    rows: Array
    upper: Array
    lower: Array


def minimise(program: Program) -> Array:
    if len(program.gradient):
        solution, _, status, _ = daqp.solve(*program)
        if status > 0:
            return np.asarray(solution)
    return np.zeros(len(program.gradient))
