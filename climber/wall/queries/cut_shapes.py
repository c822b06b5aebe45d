"""Distances and rays against the solids that are not boxes, in compiled code.

Points and directions are in the axes of a solid's bounding box, from its centre. The sums are those
of ``wall.shapes.convex``, for one point at a time.
"""

import numpy as np

from climber.base.algebra import UP, add_scaled, clip, dot, norm, row, slice3, sub, times
from climber.base.compiled import ANY, Struct, bools, floats, ints, jitable
from climber.base.terms import Array, Flags, Indices, Vector
from climber.wall.model import Wall
from climber.wall.shapes.convex import ON_FACE


class CutShapes(Struct):
    """The convex parts of all of a wall's shapes, one after another.

    Item i of each ``first_`` array is where the rows of solid or part i start, and item i + 1 where
    they end. A solid that fills its box has no parts.
    """

    first_parts: Indices = ints(ANY)
    first_planes: Indices = ints(ANY)
    first_edges: Indices = ints(ANY)
    normals: Array = floats(ANY, 3)
    offsets: Array = floats(ANY)
    seams: Flags = bools(ANY)
    edges: Array = floats(ANY, 6)  # both ends

    def __init__(self, wall: Wall) -> None:
        owned = [solid.cut_shape.parts if solid.cut_shape else () for solid in wall.solids]
        parts = [part for own in owned for part in own]
        self.first_parts = np.cumsum([0, *map(len, owned)])
        self.first_planes = np.cumsum([0, *(len(part.offsets) for part in parts)])
        self.first_edges = np.cumsum([0, *(len(part.edges) for part in parts)])
        if parts:
            self.normals = np.concatenate([part.normals for part in parts])
            self.offsets = np.concatenate([part.offsets for part in parts])
            self.seams = np.concatenate([part.seams for part in parts])
            self.edges = np.concatenate([part.edges for part in parts]).reshape(-1, 6)


@jitable
def is_cut(shapes: CutShapes, solid: int) -> bool:
    return bool(shapes.first_parts[solid + 1] > shapes.first_parts[solid])


@jitable
def shape_distance(shapes: CutShapes, solid: int, point: Vector) -> tuple[float, Vector]:
    """The signed distance, and the way out."""
    least = np.inf
    way = UP
    for part in range(shapes.first_parts[solid], shapes.first_parts[solid + 1]):
        gap, normal = _part_distance(shapes, part, point)
        if gap < least:
            least = gap
            way = normal
    return least, way


@jitable
def shape_entry(
    shapes: CutShapes, solid: int, start: Vector, direction: Vector
) -> tuple[float, Vector]:
    """How far a ray goes to enter, and the normal there. A miss is infinitely far."""
    least = np.inf
    normal = UP
    for part in range(shapes.first_parts[solid], shapes.first_parts[solid + 1]):
        enter = -np.inf
        leave = np.inf
        entered = 0
        for plane in range(shapes.first_planes[part], shapes.first_planes[part + 1]):
            height = _height(shapes, plane, start)
            slope = dot(row(shapes.normals, plane), direction)
            if slope > 0:
                leave = min(leave, -height / slope)
            elif slope < 0 and -height / slope > enter:
                enter = -height / slope
                entered = plane
            elif slope == 0 and height > 0:
                leave = -np.inf
        if 0 <= enter <= leave and enter < least and not shapes.seams[entered]:
            least = enter
            normal = row(shapes.normals, entered)
    return least, normal


@jitable
def _part_distance(shapes: CutShapes, part: int, point: Vector) -> tuple[float, Vector]:
    gap, plane = _highest(shapes, part, point, True)
    if gap <= 0:
        gap, plane = _highest(shapes, part, point, False)
        return gap, row(shapes.normals, plane)
    normal = row(shapes.normals, plane)
    if _highest(shapes, part, add_scaled(point, normal, -gap), True)[0] <= ON_FACE:
        return gap, normal
    gap = np.inf
    for edge in range(shapes.first_edges[part], shapes.first_edges[part + 1]):
        start = slice3(shapes.edges[edge], 0)
        along = sub(slice3(shapes.edges[edge], 3), start)
        offset = sub(point, start)
        offset = add_scaled(offset, along, -clip(dot(offset, along) / dot(along, along), 0.0, 1.0))
        if norm(offset) < gap:
            gap = norm(offset)
            normal = times(offset, 1 / gap)
    return gap, normal


@jitable
def _highest(shapes: CutShapes, part: int, point: Vector, with_seams: bool) -> tuple[float, int]:
    """A point's greatest height over the planes of a part, and that plane."""
    most = -np.inf
    highest = 0
    for plane in range(shapes.first_planes[part], shapes.first_planes[part + 1]):
        height = _height(shapes, plane, point)
        if height > most and (with_seams or not shapes.seams[plane]):
            most = height
            highest = plane
    return most, highest


@jitable
def _height(shapes: CutShapes, plane: int, point: Vector) -> float:
    return float(dot(row(shapes.normals, plane), point) - shapes.offsets[plane])
