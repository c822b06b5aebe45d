"""The kinds of row that the inspector can show."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from climber.render.materials.palette import WARNING, Colour
from climber.wall.model import Wall


class NumberField(NamedTuple):
    """A number. ``read`` and ``write`` use the unit that it is shown in."""

    name: str
    unit: str
    step: float
    read: Callable[[Wall], float]
    write: Callable[[Wall, float], Wall]
    tip: str = ""


class TextField(NamedTuple):
    name: str
    value: str
    write: Callable[[Wall, str], Wall]
    tip: str = ""


class Toggle(NamedTuple):
    """A button that is on or off. ``flip`` returns the wall after a click on it."""

    name: str
    on: bool
    flip: Callable[[Wall], Wall]
    tip: str = ""
    colour: Colour = WARNING


class ToggleRow(NamedTuple):
    """Toggles that share a row and a label."""

    name: str
    toggles: list[Toggle]


Field: TypeAlias = NumberField | TextField | ToggleRow
