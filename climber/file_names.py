"""File names for walls of any name, which are safe on Linux, Windows and macOS."""

import re
import sys
import unicodedata

LONGEST_STEM = 60  # characters. At four bytes each, they leave 15 of a name's 255 for an ending.

_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # Windows keeps these, with any suffix


def file_stem(name: str, noun: str, longest: int = LONGEST_STEM) -> str:
    """The name's words in small letters, with hyphens between. With no words it is ``noun``."""
    letters = unicodedata.normalize("NFKC", name).lower()
    encoding = sys.getfilesystemencoding()
    letters = letters.encode(encoding, "replace").decode(encoding)
    kept = ""
    for letter in letters:
        if letter.isalnum() or (_is_mark(letter) and kept[-1:].strip()):
            kept += letter
        else:
            kept += " "
    stem = "-".join(kept.split())[:longest].rstrip("-")
    return f"{stem}-{noun}" if _DEVICE.fullmatch(stem) else stem or noun


def fold_file_name(name: str) -> str:
    """The same for two names that are one file where case and the form of accents are ignored."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).upper().casefold())


def _is_mark(letter: str) -> bool:
    """Whether it is an accent or a vowel sign, as the words of Hindi and Thai have."""
    is_invisible = "VARIATION SELECTOR" in unicodedata.name(letter, "")
    return unicodedata.category(letter) in ("Mn", "Mc") and not is_invisible
