"""Which way is up in a scan: turning it upright, and guessing from the file."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import Array
from climber.base.values import fold_id, show
from climber.base.vectors import about_x
from climber.wall.rock.mesh import TriangleMesh, area_vectors, open_edges

# For each upward axis of a file, the world's x, y and z in the file's axes. None mirrors.
UPRIGHT = {
    "z": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "y": ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    "x": ((0, 0, -1), (0, 1, 0), (1, 0, 0)),
    "-z": ((-1, 0, 0), (0, 1, 0), (0, 0, -1)),
    "-y": ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
    "-x": ((0, 0, 1), (0, 1, 0), (-1, 0, 0)),
}

HEADER_BYTES = 400  # at the start of a file, in which it names the program that wrote it
ON_FLOOR = 0.01  # of its longest side: how near to a plane of the axes a model counts as resting
OPEN_SHARE = 0.15  # the least share of a scan's area for an opening to be its missing underside
DOME_HEIGHT = 0.3  # of its longest side. An open scan any shallower is a cliff, facing sideways.
ALIGNED = math.cos(math.radians(30))


class UpGuess(NamedTuple):
    """The likeliest upward axis, and the reason in words."""

    up: str
    reason: str


def up_axis(value: object) -> str:
    """Check the name of an upward axis, and return it as a key of ``UPRIGHT``."""
    name = fold_id(value) if isinstance(value, str) else ""
    name = name.replace(" ", "").replace("\N{MINUS SIGN}", "-").removeprefix("+")
    if name not in UPRIGHT:
        raise InputError(f"unknown axis {show(value)}; choose from {', '.join(UPRIGHT)}")
    return name


def rotation(up: str, tilt: float, roll: float) -> Array:
    """The rotation from a file's axes to the world's.

    Once the mesh is upright, its top is leant to +X by ``roll`` degrees and then to -Y by ``tilt``.
    """
    cos, sin = math.cos(math.radians(roll)), math.sin(math.radians(roll))
    about_y = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
    matrix: Array = about_x(math.radians(tilt)) @ about_y @ UPRIGHT[up]
    return matrix


def size_text(vertices: Array) -> str:
    """The size of some points' bounding box, in words."""
    width, depth, height = np.ptp(vertices, axis=0).tolist()
    return f"{width:.4g} by {depth:.4g} m and {height:.4g} m tall"


def likely_up(mesh: TriangleMesh, path: Path, chosen: str) -> UpGuess | None:
    """Guess the upward axis of a mesh that is in its file's axes, or None if nothing shows it.

    Where the signs allow several, ``chosen`` is preferred.
    """
    signs = [
        (_open_side(mesh), "it is open on the other side, as a scan is underneath"),
        (_floors(mesh), "it rests on that axis's zero, as a model does on its floor"),
        (_exporter_default(path), "that is usual for the program that wrote it"),
    ]
    # The first sign that points anywhere decides, and later ones choose among its axes.
    axes = list(UPRIGHT)
    reason = ""
    for found, why in signs:
        if agreed := [axis for axis in axes if axis in found]:
            axes = agreed
            reason = reason or why
    if not reason or (len(axes) > 1 and chosen not in axes):
        return None
    return UpGuess(chosen if chosen in axes else axes[0], reason)


def _open_side(mesh: TriangleMesh) -> list[str]:
    """The upward axes that fit a dome with no underside: it rises from its rim along them."""
    if not len(rim := open_edges(mesh)):
        return []
    vectors = area_vectors(mesh)
    opening = vectors.sum(axis=0)
    if (size := np.linalg.norm(opening)) < OPEN_SHARE * np.linalg.norm(vectors, axis=1).sum():
        return []
    offsets = mesh.vertices - mesh.vertices[rim[:, 0]].mean(axis=0)
    least = DOME_HEIGHT * np.ptp(offsets, axis=0).max()
    return [
        axis
        for axis, (_, _, up) in UPRIGHT.items()
        if opening @ up > ALIGNED * size and (offsets @ up).max() > least
    ]


def _floors(mesh: TriangleMesh) -> list[str]:
    """The upward axes along which the mesh's lowest point is at zero."""
    near = ON_FLOOR * np.ptp(mesh.vertices, axis=0).max()
    heights = {axis: mesh.vertices @ up for axis, (_, _, up) in UPRIGHT.items()}
    found = [axis for axis, each in heights.items() if abs(each.min()) < near < each.max()]
    return [] if len(found) == 3 else found  # a corner at the origin says nothing


def _exporter_default(path: Path) -> list[str]:
    """The upward axis that is usual for the file's format or for the program that wrote it.

    GLB is y up by its standard. Blender turns its z up to y for OBJ, and for no other format.
    """
    kind = path.suffix.lower()
    if kind == ".glb":
        return ["y"]
    try:
        with path.open("rb") as file:
            head = file.read(HEADER_BYTES)
    except OSError:
        return []
    if b"Blender" in head:
        return ["y" if kind == ".obj" else "z"]
    return []
