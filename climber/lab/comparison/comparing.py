"""A whole comparison: run each case, judge it, and write the folder."""

import itertools
import json
import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from climber.base.declarations import named_by
from climber.base.errors import InputError
from climber.base.files.overwrite_rule import Outputs
from climber.base.files.writing import discard, write_atomically
from climber.energy.laws import known_laws
from climber.jobs.fingerprint import fingerprint, urdf_digests
from climber.lab.axes import read_axes, setting_key, setting_value
from climber.lab.comparison.case import Case, run_case
from climber.lab.comparison.verdict import as_text, faults
from climber.lab.folder import figure_paths, open_folder
from climber.lab.provenance import (
    software,
    source_name,
    user_code_digests,
    wall_name,
    without_line_numbers,
)
from climber.lab.scenario import (
    Scenario,
    ScriptLike,
    SettingsLike,
    WallLike,
    given_changes,
    input_files,
    loaded,
    make_scenario,
)
from climber.lab.table import KINDS, Row, run_columns, table_kind, write_table
from climber.sim.settings import Settings
from climber.wall.catalog import DEFAULT_WALL
from climber.wall.model import Wall

FORMAT = 1
MOST_CASES = 8  # as many as there are distinct colours
METADATA = "comparison.json"
FILM = "side_by_side.gif"
FILM_STRIDE = 4  # ticks from one picture to the next
MOST_PICTURES = 180  # a longer run is thinned further


@dataclass(frozen=True)
class Comparison:
    """A finished comparison. Printed, it is the table and the verdict."""

    rows: tuple[Row, ...]  # one for each case
    files: tuple[Path, ...]  # the table first
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


def compare(
    wall: WallLike = DEFAULT_WALL,
    vary: Mapping[str, object] | None = None,
    *,
    cases: Iterable[Mapping[str, object]] = (),
    out: str | os.PathLike[str] | None = None,
    settings: SettingsLike | None = None,
    trial: str | None = None,
    script: ScriptLike | None = None,
    seconds: float | None = None,
    table: str = "csv",
    film: bool = True,
    force: bool = False,
    encoding: str | None = None,
    tell: Callable[[str], None] = lambda _: None,
) -> Comparison:
    """Run one scenario in each case; by default, the step trial under every law.

    The arguments are ``climber compare``'s. With no ``out`` nothing is written or drawn.
    ``tell`` is given a line as each slow stage starts.
    """
    kind = table_kind(table)
    given = given_changes(settings, encoding)
    changes = _changes(vary or {}, list(cases), encoding)
    wall = loaded(wall, encoding)
    if trial is None and script is None and not wall.spawn:
        trial = "step"
    scenario = make_scenario(wall, trial, script, seconds, given, encoding)
    folder = None if out is None else Path(out)
    files = _paths(folder, kind, film) if folder else []
    stride = (
        max(FILM_STRIDE, math.ceil(scenario.least_ticks / MOST_PICTURES)) if folder and film else 0
    )
    with Outputs("compare", force, input_files([scenario], script)) as outputs:
        if folder:
            open_folder(folder)
            outputs.claim(*files)
        tell(f"Simulating {len(changes)} case{'s' * (len(changes) > 1)} ...")
        done = [run_case(scenario, Settings().override(given), each, stride) for each in changes]
        done = _with_fewer_frames(done)

        leading = {"case": str, "wall": str, "faults": str}
        columns = run_columns(leading, [key for each in changes for key in each])
        del columns["error"]
        whole = [_row(wall, case, done) for case in done]
        rows = tuple({name: row[name] for name in columns} for row in whole)
        if folder:
            from climber.lab.comparison.plots import plot_cases

            _write_metadata(folder / METADATA, scenario, done, trial, script)
            write_table(files[0], columns, rows)
            plot_cases(scenario, done, folder)
        if folder and film:
            from climber.lab.comparison.film import film_cases

            tell(f"Drawing {folder / FILM} ...")
            film_cases(done, folder / FILM)
    if folder:
        _remove_stale(folder, files, outputs)
    return Comparison(rows, tuple(files), as_text(scenario, done))


def _paths(folder: Path, kind: str, film: bool) -> list[Path]:
    """The files of a comparison, the table first."""
    figures = figure_paths(folder, ("motion", "measures"))
    return [folder / f"comparison.{kind}", *figures, *[folder / FILM] * film, folder / METADATA]


def _remove_stale(folder: Path, written: list[Path], outputs: Outputs) -> None:
    """Remove an earlier comparison's film or table, which would pass for this one's."""
    for path in {each for kind in KINDS for each in _paths(folder, kind, True)} - set(written):
        if path.is_file() and outputs.is_own(path):
            discard(path)


def _changes(
    vary: Mapping[str, object], cases: list[Mapping[str, object]], encoding: str | None
) -> list[dict[str, object]]:
    """The settings of each case: each listed case with each combination of the varied values."""
    every_law = {"drive.law": tuple(known_laws())}
    axes = read_axes(vary.items(), encoding) if vary or cases else every_law
    count = max(1, len(cases)) * math.prod(map(len, axes.values()))
    if count > MOST_CASES:
        raise InputError(
            f"that is {count:,} cases, and a comparison holds {MOST_CASES}; "
            "choose some with --vary, or use 'climber sweep'"
        )
    listed = [{setting_key(key): value for key, value in case.items()} for case in cases]
    if both := [key for case in listed for key in case if key in axes]:
        raise InputError(f"{both[0]} is both varied and set by a case")
    return [
        {key: setting_value(key, value, encoding=encoding) for key, value in case.items()}
        | dict(zip(axes, values, strict=True))
        for case in listed or [{}]
        for values in itertools.product(*axes.values())
    ]


def _row(wall: Wall, case: Case, cases: list[Case]) -> Row:
    named = {"case": case.label, "wall": wall.name, "faults": "; ".join(faults(case, cases))}
    return named | case.measures | case.settings.flat()


def _with_fewer_frames(cases: list[Case]) -> list[Case]:
    """Thin the frames to ``MOST_PICTURES``, as a script that waits has no known length."""
    every = math.ceil((max(len(case.frames) for case in cases) - 2) / MOST_PICTURES)
    if every <= 1:
        return cases
    return [replace(case, frames=[*case.frames[:-1:every], case.frames[-1]]) for case in cases]


def _write_metadata(
    path: Path, scenario: Scenario, cases: list[Case], trial: str | None, script: ScriptLike | None
) -> None:
    wall = scenario.wall
    user_code = named_by(each for case in cases for each in case.settings.flat().items())
    metadata = {
        "format": FORMAT,
        "wall": wall_name(path.parent, wall),
        "trial": trial,
        "script": source_name(path.parent, script)
        if isinstance(script, str | os.PathLike)
        else None,
        "seconds": scenario.seconds,
        "cases": [{"case": case.label, "settings": case.settings.flat()} for case in cases],
        "versions": software(),
        "digests": {
            "wall": fingerprint(wall),
            "script": fingerprint(without_line_numbers(scenario.script)),
            **urdf_digests(case.settings.body.model for case in cases),
        }
        | user_code_digests(user_code),
    }
    write_atomically(path, json.dumps(metadata, indent=2).encode() + b"\n")
