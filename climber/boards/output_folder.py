"""The folder that an import writes to, with file names that are safe on every system."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from climber.base.errors import InputError
from climber.base.files.names import file_stem, fold_file_name, numbered_names
from climber.base.files.overwrite_rule import Outputs
from climber.base.files.writing import write_atomically


def problem_stem(name: str) -> str:
    """The file name, without its suffix, for a problem's name.

    A name in Latin letters is reduced to ASCII. One in another script keeps its letters.
    """
    name = re.sub("['\u2019]", "", name)
    letters = unicodedata.normalize("NFKD", name.casefold())
    if not any(map(_is_of_another_script, letters)):
        unaccented = "".join(each for each in letters if not unicodedata.combining(each))
        name = re.sub("[^a-z0-9]", " ", unaccented.lower())
    return file_stem(name, "problem")


class OutputFolder:
    """Gives each wall a file. One with identical contents is reused, so a rerun adds nothing."""

    def __init__(self, path: Path, outputs: Outputs) -> None:
        """Make the folder.

        With ``outputs.force``, a wall replaces the file of the same name when ``outputs`` commits.
        """
        try:
            path.mkdir(parents=True, exist_ok=True)
            self._existing = {fold_file_name(entry.name): entry.name for entry in path.iterdir()}
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or str(error)
            cause = "it is a file" if isinstance(error, FileExistsError) else cause.lower()
            raise InputError(f"{path}: cannot make this folder: {cause}") from None
        self._path = path
        self._outputs = outputs
        self._used: set[str] = set()
        self._names: dict[str, Iterator[str]] = {}  # those not yet tried, by stem

    def add(self, name: str, text: str) -> Path:
        """Write a wall's text under the first free name, and return the path."""
        stem = problem_stem(name)
        data = text.encode()
        names = self._names.setdefault(stem, numbered_names(stem, ".toml"))
        while True:
            file = next(names)
            folded = fold_file_name(file)
            if folded in self._used:
                continue
            path = self._path / self._existing.get(folded, file)
            if folded not in self._existing:
                write_atomically(path, data)
            elif not _has_contents(path, data):
                if not self._may_replace(path):
                    continue
                self._outputs.claim(path)
                write_atomically(path, data)
            self._used.add(folded)
            return path

    def _may_replace(self, path: Path) -> bool:
        return self._outputs.force and path.is_file() and not self._outputs.is_input(path)


def _is_of_another_script(letter: str) -> bool:
    is_letter = unicodedata.category(letter) in ("Lu", "Ll", "Lo")
    return is_letter and not unicodedata.name(letter, "").startswith("LATIN")


def _has_contents(path: Path, data: bytes) -> bool:
    with suppress(OSError):
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
    return False
