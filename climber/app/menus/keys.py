"""The page on which keys are rebound."""

from functools import partial

from pyglet.window import key

from climber.app.input.bindings import DEFAULT_KEYS, FIXED_KEYS
from climber.app.menus.page import SHEET_WIDTH, MenuPage
from climber.app.shell import Shell
from climber.app.ui.layout import Box
from climber.app.ui.widget import Widget
from climber.app.window.keyboard_layout import NO_KEY
from climber.app.window.window import SYMBOLS, key_name

COLUMNS, ROW, GAP = 3, 35, 8  # the last two in units
NAMES = {
    **{"up": "Up, forward", "down": "Down, back", "heel": "Heel hook", "toe": "Toe hook"},
    **{
        "assist": "Foot assist",
        "help": "Controls",
        "overlay": "Show forces",
    },
    **{"figures": "Show figures", "finish": "Finish for me", "checkpoint": "Back to the last clip"},
    **{"next_body": "Next climber", "preset": "500 J preset", "next_law": "Next drive law"},
    "clip": "Clip the rope",
    **{"less_share": "Less cancel share", "more_share": "More cancel share"},
}
# The desktop's shortcuts begin with these, so the game never hears them.
MODIFIERS = ("CTRL", "ALT", "COMMAND", "OPTION", "WINDOWS", "META")


def name_of(action: str) -> str:
    return NAMES.get(action) or action.replace("_", " ").capitalize()


class KeysPage(MenuPage):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.listening: str | None = None  # the action that the next key is for

    def widgets(self) -> list[Widget]:
        rows = -(-len(DEFAULT_KEYS) // COLUMNS)
        width = (SHEET_WIDTH + GAP) / COLUMNS
        labels = self.shell.bindings.labels
        top = self.shell.sketch.height - 116
        step = min(ROW, (top - 70) / (rows - 1))  # so that the last row clears the buttons
        widgets = []
        for index, action in enumerate(DEFAULT_KEYS):
            place, row = divmod(index, rows)
            box = Box(self.left + place * width, top - row * step, width - GAP, step - 4)
            listening = action == self.listening
            value = "Press a key" if listening else labels[action]
            tip = (
                "Esc keeps it as it is."
                if listening
                else "The arrows, Shift, Esc, F1 and F11 are fixed."
            )
            widgets.append(
                Widget(name_of(action), box, partial(self._listen, action), value=value, tip=tip)
            )
        box = Box(self.left + SHEET_WIDTH - 180, 20, 180, 44)
        reset = Widget("Reset all keys", box, partial(self.shell.change_options, keys={}))
        return [*widgets, self.back_button(), reset]

    def paint(self, seconds: float) -> None:
        if self.listening:
            self.focus = name_of(self.listening)
        self.paint_sheet("Keys")

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if self.listening is None:
            super().on_key_press(symbol, modifiers)
            return
        action = self.listening
        name = key_name(symbol)
        shell = self.shell
        self.listening = None
        if symbol == key.ESCAPE:
            return
        if name in FIXED_KEYS or name not in SYMBOLS or name[1:] in MODIFIERS:
            shell.notify("That key cannot be used. Choose another.")
            return
        changes = shell.bindings.swap(action, name)
        shell.change_options(keys={**shell.options.keys, **changes})
        for other in changes.keys() - {action}:
            now = (
                "has no key now"
                if changes[other] == NO_KEY
                else f"is now on {shell.bindings.labels[other]}"
            )
            shell.notify(f"{name_of(other)} had that key, and {now}.")

    def on_pad_press(self, button: str) -> None:
        if self.listening:
            self.listening = None
        else:
            super().on_pad_press(button)

    def choose(self, widget: Widget, step: int = 1) -> None:
        self.listening = None
        super().choose(widget, step)

    def _listen(self, action: str) -> None:
        self.listening = action
