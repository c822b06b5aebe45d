"""The pause menu. Each of its buttons has the same place on every wall."""

from climber.app.menus.overlay import PANEL_WIDTH, ROW, ROW_GAP, Climb, OverlayMenu
from climber.app.menus.page import quit_box
from climber.app.menus.settings import SettingsPage
from climber.app.shell import Shell
from climber.app.ui.layout import Box, column, split_row
from climber.app.ui.text import heading, paragraph
from climber.app.ui.widget import Widget
from climber.render.gl.sketch import SMALL
from climber.render.materials.palette import INK, MUTED
from climber.wall.model import Wall

PRACTICE = " The run becomes practice."


class PauseMenu(OverlayMenu):
    def __init__(self, shell: Shell, climb: Climb, wall: Wall) -> None:
        super().__init__(shell, climb)
        self._wall = wall
        shell.speaker.stop_ambience()

    def widgets(self) -> list[Widget]:
        shell = self.shell
        button = self.action_button
        box = column(24, shell.sketch.height - 88, PANEL_WIDTH - 48, ROW, ROW_GAP)
        last = quit_box(shell.sketch.height, 24, PANEL_WIDTH - 48)
        return [
            Widget("Carry on", box(), self.back, value=shell.labels["menu"]),
            button("Restart", box(), "restart"),
            button("Back to the last clip", box(), "checkpoint", "The clock keeps its time."),
            button("Look over the route", box(), "look_over", "A free camera. Time stands still."),
            button("Slow motion", box(), "slow_motion", "Watch the last fall or top."),
            button("Rewind", box(), "rewind", "Go back a few seconds." + PRACTICE),
            button("Hint", box(), "hint", "Mark the solver's next move." + PRACTICE),
            button("Finish for me", box(), "finish", "The solver climbs on from here." + PRACTICE),
            button(self.climb.next_name, box(), "next_wall"),
            button("Controls", box(), "help"),
            Widget("Settings", box(), lambda: shell.push(SettingsPage(shell))),
            *self._ways_out(box()),
            Widget(
                "Quit the game", last, shell.window.on_close, enabled=not self.climb.from_editor
            ),
        ]

    def _ways_out(self, row: Box) -> list[Widget]:
        if self.climb.from_editor:
            return [self.leave_button(row)]
        left, right = split_row(row, 2, ROW_GAP)
        return [
            self.leave_button(left),
            Widget("Main menu", right, lambda: self.shell.pop_to(None)),
        ]

    def paint(self, seconds: float) -> None:
        sketch = self.shell.sketch
        self.climb.show(seconds, running=False)
        sketch.box(0, 0, PANEL_WIDTH, sketch.height, INK, 0.92)
        sketch.text("PAUSED", 24, sketch.height - 36, SMALL, MUTED)
        heading(sketch, self._wall.name, 24, sketch.height - 70, PANEL_WIDTH - 48)
        widgets = self.widgets()
        text = self.focused(widgets).tip or self._wall.description
        paragraph(sketch, text, 24, widgets[-1].box.y - 8, PANEL_WIDTH - 48, SMALL, MUTED, 3)

    def on_action(self, action: str) -> None:
        if action == "pause":
            self.back()
        else:
            super().on_action(action)
