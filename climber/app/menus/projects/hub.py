"""The page that leads to the player's own walls, body, imports and codes."""

from functools import partial

from climber.app.menus.navigator import Navigator
from climber.app.menus.page import SHEET_WIDTH, MenuPage
from climber.app.menus.projects.body import BodyPage
from climber.app.menus.projects.code import CodePage
from climber.app.menus.projects.importing import ImportPage
from climber.app.shell import Shell
from climber.app.ui.layout import column
from climber.app.ui.text import paragraph
from climber.app.ui.widget import Widget
from climber.render.materials.palette import MUTED

BUTTON_WIDTH = 330  # units
ABOUT = {
    "My body": "Your height, reach, weight and strength. Your own walls are climbed with them.",
    "Import a board export": "Problems from a MoonBoard, a Kilter or a Tension board, from a file "
    "or by typing their holds.",
    "Enter a code": "A generated route or a board problem that a friend has shared.",
    "My walls": "All that you have imported, built or been sent. Try one, or watch its beta.",
}


class ProjectsPage(MenuPage):
    def __init__(self, shell: Shell, navigator: Navigator) -> None:
        super().__init__(shell)
        self._navigator = navigator

    def widgets(self) -> list[Widget]:
        shell = self.shell
        navigator = self._navigator
        box = column(self.left, shell.sketch.height - 100, BUTTON_WIDTH, 56, 24)
        own = shell.saves.own_body.measurements
        size = f"{own.height:.2f} m, {own.mass:.0f} kg" if own else "Not entered"
        return [
            Widget("My body", box(), lambda: shell.push(BodyPage(shell)), value=size),
            Widget(
                "Import a board export", box(), lambda: shell.push(ImportPage(shell, navigator))
            ),
            Widget("Enter a code", box(), lambda: shell.push(CodePage(shell, navigator))),
            Widget("My walls", box(), partial(navigator.open_picker, "My walls")),
            self.back_button(),
        ]

    def paint(self, seconds: float) -> None:
        self.paint_sheet("Projects")
        x = self.left + BUTTON_WIDTH + 24
        for widget in self.widgets()[:-1]:
            top = widget.box.y + widget.box.height - 4
            width = self.left + SHEET_WIDTH - x
            paragraph(self.shell.sketch, ABOUT[widget.name], x, top, width, colour=MUTED)
