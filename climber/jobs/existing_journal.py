"""Decides whether a journal already in a folder can be resumed, and sets it aside if not."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path

from climber.base.errors import HELD_OPEN, InputError
from climber.base.files.in_use import is_held_open
from climber.base.files.overwrite_rule import unused_beside
from climber.base.files.writing import write_errors
from climber.base.version import __version__
from climber.jobs.journal import Journal, journal_lock
from climber.jobs.task import JsonObject
from climber.sim.first_release import FIRST_PROFILES, is_from_first_release
from climber.sim.settings import without_profile_figures

VERSION_OF = "the version of "  # an identity has its versions under such keys, or in "versions"


def stored_identity(path: Path) -> JsonObject | None:
    """The identity in a journal's first line, or None if there is no readable journal."""
    try:
        with Journal(path, None) as journal:
            return journal.identity()
    except InputError:
        return None


def other_release(stored: JsonObject | None) -> str | None:
    """The release of Climber in a stored identity, or None if it is this release or unknown."""
    if stored is None:
        return None
    versions = stored.get("versions")
    inner = versions.get("climber") if isinstance(versions, dict) else None
    release = stored.get(f"{VERSION_OF}climber", inner)
    return None if release in (None, __version__) else str(release)


def differing(stored: JsonObject, identity: JsonObject) -> list[str]:
    """The keys that both identities have with different values, apart from software versions.

    A table of settings is compared in the same way, since a later release may have more of them.
    """
    wanted = json.loads(json.dumps(identity))
    shared = (key for key in wanted if key in stored and key != "versions")
    compared = (key for key in shared if not key.startswith(VERSION_OF))
    return [key for key in compared if _differs(stored[key], wanted[key])]


def _differs(stored: object, wanted: object) -> bool:
    if isinstance(stored, dict) and isinstance(wanted, dict):
        if "body.profile" in stored and is_from_first_release(stored):
            # Its profiles had other figures, which are no change of the user's.
            stored = without_profile_figures(stored, (), FIRST_PROFILES)
        return bool(differing(stored, wanted))
    return stored != wanted


def must_set_aside(path: Path, identity: JsonObject, force: bool) -> bool:
    """Whether the file must be set aside for this batch to run.

    That holds for another release's journal of the same work, as results of two releases are never
    mixed. With ``force``, it also holds for any other file that the batch cannot resume.
    """
    stored = stored_identity(path)
    if stored and other_release(stored) and not differing(stored, identity):
        return True
    return force and path.is_file() and stored != json.loads(json.dumps(identity))


def set_aside(journal: Path, paths: Iterable[Path], tell: Callable[[str], None]) -> None:
    """Rename those of a journal's files that exist, as ``runs.csv`` to ``runs.earlier.csv``."""
    names = []
    with write_errors(journal), journal_lock(journal):
        files = list(filter(Path.is_file, dict.fromkeys(paths)))
        if held := next(filter(is_held_open, files), None):  # first, so that all go or none
            raise InputError(f"{held}: cannot set this aside: {HELD_OPEN}")
        for path in files:
            names.append(path.rename(unused_beside(path, "earlier")).name)
    if names:
        tell(f"What was in {journal.parent} is kept as {', '.join(names)}.")
