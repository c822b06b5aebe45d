"""Asks the solver, in another process, for the next move or for the rest of the climb."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from climber.app.play.attempt import Attempt
from climber.base.errors import InputError
from climber.base.terms import HANDS, LIMBS, Array
from climber.sim.frame import Event
from climber.sim.scripts.reader import load_script, parse_script
from climber.sim.scripts.script import Script
from climber.sim.settings import Settings
from climber.wall.catalog import script_beside
from climber.wall.model import Wall

if TYPE_CHECKING:
    from climber.jobs.background import BackgroundCall
    from climber.sim.simulation import Snapshot

HINT_SECONDS, FINISH_SECONDS = 20.0, 90.0  # that the solver may take


class Suggestion(NamedTuple):
    """A place to mark for a limb."""

    limb: int
    hold: str | None
    point: Array | None
    words: str


class _Answer(NamedTuple):
    moves: list[Suggestion]
    script: str | None  # to the top
    stopped_by: str


def _run_solver(wall: Wall, settings: Settings, start: "Snapshot", hint: bool) -> _Answer:
    """Runs in the other process, so that the window never has to load the solver."""
    from climber.solver import solve

    seconds = HINT_SECONDS if hint else FINISH_SECONDS
    found = solve(wall, settings, seconds=seconds, start=start, first_move=hint)
    moves = [
        Suggestion(LIMBS.index(move.limb), move.hold, np.array(move.point), move.words)
        for move in found.moves
    ]
    if hint:  # whatever follows the first hand move is for another position
        first = next((i for i, move in enumerate(moves) if move.limb in HANDS), len(moves))
        moves = moves[: first + 1]
    is_worth_playing = found.solved or (wall.mountain and found.moves)  # a pitch takes minutes
    return _Answer(moves, found.script if is_worth_playing else None, found.stopped_by)


class SolverHelp:
    """One request at a time. The climb must stand still meanwhile, or the answer will not fit."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._job: BackgroundCall[_Answer] | None = None
        self.request = ""  # hint or finish, while the solver works on it
        self.seconds_waited = 0.0  # s
        self.hints: list[Suggestion] = []

    def ask(self, what: str) -> None:
        """Ask for a ``hint`` or a ``finish``. Raises ``InputError`` if none can be given here."""
        attempt = self._attempt
        wall = self._attempt.wall
        settings = attempt.simulation.settings
        hint = what == "hint"
        self.cancel()
        if (
            not hint
            and not attempt.frame.tick
            and not attempt.earlier
            and (source := script_beside(wall))
        ):
            try:
                script = load_script(source, wall)
            except InputError:  # such as for a hold that has been deleted since
                if wall.is_course:
                    raise
            else:
                if script.settings == settings:
                    self._finish(script)
                    return
        if wall.is_course:
            raise InputError("The solver climbs, but cannot find its way round a course on foot.")
        if attempt.frame.state != "climb" or attempt.ending:
            raise InputError("The solver needs a climb in progress, with a hand on the wall.")
        from climber.jobs.background import BackgroundCall

        attempt.hand_over()  # the solver places the feet and turns the hips itself
        self._start = attempt.simulation.snapshot()
        self._job = BackgroundCall(_run_solver, wall, settings, self._start, hint)
        self.request = what
        self.seconds_waited = 0.0

    def poll(self, seconds: float) -> None:
        """Show the hint or play the finish once it comes. Raises ``InputError`` if none does."""
        self.seconds_waited += seconds
        if not (self._job and self._job.done):
            return
        job = self._job
        request = self.request
        self._job = None
        self.request = ""
        solution = job.result()
        attempt = self._attempt
        if request == "hint" and solution.moves:
            attempt.aid("hinted")
            self.hints = solution.moves
        elif solution.script is not None:
            if not attempt.recording:  # start from exactly the state that the solver did
                attempt.simulation.restore(self._start)
            self._finish(parse_script(solution.script, attempt.wall))
        else:
            raise InputError(f"The solver found no way on from here. {solution.stopped_by}")

    def drop_used_hints(self, events: list[Event]) -> None:
        """Remove a hint when its limb takes hold. A hand's grab, a jump or a slip ends them all."""
        for event in events:
            is_hand = event.limb in LIMBS[:2]
            if event.kind in ("slip", "launch", "jump") or (event.kind == "grab" and is_hand):
                self.hints = []
            elif event.kind == "grab":
                self.hints = [hint for hint in self.hints if LIMBS[hint.limb] != event.limb]
        if self._attempt.frame.state != "climb":
            self.hints = []

    def drop_hints_unless_for(self, limb: int) -> None:
        """The player moves a limb. If no hint is for it, they are for a position that is gone."""
        if all(hint.limb != limb for hint in self.hints):
            self.hints = []

    def cancel(self) -> None:
        """Call off any request, hint or script."""
        if self._job:
            self._job.cancel()
        self._job = None
        self.request = ""
        self.hints = []
        self._attempt.stop_script()

    def _finish(self, script: Script) -> None:
        self._attempt.aid("finished by the solver")
        self._attempt.play_script(script)
