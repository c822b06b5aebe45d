"""The pause menu."""

from climber.app.menus.overlay import PANEL_WIDTH, Climb, OverlayMenu
from climber.app.menus.settings import SettingsPage
from climber.app.shell import Shell
from climber.app.ui.layout import column
from climber.app.ui.text import heading, paragraph
from climber.app.ui.widget import Widget
from climber.render.gl.sketch import SMALL
from climber.render.materials.palette import INK, MUTED
from climber.wall.model import Wall

PRACTICE = " The run becomes practice."


class PauseMenu(OverlayMenu):
    def __init__(self, shell: Shell, climb: Climb, wall: Wall, *, can_skip_lesson: bool) -> None:
        super().__init__(shell, climb)
        self._wall = wall
        self._can_skip_lesson = can_skip_lesson
        shell.speaker.stop_ambience()

    def widgets(self) -> list[Widget]:
        shell = self.shell
        button = self.action_button
        box = column(24, shell.sketch.height - 96, PANEL_WIDTH - 48, 40, 6)
        widgets = [
            Widget("Carry on", box(), self.back, value=shell.labels["menu"]),
            button("Restart", box(), "restart"),
        ]
        if self._wall.bolts:
            tip = "The clock keeps its time."
            widgets.append(button("Back to the last clip", box(), "checkpoint", tip))
        widgets += [
            button("Rewind", box(), "rewind", "Go back a few seconds." + PRACTICE),
            button("Hint", box(), "hint", "Mark the solver's next move." + PRACTICE),
            button("Finish for me", box(), "finish", "The solver climbs on from here." + PRACTICE),
        ]
        if self._can_skip_lesson:
            widgets.append(button("Skip this lesson", box(), "next_wall"))
        widgets += [
            button("Controls", box(), "help"),
            Widget("Settings", box(), lambda: shell.push(SettingsPage(shell))),
            self.leave_button(box()),
        ]
        if not self.climb.from_editor:
            widgets.append(Widget("Quit the game", box(), shell.window.on_close))
        return widgets

    def paint(self, seconds: float) -> None:
        sketch = self.shell.sketch
        self.climb.show(seconds, running=False)
        sketch.box(0, 0, PANEL_WIDTH, sketch.height, INK, 0.92)
        sketch.text("PAUSED", 24, sketch.height - 36, SMALL, MUTED)
        heading(sketch, self._wall.name, 24, sketch.height - 70, PANEL_WIDTH - 48)
        widgets = self.widgets()
        text = self.focused(widgets).tip or self._wall.description
        paragraph(sketch, text, 24, widgets[-1].box.y - 14, PANEL_WIDTH - 48, SMALL, MUTED, 6)

    def on_action(self, action: str) -> None:
        if action == "pause":
            self.back()
        else:
            super().on_action(action)
