"""All that a state may know and use, and the two hand-overs between the motor and the muscles."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from climber.base.terms import HANDS, TICK, Array, Event, Flags
from climber.base.vectors import LEVEL, UP, at_most, interpolate, length, rotation_vector
from climber.body.collision_shapes import Spheres, place_spheres
from climber.body.dynamics import BodyState, forward_kinematics, totals
from climber.body.ragdoll import Ragdoll
from climber.control.limbs.actions import Limbs
from climber.control.rest_poses import rest_poses
from climber.control.targets.target_pose import TargetPose
from climber.energy.ledger import CLING, JUMP, LANDING, MOTOR
from climber.movement.animation.animator import Animator, Rig
from climber.movement.animation.collision import Collider
from climber.movement.animation.gait import SOLE
from climber.movement.animation.limb_ik import LimbIkTargets
from climber.movement.animation.poses import AnimationPose, LimbTarget
from climber.movement.animation.spine import Spine
from climber.movement.headings import ahead
from climber.movement.motor import Impulse, Motion, Motor, MotorCommand, Size
from climber.movement.motor_parameters import MotorParameters
from climber.movement.sensing.probes import Probes, Surface
from climber.movement.sensing.spin import locked_spin
from climber.movement.stick import Stick
from climber.physics.world import World
from climber.wall.placed import Placed

SOFT_KNEES = 0.012  # m lower than on straight legs, that the body stands
SNAP = 0.5  # m below the feet, within which a floor is followed down
DRAPED = 0.3  # m under the top of a solid, that the centre of mass of a body on it may be
POINTING = 2.2  # m from a shoulder, within which a hand goes out to its aim
ARM_OUT = 0.985  # of its reach
# The motor gives way to a solid that the limbs cannot get round: not at all up to the first of
# these overlaps in metres, and wholly from the second.
GIVING_WAY = (0.003, 0.009)
FASTEST_RETREAT = 1.0  # m/s
_EVENTS = {JUMP: "jump", LANDING: "landing", CLING: "cling"}


@dataclass
class Memory:
    """What is kept from one state to the next. Plain data, so that a snapshot can copy it."""

    stick: Stick = field(default_factory=Stick)
    animator: Animator | None = None  # while the motor carries the body
    sprint: float = 0.0  # s of running forward
    take_off: float = 0.0  # m: the height of the centre of mass at the last jump
    ran_wall: bool = False  # since the last landing
    climbed_wall: bool = False
    course: float | None = None  # the heading that a wall jump holds the body to
    empty_handed: float = 0.0  # s for which no edge is caught
    unhooks: int = 0  # tries to work a limb out of a slot, since the last landing


class Context:
    """What a state may use. It does not show the world or the ragdoll, which the engine moves."""

    def __init__(
        self,
        world: World,
        ragdoll: Ragdoll,
        target: TargetPose,
        limbs: Limbs,
        parameters: MotorParameters,
        events: list[Event],
    ) -> None:
        self._world = world
        self._ragdoll = ragdoll
        self.wall = world.wall
        self.solids = world.solids
        self.model = model = ragdoll.model
        self.scale = model.scale
        self.arm = float(model.reach[:2].mean())  # m from a shoulder to its hand's tip
        self.body = ragdoll.body
        self.anchors = ragdoll.anchors
        self.target = target
        self.limbs = limbs
        self.parameters = parameters
        self.events = events
        self.probes = Probes(world)
        self.motor = Motor(world, ragdoll)
        collider = Collider(model, self.body, self.solids)
        limb_ik = LimbIkTargets(model.sizes, rhythm=rest_poses(model).rhythm)
        self.rig = Rig(
            model, self.body, self.solids, self.probes, limb_ik, collider, Spine.of(model)
        )
        self.memory = Memory()
        straight = BodyState(model.sizes)
        straight.pose[6] = 1.0
        forward_kinematics(model, straight)
        height = totals(model, straight).com[2] - straight.tips[2, 2]
        self.standing = float(height) + SOLE - SOFT_KNEES  # m from the floor to the centre of mass

        # These are set afresh in each tick, before a state acts.
        self.limp = False
        self.clipped = False  # to a bolt
        self.hanging = False  # on the rope
        self.outside = np.zeros(3)  # N of wind and pushes
        self.floor: Surface | None = None  # under the body, while the motor carries it

    @property
    def placed(self) -> Placed:
        """The wall as it stands now."""
        return self._world.moving_panels.placed

    @property
    def touching(self) -> bool:
        """Whether anything but its holds pushed on the body in the last tick."""
        return self._ragdoll.touching

    @property
    def touched_carrier(self) -> int:
        """The carrier of a moving panel that did so, or 0."""
        return self._ragdoll.tick_totals.carrier

    @property
    def grounded(self) -> Flags:
        """Which links touched the ground in the last tick."""
        return self._ragdoll.tick_totals.grounded

    @property
    def head(self) -> Array:
        """The centre of the head."""
        return np.asarray(self.body.shape_ends[2 * self.model.head_shape])

    @property
    def carried(self) -> bool:
        return self.memory.animator is not None

    @property
    def animator(self) -> Animator:
        assert self.memory.animator is not None
        return self.memory.animator

    @property
    def stick(self) -> Stick:
        return self.memory.stick

    @property
    def position(self) -> Array:
        """The centre of mass."""
        if self.carried:
            return self.motor.motion.position
        return np.array(totals(self.model, self.body).com)

    @property
    def velocity(self) -> Array:
        if self.carried:
            return self.motor.motion.velocity
        return np.array(totals(self.model, self.body).com_velocity)

    @property
    def spin(self) -> Array:
        """The angular velocity that the body would have if its joints were locked just now."""
        return locked_spin(self.model, self.body)

    @property
    def facing(self) -> Array:
        return ahead(self.animator.heading)

    def overlap(self) -> float:
        """The metres by which the deepest part is inside a solid or another part."""
        return self.rig.collider.overlap()

    def spheres(self) -> Spheres:
        """The spheres that stand for the body's shapes, as it is posed now."""
        place_spheres(self.rig.collider.spheres, self.body)
        return self.rig.collider.spheres

    def find_floor(self) -> None:
        drop = max(0.0, -self.velocity[2]) * TICK
        self.floor = self.probes.floor(self.position, self.standing + SNAP * self.scale + drop)
        if not self.motor.motion.upright and len(self.solids.near(self.position[None], 0)[0]):
            # Bent round an edge, the body has its centre of mass inside what it lies on.
            lift = DRAPED * self.scale
            if top := self.probes.floor_under(self.position + lift * UP, lift):
                self.floor = top._replace(distance=top.distance - lift)

    def switch_to_motor(self, size: Size = Size.UPRIGHT) -> None:
        """The motor takes the body from the muscles, just as it is."""
        if self.carried:
            return
        for limb in range(4):
            self.limbs.release(limb)
        self.limbs.relax()
        self.target.steered = False
        motion = Motion(self.position, self.velocity, size)
        self.memory.animator = Animator.of(self.rig)
        self.resume(motion)
        self.find_floor()

    def resume(self, motion: Motion) -> None:
        """Park the engine's ragdoll, and put the capsule where the body is."""
        self._world.climber.park(self.model.stops.mean(axis=1), may_sleep=not self._world.moves)
        self.motor.start(motion)

    def switch_to_muscles(self, impulse: Impulse | None = None) -> None:
        """The muscles take the body from the motor, in its pose and with its momentum."""
        if not self.carried:
            return
        velocity = self.velocity
        work = self.motor.work
        if impulse:
            mean = (impulse.velocity + velocity) / 2
            work[impulse.account] += self.model.mass * float((impulse.velocity - velocity) @ mean)
            self.events.append(Event(_EVENTS[impulse.account]))
            self._give_momentum(impulse.velocity)
        self.memory.animator = self.floor = None
        self.motor.stop()
        self.anchors.clear()
        self._ragdoll.place(self.body.pose, self.body.velocity)
        self._world.correction.expect_overlap(self.overlap())
        self.limbs.update_targets()
        self.target.adopt(self.body.pose)

    def move(self, command: MotorCommand) -> None:
        """Move the centre of mass on by a tick."""
        if length(self.animator.blocked):
            command = command._replace(velocity=_give_way(command.velocity, self.animator.blocked))
        self.motor.move(command, self.outside, self.parameters.gravity)
        if command.impulse:
            self.events.append(Event(_EVENTS[command.impulse.account]))

    def pose(self, wanted_pose: AnimationPose) -> None:
        """Move the limbs on by a tick."""
        left, right = (self._aimed(hand) or wanted_pose.hands[hand] for hand in HANDS)
        wanted_pose = wanted_pose._replace(hands=(left, right))
        with self._animating():
            self.animator.pose(self.rig, wanted_pose, self.position)

    def hold_pose(self, angles: Array) -> None:
        """Give the hinges these angles, and leave the trunk turned as it is."""
        with self._animating():
            self.animator.hold(self.rig, angles, self.position)

    @contextmanager
    def _animating(self) -> Iterator[None]:
        """Wraps a change of pose, and books the limbs' kinetic energy to the motor."""
        body = self.body
        before = self._inner_energy()
        trunk = body.rotations[0].copy()
        angles = body.pose[7:].copy()
        yield
        if self.animator.centre.tolist() != self.position.tolist():
            self.motor.stop_short(self.animator.centre)
        body.velocity[3:6] = rotation_vector(body.rotations[0] @ trunk.T) / TICK
        body.velocity[6:] = (body.pose[7:] - angles) / TICK
        self._give_momentum(self.velocity)
        self.motor.work[MOTOR] += self._inner_energy() - before

    def reaching(self, hand: int, name: str, point: Array) -> LimbTarget:
        """A hand's place at a point, or as far toward it as the arm goes."""
        shoulder = self.body.keyjoints[hand] + self.position - self.animator.centre
        reach = ARM_OUT * float(self.model.reach[hand])
        return LimbTarget(name, shoulder + at_most(point - shoulder, reach), twist=0.5)

    def _aimed(self, hand: int) -> LimbTarget | None:
        aim = self.limbs.state.aims[hand]
        if aim is None or math.dist(aim.point, self.body.keyjoints[hand]) > POINTING:
            return None
        return self.reaching(hand, f"aim {aim.site and aim.site.id}", aim.point)

    def _inner_energy(self) -> float:
        _, velocity, kinetic, _ = totals(self.model, self.body)
        return kinetic - self.model.mass * math.hypot(*velocity) ** 2 / 2

    def _give_momentum(self, velocity: Array) -> None:
        """Set the root's velocity so that the centre of mass has this one."""
        body = self.body
        body.velocity[:3] += velocity - totals(self.model, body).com_velocity


def _give_way(velocity: Array, blocked: Array) -> Array:
    """A velocity that backs out of an overlap. Only level, or a hooked limb could stop a fall."""
    overlap = length(blocked * LEVEL)
    if overlap <= GIVING_WAY[0]:
        return velocity
    out = blocked * LEVEL / overlap
    share = interpolate(overlap, GIVING_WAY, (0, 1))
    retreat = min((overlap - GIVING_WAY[0]) / TICK, FASTEST_RETREAT)
    return np.asarray(velocity + out * share * max(0.0, retreat - float(velocity @ out)))
