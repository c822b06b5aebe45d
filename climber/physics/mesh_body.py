"""A static body of any shape, from a triangle mesh; and the files in which the engine takes one."""

from typing import NamedTuple

import numpy as np

from climber.base.terms import Array, Indices
from climber.physics.engine import bullet, engine_file

_STL_HEADER = bytes(80)
_STL_FACE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


class MeshShape(NamedTuple):
    """A concave shape that the engine has ready."""

    id: int
    visual: int
    middle: Array  # where it belongs


def add_mesh(client_id: int, vertices: Array, faces: Indices) -> int:
    """Add a concave solid, given in world axes, with a friction of 1. Returns the body's id."""
    return add_shape(client_id, mesh_shape(client_id, vertices, faces))


def mesh_shape(client_id: int, vertices: Array, faces: Indices) -> MeshShape:
    middle = (vertices.min(axis=0) + vertices.max(axis=0)) / 2  # the file is single precision
    # By way of a file: the engine caps the length of a list of vertices, and never frees one.
    with engine_file("rock.stl", _stl(vertices - middle, faces)) as path:
        shape = bullet.createCollisionShape(
            bullet.GEOM_MESH,
            fileName=path,
            # Without the second, a sliding limb trips on the seams between flat triangles.
            flags=bullet.GEOM_FORCE_CONCAVE_TRIMESH | bullet.GEOM_CONCAVE_INTERNAL_EDGE,
            physicsClientId=client_id,
        )
    # With no look of its own, each new body would have the file read again.
    visual = bullet.createVisualShape(
        bullet.GEOM_BOX, halfExtents=[1, 1, 1], physicsClientId=client_id
    )
    return MeshShape(shape, visual, middle)


def add_shape(client_id: int, shape: MeshShape) -> int:
    body: int = bullet.createMultiBody(
        0, shape.id, shape.visual, basePosition=shape.middle.tolist(), physicsClientId=client_id
    )
    bullet.changeDynamics(body, -1, lateralFriction=1.0, physicsClientId=client_id)
    return body


def hull_stl(vertices: Array) -> bytes:
    """A file for a convex hull. The engine reads only its vertices, so any triangles will do."""
    return _stl(vertices, np.arange(len(vertices) - 2)[:, None] + np.arange(3))


def _stl(vertices: Array, faces: Indices) -> bytes:
    records = np.zeros(len(faces), _STL_FACE)
    records["corners"] = vertices[faces]
    return _STL_HEADER + len(faces).to_bytes(4, "little") + records.tobytes()
