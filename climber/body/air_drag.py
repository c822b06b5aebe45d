"""The air's force on each part of the body."""

import math

from climber.base.algebra import add, add_scaled, cross, dot, norm, row, slice3, sub, times, unit
from climber.base.compiled import Struct, entry_point, floats, pointer, scratch
from climber.base.terms import Array
from climber.body.dynamics import BodyState, add_force, link_velocities
from climber.body.model import BodyModel

AIR_DENSITY = 1.2  # kg/m³
CYLINDER_DRAG = 1.1  # the coefficient of a capsule's middle, for the flow across it
SPHERE_DRAG = 0.9  # and of its ends, which are blunt and clothed.
# No part shelters another, and nor does the wall.


class AirDrag(Struct):
    model: BodyModel = pointer(BodyModel)
    air: Array = floats(3)  # m/s
    force: Array = floats("dofs")

    def __init__(self, model: BodyModel) -> None:
        self.model = model

    def force_on(self, body: BodyState, air: Array) -> Array:
        """The generalised force of air at a velocity. Its first three numbers are the net drag."""
        self.air[:] = air
        _compute_drag(self, body)
        return self.force.copy()


@entry_point
def _compute_drag(drag: AirDrag, body: BodyState) -> None:
    model = drag.model
    linear = scratch(drag.sizes.links, 3)
    spins = scratch(drag.sizes.links, 3)
    link_velocities(model, body, linear, spins)
    air = slice3(drag.air, 0)
    total = drag.force
    total[:] = 0.0
    for shape in range(len(model.shape_links)):
        link = model.shape_links[shape]
        radius = model.shape_radii[shape]
        first, second = row(body.shape_ends, 2 * shape), row(body.shape_ends, 2 * shape + 1)
        middle = times(add(first, second), 0.5)
        axis = unit(sub(second, first))
        lever = sub(middle, row(body.centres, link))
        flow = sub(air, add(row(linear, link), cross(row(spins, link), lever)))
        across = add_scaled(flow, axis, -dot(flow, axis))
        force = times(flow, SPHERE_DRAG * math.pi * radius**2 * norm(flow))
        side = 2 * radius * norm(sub(second, first))
        force = add_scaled(force, across, CYLINDER_DRAG * side * norm(across))
        add_force(model, body, link, middle, times(force, AIR_DENSITY / 2), total)
