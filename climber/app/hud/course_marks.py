"""Marks for a climber on foot: the goal, a mountain's lines, and the sentries' alarm."""

import math
from dataclasses import dataclass

import numpy as np

from climber.app.hud.screen_edge import tint_edge
from climber.app.ui.drawing import arrow
from climber.base.terms import Array
from climber.base.vectors import UP
from climber.render.camera.view import NEAR, View
from climber.render.gl.sketch import LARGE, SMALL, Sketch
from climber.render.materials.palette import ALARM, GOOD, INK, WHITE, alarm_colour
from climber.sim.frame import Frame
from climber.wall.mountain.plan import SIDES, Mountain
from climber.wall.parts.routes import Goal

GOAL_RISE, ALARM_RISE = 3.0, 2.1  # m over the goal, and over a sentry's feet
LINE_RISE = 1.6  # m over the foot of a mountain's line
INSET = (0.72, 0.7)  # of the way from the middle to the edge, where a point out of view is marked
NOTICED = 0.02  # of a sentry's alarm, from which it is shown
ALARM_BAND = 5.0  # units


@dataclass(frozen=True)
class CourseMarks:
    """Draws the marks for one frame. The view's size is in the sketch's units."""

    sketch: Sketch
    view: View
    frame: Frame
    tags: list[str]  # the labels drawn so far

    def goal(self, goal: Goal) -> None:
        """Label the goal with its distance, or point the way if it is out of the picture."""
        metres = math.dist(goal.at, self.frame.tips[2:].mean(0))
        self._label(np.array(goal.at) + GOAL_RISE * UP, f"Goal {metres:.0f} m")

    def lines(self, mountain: Mountain) -> None:
        """Name the two lines at the foot of the pitch, or on the summit none."""
        pitch = mountain.pitch_at(height := float(self.frame.com[2]))
        for side, line in zip(SIDES, pitch.lines, strict=True) if height < pitch.high else ():
            foot = np.array([line.x, pitch.y, pitch.low + LINE_RISE])
            self._label(foot, f"Pitch {pitch.number}, {side}: {line.kind}")

    def _label(self, point: Array, text: str) -> None:
        x, y = self._screen_position(point, 52)
        width = self.sketch.text_width(text, SMALL) + 14
        self.sketch.box(x - width / 2, y - 11, width, 22, INK, 0.7, 6)
        self.sketch.text(text, x, y - 5, SMALL, GOOD, 0.5)
        self.tags.append(text)

    def alarms(self) -> None:
        """Over each sentry that has noticed something, a disc that fills as it grows sure."""
        sketch = self.sketch
        worst = 0.0
        for *feet, _, alarm in self.frame.sentries.tolist():
            if alarm < NOTICED:
                continue
            x, y = self._screen_position(np.array(feet) + ALARM_RISE * UP, 36)
            sign = "?" if alarm < 1 else "!"
            colour = alarm_colour(alarm)
            worst = max(worst, alarm)
            sketch.circle(x, y, 21, INK, 0.8)
            sketch.circle(x, y, 19 * math.sqrt(alarm), colour)
            sketch.circle(x, y, 21, colour, 1.0, 2.5)
            sketch.text(sign, x, y - 9, LARGE, WHITE, 0.5)
            self.tags.append(sign)
        tint_edge(sketch, ALARM, worst, ALARM_BAND)

    def _screen_position(self, point: Array, room: float) -> tuple[float, float]:
        """Where to mark a point. If it is out of view, draw an arrow ``room`` further out."""
        view = self.view
        right, up, ahead = (view.axes @ (point - view.eye)).tolist()
        if ahead < NEAR:  # what is behind is marked below, as on a map
            right = right
            up = ahead - NEAR
            ahead = 1e-6
        across, up = right * view.focal_length / ahead, up * view.focal_length / ahead
        x, y = view.width / 2, view.height / 2
        if abs(across) < x - room and abs(up) < y - room / 2:
            return x + across, y + up
        beyond = math.hypot(across / (INSET[0] * x), up / (INSET[1] * y))
        x = x + across / beyond
        y = y + up / beyond
        angle = math.atan2(up, across)
        start, end = (
            (x + (room + more) * math.cos(angle), y + (0.55 * room + more) * math.sin(angle))
            for more in (0, 20)
        )
        arrow(self.sketch, start, end, WHITE)
        return x, y
