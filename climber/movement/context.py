"""All that a state may know and use, and the two hand-overs between the motor and the muscles."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from climber.base.terms import HANDS, TICK, Array, Event
from climber.body.anchors import Anchors
from climber.body.collision_shapes import Spheres, place_spheres
from climber.body.dynamics import Posture, locate, totals
from climber.body.model import FREEDOMS
from climber.body.ragdoll import Ragdoll
from climber.control.limbs.actions import Limbs
from climber.control.targets.target_pose import Stance
from climber.energy.ledger import CLING, JUMP, LANDING, MOTOR
from climber.movement.animation.animator import Puppet
from climber.movement.animation.collision import Collider
from climber.movement.animation.gait import SOLE
from climber.movement.animation.limb_ik import Fitting
from climber.movement.animation.poses import Gesture, Place
from climber.movement.headings import LEVEL, UP, ahead, at_most, length, turn_of
from climber.movement.motor.motor import Carriage, Carry, Kick, Motion, Size
from climber.movement.motor.parameters import Rules
from climber.movement.sensing.probes import Senses, Surface
from climber.movement.stick import Stick

SOFT_KNEES = 0.012  # m lower than on straight legs, that the body stands
SNAP = 0.5  # m below the feet, within which a floor is followed down
DRAPED = 0.3  # m under the top of a solid, that the centre of mass of a body on it may be
POINTING = 2.2  # m from a shoulder, within which a hand goes out to its aim
ARM_OUT = 0.985  # of its reach
# The motor gives way to a solid that the limbs cannot get round: not at all up to the first of
# these overlaps in metres, and wholly from the second.
GIVING_WAY = (0.003, 0.009)
FASTEST_RETREAT = 1.0  # m/s
PARKING = -1e4  # m: the height from which the engine's ragdoll falls while it is not in use
_EVENTS = {JUMP: "jump", LANDING: "landing", CLING: "cling"}


@dataclass
class Memory:
    """What outlasts a state. Plain data, so that a snapshot can copy it."""

    stick: Stick = field(default_factory=Stick)
    puppet: Puppet | None = None  # while the motor carries the body
    sprint: float = 0.0  # s of running forward
    take_off: float = 0.0  # m: the height of the centre of mass at the last jump
    ran_wall: bool = False  # since the last landing
    climbed_wall: bool = False
    course: float | None = None  # the heading that a wall jump holds the body to
    empty_handed: float = 0.0  # s for which no edge is caught


class Rig:
    def __init__(self, ragdoll: Ragdoll, stance: Stance, limbs: Limbs, rules: Rules) -> None:
        self.ragdoll, self.stance, self.limbs, self.rules = ragdoll, stance, limbs, rules
        self.senses = Senses(ragdoll)
        self.carriage = Carriage(ragdoll, self.senses)
        self.memory = Memory()
        self.scale = ragdoll.skeleton.scale
        self.limp = False
        self.clipped = self.hanging = False  # to a bolt; on the rope
        self.outside = np.zeros(3)  # N of wind and pushes in this tick
        self.floor: Surface | None = None  # under the body at the start of this tick
        self._fitting = Fitting()
        self._collider = Collider(ragdoll, stance.wish.program)
        straight = Posture()
        straight.pose[6] = 1.0
        locate(ragdoll.bones, straight)
        height = totals(ragdoll.bones, straight)[0][2] - straight.tips[2, 2]
        self.standing = float(height) + SOLE - SOFT_KNEES  # m from the floor to the centre of mass

    @property
    def carried(self) -> bool:
        return self.memory.puppet is not None

    @property
    def puppet(self) -> Puppet:
        assert self.memory.puppet is not None
        return self.memory.puppet

    @property
    def stick(self) -> Stick:
        return self.memory.stick

    @property
    def position(self) -> Array:
        """Of the centre of mass."""
        if self.carried:
            return self.carriage.motion.position
        return np.array(totals(self.ragdoll.bones, self.ragdoll.body)[0])

    @property
    def velocity(self) -> Array:
        if self.carried:
            return self.carriage.motion.velocity
        return np.array(totals(self.ragdoll.bones, self.ragdoll.body)[1])

    @property
    def facing(self) -> Array:
        return ahead(self.puppet.heading)

    def overlap(self) -> float:
        """The metres by which the deepest part is inside a solid or another part."""
        return self._collider.overlap()

    def spheres(self) -> Spheres:
        """Those that stand for the body's shapes, as it is posed now."""
        place_spheres(self._collider.spheres, self.ragdoll.body)
        return self._collider.spheres

    def feel_floor(self) -> None:
        drop = max(0.0, -self.velocity[2]) * TICK
        self.floor = self.senses.floor(self.position, self.standing + SNAP * self.scale + drop)
        if self.carriage.motion.tucked and len(self.ragdoll.solids.near(self.position[None], 0)[0]):
            # Bent round an edge, the body has its centre of mass inside what it lies on.
            lift = DRAPED * self.scale
            if top := self.senses.tread(self.position + lift * UP, lift):
                self.floor = top._replace(distance=top.distance - lift)

    def take_up(self, tucked: bool = False) -> None:
        """The motor takes the body from the muscles, just as it is."""
        if self.carried:
            return
        for limb in range(4):
            self.limbs.release(limb)
        self.limbs.relax()
        self.stance.steered = False
        motion = Motion(self.position, self.velocity, Size.TUCKED if tucked else Size.UPRIGHT)
        self.memory.puppet = Puppet.of(self.ragdoll)
        self.resume(motion)
        self.feel_floor()

    def resume(self, motion: Motion) -> None:
        """Park the engine's ragdoll, and put the hull where the body is."""
        parked = np.concatenate([PARKING * UP, (0, 0, 0, 1), self.ragdoll.bones.stops.mean(axis=1)])
        self.ragdoll.world.place(parked, np.zeros(FREEDOMS))
        self.carriage.start(motion)

    def put_down(self, kick: Kick | None = None) -> None:
        """The muscles take the body from the motor, in its pose and with its momentum."""
        if not self.carried:
            return
        ragdoll, velocity, work = self.ragdoll, self.velocity, self.carriage.work
        if kick:
            mean = (kick.velocity + velocity) / 2
            work[kick.account] += ragdoll.skeleton.mass * float((kick.velocity - velocity) @ mean)
            self.limbs.events.append(Event(_EVENTS[kick.account]))
            self._give_momentum(kick.velocity)
        self.memory.puppet = self.floor = None
        self.carriage.stop()
        ragdoll.place(ragdoll.body.pose.copy(), ragdoll.body.velocity.copy(), Anchors())
        ragdoll.world.corrections.expect_overlap(self.overlap())
        self.limbs.tell_stance()
        self.stance.adopt(ragdoll.body.pose)

    def carry(self, carry: Carry) -> None:
        """Move the centre of mass on by a tick."""
        if self.puppet.blocked.any():
            carry = carry._replace(velocity=_give_way(carry.velocity, self.puppet.blocked))
        self.carriage.move(carry, self.outside, self.rules.gravity)
        if carry.kick:
            self.limbs.events.append(Event(_EVENTS[carry.kick.account]))

    def pose(self, gesture: Gesture) -> None:
        """Move the limbs on by a tick."""
        left, right = (self._aimed(hand) or gesture.hands[hand] for hand in HANDS)
        gesture = gesture._replace(hands=(left, right))
        with self._animating():
            self.puppet.pose(
                self.ragdoll, self.senses, self._fitting, self._collider, gesture, self.position
            )

    def hold_pose(self, angles: Array) -> None:
        """Give the hinges these angles, and leave the trunk turned as it is."""
        with self._animating():
            self.puppet.hold(self.ragdoll, self._collider, angles, self.position)

    @contextmanager
    def _animating(self) -> Iterator[None]:
        """Round a change of pose. The motor pays for the limbs' motion about the centre of mass."""
        body, before = self.ragdoll.body, self._inner_energy()
        trunk, angles = body.rotations[0].copy(), body.pose[7:].copy()
        yield
        if (self.puppet.centre != self.position).any():
            self.carriage.stop_short(self.puppet.centre)
        body.velocity[3:6] = turn_of(body.rotations[0] @ trunk.T) / TICK
        body.velocity[6:] = (body.pose[7:] - angles) / TICK
        self._give_momentum(self.velocity)
        self.carriage.work[MOTOR] += self._inner_energy() - before

    def reaching(self, hand: int, name: str, point: Array) -> Place:
        """A hand's place at a point, or as far toward it as the arm goes."""
        shoulder = self.ragdoll.body.keyjoints[hand] + self.position - self.puppet.centre
        reach = ARM_OUT * float(self.ragdoll.skeleton.reach[hand])
        return Place(name, shoulder + at_most(point - shoulder, reach), twist=0.5)

    def _aimed(self, hand: int) -> Place | None:
        aim = self.limbs.doings.aims[hand]
        if aim is None or math.dist(aim.point, self.ragdoll.body.keyjoints[hand]) > POINTING:
            return None
        return self.reaching(hand, f"aim {aim.site and aim.site.id}", aim.point)

    def _inner_energy(self) -> float:
        _, velocity, kinetic, _ = totals(self.ragdoll.bones, self.ragdoll.body)
        return kinetic - self.ragdoll.skeleton.mass * math.hypot(*velocity) ** 2 / 2

    def _give_momentum(self, velocity: Array) -> None:
        """Find the trunk's velocity that gives the whole body's."""
        body = self.ragdoll.body
        body.velocity[:3] += velocity - totals(self.ragdoll.bones, body)[1]


def _give_way(velocity: Array, blocked: Array) -> Array:
    """A velocity that backs out of an overlap. Only level, or a hooked limb could stop a fall."""
    overlap = length(blocked * LEVEL)
    if overlap <= GIVING_WAY[0]:
        return velocity
    out, share = blocked * LEVEL / overlap, float(np.interp(overlap, GIVING_WAY, (0, 1)))
    retreat = min((overlap - GIVING_WAY[0]) / TICK, FASTEST_RETREAT)
    return np.asarray(velocity + out * share * max(0.0, retreat - float(velocity @ out)))
