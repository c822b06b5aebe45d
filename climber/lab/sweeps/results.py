"""From a sweep's journal to its tables and plots, in one pass."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from climber.jobs.journal import Journal
from climber.lab.sweeps import schedule
from climber.lab.sweeps.grid import THRESHOLD, Grid
from climber.lab.sweeps.plan import Plan
from climber.lab.table import Row, write_table

JOURNAL = "journal.jsonl"
SWEEP_FILE = "sweep.toml"
MOST_ERRORS_LISTED = 3


@dataclass(frozen=True)
class Sweep:
    """A finished sweep."""

    files: tuple[Path, ...]  # the table of runs first
    outcomes: Mapping[str, int]  # how many runs topped, fell, were unfinished or gave an error
    resumed: int  # runs that were already in the folder
    errors: tuple[str, ...]  # the first few different ones
    causes: tuple[str, ...]  # of the first few runs that ended badly, each after its number
    thresholds: tuple[Row, ...]  # of a bisection, one for each search
    notes: tuple[str, ...]  # what could not be plotted, and why
    _plan: Plan = field(repr=False)

    def rows(self) -> Iterator[Row]:
        """A dict for each run, read from the folder one at a time. Empty cells are None."""
        with Journal(self.files[0].with_name(JOURNAL), None) as journal:
            yield from schedule.rows(self._plan, journal)


def write_results(
    plan: Plan,
    journal: Journal,
    sweep_file: Path,
    kind: str,
    plots: list[str],
    lines: bool,
    kept: int,
) -> Sweep:
    """Write the tables and plots beside ``sweep_file``. ``kept`` runs were from before."""
    folder = sweep_file.parent
    grids = [Grid(plan, name) for name in plots]
    outcomes = Counter[str]()
    errors: list[str] = []
    causes: list[str] = []

    def counted() -> Iterator[Row]:
        for row in schedule.rows(plan, journal):
            outcomes[row["outcome"]] += 1
            if row["error"] and row["error"] not in errors and len(errors) < MOST_ERRORS_LISTED:
                errors.append(row["error"])
            if row["cause"] and len(causes) < MOST_ERRORS_LISTED:
                causes.append(f"run {row['run']}: {row['cause']}")
            for grid in grids:
                grid.add(row)
            yield row

    files = [folder / f"runs.{kind}"]
    notes = []
    write_table(files[-1], schedule.columns(plan), counted())
    thresholds = tuple(schedule.thresholds(plan, plan.search, journal) if plan.search else ())
    if thresholds:
        files.append(folder / f"thresholds.{kind}")
        write_table(files[-1], schedule.threshold_columns(plan), thresholds)
    if len(thresholds) > 1:
        grids.insert(0, Grid(plan, THRESHOLD))
        for row in thresholds:
            grids[0].add(row)
    for grid in grids:
        from climber.lab.sweeps.plots import UnplottableError, plot_grid

        try:
            files += plot_grid(grid, folder, lines)
        except UnplottableError as cause:
            notes.append(f"No plot of {grid.measure}: {cause}.")
    files.append(sweep_file)
    return Sweep(
        tuple(files),
        dict(outcomes),
        kept,
        tuple(errors),
        tuple(causes),
        thresholds,
        tuple(notes),
        plan,
    )
