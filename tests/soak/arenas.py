"""The walls that the soak plays on: every kind of level, each from many starts."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import cache

import numpy as np
from courses import Course, box, playground
from scenes import ladder

from climber import InputError, Simulation, load_wall, shipped_walls
from climber.wall.contact_site import on_rock
from climber.wall.parts.motions import Turn
from climber.wall.parts.routes import Spawn


def tight_places():
    """Low roofs, slots, a rail, a trough and a turning beam, close together."""
    return Course(
        box((1.5, 3.5), (-1, 1), (0.55, 0.7)),
        box((1.5, 3.5), (1.5, 3.5), (0.95, 1.0)),
        box((-1, 1), (2, 4), (1.35, 1.5)),
        box((-4, -2), (1, 2), (0, 2.2)),
        box((-4, -2), (2.35, 3.3), (0, 2.2)),
        box((-4, -2), (-0.5, 0.45), (0, 2.2)),
        box((-1.5, 1.5), (-1.5, -1.42), (0.95, 1.03)),
        box((-4, -2), (-2.2, -2), (0, 2), slope=30),
        box((-4, -2), (-3.2, -3), (0, 2), slope=-30),
        box((1, 4), (-4.1, -3.9), (0, 0.7), motion=Turn((2.5, -4, 0), (0, 0, 1), 8)),
    ).sim.wall


@cache
def low_roof(height, slope=0):
    """Its middle is that high, and it rises away from the origin at a slope in degrees."""
    return Course(box((-3, 3), (0.9, 3.5), (height, height + 0.1), slope=slope)).sim.wall


BUILT = {
    "tight places": tight_places,
    "playground": lambda: playground().sim.wall,
    "steep board": lambda: ladder(40, hands=8, feet=3),
}
# Few levels have a rope or blocks, and most changes of state happen on those.
EXTRA_TURNS = (
    "lead",
    "cliff",
    "spire",
    "topout",
    "rooftops",
    "wallrun",
    "playground",
    "playground",
)
NAMES = (*(name for name in shipped_walls() if name != "mountain"), *BUILT, *EXTRA_TURNS)
OBSTACLES = ("tight places", "playground", "tight places", "stealth")
TRIES = 30  # for a start that this body can take
LEG_ROOM = 1.25  # m from the hands down to where the feet are tried


@cache
def wall_named(name):
    return BUILT[name]() if name in BUILT else load_wall(name)


def handholds(wall):
    """Points that a hand may take, and the level direction out from the wall at each."""
    holds = [hold for hold in wall.holds.values() if hold.is_handhold]
    places = [(hold.grip_point, hold.axes[2]) for hold in holds]
    for rock in wall.rocks:
        line = [bolt.point for bolt in wall.bolts]
        line += [np.array(at) for at in wall.route.start.values() if not isinstance(at, str)]
        for point in line:
            for rise in (-1.0, 0.0, 1.0, 2.0):
                rock_site = on_rock(rock, rock.closest(point + np.array([0, 0, rise])), foot=False)
                places.append((rock_site.point, rock_site.axes[2]))
    return [(point, level(out)) for point, out in places if point[2] > 0.5]


def level(direction):
    flat = np.array([direction[0], direction[1], 0.0])
    size = np.linalg.norm(flat)
    return flat / size if size > 0.05 else np.array([0.0, -1.0, 0.0])


def heading_to(direction):
    return math.degrees(math.atan2(-direction[0], direction[1]))


def turned(direction, degrees):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    x, y, z = direction
    return np.array([cos * x - sin * y, sin * x + cos * y, z])


def start_somewhere(wall, settings, rng):
    """A simulation that starts on foot, on holds anywhere on the wall, or at its own start."""
    starts = [lambda wall, rng: wall, facing_holds, on_holds, on_holds, on_a_block]
    for _ in range(TRIES):
        if varied := starts[rng.integers(len(starts))](wall, rng):
            with suppress(InputError):  # the holds do not bear the body, or there is no room
                return Simulation(varied, settings)
    return None


def facing_holds(wall, rng):
    """On the ground, a few steps from a low hold, and up to 50° to its side."""
    low = [(point, out) for point, out in handholds(wall) if point[2] < 3]
    if not low:
        return None
    point, out = low[rng.integers(len(low))]
    away = turned(out, rng.uniform(-50, 50))
    x, y, _ = (point + away * rng.uniform(1.2, 3.5)).round(2).tolist()
    return replace(wall, spawn=Spawn((x, y, 0.0), round(heading_to(-away))))


def on_a_block(wall, rng):
    blocks = [panel for panel in wall.panels if panel.is_block]
    if not blocks:
        return None
    block = blocks[rng.integers(len(blocks))]
    right, _, out = block.extent * rng.uniform(-0.45, 0.45, 3)
    top = block.point(right, block.size[1], out - block.depth / 2)
    return replace(wall, spawn=Spawn(tuple(top.round(2).tolist()), int(rng.integers(-180, 180))))


def over_an_edge(wall, rng):
    """In the air, a little above the rim of a low block."""
    blocks = [panel for panel in wall.panels if panel.is_block and panel.size[1] < 3]
    block = blocks[rng.integers(len(blocks))]
    right, _, out = block.extent * rng.uniform(-0.8, 0.8, 3).clip(-0.5, 0.5)
    point = block.point(right, block.size[1], out - block.depth / 2)
    point += rng.uniform((-0.3, -0.3, 0.1), (0.3, 0.3, 0.6))
    return replace(wall, spawn=Spawn(tuple(point.round(2).tolist()), int(rng.integers(-180, 180))))


def on_holds(wall, rng):
    """Often beside a bolt, so that the rope is clipped, or at the top, so that an edge is near."""
    places = [point for point, _ in handholds(wall)]
    if not places:
        return None
    if wall.bolts and rng.random() < 0.8:
        wanted = wall.bolts[rng.integers(len(wall.bolts))].point + np.array([0, 0, 0.5])
    elif rng.random() < 0.3:
        wanted = max(places, key=lambda point: point[2])
    else:
        wanted = places[rng.integers(len(places))]
    start = {}
    for side, way in (("left", -0.2), ("right", 0.2)):
        for limb, drop in (("hand", 0.0), ("foot", LEG_ROOM)):
            point = wanted + np.array([way, 0, -drop]) + rng.normal(0, 0.1, 3)
            if place := _place_near(wall, point, foot=limb == "foot"):
                start[f"{side}_{limb}"] = place
    return replace(wall, spawn=None, route=replace(wall.route, start=start)) if start else None


def _place_near(wall, point, foot):
    holds = [hold for hold in wall.holds.values() if foot or hold.is_handhold]
    nearest = min(holds, key=lambda hold: math.dist(hold.grip_point, point), default=None)
    if nearest and math.dist(nearest.grip_point, point) < 0.6:
        return nearest.id
    return tuple(wall.rocks[0].closest(point).round(3).tolist()) if wall.rocks else None
