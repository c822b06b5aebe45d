"""One PyBullet world: the ground, a wall's solids and a ragdoll.

Link 0 is the ragdoll's base, and hinge j turns link j + 1. A pose is the base's position and
quaternion, then the hinges' angles. A velocity is the base's linear and angular velocity in world
axes, then the hinges' rates.
"""

import tempfile
import weakref
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from climber.algebra import quaternion
from climber.physics.engine import bullet, silenced
from climber.terms import GRAVITY, Array
from climber.wall.solids import Boxes

SOLVER_ITERATIONS = 50  # fewer lets a loaded anchor creep
PIN_STRENGTH = 1e5  # N. The engine never breaks a pin; slipping is the anchors' own rule.
GROUND_HALF_SIZE = (2000.0, 2000.0, 5.0)  # m

# The columns of a row of contacts.
LINK = 0  # the link that is pushed
OTHER = 1  # the link that pushes it, or GROUND or SOLID
POINT = 2  # three columns: where on the first link
OTHER_POINT = 5  # three columns: where on the other
FORCE = 8  # three columns: on the first link
CONTACT_SIZE = 11
GROUND = -1
SOLID = -2

_NO_CONTACTS = np.zeros((0, CONTACT_SIZE))
_NO_PINS = np.zeros((0, 3))


class World:
    """Owns one engine client, so that many worlds can live in one process."""

    def __init__(
        self,
        solids: Boxes,
        urdf: str,
        frictions: Sequence[float],
        untouching: Iterable[tuple[int, int]],
    ) -> None:
        with silenced():
            self._id: int = bullet.connect(bullet.DIRECT)
        self._disconnect = weakref.finalize(self, bullet.disconnect, self._id)
        self._step_seconds = 0.0
        self._pins: list[int] = []
        self._discarded: list[int] = []
        bullet.setGravity(0, 0, -GRAVITY, physicsClientId=self._id)
        bullet.setPhysicsEngineParameter(
            numSolverIterations=SOLVER_ITERATIONS,
            deterministicOverlappingPairs=1,
            enableFileCaching=0,
            # With split impulses, a hinge knocked 2° past its limit is never pushed back.
            useSplitImpulse=0,
            physicsClientId=self._id,
        )
        self._body = self._load(urdf, frictions, untouching)
        self._hinges = list(range(len(frictions) - 1))
        self._ground = self._box(
            np.array([0, 0, -GROUND_HALF_SIZE[2]]), np.eye(3), np.array(GROUND_HALF_SIZE)
        )
        for centre, axes, half in zip(*solids, strict=True):
            self._box(centre, axes, half)

    def close(self) -> None:
        """Free the engine. Closing twice is harmless."""
        self._disconnect()
        self._id = -1  # the engine reuses ids, so the old one may soon be another world's

    @property
    def closed(self) -> bool:
        return not self._disconnect.alive

    def _load(
        self, urdf: str, frictions: Sequence[float], untouching: Iterable[tuple[int, int]]
    ) -> int:
        flags = bullet.URDF_USE_INERTIA_FROM_FILE | bullet.URDF_USE_SELF_COLLISION
        with tempfile.TemporaryDirectory() as folder, silenced():
            path = Path(folder, "ragdoll.urdf")
            path.write_text(urdf, encoding="ascii")
            body: int = bullet.loadURDF(str(path), flags=flags, physicsClientId=self._id)
        for link, friction in enumerate(frictions, start=-1):
            # The engine's own damping would take a sixth of the energy of a one-second fall.
            bullet.changeDynamics(
                body,
                link,
                linearDamping=0,
                angularDamping=0,
                lateralFriction=friction,
                physicsClientId=self._id,
            )
            if link >= 0:
                bullet.setJointMotorControl2(
                    body, link, bullet.VELOCITY_CONTROL, force=0, physicsClientId=self._id
                )
        for first, second in untouching:
            bullet.setCollisionFilterPair(body, body, first - 1, second - 1, 0, self._id)
        return body

    def _box(self, centre: Array, axes: Array, half: Array) -> int:
        shape = bullet.createCollisionShape(
            bullet.GEOM_BOX, halfExtents=half.tolist(), physicsClientId=self._id
        )
        box: int = bullet.createMultiBody(
            0,
            shape,
            basePosition=centre.tolist(),
            baseOrientation=quaternion(axes.T).tolist(),
            physicsClientId=self._id,
        )
        bullet.changeDynamics(box, -1, lateralFriction=1.0, physicsClientId=self._id)
        return box

    def place(self, pose: Array, velocity: Array) -> None:
        """Put the ragdoll in a state. For starts and restores, never for moving it."""
        # The engine remembers contact points. A look round from far away makes it forget them.
        bullet.resetBasePositionAndOrientation(self._body, (0, 0, 1e4), (0, 0, 0, 1), self._id)
        bullet.performCollisionDetection(self._id)
        values = pose.tolist()
        bullet.resetBasePositionAndOrientation(self._body, values[:3], values[3:7], self._id)
        self.overwrite_velocity(pose, velocity)

    def overwrite_velocity(self, pose: Array, velocity: Array) -> None:
        rates = velocity.tolist()
        bullet.resetBaseVelocity(self._body, rates[:3], rates[3:6], self._id)
        for hinge, angle, rate in zip(self._hinges, pose[7:].tolist(), rates[6:], strict=True):
            bullet.resetJointState(self._body, hinge, angle, rate, self._id)

    def pin(self, pins: Iterable[tuple[int, Array, Array]]) -> None:
        """Replace all pins. Each joins a point in a link's inertial frame to one in the world.

        They are made afresh, so that their order in the solver never depends on the past.
        """
        for pin in self._pins:
            bullet.removeConstraint(pin, self._id)
        self._pins = []
        for link, on_link, in_world in pins:
            pin = bullet.createConstraint(
                *(self._body, link - 1, -1, -1, bullet.JOINT_POINT2POINT, (0, 0, 0)),
                on_link.tolist(),
                in_world.tolist(),
                physicsClientId=self._id,
            )
            bullet.changeConstraint(pin, maxForce=PIN_STRENGTH, physicsClientId=self._id)
            self._pins.append(pin)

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
        if seconds != self._step_seconds:
            bullet.setTimeStep(seconds, self._id)
            self._step_seconds = seconds
        bullet.setJointMotorControlArray(
            self._body,
            self._hinges,
            bullet.TORQUE_CONTROL,
            forces=torques.tolist(),
            physicsClientId=self._id,
        )
        bullet.stepSimulation(self._id)

    def read(self, pose: Array, velocity: Array) -> None:
        """Fill in the ragdoll's state."""
        position, orientation = bullet.getBasePositionAndOrientation(self._body, self._id)
        linear, angular = bullet.getBaseVelocity(self._body, self._id)
        angles, rates, _, _ = zip(
            *bullet.getJointStates(self._body, self._hinges, self._id), strict=True
        )
        pose[:] = position + orientation + angles
        velocity[:] = linear + angular + rates

    def pin_forces(self) -> Array:
        """The force of each pinned link on its pin in the last step, a row each."""
        forces = [bullet.getConstraintState(pin, self._id) for pin in self._pins]
        return np.array(forces) if forces else _NO_PINS

    def contacts(self) -> Array:
        """The contacts that pushed on the ragdoll in the last step, a row each."""
        rows = []
        for contact in bullet.getContactPoints(self._body, physicsClientId=self._id):
            _, _, body, link, other, point, other_point, n, _, push, rub, a, rub_b, b = contact
            if push > 0:
                if body != self._body:
                    other = (GROUND if body == self._ground else SOLID) - 1
                force = (push * n[i] + rub * a[i] + rub_b * b[i] for i in range(3))
                rows.append((link + 1, other + 1, *point, *other_point, *force))
        return np.array(rows) if rows else _NO_CONTACTS
