"""Asks the solver, in another process, whether the edited wall goes, and at what grade."""

from dataclasses import replace
from typing import TYPE_CHECKING

from climber import solver
from climber.base.errors import InputError
from climber.jobs.background import BackgroundCall
from climber.sim.settings import Settings
from climber.wall.model import Wall

if TYPE_CHECKING:
    from climber.solver import Grade, Solution


class SolverCheck:
    """Searches for a way up, and then for a grade, which also tries a stronger climber."""

    def __init__(self, wall: Wall, settings: Settings) -> None:
        self.wall = wall
        self._settings = settings
        self.solution: Solution | None = None
        self.grade: Grade | None = None
        self.error = ""
        self.seconds = 0.0
        self._solving: BackgroundCall[Solution] | None = BackgroundCall(
            solver.solve, wall, settings
        )
        self._grading: BackgroundCall[Grade] | None = None

    @property
    def working(self) -> bool:
        return bool(self._solving or self._grading)

    def applies_to(self, wall: Wall) -> bool:
        """Whether a wall is the one that was asked about, but for what no climb depends on."""
        keys = "name", "description", "grade", "problems", "photos"
        return replace(self.wall, **{key: getattr(wall, key) for key in keys}) == wall

    def update(self, seconds: float) -> None:
        """Call it every frame, with the time since the last, to collect the results."""
        self.seconds += seconds * self.working
        try:
            if self._solving and self._solving.done:
                self.solution = self._solving.result()
                self._solving = None
                self._grading = BackgroundCall(solver.grade, self.wall, self._settings)
            if self._grading and self._grading.done:
                self.grade = self._grading.result()
                self._grading = None
        except InputError as error:
            self.error = str(error)
            self._solving = None
            self._grading = None

    def cancel(self) -> None:
        for job in (self._solving, self._grading):
            if job:
                job.cancel()
        self._solving = self._grading = None
