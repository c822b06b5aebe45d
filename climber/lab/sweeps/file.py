"""The sweep file: TOML that describes a sweep. It is data, and can name no code and no cluster."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from climber.base.errors import InputError, located, unknown
from climber.base.files.reading import MEGABYTE
from climber.base.files.toml_tables import Table, read_toml
from climber.base.files.writing import write_atomically
from climber.base.values import Check, Word, flag, fold_id, show, text, version
from climber.body.model_file import ModelFile
from climber.body.profiles import FIGURES, PROFILES
from climber.lab.axes import (
    RANGE_COUNT,
    RANGE_END,
    SCALE,
    Axes,
    range_values,
    read_axis,
    setting_key,
)
from climber.lab.provenance import software, source_name, wall_name
from climber.lab.scenario import ScriptLike
from climber.lab.sweeps.bisection import TOLERANCE, Bisect, parse_test
from climber.lab.sweeps.plan import Plan
from climber.lab.sweeps.request import read_plots, read_profiles, read_seeds, read_trials
from climber.lab.table import table_kind
from climber.sim import first_release
from climber.sim.scripts.reader import TIME
from climber.sim.settings import changes_in, without_profile_figures
from climber.wall.catalog import shipped_walls

FORMAT = 1
MAX_BYTES = 2 * MEGABYTE

_KEYS = (
    "walls",
    "seeds",
    "trial",
    "script",
    "seconds",
    "table",
    "plot",
    "lines",
    "given",
    "profiles",
)
_TABLES = ("settings", "vary", "bisect", "versions", "digests")
_RANGE_KEYS = ("from", "to", "count", "scale")


def is_sweep_file(path: str, encoding: str | None = None) -> bool:
    """Whether a command's argument names a sweep file, and not a wall."""
    if fold_id(path) in shipped_walls() or not os.path.isfile(path):  # noqa: PTH113 - never raises
        return False
    top = read_toml(path, "wall or sweep file", MAX_BYTES, encoding)
    return any(key in top for key in (*_KEYS, *_TABLES))


def read_sweep_file(path: str | os.PathLike[str], encoding: str | None = None) -> dict[str, Any]:
    """The arguments for ``sweep``. Paths in the file are taken from its own folder."""
    top = read_toml(path, "sweep file", MAX_BYTES, encoding)
    top.get("format", version(FORMAT), FORMAT)
    top.allow("format", *_KEYS, *_TABLES)

    def file(value: object) -> Path:
        if not isinstance(value, str) or not value.strip() or min(value.strip()) < " ":
            raise InputError(f"must be a name in quotes, with / between folders, not {show(value)}")
        return Path(path).parent / value.strip().replace("\\", "/")

    def wall(value: object) -> str | Path:
        if isinstance(value, str) and fold_id(value) in shipped_walls():
            return value
        if not os.path.lexists(found := file(value)) and not found.suffix:
            raise InputError(unknown("wall", found.name, shipped_walls()))
        return found

    checks: dict[str, Check[object]] = {
        "seeds": read_seeds,
        "trial": _trials,
        "script": file,
        "seconds": TIME,
        "table": table_kind,
        "plot": read_plots,
        "lines": flag,
        "profiles": read_profiles,
    }
    found: dict[str, Any] = {key: top.need(key, checks[key]) for key in checks if key in top}
    found["walls"] = top.need("walls", lambda value: list(map(wall, _listed(value))))
    if "vary" in top:
        found["vary"] = _axes(top.table("vary"), Path(path).parent, encoding)
    if "bisect" in top:
        found["bisect"] = _bisect(top.table("bisect"))
    if "settings" in top:
        changes = changes_in(top.table("settings"), Path(path).parent, encoding)
        listed = {*changes, *found.get("vary", ())}
        if "digests" in top and all(f"body.{name}" in listed for name in FIGURES):
            # A sweep wrote this file, and listed the profile's figures along with the user's.
            given = top.get("given", _figures, ())
            # The first release named no body. A later one leaves that out only if a script names
            # it, and then lists no figure but those that were given.
            if "body.model" not in listed and len(given) < len(FIGURES):
                changes["body.model"] = first_release.MODEL
                found["profiles"] = first_release.RELEASE
            profiles = first_release.FIRST_PROFILES if "profiles" in found else PROFILES
            changes = without_profile_figures(changes, given, profiles)
        found["settings"] = changes
    notes = [top.table(key) for key in ("versions", "digests") if key in top]
    return found | {"expect": {key: table.need(key, text) for table in notes for key in table}}


def write_sweep_file(
    path: Path, plan: Plan, trials: list[str], script: ScriptLike | None, **presentation: object
) -> None:
    """Write a file that runs this sweep again, with every setting that no script gives."""
    top = {
        "format": FORMAT,
        "walls": [wall_name(path.parent, each) for each in plan.walls],
        "trial": _trials(trials) if trials else None,
        "script": source_name(path.parent, script)
        if isinstance(script, str | os.PathLike)
        else None,
        "seconds": plan.scenarios[0].seconds,
        **presentation,
        "given": list(plan.settings.body.given) or None,
        "profiles": first_release.RELEASE if plan.first_profiles else None,
    }
    tables: dict[str, Mapping[str, object]] = {"vary": plan.axes}
    if search := plan.search:
        tables["bisect"] = {
            "setting": search.setting,
            "from": search.low,
            "to": search.high,
            "scale": "log" if search.log else "linear",
            "until": search.until,
            "tolerance": search.tolerance,
        }
    tables |= {"settings": plan.fixed, "versions": software(plan.code), "digests": plan.digests}
    lines = [
        "# To run this sweep again: climber sweep sweep.toml --out FOLDER",
        *_lines(top, path.parent),
    ]
    for name, table in tables.items():
        lines += ["", f"[{name}]", *_lines(table, path.parent)]
    write_atomically(path, "\n".join([*lines, ""]).encode(errors="replace"))


def _lines(table: Mapping[str, object], folder: Path) -> Iterator[str]:
    # Numbers, flags, text and lists of them are spelled alike in JSON and TOML.
    for key, value in table.items():
        if value is not None:
            name = key if key.isascii() else json.dumps(key, ensure_ascii=False)
            yield f"{name} = {json.dumps(_relative(value, folder), ensure_ascii=False)}"


def _relative(value: object, folder: Path) -> object:
    """A value with each URDF's path given from the sweep file's folder, as a wall's is."""
    if isinstance(value, tuple):
        return [_relative(each, folder) for each in value]
    return source_name(folder, value) if isinstance(value, ModelFile) else value


def _leaves(table: Table, prefix: str = "") -> Iterator[tuple[Table, str, str]]:
    """Each value's table, its key there, and its whole dotted key. A range is one value."""
    for key in table:
        if table.holds_table(key) and not any(part in table.table(key) for part in _RANGE_KEYS):
            yield from _leaves(table.table(key), f"{prefix}{key}.")
        else:
            yield table, key, prefix + key


def _axes(top: Table, folder: Path, encoding: str | None) -> Axes:
    axes: Axes = {}
    for table, key, dotted in _leaves(top):
        values: object = table.need(
            key, lambda each: each if isinstance(each, str) else _listed(each)
        )
        if table.holds_table(key):
            values = _range(table.table(key))
        with located(table.place(key)):
            if (setting := setting_key(dotted)) in axes:
                raise InputError(f"{setting} is given twice")
            axes[setting] = read_axis(setting, values, folder, encoding)
    return axes


def _trials(value: object) -> str | list[str]:
    """One trial by itself, or several as a list."""
    trials = read_trials(value)
    return trials if len(trials) > 1 else trials[0]


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _figures(value: object) -> list[str]:
    return list(map(Word("figure", FIGURES), _listed(value)))


def _range(table: Table) -> list[float]:
    table.allow(*_RANGE_KEYS)
    start, end = table.need("from", RANGE_END), table.need("to", RANGE_END)
    count = table.need("count", RANGE_COUNT.whole)
    log = table.get("scale", SCALE, "") == "log"
    return table.need("to", lambda _: range_values(start, end, count, log))


def _bisect(table: Table) -> Bisect:
    table.allow("setting", "from", "to", "scale", "until", "tolerance")
    table.get("until", parse_test, None)
    key = table.need("setting", text)
    start = table.need("from", RANGE_END)
    end = table.need("to", RANGE_END)
    log = table.get("scale", SCALE, "") == "log"
    until = table.get("until", text, Bisect.until)
    tolerance = table.get("tolerance", TOLERANCE, None)
    try:
        return Bisect(key, start, end, log=log, until=until, tolerance=tolerance)
    except InputError as cause:
        raise table.error(None, str(cause)) from None
