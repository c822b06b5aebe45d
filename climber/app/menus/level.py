"""One wall's page: its picture, its bests, medals and tick, its code, and the ways to climb it."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial

from climber.app.background import in_background
from climber.app.entries import WallEntry
from climber.app.logbook_rows import LogbookRow
from climber.app.menus.navigator import Navigator
from climber.app.menus.page import MenuPage
from climber.app.menus.previews import Previews, WallFacts
from climber.app.menus.projects.body import BodyPage
from climber.app.menus.settings import ROWS, setting
from climber.app.saves.progress import WallBests
from climber.app.shell import Shell
from climber.app.ui.drawing import medal
from climber.app.ui.layout import Box, column
from climber.app.ui.scores import joules_text, time_text
from climber.app.ui.text import paragraph
from climber.app.ui.widget import Widget
from climber.base.errors import InputError
from climber.levels import MEDALS
from climber.render.gl.sketch import NORMAL, SMALL
from climber.render.materials.palette import BAD, GOOD, MUTED, WARNING, WHITE
from climber.sharing.codes import Code, code_of

PICTURE = (480, 320)  # units, as is every length here
RIGHT, RIGHT_WIDTH = 510, 350


def _code_of(entry: WallEntry) -> Code | None:
    try:
        return code_of(entry.read(with_rock=False) if entry.path else entry.open()[0])
    except InputError:
        return None


class LevelPage(MenuPage):
    def __init__(
        self,
        shell: Shell,
        navigator: Navigator,
        shelf: Sequence[WallEntry],
        entry: WallEntry,
        previews: Previews | None = None,
    ) -> None:
        """It borrows ``previews``, if they are given."""
        super().__init__(shell)
        self._navigator = navigator
        self._shelf = shelf
        self._entry = entry
        self._is_abandoning = False  # the button for that has been pressed once
        self._owns_previews = previews is None
        self._previews = previews or Previews(shell.saves.cache / "pictures")
        self._code: Future[Code | None] = in_background(lambda: _code_of(entry))

    @property
    def facts(self) -> WallFacts:
        return self._previews.facts.get(self._entry, WallFacts())

    @property
    def bests(self) -> WallBests:
        return self.shell.saves.progress.of(self.facts.key)

    @property
    def code(self) -> Code | None:
        return self._code.result() if self._code.done() else None

    def widgets(self) -> list[Widget]:
        """Each button has the same place on every wall's page."""
        shell = self.shell
        entry = self._entry
        box = column(self.left + RIGHT, shell.sketch.height - 80, RIGHT_WIDTH, 40, 6)
        look = "A free camera over the whole route, before the clock runs."
        practise = "Rewind and ask for hints freely. No best is kept, and it is no tick."
        beta = "Watch a way up. The logbook then calls a first-try top a flash, not an onsight."
        ways = [
            Widget("Climb", box(), self._play),
            Widget("Look it over", box(), partial(self._play, look_first=True), tip=look),
            Widget("Watch the beta", box(), partial(self._navigator.watch_beta, entry), tip=beta),
            Widget("Practise", box(), partial(self._play, practice=True), tip=practise),
            setting(shell, ROWS["ghost"], box()),
            self._body_widget(box()),
            self._code_widget(box()),
        ]
        tip = "Open it in the wall editor."
        edit = Widget("Edit", box(), self._edit, tip=tip, enabled=entry.path is not None)
        if belay := shell.saves.belays.get(self.facts.key):
            ways[0] = Widget(f"Go on with pitch {belay.pitch}", ways[0].box, self._play)
            name = "Yes, go back down" if self._is_abandoning else "Abandon this climb"
            tip = "Forget the saved belay, to start from the ground."
            edit = Widget(name, edit.box, self._abandon, tip=tip)
        return [*([] if self.facts.fault else ways), edit, self.back_button()]

    def close(self) -> None:
        if self._owns_previews:
            self._previews.close()

    def _body_widget(self, box: Box) -> Widget:
        shell = self.shell
        own = shell.saves.own_body
        if not self.facts.is_own:
            tip = "Everyone climbs this wall with the same body."
            level = self._entry.level
            name = level.profile.partition("_")[0].capitalize() if level else "The wall's own"
            return Widget("Body", box, value=name, tip=tip, enabled=False)
        if own.measurements is None:
            tip = "Enter your size and strength, to try it as yourself."
            return Widget(
                "Body", box, lambda: shell.push(BodyPage(shell)), value="Enter my own", tip=tip
            )
        return Widget(
            "Body",
            box,
            adjust=lambda _: shell.saves.change_own_body(own._replace(in_use=not own.in_use)),
            value="Mine" if own.in_use else "The usual climber",
            tip="For all your own walls. Change yours under Projects.",
        )

    def _code_widget(self, box: Box) -> Widget:
        if code := self.code:
            tip = "A friend enters it under Projects."
            return Widget("Copy its code", box, partial(self._copy, code), tip=tip)
        tip = "Only a generated route or a board problem has a code."
        return Widget("Copy its code", box, tip=tip, enabled=False)

    def _copy(self, code: Code) -> None:
        self.shell.window.set_clipboard_text(code.text)
        self.shell.notify(f"Copied {code.text}. {code.caveat}".strip())

    def paint(self, seconds: float) -> None:
        sketch = self.shell.sketch
        entry = self._entry
        facts = self.facts
        left = self.left
        self._previews.want([entry])
        self.paint_sheet(f"{entry.title}, grade {entry.grade}" if entry.grade else entry.title)
        top = sketch.height - 80 - PICTURE[1]
        self._previews.draw(sketch, entry, Box(left, top, *PICTURE))
        colour = BAD if facts.fault else WHITE
        words = facts.fault or facts.description
        y = paragraph(sketch, words, left, top - 14, PICTURE[0], colour=colour, most=6)
        if facts.key:
            logged = LogbookRow(facts.key, self.shell.saves.log_of(facts.key), self.bests)
            y = paragraph(sketch, logged.history(), left, y - 10, PICTURE[0], colour=WARNING)
        if code := self.code:
            paragraph(sketch, f"Code: {code.text}", left, y - 10, PICTURE[0], SMALL, MUTED, 3)
        level = entry.level
        bests = self.bests
        x = left + RIGHT
        y = top - 84
        columns = (
            (x + 190, "Time", time_text, bests.seconds, level and level.seconds),
            (x + 330, "Joules", joules_text, bests.joules, level and level.joules),
        )
        sketch.text("Your best", x, y - 34, NORMAL)
        for right, name, form, best, marks in columns:
            sketch.text(name, right, y, SMALL, MUTED, 1)
            text = "-" if best is None else form(best)
            sketch.text(text, right, y - 34, NORMAL, MUTED if best is None else GOOD, 1)
            for row, kind in enumerate(MEDALS, start=2) if marks else ():
                mark = getattr(marks, kind)
                won = best is not None and best <= mark
                sketch.text(form(mark), right, y - 34 * row, NORMAL, GOOD if won else MUTED, 1)
        for row, kind in enumerate(MEDALS, start=2) if level else ():
            medal(sketch, x + 11, y - 34 * row + 6, kind)
            sketch.text(kind.capitalize(), x + 30, y - 34 * row, NORMAL, MUTED)

    def _play(self, *, practice: bool = False, look_first: bool = False) -> None:
        self.back()
        self._navigator.play(self._shelf, self._entry, practice=practice, look_first=look_first)

    def _abandon(self) -> None:
        if self._is_abandoning:
            self.shell.saves.forget_belay(self.facts.key)
        self._is_abandoning = not self._is_abandoning

    def _edit(self) -> None:
        self.back()
        entry = self._entry
        self._navigator.open_editor(
            f"{entry.path}#{entry.problem}" if entry.problem else entry.path
        )
