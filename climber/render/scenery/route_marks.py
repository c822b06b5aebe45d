"""The marks of a route: a V of tape at each start, and a chequered flag or line at the finish."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import about_z
from climber.render.extent import bare_starts
from climber.render.materials.palette import INK, WHITE, rgb
from climber.render.mesh import Mesh, clipped_polygon, quad, surface
from climber.wall.model import Wall
from climber.wall.parts.holds import GRIP_STANDOFF
from climber.wall.parts.panels import Panel

if TYPE_CHECKING:
    from climber.wall.rock.solid import Rock

TAPE_LIFT = 0.002  # m off the face, clear of the depth buffer's error
ROCK_LIFT = 0.007  # m, the same on rock, which also bulges between the tape's vertices
START_TAPE = rgb(0x12B5A0)
CHEQUER = 0.045  # m, a square of the finish flag
FLAG_SQUARES = 6  # across
FLAG_RISE = 0.1  # m above its hold
STRIP = (0.01, 0.1)  # m: half the width of one arm of a V, and its length
STRIP_PIECES = 8
STRIP_LEAN = 0.75  # radians
STRIP_DROP = 0.18  # m from a start down to the point of its V
PROJECTION_RANGE = 0.2  # m in front of a start and behind it, within which tape finds the rock


def route_tape(wall: Wall) -> Iterator[tuple[str, Mesh]]:
    """The mesh of each piece of tape, with the id of the panel that carries it, or "" on rock."""
    named = (place for place in wall.route.start.values() if isinstance(place, str))
    for hold in (wall.holds[name] for name in dict.fromkeys(named)):
        panel = hold.panel
        for strip in _v_strips(_v_drop(panel, hold.at)):
            yield panel.id, strip.placed(panel.point(*hold.at), panel.axes)
    rocks = {rock.id: rock for rock in wall.rocks}
    for start in bare_starts(wall):
        out = start.surface_axes[2]
        for strip in _v_strips():
            flat = strip.placed(start.point - GRIP_STANDOFF * out, start.surface_axes)
            yield (
                start.panel,
                _projected_onto(flat, rocks[start.id], out) if start.kind == "rock" else flat,
            )
    yield from _flags(wall)


def _flags(wall: Wall) -> Iterator[tuple[str, Mesh]]:
    """The finish flags' tiles. They lie on one grid for each panel, so that close flags join up."""
    square = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]) * CHEQUER
    tiles: dict[tuple[Panel, int, int], None] = {}
    for hold in (wall.holds[name] for name in wall.route.finish):
        right, up = hold.at
        panel = hold.panel
        middle = round(right / CHEQUER)
        bottom = min(round((up + FLAG_RISE) / CHEQUER), int(panel.bounds[1, 1] / CHEQUER) - 2)
        for column in range(middle - FLAG_SQUARES // 2, middle + FLAG_SQUARES // 2):
            for row in (bottom, bottom + 1):
                if _is_on(panel, square[:, :2] + (column * CHEQUER, row * CHEQUER)):
                    tiles[panel, column, row] = None
    for panel, column, row in tiles:
        tile = quad(square, INK if (row + column) % 2 else WHITE)
        yield (
            panel.id,
            tile.placed(panel.point(column * CHEQUER, row * CHEQUER, TAPE_LIFT), panel.axes),
        )


def finish_line(surfaces: Iterable[Mesh], height: float) -> Mesh | None:
    """A band for the ``chequer`` texture, whose top is where the surfaces cross a height."""
    low = height - 2 * CHEQUER
    rows = []
    for mesh in surfaces:
        heights = mesh.positions[mesh.triangles, 2]
        lifted = np.hstack([mesh.positions + ROCK_LIFT * mesh.normals, mesh.normals])
        for triangle in mesh.triangles[(heights.max(1) > low) & (heights.min(1) < height)]:
            outline = clipped_polygon(lifted[triangle], lifted[triangle, 2] - low)
            outline = clipped_polygon(outline, height - outline[:, 2])
            sideways = int(abs(lifted[triangle, 3].sum()) > abs(lifted[triangle, 4].sum()))
            for k in range(2, len(outline)):
                fan = outline[0], outline[k - 1], outline[k]
                rows += [(*corner, corner[sideways], corner[2] - low) for corner in fan]
    if not rows:
        return None
    table = np.array(rows)
    count = len(rows)
    white = np.ones((count, 3))
    bones = np.zeros(count, np.int64)
    uvs = table[:, 6:] / (2 * CHEQUER)
    triangles = np.arange(count).reshape(-1, 3)
    return Mesh(table[:, :3], table[:, 3:6], white, uvs, bones, triangles)


def _v_drop(panel: Panel, at: tuple[float, float]) -> float:
    """How far under a hold its V starts: less than usual where an outline leaves no room."""
    for drop in np.linspace(STRIP_DROP, STRIP_DROP / 3, 5).tolist() if panel.outline else ():
        if panel.distance_off((at[0], at[1] - drop)) < 0:
            return float(drop)
    return STRIP_DROP / 3 if panel.outline else STRIP_DROP


def _is_on(panel: Panel, points: Array) -> bool:
    return all(panel.distance_off(point) <= 0 for point in points)


def _v_strips(drop: float = STRIP_DROP) -> Iterator[Mesh]:
    half, length = STRIP
    ups = np.linspace(0, length, STRIP_PIECES + 1)
    points = np.array([(x, y, 0.0) for y in ups for x in (-half, half)])
    pieces = 2 * np.arange(STRIP_PIECES)[:, None] + (0, 1, 3, 0, 3, 2)
    strip = surface(points, pieces.reshape(-1, 3), START_TAPE)
    for lean in (-STRIP_LEAN, STRIP_LEAN):
        yield strip.placed((0.0, -drop, TAPE_LIFT), about_z(lean))


def _projected_onto(flat: Mesh, rock: "Rock", out: Array) -> Mesh:
    """Flat tape, with its vertices moved along ``out`` onto a rock."""
    points = flat.positions.copy()
    for point in points:
        hit = rock.cast(point + PROJECTION_RANGE * out, -out)
        if hit and hit[0] < 2 * PROJECTION_RANGE:
            point += (PROJECTION_RANGE - hit[0] + ROCK_LIFT) * out
    return surface(points, flat.triangles, START_TAPE)
