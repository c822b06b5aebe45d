"""What the simulation and the solver say of a wall. The window waits for neither."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from climber import solver
from climber.app.background import in_background
from climber.base.errors import InputError
from climber.base.terms import LIMBS, TICKS_PER_SECOND
from climber.jobs.background import Job
from climber.sim.frame import Frame
from climber.sim.settings import Settings
from climber.sim.simulation import Simulation
from climber.wall.model import Route, Wall

if TYPE_CHECKING:
    from climber.solver import Grade, Solution

HELD_TICKS = TICKS_PER_SECOND  # for which a start must be held

T = TypeVar("T")


class LatestResult(Generic[T]):
    """Works on another thread for the latest wall, and skips those that came and went meanwhile."""

    def __init__(self, work: Callable[[Wall], T]) -> None:
        self.done: tuple[Wall, T] | None = None
        self._work = work
        self._running: Future[tuple[Wall, T]] | None = None

    def update(self, wall: Wall) -> bool:
        """Call it every frame. Gives whether ``done`` is new."""
        finished = self._running is not None and self._running.done()
        if finished and self._running:
            self.done, self._running = self._running.result(), None
        if self._running is None and (self.done is None or self.done[0] is not wall):
            self._running = in_background(lambda: (wall, self._work(wall)))
        return finished


class StartResult(NamedTuple):
    """How a climb begins."""

    wall: Wall
    frame: Frame | None = None  # with none there is no start, or it is out of reach
    problem: str = ""


class StartCheck:
    """Puts the climber on the start, whenever that has changed."""

    def __init__(self, settings: Settings) -> None:
        self._latest = LatestResult(lambda wall: try_start(wall, settings))
        self._seen: Wall | None = None
        self._start: Wall | None = None

    def update(self, wall: Wall) -> StartResult | None:
        """None until it is known."""
        if wall is not self._seen:
            self._seen, start = wall, _start_only(wall)
            self._start = self._start if start == self._start else start
        if self._start is None:
            return StartResult(wall)
        self._latest.update(self._start)
        done = self._latest.done
        return done[1] if done and done[0] is self._start else None


def try_start(wall: Wall, settings: Settings) -> StartResult:
    try:
        simulation = Simulation(wall, settings)
    except InputError as error:
        cause = str(error).rpartition("route.start: ")[2].replace("_", " ")
        return StartResult(wall, None, f"{cause[0].upper()}{cause[1:]}.")
    with simulation:
        first = simulation.frame
        for _ in range(0 if wall.spawn else HELD_TICKS):
            for event in simulation.step().events:
                if event.kind == "slip" and event.limb in LIMBS[:2]:
                    return StartResult(wall, first, f"The start cannot be held. {event.detail}")
    return StartResult(wall, first)


def _start_only(wall: Wall) -> Wall | None:
    """Without all that makes no difference to the start."""
    if not (wall.spawn or wall.route.start):
        return None
    holds = {id: wall.holds[id] for id in wall.route.start.values() if isinstance(id, str)}
    route = Route(wall.route.start, footless=wall.route.footless, feet_on=wall.route.feet_on)
    return replace(wall, name="", description="", holds=holds, route=route, goal=None)


class SolverCheck:
    """Asks the solver for a way up; then for a grade, which also tries stronger fingers."""

    def __init__(self, wall: Wall, settings: Settings) -> None:
        self.wall, self._settings = wall, settings
        self.solution: Solution | None = None
        self.grade: Grade | None = None
        self.error = ""
        self.seconds = 0.0
        self._solving: Job[Solution] | None = Job(solver.solve, wall, settings)
        self._grading: Job[Grade] | None = None

    @property
    def working(self) -> bool:
        return bool(self._solving or self._grading)

    def applies_to(self, wall: Wall) -> bool:
        """Whether it still holds for a wall."""
        renamed = replace(self.wall, name=wall.name, description=wall.description, grade=wall.grade)
        return renamed == wall

    def update(self, seconds: float) -> None:
        self.seconds += seconds * self.working
        try:
            if self._solving and self._solving.done:
                self.solution, self._solving = self._solving.result(), None
                self._grading = Job(solver.grade, self.wall, self._settings)
            if self._grading and self._grading.done:
                self.grade, self._grading = self._grading.result(), None
        except InputError as error:
            self.error, self._solving, self._grading = str(error), None, None

    def cancel(self) -> None:
        for job in (self._solving, self._grading):
            if job:
                job.cancel()
        self._solving = self._grading = None
