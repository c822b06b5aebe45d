"""The legs as a spring between a floor and the centre of mass."""

import math
from dataclasses import dataclass, field

import numpy as np

from climber.base.terms import TICK, Array
from climber.base.vectors import LEVEL, UP, clamp, length, level_direction
from climber.movement.animation.gait import WalkingSurface
from climber.movement.context import Context
from climber.movement.headings import axes, rightward
from climber.movement.motor import Impulse, MotorCommand, Size
from climber.movement.sensing.probes import Surface

# Lengths are for the reference body, in metres.
STEP_HEIGHT = 0.45
CAPSULE_SIDE = 0.75  # from the floor up to where the capsule is at its full width
HOME = (0.1, 0.15)  # of a standing toe: outward and forward of the centre of mass
WIDER = 0.1
TRAVEL = (0.8, 0.3)  # of a planted foot under the body, going ahead and sideways
UNTUCKING = 0.58  # of the centre of mass over the floor, at which the whole capsule is back

SPRING = 11.0  # rad/s at which the knees give and recover
FASTEST_RISE = 1.0  # m/s out of a crouch
FOLLOWING = 18.0  # 1/s at which the body goes up or down a step
FASTEST_FOLLOW = 5.0  # m/s
ROOF = -0.3  # the upward part of a normal, below which a surface keeps the body from rising
HEAD_BUMP = 0.003  # m of overlap with something overhead, that does the same
STOOPED = 0.4  # lower than standing, at most, that the legs then settle to and can still walk at


@dataclass
class LegSpring:
    """How far the knees have given. Plain data, so that a snapshot can copy it."""

    sink: float = 0.0  # m lower than standing
    sinking: float = 0.0  # m/s
    carried: Array = field(default_factory=lambda: np.zeros(3))  # the floor's velocity

    @classmethod
    def on(cls, context: Context, floor: Surface, sinking: float = 0.0) -> "LegSpring":
        sink = max(0.0, context.standing - floor.distance)
        return cls(sink, sinking, context.probes.motion(floor.carrier, context.position)[0])

    def velocity(self, context: Context) -> Array:
        """The body's level velocity over the floor."""
        return np.asarray((context.velocity - self.carried) * LEVEL)

    def move(
        self, context: Context, floor: Surface, velocity: Array, crouch: float, impulse: int = 0
    ) -> Array:
        """Move over the floor for a tick, and return the velocity that the body then has on it."""
        self.carried, spin = context.probes.motion(
            floor.carrier, context.position + self.carried * TICK / 2
        )
        context.animator.heading += spin * TICK
        pull = SPRING**2 * (crouch - self.sink) - 2 * SPRING * self.sinking
        self.sinking = max(self.sinking + pull * TICK, -FASTEST_RISE)
        velocity = _short_of_kerbs(context, floor, velocity)
        lowness = context.standing - float(context.position[2] - floor.point[2])
        roofed = _is_under_roof(context, floor)
        if roofed:
            self.sink = max(self.sink, min(lowness, STOOPED * context.scale))
            self.sinking = 0.0
        rise = -(velocity @ floor.normal) / floor.normal[2] - self.sinking
        fastest = FASTEST_RISE if not context.motor.motion.upright else FASTEST_FOLLOW
        rise += clamp(FOLLOWING * (lowness - self.sink), -fastest, 0.0 if roofed else fastest)
        self.sink += self.sinking * TICK
        wanted = self.carried + velocity + rise * UP
        context.move(MotorCommand(wanted, Impulse(impulse, wanted, UP) if impulse else None, floor))
        if not context.motor.motion.upright and _is_up(context, floor) and _has_headroom(context):
            context.motor.resize(Size.UPRIGHT)
        return self.velocity(context)

    def walking_surface(
        self, context: Context, floor: Surface, wider: float = 0.0, back: float = 0.0
    ) -> WalkingSurface:
        """The floor as the gait needs it. Going sideways, steps are wider and shorter."""
        velocity = self.velocity(context)
        sideways = abs(float(velocity @ rightward(context.animator.heading))) / max(
            length(velocity), 0.5
        )
        sideways = min(1.0, 1.5 * sideways)
        outward = HOME[0] + WIDER * max(wider, sideways)
        forward = HOME[1] - back
        travel = TRAVEL[0] + (TRAVEL[1] - TRAVEL[0]) * sideways
        offsets = context.scale * np.array([[-outward, forward, 0], [outward, forward, 0]])
        homes = context.position + offsets @ axes(context.animator.heading)
        homes[:, 2] -= (homes - floor.point) @ floor.normal / floor.normal[2]
        velocity[2] = -(velocity @ floor.normal) / floor.normal[2]
        return WalkingSurface(homes, floor.normal, velocity, floor.carrier, travel * context.scale)


def _is_up(context: Context, floor: Surface) -> bool:
    return bool(context.position[2] - floor.point[2] > UNTUCKING * context.scale)


def _is_under_roof(context: Context, floor: Surface) -> bool:
    """Whether something overhead keeps the body from rising."""
    motion = context.motor.motion
    if (
        any(contact.normal[2] < ROOF for contact in motion.contacts)
        or context.animator.blocked[2] < -HEAD_BUMP
    ):
        return True
    return not motion.upright and _is_up(context, floor) and not _has_headroom(context)


def _has_headroom(context: Context) -> bool:
    """Whether the upright capsule would fit."""
    return context.probes.ray(context.position, UP, context.motor.upright.above) is None


def _short_of_kerbs(context: Context, floor: Surface, velocity: Array) -> Array:
    """Cut a velocity so that the body stops at a step too high for the legs.

    The capsule's round bottom would ride up it.
    """
    if not (speed := length(velocity)):
        return velocity
    way = velocity / speed
    probes = context.probes
    under = context.position - floor.distance * UP
    within = math.sqrt(2) * context.motor.radius + speed * TICK
    kerb = probes.ray(under + STEP_HEIGHT * context.scale * UP, way, within)
    if kerb is None or kerb.normal[2] > 0.64:
        return velocity
    if probes.wall(under + CAPSULE_SIDE * context.scale * UP, way, within):
        return velocity  # the capsule meets it squarely
    normal = level_direction(kerb.normal)
    room = max(0.0, -kerb.distance * float(way @ normal) - context.motor.radius)
    return np.asarray(velocity - normal * min(0.0, float(velocity @ normal) + room / TICK))
