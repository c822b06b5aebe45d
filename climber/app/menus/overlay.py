"""The base of the menus that lie over a climb: pause, the controls' help and the results."""

from functools import partial
from typing import Protocol

from pyglet.window import key

from climber.app.input.button_map import PAD_ACTIONS
from climber.app.menus.page import ARROWS, MenuPage
from climber.app.shell import Shell
from climber.app.ui.layout import Box
from climber.app.ui.widget import Widget

PANEL_WIDTH = 360  # units
ROW, ROW_GAP = 37, 4  # units, of each button


class Climb(Protocol):
    """What a menu needs of the scene that it covers."""

    from_editor: bool

    @property
    def next_name(self) -> str:
        """What to call the button for the next wall or lesson."""

    def can(self, action: str) -> bool:
        """Whether an action would do anything just now."""

    def action_of(self, symbol: int, modifiers: int) -> str | None:
        """The action that a key is bound to just now."""

    def act(self, action: str) -> None:
        """Do an action, such as ``restart``."""

    def show(self, seconds: float, *, running: bool) -> None:
        """Draw the wall and the climber. The simulation advances only if ``running``."""

    def leave(self) -> None:
        """Close the climb, and every menu over it."""


class OverlayMenu(MenuPage):
    """Keys that the menu does not use go to the climb, which ignores those that move the body."""

    def __init__(self, shell: Shell, climb: Climb) -> None:
        super().__init__(shell)
        self.climb = climb

    def action_button(self, name: str, box: Box, action: str, tip: str = "") -> Widget:
        """A button for one of the climb's actions. It names the key, if that works in a menu."""
        label = self.shell.labels[action]
        usable = label in ("Back", "Start") if self.shell.using_pad else label != "Enter"
        act = partial(self.climb.act, action)
        enabled = self.climb.can(action)
        return Widget(name, box, act, value=label if usable else "", tip=tip, enabled=enabled)

    def leave_button(self, box: Box) -> Widget:
        name = "Back to the editor" if self.climb.from_editor else "Levels"
        return Widget(name, box, self.climb.leave)

    def on_action(self, action: str) -> None:
        """A key or a button that is bound to one of the climb's actions went down."""
        self.climb.act(action)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol in (*ARROWS, key.ENTER, key.NUM_ENTER, key.ESCAPE):
            super().on_key_press(symbol, modifiers)
        elif action := self.climb.action_of(symbol, modifiers):
            self.on_action(action)

    def on_pad_press(self, button: str) -> None:
        if button in ("start", "back"):
            self.on_action(PAD_ACTIONS[False][button])
        else:
            super().on_pad_press(button)
