"""Lists a folder's subfolders and board exports, for the player to choose from."""

import itertools
import os
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import platformdirs

from climber.base.errors import InputError, reason

EXPORT_SUFFIXES = (
    ".json",
    ".jsonl",
    ".ndjson",
    ".csv",
    ".tsv",
    ".txt",
    ".db",
    ".sqlite",
    ".sqlite3",
)
MOST_LISTED = 20_000  # of a folder's entries that are looked at
PARENT = "../"


def first_folder() -> Path:
    """Where an export is most likely to be."""
    downloads = platformdirs.user_downloads_path()
    return downloads if os.path.isdir(downloads) else Path.home()  # noqa: PTH112 - never raises


def list_folder(folder: Path) -> list[str]:
    """``PARENT``, then the exports, then the subfolders, each with a slash after it."""
    exports, folders = [], []
    try:
        with os.scandir(folder) as found:
            for entry in itertools.islice(found, MOST_LISTED):
                if entry.name.startswith("."):
                    continue
                if os.path.isdir(entry):  # noqa: PTH112 - never raises
                    folders.append(f"{entry.name}/")
                elif entry.name.lower().endswith(EXPORT_SUFFIXES):
                    exports.append(entry.name)
    except OSError as error:
        raise InputError(f"{folder}: cannot list this folder: {reason(error)}") from None
    return [PARENT, *sorted(exports, key=str.casefold), *sorted(folders, key=str.casefold)]


def typed_source(text: str, folder: Path) -> str:
    """A path as a file manager or a shell copies it, or a name in ``folder``; or else the text."""
    text = text.strip().strip("\"'")
    if text.lower().startswith("file://"):
        text = url2pathname(urlsplit(text).path)
    text = os.path.expanduser(text)  # noqa: PTH111 - never raises
    return str(folder / text) if text and os.path.lexists(folder / text) else text
