"""Detects an export's format from its contents, and reads its problems."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from climber.base.errors import InputError
from climber.base.files.reading import MEGABYTE, clean_text, read_text
from climber.boards.exports.database import Database, Tables, is_database
from climber.boards.exports.json_records import is_json, json_records
from climber.boards.exports.listed_grade import with_bare_font_grades
from climber.boards.exports.record_reader import name_of, read_record
from climber.boards.exports.sheet_records import find_sheet, sheet_records
from climber.boards.exports.typed_records import looks_typed, typed_records
from climber.boards.exports.unknown_columns import UnknownColumns
from climber.boards.problem import Problem
from climber.boards.roles import STANDARD_ROLES, Role
from climber.boards.setup_names import split_angle, without_season
from climber.boards.sheets.cells import parse_angle
from climber.boards.sheets.context import ReadContext
from climber.boards.sheets.fields import Fields, RawRecord

MAX_BYTES = 500 * MEGABYTE  # of text. A database is read a row at a time, and has no limit.
TYPED_SOURCE = "the typed holds"  # what messages call a source that is no file

_SINGLE_VALUED = ("grade", "angle", "board", "benchmark")  # a record has at most one of each


class ParsedRecord(NamedTuple):
    """The result of reading one record: a problem, or the reason that it is bad."""

    place: str  # in its file, such as "line 12"
    name: str
    problem: Problem | None
    fault: str = ""


class Export:
    """A file of problems, or holds typed in place of a file's name."""

    def __init__(
        self,
        source: str | os.PathLike[str],
        context: ReadContext | None = None,
        angle: float | None = None,
        every_angle: bool = False,
    ) -> None:
        """``angle`` chooses the grade of a problem that is graded at several angles.

        With ``every_angle``, a database gives a record for each grade of each climb instead.
        """
        self._every_angle = every_angle
        self._source = source
        self._context = context or ReadContext()
        self._angle = angle
        self._roles: Mapping[int, Role] = STANDARD_ROLES
        self._unknown_columns = UnknownColumns()
        # By id() of the heading, which is stored too so that its id cannot be reused.
        self._headings: dict[int, tuple[object, Fields]] = {}
        is_typed = isinstance(source, str) and _is_typed(source)
        self.name = TYPED_SOURCE if is_typed else os.fspath(source)
        self.database: Database | None = None  # set once the export turns out to be a database

    def records(
        self, watch: Callable[[Iterable[ParsedRecord]], Iterable[ParsedRecord]] = iter
    ) -> list[ParsedRecord]:
        """Read every record. ``watch`` wraps the iteration, as a progress bar does.

        Raises an ``InputError`` if an unknown column may affect the walls.
        """
        raw = enumerate(self._raw_records(), start=1)
        records = list(watch(self._record(number, *each) for number, each in raw))
        self._unknown_columns.check(self.name)
        self._context.notes += self._unknown_columns.notes()
        if self.database and self.database.hidden:
            left_out = f"drafts and unlisted climbs left out: {self.database.hidden:,}"
            self._context.notes.append(left_out)
        graded = with_bare_font_grades([each.problem for each in records if each.problem])
        problems = iter(_with_angle_of_file(graded, Path(self.name).stem))
        return [each._replace(problem=next(problems)) if each.problem else each for each in records]

    def _raw_records(self) -> Iterator[tuple[str, RawRecord]]:
        """Yield each raw record, after the word for what its number counts: line or climb."""
        pages = []
        if is_database(self._source):
            self.database = Database.of_file(self._source)
        else:
            for raw in self._text_records():
                if isinstance(raw.record, Tables):
                    pages.append(raw)
                else:
                    yield "line", raw
        if pages:
            tables = (page.record for page in pages if isinstance(page.record, Tables))
            self.database = Database.of_pages(tables, self.name)
        if self.database:
            self._roles = self.database.roles()
            database = self.database
            climbs = database.grades() if self._every_angle else database.climbs(self._angle)
            for number, climb in climbs:
                yield "climb", RawRecord(number, climb, pages[0].headings if pages else ())

    def _text_records(self) -> Iterator[RawRecord]:
        mappings = self._context.mappings
        if self.name == TYPED_SOURCE:
            records = typed_records(clean_text(os.fspath(self._source)), self._context)
        elif is_json(text := _read(self._source, self._context.encoding)):
            records = json_records(text, mappings)
        elif sheet := find_sheet(text, mappings):
            records = sheet_records(sheet, self._context)
        elif looks_typed(text):
            records = typed_records(text, self._context)
        else:
            raise InputError(
                f"{self.name}: not a board export; it must be JSON, a board's database, a list of "
                "holds, or CSV with a column of moves, of frames, or each of start and finish"
            )
        try:
            yield from records
        except InputError as cause:
            raise InputError(f"{self.name}, {cause}") from None

    def _record(self, number: int, unit: str, raw: RawRecord) -> ParsedRecord:
        place = f"{unit} {raw.number}"
        name = ""
        if isinstance(raw.record, InputError):
            return ParsedRecord(place, name, None, str(raw.record))
        layers: list[Fields] = []
        try:
            layers.append(Fields(raw.record, self._context.mappings))
            name = name_of(layers[0])
            layers += map(self._heading, raw.headings)
            record = ParsedRecord(
                place, name, read_record(layers, number, self._roles, self._angle)
            )
        except InputError as cause:
            record = ParsedRecord(place, name, None, str(cause))
        # A heading's unknown keys are judged once, and a bad record cannot show what they supply.
        for fields in layers if record.problem else layers[:1]:
            if fields.unknown:
                given = self._given(record.problem, layers)
                self._unknown_columns.add(fields.unknown, place, given)
                fields.unknown.clear()
        return record

    def _heading(self, heading: object) -> Fields:
        if id(heading) not in self._headings:
            self._headings[id(heading)] = heading, Fields(heading, self._context.mappings)
        return self._headings[id(heading)][1]

    def _given(self, problem: Problem | None, layers: list[Fields]) -> list[str]:
        """Which of the single-valued meanings a record already has. A bad record has them all."""
        if problem is None:
            return list(_SINGLE_VALUED)
        has_angle = problem.angle is not None or self._angle is not None
        has_benchmark = any(fields.cells("benchmark") for fields in layers)
        has = problem.grade, has_angle, problem.board, has_benchmark
        return [meaning for meaning, is_given in zip(_SINGLE_VALUED, has, strict=True) if is_given]


def read_problems(path: str | os.PathLike[str]) -> list[Problem]:
    """The problems of an export. Bad records are left out."""
    return [record.problem for record in Export(Path(path)).records() if record.problem]


def _with_angle_of_file(problems: list[Problem], file_name: str) -> list[Problem]:
    """Give the angle in a file name such as ``MoonBoard 2019 25`` to problems that have none."""
    try:
        angle = parse_angle(split_angle(without_season(file_name.replace("_", " ")))[1])
    except InputError:
        return problems
    remark = f"it gives no angle, and its file is named for {angle:g}°"
    return [
        replace(each, angle=angle, remarks=(*each.remarks, remark)) if each.angle is None else each
        for each in problems
    ]


def _is_typed(source: str) -> bool:
    """Whether an argument is typed holds and not a path. A mistyped ``a1/b2.json`` is a path."""
    has_suffix = Path(source).suffix[1:].isalpha()
    return not os.path.lexists(source) and not has_suffix and looks_typed(source)


def _read(path: str | os.PathLike[str], encoding: str | None) -> str:
    size = 0
    with suppress(OSError, ValueError):  # read_text reports these
        size = Path(path).stat().st_size
    if size > MAX_BYTES:
        limit = f"{MAX_BYTES / MEGABYTE:g} MB"
        raise InputError(f"{path}: too large; the limit for a board export is {limit}")
    return read_text(path, "board export", MAX_BYTES, encoding)
