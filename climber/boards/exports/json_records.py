"""Splits a JSON export into raw records, each with its line number and headings.

An envelope is an object that wraps a list of records, as ``{"angle": 25, "data": [...]}`` does. Its
other keys are a heading for those records.

The standard decoder validates and reads all of the text. This module only steps from one value to
the next, so that a large export is never decoded into memory at once.
"""

import itertools
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from climber.base.errors import InputError
from climber.boards.exports.database import TABLES, Tables
from climber.boards.exports.headings import HeadingScope, parse_heading
from climber.boards.setup_names import parse_title
from climber.boards.sheets.columns import IGNORE, fold_key, meaning_of
from climber.boards.sheets.fields import RawRecord, dict_keeping_repeats, lists_holds
from climber.boards.sheets.user_mappings import UserMappings

# The keys of a list of records.
ENVELOPES = ("data", "problems", "climbs", "routes", "results", "items")
SYNCED = "PUT"  # the key of the tables that a Kilter's or a Tension's app downloads
DEEPEST = 6  # levels of lists and objects around a record

Headings = tuple[Mapping[str, object], ...]


def _table(pairs: list[tuple[str, object]]) -> dict[str, object]:
    table = dict(pairs)
    return table if len(table) == len(pairs) else dict_keeping_repeats(pairs)


# Neither is strict, as a name may hold a raw tab. _SKIP validates, but builds no dicts.
_READ = json.JSONDecoder(strict=False, object_pairs_hook=_table)
_SKIP = json.JSONDecoder(strict=False, object_pairs_hook=len)
_SPACE = re.compile(r"\s*")
_GAP = re.compile(r"[\s,:]*")  # between the values of valid JSON
_EMPTY_LIST = re.compile(r"\[\s*\]")
_OPENING = re.compile(r"\s*+(?:(?://|#|```).*\s*)*+[\[{]")
_TITLES = ("name", "title", "description", "source")


def is_json(text: str) -> bool:
    """Whether a text starts as JSON does.

    Leading comments are skipped here, so that such a file is refused as invalid JSON.
    """
    return bool(_OPENING.match(text))


def json_records(text: str, mappings: UserMappings) -> Iterator[RawRecord]:
    """Yield the records of a list, an envelope, an object keyed by id, one record or JSON Lines.

    Invalid JSON raises, except that a bad line of JSON Lines is yielded as its ``InputError``. A
    board's database is yielded as one record, of type ``Tables``.
    """
    if _is_json_lines(text):
        parts = ((n, line[0]) for n, line in enumerate(re.finditer(r".*\n?", text), start=1))
    else:
        parts = None
    scope = HeadingScope(mappings)
    for first_line, part in parts or [(1, text)]:
        walker = _JsonWalker(part, first_line, mappings)
        try:
            starts = walker.values()
        except InputError as cause:
            if parts is None:
                raise InputError(f"line {walker.line}: {cause}") from None
            yield RawRecord(first_line, cause)
            continue
        for start in starts:
            for raw in walker.records(start, ()):
                if isinstance(raw.record, dict) and _is_heading(raw.record, mappings):
                    scope.add_heading(raw.number, raw.record)
                    continue
                scope.add_problem()
                headings = (scope.active,) if scope.active else ()
                yield raw._replace(headings=(*raw.headings, *headings))
    scope.finish()


def _is_json_lines(text: str) -> bool:
    """Whether the first of several lines is a complete object, or the second and third are."""
    lines = itertools.islice(re.finditer(r"\S.*", text[:100_000]), 3)
    whole = []
    for line in lines:
        try:
            whole.append(line[0].startswith("{") and _SKIP.decode(line[0]) >= 0)
        except (ValueError, RecursionError):
            whole.append(False)
    return (whole[:1] == [True] and len(whole) > 1) or whole[1:] == [True, True]


def _is_heading(record: Mapping[str, object], mappings: UserMappings) -> bool:
    """Whether an object gives only a set-up, an angle or rules, and so is not a problem."""
    if lists_holds(record, mappings):
        return False
    meanings = {meaning_of(mappings.column(key)) for key in record} - {IGNORE}
    return bool(meanings) and meanings <= {"setup", "board", "angle", "rules"}


class _JsonWalker:
    """Finds the records in a JSON text by offset, and keeps count of the line."""

    def __init__(self, text: str, line: int, mappings: UserMappings) -> None:
        self._text = text
        self._mappings = mappings
        self._counted_to = 0
        self.line = line

    def values(self) -> list[int]:
        """Validate the text, and return the offset of each top-level value, as of a page."""
        starts = []
        at = self._skip(_SPACE, 0)
        while at < len(self._text):
            starts.append(at)
            try:
                at = self._skip(_SPACE, _SKIP.raw_decode(self._text, at)[1])
            except json.JSONDecodeError as fault:
                self._line_of(fault.pos)
                cause = fault.msg.removesuffix(" at").removesuffix(" starting").lower()
                if self._text.startswith(("//", "#", "```"), fault.pos):
                    cause = "it cannot have a comment or a code fence"
                raise InputError(f"not valid JSON: {cause}") from None
            except (ValueError, RecursionError):
                self._line_of(at)
                raise InputError("not valid JSON: a value is too long or too deep") from None
        return starts

    def records(
        self, at: int, headings: Headings, key: str = "", depth: int = 0
    ) -> Iterator[RawRecord]:
        """Yield the records in the value at offset ``at``, whose key in its parent is ``key``."""
        opening = self._text[at] if depth < DEEPEST else ""
        if opening == "[":
            inner = _with_group_heading(key, headings)
            for _, start in self._members(at):
                yield from self.records(start, inner, "", depth + 1)
            return
        value = self._read(at) if depth or opening != "{" else None
        if opening == "{" and not self._is_record(value):
            members = list(self._members(at))
            names = {fold_key(name) for name, _ in members}
            tables = names & TABLES.keys()
            if (key == SYNCED and tables) or tables > {"climbs"}:
                yield self._database(at, headings)
                return
            lists = {start for name, start in members if self._has_records(name, start)}
            all_empty = all(_EMPTY_LIST.match(self._text, start) for start in lists)
            if lists and not (all_empty and self._is_record(self._read(at))):
                about = dict_keeping_repeats(
                    (n, self._read(s)) for n, s in members if s not in lists
                )
                inner = (*_envelope_headings(about), *_with_group_heading(key, headings))
                for name, start in members:
                    if start in lists:
                        yield from self.records(start, inner, name, depth + 1)
                return
            value = self._read(at)
        if isinstance(value, dict) and not _is_container_key(key):
            value = _with_table_key(key, value)
        yield RawRecord(self._line_of(at), value, headings)

    def _database(self, at: int, headings: Headings) -> RawRecord:
        everything = self._read(at)
        tables = {name: rows for name, rows in everything.items() if isinstance(rows, list)}
        about = {name: value for name, value in everything.items() if name not in tables}
        return RawRecord(self._line_of(at), Tables(tables), (*_envelope_headings(about), *headings))

    def _has_records(self, key: str, at: int) -> bool:
        if key == SYNCED or (self._text[at] == "[" and fold_key(key) in ENVELOPES):
            return True
        is_holds = meaning_of(self._mappings.column(key)) in ("holds", "start", "finish")
        is_ignored = self._mappings.column(key) == IGNORE
        return not is_holds and not is_ignored and self._contains_record(self._read(at), DEEPEST)

    def _contains_record(self, value: object, depth: int) -> bool:
        if not isinstance(value, dict | list) or not depth:
            return False
        items = value.values() if isinstance(value, dict) else value
        return self._is_record(value) or any(
            self._contains_record(each, depth - 1) for each in items
        )

    def _is_record(self, value: object) -> bool:
        if not isinstance(value, dict):
            return False
        lists = (key for key, each in value.items() if isinstance(each, list) and each)
        wraps = any(fold_key(key) in ENVELOPES for key in lists)
        given = (key for key, each in value.items() if isinstance(each, str | list | dict))
        return not wraps and lists_holds(given, self._mappings)

    def _members(self, at: int) -> Iterator[tuple[str, int]]:
        """Yield the key and the offset of each value in a list or object. A list's keys are ""."""
        is_table = self._text[at] == "{"
        key = ""
        at = self._skip(_GAP, at + 1)
        while self._text[at] not in "]}":
            if is_table:
                key, at = _READ.raw_decode(self._text, at)
                at = self._skip(_GAP, at)
            yield key, at
            at = self._skip(_GAP, _SKIP.raw_decode(self._text, at)[1])

    def _read(self, at: int) -> Any:
        return _READ.raw_decode(self._text, at)[0]

    def _skip(self, gap: re.Pattern[str], at: int) -> int:
        return match.end() if (match := gap.match(self._text, at)) else at

    def _line_of(self, at: int) -> int:
        self.line += self._text.count("\n", self._counted_to, at)
        self._counted_to = at
        return self.line


def _envelope_headings(about: dict[str, object]) -> Headings:
    """An envelope's headings: its own keys, and then the values named in its title."""
    titles = (str(value) for key, value in about.items() if fold_key(key) in _TITLES)
    return tuple(filter(None, (about, parse_heading(", ".join(titles)))))


def _with_group_heading(key: str, headings: Headings) -> Headings:
    """Add a heading for the key of a group of records, such as ``MoonBoard 2019`` or ``7A``."""
    if _is_container_key(key):
        return headings
    if meaning_of(key) == "benchmark":
        return ({"benchmark": True}, *headings)
    outer = sum(name.startswith("group") for heading in headings for name in heading)
    return (parse_title(key) or {f"group {outer + 1}" if outer else "group": key}, *headings)


def _is_container_key(key: str) -> bool:
    """Whether a key, such as ``data``, says nothing about the records under it."""
    return key == SYNCED or fold_key(key) in ("", *ENVELOPES, "problem", "climb")


def _with_table_key(key: str, record: dict[str, object]) -> dict[str, object]:
    """Add the key that a record is stored under as a fallback id, if numeric, or else title."""
    return dict_keeping_repeats([*record.items(), ("id" if key.isdigit() else "title", key)])
