"""The on-foot motor: it moves the body's capsule by forces, and measures the work of each."""

import math
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from climber.base.algebra import ZERO, add, dot, times
from climber.base.terms import GRAVITY, TICK, Array, Vector
from climber.base.vectors import UP, crossed, length, vector
from climber.body.model import BodyModel
from climber.body.ragdoll import Ragdoll
from climber.body.work_meter import clear
from climber.energy.ledger import EXTERNAL, LOST, MOTOR
from climber.movement.sensing.probes import Surface
from climber.physics.capsule_body import Capsule, CapsuleBody, CapsuleContact
from climber.physics.world import World

# Lengths are in metres for the reference body, and scale with it.
RADIUS = 0.24  # of the upright capsule
STEP_ROOM = 0.479  # from the soles up to that capsule, so that steps pass beneath it
HEAD_ROOM = 0.028  # from the crown up to its top
TUCKED = Capsule(0.16, 0.02, 0.4)  # while getting up, or over an edge
LYING = Capsule(0.06, 0.06, 0.07)  # while crawling
STEPS = 4  # in a tick, at the least
LONGEST_STEP = 0.03  # m. The capsule sinks this far into what it hits, and never passes through.
# The engine moves the capsule at each step's final velocity, so a sudden change of that puts it a
# little higher or lower than the work done accounts for. The error falls with the step's length.
MOST_LAG = 10.0  # J in a tick
EVERY_AXIS = np.ones(3)


class Size(IntEnum):
    """The size of the motor's capsule."""

    UPRIGHT = 0
    TUCKED = 1
    LYING = 2


class Impulse(NamedTuple):
    """A named impulse, in the tick's last step. On its axes the motor does nothing else."""

    account: int
    velocity: Array  # that it leaves the body with
    axes: Array = EVERY_AXIS


class Blow(NamedTuple):
    """The force with which one physics step delivers an impulse."""

    account: int
    force: Vector


class MotorCommand(NamedTuple):
    """What a state asks of the motor for one tick."""

    velocity: Array  # at the tick's end, unless a contact or the wind has its say
    impulse: Impulse | None = None
    against: Surface | None = None  # what the feet push on


@dataclass
class Motion:
    """The state of the centre of mass. Plain data, so that a snapshot can copy it."""

    position: Array
    velocity: Array
    size: Size = Size.UPRIGHT
    contacts: list[CapsuleContact] = field(default_factory=list)  # in the last tick

    @property
    def upright(self) -> bool:
        return self.size == Size.UPRIGHT


def _upright_capsule(model: BodyModel) -> Capsule:
    """The capsule round a standing body, from above its knees to just over its head."""
    centre = np.average((model.rest_origins + model.centres)[:, 2], weights=model.masses)
    ends = (model.shape_ends + model.rest_origins[model.shape_links.repeat(2)])[:, 2] - centre
    radii = model.shape_radii.repeat(2)
    radius = RADIUS * model.scale
    below = -(ends - radii).min() - STEP_ROOM * model.scale
    above = (ends + radii).max() + HEAD_ROOM * model.scale
    return Capsule(radius, max(below, radius), max(above, radius))


class Motor:
    def __init__(self, world: World, ragdoll: Ragdoll) -> None:
        self._world = world
        self._ragdoll = ragdoll
        self._mass = ragdoll.model.mass
        self._capsule_body = CapsuleBody(world, self._mass)
        self.upright = _upright_capsule(ragdoll.model)
        low = (Capsule(*np.multiply(each, ragdoll.model.scale)) for each in (TUCKED, LYING))
        self._capsules = [self.upright, *low]
        self.radius = self.upright.radius
        self.motion = Motion(np.zeros(3), np.zeros(3))
        self.force: Array = np.zeros(3)  # the motor's and the impulses', as the last tick's mean
        self.work = [0.0] * 4  # by account, until the ledger takes it

    def take_work(self) -> list[float]:
        """The work in each account since this was last asked."""
        work = self.work
        self.work = [0.0] * 4
        return work

    def start(self, motion: Motion) -> None:
        self.motion = motion
        self._capsule_body.place(self._capsules[motion.size], motion.position, motion.velocity)

    def stop(self) -> None:
        self._capsule_body.remove()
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

    def move(self, command: MotorCommand, outside: Array, gravity: float) -> None:
        """One tick. ``outside`` is the force of wind and pushes."""
        world = self._world
        motion = self.motion
        impulse = command.impulse
        wanted = (command.velocity - motion.velocity) / TICK
        if impulse:
            wanted += impulse.axes * (-gravity * UP - wanted)
        self.force = force = self._mass * (wanted + GRAVITY * UP)
        steps = self._count_steps(command, outside)
        seconds = TICK / steps
        couples = self._reactions(command.against, force) if world.moves else None
        clear(self._ragdoll.tick_totals)
        motion.contacts = []
        push = vector(force + outside)
        velocity = vector(motion.velocity)
        way = ZERO
        for left in range(steps, 0, -1):
            blow = None
            if impulse and left == 1:
                rate = (impulse.velocity - velocity) / seconds
                blow = Blow(impulse.account, vector(self._mass * impulse.axes * (rate - wanted)))
                self.force = force + np.divide(blow.force, steps)
            velocity, path = self._step(push, blow, velocity, seconds, couples)
            way = add(way, path)
        self.work[MOTOR] += dot(vector(force), way)
        self._ragdoll.tick_totals.work[EXTERNAL] += dot(vector(outside), way)
        world.end_tick(self._ragdoll.body.pose, self._ragdoll.body.velocity)
        motion.position = self._capsule_body.position()
        motion.velocity = np.array(velocity)

    def _step(
        self, push: Vector, blow: Blow | None, before: Vector, seconds: float, couples: Array | None
    ) -> tuple[Vector, Vector]:
        """One physics step. It books any blow and contacts, and returns the velocity and path."""
        self._capsule_body.push(add(push, blow.force) if blow else push)
        self._world.step(seconds, couples)
        velocity = self._capsule_body.velocity()
        path = times(add(before, velocity), seconds / 2)
        if blow:
            self.work[blow.account] += dot(blow.force, path)
        for contact in self._capsule_body.contacts():
            pushing = self._book_contact(contact, np.array(path), seconds)
            if blow:  # it acts first, and the contact takes back what it stops of it
                stopped = -float(pushing @ blow.force) * seconds**2 / (2 * self._mass)
                self.work[blow.account] += stopped
                self._ragdoll.tick_totals.work[LOST] += stopped
        return velocity, path

    def _count_steps(self, command: MotorCommand, outside: Array) -> int:
        velocity = self.motion.velocity
        fastest = max(length(velocity), length(command.velocity))
        fastest += length(outside) * TICK / self._mass
        change = abs((command.impulse or command).velocity.item(2) - velocity.item(2))
        lag = self._mass * GRAVITY * change * TICK / 2
        return max(STEPS, math.ceil(max(fastest * TICK / LONGEST_STEP, lag / MOST_LAG)))

    def _reactions(self, surface: Surface | None, force: Array) -> Array:
        """The couple on each carrier, when the feet push on a surface to give the body a force."""
        panels = self._world.moving_panels
        couples = np.zeros((len(panels.twists), 3))
        if surface and surface.carrier:
            pivot = panels.panels[surface.carrier - 1].pivot
            couples[surface.carrier] = crossed(surface.point - pivot, -force)
        return couples

    def _book_contact(self, contact: CapsuleContact, path: Array, seconds: float) -> Array:
        """Book a contact's work over the body's path in one step, and return its force."""
        panels = self._world.moving_panels
        totals = self._ragdoll.tick_totals
        force = contact.force * contact.normal
        twist = panels.carried[panels.carrier_of_panel(contact.panel)]
        by_panel = force @ (twist[:3] + crossed(twist[3:], contact.point))
        totals.work[EXTERNAL] += by_panel
        totals.work[LOST] -= force @ path - by_panel
        totals.impulses[4] += force * seconds
        self.motion.contacts.append(contact)
        return force
