"""The air's force on each part of the body."""

import math

from climber.base.algebra import add, add_scaled, cross, dot, norm, row, slice3, sub, times, unit
from climber.base.compiled import Struct, entry_point, floats, scratch
from climber.base.terms import Array
from climber.body.dynamics import Posture, add_force, link_velocities
from climber.body.model import FREEDOMS, LINKS, Bones

AIR_DENSITY = 1.2  # kg/m³
CYLINDER_DRAG = 1.1  # the coefficient of a capsule's middle, for the flow across it
SPHERE_DRAG = 0.9  # and of its ends, which are blunt and clothed.
# No part shelters another, and nor does the wall.


class Draught(Struct):
    air: Array = floats(3)  # m/s
    force: Array = floats(FREEDOMS)  # generalised. Its first three numbers are the whole drag.


def drag(bones: Bones, body: Posture, draught: Draught, air: Array) -> Array:
    draught.air[:] = air
    _drag(bones, body, draught)
    return draught.force.copy()


@entry_point
def _drag(bones: Bones, body: Posture, draught: Draught) -> None:
    linear, spins = scratch(LINKS, 3), scratch(LINKS, 3)
    link_velocities(bones, body, linear, spins)
    air, total = slice3(draught.air, 0), draught.force
    total[:] = 0.0
    for shape in range(len(bones.shape_links)):
        link, radius = bones.shape_links[shape], bones.shape_radii[shape]
        first, second = row(body.shape_ends, 2 * shape), row(body.shape_ends, 2 * shape + 1)
        middle, axis = times(add(first, second), 0.5), unit(sub(second, first))
        lever = sub(middle, row(body.centres, link))
        flow = sub(air, add(row(linear, link), cross(row(spins, link), lever)))
        across = add_scaled(flow, axis, -dot(flow, axis))
        force = times(flow, SPHERE_DRAG * math.pi * radius**2 * norm(flow))
        side = 2 * radius * norm(sub(second, first))
        force = add_scaled(force, across, CYLINDER_DRAG * side * norm(across))
        add_force(bones, body, link, middle, times(force, AIR_DENSITY / 2), total)
