"""One wall's page: its picture, its bests and medals, and the ways to climb it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from climber.app.entries import Entry
from climber.app.menus import navigation
from climber.app.menus.controls import Box, Control, column
from climber.app.menus.page import Page
from climber.app.menus.previews import Facts, Previews
from climber.app.menus.settings import ROWS, setting
from climber.app.menus.style import medal
from climber.app.saves.progress import Record
from climber.app.widgets import paragraph
from climber.levels import MEDALS
from climber.render.gl.sketch import NORMAL, SMALL
from climber.render.materials.palette import BAD, GOOD, MUTED, WHITE

if TYPE_CHECKING:
    from climber.app.shell import Shell

PICTURE = (480, 320)  # units, as is every length here
RIGHT, RIGHT_WIDTH = 510, 350


class LevelPage(Page):
    def __init__(
        self, shell: "Shell", shelf: Sequence[Entry], entry: Entry, previews: Previews
    ) -> None:
        super().__init__(shell)
        self._shelf, self._entry, self._previews = shelf, entry, previews

    @property
    def facts(self) -> Facts:
        return self._previews.facts.get(self._entry, Facts())

    @property
    def record(self) -> Record:
        return self.shell.saves.progress.of(self.facts.key)

    def controls(self) -> list[Control]:
        box = column(self.left + RIGHT, self.shell.sketch.height - 80, RIGHT_WIDTH)
        controls, path = [], self._entry.path
        if not self.facts.trouble:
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
        colour = BAD if facts.trouble else WHITE
        paragraph(
            sketch, facts.trouble or facts.description, left, top - 14, PICTURE[0], colour=colour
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
