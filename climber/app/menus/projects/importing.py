"""The page on which a board's export is chosen and imported into the player's walls."""

import os
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pyglet.window import key

from climber.app.menus.form import FormPage
from climber.app.menus.navigator import Navigator
from climber.app.menus.page import SHEET_WIDTH
from climber.app.menus.projects.folder_list import first_folder, list_folder, typed_source
from climber.app.shell import Shell
from climber.app.ui.layout import Box, column
from climber.app.ui.scrolling import Scrolling
from climber.app.ui.text import clipped_start, paragraph
from climber.app.ui.widget import Widget
from climber.base.errors import InputError
from climber.base.files.names import file_stem
from climber.base.values import checked
from climber.boards.geometry.shipped_grips import TABLE_FILES
from climber.boards.selection import Selection, grades_in
from climber.boards.sheets.cells import parse_angle
from climber.jobs.background import BackgroundCall
from climber.render.gl.sketch import SMALL
from climber.render.materials.palette import BAD, GOOD, MUTED, WHITE

SETUPS = ("", *TABLE_FILES)
LIST_WIDTH, RIGHT, ROW = 380, 400, 34  # units
LIST_TOP, LIST_BOTTOM = 170, 76  # units from the top and the bottom of the screen
LONGEST_FOLDER = 30  # characters
MOST_REMARKS = 4
FILE_TIP = (
    "Choose a file, drop one on the window, or type its path. Holds will do: F5 / J8 G13 / E18"
)
# The importer's messages name the command's options.
FIELD_WORDS = {"with --board": "under Set-up", "--angle gives": "Angle gives"}


class Imported(NamedTuple):
    walls: int
    headline: str
    remarks: list[str]  # on what was skipped, and what was assumed


def import_walls(source: str, out: Path, selection: Selection, angle: float | None) -> Imported:
    """Runs in another process, so that a database of any size can be called off."""
    from climber.boards.importer import import_export

    result = import_export(source, out, selection, angle)
    counts = [f"Imported {len(result.walls):,}"]
    counts += [f"skipped {len(result.skipped):,}"] * bool(result.skipped)
    counts += [f"the filters left out {result.filtered:,}"] * bool(result.filtered)
    skips = [f"Skipped {each.message(Path(result.source).name)}" for each in result.skipped[:2]]
    return Imported(len(result.walls), f"{'; '.join(counts)}.", [*skips, *result.notes])


def _for_menu(message: str) -> str:
    for option, field in FIELD_WORDS.items():
        message = message.replace(option, field)
    return message + " (an option of the command climber import)" * (" --" in message)


class ImportPage(FormPage):
    def __init__(self, shell: Shell, navigator: Navigator, file: Path | None = None) -> None:
        super().__init__(shell, {"File": "", "Name": "", "Grades": "", "Angle": ""})
        self._navigator = navigator
        self._setup = ""
        self._benchmarks = False
        self._job: BackgroundCall[Imported] | None = None
        self._seconds = 0.0  # that it has run
        self._out = ""  # its folder, among the player's walls
        self._result: Imported | None = None
        self._fault = ""
        self._folder = file.parent if file else first_folder()
        self._names: list[str] = []
        self._rows = Scrolling()
        self._browse(self._folder)
        self.focus = "File"
        if file:
            self._choose_file(file)

    def widgets(self) -> list[Widget]:
        top = self.shell.sketch.height
        rows = self._rows
        rows.room = max(int((top - LIST_TOP - LIST_BOTTOM) // ROW), 1)
        row_box = column(self.left, top - LIST_TOP, LIST_WIDTH, ROW - 4, 4)
        listed = [
            Widget(self._names[row], row_box(), partial(self._open, self._names[row]))
            for row in rows.in_sight
        ]
        box = column(self.left + RIGHT, top - 138, SHEET_WIDTH - RIGHT, 38, 5)
        path_box = Box(self.left, top - 128, SHEET_WIDTH, 44)
        setup = self._setup.replace("MoonBoard ", "") or "As in the file"
        has_walls = bool(self._result and self._result.walls)
        return [
            self.field("File", path_box, SHEET_WIDTH - 70, tip=FILE_TIP),
            *listed,
            self.field("Name", box(), 300, blank="Any", tip="Only names that have this in them."),
            self.field("Grades", box(), 300, blank="Any", tip="Such as 7A, V5 or 6B+..7A."),
            self.field("Angle", box(), 300, blank="Its own, or 40", tip="Degrees past vertical."),
            Widget("Set-up", box(), adjust=self._step_setup, value=setup, tip="Of a MoonBoard."),
            Widget(
                "Benchmarks only",
                box(),
                adjust=self._toggle,
                value="Yes" if self._benchmarks else "No",
            ),
            Widget("Stop", box(), self._stop)
            if self._job
            else Widget("Import", box(), self._start),
            Widget("Show them", box(), self._show, enabled=has_walls),
            self.back_button(),
        ]

    def paint(self, seconds: float) -> None:
        self._seconds += seconds
        if self._job and self._job.done:
            self._finish(self._job)
        self.paint_sheet("Import a board export")
        sketch = self.shell.sketch
        sight = self._rows.in_sight
        more = f"  ({sight.start + 1} to {sight.stop} of {self._rows.count:,})"
        place = f"{self._folder}{more * (len(sight) < self._rows.count)}"
        place = clipped_start(sketch, place, SMALL, LIST_WIDTH)
        sketch.text(place, self.left, sketch.height - LIST_TOP + 12, SMALL, MUTED)
        x, top, width = self.left + RIGHT, sketch.height - 444, SHEET_WIDTH - RIGHT
        if self._job:
            paragraph(sketch, f"Importing: {self._seconds:.0f} s", x, top, width, colour=WHITE)
        elif self._fault:
            paragraph(sketch, self._fault, x, top, width, colour=BAD)
        elif result := self._result:
            top = paragraph(
                sketch, result.headline, x, top, width, colour=GOOD if result.walls else BAD
            )
            for remark in result.remarks[:MOST_REMARKS]:
                if top > LIST_BOTTOM + 40:
                    top = paragraph(sketch, _for_menu(remark), x, top - 4, width, SMALL, MUTED, 3)

    def submit(self, name: str) -> None:
        source = typed_source(self.texts["File"], self._folder)
        if name != "File" or not source:
            super().submit(name)
        elif os.path.isdir(source):  # noqa: PTH112 - never raises
            self.set_text("File", "")
            self._browse(Path(source))
        else:
            self._start()

    def move(self, right: int, up: int) -> None:
        row = self._names.index(self.focus) - up if self.focus in self._names else -1
        if 0 <= row < len(self._names):
            self._rows.show(row)
        super().move(right, up)

    def close(self) -> None:
        self._stop()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol in (key.PAGEUP, key.PAGEDOWN):
            self._rows.scroll(self._rows.room * (1 if symbol == key.PAGEDOWN else -1))
        else:
            super().on_key_press(symbol, modifiers)

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        self._rows.scroll(-3 * scroll_y)

    def on_file_drop(self, x: float, y: float, path: Path) -> bool:
        self._choose_file(path)
        return True

    def _browse(self, folder: Path) -> None:
        folder = Path(os.path.normpath(folder))
        try:
            self._names = list_folder(folder)
        except InputError as error:
            self._fault = str(error)
            return
        self._folder = folder
        self._fault = ""
        self._rows.count = len(self._names)
        self._rows.show(0)
        self.focus = self._names[min(1, len(self._names) - 1)]

    def _open(self, name: str) -> None:
        (self._browse if name.endswith("/") else self._choose_file)(self._folder / name)

    def _choose_file(self, path: Path) -> None:
        self.set_text("File", str(path))
        self.focus = "Import"

    def _step_setup(self, way: int) -> None:
        self._setup = SETUPS[(SETUPS.index(self._setup) + way) % len(SETUPS)]

    def _toggle(self, _: int) -> None:
        self._benchmarks = not self._benchmarks

    def _start(self) -> None:
        if self._job:
            return
        self._result = None
        name, grades, angle = (self.texts[each].strip() for each in ("Name", "Grades", "Angle"))
        try:
            if not (source := typed_source(self.texts["File"], self._folder)):
                raise InputError("Choose a file first.")
            wanted = checked("Grades", lambda text: grades_in(str(text)), grades) if grades else ()
            degrees = checked("Angle", parse_angle, angle) if angle else None
        except InputError as error:
            self._fault = str(error)
            return
        is_file = os.path.lexists(source)
        self._out = file_stem(Path(source).stem, "board", LONGEST_FOLDER) if is_file else "typed"
        selection = Selection(wanted, [name] * bool(name), self._benchmarks, self._setup)
        out = self.shell.saves.walls / self._out
        self._job = BackgroundCall(import_walls, source, out, selection, degrees)
        self._seconds = 0.0
        self._fault = ""
        self.focus = "Stop"

    def _finish(self, job: BackgroundCall[Imported]) -> None:
        self._job = None
        self.focus = "File"
        try:
            self._result = job.result()
        except InputError as error:
            self._fault = _for_menu(str(error))
        else:
            self.focus = "Show them" if self._result.walls else "Name"

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
            self._job = None
            self._fault = "Stopped. Any walls that were written stay in My walls."
            self.focus = "Import"

    def _show(self) -> None:
        self.back()
        self._navigator.open_picker("My walls", self._out)
