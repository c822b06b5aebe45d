"""Tracks a player's progress through one lesson."""

from climber.app.tutorial.conditions import StepHistory
from climber.app.tutorial.lessons import LESSONS, Lesson, Step
from climber.base.terms import Vector
from climber.sim.frame import Event, Frame

STICK_ACTIONS = (("left", "right"), ("down", "up"), ("hips_in", "hips_out"))
PUSHED = 0.4  # of a stick's travel


class LessonTracker:
    """Holds the present step of one attempt at a lesson."""

    def __init__(self, lesson: Lesson, frame: Frame) -> None:
        self.lesson = lesson
        self._stick: Vector = (0.0, 0.0, 0.0)
        self._camera = (0.0, 1.0)
        self.index = 0
        self._history = StepHistory(frame, frame, [], {}, self._camera)

    @property
    def step(self) -> Step | None:
        """The present step, or None once the lesson is done."""
        return self.lesson.steps[self.index] if self.index < len(self.lesson.steps) else None

    @property
    def is_last_lesson(self) -> bool:
        return self.lesson is LESSONS[-1]

    def text(self, dyno_assist: bool) -> str:
        """What to tell the player now."""
        if self.step is None:
            return "Well done."
        return (dyno_assist and self.step.assisted_text) or self.step.text

    def note_input(self, stick: Vector, camera: tuple[float, float]) -> None:
        """Take in the keys that move the body, and the player's orbit and zoom."""
        self._stick = stick
        self._camera = camera

    def update(self, frame: Frame, events: list[Event]) -> bool:
        """Take in a frame and the events before it. Returns whether they completed a step."""
        history = self._history
        held = dict(history.held)
        for push, actions in zip(self._stick, STICK_ACTIONS, strict=True):
            if abs(push) > PUSHED:
                action = actions[push > 0]
                held[action] = held.get(action, 0.0) + max(frame.t - history.now.t, 0.0)
        self._history = StepHistory(
            history.first, frame, history.events + events, held, self._camera
        )
        before = self.index
        while self.step and self.step.done(self._history):
            self._go_to(self.index + 1, frame)
        if self.step and self.step.needs and not self.step.needs(self._history):
            self._go_to(self.index - 1, frame)
        return self.index > before

    def _go_to(self, index: int, frame: Frame) -> None:
        self.index = index
        self._history = StepHistory(frame, frame, [], {}, self._camera)
