"""A whole sweep: plan it, run what is left of it, and write its folder."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from climber.base.files.overwrite_rule import Outputs
from climber.base.values import checked
from climber.jobs.batch import Batch, WorkerOptions
from climber.jobs.journal import Journal
from climber.jobs.user_code import TaskWithUserCode
from climber.jobs.versions import differences
from climber.lab.provenance import software
from climber.lab.scenario import (
    ScriptLike,
    SettingsLike,
    WallLike,
    given_changes,
    input_files,
    make_scenarios,
)
from climber.lab.sweeps.bisection import Bisect
from climber.lab.sweeps.earlier_release import plan_as_recorded
from climber.lab.sweeps.file import write_sweep_file
from climber.lab.sweeps.folder import prepare_folder, result_paths, sweep_file_path
from climber.lab.sweeps.plan import Plan
from climber.lab.sweeps.request import (
    read_plots,
    read_profiles,
    read_trials,
    read_walls,
    seeded_axes,
)
from climber.lab.sweeps.results import JOURNAL, SWEEP_FILE, Sweep, write_results
from climber.lab.sweeps.schedule import rounds
from climber.lab.sweeps.task import SweepTask
from climber.lab.table import table_kind
from climber.sim.first_release import MODEL, RELEASE
from climber.sim.settings import Settings

USUAL_PLOTS = {
    "climb": ("highest", "spent"),
    "solve": ("highest", "metabolic"),
    "step": ("arrival", "shove", "spent"),
    "hold": ("sag", "least_reserve"),
    "on foot": ("time_to_top", "distance"),
}


def sweep(
    walls: WallLike | Iterable[WallLike],
    vary: Mapping[str, object] | None = None,
    *,
    out: str | os.PathLike[str],
    seeds: int | Iterable[int] | None = None,
    settings: SettingsLike | None = None,
    profiles: str | None = None,
    trial: str | Sequence[str] | None = None,
    script: ScriptLike | None = None,
    seconds: float | None = None,
    bisect: Bisect | None = None,
    table: str = "csv",
    plot: str | Iterable[str] | None = None,
    lines: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    retry: bool = False,
    force: bool = False,
    encoding: str | None = None,
    progress: bool = True,
    tell: Callable[[str], None] = lambda _: None,
    expect: Mapping[str, str] | None = None,
    source: str | os.PathLike[str] | None = None,
) -> Sweep:
    """Run every combination of walls, seeds and values. The arguments are ``climber sweep``'s.

    ``vary`` maps a setting to its values, or to text such as ``"1:24:6:log"``. Called again with
    the same ``out``, it runs only what is missing there. ``tell`` is given a line as it starts,
    and another if the versions and digests are not those that ``expect`` holds. ``source`` is
    the sweep file that the arguments were read from. ``profiles`` names an earlier release, whose
    figures the body profiles then have.
    """
    worker_options = WorkerOptions(
        jobs=jobs, scheduler=scheduler, timeout=timeout, retry=retry, progress=progress
    )
    kind = table_kind(table)
    plots = None if plot is None else read_plots(plot)
    given = given_changes(settings, encoding)
    trials = [] if trial is None else read_trials(trial)
    base = Settings().override(given)
    scenarios = tuple(
        scenario
        for wall in read_walls(walls)
        for scenario in make_scenarios(wall, trials, script, seconds, given, encoding)
    )
    usual_seeds = [base.override(each.changes).seed for each in scenarios]
    axes = seeded_axes(vary or {}, seeds, usual_seeds, encoding)
    if profiles is not None:
        checked("profiles", read_profiles, profiles)
    plan = Plan(scenarios, base, axes, bisect, first_profiles=profiles is not None)
    folder = Path(out)
    task = TaskWithUserCode(SweepTask(plan), plan.user_code)
    shown = {"table": kind, "plot": plots, "lines": bool(lines)}
    plots = _usual_plots(plan) if plots is None else plots
    results = result_paths(plan, folder, kind, plots)

    with Outputs("sweep", force, input_files(scenarios, script)) as outputs:
        sweep_file = sweep_file_path(folder, source, outputs)
        own_scripts = plan.trials == ["climb"]
        recorded = plan_as_recorded(plan, folder, given, own_scripts)
        finished, release = prepare_folder(recorded, sweep_file, results, outputs, retry, tell)
        if release:  # its sweep file stays, with the versions that made the runs
            with Journal(folder / JOURNAL, None) as journal:
                done = write_results(
                    recorded, journal, folder / SWEEP_FILE, kind, plots, lines, finished
                )
            body = f", on the body {MODEL}" if release == RELEASE else ""
            note = (
                f"Climber {release} made these runs{body}. To make them again, give another --out."
            )
            return replace(done, notes=(*done.notes, note))
        with Journal(folder / JOURNAL, plan.identity(), "sweep") as journal:
            write_sweep_file(sweep_file, plan, trials, script, **shown)
            if not finished:
                outputs.commit()  # so that a sweep that is stopped has its file
            if odd := differences(expect or {}, {**software(plan.code), **plan.digests}):
                tell(f"The rows may differ from the recorded sweep's: {odd}.")
            tell(f"Sweeping into {folder}. If it is stopped, the same command resumes it.")
            if not scheduler:
                SweepTask(plan).prepare()  # compile here, where the progress can be shown
            with Batch(task, journal, worker_options, plan.most_runs, plan.code) as batch:
                for work in rounds(plan, journal):
                    batch.run(work)
            return write_results(plan, journal, sweep_file, kind, plots, lines, batch.resumed)


def _usual_plots(plan: Plan) -> list[str]:
    if plan.search:
        return []  # it has its thresholds
    on_foot = all(scenario.wall.spawn for scenario in plan.scenarios)
    return list(USUAL_PLOTS["on foot" if on_foot else plan.trials[0] or "climb"])
