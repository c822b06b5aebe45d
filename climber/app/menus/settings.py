"""The settings page."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from climber.app.menus.keys import KeysPage
from climber.app.menus.page import SHEET_WIDTH, MenuPage
from climber.app.shell import Shell
from climber.app.ui.layout import Box, column
from climber.app.ui.widget import Widget


class OptionRow(NamedTuple):
    """One field of ``Options``: its label, and the label of each value that it can take."""

    option: str
    name: str
    choices: Mapping[Any, str]
    tip: str = ""


def _shares(*shares: float) -> dict[float, str]:
    return {share: f"{share:.0%}" for share in shares}


_SWITCH = {False: "Off", True: "On"}
_ROWS = (
    OptionRow("volume", "Volume", _shares(*(step / 10 for step in range(11)))),
    OptionRow(
        "full_screen", "Full screen", _SWITCH, "F11 switches it anywhere, or Ctrl+Cmd+F on a Mac."
    ),
    OptionRow(
        "sensitivity",
        "Mouse sensitivity",
        _shares(0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0),
        "For looking around, orbiting and a gamepad's cursor.",
    ),
    OptionRow(
        "one_button",
        "Trackpad or one button",
        _SWITCH,
        "A click sends the limb that is named at the cursor. Scroll sideways or Alt-drag to orbit.",
    ),
    OptionRow(
        "colour_safe",
        "Colour-blind-safe cues",
        _SWITCH,
        "Blue for green in the gauges, and L and R on the limbs.",
    ),
    OptionRow(
        "speed",
        "Speed of time",
        _shares(0.25, 0.5, 0.75, 1.0),
        "A slowed run counts as topped, but sets no best.",
    ),
    OptionRow(
        "foot_assist", "Foot assist", _SWITCH, "The feet place themselves, unless you move them."
    ),
    OptionRow(
        "dyno_assist",
        "Dyno assist",
        _SWITCH,
        "One press sinks, jumps and catches. Runs with it still set bests.",
    ),
    OptionRow(
        "figures", "Figures on the HUD", _SWITCH, "Newtons, joules and the simulation's settings."
    ),
    OptionRow(
        "ghost",
        "Ghost",
        {"none": "None", "best": "My best", "solver": "The solver", "both": "Both"},
        "Whom to race. The solver's ghost takes a while to appear the first time.",
    ),
)
ROWS = {row.option: row for row in _ROWS}


def setting(shell: Shell, row: OptionRow, box: Box) -> Widget:
    """The widget for an option. Numbers stop at their ends, and other values wrap round."""
    now = getattr(shell.options, row.option)
    values = list(row.choices)

    def adjust(way: int) -> None:
        if isinstance(now, float):
            value = next((each for each in values[::way] if (each - now) * way > 0), now)
        else:
            value = values[(values.index(now) + way) % len(values)]
        shell.change_options(**{row.option: value})

    return Widget(
        row.name, box, adjust=adjust, value=row.choices.get(now) or f"{now:.0%}", tip=row.tip
    )


class SettingsPage(MenuPage):
    def widgets(self) -> list[Widget]:
        shell = self.shell
        box = column(self.left, shell.sketch.height - 84, SHEET_WIDTH * 0.7, 42)
        return [
            *(setting(shell, row, box()) for row in _ROWS),
            Widget(
                "Keys",
                box(),
                lambda: shell.push(KeysPage(shell)),
                tip="Choose the key for each action.",
            ),
            self.back_button(),
        ]

    def paint(self, seconds: float) -> None:
        self.paint_sheet("Settings")
