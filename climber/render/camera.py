"""The view, and a camera that follows the climber."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from climber.render.sight import Sight
from climber.render.vectors import UP, cross, easing, length, unit
from climber.sim.frame import Frame
from climber.terms import Array
from climber.wall.model import Wall

FIELD_OF_VIEW = math.radians(44)  # across the shorter side of the picture
NEAR, FAR = 0.1, 1500.0  # m

DISTANCE = 4.1  # m
DISTANCE_LIMITS = (1.6, 12.0)  # m
SIDE_ANGLE = math.radians(16)  # a little to one side, so that the gap to the wall can be seen
SIDE_LIMIT = math.radians(85)
ELEVATION = math.radians(5)
ELEVATION_LIMIT = math.radians(75)  # short of straight down, where "up" has no meaning
TILT_WITH_WALL = 0.5  # of an overhang's or a slab's angle
LOOK_ABOVE = 0.3  # m over the centre of mass: the next holds matter more than the last
FOLLOW_SECONDS = 0.22  # time constant of each of two smoothing stages
TURN_SECONDS = 0.7
HANDLING_SECONDS = 0.06  # of orbiting and zooming
STEADY_SLACK = 0.45  # m that the climber may move before a steadied camera follows
RIDE = 0.7  # of a moving panel's motion that the camera shares at once, so that holds can be hit
BOARDING_SECONDS = 0.5  # time constant of taking that up
LOWEST_EYE = 0.3  # m
WALL_CLEARANCE = 0.25  # m


@dataclass(frozen=True, eq=False)
class View:
    """A perspective from an eye to a focus, for a picture of some size. Pixel Y is upward."""

    eye: Array
    focus: Array
    width: int
    height: int

    @cached_property
    def axes(self) -> Array:
        """Rows: right, up and forward."""
        forward = unit(self.focus - self.eye)
        right = cross(forward, UP)
        right = unit(right) if length(right) > 1e-6 else np.array([1.0, 0.0, 0.0])
        return np.array([right, cross(right, forward), forward])

    @cached_property
    def focal_length(self) -> float:
        """The pixels that a metre covers from a metre away."""
        return max(min(self.width, self.height), 1) / 2 / math.tan(FIELD_OF_VIEW / 2)

    @cached_property
    def matrix(self) -> Array:
        """(4, 4): from the world to OpenGL's clip space."""
        right, up, forward = np.column_stack([self.axes, -self.axes @ self.eye])
        depth = forward * (FAR + NEAR) / (FAR - NEAR) - (0, 0, 0, 2 * FAR * NEAR / (FAR - NEAR))
        zoom = 2 * self.focal_length
        return np.array(
            [right * zoom / max(self.width, 1), up * zoom / max(self.height, 1), depth, forward]
        )

    def project(self, points: Array) -> Array:
        """Points as pixel X, pixel Y and depth in metres, which is negative behind the eye."""
        seen: Array = (points - self.eye) @ self.axes.T
        seen[..., :2] *= self.focal_length / np.maximum(seen[..., 2:], NEAR)
        seen[..., :2] += (self.width / 2, self.height / 2)
        return seen

    @staticmethod
    def clip_depth(depth: float) -> float:
        """A depth in metres as the depth buffer sees it, from -1 to 1."""
        return (FAR + NEAR - 2 * FAR * NEAR / max(depth, NEAR)) / (FAR - NEAR)

    def ray(self, x: float, y: float) -> Array:
        """The direction from the eye through a pixel."""
        pixel = np.array([x - self.width / 2, y - self.height / 2, self.focal_length])
        return unit(pixel @ self.axes)


class Camera:
    """Stays behind the climber and square to the wall, plus the player's orbit and zoom."""

    def __init__(self, wall: Wall, frame: Frame) -> None:
        self._wall, self._sight = wall, Sight(wall)
        self._carriers = np.zeros(len(wall.panels))  # each panel's share of the climber
        self._wanted = np.array([SIDE_ANGLE, ELEVATION, DISTANCE])
        self._handling = self._wanted.copy()
        self._goal = self._leading = self._focus = frame.com + LOOK_ABOVE * UP
        self._heading = math.radians(frame.heading)
        self._tilt = 0.0
        self.follow(frame, math.inf)

    def orbit(self, right: float, up: float) -> None:
        """Move round the climber, in radians."""
        self._wanted[0] = np.clip(self._wanted[0] + right, -SIDE_LIMIT, SIDE_LIMIT)
        self._wanted[1] = np.clip(self._wanted[1] + up, -ELEVATION_LIMIT, ELEVATION_LIMIT)

    def zoom(self, factor: float) -> None:
        """Come closer by a factor."""
        self._wanted[2] = np.clip(self._wanted[2] / factor, *DISTANCE_LIMITS)

    def recentre(self) -> None:
        """Undo all orbiting and zooming."""
        self._wanted[:] = SIDE_ANGLE, ELEVATION, DISTANCE

    def ride(self, before: Frame, after: Frame) -> None:
        """Go along with the panels that carry the climber from one frame to the next."""
        wall = self._wall
        if not wall.moves:
            return
        carriers = np.zeros(len(wall.panels))
        held = [name for name in after.holds if name]
        for name in held:
            panel = wall.holds[name].panel.id if name in wall.holds else name
            if panel in wall.panel_indices:
                carriers[wall.panel_indices[panel]] += 1 / len(held)
        self._carriers += easing(after.t - before.t, BOARDING_SECONDS) * (carriers - self._carriers)
        at_rest = (self._focus - before.panel_shifts)[:, None] @ before.panel_rotations
        now = (at_rest @ after.panel_rotations.transpose(0, 2, 1))[:, 0] + after.panel_shifts
        step = RIDE * self._carriers @ (now - self._focus)
        self._goal, self._leading = self._goal + step, self._leading + step
        self._focus = self._focus + step

    def follow(self, frame: Frame, seconds: float, *, steady: bool = False) -> None:
        """Move on by some time. Steadied, it lets the climber lean without shifting the aim."""
        self._sight.move(frame.panel_rotations, frame.panel_shifts)
        gap = frame.com + LOOK_ABOVE * UP - self._goal
        slack = STEADY_SLACK if steady else 0.0
        self._goal = self._goal + unit(gap) * max(length(gap) - slack, 0.0)
        closing = easing(seconds, FOLLOW_SECONDS)
        self._leading = self._leading + closing * (self._goal - self._leading)
        self._focus = self._focus + closing * (self._leading - self._focus)
        self._handling += easing(seconds, HANDLING_SECONDS) * (self._wanted - self._handling)

        x, y, z = self._sight.outward(self._goal)
        turning = easing(seconds, TURN_SECONDS)
        if math.hypot(x, y) > 0.05:  # a level roof faces no heading
            self._heading += turning * math.remainder(math.atan2(x, -y) - self._heading, math.tau)
        self._tilt += turning * (TILT_WITH_WALL * math.atan2(z, math.hypot(x, y)) - self._tilt)

    def view(self, width: int, height: int) -> View:
        """The view from here, kept above the ground and out of the wall."""
        side, elevation, distance = self._handling.tolist()
        heading = self._heading + side
        lowest = math.asin(min(max((LOWEST_EYE - self._focus[2]) / distance, -1.0), 1.0))
        elevation = min(max(elevation + self._tilt, lowest, -ELEVATION_LIMIT), ELEVATION_LIMIT)
        level = math.cos(elevation)
        back = np.array(
            [math.sin(heading) * level, -math.cos(heading) * level, math.sin(elevation)]
        )
        clear = self._sight.cast(self._focus, back).distance
        distance = min(distance, max(clear - WALL_CLEARANCE, clear / 2, NEAR))
        return View(self._focus + back * distance, self._focus, width, height)
