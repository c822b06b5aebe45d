"""Quoting and expanding command-line arguments, where Windows' shells differ from POSIX ones."""

import glob
import os
import re
import shlex
import sys
from collections.abc import Iterable

IS_WINDOWS = sys.platform == "win32"


def quote(word: str) -> str:
    """Quote an argument for this system's shell. Windows' cmd does not know single quotes."""
    if not IS_WINDOWS:
        return shlex.quote(word)
    if re.fullmatch(r"[\w+=:./\\-]+", word):
        return word
    escaped = re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'


def expand_home(word: str) -> str:
    """On Windows, whose shells do not, replace a leading ``~`` with the home folder."""
    if IS_WINDOWS and word.startswith(("~/", "~\\")):
        return os.path.expanduser(word)  # noqa: PTH111  # Path's raises if there is no home
    return word


def expand_wildcards(words: Iterable[str]) -> list[str]:
    """On Windows, whose shells do not, replace a word with ``*`` or ``?`` by its matches."""
    expanded = []
    for word in words:
        is_pattern = IS_WINDOWS and ("*" in word or "?" in word)
        pattern = word.replace("[", "[[]")  # on Windows a bracket is only ever part of a name
        matches = sorted(glob.glob(pattern)) if is_pattern else []  # noqa: PTH207  # may be absolute
        expanded += matches or [word]
    return expanded
