"""The camera's shot while the climber is on the wall."""

import math
from collections.abc import Sequence

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import UP, easing, length, unit
from climber.render.camera.shot import Shot
from climber.render.camera.spring_arm import BACK_OFF
from climber.render.camera.view import FIELD_OF_VIEW
from climber.sim.frame import Frame
from climber.wall.model import Wall
from climber.wall.queries.geometry import WallGeometry

DISTANCE = 4.1  # m
DISTANCE_LIMITS = (1.6, 12.0)  # m
SIDE_ANGLE = math.radians(16)  # a little to one side, so that the gap to the wall can be seen
SIDE_LIMIT = math.radians(85)
ELEVATION = math.radians(5)
ELEVATION_LIMIT = math.radians(75)  # short of straight down, where "up" has no meaning
TILT_WITH_WALL = 0.5  # of an overhang's or a slab's angle
LOOK_ABOVE = 0.3  # m over the centre of mass: the next holds matter more than the last
FOLLOW_SECONDS = 0.22  # time constant of each of two smoothing stages
MOST_LAG = 1.05  # m, so that a long fall stays in the picture
TURN_SECONDS = 0.7
ORBIT_SECONDS = 0.06  # of orbiting and zooming
STEADY_SLACK = 0.6  # m that the climber may move before a steadied camera follows
BRAKING = 0.1  # of its way to the first smoothing stage, that a camera goes once it is steadied
FRAMED = (0.78, 0.93)  # of the way to the picture's edge: where a subject is put, and may stray to
MOST_WIDENING = 1.6  # times the distance, to show a subject
FRAMING_SECONDS = 0.3
PANEL_FOLLOW = 0.7  # of a moving panel's motion that the camera shares, so that holds can be hit
PANEL_FOLLOW_SECONDS = 0.5  # time constant in which that share builds up
REQUERY_DISTANCE = 0.03  # m that the climber moves before the wall's facing is found again
IN_PICTURE = 0.8  # of the way from the picture's middle to its edge, that the active limb may go
PAN_SECONDS = (0.1, 0.6)  # time constants of panning to it, and of coming back
MIN_CLEAR_DISTANCE = 2.2  # m: if the wall would bring the eye nearer, it orbits instead
# Radians round the climber, and radians up, that are tried in turn when the wall is in the way.
DODGES = (
    (0.0, 0.0),
    *((x * k, y * k) for k in (1, 2, 3) for x, y in ((-0.35, 0), (0.35, 0), (0, -0.3), (0, 0.3))),
)
DODGE_SECONDS = (0.3, 0.9)  # time constants of going round, and of coming back
OCCLUSION_CHECK_SECONDS = 0.15  # between tests of whether the climber is hidden
LIMB_PROTRUSION = 0.07  # m of a hand or a shoe that shows over the lip that its tip is behind
LOWEST_EYE = 0.3  # m


class ClimbingShot:
    """Stays behind the climber and square to the wall, plus the player's orbit and zoom."""

    def __init__(self, wall: Wall, geometry: WallGeometry, frame: Frame) -> None:
        self._wall = wall
        self._geometry = geometry
        self._panel_weights = np.zeros(len(wall.panels))  # each panel's share of the climber
        self._wanted_orbit = np.array([SIDE_ANGLE, ELEVATION, DISTANCE])
        self._orbit = self._wanted_orbit.copy()
        self._goal = self._leading = self._focus = frame.com + LOOK_ABOVE * UP
        self._heading = math.radians(frame.heading)
        self._tilt = 0.0
        self._pan = np.zeros(3)
        self.eye_distance = DISTANCE  # m: how far back the eye really is
        self._queried_at = [math.inf] * 3
        self._outward = [0.0] * 3
        self._dodge = np.zeros(2)
        self._wanted_dodge = DODGES[0]
        self._since_check = math.inf
        self.subjects: Sequence[Array] = ()  # places to show as well as the climber
        self._framing = np.zeros(4)  # the shift of the pivot that shows them, and m further back
        self._was_steady = False

    @property
    def player_offset(self) -> tuple[float, float]:
        """The radians by which the player has orbited, and the factor of the zoom."""
        side, elevation, distance = self._wanted_orbit.tolist()
        return math.hypot(side - SIDE_ANGLE, elevation - ELEVATION), DISTANCE / distance

    def orbit(self, right: float, up: float) -> None:
        """Move round the climber, in radians."""
        self._wanted_orbit[0] = min(max(self._wanted_orbit[0] + right, -SIDE_LIMIT), SIDE_LIMIT)
        self._wanted_orbit[1] = min(
            max(self._wanted_orbit[1] + up, -ELEVATION_LIMIT), ELEVATION_LIMIT
        )

    def zoom(self, factor: float) -> None:
        """Come closer by a factor."""
        self._wanted_orbit[2] = min(
            max(self._wanted_orbit[2] / factor, DISTANCE_LIMITS[0]), DISTANCE_LIMITS[1]
        )

    def recentre(self) -> None:
        """Undo all orbiting and zooming."""
        self._wanted_orbit[:] = SIDE_ANGLE, ELEVATION, DISTANCE

    def follow_panels(self, before: Frame, after: Frame) -> Array:
        """Move with the panels that carry the climber between two frames. Returns the shift."""
        wall = self._wall
        weights = np.zeros(len(wall.panels))
        pairs = zip(after.holds, after.marked_holds, strict=True)
        held = [(name, hold) for name, hold in pairs if name]
        for name, hold in held:
            panel = wall.holds[hold].panel.id if hold else name
            if panel in wall.panel_indices:
                weights[wall.panel_indices[panel]] += 1 / len(held)
        self._panel_weights += easing(after.t - before.t, PANEL_FOLLOW_SECONDS) * (
            weights - self._panel_weights
        )
        at_rest = (self._focus - before.panel_shifts)[:, None] @ before.panel_rotations
        now = (at_rest @ after.panel_rotations.transpose(0, 2, 1))[:, 0] + after.panel_shifts
        step = PANEL_FOLLOW * self._panel_weights @ (now - self._focus)
        self._goal = self._goal + step
        self._leading = self._leading + step
        self._focus = self._focus + step
        return np.asarray(step)

    def follow(self, frame: Frame, seconds: float, *, steady: bool, active: int | None) -> Shot:
        """Advance by ``seconds``, and return the shot.

        With ``steady`` it ignores moves of the body within ``STEADY_SLACK``. The ``active`` limb is
        kept in the picture, and not hidden by the wall.
        """
        if steady and not self._was_steady:
            self._goal = self._leading = self._focus + BRAKING * (self._leading - self._focus)
        self._was_steady = steady
        gap = frame.com + LOOK_ABOVE * UP - self._goal
        slack = STEADY_SLACK if steady else 0.0
        self._goal = self._goal + gap * max(1 - slack / max(length(gap), 1e-9), 0.0)
        still = length(gap) < slack and not self._wall.moves
        closing = easing(seconds, FOLLOW_SECONDS)
        self._leading = self._within_lag(self._leading + closing * (self._goal - self._leading))
        self._focus = self._within_lag(self._focus + closing * (self._leading - self._focus))
        self._orbit += easing(seconds, ORBIT_SECONDS) * (self._wanted_orbit - self._orbit)

        goal = self._goal.tolist()
        if self._wall.moves or math.dist(goal, self._queried_at) > REQUERY_DISTANCE:
            self._queried_at = goal
            self._outward = self._geometry.outward(self._goal).tolist()
        x, y, z = self._outward
        turning = 0.0 if still else easing(seconds, TURN_SECONDS)
        if math.hypot(x, y) > 0.05:  # a level roof faces no heading
            self._heading += turning * math.remainder(math.atan2(x, -y) - self._heading, math.tau)
        self._tilt += turning * (TILT_WITH_WALL * math.atan2(z, math.hypot(x, y)) - self._tilt)
        side, elevation, distance = self._orbit.tolist()
        heading = self._heading + side
        elevation = elevation + self._tilt
        tip = None if active is None else frame.tips[active]
        self._since_check += seconds
        if self._since_check >= OCCLUSION_CHECK_SECONDS:
            self._since_check = 0.0
            self._wanted_dodge = self._clear_dodge(tip, heading, elevation, distance)
        lag = DODGE_SECONDS[self._wanted_dodge == DODGES[0]]
        if not (still and self._wanted_dodge == DODGES[0]):
            self._dodge += easing(seconds, lag) * (self._wanted_dodge - self._dodge)
        around, up = self._dodge.tolist()
        shot = self._shot(heading + around, elevation + up, distance)
        shot = self._framed(shot, seconds, still=still)
        pan = None if tip is None else self._overflow(shot, tip)
        if pan is not None:
            self._pan += easing(seconds, PAN_SECONDS[0]) * (pan - self._pan)
        elif not still:
            self._pan *= 1 - easing(seconds, PAN_SECONDS[1])
        return shot._replace(pivot=shot.pivot + self._pan)

    def _framed(self, shot: Shot, seconds: float, *, still: bool) -> Shot:
        """The shot, moved halfway to the furthest subject and drawn back, so that both ends show.

        That is worked out for the usual distance, so a player who zooms in is not overruled.
        """
        usual = shot._replace(distance=DISTANCE)
        *shift, back = self._framing.tolist()
        now = usual._replace(pivot=usual.pivot + shift, distance=DISTANCE + back)
        if not still or any(_beyond(now, at, FRAMED[1]).any() for at in self.subjects):
            beyond = [_beyond(usual, at, FRAMED[0]) for at in self.subjects]
            half = max(beyond, key=length, default=np.zeros(3)) / 2
            needed = length(half) / (FRAMED[0] * math.tan(shot.field / 2))
            share = min((MOST_WIDENING - 1) * DISTANCE / max(needed, 1e-9), 1.0)
            wanted = share * np.append(half, needed)
            self._framing += easing(seconds, FRAMING_SECONDS) * (wanted - self._framing)
        widening = 1 + self._framing.item(3) / DISTANCE
        return shot._replace(
            pivot=shot.pivot + self._framing[:3], distance=shot.distance * widening
        )

    def _clear_dodge(
        self, tip: Array | None, heading: float, elevation: float, distance: float
    ) -> tuple[float, float]:
        """The first of ``DODGES`` from which both the body and a limb's tip can be seen."""
        for around, up in DODGES:
            back = -self._shot(heading + around, elevation + up, distance).forward
            clear = self._geometry.cast(self._focus, back).distance
            if clear < min(distance, MIN_CLEAR_DISTANCE):
                continue
            if tip is None:
                return around, up
            eye = self._focus + min(distance, clear - BACK_OFF) * back
            way = unit(eye - tip)
            if self._geometry.cast(tip + LIMB_PROTRUSION * way, way).distance > math.dist(tip, eye):
                return around, up
        return self._wanted_dodge

    def _overflow(self, shot: Shot, tip: Array) -> Array | None:
        """Any pan that is needed to bring a point into the picture."""
        beyond = _beyond(shot._replace(distance=self.eye_distance), tip, IN_PICTURE)
        return beyond if beyond.any() else None

    def _shot(self, heading: float, elevation: float, distance: float) -> Shot:
        lowest = math.asin(min(max((LOWEST_EYE - self._focus[2]) / distance, -1.0), 1.0))
        elevation = min(max(elevation, lowest, -ELEVATION_LIMIT), ELEVATION_LIMIT)
        return Shot(self._focus, heading, -elevation, distance, FIELD_OF_VIEW)

    def _within_lag(self, point: Array) -> Array:
        lag = length(point - self._goal)
        return point if lag <= MOST_LAG else self._goal + (point - self._goal) * MOST_LAG / lag


def _beyond(shot: Shot, point: Array, share: float) -> Array:
    """How far a point is outside a circle that goes this share of the way to the picture's edge."""
    forward = shot.forward
    offset = point - shot.pivot
    ahead = float(offset @ forward)
    across = offset - ahead * forward
    room = share * math.tan(shot.field / 2) * max(shot.distance + ahead, 0.0)
    return across * max(1 - room / max(length(across), 1e-9), 0.0)
