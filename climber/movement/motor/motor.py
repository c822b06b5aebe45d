"""The motor: moves the hull by forces, and measures the work of each."""

import math
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from climber.base.algebra import crossed
from climber.base.terms import GRAVITY, TICK, Array
from climber.body.model import HINGES
from climber.body.ragdoll import Ragdoll
from climber.energy.ledger import EXTERNAL, LOST, MOTOR
from climber.movement.headings import UP, length
from climber.movement.sensing.probes import Senses, Surface
from climber.physics.capsule_body import Bump, Capsule, Hull

# For the URDF's body. The legs are under the hull, so that steps pass beneath it.
UPRIGHT = Capsule(0.24, 0.52, 0.76)
TUCKED = Capsule(0.16, 0.02, 0.4)  # while getting up, or over an edge
LYING = Capsule(0.06, 0.06, 0.07)  # while crawling
STEPS = 4  # in a tick, at the least
LONGEST_STEP = 0.03  # m. The hull sinks this far into what it hits, and never passes through.
# The engine moves the hull at each step's final velocity, so a sudden change of that puts it a
# little higher or lower than the work done accounts for. The error falls with the step's length.
MOST_LAG = 10.0  # J in a tick
EVERY_AXIS = np.ones(3)

_NO_TORQUES = np.zeros(HINGES)


class Size(IntEnum):
    """Which capsule the hull is."""

    UPRIGHT = 0
    TUCKED = 1
    LYING = 2


class Kick(NamedTuple):
    """A named impulse, in the tick's last step. On its axes the motor does nothing else."""

    account: int
    velocity: Array  # that it leaves the body with
    axes: Array = EVERY_AXIS


class Carry(NamedTuple):
    """What a state asks of the motor for one tick."""

    velocity: Array  # at the tick's end, unless a contact or the wind has its say
    kick: Kick | None = None
    against: Surface | None = None  # what the feet push on


@dataclass
class Motion:
    """Of the centre of mass. Plain data, so that a snapshot can copy it."""

    position: Array
    velocity: Array
    size: Size = Size.UPRIGHT
    bumps: list[Bump] = field(default_factory=list)  # in the last tick

    @property
    def tucked(self) -> bool:
        """Whether the body is not yet upright."""
        return self.size != Size.UPRIGHT


class Carriage:
    def __init__(self, ragdoll: Ragdoll, senses: Senses) -> None:
        self._ragdoll, self._senses, self._mass = ragdoll, senses, ragdoll.skeleton.mass
        self._hull, scale = Hull(ragdoll.world, self._mass), ragdoll.skeleton.scale
        self._capsules = [Capsule(*np.multiply(each, scale)) for each in (UPRIGHT, TUCKED, LYING)]
        self.radius = self._capsules[0].radius
        self.motion = Motion(np.zeros(3), np.zeros(3))
        self.force: Array = np.zeros(3)  # the motor's and the impulses', as the last tick's mean
        self.work = [0.0] * 4  # by account, until the ledger takes it

    def start(self, motion: Motion) -> None:
        self.motion = motion
        self._hull.place(self._capsules[motion.size], motion.position, motion.velocity)

    def stop(self) -> None:
        self._hull.remove()
        self.force = np.zeros(3)

    def resize(self, size: Size) -> None:
        if size != self.motion.size:
            self.motion.size = size
            self.start(self.motion)

    def stop_short(self, position: Array) -> None:
        """End the last move here instead, as a limb was caught on the way."""
        self.work[MOTOR] += self._mass * GRAVITY * float(position[2] - self.motion.position[2])
        self.motion.position = position
        self.start(self.motion)

    def move(self, carry: Carry, outside: Array, gravity: float) -> None:
        """One tick. ``outside`` is the force of wind and pushes."""
        ragdoll, motion, mass, kick = self._ragdoll, self.motion, self._mass, carry.kick
        structures, velocity = ragdoll.structures, motion.velocity
        wanted = (carry.velocity - velocity) / TICK
        if kick:
            wanted += kick.axes * (-gravity * UP - wanted)
        motor = mass * (wanted + GRAVITY * UP)
        fastest = max(length(velocity), length(carry.velocity))
        fastest += length(outside) * TICK / mass
        lag = mass * GRAVITY * abs((kick or carry).velocity[2] - velocity[2]) * TICK / 2
        steps = max(STEPS, math.ceil(max(fastest * TICK / LONGEST_STEP, lag / MOST_LAG)))
        seconds, couples = TICK / steps, np.zeros((len(structures.twists), 3))
        if carry.against and carry.against.carrier:
            pivot = structures.movers[carry.against.carrier - 1].pivot
            couples[carry.against.carrier] = crossed(carry.against.point - pivot, -motor)
        ragdoll.begin_tick()
        readings, motion.bumps, self.force = ragdoll.readings, [], motor
        for left in range(steps, 0, -1):
            blow = np.zeros(3)
            if kick and left == 1:
                blow = mass * kick.axes * ((kick.velocity - velocity) / seconds - wanted)
                self.force = motor + blow / steps
            if structures.movers:
                structures.drive(seconds, couples)
            self._hull.push(motor + blow + outside)
            ragdoll.world.step(_NO_TORQUES, seconds)
            before, velocity = velocity, self._hull.velocity()
            path, carried = (before + velocity) * (seconds / 2), structures.read(seconds)
            self.work[MOTOR] += float(motor @ path)
            if kick and left == 1:
                self.work[kick.account] += float(blow @ path)
            readings.work[EXTERNAL] += outside @ path
            for bump in self._hull.bumps():
                force, twist = bump.force * bump.normal, carried[self._senses.carrier(bump.panel)]
                riding = force @ (twist[:3] + crossed(twist[3:], bump.point))
                readings.work[EXTERNAL] += riding
                readings.work[LOST] -= force @ path - riding
                if kick:  # its impulse acts first, and the contact takes back what it stops of it
                    stopped = -float(force @ blow) * seconds**2 / (2 * mass)
                    self.work[kick.account] += stopped
                    readings.work[LOST] += stopped
                readings.impulses[4] += force * seconds
                motion.bumps.append(bump)
        ragdoll.end_tick()
        motion.position, motion.velocity = self._hull.position(), velocity
