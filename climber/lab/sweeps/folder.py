"""Gets a sweep's folder ready, before any run: what is resumed, kept, set aside or refused."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from climber.base.files.overwrite_rule import Outputs, same_file, unused_beside
from climber.body.profiles import FIGURES
from climber.jobs import existing_journal
from climber.jobs.journal import Journal
from climber.lab.folder import figure_paths, open_folder
from climber.lab.measures import MEASURES
from climber.lab.sweeps.grid import THRESHOLD
from climber.lab.sweeps.plan import Plan
from climber.lab.sweeps.results import JOURNAL, SWEEP_FILE
from climber.lab.sweeps.schedule import rounds
from climber.lab.table import KINDS
from climber.sim.first_release import MODEL, RELEASE
from climber.sim.settings import Settings


def result_paths(plan: Plan, folder: Path, kind: str, plots: list[str]) -> list[Path]:
    """The tables and plots that a sweep may write."""
    tables = ["runs", "thresholds"] if plan.search else ["runs"]
    has_searches = plan.search and plan.most_runs > plan.search.most_runs
    figures = [THRESHOLD, *plots] if has_searches else plots
    return [*(folder / f"{name}.{kind}" for name in tables), *figure_paths(folder, figures)]


def sweep_file_path(folder: Path, source: str | os.PathLike[str] | None, outputs: Outputs) -> Path:
    """Where to write ``sweep.toml``: under another name if that is the user's own input."""
    sweep_file = folder / SWEEP_FILE
    if source and same_file(sweep_file, Path(source)) and not outputs.is_own(sweep_file):
        return unused_beside(sweep_file, "new", outputs)
    return sweep_file


def prepare_folder(
    plan: Plan,
    sweep_file: Path,
    results: list[Path],
    outputs: Outputs,
    retry: bool,
    tell: Callable[[str], None],
) -> tuple[int, str | None]:
    """Claim the sweep's outputs, beside ``sweep_file``, and set aside what cannot be resumed.

    Return the count of runs if the folder already has them all, or else 0; and the release that
    made them, if it is another.
    """
    folder = sweep_file.parent
    open_folder(folder)
    path = folder / JOURNAL
    identity = plan.identity()
    stored = existing_journal.stored_identity(path)
    release = existing_journal.other_release(stored)
    is_same = stored is not None and not existing_journal.differing(stored, identity)
    finished = _finished_runs(plan, path, retry) if is_same else 0
    if release == RELEASE and _mixes_profiles_and_figures(plan):
        finished = 0  # a varied profile then replaced the given figures that a table lists
    if release and stored and _changes_a_newer_setting(plan, stored):
        finished = 0
    if finished and release:
        others = [each for each in results if not outputs.may_replace(each)]
        existing_journal.set_aside(path, others, tell)
        outputs.claim(*results)
        return finished, release
    if existing_journal.must_set_aside(path, identity, outputs.force):
        if release:
            tell(f"Climber {release} began the sweep in {folder}, so every run is made again.")
        stale = filter(outputs.is_own, _every_result(folder))
        existing_journal.set_aside(path, [path, sweep_file, *results, *stale], tell)
        finished = 0
    elif stored is not None and not is_same:
        Journal(path, identity, "sweep").close()  # which refuses a different sweep's, and says why

    # A folder from another machine has no receipts here. A reserved file is still accepted if the
    # sweep writes the same bytes again, so reserve each that can be written without any new run.
    if finished:
        outputs.reserve(sweep_file, *results)
    elif path.exists():
        outputs.claim(*results)
        outputs.reserve(sweep_file)
    else:
        outputs.claim(sweep_file, *results)
    return finished, None


def _changes_a_newer_setting(plan: Plan, stored: Mapping[str, object]) -> bool:
    """Whether a setting that the stored identity's release lacked is not as it was then."""
    usual = Settings().flat() | {"body.model": MODEL}
    return any(key not in stored and value != usual[key] for key, value in plan.fixed.items())


def _mixes_profiles_and_figures(plan: Plan) -> bool:
    varies_figure = any(f"body.{name}" in plan.axes for name in FIGURES)
    varies_figure |= plan.search is not None and plan.search.setting.startswith("body.")
    return "body.profile" in plan.axes and (varies_figure or bool(plan.settings.body.given))


def _every_result(folder: Path) -> list[Path]:
    tables = [folder / f"{name}.{kind}" for name in ("runs", "thresholds") for kind in KINDS]
    return tables + figure_paths(folder, [THRESHOLD, *MEASURES])


def _finished_runs(plan: Plan, path: Path, retry: bool) -> int:
    """How many runs the journal has, if it lacks none; otherwise 0."""
    count = 0
    with Journal(path, None) as journal:
        for jobs in rounds(plan, journal):
            for job in jobs:
                if not journal.has(job, retry):
                    return 0
                count += 1
    return count
