"""Parses the loosely typed values in an export's cells."""

import ast
import re
import unicodedata
from contextlib import suppress

from climber.base.errors import InputError
from climber.base.values import Number, fold_id, show

LONGEST_NAME = 200  # characters
ANGLE = Number(-20, 90, "degrees")
DEGREE_SUFFIX = r"(?:°|º|˚|deg(?:rees?)?\b\.?)"

# With the words for true and false that spreadsheets write in other languages.
_YES = {
    *("true", "yes", "y", "x", "t", "✓", "✔", "☑", "✅", "√", "★", "⭐", "*", "是", "はい"),
    *("wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "sant", "sann", "sand", "tosi"),
    *("prawda", "pravda", "igaz", "истина", "ja", "oui", "si", "sí", "sì", "sim", "tak", "да"),
}
_NO = {
    *("false", "no", "n", "f", "✗", "✘", "❌", "☐", "否", "いいえ"),
    *("falsch", "faux", "falso", "onwaar", "falskt", "falsk", "usann", "epätosi", "fałsz"),
    *("nepravda", "hamis", "ложь", "nein", "non", "nee", "nej", "nei", "não", "nie", "нет"),
}
_BLANK = {"", "nan", "none", "null", "n/a", "na", "-", "\u2013", "\u2014", "[]"}
_JSON_WORDS = {"true": "True", "false": "False", "null": "None"}
_STRING_OR_JSON_WORD = re.compile(r"""(['"])(?:\\.|(?!\1)[^\\])*+\1?|\b(?:true|false|null)\b""")


def is_blank(value: object) -> bool:
    """Whether a cell is empty, in any of the ways that spreadsheets, JSON and pandas write that."""
    if isinstance(value, str):
        return value.strip().lower() in _BLANK
    return value is None or value != value or value in ([], {})


def clean_line(value: object) -> str:
    """A value as one line of at most ``LONGEST_NAME`` characters, with no control characters.

    Anything but a string or a number gives an empty string.
    """
    if not isinstance(value, str | int | float):
        return ""
    text = unicodedata.normalize("NFC", str(value)[: 4 * LONGEST_NAME]).replace("\ufeff", "")
    if not text.isprintable():
        text = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return " ".join(text.split())[:LONGEST_NAME].strip()


def id_text(value: object) -> str:
    """An id as text, without the ``.0`` that pandas may have added."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", clean_line(value))


def with_decimal_point(cell: object) -> object:
    """A cell with its decimal comma made a point and its Unicode minus made a hyphen."""
    return cell.replace(",", ".").replace("−", "-") if isinstance(cell, str) else cell


def yes_or_no(value: object) -> bool | None:
    """Parse a flag from JSON, a database or a spreadsheet. None if it is not recognised."""
    if isinstance(value, int | float):
        return value > 0
    word = fold_id(clean_line(value)).replace("\ufe0f", "")  # which asks for an emoji's colour
    with suppress(ValueError):
        return float(word.replace(",", ".")) > 0
    return True if word in _YES else False if word in _NO else None


def parse_angle(value: object) -> float:
    """The degrees in 40, ``40°``, ``40 degrees`` or ``40° MoonBoard``."""
    if isinstance(value, str):
        ending = rf"\s*{DEGREE_SUFFIX}(\s*(moon ?board|overhang(ing)?))?$"
        value = re.sub(ending, "", clean_line(value), flags=re.IGNORECASE)
    return ANGLE(with_decimal_point(value))


def parse_printed(cell: object) -> object:
    """Parse a list or a dict that pandas has printed into a cell. Other cells are unchanged."""
    if not (isinstance(cell, str) and cell.startswith(("[", "{")) and re.search("['\"]", cell)):
        return cell
    python = _STRING_OR_JSON_WORD.sub(lambda match: _JSON_WORDS.get(match[0], match[0]), cell)
    try:
        return ast.literal_eval(python)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise InputError(f"cannot read the list {show(cell)}") from None
