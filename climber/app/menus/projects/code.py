"""The page on which a shared code is typed or pasted."""

from climber.app.entries import WallEntry, daily_on
from climber.app.menus.form import FormPage
from climber.app.menus.navigator import Navigator
from climber.app.menus.page import SHEET_WIDTH
from climber.app.shell import Shell
from climber.app.ui.layout import column, split_row
from climber.app.ui.text import paragraph
from climber.app.ui.widget import Widget
from climber.base.errors import InputError
from climber.render.materials.palette import BAD, MUTED
from climber.sharing.codes import keep_wall, wall_of
from climber.sharing.routes import date_of_daily

ABOUT = (
    "Type or paste the code of a generated route or a board problem. Capitals, spaces and hyphens "
    "do not matter. The wall is kept in My walls. To share one of your own, copy the code from its "
    "page."
)


class CodePage(FormPage):
    def __init__(self, shell: Shell, navigator: Navigator) -> None:
        super().__init__(shell, {"Code": ""})
        self._navigator = navigator
        self._fault = ""

    def widgets(self) -> list[Widget]:
        box = column(self.left, self.shell.sketch.height - 84, SHEET_WIDTH)
        field = self.field("Code", box(), SHEET_WIDTH - 90)
        first, second, *_ = split_row(box(), 4, 8)
        return [
            field,
            Widget("Open it", first, lambda: self.submit("Code")),
            Widget("Paste", second, self._paste_code),
            self.back_button(),
        ]

    def changed(self) -> None:
        self._fault = ""

    def submit(self, name: str) -> None:
        try:
            wall = wall_of(self.texts[name])
            if date := date_of_daily(wall):
                shelf, entry = "Daily", daily_on(date)
            else:
                path = keep_wall(wall, self.shell.saves.walls)
                shelf, entry = "My walls", WallEntry(wall.name, wall.grade, path=path)
        except InputError as error:
            self._fault = f"Cannot open it: {error}"
            self.focus = name
            return
        self.back()
        self._navigator.open_picker(shelf)
        self._navigator.open_wall(entry)

    def paint(self, seconds: float) -> None:
        self.paint_sheet("Enter a code")
        sketch = self.shell.sketch
        top = paragraph(sketch, ABOUT, self.left, sketch.height - 200, SHEET_WIDTH, colour=MUTED)
        paragraph(sketch, self._fault, self.left, top - 16, SHEET_WIDTH, colour=BAD)

    def _paste_code(self) -> None:
        self.focus = "Code"
        self.set_text("Code", "")
        self.paste()
