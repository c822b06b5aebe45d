"""The climber's links and hinges in the engine, and the pins that hold its tips to the wall.

Link 0 is the root, and hinge j turns link j + 1. A pose is the root's position and quaternion,
then the hinges' angles. A velocity is the root's linear and angular velocity in world axes, then
the hinges' rates.
"""

from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from climber.base.algebra import add_scaled, times
from climber.base.compiled import ANY, Sizes, Struct, floats
from climber.base.terms import Array
from climber.physics.engine import bullet
from climber.physics.error_correction import WEDGING_FORCE, ErrorCorrection
from climber.physics.wall_bodies import WallBodies, load_urdf, loosen

FASTEST_JOINT = 1000.0  # rad/s. The engine cuts off any more, and no ledger would show it.
FAR_AWAY = 1e4  # m

# The columns of a row of contacts.
LINK = 0  # the link that is pushed
OTHER = 1  # the link that pushes it, or GROUND, or SOLID less the carrier of what pushes it
POINT = 2  # three columns: where on the first link
OTHER_POINT = 5  # three columns: where on the other
FORCE = 8  # three columns: on the first link
CONTACT_SIZE = 11
GROUND = -1
SOLID = -2

# One call for each, as the engine ignores the others while waking is off.
_FALLING_ASLEEP = (
    bullet.ACTIVATION_STATE_ENABLE_SLEEPING,
    bullet.ACTIVATION_STATE_SLEEP,
    bullet.ACTIVATION_STATE_DISABLE_WAKEUP,
)
_WAKING = (
    bullet.ACTIVATION_STATE_ENABLE_WAKEUP,
    bullet.ACTIVATION_STATE_DISABLE_SLEEPING,
    bullet.ACTIVATION_STATE_WAKE_UP,
)
_ANGLE = itemgetter(0)
_RATE = itemgetter(1)


class ArticulationSpec(NamedTuple):
    """What the engine needs to know of a body."""

    sizes: Sizes
    urdf: str
    frictions: tuple[float, ...]  # of each link
    ignored_pairs: tuple[tuple[int, int], ...]  # of links that never collide with each other
    pin_strength: float  # N along any axis, past which a pin gives way


class StepResult(Struct):
    """The climber's state after a physics step, and the forces on it in that step."""

    pose: Array = floats("pose")
    velocity: Array = floats("dofs")
    pin_forces: Array = floats(4, 3)  # of each pinned link on its pin, in the pins' order
    contacts: Array = floats(ANY, CONTACT_SIZE)


class Pin(NamedTuple):
    """A ball joint between a link and the wall."""

    link: int
    on_link: Array  # in the link's inertial frame
    carrier: int
    point: Array  # as the wall stands at rest


class Articulation:
    def __init__(
        self, client: int, spec: ArticulationSpec, bodies: WallBodies, correction: ErrorCorrection
    ) -> None:
        self.client = client
        self.result = StepResult(spec.sizes)
        self.pin_seconds = 0.0  # the length of step for which the pins' strength is set
        self._bodies = bodies
        self._correction = correction
        self._pin_strength = spec.pin_strength
        self._pins: list[int] = []
        self._is_asleep = False
        self._hinges = list(range(spec.sizes.hinges))
        self._state_size = len(self.result.pose) + len(self.result.velocity)
        self._write = self.result.writer("pose", self._state_size)
        self._body = body = load_urdf(client, spec.urdf, bullet.URDF_USE_SELF_COLLISION)
        for link, friction in enumerate(spec.frictions, start=-1):
            loosen(client, body, link, friction)
            if not bullet.getCollisionShapeData(body, link, client):  # or it is still paired
                bullet.setCollisionFilterGroupMask(body, link, 0, 0, client)
        bullet.changeDynamics(body, -1, maxJointVelocity=FASTEST_JOINT, physicsClientId=client)
        for first, second in spec.ignored_pairs:
            bullet.setCollisionFilterPair(body, body, first - 1, second - 1, 0, client)

    def place(self, pose: Array, velocity: Array) -> None:
        """Put it in a state. For starts and restores, never for moving it."""
        # The engine remembers contact points, and the pairs of shapes that were near each other.
        # A collision pass far away, with the limbs straight, makes it forget them.
        body = self._body
        client = self.client
        if self._is_asleep:
            self._set_asleep(False)
            bullet.stepSimulation(client)
        bullet.resetBasePositionAndOrientation(body, (0, 0, FAR_AWAY), (0, 0, 0, 1), client)
        for hinge in self._hinges:
            bullet.resetJointState(body, hinge, 0.0, 0.0, client)
        bullet.performCollisionDetection(client)
        self._correction.forget_contacts()
        values = pose.tolist()
        bullet.resetBasePositionAndOrientation(body, values[:3], values[3:7], client)
        self.overwrite_velocity(pose, velocity)

    def park(self, angles: Array, may_sleep: bool) -> None:
        """Take it out of the way, far under the ground, while it is not in use.

        Asleep it costs no time, but it takes a physics step to wake, in which nothing may move.
        """
        pose = np.concatenate([(0, 0, -FAR_AWAY, 0, 0, 0, 1), angles])
        self.place(pose, np.zeros(len(pose) - 1))
        if may_sleep:
            self._set_asleep(True)

    def _set_asleep(self, is_asleep: bool) -> None:
        self._is_asleep = is_asleep
        for state in _FALLING_ASLEEP if is_asleep else _WAKING:
            bullet.changeDynamics(
                self._body, -1, activationState=state, physicsClientId=self.client
            )

    def overwrite_velocity(self, pose: Array, velocity: Array) -> None:
        rates = velocity.tolist()
        bullet.resetBaseVelocity(self._body, rates[:3], rates[3:6], self.client)
        for hinge, angle, rate in zip(self._hinges, pose[7:].tolist(), rates[6:], strict=True):
            bullet.resetJointState(self._body, hinge, angle, rate, self.client)

    def pin(self, pins: Iterable[Pin]) -> None:
        """Replace all pins. Made afresh, their order in the solver never depends on the past."""
        for old in self._pins:
            bullet.removeConstraint(old, self.client)
        self._pins = []
        for link, on_link, carrier, point in pins:
            parent, parent_link, on_parent = self._bodies.attachment(carrier, point)
            self._pins.append(
                bullet.createConstraint(
                    *(self._body, link - 1, parent, parent_link, bullet.JOINT_POINT2POINT),
                    *((0, 0, 0), on_link.tolist(), on_parent.tolist()),
                    physicsClientId=self.client,
                )
            )
        self.pin_seconds = 0.0
        self._write = self.result.writer("pose", self._state_size + 3 * len(self._pins))

    def set_pin_strength(self, seconds: float) -> None:
        """The engine keeps a pin's strength as an impulse, so it depends on the step's length."""
        self.pin_seconds = seconds
        for pin in self._pins:
            bullet.changeConstraint(pin, maxForce=self._pin_strength, physicsClientId=self.client)

    def apply_torques(self, torques: Array) -> None:
        """Apply a torque at each hinge for the next step."""
        bullet.setJointMotorControlArray(
            self._body,
            self._hinges,
            bullet.TORQUE_CONTROL,
            forces=torques.tolist(),
            physicsClientId=self.client,
        )

    def apply_force(self, force: Array, point: Array) -> None:
        """Apply a force to the root for the next step."""
        bullet.applyExternalForce(
            self._body, -1, force.tolist(), point.tolist(), bullet.WORLD_FRAME, self.client
        )

    def apply_couple(self, link: int, couple: Array) -> None:
        """Apply a couple to a link for the next step."""
        bullet.applyExternalTorque(
            self._body, link - 1, couple.tolist(), bullet.WORLD_FRAME, self.client
        )

    def read(self) -> None:
        """Fill in ``result`` from the step that has just been taken."""
        body = self._body
        client = self.client
        position, orientation = bullet.getBasePositionAndOrientation(body, client)
        linear, angular = bullet.getBaseVelocity(body, client)
        joints = bullet.getJointStates(body, self._hinges, client)
        forces = ()
        for pin in self._pins:
            forces += bullet.getConstraintState(pin, client)
        angles = map(_ANGLE, joints)
        rates = map(_RATE, joints)
        self._write(*position, *orientation, *angles, *linear, *angular, *rates, *forces)

        rows = []
        overlap = pressing = 0.0
        for contact in bullet.getContactPoints(body, -1, -2, -2, client):
            _, _, solid, link, other, point, other_point, n, gap, push, rub, a, rub_b, b = contact
            overlap = max(overlap, -gap)
            if push > 0:
                pressing += push
                force = add_scaled(add_scaled(times(n, push), a, rub), b, rub_b)
                pusher = other + 1 if solid == body else self._code_of(solid)
                rows.append((link + 1, pusher, *point, *other_point, *force))
        if rows or len(self.result.contacts):
            self.result.contacts = np.array(rows)
        correction = self._correction
        correction.overlap, correction.pressing = overlap, pressing
        if correction.pressing > WEDGING_FORCE:
            correction.look_for_wedge(_opposed(self.result.contacts))

    def _code_of(self, solid: int) -> int:
        """For the ``OTHER`` column."""
        return GROUND if solid == self._bodies.ground else SOLID - self._bodies.carrier_of(solid)


def _opposed(contacts: Array) -> float:
    """The newtons of the solids' forces on the body that cancel each other."""
    forces = contacts[contacts[:, OTHER] < 0, FORCE:]
    return float(np.linalg.norm(forces, axis=1).sum() - np.linalg.norm(forces.sum(axis=0)))
