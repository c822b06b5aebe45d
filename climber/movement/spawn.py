"""Stands the climber at a wall's spawn."""

import math

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import Array
from climber.base.vectors import LEVEL, UP, quaternion
from climber.body.dynamics import forward_kinematics
from climber.movement.animation.animator import Animator
from climber.movement.animation.collision import SNAG
from climber.movement.animation.poses import AnimationPose, swinging_arms
from climber.movement.context import Context
from climber.movement.headings import axes
from climber.movement.motor import Motion
from climber.movement.moves.flight import airborne
from climber.movement.state import State
from climber.movement.states.fall import Fall
from climber.movement.states.ground import Ground
from climber.wall.parts.routes import Spawn

ON_FLOOR = 0.05  # m from the feet, within which they start on a floor
SETTLING_TICKS = 50  # for the limbs to find their places, before time starts
SPINE = (-0.45, -0.15, 0.15, 0.45, 0.65)  # m over the centre of mass, where room is checked
SHOULDERS = 0.28  # m to each side of the spine
SLIM = 0.4  # of the capsule's radius, that must be clear there


def stand_at(context: Context, spawn: Spawn) -> State:
    """Pose the climber at a spawn, and return the first state.

    A spawn so near to a wall that a shoulder would be inside it is moved out from that wall.
    """
    heading = math.radians(spawn.heading)
    scale = context.scale
    centre = np.array(spawn.at) + context.standing * UP
    spine = centre + scale * np.outer(SPINE, UP)
    if len(context.solids.near(spine, SLIM * context.motor.radius).points):
        wall = context.wall
        raise InputError(
            f"{wall.source or wall.name}: spawn.at: there is no room to stand at "
            f"{list(spawn.at)}; it is the place of the feet, and must be outside every solid"
        )
    state = _settle(context, centre.copy(), heading)
    near = context.solids.near(spine, SHOULDERS * scale)
    if context.overlap() > SNAG and len(near.points):
        nearest = near.distances.argmin()
        centre += near.normals[nearest] * LEVEL * (SHOULDERS * scale - near.distances[nearest])
        state = _settle(context, centre, heading)
    return state


def _settle(context: Context, centre: Array, heading: float) -> State:
    floor = context.probes.floor(centre, context.standing + ON_FLOOR)
    if floor:
        centre[2] = floor.point[2] + context.standing
    straight = np.clip(0.0, *context.model.stops.T)  # so that no limb starts beyond a wall
    context.body.pose[:] = *centre, *quaternion(axes(heading).T), *straight
    forward_kinematics(context.model, context.body)
    context.memory.animator = Animator.of(context.rig)
    context.resume(Motion(centre, np.zeros(3)))
    context.find_floor()
    state = Ground.start(context, context.floor) if floor and context.floor else Fall()
    for _ in range(SETTLING_TICKS):
        if isinstance(state, Ground) and context.floor:
            state.legs.carried = np.zeros(3)
            context.pose(
                AnimationPose(
                    swinging_arms(0.0, 0.0), state.legs.walking_surface(context, context.floor)
                )
            )
        else:
            context.pose(airborne(context))
    context.body.velocity[:] = 0.0
    context.motor.take_work()  # time has not started
    return state
