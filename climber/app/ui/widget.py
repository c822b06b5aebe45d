"""The things on a menu that can be chosen, and finding the way between them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

ASIDE_COST = 4.0  # of each unit to one side, against one straight ahead


class Box(NamedTuple):
    """In the sketch's units, from its bottom left."""

    x: float
    y: float
    width: float
    height: float

    @property
    def middle(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.x <= self.width and 0 <= y - self.y <= self.height


@dataclass(frozen=True)
class Control:
    """A button; with ``adjust``, a setting that left and right change."""

    name: str  # no two on a page have the same
    box: Box
    choose: Callable[[], object] | None = None
    adjust: Callable[[int], object] | None = None
    value: str = ""
    note: str = ""  # shown while it has the focus
    lit: bool = False  # it is the open tab
    paint: Callable[[Box, bool], None] | None = None  # draws it, given whether it has the focus


def neighbour(controls: Sequence[Control], start: Control, right: int, up: int) -> Control:
    """The nearest one that way. Past the top or the bottom, the furthest the other way."""
    along, sign = (0, right) if right else (1, up)

    def ahead(control: Control) -> float:
        return sign * (control.box.middle[along] - start.box.middle[along])

    def aside(control: Control) -> float:
        apart = abs(control.box.middle[1 - along] - start.box.middle[1 - along])
        return max(apart - (control.box[3 - along] + start.box[3 - along]) / 2, 0.0) + apart / 100

    beyond = [c for c in controls if ahead(c) > start.box[2 + along] / 2 and (up or aside(c) < 1)]
    choices = beyond or (controls if up else [start])
    return min(choices, key=lambda control: ahead(control) + ASIDE_COST * aside(control))


def column(
    x: float, top: float, width: float, height: float = 44, gap: float = 8
) -> Callable[[], Box]:
    """Gives one box after another, downward."""

    def next_box() -> Box:
        nonlocal top
        top -= height + gap
        return Box(x, top + gap, width, height)

    return next_box
