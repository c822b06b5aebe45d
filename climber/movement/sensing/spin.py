"""How fast the whole body is turning, whatever its limbs are doing."""

import numpy as np

from climber.base.compiled import Struct, entry_point, floats
from climber.base.terms import Array
from climber.body.dynamics import BodyState, mass_matrix
from climber.body.model import BodyModel


class MassMatrix(Struct):
    entries: Array = floats("dofs", "dofs")


def locked_spin(model: BodyModel, body: BodyState) -> Array:
    """The angular velocity of a rigid body with the same shape and the same momentum."""
    mass = MassMatrix(model.sizes)
    _fill_mass_matrix(model, body, mass)
    matrix = mass.entries
    return np.asarray(np.linalg.solve(matrix[:6, :6], matrix[:6] @ body.velocity)[3:])


@entry_point
def _fill_mass_matrix(model: BodyModel, body: BodyState, mass: MassMatrix) -> None:
    mass_matrix(model, body, mass.entries)
