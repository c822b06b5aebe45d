"""A wall in a replay: the text of its file, the name of any problem, and its prepared rock."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from climber.base.errors import InputError
from climber.base.files.toml_tables import Table
from climber.base.values import identifier, text
from climber.sim.replay.container import Record, pack_array, packed_shape, unpack_array
from climber.sim.replay.size_limits import (
    DECODED_BYTE_WORK,
    PROBLEM_PART_BYTES,
    PROBLEM_PART_WORK,
    SHAPE_BYTES,
    SHAPE_WORK,
    Budget,
)
from climber.wall.format.mountain_reader import with_mountain_rock
from climber.wall.format.ranges import FRICTION, POSITION
from climber.wall.format.reader import MAX_BYTES, MAX_MESHES, parse_wall
from climber.wall.model import Wall
from climber.wall.rock.mesh import TriangleMesh, area
from climber.wall.rock.prepare import DRAWN

if TYPE_CHECKING:
    from climber.wall.rock.solid import Rock

MAX_FACES = 2 * DRAWN[1]
FURTHEST = 2 * POSITION.high  # m
MAX_NAME = 100_000  # characters
PACKED_VERTEX = 32  # bytes of Base64
PACKED_FACE = 16
ROW_BYTES = 24  # of a vertex or a face, in memory
MOUNTAIN_BYTES = 20_000_000  # of mesh that would take as long to read as a mountain takes to make
AREA_PARTS = 4  # a mesh is searched for area in parts, which takes less memory

_NO_MESH = f"not a mesh of up to {MAX_FACES:,} triangles"
_MESHES = ("drawn", "collision")


def wall_records(wall: Wall) -> list[Record]:
    """The rocks, and then the wall that they are part of."""
    if not wall.text or _outline(wall) != _outline(_read_again(wall)):
        raise InputError(f"{wall.name}: only a wall as it was read from a file can be recorded")
    rocks = [
        {"kind": "rock", "id": rock.id, "friction": rock.friction}
        | {name: _pack_mesh(getattr(rock, name)) for name in _MESHES}
        for rock in wall.rocks
        if not wall.mountain  # whose seed gives it again
    ]
    problem = {"problem": wall.problem} if wall.problem else {}
    return [*rocks, {"kind": "wall", "name": wall.name, "toml": wall.text, **problem}]


class WallReader:
    """Reads a replay's walls. No file that a wall's text names is opened."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._rocks: list[Rock] = []
        self._outlines: dict[str, Wall] = {}  # by their text

    def add_rock(self, record: Record) -> None:
        """Take in a part of the next wall."""
        if len(self._rocks) == MAX_MESHES:
            raise InputError(f"the limit is {MAX_MESHES} rocks")
        from climber.wall.rock.solid import Rock  # it brings in the compiler

        table = _table(record, "its rock", "id", "friction", *_MESHES)
        drawn = collision = self._mesh(table, "drawn")
        if record.get("collision") != record["drawn"]:
            collision = self._mesh(table, "collision")
        name = table.need("id", identifier)
        self._rocks.append(Rock(name, drawn, collision, table.need("friction", FRICTION)))

    def wall(self, record: Record) -> Wall:
        """A wall, with the rocks that came before it."""
        toml = record.get("toml")
        if not isinstance(toml, str) or len(toml) > MAX_BYTES:
            raise InputError("the wall's text is missing or too long")
        if toml not in self._outlines:
            self._budget.spend_on_wall(toml)
            self._outlines[toml] = read = parse_wall(toml, "its wall", with_rock=False)
            shapes = len(read.volumes) + sum(bool(panel.outline) for panel in read.panels)
            self._budget.spend("walls", SHAPE_WORK * shapes, SHAPE_BYTES * shapes)
        table = _table(record, "its wall", "name", "problem")
        wall = replace(self._outlines[toml], source="", rocks=tuple(self._rocks))
        self._rocks = []
        if wall.mountain:
            self._budget.spend("rocks", MOUNTAIN_BYTES * DECODED_BYTE_WORK, MOUNTAIN_BYTES)
            wall = with_mountain_rock(wall)
        if "problem" in table:
            parts = len(wall.holds) + len(wall.problems)
            self._budget.spend("walls", PROBLEM_PART_WORK * parts, PROBLEM_PART_BYTES * parts)
            wall = table.need("problem", lambda name: wall.with_problem(identifier(name)))
        return replace(wall, name=table.need("name", text))

    def _mesh(self, table: Table, key: str) -> TriangleMesh:
        vertices, faces = table.need(key, _counts)
        packed = PACKED_VERTEX * vertices + PACKED_FACE * faces
        self._budget.spend("rocks", packed * DECODED_BYTE_WORK, ROW_BYTES * (vertices + faces))
        return table.need(key, _read_mesh)


def _table(record: Record, place: str, *keys: str) -> Table:
    pairs = [(key, record[key]) for key in keys if key in record]
    if any(isinstance(value, str) and len(value) > MAX_NAME for _, value in pairs):
        raise InputError(f"{place}: a name is over the limit of {MAX_NAME:,} characters")
    return Table(pairs, lambda _: place)


def _read_again(wall: Wall) -> Wall:
    whole = parse_wall(wall.text, wall.source, False)
    return whole.with_problem(wall.problem) if wall.problem else whole


def _outline(wall: Wall) -> Wall:
    return replace(wall, name="", rocks=(), photos=())


def _pack_mesh(mesh: TriangleMesh) -> Record:
    return {"vertices": pack_array(mesh.vertices, "<f8"), "faces": pack_array(mesh.faces, "<i4")}


def _counts(stored: object) -> tuple[int, int]:
    """How many vertices and faces a packed mesh has."""
    if isinstance(stored, dict):
        vertices = packed_shape(stored.get("vertices"), "<f8")
        faces = packed_shape(stored.get("faces"), "<i4")
        if vertices[1:] == faces[1:] == (3,) and vertices[0] / 3 <= faces[0] <= MAX_FACES:
            return vertices[0], faces[0]
    raise InputError(_NO_MESH)


def _read_mesh(stored: Any) -> TriangleMesh:
    """The kernels trust a mesh's indices, so they are checked here."""
    vertices = unpack_array(stored["vertices"], "<f8").astype(float)
    faces = unpack_array(stored["faces"], "<i4").astype(np.int64)
    if (
        0 <= faces.min() <= faces.max() < len(vertices)
        and (np.abs(vertices) <= FURTHEST).all()
        and _has_area(mesh := TriangleMesh(vertices, faces))
    ):
        return mesh
    raise InputError(_NO_MESH)


def _has_area(mesh: TriangleMesh) -> bool:
    parts = np.array_split(mesh.faces, AREA_PARTS)
    return any(area(TriangleMesh(mesh.vertices, faces)) > 0 for faces in parts)
