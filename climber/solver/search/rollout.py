"""Drives the real simulation a line at a time, and keeps the lines as a script."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from climber.base.terms import FEET, GRAVITY, HANDS, LIMBS, TICKS_PER_SECOND, Array
from climber.sim.frame import Frame
from climber.sim.simulation import Simulation, Snapshot
from climber.solver.model.leg import Leg
from climber.solver.model.planner import Planner
from climber.solver.model.sites import EDGE, HAND, OFF, USES
from climber.solver.scripts.ensemble import Checkpoint, Ensemble, EnsembleError
from climber.solver.scripts.writer import ScriptLine, ScriptWriter
from climber.wall.placed import Placed

DIGITS = 3  # of a length in a line
LEAST_SHIFT = 0.02  # m
# A dab is a foot that takes weight on the ground.
DAB_LOAD = 0.2  # of the body's weight, borne by the ground
DAB_HEIGHT = 0.1  # m: a free foot lower than this may be on the ground
DAB_TICKS = 10  # that are forgiven
ENSEMBLE_MISS = 0.1  # m by which a try is taken to have missed, if only another height failed it


class MoveFailedError(Exception):
    """A try at a move ended in a miss, a slip or a fall."""

    def __init__(self, why: str, miss: float = math.inf) -> None:
        super().__init__(why)
        self.miss = miss  # m: how near the limb came, and 0 if it got there


class RolloutState(NamedTuple):
    """A state of the simulation to go on from, and the script that leads to it."""

    snapshot: Snapshot
    on: tuple[int, ...]  # each limb's site
    script: ScriptWriter
    checkpoint: Checkpoint | None = None  # of the ensemble, if other heights must follow the script

    @property
    def frame(self) -> Frame:
        return self.snapshot.frame


class Rollout:
    """Steps the simulation on from a saved state. Raises ``MoveFailedError`` when a try fails."""

    def __init__(
        self,
        simulation: Simulation,
        model: Planner,
        on_tick: Callable[[], None],
        ensemble: Ensemble | None = None,
        leg: Leg | None = None,
    ) -> None:
        self.leg = leg  # whose end stands in for the wall's finish
        self.simulation = simulation
        self.model = model
        self.on = [OFF] * len(LIMBS)  # each limb's site
        self.may_lose: set[int] = set()  # the hands whose slip is no failure
        self._on_tick = on_tick
        self._ensemble = ensemble
        self._checkpoint: Checkpoint | None = None
        self._script = ScriptWriter(model.wall, simulation.frame.tick)
        self._dab_ticks = 0

    @property
    def frame(self) -> Frame:
        return self.simulation.frame

    def resume(self, state: RolloutState) -> None:
        """Go back to a saved state."""
        self.simulation.restore(state.snapshot)
        self.on = list(state.on)
        self.may_lose = set()
        self._script = state.script.copy()
        self._checkpoint = state.checkpoint
        self._dab_ticks = 0
        self.model.follow(self.frame)
        if self.frame.assisted:  # it would move the feet that the search has placed
            self.add_line(assist=False)

    def save(self) -> RolloutState:
        """The present state. Raises ``MoveFailedError`` if another height cannot get here."""
        if self._ensemble and self._checkpoint:
            try:
                self._checkpoint = self._follow(self._ensemble, self._checkpoint)
            except EnsembleError as error:
                raise MoveFailedError(str(error), ENSEMBLE_MISS) from None
        snapshot = self.simulation.snapshot()
        return RolloutState(
            snapshot, self.model.as_planned(self.on), self._script.copy(), self._checkpoint
        )

    def add_line(self, **actions: object) -> None:
        """Add a script line that acts in the next step."""
        self._script.add(**actions)

    def send_to_site(self, verb: str, limb: int, number: int, name: str | None = None) -> None:
        """Add a ``reach`` or a ``dyno`` for a site. ``name`` stands in for the limb's own."""
        site = self.model.sites.each[number]
        place: ScriptLine = {"hold": site.contact.id}
        if not site.contact.marked:
            placed = Placed(self.model.wall, self.frame.panel_rotations, self.frame.panel_shifts)
            moved = placed.point_of(site.contact) - site.contact.point
            place = {"at": (site.probe + moved).round(DIGITS).tolist()}
        hook = {} if site.use in (HAND, EDGE) else {"hook": USES[site.use]}
        self.add_line(**{verb: name or LIMBS[limb]}, **place, **hook)

    def shift(self, by: Array) -> None:
        """Add a ``shift``, in the face's axes, unless it is too small to matter."""
        if math.hypot(*by) > LEAST_SHIFT:
            self.add_line(shift=(by.round(DIGITS) + 0.0).tolist())

    def shift_towards(self, middle: Array) -> Array:
        """The shift that would take the middle of the four targets to a place."""
        return np.asarray(self.frame.face @ (middle - self.frame.targets.mean(axis=0)))

    def step(self) -> Frame:
        """Advance one tick, with the lines added since the last."""
        self._on_tick()
        frame = self.simulation.step(self._script.take_command())
        self._script.watch(frame)
        for event in frame.events:
            if event.kind in ("slip", "release"):
                limb = LIMBS.index(event.limb)
                self.on[limb] = OFF
                if event.kind == "slip" and limb in HANDS and limb not in self.may_lose:
                    raise MoveFailedError(event.detail)
        if frame.outcome == "fell":
            raise MoveFailedError("The climber fell.")
        if min(frame.tips[foot, 2] for foot in FEET) < DAB_HEIGHT and not self.leg:
            weight = self.simulation.settings.body.mass * GRAVITY
            self._dab_ticks += frame.contact_force[2] > DAB_LOAD * weight
            if self._dab_ticks > DAB_TICKS and frame.tick > TICKS_PER_SECOND:
                raise MoveFailedError("A foot stood on the ground.")
        return frame

    def wait(self, ticks: int) -> None:
        for _ in range(ticks):
            self.step()

    def _follow(self, ensemble: Ensemble, checkpoint: Checkpoint) -> Checkpoint:
        """Play the new lines for the other heights, and return their latest checkpoint."""
        lines = self._script.lines
        if self.frame.outcome == "topped":
            return ensemble.play(checkpoint, lines, to_top=True)
        idle_ticks = self._script.idle_ticks
        # While a move is under way, the next line may overlap it, so no checkpoint can follow it.
        last_wait = max((i for i, line in enumerate(lines) if "wait" in line), default=0)
        checkpoint = ensemble.play(checkpoint, lines[:last_wait] if idle_ticks is None else lines)
        ensemble.play(checkpoint, lines, hold_ticks=idle_ticks or 1)
        return checkpoint
