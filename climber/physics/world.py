"""One PyBullet world: the ground, a wall's solids and a ragdoll.

Link 0 is the ragdoll's base, and hinge j turns link j + 1. A pose is the base's position and
quaternion, then the hinges' angles. A velocity is the base's linear and angular velocity in world
axes, then the hinges' rates.
"""

import weakref
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from climber.base.compiled import ANY, Struct, floats
from climber.base.terms import GRAVITY, HINGES, Array
from climber.physics.engine import bullet
from climber.physics.error_correction import CONTACT_GAIN, JOINT_GAIN, WEDGING_FORCE, Corrections
from climber.physics.mesh_body import add_mesh
from climber.physics.wall_bodies import add_ground, add_mover, add_panel, load_urdf, loosen
from climber.wall.model import Panel, Wall
from climber.wall.motion import MovingPanel

SOLVER_ITERATIONS = 50  # fewer lets a loaded anchor creep
# Short steps are for blows, where it takes more to hold a light foot to its stop.
SHORT_STEP = 1 / 500  # s
SHORT_STEP_ITERATIONS = 120
FASTEST_JOINT = 1000.0  # rad/s. The engine cuts off any more, and no ledger would show it.
MOTOR_STRENGTH = 1e13  # N or N·m of a driven panel's motor: no limit

# The columns of a row of contacts.
LINK = 0  # the link that is pushed
OTHER = 1  # the link that pushes it, or GROUND, or SOLID less the mover's number from 1
POINT = 2  # three columns: where on the first link
OTHER_POINT = 5  # three columns: where on the other
FORCE = 8  # three columns: on the first link
CONTACT_SIZE = 11
GROUND = -1
SOLID = -2

_STATE_SIZE = 13 + 2 * HINGES
_ANGLE, _RATE = itemgetter(0), itemgetter(1)


class Outcome(Struct):
    """What the engine made of a step."""

    pose: Array = floats(7 + HINGES)
    velocity: Array = floats(6 + HINGES)
    pin_forces: Array = floats(4, 3)  # of each pinned link on its pin, in the pins' order
    contacts: Array = floats(ANY, CONTACT_SIZE)  # those that pushed on the ragdoll


class Pin(NamedTuple):
    link: int
    on_link: Array  # in the link's inertial frame
    mover: int  # -1 for the still world
    point: Array  # as the wall stands at rest


class World:
    """Owns one engine client, so that many worlds can live in one process."""

    def __init__(
        self,
        wall: Wall,
        urdf: str,
        frictions: Sequence[float],
        untouching: Iterable[tuple[int, int]],
        pin_strength: float,
    ) -> None:
        self._id: int = bullet.connect(bullet.DIRECT)
        self._disconnect = weakref.finalize(self, bullet.disconnect, self._id)
        self._step_seconds = 0.0
        self.corrections = Corrections()
        self._gains = CONTACT_GAIN, JOINT_GAIN  # as the engine has them
        self._pins: list[int] = []
        self._pin_strength = pin_strength
        self.outcome = Outcome()
        self._write = self.outcome.writer("pose", _STATE_SIZE)
        bullet.resetSimulation(bullet.RESET_USE_DISCRETE_DYNAMICS_WORLD, self._id)  # no soft bodies
        bullet.setGravity(0, 0, -GRAVITY, physicsClientId=self._id)
        bullet.setPhysicsEngineParameter(
            deterministicOverlappingPairs=1,
            enableFileCaching=0,
            # With split impulses, a hinge knocked 2° past its limit is never pushed back.
            useSplitImpulse=0,
            physicsClientId=self._id,
        )
        self._body = load_urdf(self._id, urdf, bullet.URDF_USE_SELF_COLLISION)
        self._hinges = list(range(len(frictions) - 1))
        for link, friction in enumerate(frictions, start=-1):
            loosen(self._id, self._body, link, friction)
            if not bullet.getCollisionShapeData(
                self._body, link, self._id
            ):  # or it is still paired
                bullet.setCollisionFilterGroupMask(self._body, link, 0, 0, self._id)
        bullet.changeDynamics(
            self._body, -1, maxJointVelocity=FASTEST_JOINT, physicsClientId=self._id
        )
        for first, second in untouching:
            bullet.setCollisionFilterPair(
                self._body, self._body, first - 1, second - 1, 0, self._id
            )
        self._others = {add_ground(self._id): GROUND}
        self.panels = {  # the index of each solid's panel
            add_panel(self._id, panel): index
            for index, panel in enumerate(wall.panels)
            if panel.motion is None
        }
        for rock in wall.rocks:
            mesh = add_mesh(self._id, *rock.collision)
            bullet.changeDynamics(mesh, -1, lateralFriction=rock.friction, physicsClientId=self._id)
        self._movers: dict[int, tuple[int, Panel]] = {}  # each one's body, by its number from 0

    def close(self) -> None:
        """Free the engine. Closing twice is harmless."""
        self._disconnect()
        self._id = -1  # the engine reuses ids, so the old one may soon be another world's

    @property
    def closed(self) -> bool:
        return not self._disconnect.alive

    @property
    def client(self) -> int:
        return self._id

    def place(self, pose: Array, velocity: Array) -> None:
        """Put the ragdoll in a state. For starts and restores, never for moving it."""
        # The engine remembers contact points, and the pairs of shapes that were near each other.
        # A collision pass far away, with the limbs straight, makes it forget them.
        bullet.resetBasePositionAndOrientation(self._body, (0, 0, 1e4), (0, 0, 0, 1), self._id)
        for hinge in self._hinges:
            bullet.resetJointState(self._body, hinge, 0.0, 0.0, self._id)
        bullet.performCollisionDetection(self._id)
        self.corrections.forget_contacts()
        values = pose.tolist()
        bullet.resetBasePositionAndOrientation(self._body, values[:3], values[3:7], self._id)
        self.overwrite_velocity(pose, velocity)

    def overwrite_velocity(self, pose: Array, velocity: Array) -> None:
        rates = velocity.tolist()
        bullet.resetBaseVelocity(self._body, rates[:3], rates[3:6], self._id)
        for hinge, angle, rate in zip(self._hinges, pose[7:].tolist(), rates[6:], strict=True):
            bullet.resetJointState(self._body, hinge, angle, rate, self._id)

    def pin(self, pins: Iterable[Pin]) -> None:
        """Replace all pins. Made afresh, their order in the solver never depends on the past."""
        for old in self._pins:
            bullet.removeConstraint(old, self._id)
        self._pins = []
        for link, on_link, mover, point in pins:
            carrier = (-1, -1)
            if mover >= 0:
                body, panel = self._movers[mover]
                carrier, point = (body, 0), panel.axes @ (point - panel.centre)
            self._pins.append(
                bullet.createConstraint(
                    *(self._body, link - 1, *carrier, bullet.JOINT_POINT2POINT, (0, 0, 0)),
                    on_link.tolist(),
                    point.tolist(),
                    physicsClientId=self._id,
                )
            )
        self._step_seconds = 0.0
        self._write = self.outcome.writer("pose", _STATE_SIZE + 3 * len(self._pins))

    def add_mover(self, number: int, mover: MovingPanel) -> None:
        body = add_mover(self._id, mover)
        self._movers[number] = body, mover.panel
        self._others[body] = SOLID - number - 1
        self.panels[body] = mover.index

    def remove_mover(self, mover: int) -> None:
        """Nothing may be pinned to it."""
        body, _ = self._movers.pop(mover)
        del self._others[body], self.panels[body]
        bullet.removeBody(body, self._id)

    def place_mover(self, mover: int, travel: float, rate: float) -> None:
        bullet.resetJointState(self._movers[mover][0], 0, travel, rate, self._id)

    def drive_mover(self, mover: int, rate: float) -> None:
        bullet.setJointMotorControl2(
            *(self._movers[mover][0], 0, bullet.VELOCITY_CONTROL),
            targetVelocity=rate,
            force=MOTOR_STRENGTH,
            physicsClientId=self._id,
        )

    def twist_mover(self, mover: int, torque: float) -> None:
        bullet.setJointMotorControl2(
            self._movers[mover][0], 0, bullet.TORQUE_CONTROL, force=torque, physicsClientId=self._id
        )

    def read_mover(self, mover: int) -> tuple[float, float]:
        """Its travel and its rate."""
        travel, rate, _, _ = bullet.getJointState(self._movers[mover][0], 0, self._id)
        return travel, rate

    def push(self, force: Array, point: Array) -> None:
        """Apply a force to the base for the next step."""
        bullet.applyExternalForce(
            self._body, -1, force.tolist(), point.tolist(), bullet.WORLD_FRAME, self._id
        )

    def twist(self, link: int, couple: Array) -> None:
        """Apply a couple to a link for the next step."""
        bullet.applyExternalTorque(
            self._body, link - 1, couple.tolist(), bullet.WORLD_FRAME, self._id
        )

    def step(self, torques: Array, seconds: float) -> None:
        if (gains := self.corrections.next_gains(seconds)) != self._gains:
            self._gains = contacts, joints = gains
            bullet.setPhysicsEngineParameter(
                contactERP=contacts, erp=joints, physicsClientId=self._id
            )
        if seconds != self._step_seconds:
            iterations = SHORT_STEP_ITERATIONS if seconds < SHORT_STEP else SOLVER_ITERATIONS
            bullet.setPhysicsEngineParameter(
                fixedTimeStep=seconds, numSolverIterations=iterations, physicsClientId=self._id
            )
            self._step_seconds = seconds
            for pin in self._pins:  # the engine keeps a pin's strength as an impulse for one step
                bullet.changeConstraint(pin, maxForce=self._pin_strength, physicsClientId=self._id)
        bullet.setJointMotorControlArray(
            self._body,
            self._hinges,
            bullet.TORQUE_CONTROL,
            forces=torques.tolist(),
            physicsClientId=self._id,
        )
        bullet.stepSimulation(self._id)

    def sense(self) -> None:
        """Fill in the outcome."""
        body, client = self._body, self._id
        position, orientation = bullet.getBasePositionAndOrientation(body, client)
        linear, angular = bullet.getBaseVelocity(body, client)
        joints, forces = bullet.getJointStates(body, self._hinges, client), ()
        for pin in self._pins:
            forces += bullet.getConstraintState(pin, client)
        angles, rates = map(_ANGLE, joints), map(_RATE, joints)
        self._write(*position, *orientation, *angles, *linear, *angular, *rates, *forces)
        rows = []
        corrections = self.corrections
        corrections.overlap = corrections.pressing = 0.0
        for contact in bullet.getContactPoints(body, -1, -2, -2, client):
            _, _, solid, link, other, point, other_point, n, gap, push, rub, a, rub_b, b = contact
            corrections.overlap = max(corrections.overlap, -gap)
            if push > 0:
                corrections.pressing += push
                if solid != body:
                    other = self._others.get(solid, SOLID) - 1
                force = (push * n[i] + rub * a[i] + rub_b * b[i] for i in range(3))
                rows.append((link + 1, other + 1, *point, *other_point, *force))
        if rows or len(self.outcome.contacts):
            self.outcome.contacts = np.array(rows)
        if corrections.pressing > WEDGING_FORCE:
            corrections.look_for_wedge(_opposed(self.outcome.contacts))


def _opposed(contacts: Array) -> float:
    """The newtons of the solids' forces on the body that cancel each other."""
    forces = contacts[contacts[:, OTHER] < 0, FORCE:]
    return float(np.linalg.norm(forces, axis=1).sum() - np.linalg.norm(forces.sum(axis=0)))
