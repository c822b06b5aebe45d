"""Marks that stick to things in the scene: the active limb, its reach, its hold, and forces."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from climber.app.coach import LIMB_NAMES
from climber.app.cursor import HOLD_RADIUS, Pick, Picker, middle_of
from climber.render.camera import NEAR, View
from climber.render.gl.sketch import SMALL, Sketch
from climber.render.palette import BAD, GOOD, INK, LIMB_COLOURS, WARNING, WHITE, Colour
from climber.render.vectors import length
from climber.sim.frame import Frame
from climber.terms import FEET, Array
from climber.wall.model import Hold, Wall

LEAN = 0.35  # m past a limb's reach that leaning usually makes up
FAIR_TRY = 0.8  # s, in which a limb gets to most holds that it can get to
STOPPED = 0.04  # m/s, below which a lean is over
NEAR_ENOUGH = 0.05  # m from a tip to a hold that it can take
ARROW_SCALE = 1 / 900  # m for each newton
STRAINED = 0.75  # of an anchor's capacity, above which it is marked
PULSE_SECONDS = 0.35  # of the ring that answers a grab
MARK_LIFT = 0.045  # m toward the eye: a hold's marks clear the wall, and the climber hides them
SIGNPOST_INSET = (90, 30)  # units from the sides, and from the top and bottom
MOST_MARKED = 24  # holds marked for each limb, nearest first


def _called(hold: Hold) -> str:
    return "foot chip" if hold.kind == "foot" else hold.kind


@dataclass(frozen=True)
class Markers:
    """Draws on one frame, seen in a view that is measured in the sketch's units."""

    sketch: Sketch
    view: View
    wall: Wall
    picker: Picker
    frame: Frame

    def reachable(self, limbs: Sequence[int], *, active: bool) -> None:
        """Mark the holds that limbs can reach: a dot on its side, hollow if it must lean."""
        for limb in limbs:
            excess = np.linalg.norm(self.wall.grip_points - self.frame.keyjoints[limb], axis=1)
            excess -= self.frame.reach[limb]
            near = np.flatnonzero((excess < LEAN) & (self.picker.handholds | (limb in FEET)))
            near = near[np.argsort(excess[near])[:MOST_MARKED]]
            places = self.view.project(self.picker.middles[near]).tolist()
            colour = LIMB_COLOURS[limb]
            for (x, y, depth), sure in zip(places, (excess[near] <= 0).tolist(), strict=True):
                radius, z = self._radius(depth), self.view.clip_depth(depth - MARK_LIFT)
                if depth < NEAR + MARK_LIFT:
                    continue
                if active:
                    self.sketch.circle(x, y, radius, colour, 0.95 if sure else 0.5, 2, z)
                else:
                    x += radius if limb % 2 else -radius
                    self.sketch.circle(x, y, 5, INK, 0.55, 5.5 if sure else 3.5, z)
                    self.sketch.circle(x, y, 4, colour, 1.0, 4.5 if sure else 1.5, z)

    def hover(self, pick: Pick) -> None:
        """Ring and name the hold under an idle cursor."""
        if pick.hold:
            x, y, radius = self._ring(pick.hold, WHITE, 2)
            self._tag(_called(pick.hold), x, y + radius + 6, WHITE)

    def aims(self, aiming: Sequence[int], pick: Pick, trying: Sequence[float]) -> None:
        """Join each moving limb to where it is going, given how long each has been trying."""
        for limb, aim in enumerate(self.frame.aims):
            if aim is None:
                continue
            name, colour = self.frame.aimed_holds[limb], LIMB_COLOURS[limb]
            hold = self.wall.holds[name] if name else None
            if limb in aiming:
                hold = pick.hold or hold
            tip, goal = self._at(self.frame.tips[limb]), self._at(hold.grip_point if hold else aim)
            self.sketch.line(tip, goal, 2.5, colour, 0.85)
            self.sketch.circle(*tip, 5, colour, 0.9)
            if hold:
                x, y, radius = self._ring(hold, colour, 4)
            else:
                (x, y), radius = goal, 9.0
                self.sketch.circle(x, y, radius, colour, 1.0, 2.5)
            far = hold is not None and self._out_of_reach(limb, hold, trying[limb])
            if limb in aiming or far:
                what = "no hold" if hold is None else "out of reach" if far else _called(hold)
                label = f"{LIMB_NAMES[limb].capitalize()}: {what}"
                self._tag(label, x, y + radius + 8 + 24 * (limb % 2) * (len(aiming) > 1), colour)

    def anchors(self, since_grabs: Sequence[float]) -> None:
        """Answer each new grab with a pulse, and warn of an anchor that is near to slipping."""
        for limb, name in enumerate(self.frame.holds):
            if name is None:
                continue
            if (age := since_grabs[limb] / PULSE_SECONDS) < 1:
                x, y = self._at(self.frame.tips[limb])
                self.sketch.circle(x, y, 14 + 26 * math.sqrt(age), LIMB_COLOURS[limb], 1 - age, 4)
            if self.frame.loads[limb] > STRAINED:
                self._ring(self.wall.holds[name], BAD, 3)

    def finish(self) -> None:
        """Show how long the hands have yet to stay on the finish."""
        if 0 < self.frame.finish_progress < 1:
            x, y = self._at(self.frame.tips[:2].mean(0))
            self.sketch.box(x - 52, y + 48, 104, 14, INK, 0.8, 7)
            self.sketch.box(x - 50, y + 50, 100 * self.frame.finish_progress, 10, GOOD, 1.0, 5)

    def signpost(self) -> None:
        """Point from the edge of the screen to a finish that is out of sight."""
        finish = [self.wall.holds[name].grip_point for name in self.wall.route.finish]
        if not finish:
            return
        goal = min(finish, key=lambda point: length(point - self.frame.com))
        x, y = self.view.width / 2, self.view.height / 2
        across, up = self._at(goal)[0] - x, self._at(goal)[1] - y
        if abs(across) < x and abs(up) < y:
            return
        angle = math.atan2(up, across)
        beyond = max(abs(across) / (x - SIGNPOST_INSET[0]), abs(up) / (y - SIGNPOST_INSET[1]))
        x, y = x + across / beyond, y + up / beyond
        self._tag(f"Finish {length(goal - self.frame.tips[:2].mean(0)):.1f} m", x, y - 11, WHITE)
        step = 9 * math.cos(angle), 9 * math.sin(angle)
        self._arrow((x - 62 - step[0], y - step[1]), (x - 62 + step[0], y + step[1]), WHITE)

    def overlay(self) -> None:
        """Each keyjoint and its target, the force of each hold, and the centre of mass."""
        frame = self.frame
        for limb, colour in enumerate(LIMB_COLOURS):
            keyjoint, target = self._at(frame.keyjoints[limb]), self._at(frame.targets[limb])
            self.sketch.line(keyjoint, target, 2, WHITE)
            self.sketch.circle(*target, 9, colour, 1.0, 2.5)
            self.sketch.circle(*keyjoint, 4, colour)
            if frame.holds[limb] is not None:
                tip, force = frame.tips[limb], frame.hold_forces[limb]
                x, y = self._at(tip)
                self._arrow((x, y), self._at(tip + force * ARROW_SCALE), colour)
                self._tag(f"{length(force):.0f} N", x + (54 if limb % 2 else -54), y - 10, colour)
        self.sketch.circle(*self._at(frame.com), 7, INK)
        self.sketch.circle(*self._at(frame.com), 5, WARNING)

    def _out_of_reach(self, limb: int, hold: Hold, seconds: float) -> bool:
        """Whether a hold is plainly too far, or the limb has tried for it and the body stopped."""
        frame = self.frame
        return length(hold.grip_point - frame.keyjoints[limb]) > float(
            frame.reach[limb]
        ) + LEAN or (
            seconds > FAIR_TRY
            and length(frame.tips[limb] - hold.grip_point) > NEAR_ENOUGH
            and length(frame.com_velocity) < STOPPED
        )

    def _at(self, point: Array) -> tuple[float, float]:
        x, y, _ = self.view.project(point).tolist()
        return x, y

    def _radius(self, depth: float) -> float:
        return HOLD_RADIUS * self.view.focal_length / max(depth, NEAR)

    def _ring(self, hold: Hold, colour: Colour, thickness: float) -> tuple[float, float, float]:
        x, y, depth = self.view.project(middle_of(hold)).tolist()
        radius = self._radius(depth) + thickness
        if depth > NEAR:
            self.sketch.circle(x, y, radius + 1, INK, 0.45, thickness + 2)
            self.sketch.circle(x, y, radius, colour, 1.0, thickness)
        return x, y, radius

    def _tag(self, text: str, x: float, y: float, colour: Colour) -> None:
        width = self.sketch.text_width(text, SMALL) + 14
        self.sketch.box(x - width / 2, y, width, 22, INK, 0.82, 6)
        self.sketch.text(text, x, y + 6, SMALL, colour, 0.5)

    def _arrow(self, start: tuple[float, float], end: tuple[float, float], colour: Colour) -> None:
        angle = math.atan2(end[1] - start[1], end[0] - start[0])
        barb = min(10.0, math.dist(start, end) / 2)
        tails = [
            (end[0] - barb * math.cos(angle + side), end[1] - barb * math.sin(angle + side))
            for side in (-0.5, 0.5)
        ]
        for thickness, paint in ((5.5, INK), (3.0, colour)):
            for tail in (start, *tails):
                self.sketch.line(tail, end, thickness, paint)
