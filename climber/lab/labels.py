"""Settings in words, for the axes and legends of plots."""

from collections.abc import Mapping
from pathlib import Path

from climber.lab.axes import value_text

_UNITS = {
    "budget": "J a tick",
    "height": "m",
    "mass": "kg",
    "load": "kg",
    "ape_index": "m",
    "overhang": "° more",
    "hold_size": "× the file's",
    "friction": "× the file's",
    "fingers": "body weights",
    "endurance": "s",
    "recovery": "s",
    **dict.fromkeys(("gravity", "acceleration", "braking", "steering"), "m/s²"),
    **dict.fromkeys(("speed", "sprint", "jump", "hard_landing", "cover_speed"), "m/s"),
    **dict.fromkeys(("wall_run_lift", "wall_jump"), "m/s"),
    **dict.fromkeys(("wall_run_reach", "wall_climb_height"), "m"),
}


def with_unit(label: str, unit: str) -> str:
    return f"{label} ({unit})" if unit else label


def setting_label(key: str) -> str:
    """``drive.left_hip.budget`` is "Left hip budget (J a tick)"."""
    return with_unit(_words(key).capitalize(), _unit(key))


def case_label(changes: Mapping[str, object]) -> str:
    """A label for some settings' values. A wall, a law, a profile or a body gives only its name."""
    return ", ".join(_value_label(key, value) for key, value in changes.items())


def _value_label(key: str, value: object) -> str:
    if key == "body.model":
        return Path(str(value)).name  # a whole path would be cut short before its name
    if key in ("wall", "trial", "drive.law", "body.profile", "grip.model", "fatigue.model"):
        return value_text(value)
    return f"{_words(key)} {value_text(value)} {_unit(key).removesuffix(' a tick')}".strip()


def _words(key: str) -> str:
    return key.removeprefix("drive.").replace(".", " ").replace("_", " ")


def _unit(key: str) -> str:
    return _UNITS.get(key.rpartition(".")[2], "s" if key.endswith("_seconds") else "")
