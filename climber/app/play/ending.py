"""Says whether a run has ended, how, and why."""

from collections.abc import Sequence
from typing import NamedTuple

from climber.app.play.attempt import Attempt
from climber.app.tutorial.tracker import LessonTracker
from climber.sim.frame import Frame


class Ending(NamedTuple):
    won: bool
    headline: str
    lines: list[str]  # the explanation, most important first


def describe_ending(
    attempt: Attempt, lesson: LessonTracker | None, cause: Sequence[str]
) -> Ending | None:
    """None while the run goes on. ``cause`` says why the last hand came off, if it has."""
    if (frame := attempt.ending) is None:
        return None
    on_course = attempt.wall.goal is not None and not attempt.wall.mountain
    if frame.outcome == "topped":
        if lesson:
            return _lesson_ending(lesson)
        helped = f"With help ({', '.join(attempt.aids)}), so it sets no best and wins no medal."
        return Ending(True, "MADE IT!" if on_course else "TOPPED!", [helped] * bool(attempt.aids))
    if frame.seen:
        return Ending(False, "SEEN", ["A sentry saw you. Stay out of the light, or behind cover."])
    if not cause:
        where = "below the course" if on_course else "off the route"
        return Ending(False, "FELL", [f"You came down {where}."])
    rope = _why_not_caught(frame)
    return Ending(False, "FELL", [cause[0], rope] if rope else list(cause))


def _why_not_caught(frame: Frame) -> str:
    if frame.rope is None:
        return ""
    if not frame.rope.clipped:
        return "Nothing was clipped yet, so the rope could not catch you."
    if frame.rope.belay:
        return "Too much rope was out to keep you off the ledge. Clip sooner."
    if frame.rope.hanging or frame.state == "ground":  # the climber was let down
        return ""
    return "Too much rope was out to keep you off the ground. Clip sooner."


def _lesson_ending(lesson: LessonTracker) -> Ending:
    if lesson.step:
        left = "You reached the finish with a step left. Follow the card at the top left."
        return Ending(False, "NOT YET", [left])
    last = "That was the last lesson. The levels are next."
    lines = [lesson.lesson.moral, last * lesson.is_last_lesson]
    return Ending(True, "DONE!", [line for line in lines if line])
