"""Stands the climber at a wall's spawn."""

import math

import numpy as np

from climber.base.algebra import quaternion
from climber.base.errors import InputError
from climber.base.terms import Array
from climber.body.dynamics import locate
from climber.movement.animation.animator import Puppet
from climber.movement.animation.collision import SNAG
from climber.movement.animation.poses import Gesture, swinging_arms
from climber.movement.context import Rig
from climber.movement.headings import LEVEL, UP, axes
from climber.movement.motor.flight import airborne
from climber.movement.motor.motor import UPRIGHT, Motion
from climber.movement.state import State
from climber.movement.states.fall import Fall
from climber.movement.states.ground import Ground
from climber.wall.model import Spawn

ON_FLOOR = 0.05  # m from the feet, within which they start on a floor
SETTLING_TICKS = 50  # for the limbs to find their places, before time starts
SPINE = (-0.45, -0.15, 0.15, 0.45, 0.65)  # m over the centre of mass, where room is checked
SHOULDERS = 0.28  # m to each side of the spine
SLIM = 0.4  # of the hull's radius, that must be clear there


def stand_at(rig: Rig, spawn: Spawn) -> State:
    """A spawn so near to a wall that a shoulder would be inside it is moved out from that wall."""
    ragdoll, heading, scale = rig.ragdoll, math.radians(spawn.heading), rig.scale
    centre = np.array(spawn.at) + rig.standing * UP
    spine = centre + scale * np.outer(SPINE, UP)
    if len(ragdoll.solids.near(spine, SLIM * UPRIGHT.radius * scale).points):
        wall = ragdoll.structures.placed.wall
        raise InputError(
            f"{wall.source or wall.name}: spawn.at: there is no room to stand at "
            f"{list(spawn.at)}; it is the place of the feet, and must be outside every solid"
        )
    state = _settle(rig, centre.copy(), heading)
    near = ragdoll.solids.near(spine, SHOULDERS * scale)
    if rig.overlap() > SNAG and len(near.points):
        nearest = near.distances.argmin()
        centre += near.normals[nearest] * LEVEL * (SHOULDERS * scale - near.distances[nearest])
        state = _settle(rig, centre, heading)
    return state


def _settle(rig: Rig, centre: Array, heading: float) -> State:
    ragdoll = rig.ragdoll
    floor = rig.senses.floor(centre, rig.standing + ON_FLOOR)
    if floor:
        centre[2] = floor.point[2] + rig.standing
    straight = np.clip(0.0, *ragdoll.bones.stops.T)  # so that no limb starts beyond a wall
    ragdoll.body.pose[:] = *centre, *quaternion(axes(heading).T), *straight
    locate(ragdoll.bones, ragdoll.body)
    rig.memory.puppet = Puppet.of(ragdoll)
    rig.resume(Motion(centre, np.zeros(3)))
    rig.feel_floor()
    state = Ground.start(rig, rig.floor) if floor and rig.floor else Fall()
    for _ in range(SETTLING_TICKS):
        if isinstance(state, Ground) and rig.floor:
            state.footing.carried = np.zeros(3)
            rig.pose(Gesture(swinging_arms(0.0, 0.0), state.footing.tread(rig, rig.floor)))
        else:
            rig.pose(airborne(rig))
    ragdoll.body.velocity[:], rig.carriage.work = 0.0, [0.0] * 4
    return state
