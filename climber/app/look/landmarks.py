"""The places on a route that are labelled while it is looked over."""

from typing import NamedTuple

import numpy as np

from climber.base.terms import HANDS, LIMBS, Array
from climber.wall.model import Wall
from climber.wall.queries.geometry import WallGeometry


class Landmark(NamedTuple):
    kind: str  # start, finish, belay or bolt
    point: Array


def landmarks(wall: Wall, geometry: WallGeometry) -> list[Landmark]:
    """The start's, then the finish's, then the bolts. There is always a start and a finish."""
    starts = _starts(wall)
    return [
        *(Landmark("start", point) for point in starts),
        *(Landmark("finish", point) for point in _finishes(wall, geometry, starts[0])),
        *(Landmark("belay" if bolt.stance else "bolt", bolt.point) for bolt in wall.bolts),
    ]


def _starts(wall: Wall) -> list[Array]:
    if wall.spawn:
        return [np.array(wall.spawn.at)]
    start = wall.route.start
    places = [start[LIMBS[hand]] for hand in HANDS if LIMBS[hand] in start] or start.values()
    return [
        wall.holds[at].grip_point if isinstance(at, str) else np.array(at)
        for at in dict.fromkeys(places)
    ]


def _finishes(wall: Wall, geometry: WallGeometry, start: Array) -> list[Array]:
    route = wall.route
    if wall.goal:
        return [np.array(wall.goal.at)]
    if route.finish:
        return [wall.holds[name].grip_point for name in route.finish]
    tops = [panel.point(*corner)[2] for panel in wall.panels for corner in panel.corners]
    tops += [rock.collision.vertices[:, 2].max() for rock in wall.rocks]
    height = max(tops) if route.finish_height is None else route.finish_height
    x, y, _ = wall.bolts[-1].point if wall.bolts else start
    x, y, _ = geometry.plane_near(np.array([x, y, height]))[0]
    return [np.array([x, y, height])]
