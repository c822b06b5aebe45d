"""What is drawn over the wall: the selection, its handles, the route and the solver's way."""

import itertools
import math
from collections.abc import Iterable

import numpy as np

from climber.app.editor.cards.route_fields import LIMB_MARKS
from climber.app.editor.tools.drags import Handle
from climber.base.terms import LIMBS, Array
from climber.editor import route
from climber.editor.parts import Part, panel_of, volume_of
from climber.editor.selection import place_of
from climber.render.camera.view import NEAR, View
from climber.render.gl.sketch import SMALL, Sketch
from climber.render.materials.palette import (
    BAD,
    GOOD,
    HOLD_COLOURS,
    INK,
    LIMB_COLOURS,
    WARNING,
    WHITE,
    Colour,
)
from climber.solver.move_descriptions import Move
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel, Volume

HOLD_RING = (0.11, 9.0)  # m, and the least in units
USE_RING = 0.13  # m round a hold that a problem uses


class EditorMarks:
    """Draws the marks. A new one is made for each frame."""

    def __init__(self, sketch: Sketch, view: View, wall: Wall) -> None:
        self._sketch = sketch
        self._view = view
        self._wall = wall

    def part(self, part: Part, colour: Colour) -> None:
        """Outline a part."""
        if part.kind == "hold":
            self._ring(self._wall.whole.holds[part.id].grip_point, colour)
        elif part.is_solid:
            self._solid(panel_of(self._wall, part.id), colour)
        elif part.kind == "volume":
            self._solid(volume_of(self._wall, part.id), colour)
        else:
            if part.kind == "corner":
                self._solid(panel_of(self._wall, part.id), colour)
            self._ring(place_of(self._wall, part), colour, 16)

    def name(self, hold: Hold) -> None:
        """Label a hold with the name that the solver's moves use."""
        self._tag(hold.grip_point, f"{hold.kind} {hold.id}", INK, 30)

    def preview(self, made_part: Hold | Panel | Volume) -> None:
        """Outline what a click would make."""
        if isinstance(made_part, Panel | Volume):
            self._solid(made_part, GOOD)
        else:
            self._ring(made_part.panel.point(*made_part.at), HOLD_COLOURS[made_part.kind])

    def reach(self, hold: Hold) -> None:
        """Show the distance from a hold to the nearest lower handhold."""
        points = self._wall.grip_points
        gaps = np.linalg.norm(points - hold.grip_point, axis=1)
        gaps[points[:, 2] >= hold.grip_point[2]] = math.inf
        for index in np.argsort(gaps)[:16].tolist():
            if math.isfinite(gaps[index]) and self._wall.holds_in_order[index].is_handhold:
                self._line(points[index], hold.grip_point, WHITE, 1.0)
                self._tag((points[index] + hold.grip_point) / 2, f"{gaps[index]:.2f} m", INK, 0)
                return

    def handles(self, handles: Iterable[Handle], active: Handle | None) -> None:
        sketch = self._sketch
        for handle in handles:
            x, y, depth = self._view.pixel(handle.point)
            if depth <= NEAR:
                continue
            lit = active is not None and np.array_equal(active.point, handle.point)
            self._line(handle.anchor, handle.point, WARNING, 1.5)
            sketch.circle(x, y, 10.5, INK)
            sketch.circle(x, y, 9, WHITE if lit else WARNING)
            if handle.selects:
                for dx, dy in ((5, 0), (0, 5)) if handle.verb == "add corner" else ():
                    sketch.line((x - dx, y - dy), (x + dx, y + dy), 2.0, INK)
                continue
            further = self._view.pixel(handle.point + 0.01 * handle.way)
            angle = math.atan2(further[1] - y, further[0] - x)
            for way in (angle, angle + math.pi):
                tip = x + 6 * math.cos(way), y + 6 * math.sin(way)
                for barb in (-0.75, 0.75):
                    tail = tip[0] - 4.5 * math.cos(way + barb), tip[1] - 4.5 * math.sin(way + barb)
                    sketch.line(tail, tip, 1.6, INK)
            if lit or handle.verb != "resize":
                self._tag(handle.point, handle.verb, INK, 22)

    def route(self) -> None:
        """Label the start, the finish, the spawn, the goal and the sentries' paths."""
        wall = self._wall
        for id in wall.problem_named(wall.problem).named_holds if wall.problem else ():
            self._use(wall.holds[id])
        for place in dict.fromkeys(wall.route.start.values()):
            limbs = [limb for limb in LIMBS if wall.route.start.get(limb) == place]
            for k, limb in enumerate(limbs):
                colour = LIMB_COLOURS[LIMBS.index(limb)]
                aside = 30 * k - 15 * (len(limbs) - 1)
                self._tag(route.point_of(wall, place), LIMB_MARKS[limb], colour, -24, aside)
        for id in wall.route.finish:
            self._tag(wall.holds[id].grip_point, "Finish", GOOD, 50)
        for name, mark in (("Spawn", wall.spawn), ("Goal", wall.goal)):
            if mark:
                self._ring(np.array(mark.at), GOOD, 10)
                self._tag(np.array(mark.at), name, GOOD, -26)
        for sentry in wall.sentries:
            path = np.array(sentry.path)
            for start, end in zip(path, np.roll(path, 1, axis=0), strict=True):
                self._line(start, end, BAD, 1.5)
            self._tag(path[0], "Sentry", BAD, 14)

    def moves(self, moves: Iterable[Move], lit: int | None) -> None:
        """Number each move where it arrives. Numbers that would overlap are put side by side."""
        taken: list[tuple[float, float]] = []
        for index, move in enumerate(moves):
            x, y, depth = self._view.pixel(np.array(move.point))
            if depth <= NEAR:
                continue
            way = -1 if move.limb.startswith("left") else 1
            x += 20 * way
            while any(math.dist((x, y), other) < 19 for other in taken):
                x += 10 * way
            taken.append((x, y))
            self._sketch.circle(x, y, 14 if index == lit else 11, WHITE if index == lit else INK)
            self._sketch.circle(x, y, 10, LIMB_COLOURS[LIMBS.index(move.limb)])
            self._sketch.text(str(index + 1), x, y - 5, SMALL, INK, 0.5)

    def stuck(self, point: Array) -> None:
        self._ring(point, BAD, 18)
        self._tag(point, "Stuck here", BAD, 34)

    def _use(self, hold: Hold) -> None:
        """Ring a problem's hold as a training board lights one. A foothold's ring is smaller."""
        x, y, depth = self._view.pixel(hold.panel.point(*hold.at, 0.02))
        if depth > NEAR:
            radius = USE_RING * self._view.focal_length / depth * (0.7 if hold.feet_only else 1.0)
            self._sketch.circle(x, y, radius + 1, INK, 0.6, 4.0)
            self._sketch.circle(x, y, radius, WARNING if hold.feet_only else GOOD, 1.0, 2.0)

    def _solid(self, solid: Panel | Volume, colour: Colour) -> None:
        if isinstance(solid, Volume):
            for start, end in solid.centre + solid.cut_shape.parts[0].edges @ solid.axes:
                self._line(start, end, colour, 1.5)
        elif solid.is_block:
            self._block(solid, colour)
        else:
            points = [solid.point(*corner) for corner in solid.corners]
            for start, end in itertools.pairwise([*points, points[0]]):
                self._line(start, end, colour, 2.5)

    def _block(self, panel: Panel, colour: Colour) -> None:
        signs = list(itertools.product((-1, 1), repeat=3))
        for first, second in itertools.combinations(np.array(signs), 2):
            if (first != second).sum() == 1:
                start, end = (
                    panel.centre + np.array([first, second]) * panel.extent / 2 @ panel.axes
                )
                self._line(start, end, colour, 2.5 if first[2] + second[2] > 0 else 1.2)

    def _ring(self, point: Array, colour: Colour, least: float = HOLD_RING[1]) -> None:
        x, y, depth = self._view.pixel(point)
        if depth > NEAR:
            radius = max(HOLD_RING[0] * self._view.focal_length / depth, least)
            self._sketch.circle(x, y, radius + 2, INK, 0.8, 4.5)
            self._sketch.circle(x, y, radius + 1, colour, 1.0, 2.5)

    def _line(self, start: Array, end: Array, colour: Colour, thickness: float) -> None:
        """Draw the part of a line that is in front of the eye."""
        depths = (np.array([start, end]) - self._view.eye) @ self._view.axes[2]
        if depths.max() <= NEAR:
            return
        if depths.min() < NEAR:
            cut = start + (end - start) * (NEAR - depths[0]) / (depths[1] - depths[0])
            start, end = (cut, end) if depths[0] < NEAR else (start, cut)
        ends = self._view.pixel(start)[:2], self._view.pixel(end)[:2]
        self._sketch.line(*ends, thickness + 2, INK, 0.5)
        self._sketch.line(*ends, thickness, colour)

    def _tag(self, point: Array, text: str, colour: Colour, above: float, aside: float = 0) -> None:
        x, y, depth = self._view.pixel(point)
        if depth > NEAR:
            x = x + aside
            y = y + above
            width = self._sketch.text_width(text, SMALL) + 10
            self._sketch.box(x - width / 2, y - 9, width, 18, colour, 0.9, 5)
            self._sketch.text(text, x, y - 5, SMALL, WHITE if colour == INK else INK, 0.5)
