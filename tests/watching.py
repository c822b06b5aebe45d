"""Checks on what a player would see of a whole run, made without drawing it."""

import math

import numpy as np

from climber import load_wall
from climber.base.terms import TICK
from climber.render.camera.camera import Camera
from climber.wall.queries.geometry import WallGeometry

STRIDE = 6  # ticks
SIZE = (800, 600)
HAND = 0.07  # m of a limb's end that may be behind a lip
LOST = {"pendant": 0.75}  # s. A hand goes into the slot under its hanging panel.


def assert_well_seen(name, frames):
    room, lost = watched(load_wall(name), frames)
    assert room > 0.15
    assert lost <= LOST.get(name, 0.15)


def watched(wall, frames, zoom=1.0, orbit=0.0):
    """The eye's least room, in metres; and the longest that an aimed limb is lost, in seconds."""
    last, sight = frames[0], WallGeometry(wall)
    camera = Camera(wall, last)
    camera.zoom(zoom)
    camera.orbit(orbit, 0)
    camera.follow(last, math.inf)
    room, lost, longest = 1.0, 0, 0
    for frame in frames[::STRIDE]:
        camera.follow_panels(last, frame)
        camera.follow(last := frame, STRIDE * TICK)
        view = camera.view(*SIZE)
        sight.move(frame.panel_rotations, frame.panel_shifts)
        room = min(room, sight.clearance(view.eye[None], 1.0)[0])
        aimed = [tip for tip, aim in zip(frame.tips, frame.aims, strict=True) if aim is not None]
        lost = lost + 1 if aimed and not camera.on_foot and not sees(view, sight, aimed[0]) else 0
        longest = max(longest, lost)
    return room, longest * STRIDE * TICK


def sees(view, sight, point):
    x, y, depth = view.pixel(point)
    gap = np.linalg.norm(point - view.eye)
    clear = sight.cast(view.eye, (point - view.eye) / gap).distance > gap - HAND
    return clear and depth > 0 and 0 < x < view.width and 0 < y < view.height
