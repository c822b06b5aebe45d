"""Gets the eye to where a shot wants it, never through anything and never by a jump."""

import math
from collections import deque

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import easing, length
from climber.render.camera.shot import Shot
from climber.wall.queries.line_of_sight import Sight

ROOM = 0.2  # m round the eye: more than to a corner of the near plane
BACK_OFF = 0.25  # m that the eye stays short of what it would meet
WARY_ANGLE = 0.16  # radians from the boom, within which something begins to draw the eye in
FEELERS = np.linspace(0.15, 1.0, 10)  # shares of the boom at which that is felt for
IN_SECONDS, OUT_SECONDS = 0.07, 0.45  # time constants of drawing in, and of going back out
CATCH_UP = 12.0  # m/s, on top of the shot's own motion
CRUMB_GAP = 0.25  # m between the remembered places of the pivot
CRUMBS = 48


class Boom:
    """An eye that is cut off from the climber comes round the way that the climber went."""

    def __init__(self, sight: Sight) -> None:
        self._sight = sight
        self.eye, self._free_eye = np.zeros((2, 3))
        self._share = 1.0  # of the shot's distance
        self._crumbs: deque[Array] = deque(maxlen=CRUMBS)

    def carry(self, step: Array) -> None:
        """Go along with something that moves the whole shot."""
        self.eye, self._free_eye = self.eye + step, self._free_eye + step

    def follow(self, shot: Shot, seconds: float) -> None:
        """Move on by some time."""
        sight, back = self._sight, -shot.forward
        pivot = sight.pushed_clear(shot.pivot, ROOM)
        if not self._crumbs or math.dist(pivot, self._crumbs[0]) > CRUMB_GAP:
            self._crumbs.appendleft(pivot)
        share = self._share
        wanted = pivot
        if shot.distance > 0:
            self._draw_in(pivot, back, shot, seconds)
            wanted = sight.pushed_clear(pivot + self._share * shot.distance * back, ROOM)
        carried = shot.pivot + share * shot.distance * back - self._free_eye
        self._free_eye = shot.pivot + self._share * shot.distance * back
        allowed = length(carried) + CATCH_UP * seconds
        self.eye = wanted if math.isinf(allowed) else self._travel(wanted, pivot, allowed)

    def _draw_in(self, pivot: Array, back: Array, shot: Shot, seconds: float) -> None:
        clear = self._sight.cast(pivot, back).distance
        if back[2] < 0:
            clear = min(clear, pivot[2] / -back[2])
        most = min(max(clear - BACK_OFF, clear / 2) / shot.distance, 1.0)
        wanted = most
        if shot.wariness > 0:
            reaches = FEELERS * shot.distance
            wary = WARY_ANGLE * reaches
            gaps = self._sight.room(pivot + reaches[:, None] * back, ROOM + wary[-1])
            ease = np.minimum(np.maximum((gaps - ROOM) / wary, 0.0), 1.0)
            drawn_in = float(((1 - FEELERS) * (1 - ease) ** 2).max())
            wanted = min(most, 1 - shot.wariness * drawn_in)
        closing = easing(seconds, IN_SECONDS if wanted < self._share else OUT_SECONDS)
        self._share = min(self._share + closing * (wanted - self._share), most)

    def _travel(self, wanted: Array, pivot: Array, allowed: float) -> Array:
        for goal in (wanted, (wanted + pivot) / 2, pivot, *self._crumbs):
            way = goal - self.eye
            gap = length(way)
            if gap > ROOM / 2 and self._sight.cast(self.eye, way / gap).distance < gap:
                continue
            if gap <= allowed:
                return goal if goal is wanted else self._sight.pushed_clear(goal, ROOM)
            return self._sight.pushed_clear(self.eye + way * allowed / gap, ROOM)
        return wanted  # it has been shut out altogether, as by a moving block
