"""A wall's solid parts, and how far a point is from them."""

from typing import NamedTuple

import numpy as np

from climber.base.algebra import (
    UP,
    ZERO,
    add,
    add_scaled,
    clip,
    distance,
    dot,
    norm,
    put_row,
    put_slice3,
    row,
    slice3,
    sub,
    times,
    to_axes,
    unit,
)
from climber.base.compiled import (
    ANY,
    Struct,
    bools,
    entry_point,
    floats,
    inline,
    ints,
    jitable,
    pointer,
)
from climber.base.terms import Array, Indices, Vector
from climber.wall.model import Wall
from climber.wall.queries.cut_shapes import CutShapes, is_cut, shape_distance, shape_entry

MOST_SURFACES = 256  # near the whole body at once; any more are left to the engine's contacts
NARROWINGS = 12  # each leaves two thirds of a line, so the last leaves under 1%

# The columns of a row of boxes.
_CENTRE = 0
_AXES = 3  # three of them
_HALVES = 12  # half the size along each axis


class Surfaces(NamedTuple):
    """The surfaces near some points, one row for each pair."""

    points: Indices
    distances: Array
    normals: Array


class Solids(Struct):
    """All that a body can bump into, kept up with the panels that move."""

    boxes: Array = floats(ANY, 15)  # a row for each of ``Wall.solids``
    at_rest: Array = floats(ANY, 15)
    shapes: CutShapes = pointer(CutShapes)
    first_volume: int = ints()  # the rows from this one on are volumes
    next_on_panel: Indices = ints(ANY)  # leads from a panel through its volumes, and ends with -1
    # A search for the surfaces near some points, which starts with those of the rocks.
    asked: Array = floats(ANY, 3)
    on_rock: int = ints()
    has_rocks: bool = bools()
    queried: Array = floats(2, 3)  # the first and the last point that the rocks were asked about
    points: Indices = ints(MOST_SURFACES)
    distances: Array = floats(MOST_SURFACES)
    normals: Array = floats(MOST_SURFACES, 3)

    def __init__(self, wall: Wall) -> None:
        self.rocks = wall.rocks
        self.has_rocks = bool(wall.rocks)
        self.boxes = self.at_rest = wall.solid_boxes
        self.shapes = CutShapes(wall)
        self.first_volume = len(wall.panels)
        self.next_on_panel = np.full(len(wall.solids), -1)
        for volume in range(len(wall.panels), len(wall.solids)):
            panel = wall.solid_panels[volume]
            self.next_on_panel[volume] = self.next_on_panel[panel]
            self.next_on_panel[panel] = volume

    def near(self, points: Array, within: float) -> Surfaces:
        """The surfaces within a distance of each point. Inside, distances are negative."""
        if len(points) > len(self.asked):
            self.asked = points
        self.asked[: len(points)] = points
        self.query_rocks(points, within)
        found = slice(_search_asked(self, len(points), within))
        return Surfaces(
            self.points[found].copy(), self.distances[found].copy(), self.normals[found].copy()
        )

    def query_rocks(self, points: Array, within: float) -> None:
        """Find the rocks' surfaces near some points. On a wall with rocks, ``search`` needs this.

        It is apart because rock is searched by kernels, which an entry point cannot call.
        """
        if not self.rocks:
            return
        count = 0
        for rock in self.rocks:
            which, distances, normals = rock.near(points, within)
            more = min(len(which), MOST_SURFACES - count)
            self.points[count : count + more] = which[:more]
            self.distances[count : count + more] = distances[:more]
            self.normals[count : count + more] = normals[:more]
            count += more
        self.on_rock = count
        if len(points):
            self.queried[0], self.queried[1] = points[0], points[-1]


@jitable
def move_panel(solids: Solids, index: int, rotation: Array, shift: Vector) -> None:
    """Pose a panel and its volumes."""
    while index >= 0:
        _move_box(solids, index, rotation, shift)
        index = solids.next_on_panel[index]


@jitable
def _move_box(solids: Solids, index: int, rotation: Array, shift: Vector) -> None:
    box = solids.boxes[index]
    at_rest = solids.at_rest[index]
    put_slice3(box, _CENTRE, add(to_axes(rotation, slice3(at_rest, _CENTRE)), shift))
    for j in range(3):
        put_slice3(box, _AXES + 3 * j, to_axes(rotation, slice3(at_rest, _AXES + 3 * j)))


@entry_point
def _search_asked(solids: Solids, count: int, within: float) -> int:
    return search(solids, solids.asked[:count], within)


@jitable
def search(solids: Solids, points: Array, within: float) -> int:
    """Add the ground and the solids to what ``query_rocks`` found. It returns the count of all."""
    if solids.has_rocks and len(points):
        ends = row(points, 0), row(points, len(points) - 1)
        if ends != (row(solids.queried, 0), row(solids.queried, 1)):
            raise RuntimeError("query_rocks must be given the same points before each search")
    count = solids.on_rock
    spread = 0.0
    for i in range(len(points)):
        spread = max(spread, distance(row(points, 0), row(points, i)))
        count = _note(solids, count, i, points[i, 2], UP, within)
    for box in range(len(solids.boxes) if len(points) else 0):
        if _from_box(solids.boxes[box], row(points, 0))[0] < spread + within:
            if is_cut(solids.shapes, box):
                count = _search_shape(solids, count, box, points, within)
                continue
            for i in range(len(points)):
                gap, normal = _from_box(solids.boxes[box], row(points, i))
                count = _note(solids, count, i, gap, normal, within)
    return count


@jitable
def _search_shape(solids: Solids, count: int, box: int, points: Array, within: float) -> int:
    for i in range(len(points)):
        if _from_box(solids.boxes[box], row(points, i))[0] < within:
            gap, normal = _from_shape(solids, box, row(points, i))
            count = _note(solids, count, i, gap, normal, within)
    return count


@inline
def _note(solids: Solids, count: int, point: int, gap: float, normal: Vector, within: float) -> int:
    if gap >= within or count == MOST_SURFACES:
        return count
    solids.points[count] = point
    solids.distances[count] = gap
    put_row(solids.normals, count, normal)
    return count + 1


@jitable
def panel_distance(solids: Solids, index: int, point: Vector) -> float:
    """The signed distance from a panel with its volumes."""
    least = np.inf
    while index >= 0:
        if is_cut(solids.shapes, index):
            least = min(least, _from_shape(solids, index, point)[0])
        else:
            least = min(least, _from_box(solids.boxes[index], point)[0])
        index = solids.next_on_panel[index]
    return least


@jitable
def panel_entry(
    solids: Solids, index: int, start: Vector, direction: Vector
) -> tuple[float, Vector]:
    """How far a ray goes to enter a panel or its volumes, and the normal. A miss is infinite."""
    least = np.inf
    nearest = UP
    while index >= 0:
        box = solids.boxes[index]
        if is_cut(solids.shapes, index):
            offset = _to_box(box, sub(start, slice3(box, _CENTRE)))
            far, normal = shape_entry(solids.shapes, index, offset, _to_box(box, direction))
            normal = _to_world(box, normal)
        else:
            far, normal = _box_entry(box, start, direction)
        if far < least:
            least = far
            nearest = normal
        index = solids.next_on_panel[index]
    return least, nearest


@jitable
def nearest_on_line(
    solids: Solids, volume: int, start: Vector, end: Vector, within: float
) -> tuple[float, float, Vector]:
    """Where a line is nearest to a volume: the share of its length, the distance and the way out.

    The distance may be infinite if it is more than ``within``. A volume is convex, so the distance
    has only one minimum along the line.
    """
    along = sub(end, start)
    if _from_box(solids.boxes[volume], add_scaled(start, along, 0.5))[0] > within + norm(along) / 2:
        return 0.0, np.inf, UP
    low = 0.0
    high = 1.0
    for _ in range(NARROWINGS):
        third = (high - low) / 3
        first = _from_shape(solids, volume, add_scaled(start, along, low + third))[0]
        if first < _from_shape(solids, volume, add_scaled(start, along, high - third))[0]:
            high -= third
        else:
            low += third
    # At an edge the two sides have different ways out. Their mean is the one across the line.
    gap, before = _from_shape(solids, volume, add_scaled(start, along, low))
    after = _from_shape(solids, volume, add_scaled(start, along, high))[1]
    return (low + high) / 2, gap, unit(add(before, after))


@jitable
def height_under_top(solids: Solids, volume: int, point: Vector) -> float:
    """How much further out from its panel a volume stands than a point does."""
    box = solids.boxes[volume]
    return float(box[_HALVES + 2] - _to_box(box, sub(point, slice3(box, _CENTRE)))[2])


@jitable
def _from_shape(solids: Solids, index: int, point: Vector) -> tuple[float, Vector]:
    box = solids.boxes[index]
    offset = _to_box(box, sub(point, slice3(box, _CENTRE)))
    gap, normal = shape_distance(solids.shapes, index, offset)
    return gap, _to_world(box, normal)


@jitable
def _to_box(box: Array, way: Vector) -> Vector:
    """A vector of the world, in a box's axes."""
    return (
        dot(way, slice3(box, _AXES)),
        dot(way, slice3(box, _AXES + 3)),
        dot(way, slice3(box, _AXES + 6)),
    )


@jitable
def _to_world(box: Array, way: Vector) -> Vector:
    flat = add_scaled(times(slice3(box, _AXES), way[0]), slice3(box, _AXES + 3), way[1])
    return add_scaled(flat, slice3(box, _AXES + 6), way[2])


@jitable
def _box_entry(box: Array, start: Vector, direction: Vector) -> tuple[float, Vector]:
    enter = -np.inf
    leave = np.inf
    normal = UP
    offset = sub(start, slice3(box, _CENTRE))
    for j in range(3):
        axis = slice3(box, _AXES + 3 * j)
        half = box[_HALVES + j]
        side = dot(offset, axis)
        slope = dot(direction, axis)
        if slope == 0:
            if abs(side) > half:
                return np.inf, UP
            continue
        middle = -side / slope
        span = half / abs(slope)
        if middle - span > enter:
            enter = middle - span
            normal = times(axis, -1.0 if slope > 0 else 1.0)
        leave = min(leave, middle + span)
    return (enter if 0 <= enter <= leave else np.inf), normal


@inline
def _from_box(box: Array, point: Vector) -> tuple[float, Vector]:
    """The signed distance, and the way out."""
    offset = sub(point, slice3(box, _CENTRE))
    outside = ZERO
    gap = -np.inf
    normal = UP
    for j in range(3):
        axis = slice3(box, _AXES + 3 * j)
        half = box[_HALVES + j]
        side = dot(offset, axis)
        outside = add_scaled(outside, axis, side - clip(side, -half, half))
        if abs(side) - half > gap:
            gap = abs(side) - half
            normal = times(axis, 1.0 if side >= 0 else -1.0)
    if gap > 0:
        return norm(outside), times(outside, 1 / norm(outside))
    return gap, normal
