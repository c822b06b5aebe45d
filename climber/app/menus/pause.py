"""The menus that lie over a climb: pause, and the list of controls."""

from functools import partial
from typing import TYPE_CHECKING

from pyglet.window import key

from climber.app import navigation
from climber.app.input.button_map import PAD_ACTIONS, labels_for
from climber.app.menus import controls_help
from climber.app.menus.page import ARROWS, SHEET_WIDTH, MenuPage
from climber.app.tutorial.lessons import LESSONS
from climber.app.ui.buttons import heading
from climber.app.ui.drawing import paragraph
from climber.app.ui.widget import Box, Control, column
from climber.render.gl.sketch import SMALL
from climber.render.materials.palette import INK, MUTED

if TYPE_CHECKING:
    from climber.app.play.scene import PlayScene

PANEL_WIDTH = 360  # units


class OverlayMenu(MenuPage):
    """The climb's own keys still work, as far as they need no time to pass."""

    def __init__(self, play: "PlayScene") -> None:
        super().__init__(play.shell)
        self.play = play

    def button(self, name: str, box: Box, action: str, note: str = "") -> Control:
        """One that does what a key does, and names the key."""
        label = self.shell.labels[action]
        usable = label in ("Back", "Start") if self.shell.using_pad else label != "Enter"
        return Control(
            name, box, partial(self.play.act, action), value=label if usable else "", note=note
        )

    def pass_on(self, action: str | None) -> None:
        if action:
            self.play.act(action)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol in (*ARROWS, key.ENTER, key.NUM_ENTER, key.ESCAPE):
            super().on_key_press(symbol, modifiers)
        else:
            self.pass_on(self.play.events.action(symbol, modifiers))

    def on_pad_press(self, button: str) -> None:
        if button in ("start", "back"):
            self.pass_on(PAD_ACTIONS[False][button])
        else:
            super().on_pad_press(button)


class PauseMenu(OverlayMenu):
    def __init__(self, play: "PlayScene") -> None:
        super().__init__(play)
        self.shell.speaker.hush()

    def controls(self) -> list[Control]:
        play, shell, button = self.play, self.shell, self.button
        box, practice = (
            column(24, shell.sketch.height - 96, PANEL_WIDTH - 48, 40, 6),
            " The run becomes practice.",
        )
        skippable = play.tutor and play.tutor.lesson is not LESSONS[-1]
        roped = play.stage and play.stage.attempt.wall.bolts
        return [
            Control("Carry on", box(), self.back, value=shell.labels["menu"]),
            button("Restart", box(), "restart"),
            *(
                [button("Back to the last clip", box(), "checkpoint", "The clock keeps its time.")]
                if roped
                else []
            ),
            button("Rewind", box(), "rewind", "Go back a few seconds." + practice),
            button("Hint", box(), "hint", "Mark the solver's next move." + practice),
            button("Finish for me", box(), "finish", "The solver climbs on from here." + practice),
            *([button("Skip this lesson", box(), "next_wall")] if skippable else []),
            button("Controls", box(), "help"),
            Control("Settings", box(), partial(navigation.settings, shell)),
            Control(play.way_out, box(), partial(navigation.leave, play)),
            *(
                [Control("Quit the game", box(), shell.window.on_close)]
                if play.keeps_records
                else []
            ),
        ]

    def paint(self, seconds: float) -> None:
        sketch, play = self.shell.sketch, self.play
        assert play.stage
        play.show(seconds, running=False)
        sketch.box(0, 0, PANEL_WIDTH, sketch.height, INK, 0.92)
        wall, controls = play.stage.attempt.wall, self.controls()
        sketch.text("PAUSED", 24, sketch.height - 36, SMALL, MUTED)
        heading(sketch, wall.name, 24, sketch.height - 70, PANEL_WIDTH - 48)
        text = self.focused(controls).note or wall.description
        paragraph(sketch, text, 24, controls[-1].box.y - 14, PANEL_WIDTH - 48, SMALL, MUTED, 6)

    def pass_on(self, action: str | None) -> None:
        if action == "pause":
            self.back()
        else:
            super().pass_on(action)


class ControlsHelp(OverlayMenu):
    def __init__(self, play: "PlayScene") -> None:
        super().__init__(play)
        self.shell.speaker.hush()
        assert play.stage
        on_foot = play.stage.camera.on_foot and play.stage.attempt.wall.spawn
        self._kind = "Gamepad" if self.shell.using_pad else "On foot" if on_foot else "Climbing"
        self.focus = self._kind

    def controls(self) -> list[Control]:
        if self.focus in controls_help.CONTROLS:
            self._kind = self.focus
        top = self.shell.sketch.height - 68
        tabs = [
            Control(
                kind,
                Box(self.left + SHEET_WIDTH - 142 * (3 - n) + 8, top, 134, 40),
                lit=kind == self._kind,
            )
            for n, kind in enumerate(controls_help.CONTROLS)
        ]
        keys = Control(
            "Change keys", Box(self.left + 148, 20, 180, 44), partial(navigation.keys, self.shell)
        )
        return [*tabs, self.back_button(), keys]

    def paint(self, seconds: float) -> None:
        sketch = self.shell.sketch
        self.paint_sheet("Controls")
        labels = labels_for(self.shell.bindings, pad=False, one_button=False)
        controls_help.controls(sketch, labels, self._kind, self.left, sketch.height - 108)

    def pass_on(self, action: str | None) -> None:
        if action in ("pause", "help"):
            self.back()
        else:
            super().pass_on(action)
