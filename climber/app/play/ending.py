"""Says whether a run has ended, how, and why."""

from collections.abc import Sequence
from typing import NamedTuple

from climber.app.hud.messages import MOST_SLIPS
from climber.app.play.attempt import Attempt
from climber.app.tutorial.tracker import LessonTracker
from climber.base.terms import FEET, HANDS, KEYJOINTS, LIMBS
from climber.body.forearms import strength_at
from climber.sim.frame import Frame

TIRED = 0.35  # of a reserve, below which its muscles have a part in a fall


class Ending(NamedTuple):
    won: bool
    headline: str
    lines: list[str]  # the explanation, most important first


def describe_ending(
    attempt: Attempt, lesson: LessonTracker | None, slips: Sequence[str]
) -> Ending | None:
    """None while the run goes on. ``slips`` are the reasons for the latest slips."""
    if (frame := attempt.ending) is None:
        return None
    on_course = attempt.wall.goal is not None
    if frame.outcome == "topped":
        if lesson:
            return _lesson_ending(attempt, lesson)
        helped = f"With help ({', '.join(attempt.aids)}), so it sets no best and wins no medal."
        return Ending(True, "MADE IT!" if on_course else "TOPPED!", [helped] * bool(attempt.aids))
    if frame.seen:
        return Ending(False, "SEEN", ["A sentry saw you. Stay out of the light, or behind cover."])
    tired = tired_muscles(frame)
    if slips:
        # If a foot went first and the trunk is tired, the trunk is the cause and is named first.
        cut_loose = frame.trunk_reserve < TIRED and _is_foot_slip(attempt, slips[0])
        lines = [*tired, *slips] if cut_loose else [slips[0], *tired, *slips[1:]]
        return Ending(False, "FELL", lines[:MOST_SLIPS])
    if on_course:
        cause = "You came down below the course."
    elif _last_move_was_a_dyno(attempt):
        cause = "The dyno missed. " + (
            tired[0] if tired else "Higher feet and better holds give a longer jump."
        )
    else:
        cause = "Both hands were off the wall. Keep one on while the other moves."
    return Ending(False, "FELL", [cause])


def tired_muscles(frame: Frame) -> list[str]:
    """A line that names the more tired shoulder and the trunk, if they are tired; or no line."""
    hand = min(HANDS, key=lambda hand: frame.keyjoint_reserves[hand])
    reserves = {
        KEYJOINTS[hand].replace("_", " "): float(frame.keyjoint_reserves[hand]),
        "trunk": frame.trunk_reserve,
    }
    tired = {name: strength_at(left) for name, left in reserves.items() if left < TIRED}
    if not tired:
        return []
    (name, strength), *others = tired.items()
    more = "".join(f", and the {other} to {share:.0%}" for other, share in others)
    advice = "Steep walls tire it." if name == "trunk" else "Straight arms spare the shoulders."
    return [f"The {name} was down to {strength:.0%} of its strength{more}. {advice}"]


def _lesson_ending(attempt: Attempt, lesson: LessonTracker) -> Ending | None:
    if lesson.step is None:
        last = "That was the last lesson. The levels are next."
        return Ending(True, "DONE!", [last] if lesson.is_last_lesson else [])
    if attempt.frame.outcome == "topped" and any(attempt.frame.holds):
        return None  # the step can still be done from the finish
    return Ending(False, "NOT YET", ["You reached the finish, but the lesson had a step left."])


def _is_foot_slip(attempt: Attempt, detail: str) -> bool:
    feet = [LIMBS[foot] for foot in FEET]
    return any(event.detail == detail and event.limb in feet for event in attempt.history)


def _last_move_was_a_dyno(attempt: Attempt) -> bool:
    for event in reversed(attempt.history):
        if event.kind == "launch" or (event.kind == "grab" and "hand" in event.limb):
            return event.kind == "launch"
    return False
