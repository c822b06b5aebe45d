"""The player's options, and their file."""

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from climber.app.input.bindings import read_keys
from climber.app.saves.saved_file import check_format
from climber.base.files.toml_tables import parse_toml
from climber.base.values import Check, Number, Word, flag

FORMAT = 1
GHOSTS = ("none", "best", "solver", "both")


@dataclass(frozen=True)
class Options:
    volume: float = 0.8
    sensitivity: float = 1.0  # of looking, orbiting and a gamepad's cursor
    speed: float = 1.0  # of time
    one_button: bool = False  # the game chooses the limb, and a trackpad's gestures orbit
    colour_safe: bool = False
    full_screen: bool = False
    figures: bool = False  # the HUD gives every number, and the simulation's settings
    foot_assist: bool = True
    ghost: str = "best"
    keys: Mapping[str, str] = field(default_factory=dict)  # those that have been changed
    dyno_assist: bool = False  # one press makes a whole dyno, with no charge and no timed catch


_CHECKS: dict[str, Check[Any]] = {
    "volume": Number(0, 1),
    "sensitivity": Number(0.1, 5),
    "speed": Number(0.25, 1),
    **dict.fromkeys(("one_button", "colour_safe", "full_screen", "figures", "foot_assist"), flag),
    "dyno_assist": flag,
    "ghost": Word("ghost", GHOSTS),
}


def parse_options(text: str, source: str, key_names: Collection[str]) -> Options:
    top = parse_toml(text, source)
    check_format(top.get("format", Number(1, 1e6).whole, FORMAT), FORMAT, source)
    top.allow("format", "keys", *_CHECKS)
    keys = read_keys(top.table("keys"), key_names) if "keys" in top else {}
    return Options(keys=keys, **{k: top.need(k, check) for k, check in _CHECKS.items() if k in top})


def options_text(options: Options) -> str:
    values = asdict(options)
    keys = values.pop("keys")

    def lines(table: Mapping[str, object]) -> str:
        return "".join(f"{name} = {json.dumps(value)}\n" for name, value in table.items())

    head = f"# The game writes this file afresh whenever a setting changes.\nformat = {FORMAT}\n"
    return f"{head}{lines(values)}\n[keys]\n{lines(keys)}"
