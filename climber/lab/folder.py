"""The output folder of a comparison or a sweep."""

from collections.abc import Iterable
from pathlib import Path

from climber.base.errors import InputError
from climber.base.files.writing import make_folder, write_errors
from climber.lab.table import KINDS

FIGURE_KINDS = ("png", "pdf")


def open_folder(folder: Path) -> None:
    """Make the folder if need be. Refuse an existing file, and a name with a file's suffix."""
    if folder.suffix.lower().removeprefix(".") in (*KINDS, *FIGURE_KINDS, "gif", "toml"):
        raise InputError(f"{folder}: --out names a folder, such as {folder.with_suffix('')}")
    with write_errors(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: cannot write here: it is a file, and --out names a folder")
    make_folder(folder)


def figure_paths(folder: Path, names: Iterable[str]) -> list[Path]:
    """The files that these figures are saved as."""
    return [folder / f"{name}.{kind}" for name in names for kind in FIGURE_KINDS]
