"""Turns a plan into jobs, and the journal of those jobs into rows."""

from collections.abc import Callable, Iterator

from climber.jobs.journal import Journal, JournalEntry
from climber.jobs.task import Job
from climber.lab.sweeps.bisection import ENDS, Bisect, Finding
from climber.lab.sweeps.plan import Plan
from climber.lab.table import Row, run_columns


def rounds(plan: Plan, journal: Journal) -> Iterator[Iterator[Job]]:
    """Yield the jobs in rounds. Each must be in the journal before the next is asked for."""
    if plan.search is None:
        yield _jobs(plan)
        return
    yield _probes(plan, plan.search, journal, range(ENDS))
    for step in range(ENDS, plan.search.most_runs):
        yield _probes(plan, plan.search, journal, range(step, step + 1))


def columns(plan: Plan) -> dict[str, type]:
    """The columns of the table of runs."""
    if plan.search is None:
        return run_columns({"run": int, **plan.wall_columns}, plan.axes)
    leading = {"run": int, "search": int, "passed": int, **plan.wall_columns}
    return run_columns(leading, [*plan.axes, plan.search.setting])


def rows(plan: Plan, journal: Journal) -> Iterator[Row]:
    """A row for each run, in the plan's order."""
    search = plan.search
    names = columns(plan)
    jobs = _probes(plan, search, journal, range(search.most_runs)) if search else _jobs(plan)
    for number, job in enumerate(jobs):
        entry = journal[job.key]
        row: Row = {"run": number, **plan.describe(job.details), **entry.result}
        if entry.error:
            row |= {"outcome": "error", "error": entry.error}
        if search:
            row["search"] = job.key // search.most_runs
            row["passed"] = None if entry.error else int(search.passes(entry.result))
        yield {name: row.get(name) for name in names}


def threshold_columns(plan: Plan) -> dict[str, type]:
    kinds = columns(plan)
    varied = {key: kinds[key] for key in plan.axes}
    found = {"finding": str, "threshold": float, "fails_at": float, "error": str}
    return {"search": int, **plan.wall_columns, **varied, "setting": str, "until": str, **found}


def thresholds(plan: Plan, search: Bisect, journal: Journal) -> Iterator[Row]:
    """One row for each search."""
    names = threshold_columns(plan)
    for number, point in enumerate(plan.points()):
        finding = search.value(search.most_runs, _earlier(search, journal, number))
        assert isinstance(finding, Finding)
        row = {"search": number, "setting": search.setting, "until": search.until}
        row |= plan.describe(point) | finding._asdict()
        yield {name: row[name] for name in names}


def _jobs(plan: Plan) -> Iterator[Job]:
    return (Job(*numbered) for numbered in enumerate(plan.points()))


def _probes(plan: Plan, search: Bisect, journal: Journal, steps: range) -> Iterator[Job]:
    """The jobs of these steps of every search that is not over by then."""
    for number, point in enumerate(plan.points()):
        for step in steps:
            value = search.value(step, _earlier(search, journal, number))
            if not isinstance(value, Finding):
                details = point | {"set": point["set"] | {search.setting: value}}
                yield Job(number * search.most_runs + step, details)


def _earlier(search: Bisect, journal: Journal, number: int) -> Callable[[int], JournalEntry]:
    """A function that gives the run at a step of one search."""
    return lambda step: journal[number * search.most_runs + step]
