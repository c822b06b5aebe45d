"""A static body of any shape, from a triangle mesh."""

import numpy as np

from climber.base.terms import Array, Indices
from climber.physics.engine import bullet, engine_file

_STL_HEADER = bytes(80)
_STL_FACE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def add_mesh(client_id: int, vertices: Array, faces: Indices) -> int:
    """Add a concave solid, given in world axes, with a friction of 1. Returns the body's id."""
    middle = (vertices.min(axis=0) + vertices.max(axis=0)) / 2  # the file is single precision
    records = np.zeros(len(faces), _STL_FACE)
    records["corners"] = (vertices - middle)[faces]
    stl = _STL_HEADER + len(faces).to_bytes(4, "little") + records.tobytes()
    # By way of a file: the engine caps the length of a list of vertices, and never frees one.
    with engine_file("rock.stl", stl) as path:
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
