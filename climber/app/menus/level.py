"""One wall's page: its picture, its bests and medals, and the ways to climb it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from climber.app import navigation
from climber.app.entries import WallEntry
from climber.app.menus.page import MenuPage
from climber.app.menus.previews import Previews, WallFacts
from climber.app.menus.settings import ROWS, setting
from climber.app.saves.progress import WallBests
from climber.app.ui.buttons import medal
from climber.app.ui.drawing import paragraph
from climber.app.ui.widget import Box, Control, column
from climber.levels import MEDALS
from climber.render.gl.sketch import NORMAL, SMALL
from climber.render.materials.palette import BAD, GOOD, MUTED, WHITE

if TYPE_CHECKING:
    from climber.app.shell import Shell

PICTURE = (480, 320)  # units, as is every length here
RIGHT, RIGHT_WIDTH = 510, 350


class LevelPage(MenuPage):
    def __init__(
        self, shell: "Shell", shelf: Sequence[WallEntry], entry: WallEntry, previews: Previews
    ) -> None:
        super().__init__(shell)
        self._shelf, self._entry, self._previews = shelf, entry, previews

    @property
    def facts(self) -> WallFacts:
        return self._previews.facts.get(self._entry, WallFacts())

    @property
    def record(self) -> WallBests:
        return self.shell.saves.progress.of(self.facts.key)

    def controls(self) -> list[Control]:
        box = column(self.left + RIGHT, self.shell.sketch.height - 80, RIGHT_WIDTH)
        controls, path = [], self._entry.path
        if not self.facts.problem:
            note = "Rewind and ask for hints freely. No best is kept."
            controls += [
                Control("Climb", box(), partial(self._play, practice=False)),
                Control("Practise", box(), partial(self._play, practice=True), note=note),
                setting(self.shell, ROWS["ghost"], box()),
            ]
        if path:
            controls.append(Control("Edit", box(), self._edit, note="Open it in the wall editor."))
        return [*controls, self.back_button()]

    def paint(self, seconds: float) -> None:
        sketch, entry, facts, left = self.shell.sketch, self._entry, self.facts, self.left
        self._previews.want([entry])
        self.paint_sheet(f"{entry.title}  {entry.grade}")
        top = sketch.height - 80 - PICTURE[1]
        self._previews.draw(sketch, entry, Box(left, top, *PICTURE))
        colour = BAD if facts.problem else WHITE
        paragraph(
            sketch, facts.problem or facts.description, left, top - 14, PICTURE[0], colour=colour
        )
        level, record, x, y = entry.level, self.record, left + RIGHT, top + 60
        columns = (
            (x + 190, "Time", "{:.1f} s", record.seconds, level and level.seconds),
            (x + 330, "Joules", "{:,.0f} J", record.joules, level and level.joules),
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
        navigation.play(self.shell, self._shelf, self._entry, practice=practice)

    def _edit(self) -> None:
        self.back()
        navigation.edit(self.shell, self._entry.path)
