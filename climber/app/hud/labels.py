"""Finds room for the labels in the scene, so that none is printed over another."""

from collections.abc import Iterable

from climber.app.ui.layout import Box

SPACING = 2  # units between two labels
ROWS_TRIED = (0, 1, -1, 2, -2, 3, -3, 4, -4)  # above where a label would like to be


class LabelLayout:
    """One picture's labels. Those that come first get the places that they ask for."""

    def __init__(self, width: float, height: float, taken: Iterable[Box] = ()) -> None:
        self._width = width
        self._height = height
        self.taken = list(taken)  # by anything that a label must not cover
        self.labels: list[Box] = []

    def place(self, wanted: Box) -> Box:
        """The nearest free place on the screen, straight above or below the wanted one."""
        x = min(max(wanted.x, 0.0), self._width - wanted.width)
        heights = (wanted.y + row * (wanted.height + SPACING) for row in ROWS_TRIED)
        top = self._height - wanted.height - SPACING
        tries = [wanted._replace(x=x, y=min(max(y, SPACING), top)) for y in heights]
        box = next((each for each in tries if self._is_free(each)), tries[0])
        self.taken.append(box)
        self.labels.append(box)
        return box

    def _is_free(self, box: Box) -> bool:
        return not any(
            abs(box.middle[0] - other.middle[0]) < (box.width + other.width) / 2
            and abs(box.middle[1] - other.middle[1]) < (box.height + other.height) / 2
            for other in self.taken
        )
