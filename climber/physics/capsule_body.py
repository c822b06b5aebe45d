"""The upright capsule that stands in for the ragdoll's shapes while the motor carries the body."""

from typing import NamedTuple

import numpy as np

from climber.base.terms import Array, Vector
from climber.physics.engine import bullet
from climber.physics.world import World

UNTURNING = 1e12  # kg·m² about each axis


class Capsule(NamedTuple):
    radius: float
    below: float  # m from the centre of mass down to its lowest point
    above: float


class CapsuleContact(NamedTuple):
    """A contact that pushed on the capsule."""

    panel: int  # -1 for the ground or rock
    point: Array
    normal: Array
    force: float


class CapsuleBody:
    """A capsule with the body's mass at the body's centre of mass, and no friction."""

    def __init__(self, world: World, mass: float) -> None:
        self._world = world
        self._mass = mass
        self._shapes: dict[Capsule, int] = {}
        self._body: int | None = None

    def place(self, capsule: Capsule, position: Array, velocity: Array) -> None:
        """Put a capsule of a size in the world, in place of any other."""
        self.remove()
        client = self._world.client
        if capsule not in self._shapes:
            self._shapes[capsule] = bullet.createCollisionShape(
                bullet.GEOM_CAPSULE,
                radius=capsule.radius,
                height=capsule.below + capsule.above - 2 * capsule.radius,
                collisionFramePosition=(0, 0, (capsule.above - capsule.below) / 2),
                physicsClientId=client,
            )
        self._body = bullet.createMultiBody(
            self._mass,
            self._shapes[capsule],
            basePosition=position.tolist(),
            physicsClientId=client,
        )
        bullet.changeDynamics(
            self._body,
            -1,
            linearDamping=0,
            angularDamping=0,
            lateralFriction=0,
            localInertiaDiagonal=(UNTURNING,) * 3,
            physicsClientId=client,
        )
        bullet.resetBaseVelocity(self._body, velocity.tolist(), (0, 0, 0), client)
        # It is wider than the body that it takes over from, and a wall must not fling it off.
        self._world.correction.parting = False

    def remove(self) -> None:
        if self._body is not None:
            bullet.removeBody(self._body, self._world.client)
            self._world.correction.parting = True
            self._body = None

    def push(self, force: Vector) -> None:
        """Apply a force for the next step."""
        bullet.applyExternalForce(
            self._body, -1, force, (0, 0, 0), bullet.LINK_FRAME, self._world.client
        )

    def position(self) -> Array:
        return np.array(bullet.getBasePositionAndOrientation(self._body, self._world.client)[0])

    def velocity(self) -> Vector:
        linear: Vector = bullet.getBaseVelocity(self._body, self._world.client)[0]
        return linear

    def contacts(self) -> list[CapsuleContact]:
        """The contacts that pushed on it in the last step."""
        contacts = bullet.getContactPoints(self._body, -1, -2, -2, self._world.client)
        return [
            CapsuleContact(
                self._world.bodies.panel_of(other), np.array(point), np.array(normal), force
            )
            for _, _, other, _, _, point, _, normal, _, force, *_ in contacts
            if force > 0
        ]
