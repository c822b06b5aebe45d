"""A wall's bodies in the engine: the ground, panels, volumes and rocks, and rays against them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from climber.base.algebra import add_scaled
from climber.base.terms import Array
from climber.base.vectors import quaternion, vector
from climber.physics.engine import bullet, engine_file
from climber.physics.mesh_body import add_mesh, hull_stl
from climber.wall.model import Wall
from climber.wall.motion import MovingPanel
from climber.wall.parts.motions import Hang
from climber.wall.parts.panels import Panel, Volume

GROUND_HALF_SIZE = (2000.0, 2000.0, 5.0)  # m
DRIVEN_MASS = 1e6  # kg, so that the solver settles a driven panel's motor in one pass
MOTOR_STRENGTH = 1e13  # N or N·m of a driven panel's motor: no limit
# The engine's filter group for the wall's bodies, which never collide with each other.
_STILL_GROUP = 2


class Hit(NamedTuple):
    """Where a ray meets a solid."""

    distance: float
    point: Array
    normal: Array
    panel: int  # its index in the wall; -1 for the ground or rock


class WallBodies:
    """A moving panel is named by its carrier, which counts from 1. Carrier 0 is the still world."""

    def __init__(self, client: int) -> None:
        self.client = client
        self.ground = -1
        self._panels: dict[int, int] = {}  # each body's index in the wall
        self._carriers: dict[int, int] = {}  # by body
        self._moving: dict[int, tuple[int, MovingPanel]] = {}  # each carrier's body and panel

    def add_still_bodies(self, wall: Wall) -> None:
        half = np.array(GROUND_HALF_SIZE)
        self.ground = _box(self.client, np.array([0, 0, -half[2]]), np.eye(3), half, 1.0)
        for solid, index in zip(wall.solids, wall.solid_panels.tolist(), strict=True):
            if wall.panels[index].motion is None:
                self._panels |= dict.fromkeys(_still_bodies(self.client, solid), index)
        for rock in () if wall.mountain else wall.rocks:
            mesh = add_mesh(self.client, *rock.collision)
            bullet.changeDynamics(
                mesh, -1, lateralFriction=rock.friction, physicsClientId=self.client
            )

    def panel_of(self, body: int) -> int:
        """The index in the wall of an engine's body, or -1 for the ground or rock."""
        return self._panels.get(body, -1)

    def carrier_of(self, body: int) -> int:
        return self._carriers.get(body, 0)

    def attachment(self, carrier: int, point: Array) -> tuple[int, int, Array]:
        """The body, the link and the point in its frame, for a point of the wall at rest."""
        if not carrier:
            return -1, -1, point
        body, moving = self._moving[carrier]
        return body, 0, moving.panel.axes @ (point - moving.centre_of_mass)

    def cast(self, start: Array, direction: Array, length: float) -> Hit | None:
        """The first of these bodies along a unit direction. Rays pass through the climber."""
        origin = vector(start)
        ((body, _, share, point, normal),) = bullet.rayTest(
            origin,
            add_scaled(origin, vector(direction), length),
            collisionFilterMask=_STILL_GROUP,
            physicsClientId=self.client,
        )
        if body < 0:
            return None
        return Hit(share * length, np.array(point), np.array(normal), self.panel_of(body))

    def add_moving(self, carrier: int, moving: MovingPanel) -> None:
        body = _jointed_panel(self.client, moving)
        self._moving[carrier] = body, moving
        self._carriers[body] = carrier
        self._panels[body] = moving.index

    def remove_moving(self, carrier: int) -> None:
        """Nothing may be pinned to it."""
        body, _ = self._moving.pop(carrier)
        del self._carriers[body], self._panels[body]
        bullet.removeBody(body, self.client)

    def place(self, carrier: int, travel: float, rate: float) -> None:
        bullet.resetJointState(self._moving[carrier][0], 0, travel, rate, self.client)

    def drive(self, carrier: int, rate: float) -> None:
        """Have its motor keep this rate in the next step."""
        bullet.setJointMotorControl2(
            *(self._moving[carrier][0], 0, bullet.VELOCITY_CONTROL),
            targetVelocity=rate,
            force=MOTOR_STRENGTH,
            physicsClientId=self.client,
        )

    def apply_torque(self, carrier: int, torque: float) -> None:
        bullet.setJointMotorControl2(
            *(self._moving[carrier][0], 0, bullet.TORQUE_CONTROL),
            force=torque,
            physicsClientId=self.client,
        )

    def read(self, carrier: int) -> tuple[float, float]:
        """Its travel and its rate."""
        travel, rate, _, _ = bullet.getJointState(self._moving[carrier][0], 0, self.client)
        return travel, rate


def load_urdf(
    client: int,
    urdf: str,
    flags: int = 0,
    meshes: Iterable[tuple[str, bytes]] = (),
    **placement: object,
) -> int:
    flags |= bullet.URDF_USE_INERTIA_FROM_FILE
    with engine_file("body.urdf", urdf.encode("ascii"), meshes) as path:
        body: int = bullet.loadURDF(path, flags=flags, physicsClientId=client, **placement)
    return body


def loosen(client: int, body: int, link: int, friction: float) -> None:
    """Take off the engine's own damping, which eats a sixth of a one-second fall, and its motor."""
    bullet.changeDynamics(
        body,
        link,
        linearDamping=0,
        angularDamping=0,
        lateralFriction=friction,
        physicsClientId=client,
    )
    if link >= 0:
        bullet.setJointMotorControl2(
            body, link, bullet.VELOCITY_CONTROL, force=0, physicsClientId=client
        )


def _still_bodies(client: int, solid: Panel | Volume) -> list[int]:
    """A box, or a convex hull for each part of any other shape."""
    if solid.cut_shape is None:
        return [_box(client, solid.centre, solid.axes, solid.extent / 2, solid.friction)]
    hulls = (
        bullet.createCollisionShape(
            bullet.GEOM_MESH, vertices=part.vertices.tolist(), physicsClientId=client
        )
        for part in solid.cut_shape.parts
    )
    return [_still_body(client, hull, solid.centre, solid.axes, solid.friction) for hull in hulls]


def _box(client: int, centre: Array, axes: Array, half: Array, friction: float) -> int:
    shape = bullet.createCollisionShape(
        bullet.GEOM_BOX, halfExtents=half.tolist(), physicsClientId=client
    )
    return _still_body(client, shape, centre, axes, friction)


def _still_body(client: int, shape: int, centre: Array, axes: Array, friction: float) -> int:
    body: int = bullet.createMultiBody(
        0,
        shape,
        basePosition=centre.tolist(),
        baseOrientation=quaternion(axes.T).tolist(),
        physicsClientId=client,
    )
    bullet.changeDynamics(body, -1, lateralFriction=friction, physicsClientId=client)
    return body


def _jointed_panel(client: int, moving: MovingPanel) -> int:
    """A fixed base at the pivot, and the panel as its one link, in the panel's own axes."""

    def text(values: Array) -> str:
        return " ".join(map(repr, values.tolist()))

    panel = moving.panel
    mass = moving.motion.mass if isinstance(moving.motion, Hang) else DRIVEN_MASS
    xx, yy, zz = (mass * moving.moments).tolist()
    origin = f'<origin xyz="{text(panel.axes @ (moving.centre_of_mass - moving.pivot))}"/>'
    hulls = [
        (solid.centre + part.vertices @ solid.axes - moving.centre_of_mass) @ panel.axes.T
        for solid in moving.solids
        for part in (solid.cut_shape.parts if solid.cut_shape else ())
    ]
    meshes = {f"{number}.stl": hull_stl(vertices) for number, vertices in enumerate(hulls)}
    shapes = [] if panel.outline else [f'<box size="{text(panel.extent)}"/>']
    shapes += [f'<mesh filename="{name}"/>' for name in meshes]
    collisions = (f"<collision>{origin}<geometry>{each}</geometry></collision>" for each in shapes)
    urdf = f"""<robot name="panel">
        <link name="frame"><inertial><mass value="0"/>
          <inertia ixx="0" iyy="0" izz="0" ixy="0" ixz="0" iyz="0"/></inertial></link>
        <link name="panel"><inertial>{origin}<mass value="{mass}"/>
          <inertia ixx="{xx}" iyy="{yy}" izz="{zz}" ixy="0" ixz="0" iyz="0"/></inertial>
          {"".join(collisions)}</link>
        <joint name="travel" type="{"prismatic" if moving.slides else "continuous"}">
          <parent link="frame"/><child link="panel"/><axis xyz="{text(panel.axes @ moving.axis)}"/>
          <limit lower="-1e4" upper="1e4" effort="0" velocity="100"/></joint></robot>"""
    body = load_urdf(
        client,
        urdf,
        meshes=meshes.items(),
        basePosition=moving.pivot.tolist(),
        baseOrientation=quaternion(panel.axes.T).tolist(),
        useFixedBase=True,
    )
    for link in (-1, 0):
        loosen(client, body, link, panel.friction)
    bullet.setCollisionFilterGroupMask(body, 0, _STILL_GROUP, ~_STILL_GROUP, client)
    return body
