"""Makes file names that are safe on Linux, Windows and macOS, and compares names as they do."""

import itertools
import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path

LONGEST_STEM = 60  # characters. At four bytes each, they leave 15 of a name's 255 for an ending.

IGNORES_CASE = sys.platform in ("win32", "darwin")  # as their drives do by default

_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]")  # Windows keeps these, with any suffix
_FORBIDDEN = re.compile(r'[<>:"|?*\x00-\x1f]')  # in a name on Windows


def file_stem(name: str, noun: str, longest: int = LONGEST_STEM) -> str:
    """A safe stem from any name: its words in lower case, with hyphens between.

    A name with no words gives ``noun``, and one that Windows keeps for a device gains it.
    """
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


def numbered_names(stem: str, suffix: str) -> Iterator[str]:
    """``STEM.SUFFIX``, then ``STEM-2.SUFFIX`` and so on, without end. ``suffix`` has its dot."""
    yield stem + suffix
    yield from (f"{stem}-{number}{suffix}" for number in itertools.count(2))


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    """The first of ``numbered_names`` that nothing in the folder has, not even a broken link."""
    paths = (folder / name for name in numbered_names(stem, suffix))
    return next(path for path in paths if not os.path.lexists(path))


def fold_file_name(name: str) -> str:
    """The form in which names are compared where case and Unicode normalisation are ignored."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).upper().casefold())


def path_key(path: os.PathLike[str]) -> str:
    """A key that is equal for two real paths that are one file here, existing or not."""
    return fold_file_name(os.fspath(path)) if IGNORES_CASE else os.fspath(path)


def windows_objection(name: str) -> str:
    """Why Windows would refuse or alter this file name, or an empty string if it is fine."""
    if forbidden := _FORBIDDEN.search(name):
        return f"a name on Windows cannot hold {forbidden[0]!r}"
    if name.endswith((".", " ")) and name != "..":
        return "a name on Windows cannot end in a dot or a space"
    if _DEVICE.fullmatch(stem := name.partition(".")[0].rstrip().lower()):
        return f"Windows keeps the name {stem!r} for a device"
    return ""


def is_apple_double(name: str) -> bool:
    """Whether it is the ``._NAME`` that macOS puts beside a file in a zip or on a USB drive."""
    return name.startswith("._")


def _is_mark(letter: str) -> bool:
    """Whether it is an accent or a vowel sign, as the words of Hindi and Thai have."""
    is_invisible = "VARIATION SELECTOR" in unicodedata.name(letter, "")
    return unicodedata.category(letter) in ("Mn", "Mc") and not is_invisible
