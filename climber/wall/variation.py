"""A wall as the ``wall`` settings change it: tipped, or with other hold sizes or friction."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import HANDS, LIMBS, Array
from climber.base.vectors import about_x, about_z, vector
from climber.wall.model import Wall
from climber.wall.parts.bolts import Bolt
from climber.wall.parts.holds import Hold
from climber.wall.parts.motions import Sway
from climber.wall.parts.panels import Panel, Volume, VolumeFace
from climber.wall.parts.routes import Route
from climber.wall.parts.variations import Tilt, Variation
from climber.wall.rock.mesh import TriangleMesh

if TYPE_CHECKING:
    from climber.wall.rock.solid import Rock

NO_ROLL = 1e-6  # degrees
Bolted = TypeVar("Bolted", Hold, Volume)


def varied(wall: Wall, variation: Variation) -> Wall:
    """The wall of its file under a variation, in place of any that it has already."""
    if wall.variation == variation:
        return wall
    wall = wall.as_filed
    if variation == Variation():
        return wall
    _check(wall, variation)
    return _Varier(wall, variation).wall()


def _check(wall: Wall, variation: Variation) -> None:
    name = wall.reference or wall.name
    if wall.mountain:
        raise InputError(f"{name}: the wall settings cannot change a mountain")
    if variation.overhang and (wall.spawn or not wall.route.start):
        raise InputError(f"{name}: wall.overhang needs a route that starts on holds")
    if variation.hold_size != 1 and not wall.holds:
        raise InputError(f"{name}: wall.hold_size needs marked holds, and this wall has none")


def _tilt(wall: Wall, degrees: float) -> Tilt:
    """About the starting hands, and then up by as much as any starting limb has gone down."""
    start = wall.route.start
    holds = [wall.holds[place] for place in start.values() if isinstance(place, str)]
    points = {
        limb: wall.holds[place].grip_point if isinstance(place, str) else np.array(place)
        for limb, place in start.items()
    }
    hands = [points[LIMBS[hand]] for hand in HANDS if LIMBS[hand] in points]
    pivot = np.mean(hands or list(points.values()), axis=0)
    facing = about_z(math.radians(holds[0].panel.host.heading if holds else 0.0))
    rotation = facing @ about_x(math.radians(degrees)) @ facing.T
    shift = pivot - rotation @ pivot
    shift[2] += max(0.0, *((at - rotation @ at - shift)[2] for at in points.values()))
    return Tilt(rotation, shift)


class _Varier:
    def __init__(self, wall: Wall, variation: Variation) -> None:
        self._wall = wall
        self._variation = variation
        self._tilt = _tilt(wall, variation.overhang) if variation.overhang else None
        self._panels = {panel.id: self._panel(panel) for panel in wall.panels}
        self._volumes = {
            each.id: replace(self._bolted(each), friction=each.friction * variation.friction)
            for each in wall.volumes
        }

    def wall(self) -> Wall:
        wall = self._wall
        whole = wall.problem_of
        return replace(
            wall,
            panels=tuple(self._panels.values()),
            volumes=tuple(self._volumes.values()),
            holds=self._holds(wall),
            route=self._route(wall.route),
            rocks=tuple(map(self._rock, wall.rocks)),
            bolts=tuple(map(self._bolt, wall.bolts)),
            photos=(),
            problem_of=whole and replace(whole, holds=self._holds(whole)),
            variation=self._variation,
            tilt=self._tilt,
            varied_from=wall,
        )

    def _panel(self, panel: Panel) -> Panel:
        """One that faces another way than the start is also rolled in its own plane."""
        panel = replace(panel, friction=panel.friction * self._variation.friction)
        if (tilt := self._tilt) is None:
            return panel
        right, up, out = panel.axes @ tilt.rotation.T
        heading = math.atan2(right[1], right[0])
        if abs(right[2]) > math.radians(NO_ROLL):
            heading = math.atan2(out[0], -out[1])
        inward = np.array([-math.sin(heading), math.cos(heading), 0.0])
        tipped = replace(
            panel,
            origin=tilt.point(panel.origin),
            heading=math.degrees(heading),
            overhang=math.degrees(math.atan2(-out[2], -out @ inward)),
        )
        if isinstance(motion := panel.motion, Sway):
            tipped = replace(tipped, motion=replace(motion, offset=tilt.direction(motion.offset)))
        elif motion:
            moved = replace(
                motion, pivot=tilt.point(motion.pivot), axis=tilt.direction(motion.axis)
            )
            tipped = replace(tipped, motion=moved)
        if not (panel.outline or self._roll(panel, tipped)):
            return tipped
        if panel.is_block:
            name = self._wall.reference or self._wall.name
            raise InputError(f"{name}: wall.overhang cannot tip the block {panel.id!r} sideways")
        corners = panel.corners @ np.array([right, up]) @ tipped.axes[:2].T
        return tipped.with_outline(tuple((x, y) for x, y in corners.tolist()))

    def _roll(self, old: Panel, new: Panel) -> float:
        """The degrees by which what is on a face turns, against that face's new axes."""
        if self._tilt is None:
            return 0.0
        right, up = new.axes[:2] @ self._tilt.rotation @ old.axes[0]
        roll = math.degrees(math.atan2(up, right))
        return roll if abs(roll) > NO_ROLL else 0.0

    def _face(self, old: Panel) -> Panel:
        if isinstance(old, VolumeFace):
            return self._volumes[old.volume.id].faces[old.name]
        return self._panels[old.id]

    def _place(self, old: Panel, at: tuple[float, ...]) -> tuple[float, float]:
        """A place on a face, in the axes that the face has afterwards."""
        turn = about_z(math.radians(self._roll(old, self._face(old))))
        right, up = (turn[:2, :2] @ at).tolist()
        return right, up

    def _bolted(self, part: Bolted) -> Bolted:
        face = self._face(part.panel)
        rotation = part.rotation + self._roll(part.panel, face)
        return replace(part, panel=face, at=self._place(part.panel, part.at), rotation=rotation)

    def _holds(self, wall: Wall) -> dict[str, Hold]:
        _, size, friction = self._variation
        return {
            id: replace(
                self._bolted(hold), size=hold.depth * size, friction=hold.friction * friction
            )
            for id, hold in wall.holds.items()
        }

    def _bolt(self, bolt: Bolt) -> Bolt:
        if bolt.panel:
            return replace(bolt, panel=self._face(bolt.panel), at=self._place(bolt.panel, bolt.at))
        return replace(bolt, at=self._tilt.point(vector(bolt.point))) if self._tilt else bolt

    def _rock(self, rock: "Rock") -> "Rock":
        drawn = self._mesh(rock.drawn)
        collision = drawn if rock.collision is rock.drawn else self._mesh(rock.collision)
        friction = rock.friction * self._variation.friction
        return replace(rock, drawn=drawn, collision=collision, friction=friction)

    def _mesh(self, mesh: TriangleMesh) -> TriangleMesh:
        if (tilt := self._tilt) is None:
            return mesh
        return TriangleMesh(mesh.vertices @ tilt.rotation.T + tilt.shift, mesh.faces)

    def _route(self, route: Route) -> Route:
        if (tilt := self._tilt) is None:
            return route
        start = {
            limb: place if isinstance(place, str) else tilt.point(place)
            for limb, place in route.start.items()
        }
        height = route.finish_height
        if height is not None:
            height = tilt.point(vector(self._finish_point(height)))[2]
        return replace(route, start=start, finish_height=height)

    def _finish_point(self, height: float) -> Array:
        """Where the route meets a height: at the hold or the rock that is nearest to there."""
        wall = self._wall
        first = next(iter(wall.route.start.values()))
        x, y, _ = wall.holds[first].grip_point if isinstance(first, str) else first
        points = np.vstack([wall.grip_points, *(rock.drawn.vertices for rock in wall.rocks)])
        if not len(points):
            return np.array([x, y, height])
        gaps = np.linalg.norm((points - (x, y, height)) * (1, 1, 10), axis=1)
        return np.append(points[gaps.argmin(), :2], height)
