"""The glyph atlas of the screen's text. A glyph is drawn on it when it is first needed."""

from typing import NamedTuple

from PIL import Image, ImageDraw

from climber.render.text.fonts import TextRun, text_runs

SHEET_WIDTH = 2048  # pixels, as is every length here
FIRST_HEIGHT = 128
FULL_HEIGHT = 2048  # past which it is time to start a new sheet
TALLEST = 8192  # which every driver takes. Glyphs that would pass it are left blank.
GAP = 2  # between glyphs, so that none bleeds into another
BOLD_ABOVE = 24  # units of size


class Glyph(NamedTuple):
    """A text run's rectangle on the sheet, and its offset from the pen on the baseline."""

    column: int
    row: int
    width: int
    height: int
    right: int
    top: int
    advance: float


class GlyphAtlas:
    """Glyphs of any size on one grey sheet, rasterized for one scale. They never move on it."""

    def __init__(self, scale: float) -> None:
        self._scale = scale
        self._glyphs: dict[tuple[TextRun, int], Glyph] = {}
        self._letters: dict[int, dict[str, Glyph]] = {}  # those of ASCII, by size
        self._column = self._row = self._bottom = GAP
        self.sheet = Image.new("L", (SHEET_WIDTH, FIRST_HEIGHT))
        self.changed = True  # since its user last cleared this

    @property
    def full(self) -> bool:
        return self._bottom > FULL_HEIGHT

    def width(self, text: str, size: int) -> float:
        if text.isascii():
            return sum(glyph.advance for glyph in self.glyphs(text, size))
        return sum(run.advance(*self._style(size)) for run in text_runs(text))

    def glyphs(self, text: str, size: int) -> list[Glyph]:
        if not text.isascii():
            return [self._glyph(run, size) for run in text_runs(text)]
        # Numbers on the screen change in every frame, so ASCII skips the splitting.
        known = self._letters.setdefault(size, {})
        for letter in set(text).difference(known):
            known[letter] = self._glyph(text_runs(letter)[0], size)
        return [known[letter] for letter in text]

    def _style(self, size: int) -> tuple[int, bool]:
        """The size in pixels, and whether it is bold."""
        return round(size * self._scale), size > BOLD_ABOVE

    def _glyph(self, run: TextRun, size: int) -> Glyph:
        if (run, size) not in self._glyphs:
            self._glyphs[run, size] = self._draw(run, *self._style(size))
        return self._glyphs[run, size]

    def _draw(self, run: TextRun, pixels: int, bold: bool) -> Glyph:
        font = run.font(pixels, bold)
        advance = run.advance(pixels, bold)
        left, top, right, bottom = map(int, font.getbbox(run.text, anchor="ls"))
        width = min(right - left, SHEET_WIDTH - 2 * GAP)
        height = bottom - top
        if self._column + width + GAP > SHEET_WIDTH:
            self._column = GAP
            self._row = self._bottom
        if self._row + height + GAP > TALLEST:
            return Glyph(0, 0, 0, 0, 0, 0, advance)
        glyph = Glyph(self._column, self._row, width, height, left, -top, advance)
        self._column += width + GAP
        self._bottom = max(self._bottom, self._row + height + GAP)
        while self._bottom > self.sheet.height:
            self.sheet = self.sheet.crop((0, 0, SHEET_WIDTH, 2 * self.sheet.height))
        place = glyph.column - left, glyph.row - top
        ImageDraw.Draw(self.sheet).text(place, run.text, 255, font, anchor="ls")
        self.changed = True
        return glyph
