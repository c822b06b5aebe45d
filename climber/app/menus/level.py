"""One wall's page: its picture, its bests and medals, and the ways to climb it."""

from collections.abc import Sequence
from functools import partial

from climber.app.entries import WallEntry
from climber.app.menus.navigator import Navigator
from climber.app.menus.page import MenuPage
from climber.app.menus.previews import Previews, WallFacts
from climber.app.menus.settings import ROWS, setting
from climber.app.saves.progress import WallBests
from climber.app.shell import Shell
from climber.app.ui.drawing import medal
from climber.app.ui.layout import Box, column
from climber.app.ui.text import paragraph
from climber.app.ui.widget import Widget
from climber.levels import MEDALS
from climber.render.gl.sketch import NORMAL, SMALL
from climber.render.materials.palette import BAD, GOOD, MUTED, WHITE

PICTURE = (480, 320)  # units, as is every length here
RIGHT, RIGHT_WIDTH = 510, 350


class LevelPage(MenuPage):
    def __init__(
        self,
        shell: Shell,
        navigator: Navigator,
        shelf: Sequence[WallEntry],
        entry: WallEntry,
        previews: Previews,
    ) -> None:
        super().__init__(shell)
        self._navigator = navigator
        self._shelf = shelf
        self._entry = entry
        self._previews = previews

    @property
    def facts(self) -> WallFacts:
        return self._previews.facts.get(self._entry, WallFacts())

    @property
    def bests(self) -> WallBests:
        return self.shell.saves.progress.of(self.facts.key)

    def widgets(self) -> list[Widget]:
        box = column(self.left + RIGHT, self.shell.sketch.height - 80, RIGHT_WIDTH)
        widgets = []
        path = self._entry.path
        if not self.facts.fault:
            tip = "Rewind and ask for hints freely. No best is kept."
            widgets += [
                Widget("Climb", box(), partial(self._play, practice=False)),
                Widget("Practise", box(), partial(self._play, practice=True), tip=tip),
                setting(self.shell, ROWS["ghost"], box()),
            ]
        if path:
            widgets.append(Widget("Edit", box(), self._edit, tip="Open it in the wall editor."))
        return [*widgets, self.back_button()]

    def paint(self, seconds: float) -> None:
        sketch = self.shell.sketch
        entry = self._entry
        facts = self.facts
        left = self.left
        self._previews.want([entry])
        self.paint_sheet(f"{entry.title}  {entry.grade}")
        top = sketch.height - 80 - PICTURE[1]
        self._previews.draw(sketch, entry, Box(left, top, *PICTURE))
        colour = BAD if facts.fault else WHITE
        paragraph(
            sketch, facts.fault or facts.description, left, top - 14, PICTURE[0], colour=colour
        )
        level = entry.level
        bests = self.bests
        x = left + RIGHT
        y = top + 60
        columns = (
            (x + 190, "Time", "{:.1f} s", bests.seconds, level and level.seconds),
            (x + 330, "Joules", "{:,.0f} J", bests.joules, level and level.joules),
        )
        sketch.text("Your best", x, y - 34, NORMAL)
        for right, name, form, best, marks in columns:
            sketch.text(name, right, y, SMALL, MUTED, 1)
            text = "-" if best is None else form.format(best)
            sketch.text(text, right, y - 34, NORMAL, MUTED if best is None else GOOD, 1)
            for row, kind in enumerate(MEDALS, start=2) if marks else ():
                mark = getattr(marks, kind)
                won = best is not None and best <= mark
                sketch.text(
                    form.format(mark), right, y - 34 * row, NORMAL, GOOD if won else MUTED, 1
                )
        for row, kind in enumerate(MEDALS, start=2) if level else ():
            medal(sketch, x + 11, y - 34 * row + 6, kind)
            sketch.text(kind.capitalize(), x + 30, y - 34 * row, NORMAL, MUTED)

    def _play(self, *, practice: bool) -> None:
        self.back()
        self._navigator.play(self._shelf, self._entry, practice=practice)

    def _edit(self) -> None:
        self.back()
        entry = self._entry
        self._navigator.open_editor(
            f"{entry.path}#{entry.problem}" if entry.problem else entry.path
        )
