"""What a sweep's request meant to the earlier release whose runs are in its folder."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from climber.base.errors import InputError
from climber.jobs import existing_journal
from climber.jobs.task import JsonObject
from climber.lab.provenance import source_name
from climber.lab.sweeps.file import read_sweep_file
from climber.lab.sweeps.plan import Plan
from climber.lab.sweeps.results import JOURNAL, SWEEP_FILE
from climber.sim.first_release import MODEL, is_from_first_release


def plan_as_recorded(plan: Plan, folder: Path, given: Collection[str], own_scripts: bool) -> Plan:
    """The plan with that release's body, profiles and shipped files, if there is such a release.

    ``given`` has the keys of the settings that the user gave. ``own_scripts`` says that each wall
    is climbed by the script beside it.
    """
    stored = existing_journal.stored_identity(folder / JOURNAL)
    if stored is None or not existing_journal.other_release(stored):
        return plan
    if request := _request_for_shipped_walls(plan, folder):
        plan = replace(plan, walls_digest=stored.get("its walls"))
        if own_scripts and "script" not in request and request.get("trial", "climb") == "climb":
            plan = replace(plan, scripts_digest=stored.get("its scripts"))
    # A later release also leaves out the body if a script names it.
    if is_from_first_release(stored) and "what its scripts set" not in stored:
        return _with_first_body(plan, stored, given)
    return plan


def _request_for_shipped_walls(plan: Plan, folder: Path) -> JsonObject | None:
    """What the folder's sweep asked for, if that was the plan's walls and all are shipped."""
    try:
        request = read_sweep_file(folder / SWEEP_FILE)
    except InputError:
        return None
    # A shipped wall is read as its name, and any other as a ``Path``, which equals no name.
    names = [source_name(folder, wall.source) for wall in plan.walls]
    return request if request["walls"] == names else None


def _with_first_body(plan: Plan, stored: JsonObject, given: Collection[str]) -> Plan:
    changes = {} if "body.model" in given else {"body.model": MODEL}
    plan = replace(plan, settings=plan.settings.override(changes))
    first = replace(plan, first_profiles=True)
    return plan if existing_journal.differing(stored, first.identity()) else first
