"""Whether a wall from someone else's file is cheap enough to draw a thumbnail of unasked."""

import numpy as np

from climber.wall.model import Wall
from climber.wall.rock.mesh import TriangleMesh

MOST_HOLDS = 700
MOST_PANELS = 150
MOST_TRIANGLES = 160_000  # one rock at its finest
MOST_OVERDRAW = 500  # a real rock has under a tenth of this


def is_quick_to_draw(wall: Wall) -> bool:
    meshes = [rock.drawn for rock in wall.rocks]
    return (
        len(wall.whole.holds) <= MOST_HOLDS
        and len(wall.solids) <= MOST_PANELS
        and sum(len(mesh.faces) for mesh in meshes) <= MOST_TRIANGLES
        and sum(map(_overdraw, meshes)) <= MOST_OVERDRAW
    )


def _overdraw(mesh: TriangleMesh) -> float:
    """How many times its triangles could cover a picture that it fills."""
    corners = mesh.vertices[mesh.faces]
    sides = np.ptp(corners, axis=1).max(axis=1)
    whole = np.ptp(corners.reshape(-1, 3), axis=0).max()
    return float(((sides / whole) ** 2).sum())
