"""The one line of advice at the foot of the screen."""

from collections.abc import Iterable, Mapping

from climber.sim.frame import Event
from climber.terms import LIMBS

NOTICE_SECONDS = 2.5
LAST_LESSON_SECONDS = 8.0

LIMB_NAMES = tuple(limb.replace("_", " ") for limb in LIMBS)
# What the player has yet to do, and the line that asks for it.
LESSONS = {
    "left_hand": "Hold the LEFT mouse button to aim the left hand. Let go over a hold to grab it.",
    "right_hand": "Now the RIGHT button for the right hand. A quick click on a hold works too.",
    "move": "Pull up with {up}. {up} {left} {down} {right} or the arrows move the body.",
    "finish": "Get both hands to the chequered flag. Shift and a button moves a foot yourself.",
}


class Coach:
    """Teaches the first moves, each until it has been done, and passes on brief notices."""

    def __init__(self, labels: Mapping[str, str]) -> None:
        self._lessons = {deed: line.format_map(labels) for deed, line in LESSONS.items()}
        self._last_lesson_left = LAST_LESSON_SECONDS
        self._notice, self._notice_left = "", 0.0

    @property
    def line(self) -> str:
        """What to show now; it may be nothing."""
        return self._notice if self._notice_left > 0 else next(iter(self._lessons.values()), "")

    def notify(self, notice: str) -> None:
        """Show a line for a moment."""
        self._notice, self._notice_left = notice, NOTICE_SECONDS

    def watch(self, seconds: float, events: Iterable[Event], *, moved: bool) -> None:
        """Take in what happened over some time."""
        self._notice_left -= seconds
        for event in events:
            if event.kind == "grab":
                self._lessons.pop(event.limb, None)
            elif event.kind == "slip":
                self.notify(f"The {event.limb.replace('_', ' ')} slipped: too much load.")
        if moved:
            self._lessons.pop("move", None)
        if len(self._lessons) == 1:
            self._last_lesson_left -= seconds
            if self._last_lesson_left < 0:
                self._lessons.clear()
