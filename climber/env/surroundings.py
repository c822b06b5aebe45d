"""The axes that an agent senses and acts in, and its range rays on foot."""

import math

import numpy as np

from climber.base.terms import CARRIED, Array
from climber.sim.frame import Frame
from climber.wall.queries.geometry import WallGeometry

LEVEL_RAYS = 12  # level rays round the body
AHEAD = (1.0, 2.0, 3.0, 4.0)  # m along the view, at which the drop is measured
MAX_RANGE = 10.0  # m that a ray reports

_DOWN = np.array([0.0, 0.0, -1.0])


def egocentric_axes(frame: Frame) -> Array:
    """Unit rows right, up and back: of the face while climbing, and of the view on foot."""
    if frame.state not in CARRIED:
        return frame.face
    cos, sin = math.cos(math.radians(frame.look[0])), math.sin(math.radians(frame.look[0]))
    return np.array([[cos, sin, 0.0], [0.0, 0.0, 1.0], [sin, -cos, 0.0]])


def ranges(geometry: WallGeometry, frame: Frame) -> Array:
    """Metres along each level ray, then the drop at each distance in ``AHEAD``."""
    geometry.move(frame.panel_rotations, frame.panel_shifts)
    angles = math.radians(frame.look[0]) + np.arange(LEVEL_RAYS) * math.tau / LEVEL_RAYS
    directions = np.column_stack([-np.sin(angles), np.cos(angles), np.zeros(LEVEL_RAYS)])
    around = [geometry.cast(frame.com, direction).distance for direction in directions]
    below = geometry.cast_parallel(frame.com + np.outer(AHEAD, directions[0]), _DOWN)[0]
    return np.minimum([*around, *np.minimum(below, frame.com[2])], MAX_RANGE)
