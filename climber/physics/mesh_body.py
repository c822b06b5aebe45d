"""A static body of any shape, from a triangle mesh; and the files in which the engine takes one."""

import numpy as np

from climber.base.terms import Array, Indices
from climber.physics.engine import bullet, engine_file

_STL_HEADER = bytes(80)
_STL_FACE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def add_mesh(client_id: int, vertices: Array, faces: Indices) -> int:
    """Add a concave solid, given in world axes, with a friction of 1. Returns the body's id."""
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
        body: int = bullet.createMultiBody(
            0, shape, basePosition=middle.tolist(), physicsClientId=client_id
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
