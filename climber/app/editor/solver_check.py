"""Asks the solver, in another process, whether the edited wall goes, and at what grade."""

from dataclasses import replace
from typing import TYPE_CHECKING

from climber import solver
from climber.base.errors import InputError
from climber.jobs.background import Job
from climber.sim.settings import Settings
from climber.wall.model import Wall

if TYPE_CHECKING:
    from climber.solver import Grade, Solution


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
