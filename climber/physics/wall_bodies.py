"""Puts a wall's solids into an engine client."""

import numpy as np

from climber.base.algebra import quaternion
from climber.base.terms import Array
from climber.physics.engine import bullet, engine_file
from climber.wall.model import Hang, Panel
from climber.wall.motion import MovingPanel

GROUND_HALF_SIZE = (2000.0, 2000.0, 5.0)  # m
DRIVEN_MASS = 1e6  # kg, so that the solver settles a driven panel's motor in one pass
# The engine's filter group for things that stand still, which never collide with each other.
_STILL_GROUP = 2


def load_urdf(client: int, urdf: str, flags: int = 0, **placement: object) -> int:
    flags |= bullet.URDF_USE_INERTIA_FROM_FILE
    with engine_file("body.urdf", urdf.encode("ascii")) as path:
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


def add_ground(client: int) -> int:
    half = np.array(GROUND_HALF_SIZE)
    return _box(client, np.array([0, 0, -half[2]]), np.eye(3), half, 1.0)


def add_panel(client: int, panel: Panel) -> int:
    half = panel.extent / 2
    return _box(client, panel.centre, panel.axes, half, panel.friction)


def _box(client: int, centre: Array, axes: Array, half: Array, friction: float) -> int:
    shape = bullet.createCollisionShape(
        bullet.GEOM_BOX, halfExtents=half.tolist(), physicsClientId=client
    )
    box: int = bullet.createMultiBody(
        0,
        shape,
        basePosition=centre.tolist(),
        baseOrientation=quaternion(axes.T).tolist(),
        physicsClientId=client,
    )
    bullet.changeDynamics(box, -1, lateralFriction=friction, physicsClientId=client)
    return box


def add_mover(client: int, mover: MovingPanel) -> int:
    """A fixed base at the pivot, and the panel as its one link, in the panel's own axes."""

    def text(values: Array) -> str:
        return " ".join(map(repr, values.tolist()))

    panel = mover.panel
    mass = mover.motion.mass if isinstance(mover.motion, Hang) else DRIVEN_MASS
    xx, yy, zz = (mass * mover.moments).tolist()
    origin = f'<origin xyz="{text(panel.axes @ (panel.centre - mover.pivot))}"/>'
    urdf = f"""<robot name="panel">
        <link name="frame"><inertial><mass value="0"/>
          <inertia ixx="0" iyy="0" izz="0" ixy="0" ixz="0" iyz="0"/></inertial></link>
        <link name="panel"><inertial>{origin}<mass value="{mass}"/>
          <inertia ixx="{xx}" iyy="{yy}" izz="{zz}" ixy="0" ixz="0" iyz="0"/></inertial>
          <collision>{origin}<geometry>
            <box size="{text(panel.extent)}"/></geometry></collision></link>
        <joint name="travel" type="{"prismatic" if mover.slides else "continuous"}">
          <parent link="frame"/><child link="panel"/><axis xyz="{text(panel.axes @ mover.axis)}"/>
          <limit lower="-1e4" upper="1e4" effort="0" velocity="100"/></joint></robot>"""
    body = load_urdf(
        client,
        urdf,
        basePosition=mover.pivot.tolist(),
        baseOrientation=quaternion(panel.axes.T).tolist(),
        useFixedBase=True,
    )
    for link in (-1, 0):
        loosen(client, body, link, panel.friction)
    bullet.setCollisionFilterGroupMask(body, 0, _STILL_GROUP, ~_STILL_GROUP, client)
    return body
