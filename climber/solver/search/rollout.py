"""Drives the real simulation by a script's lines, and keeps the lines."""

import json
import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from climber.base.terms import GRAVITY, HANDS, LIMBS, TICKS_PER_SECOND, Array
from climber.sim.frame import Frame
from climber.sim.scripts.reader import first_line, parse_script
from climber.sim.settings import Settings
from climber.sim.simulation import Simulation, Snapshot
from climber.solver.model.planner import Model
from climber.solver.model.sites import EDGE, HAND, OFF, USES
from climber.wall.placed import Placed

ScriptLine = dict[str, Any]

DIGITS = 3  # of a length in a line
LEAST_SHIFT = 0.02  # m
DAB = 0.2  # of the body's weight, borne by the ground
DAB_HEIGHT = 0.1  # m: a free foot lower than this may be on it
DAB_TICKS = 10


class MoveFailedError(Exception):
    """A try that came to nothing."""

    def __init__(self, why: str, miss: float = math.inf) -> None:
        super().__init__(why)
        self.miss = miss  # m: how near the limb came, and 0 if it got there


class RolloutState(NamedTuple):
    """A state that some lines lead to."""

    snapshot: Snapshot
    on: tuple[int, ...]  # each limb's site
    lines: tuple[ScriptLine, ...]

    @property
    def frame(self) -> Frame:
        return self.snapshot.frame


def script_text(lines: Iterable[ScriptLine], settings: Settings) -> str:
    return "".join(json.dumps(line) + "\n" for line in (first_line(settings), *lines))


class Rollout:
    """Every command goes through the scripts' own reader, so it is one that a player could give."""

    def __init__(self, simulation: Simulation, model: Model, on_tick: Callable[[], None]) -> None:
        self.simulation, self.model, self._on_tick = simulation, model, on_tick
        self.on = [OFF] * 4
        self.may_lose: set[int] = set()  # the hands whose slip is no failure
        self._lines: list[ScriptLine] = []
        self._lines_sent = self._dabs = 0

    @property
    def frame(self) -> Frame:
        return self.simulation.frame

    def resume(self, state: RolloutState) -> None:
        self.simulation.restore(state.snapshot)
        self.on, self._lines = list(state.on), list(state.lines)
        self._lines_sent, self._dabs, self.may_lose = len(state.lines), 0, set()
        self.model.follow(self.frame)

    def save(self) -> RolloutState:
        return RolloutState(self.simulation.snapshot(), tuple(self.on), tuple(self._lines))

    def add_line(self, **line: object) -> None:
        """For the next tick."""
        self._lines.append({"t": round(self.frame.tick / TICKS_PER_SECOND, 3), **line})

    def send_to_site(self, verb: str, limb: int, number: int, name: str | None = None) -> None:
        """Reach or dyno for a site."""
        site, frame = self.model.sites.each[number], self.frame
        place: ScriptLine = {"hold": site.contact.id}
        if not site.contact.marked:
            placed = Placed(self.model.wall, frame.panel_rotations, frame.panel_shifts)
            moved = placed.point_of(site.contact) - site.contact.point
            place = {"at": (site.probe + moved).round(DIGITS).tolist()}
        hook = {} if site.use in (HAND, EDGE) else {"hook": USES[site.use]}
        self.add_line(**{verb: name or LIMBS[limb]}, **place, **hook)

    def shift(self, by: Array) -> None:
        """``by`` is in the face's axes."""
        if math.hypot(*by) > LEAST_SHIFT:
            self.add_line(shift=(by.round(DIGITS) + 0.0).tolist())

    def shift_towards(self, middle: Array) -> Array:
        """The shift that would take the middle of the targets to a place."""
        return np.asarray(self.frame.face @ (middle - self.frame.targets.mean(axis=0)))

    def step(self) -> Frame:
        command, frame = None, self.frame
        if self._lines_sent < len(self._lines):
            text = "\n".join(map(json.dumps, self._lines[self._lines_sent :]))
            command = parse_script(text, self.model.wall).commands[frame.tick]
            self._lines_sent = len(self._lines)
        self._on_tick()
        frame = self.simulation.step(command)
        for event in frame.events:
            if event.kind in ("slip", "release"):
                limb = LIMBS.index(event.limb)
                self.on[limb] = OFF
                if event.kind == "slip" and limb in HANDS and limb not in self.may_lose:
                    raise MoveFailedError(event.detail)
        if frame.outcome == "fell":
            raise MoveFailedError("The climber fell.")
        if min(frame.tips[2, 2], frame.tips[3, 2]) < DAB_HEIGHT:
            weight = self.simulation.settings.body.mass * GRAVITY
            self._dabs += frame.contact_force[2] > DAB * weight
            if self._dabs > DAB_TICKS and frame.tick > TICKS_PER_SECOND:
                raise MoveFailedError("A foot stood on the ground.")
        return frame

    def wait(self, ticks: int) -> None:
        for _ in range(ticks):
            self.step()
