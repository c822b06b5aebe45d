"""The legs as a spring between a floor and the centre of mass."""

import math
from dataclasses import dataclass, field

import numpy as np

from climber.base.terms import TICK, Array
from climber.movement.animation.gait import Tread
from climber.movement.context import Rig
from climber.movement.headings import LEVEL, UP, axes, clamp, flat, length, rightward
from climber.movement.motor.motor import UPRIGHT, Carry, Kick, Size
from climber.movement.sensing.probes import Surface

# Lengths are for the URDF's body, in metres.
STEP_HEIGHT = 0.45
HULL_SIDE = 0.75  # from the floor up to where the hull is at its full width
HOME = (0.1, 0.15)  # of a standing toe: outward and forward of the centre of mass
WIDER = 0.1
TRAVEL = (0.8, 0.3)  # of a planted foot under the body, going ahead and sideways
UNTUCKING = 0.58  # of the centre of mass over the floor, at which the whole hull is back

SPRING = 11.0  # rad/s at which the knees give and recover
FASTEST_RISE = 1.0  # m/s out of a crouch
FOLLOWING = 18.0  # 1/s at which the body goes up or down a step
FASTEST_FOLLOW = 5.0  # m/s
ROOF = -0.3  # the upward part of a normal, below which a surface keeps the body from rising
HEAD_BUMP = 0.003  # m of overlap with something overhead, that does the same
STOOPED = 0.4  # lower than standing, at most, that the legs then settle to and can still walk at


@dataclass
class Footing:
    """Plain data, so that a snapshot can copy it."""

    sink: float = 0.0  # m lower than standing
    sinking: float = 0.0  # m/s
    carried: Array = field(default_factory=lambda: np.zeros(3))  # the floor's velocity

    @classmethod
    def on(cls, rig: Rig, floor: Surface, sinking: float = 0.0) -> "Footing":
        sink = max(0.0, rig.standing - floor.distance)
        return cls(sink, sinking, rig.senses.motion(floor.carrier, rig.position)[0])

    def velocity(self, rig: Rig) -> Array:
        """The body's over the floor, level."""
        return np.asarray((rig.velocity - self.carried) * LEVEL)

    def carry(
        self, rig: Rig, floor: Surface, velocity: Array, crouch: float, kick: int = 0
    ) -> Array:
        """Move over the floor for a tick, and return the velocity that the body then has on it."""
        self.carried, spin = rig.senses.motion(
            floor.carrier, rig.position + self.carried * TICK / 2
        )
        rig.puppet.heading += spin * TICK
        pull = SPRING**2 * (crouch - self.sink) - 2 * SPRING * self.sinking
        self.sinking = max(self.sinking + pull * TICK, -FASTEST_RISE)
        velocity = _short_of_kerbs(rig, floor, velocity)
        lowness = rig.standing - float(rig.position[2] - floor.point[2])
        roofed = _is_under_roof(rig, floor)
        if roofed:
            self.sink, self.sinking = max(self.sink, min(lowness, STOOPED * rig.scale)), 0.0
        rise = -(velocity @ floor.normal) / floor.normal[2] - self.sinking
        fastest = FASTEST_RISE if rig.carriage.motion.tucked else FASTEST_FOLLOW
        rise += clamp(FOLLOWING * (lowness - self.sink), -fastest, 0.0 if roofed else fastest)
        self.sink += self.sinking * TICK
        wanted = self.carried + velocity + rise * UP
        rig.carry(Carry(wanted, Kick(kick, wanted, UP) if kick else None, floor))
        if rig.carriage.motion.tucked and _is_up(rig, floor) and _has_headroom(rig):
            rig.carriage.resize(Size.UPRIGHT)
        return self.velocity(rig)

    def tread(self, rig: Rig, floor: Surface, wider: float = 0.0, back: float = 0.0) -> Tread:
        """Going sideways, the feet are wider and the steps shorter, or the legs would cross."""
        velocity = self.velocity(rig)
        sideways = abs(float(velocity @ rightward(rig.puppet.heading))) / max(length(velocity), 0.5)
        sideways = min(1.0, 1.5 * sideways)
        outward, forward = HOME[0] + WIDER * max(wider, sideways), HOME[1] - back
        travel = TRAVEL[0] + (TRAVEL[1] - TRAVEL[0]) * sideways
        offsets = rig.scale * np.array([[-outward, forward, 0], [outward, forward, 0]])
        homes = rig.position + offsets @ axes(rig.puppet.heading)
        homes[:, 2] -= (homes - floor.point) @ floor.normal / floor.normal[2]
        velocity[2] = -(velocity @ floor.normal) / floor.normal[2]
        return Tread(homes, floor.normal, velocity, floor.carrier, travel * rig.scale)


def _is_up(rig: Rig, floor: Surface) -> bool:
    return bool(rig.position[2] - floor.point[2] > UNTUCKING * rig.scale)


def _is_under_roof(rig: Rig, floor: Surface) -> bool:
    """Whether something overhead keeps the body from rising."""
    motion = rig.carriage.motion
    if any(bump.normal[2] < ROOF for bump in motion.bumps) or rig.puppet.blocked[2] < -HEAD_BUMP:
        return True
    return motion.tucked and _is_up(rig, floor) and not _has_headroom(rig)


def _has_headroom(rig: Rig) -> bool:
    """For the whole hull."""
    return rig.senses.ray(rig.position, UP, UPRIGHT.above * rig.scale) is None


def _short_of_kerbs(rig: Rig, floor: Surface, velocity: Array) -> Array:
    """The hull's round foot would ride up what is too high to step onto, so the legs stop there."""
    if not (speed := length(velocity)):
        return velocity
    way, senses, under = velocity / speed, rig.senses, rig.position - floor.distance * UP
    within = math.sqrt(2) * rig.carriage.radius + speed * TICK
    kerb = senses.ray(under + STEP_HEIGHT * rig.scale * UP, way, within)
    if kerb is None or kerb.normal[2] > 0.64:
        return velocity
    if senses.wall(under + HULL_SIDE * rig.scale * UP, way, within):
        return velocity  # the hull meets it squarely
    normal = flat(kerb.normal)
    room = max(0.0, -kerb.distance * float(way @ normal) - rig.carriage.radius)
    return np.asarray(velocity - normal * min(0.0, float(velocity @ normal) + room / TICK))
