"""Letters for the screen, in Pillow's own typeface, so that no font need be installed."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

CHARACTERS = "".join(map(chr, range(32, 127)))
SHEET_WIDTH = 1024
GAP = 2  # pixels between glyphs, so that none bleeds into another
SPACE = 0.3  # of the size. The typeface's own is so narrow that small words run together.
BOLD_ABOVE = 24  # units of size, from which letters are thickened
BOLDNESS = 1 / 36  # of the size


class Glyph(NamedTuple):
    """A letter's place on the sheet, and beside the pen on the baseline. All in pixels."""

    column: int
    row: int
    width: int
    height: int
    right: int
    top: int
    advance: float


class Lettering:
    """Every character at a few sizes, on one grey sheet, sharp at one scale."""

    def __init__(self, sizes: Iterable[int], scale: float) -> None:
        self._glyphs: dict[int, dict[str, Glyph]] = {}
        pending = []
        column = row = row_height = GAP
        for size in sizes:
            font = ImageFont.load_default(size * scale)
            stroke = round(size * scale * BOLDNESS) if size > BOLD_ABOVE else 0
            self._glyphs[size] = {}
            for character in CHARACTERS:
                bounds = font.getbbox(character, anchor="ls", stroke_width=stroke)
                left, top, right, bottom = map(int, bounds)
                width, height = right - left, bottom - top
                if column + width + GAP > SHEET_WIDTH:
                    column, row, row_height = GAP, row + row_height + GAP, 0
                advance = font.getlength(character) + stroke * 2
                if character == " ":
                    advance = SPACE * size * scale
                glyph = Glyph(column, row, width, height, left, -top, advance)
                self._glyphs[size][character] = glyph
                pending.append(((column - left, row - top), character, font, stroke))
                column, row_height = column + width + GAP, max(row_height, height)
        sheet = Image.new("L", (SHEET_WIDTH, row + row_height + GAP))
        pen = ImageDraw.Draw(sheet)
        for place, character, font, stroke in pending:
            pen.text(place, character, 255, font, anchor="ls", stroke_width=stroke)
        self.sheet = np.asarray(sheet)

    def glyphs(self, text: str, size: int) -> list[Glyph]:
        """A text's glyphs. Accents are dropped, and any other missing letter becomes ``?``."""
        known = self._glyphs[size]
        if not text.isascii():
            parts = unicodedata.normalize("NFKD", text)
            text = "".join(part for part in parts if not unicodedata.combining(part))
        return [known.get(character, known["?"]) for character in text]
