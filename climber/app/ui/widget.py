"""The one kind of widget that the menus and the editor share, and how one is found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from climber.app.ui.layout import Box

ASIDE_COST = 4.0  # of each unit to one side, against one straight ahead


@dataclass(frozen=True)
class Widget:
    """A rectangle that takes the mouse: a button, a setting, a text field or a card's background.

    Widgets keep no state. Each screen makes its own afresh for every frame.
    """

    name: str  # its label, which also identifies it from frame to frame
    box: Box
    activate: Callable[[], object] | None = None  # on a click, or on Enter in a menu
    adjust: Callable[[int], object] | None = None  # by some steps: a menu's arrows, or the wheel
    value: str = ""  # shown after the name: a setting's value, or the key that does the same
    tip: str = ""  # shown while it has the focus or the mouse
    selected: bool = False  # it is the open tab, the tool in use, or a toggle that is on
    enabled: bool = True  # if not, a menu shows it greyed, so that the others keep their places
    paint: Callable[[Box, bool], None] | None = None  # custom drawing, given whether it has focus


def widget_at(widgets: Sequence[Widget], x: float, y: float) -> Widget | None:
    """The widget under a point. Where several overlap, the last is on top."""
    return next((each for each in reversed(widgets) if each.box.contains(x, y)), None)


def neighbour(widgets: Sequence[Widget], start: Widget, right: int, up: int) -> Widget:
    """The nearest widget in a direction. It wraps round at the top and the bottom."""
    along, sign = (0, right) if right else (1, up)

    def ahead(widget: Widget) -> float:
        return sign * (widget.box.middle[along] - start.box.middle[along])

    def aside(widget: Widget) -> float:
        apart = abs(widget.box.middle[1 - along] - start.box.middle[1 - along])
        return max(apart - (widget.box[3 - along] + start.box[3 - along]) / 2, 0.0) + apart / 100

    beyond = [w for w in widgets if ahead(w) > start.box[2 + along] / 2 and (up or aside(w) < 1)]
    choices = beyond or (widgets if up else [start])
    return min(choices, key=lambda widget: ahead(widget) + ASIDE_COST * aside(widget))
