"""Finding or making a Python that has the project's libraries."""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path

from bootstrap.console import say
from bootstrap.failures import SetupError, diagnose
from bootstrap.lock import locked
from bootstrap.places import FINISHED, HOME, LOCK, LOG, ROOT, SCRATCH, python_in, variables
from bootstrap.progress import ProgressWindow
from bootstrap.routes import pip_install, routes
from bootstrap.steps import Steps, succeeds


def prepare(window: ProgressWindow, *extras: str) -> Path:
    """A Python with the project's requirements and these extras, set up now if need be."""
    if _has_everything(Path(sys.executable), extras):
        return Path(sys.executable)
    if not _is_ready(extras):
        steps = Steps(LOG, window)
        steps.announce(f"Setting up the libraries in {HOME.name}")
        try:
            with locked(LOCK, steps):
                if not _is_ready(extras):  # another start may have done it meanwhile
                    _set_up(steps, extras)
        except (SetupError, OSError) as error:
            message = str(error if isinstance(error, SetupError) else _file_error(error))
            details = f"\nThe details are in {LOG}" if steps.has_logged else ""
            raise SetupError(message + details) from None
    say(f"Using the environment in {HOME}")
    return python_in(HOME)


def _file_error(error: OSError) -> SetupError:
    return diagnose(f"Writing in {ROOT}", str(error))


def _is_ready(extras: tuple[str, ...]) -> bool:
    if not FINISHED.exists():
        return False
    is_linked = FINISHED.read_bytes() == os.fsencode(ROOT)
    # A moved checkout that cannot be written still plays, with a stale `climber` command.
    can_link = os.access(FINISHED, os.W_OK)
    return (is_linked or not can_link) and _has_everything(python_in(HOME), extras)


def _has_everything(python: Path, extras: tuple[str, ...]) -> bool:
    env = variables(python) if HOME in python.parents else None
    return succeeds(python, ROOT / "bootstrap" / "satisfied.py", *extras, env=env)


def _set_up(steps: Steps, extras: tuple[str, ...]) -> None:
    steps.record(f"Python {sys.version} at {sys.executable}, on {sys.platform}\n")
    try:
        python = python_in(HOME)
        if not (FINISHED.exists() and succeeds(python, "-c", "", env=variables(python))):
            _create(steps)
        else:
            _forget_half_installed()
        FINISHED.write_bytes(b"")
        _install_project(steps, python_in(HOME), extras)
        FINISHED.write_bytes(os.fsencode(ROOT))
    finally:
        shutil.rmtree(SCRATCH, ignore_errors=True)


def _create(steps: Steps) -> None:
    """Take the first route that works. If none does, raise the most useful of their errors."""
    errors = []
    for route in routes():
        FINISHED.unlink(missing_ok=True)
        _remove(HOME)
        _remove(SCRATCH)
        try:
            return route(steps)
        except SetupError as error:
            if error.final:
                raise
            errors.append(error)
    raise next((error for error in errors if error.explained), errors[0])


def _forget_half_installed() -> None:
    """Have pip install again a library that it was unpacking when the last set-up was stopped."""
    began = FINISHED.stat().st_mtime  # what is older came from conda, which may name no installer
    for folder in ("lib/python*/site-packages", "Lib/site-packages"):
        for record in {path.resolve() for path in HOME.glob(f"{folder}/*.dist-info")}:
            # pip adds this file after all of a library's own.
            if record.stat().st_mtime > began and not (record / "INSTALLER").exists():
                shutil.rmtree(record)


def _install_project(steps: Steps, python: Path, extras: tuple[str, ...]) -> None:
    env = variables(python)
    _remove(SCRATCH)
    SCRATCH.mkdir()
    script = ROOT / "bootstrap" / "link.py"
    steps.run("Listing the libraries", python, script, SCRATCH, *extras, env=env)
    # Most of their modules are never imported, and Python compiles the rest when they are.
    # An older wheel is better than a newer release that needs a compiler.
    flags = ("--no-compile", "--prefer-binary")
    listed = SCRATCH / "requirements.txt"
    pip_install(steps, "Installing the libraries", python, *flags, "--requirement", listed)
    (wheel,) = SCRATCH.glob("*.whl")
    flags = ("--no-index", "--force-reinstall")
    pip_install(steps, "Making the climber command", python, *flags, wheel)
    steps.run("Checking the libraries", python, "-c", "import numba, pybullet", env=env)


def _remove(folder: Path) -> None:
    if folder.is_symlink():
        folder.unlink()
    elif folder.exists():
        shutil.rmtree(folder)
