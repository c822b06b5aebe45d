"""Reading users' text, and finding the shipped data and the user's folder."""

import codecs
import json
import os
from pathlib import Path
from typing import Literal

from climber.base.errors import InputError, reason
from climber.base.files.in_use import with_retries

MEGABYTE = 1_000_000

_NOT_FOR_FILES = ("idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape")


PACKAGE = Path(__file__).resolve().parents[2]  # the folder of ``climber``


def shipped(folder: Literal["walls", "models"]) -> Path:
    """A data folder: inside the package when installed, beside it in a checkout."""
    installed = PACKAGE / "data" / folder
    return installed if installed.is_dir() else PACKAGE.parent / folder


def user_folder() -> Path:
    """Where the player's settings, progress and own walls are kept. It may not exist yet."""
    import platformdirs

    if chosen := os.environ.get("CLIMBER_HOME"):
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("climber", appauthor=False)


def read_text(
    path: str | os.PathLike[str], what: str, limit: int, encoding: str | None = None
) -> str:
    """Read a text file of at most ``limit`` bytes, with plain line ends and plain spaces."""
    return clean_text(read_as_written(path, what, limit, encoding))


def read_as_written(
    path: str | os.PathLike[str], what: str, limit: int, encoding: str | None = None
) -> str:
    """Read a text file of at most ``limit`` bytes, and change none of its characters.

    UTF-8, UTF-16 and UTF-32 always read as themselves. ``encoding`` is for a file that is none of
    them, so one command can mix a legacy file with Unicode ones.
    """
    if encoding is not None:
        check_encoding(encoding)
    try:
        with with_retries(lambda: Path(path).open("rb")) as file:
            data = file.read(limit + 1)  # a pipe has no size to ask for
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot read this {what}: {reason(error)}") from None
    if len(data) > limit:
        raise InputError(f"{path}: too large; the limit for a {what} is {limit / MEGABYTE:g} MB")
    text = _decode(data, path, what, encoding)
    if "\0" in text:
        raise InputError(f"{path}: not a text file; save the {what} as UTF-8")
    return text


def check_encoding(name: object) -> str:
    """The check for the name of a text encoding, such as ``cp1251``."""
    try:
        # bytes.decode refuses base64 and its like. The rest of these are Python's own escapes.
        if isinstance(name, str) and codecs.lookup(name).name not in _NOT_FOR_FILES:
            b"    ".decode(name, "ignore")
            return name
    except (LookupError, ValueError):
        pass
    raise InputError(f"unknown text encoding {name!r}; give one such as cp1252, cp1251 or gbk")


def clean_text(text: str) -> str:
    """Drop byte order marks, and make every line end a newline and every space a plain one."""
    return plain_lines(text.replace("\ufeff", "").replace("\xa0", " "))


def plain_lines(text: str) -> str:
    """Make every line end a newline, and drop a leading byte order mark and a final Ctrl-Z."""
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes, path: str | os.PathLike[str], what: str, encoding: str | None) -> str:
    unicode = json.detect_encoding(data)
    try:
        return data.decode(unicode)
    except UnicodeDecodeError as error:
        has_mark = unicode in ("utf-8-sig", "utf-16", "utf-32")
        if not has_mark and b"\0" in data:
            raise InputError(f"{path}: not a text file; save the {what} as UTF-8") from None
        if has_mark:  # a byte order mark states the encoding
            raise InputError(f"{_undecoded(path, error)}; this {what} is damaged") from None
        if encoding is None:
            raise InputError(
                f"{_undecoded(path, error)}; save the {what} as UTF-8, "
                "or name its encoding, as in --encoding cp1252"
            ) from None
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"{_undecoded(path, error, encoding)}; try another --encoding") from None


def _undecoded(path: str | os.PathLike[str], error: UnicodeDecodeError, name: str = "") -> str:
    """A message with the line and the byte at which decoding failed."""
    name = name or error.encoding.upper()
    line = clean_text(error.object[: error.start].decode(name, "replace")).count("\n") + 1
    return f"{path}, line {line}: byte {error.object[error.start]:#04x} is not {name} text"
