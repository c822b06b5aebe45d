"""Reads the database of the Kilter or Tension app, from its SQLite file or from synced JSON."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import quote

from climber.base.errors import InputError
from climber.base.values import Number
from climber.boards.geometry.placements import Placement, Placements, placement_of
from climber.boards.roles import STANDARD_ROLES, Role
from climber.boards.sheets.cells import clean_line, id_text, yes_or_no
from climber.boards.sheets.columns import ROLES, fold_key

TABLES = {
    fold_key(name): name
    for name in (
        *("climbs", "climb_stats", "difficulty_grades", "placements", "placement_roles"),
        *("holes", "sets", "layouts", "products"),
    )
}

Row = Mapping[str, object]

_MAGIC = b"SQLite format 3\0"
_STATISTIC = Number(-1e9, 1e9)
_NEEDED = ("climbs", "placements", "holes")


class Tables(NamedTuple):
    """The database tables in one JSON object."""

    rows: Mapping[str, Sequence[object]]  # by the table's name


class _Statistics(NamedTuple):
    """The statistics of one climb at one angle."""

    climb: str  # its id
    ascents: float
    angle: object
    difficulty: int  # 0 if it has none
    is_benchmark: bool


def is_database(path: str | os.PathLike[str]) -> bool:
    """Whether a file starts as an SQLite file does. A pipe is not read, and gives False."""
    with suppress(OSError, ValueError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return file.read(len(_MAGIC)) == _MAGIC
    return False


class Database:
    """Read-only access to a board's tables. A missing optional table reads as empty."""

    def __init__(self, read_table: Callable[[str], Iterable[Row]]) -> None:
        self._read_table = read_table
        self.hidden = 0  # drafts and unlisted climbs, which the board's app does not show either

    @classmethod
    def of_file(cls, path: str | os.PathLike[str]) -> Self:
        """Open the SQLite file that boardlib downloads."""
        listed = _query(path, "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
        names = {str(row["name"]).lower() for row in listed}
        if missing := [table for table in _NEEDED if table not in names]:
            raise InputError(f"{path}: not a board's database: it has no table {missing[0]!r}")
        return cls(lambda name: _query(path, f"SELECT * FROM {name}") if name in names else ())

    @classmethod
    def of_pages(cls, pages: Iterable[Tables], source: str) -> Self:
        """Join the tables of JSON pages. One table may continue over several pages."""
        tables: dict[str, list[Row]] = {}
        for page in pages:
            for name, rows in page.rows.items():
                if table := TABLES.get(fold_key(name)):
                    if not all(isinstance(row, dict) for row in rows):
                        raise InputError(f"{source}: each row of {name!r} must be an object")
                    tables.setdefault(table, []).extend(rows)  # type: ignore[arg-type]
        return cls(lambda name: tables.get(name, ()))

    def placements(self) -> Placements:
        """The placements that have a valid hole. A climb that uses another is skipped later."""
        holes = self._by_id("holes")
        sets = self._by_id("sets")
        placements: dict[str, Placement] = {}
        for row in self._rows("placements"):
            hole = {**holes.get(id_text(row.get("holeid")), {})}
            hole["setname"] = sets.get(id_text(row.get("setid")), {}).get("name")
            with suppress(InputError):
                name, placements[name] = placement_of({**hole, **row})
        return placements

    def roles(self) -> dict[int, Role]:
        """The standard roles by id, with those that the database adds or changes."""
        roles = dict(STANDARD_ROLES)
        for row in self._rows("placement_roles"):
            name = clean_line(row.get("name")).lower().replace("foot", "feet")
            number = int(_number(row.get("id")))
            if name in ROLES and number:
                roles[number] = roles.get(number, Role(name))._replace(name=name)
        return roles

    def climbs(self, angle: float | None) -> Iterator[tuple[int, Row]]:
        """Yield each listed climb's row number and record.

        The record has the climb's grade at ``angle``, or with None at its most climbed angle.
        """
        best: dict[str, _Statistics] = {}
        for found in self._statistics():
            is_wanted = angle is None or _number(found.angle) == angle
            if is_wanted and found.ascents > best.setdefault(found.climb, found).ascents:
                best[found.climb] = found
        for number, name, climb in self._listed():
            yield number, self._with_grade(climb, best[name]) if name in best else climb

    def grades(self) -> Iterator[tuple[int, Row]]:
        """As ``climbs``, with a record for each angle that has a grade, the most climbed first."""
        graded = sorted((s for s in self._statistics() if s.difficulty), key=lambda s: -s.ascents)
        names = {found.climb for found in graded}
        climbs = {name: (number, row) for number, name, row in self._listed() if name in names}
        for found in graded:
            if found.climb in climbs:
                number, climb = climbs[found.climb]
                yield number, self._with_grade(climb, found)

    def _listed(self) -> Iterator[tuple[int, str, Row]]:
        """The row number, the id and the record of each climb that the board's app shows."""
        layouts = self._layouts()
        for number, row in enumerate(self._read_table("climbs"), start=1):
            folded = _folded(row)
            if yes_or_no(folded.get("isdraft")) or yes_or_no(folded.get("islisted")) is False:
                self.hidden += 1
            else:
                layout = layouts.get(id_text(folded.get("layoutid")))
                yield number, id_text(folded.get("uuid")), {**row, "layout name": layout}

    def _with_grade(self, climb: Row, found: _Statistics) -> Row:
        return {key: each for key, each in climb.items() if fold_key(key) != "angle"} | {
            "angle": found.angle,
            "benchmark": found.is_benchmark,
            "boulder name": self._grade_names.get(str(found.difficulty)),
            "difficulty": found.difficulty or None,
        }

    @cached_property
    def _grade_names(self) -> dict[str, object]:
        rows = self._rows("difficulty_grades")
        return {id_text(row.get("difficulty")): row.get("bouldername") for row in rows}

    def _layouts(self) -> dict[str, str]:
        """Each layout's name by id, with its product's name in front where it lacks that."""
        products = self._by_id("products")
        names = {}
        for number, row in self._by_id("layouts").items():
            name = clean_line(row.get("name"))
            product = clean_line(products.get(id_text(row.get("productid")), {}).get("name"))
            is_plain = product and product.split()[0] not in name
            names[number] = f"{product} {name}".strip() if is_plain else name
        return names

    def _statistics(self) -> Iterator[_Statistics]:
        for row in self._rows("climb_stats"):
            if climb := id_text(row.get("climbuuid")):
                ascents = _number(row.get("ascensionistcount"))
                benchmark = _number(row.get("benchmarkdifficulty"))
                mean = row.get("displaydifficulty") or benchmark or row.get("difficultyaverage")
                difficulty = int(_number(mean) + 0.5)
                yield _Statistics(climb, ascents, row.get("angle"), difficulty, benchmark > 0)

    def _by_id(self, table: str) -> dict[str, Row]:
        return {id_text(row["id"]): row for row in self._rows(table) if "id" in row}

    def _rows(self, table: str) -> Iterator[Row]:
        return map(_folded, self._read_table(table))


def _folded(row: Row) -> Row:
    return {fold_key(key): value for key, value in row.items() if value is not None}


def _query(path: str | os.PathLike[str], query: str) -> Iterator[Row]:
    # Not as_uri: it makes the server of a Windows share the URI's host, which SQLite refuses.
    address = f"file:{quote(os.fsencode(Path(path).absolute()), safe='')}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True)) as connection:
            # One damaged description must not cost the table. A name shows where it is damaged.
            connection.text_factory = lambda data: data.decode(errors="replace")
            rows = connection.execute(query)
            keys = [column[0] for column in rows.description]
            for row in rows:
                yield dict(zip(keys, row, strict=True))
    except sqlite3.Error as error:
        raise InputError(f"{path}: cannot read this database: {error}") from None


def _number(value: object) -> float:
    """A cell's number, or 0 if it has none. A table made from CSV holds numbers as text."""
    with suppress(InputError):
        return _STATISTIC(value)
    return 0
