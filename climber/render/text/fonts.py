"""Which font draws each character: the shipped Noto Sans, or else one of the system's."""

import os
import re
import sys
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import platformdirs
from PIL import ImageFont

REGULAR = Path(__file__).parents[1] / "typeface" / "NotoSans-Regular.ttf"
BOLD = REGULAR.with_name("NotoSans-Bold.ttf")
SPACE = 0.3  # of the size. The font's own is so narrow that small words run together.
PROBE_SIZE = 1000  # pixels, at which a glyph's bounds tell it from the font's box for missing ones
NONCHARACTER = "\U0010ffff"  # which no font has
_BASIC = ImageFont.Layout.BASIC
_SUFFIXES = (".ttf", ".otf", ".ttc")
_UNUSUAL = re.compile("bold|black|light|thin|medium|italic|oblique|condensed|mono|serif|resort")
_ASCII_TAIL = re.compile(" [ -~]*$")
_RIGHT_TO_LEFT = ("R", "AL")  # Unicode's bidirectional classes


class TextRun(NamedTuple):
    """A part of a text that is drawn as one: a character, or a run that must be shaped."""

    text: str
    path: Path

    def font(self, pixels: float, bold: bool = False) -> ImageFont.FreeTypeFont:
        path = BOLD if bold and self.path == REGULAR else self.path
        return _font(path, pixels, shaping=len(self.text) > 1)

    def advance(self, pixels: float, bold: bool = False) -> float:
        """How far it moves the pen."""
        if self.text == " ":
            return round(SPACE * pixels)
        return self.font(pixels, bold).getlength(self.text)


def text_runs(text: str) -> list[TextRun]:
    """Split a line of text into runs: single characters, except where several must be shaped."""
    found: list[TextRun] = []
    for character in unicodedata.normalize("NFC", text):
        category = unicodedata.category(character)
        if category in ("Cc", "Zl", "Zp"):
            found.append(TextRun(" ", REGULAR))
        elif found and _continues(found[-1], character):
            found[-1] = TextRun(found[-1].text + character, found[-1].path)
        elif category != "Cf" and "VARIATION SELECTOR" not in unicodedata.name(character, ""):
            found.append(TextRun(character, font_for(character)))
    return [part for run in found for part in _trimmed(run)]


@lru_cache(65536)
def font_for(character: str) -> Path:
    """The first font that has a character. If none has, the shipped one draws a box."""
    if character.isascii() or _has(REGULAR, character):
        return REGULAR
    return system_font_for(character) or REGULAR


def system_font_for(character: str) -> Path | None:
    if unicodedata.category(character) in ("Cs", "Co"):  # these mean nothing across fonts
        return None
    return next((path for path in _system_fonts() if _has(path, character)), None)


def _continues(run: TextRun, character: str) -> bool:
    """Whether a character must be shaped along with the run before it."""
    category = unicodedata.category(character)
    first = run.text[0]
    if category[0] == "M" or category == "Cf":
        joins = True
    elif run.path == REGULAR or unicodedata.east_asian_width(first) in "WFH":
        joins = False
    elif character.isascii():  # between words that run from right to left
        joins = not character.isalpha() and unicodedata.bidirectional(first) in _RIGHT_TO_LEFT
    else:
        joins = font_for(character) != REGULAR
    return joins and _has(run.path, character)


def _trimmed(run: TextRun) -> list[TextRun]:
    """A run, and then the spaces and numbers after its last word, which keep their own order."""
    if len(run.text) == 1 or not (tail := _ASCII_TAIL.search(run.text, 1)):
        return [run]
    return [TextRun(run.text[: tail.start()], run.path), *text_runs(tail[0])]


@lru_cache(256)
def _font(path: Path, pixels: float, shaping: bool) -> ImageFont.FreeTypeFont:
    """The basic layout gives hinted advances, in whole pixels, which keep small letters apart."""
    return ImageFont.FreeTypeFont(str(path), pixels, layout_engine=None if shaping else _BASIC)


def _has(path: Path, character: str) -> bool:
    with suppress(OSError):  # it is damaged, or has only bitmaps
        if probe := _probe(path):
            font, missing = probe
            return font.getbbox(character) != missing
    return False


@cache
def _probe(path: Path) -> tuple[ImageFont.FreeTypeFont, tuple[float, ...]] | None:
    """A font, and the bounds of what it draws for a character that it lacks."""
    with suppress(OSError):
        font = ImageFont.FreeTypeFont(str(path), PROBE_SIZE, layout_engine=_BASIC)
        return font, font.getbbox(NONCHARACTER)
    return None


@cache
def _system_fonts() -> list[Path]:
    """The system's font files. Those whose names say that they are plain and upright come first."""
    files = (path for folder in _font_folders() for path in folder.rglob("*"))
    fonts = {path for path in files if path.suffix.lower() in _SUFFIXES}
    return sorted(fonts, key=lambda path: (len(_UNUSUAL.findall(path.stem.lower())), path))


def _font_folders() -> list[Path]:
    if sys.platform == "win32":
        windows = Path(os.environ.get("WINDIR", "C:/Windows"))
        return [windows / "Fonts", platformdirs.user_data_path() / "Microsoft/Windows/Fonts"]
    home = Path(os.path.expanduser("~"))  # noqa: PTH111  # Path.home raises if there is none
    if sys.platform == "darwin":
        return [root / "Library/Fonts" for root in (Path("/System"), Path("/"), home)]
    shared = platformdirs.site_data_dir("fonts", multipath=True).split(os.pathsep)
    return [*map(Path, shared), platformdirs.user_data_path("fonts"), home / ".fonts"]
