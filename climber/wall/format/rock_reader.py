"""A wall file's ``[[meshes]]`` table: where a rock comes from, and where it stands."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from climber.base.errors import InputError
from climber.base.files.toml_tables import Table
from climber.base.values import Number, Word, flag, fold_word, identifier, show
from climber.base.vectors import about_z
from climber.wall.format.ranges import FRICTION, POSITION, TURN
from climber.wall.rock.generator import Crag
from climber.wall.rock.mesh import TriangleMesh
from climber.wall.rock.orientation import up_axis
from climber.wall.rock.prepare import UNITS, Scan, prepare_crag, prepare_scan

if TYPE_CHECKING:
    from climber.wall.rock.solid import Rock

SCALE = Number(1e-6, 1e6)
SEED = Number(0, 2**32 - 1)
CRAG_SIZE = Number(2, 20, "m")
CRAG_RANGES = {
    "overhang": Number(-30, 45, "degrees"),
    "ledges": Number(0, 8, "to a square metre"),
    "cracks": Number(0, 3, "to a metre"),
    "bulges": Number(0, 2),
}

_SCAN_KEYS = ("units", "up", "tilt", "roll", "scale", "flip", "stand")
_UNIT_NAMES = {"metre": "m", "centimetre": "cm", "millimetre": "mm", "inch": "in", "inche": "in"}


def read_rock(table: Table, folder: Path) -> "Rock":
    """Load or make the rock. A file's path is taken from ``folder``."""
    from climber.wall.rock.solid import Rock  # importing it loads Numba

    table.allow("id", "file", "generate", "origin", "heading", "friction", *_SCAN_KEYS)
    name = table.need("id", identifier)
    friction = table.get("friction", FRICTION, 1.0)
    origin = table.get("origin", POSITION.vector, (0.0, 0.0, 0.0))
    turn = math.radians(table.get("heading", TURN, 0.0))
    if ("file" in table) == ("generate" in table):
        raise table.error(None, "needs either 'file' or 'generate', and not both")
    path = folder / table.need("file", file_path) if "file" in table else None
    meshes, note = _scanned(table, path) if path else (_generated(table), "")

    rotation = about_z(-turn)  # for points in rows
    drawn, collision = (
        TriangleMesh(mesh.vertices @ rotation + origin, mesh.faces) for mesh in meshes
    )
    if (top := drawn.vertices[:, 2].max()) <= 0:
        raise table.error(None, f"all of it is under the ground; its top is at z = {top:.3g}")
    return Rock(name, drawn, collision, friction, str(path or ""), note)


def _generated(table: Table) -> tuple[TriangleMesh, ...]:
    for key in _SCAN_KEYS:
        if key in table:
            raise table.error(key, "is for a mesh from a 'file', and this one is generated")
    keys = table.table("generate")
    keys.allow("seed", "size", *CRAG_RANGES)
    numbers = {key: keys.get(key, check, getattr(Crag, key)) for key, check in CRAG_RANGES.items()}
    seed = keys.get("seed", SEED.whole, Crag.seed)
    return prepare_crag(Crag(seed, keys.get("size", CRAG_SIZE.vector, Crag.size), **numbers))


def _scanned(table: Table, path: Path) -> tuple[tuple[TriangleMesh, ...], str]:
    """A scan's drawn and collision meshes, and any note of its size and upward axis."""
    scan = Scan(
        path,
        units=table.get("units", _units, Scan.units),
        up=table.get("up", up_axis, "y" if path.suffix.lower() == ".glb" else "z"),
        scale=table.get("scale", SCALE, Scan.scale),
        flip=table.get("flip", flag, Scan.flip),
        tilt=table.get("tilt", TURN, Scan.tilt),
        roll=table.get("roll", TURN, Scan.roll),
        up_is_given="up" in table,
    )
    stands = table.get("stand", flag, True)
    drawn, collision, note = table.need("file", lambda _: prepare_scan(scan))
    low, high = drawn.vertices.min(axis=0), drawn.vertices.max(axis=0)
    if stands:
        foot = np.append((low + high)[:2] / 2, low[2])
        return tuple(
            TriangleMesh(mesh.vertices - foot, mesh.faces) for mesh in (drawn, collision)
        ), note
    if (far := np.abs([low, high]).max()) > POSITION.high:
        raise table.error("stand", f"the mesh lies {far:.0f} m from its own origin; use true")
    return (drawn, collision), note


def file_path(value: object) -> Path:
    """Check the path of a file that a wall file names."""
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"must be a file's path in quotes, not {show(value)}")
    if any(letter < " " for letter in value):  # "scans\new.obj" holds a newline
        raise InputError(f"{show(value)} holds a control character; write / between folders")
    return Path(value.strip().replace("\\", "/"))


def _units(value: object) -> str:
    if isinstance(value, str):
        value = _UNIT_NAMES.get(fold_word(value).removesuffix("s").replace("eter", "etre"), value)
    return Word("unit", UNITS)(value)
