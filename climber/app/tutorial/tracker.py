"""Tracks a player's progress through one lesson."""

from climber.app.tutorial.lessons import LESSONS, Lesson, Step, StepHistory
from climber.sim.frame import Event, Frame


class LessonTracker:
    """Holds the present step of one attempt at a lesson."""

    def __init__(self, lesson: Lesson, frame: Frame) -> None:
        self.lesson = lesson
        self.index = 0
        self._history = StepHistory(frame, frame, [])

    @property
    def step(self) -> Step | None:
        """The present step, or None once the lesson is done."""
        return self.lesson.steps[self.index] if self.index < len(self.lesson.steps) else None

    @property
    def is_last_lesson(self) -> bool:
        return self.lesson is LESSONS[-1]

    def update(self, frame: Frame, events: list[Event]) -> bool:
        """Take in a frame and the events before it. Returns whether they completed a step."""
        self._history = StepHistory(self._history.first, frame, self._history.events + events)
        before = self.index
        while self.step and self.step.done(self._history):
            self.index = self.index + 1
            self._history = StepHistory(frame, frame, [])
        return self.index > before
