"""Parses TOML with tomllib, and adds line numbers, headers in any case, and limits on cost."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from typing import Any, TypeAlias

from climber.base.errors import InputError
from climber.base.files.reading import clean_text, plain_lines
from climber.base.values import fold_word

KeyPath: TypeAlias = tuple[str | int, ...]

# tomllib's time and memory grow with the square of a key's parts: 100,000 would take 40 GB.
MAX_HEADER_DOTS = 8
MAX_LINE_DOTS = 64  # an inline table may have many dotted keys
MAX_EXTRA_DOTS = 50_000  # in the whole text
FREE_DOTS = 3  # that do not count toward that, on a line whose first key has none

_POSITION = re.compile(r" \(at line (\d+), column \d+\)$")
_HEADER = re.compile(r"[ \t]*+(\[\[?)([\w \t.\"'-]++)\]")
_ASSIGNMENT = re.compile(r"([\w \t.\"'-]++)=")
# A comment, each of the four kinds of string, a bracket or a line end.
_TOKEN = re.compile(
    r"""\#[^\n]*+
    | \"{3} (?: [^"\\]++ | \\. | "(?!"") )*+ "{0,5}
    | '{3} (?: [^']++ | '(?!'') )*+ '{0,5}
    | " (?: [^"\\\n]++ | \\[^\n] )*+ "?
    | ' [^'\n]*+ '?
    | [][{}\n]""",
    re.VERBOSE | re.DOTALL,
)


def load_toml(text: str, source: str) -> dict[str, Any]:
    """The values of a TOML document. ``source`` names it in messages.

    Headers that differ only in letter case, as ``[[Holds]]`` and ``[[holds]]``, name one table.
    """
    try:
        document = _loads(text, source)
    except InputError:
        # Each of several [[Panels]] may have a [panels.sway], which tomllib takes for one table.
        if (lowered := _lower_headers(text)) == text:
            raise
        return _loads(lowered, source)
    return _loads(_lower_headers(text), source) if _spells_twice(document) else document


def tidy_toml(text: str, source: str) -> str:
    """Make line ends plain, and no-break spaces too if the text is not valid TOML with them.

    Text pasted from a web page has them between keys and values. In a string alone, they stay.
    """
    text = plain_lines(text)
    if (cleaned := clean_text(text)) != text:
        try:
            load_toml(text, source)
        except InputError:
            return cleaned
    return text


def most_parses(text: str) -> int:
    """The most times that ``tidy_toml`` and ``load_toml`` together may parse this text."""
    text = plain_lines(text)
    copies = (_with_extra_dots_doubled(text), _lower_headers(clean_text(text)), clean_text(text))
    return int(2 ** sum(copy != text for copy in copies))


def key_lines(text: str) -> dict[KeyPath, int]:
    """The line of each header and key, which tomllib does not keep. Only messages need it."""
    lines: dict[KeyPath, int] = {}
    seen: Counter[KeyPath] = Counter()
    table: KeyPath = ()
    for number, start in statements(text):
        if header := _HEADER.match(text, start):
            table = _split_key(header[2])
            if header[1] == "[[":
                seen[table] += 1
                table = (*table, seen[table] - 1)
            elif count := seen[table[:1]]:  # [panels.sway] is in the latest of the panels
                table = (table[0], count - 1, *table[1:])
            path = table
        elif assignment := _ASSIGNMENT.match(text, start):
            path = (*table, *_split_key(assignment[1]))
        else:
            continue
        for length in range(1, len(path) + 1):
            lines.setdefault(path[:length], number)
    return lines


def statements(text: str) -> Iterator[tuple[int, int]]:
    """The number and the offset of each line that does not begin within a string or a list."""
    number = 1
    depth = 0
    yield number, 0
    for token in _TOKEN.finditer(text):
        number += token[0].count("\n")
        depth += (token[0] in "[{") - (token[0] in "]}")
        if token[0] == "\n" and not depth:
            yield number, token.end()


def _loads(text: str, source: str) -> dict[str, Any]:
    try:
        if (trial := _with_extra_dots_doubled(text)) != text:
            tomllib.loads(trial)
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(str(error), text, trial, source) from None
    except (RecursionError, ValueError):
        raise InputError(f"{source}: not valid TOML: a value is too long or too deep") from None


def _syntax_error(message: str, text: str, trial: str, source: str) -> InputError:
    position = _POSITION.search(message)
    if position is None:
        return InputError(f"{source}: not valid TOML: {message}")
    number = int(position[1])
    line = text.split("\n")[number - 1]
    cause = message[: position.start()]
    if "key part" in cause and line != trial.split("\n")[number - 1]:
        return InputError(f"{source}, line {number}: a key has too many parts")
    return InputError(f"{source}, line {number}: not valid TOML: {cause}, in {line.strip()[:80]!r}")


def _with_extra_dots_doubled(text: str) -> str:
    """A copy that tomllib refuses at once if a key is too long, and otherwise still reads.

    Two dots are an error in a key, and harmless in a string or a comment.
    """
    lines = text.split("\n")
    spare = MAX_EXTRA_DOTS
    for index, line in enumerate(lines):
        may_end_string = '"""' in line or "'''" in line
        if "." not in line or (line.lstrip().startswith("#") and not may_end_string):
            continue
        first_key = line.partition("#")[0].partition("=")[0]
        free = FREE_DOTS if {".", '"', "'"}.isdisjoint(first_key) else 0
        pieces = f"{line}#".split(".")  # the line's end ends a number, as a comment does
        dots = [at for at in range(1, len(pieces)) if not _is_fraction(pieces[at])]
        most = MAX_HEADER_DOTS if line.lstrip().startswith("[") else MAX_LINE_DOTS
        most = min(most, free + spare)
        spare -= max(min(len(dots), most) - free, 0)
        for at in dots[most:]:
            pieces[at] = f".{pieces[at]}"
        lines[index] = ".".join(pieces).removesuffix("#")
    return "\n".join(lines)


def _is_fraction(piece: str) -> bool:
    """Whether the text from one dot to the next ends a number, and so is no part of a key."""
    return piece[:1].isdigit() and ("," in piece or "#" in piece)


def _spells_twice(table: dict[str, Any]) -> bool:
    """Whether it, or a table in it, has two keys that differ only in letter case."""
    waiting: list[object] = [table]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            if len({key.lower() for key in value}) < len(value):
                return True
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value
    return False


def _lower_headers(text: str) -> str:
    pieces = []
    done = 0
    for _, start in statements(text):
        if header := _HEADER.match(text, start):
            pieces += [text[done:start], header[0].lower()]
            done = header.end()
    return "".join([*pieces, text[done:]])


def _split_key(dotted: str) -> KeyPath:
    return tuple(fold_word(part.strip(" \t\"'")) for part in dotted.split("."))
