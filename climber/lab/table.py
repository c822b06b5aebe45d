"""Tidy tables as CSV or Parquet, written a row at a time."""

import csv
import importlib.util
import io
import itertools
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

from climber.base.errors import InputError, missing_extra
from climber.base.files.writing import open_atomically
from climber.base.values import Word
from climber.lab.axes import value_text
from climber.lab.measures import MEASURES
from climber.sim.settings import Settings

FORMAT = 1
KINDS = ("csv", "parquet")
ROWS_A_GROUP = 1000  # of a Parquet file, which are in memory at once

Row: TypeAlias = dict[str, Any]
Columns: TypeAlias = Mapping[str, type]  # bool, int, float or str. Any cell may be None.

_FORMULA_STARTS = ("=", "+", "-", "@")


def table_kind(value: object) -> str:
    """The check for ``csv`` or ``parquet``. It refuses Parquet if PyArrow is missing."""
    kind = Word("table format", KINDS)(value)
    if kind == "parquet" and importlib.util.find_spec("pyarrow") is None:
        raise InputError(f"Parquet {missing_extra('PyArrow', 'parquet')}")
    return kind


def run_columns(leading: Columns, varied: Iterable[str]) -> dict[str, type]:
    """A table's columns: ``leading``, the varied settings, the measures, the other settings."""
    settings = {
        key: float if value is None else type(_plain(value))
        for key, value in Settings().flat().items()
    }
    measured = {name: each.kind for name, each in MEASURES.items()}
    first = {**leading, **{key: settings[key] for key in varied}}
    return first | {"outcome": str, "error": str} | measured | settings


def write_table(path: Path, columns: Columns, rows: Iterable[Row]) -> None:
    """Write rows as Parquet or CSV, by the path's suffix. A missing cell is left empty."""
    columns = {**columns, "format": int}
    rows = ({k: _plain(v) for k, v in row.items()} | {"format": FORMAT} for row in rows)
    with open_atomically(path) as file:
        (_write_parquet if path.suffix == ".parquet" else _write_csv)(file, columns, rows)


def _plain(value: object) -> object:
    """A list of limbs as text."""
    return value_text(value) if isinstance(value, tuple) else value


def _write_csv(file: BinaryIO, columns: Columns, rows: Iterable[Row]) -> None:
    with io.TextIOWrapper(file, "utf-8", newline="") as text:
        text.write(",".join(columns) + "\n")
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)


def _cell(value: object) -> object:
    """A value for CSV. Text such as =1+1 gains an apostrophe, or a spreadsheet would run it."""
    if isinstance(value, bool):
        return str(value).lower()
    is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def _write_parquet(file: BinaryIO, columns: Columns, rows: Iterable[Row]) -> None:
    import pyarrow
    import pyarrow.parquet

    kinds = {bool: "bool", int: "int64", float: "float64", str: "string"}
    schema = pyarrow.schema([(name, kinds[kind]) for name, kind in columns.items()])
    rows = iter(rows)
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        while group := list(itertools.islice(rows, ROWS_A_GROUP)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))
