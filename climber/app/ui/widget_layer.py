"""Buttons and fields that are drawn afresh in each frame, and clicked where they were drawn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from climber.app.ui.buttons import TILE
from climber.app.ui.drawing import clipped, key_caps, key_caps_width
from climber.app.ui.widget import Box
from climber.app.window.keyboard_layout import KeyboardLayout
from climber.render.gl.sketch import SMALL, Sketch
from climber.render.materials.palette import INK, MUTED, WARNING, WHITE, Colour, rgb

CARD_ALPHA = 0.88
DISABLED = rgb(0x77849A)
LONGEST_ENTRY = 240  # characters


class Region(NamedTuple):
    """Somewhere that the mouse is not on the wall."""

    box: Box
    name: str = ""
    click: Callable[[], object] | None = None
    tip: str = ""
    scroll: Callable[[int], object] | None = None


@dataclass
class TextEntry:
    """Text that is being typed."""

    name: str
    text: str
    done: Callable[[str], object]
    fresh: bool = True  # all of it is selected

    def type(self, text: str) -> None:
        if letters := "".join(filter(str.isprintable, text)):
            self.text = (("" if self.fresh else self.text) + letters)[:LONGEST_ENTRY]
            self.fresh = False

    def rub_out(self) -> None:
        self.text, self.fresh = "" if self.fresh else self.text[:-1], False


class Controls:
    """All that can be clicked in one frame."""

    def __init__(self, sketch: Sketch) -> None:
        self.sketch = sketch
        self.layout = KeyboardLayout()
        self.mouse = (-1.0, -1.0)
        self.regions: list[Region] = []
        self.entry: TextEntry | None = None

    @property
    def hovered(self) -> Region | None:
        return next((each for each in reversed(self.regions) if each.box.holds(*self.mouse)), None)

    def finish_entry(self) -> None:
        entry, self.entry = self.entry, None
        if entry:
            entry.done(entry.text)

    def card(self, box: Box, scroll: Callable[[int], object] | None = None) -> None:
        self.sketch.box(*box, INK, CARD_ALPHA, 10)
        self.regions.append(Region(box, scroll=scroll))

    def pad(self, region: Region, *, on: bool = False, colour: Colour = WARNING) -> Colour:
        """The back of a button. Gives the colour for what is written on it."""
        self.regions.append(region)
        self.sketch.box(*region.box, colour if on else TILE, 1.0, 6)
        if region.click and region.box.holds(*self.mouse):
            self.sketch.box(*region.box, WHITE, 0.2, 6)
        return INK if on else WHITE if region.click else DISABLED

    def button(
        self, region: Region, keys: str = "", *, on: bool = False, colour: Colour = WARNING
    ) -> None:
        """It shows its name, and the keys that do the same."""
        sketch, box = self.sketch, region.box
        ink = self.pad(region, on=on, colour=colour)
        caps = key_caps_width(sketch, keys) + 5 if keys else 0
        x = box.middle[0] - (sketch.text_width(region.name, SMALL) + caps) / 2
        sketch.text(region.name, x, baseline(box), SMALL, ink)
        key_caps(sketch, keys, x + sketch.text_width(region.name, SMALL) + 8, baseline(box))

    def field(
        self, region: Region, shown: str, value: str, done: Callable[[str], object], align: float
    ) -> None:
        """Shows one text, and when it is clicked takes typing that starts from another."""
        sketch, box, room = self.sketch, region.box, region.box.width - 12
        entry = self.entry if self.entry and self.entry.name == region.name else None

        def begin() -> None:
            self.entry = TextEntry(region.name, value, done)

        self.regions.append(region._replace(click=begin))
        sketch.box(*box, WHITE if entry else INK, 1.0, 6)
        if entry is None and box.holds(*self.mouse):
            sketch.box(*box, WHITE, 0.12, 6)
        text = (
            ending(sketch, entry.text, SMALL, room)
            if entry
            else clipped(sketch, shown, SMALL, room)
        )
        width = sketch.text_width(text, SMALL)
        x = box.x + 6 + align * (room - width)
        if entry:
            mark = (
                (x - 1, width + 2, WARNING) if entry.fresh and text else (x + width + 1, 1.5, INK)
            )
            sketch.box(mark[0], box.y + 4, mark[1], box.height - 8, mark[2])
        sketch.text(text, x, baseline(box), SMALL, INK if entry else WHITE if value else MUTED)


def baseline(box: Box) -> float:
    """Of small text in its middle."""
    return box.middle[1] - 5


def ending(sketch: Sketch, text: str, size: int, width: float) -> str:
    """As much of a text's end as there is room for."""
    return clipped(sketch, text[::-1], size, width)[::-1]
