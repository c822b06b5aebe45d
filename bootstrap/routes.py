"""The routes to an environment with PyBullet in it.

PyBullet's wheels stop at Python 3.11 on Linux x86-64. Elsewhere conda-forge has it ready-made,
and compiling it is the last resort.
"""

from __future__ import annotations

import os
import platform
import re
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bootstrap.failures import SetupError
from bootstrap.places import HOME, ROOT, SCRATCH, python_in, variables
from bootstrap.steps import Steps, output_of, succeeds

PYTHON = (3, 11)  # the oldest that the project runs on, and the newest with a PyBullet wheel
RATTLER = "py-rattler>=0.25,<0.31"
BUILD_TOOLS = ("setuptools>=70.1,<85",)
CONDA_PYBULLET = "pybullet>=3.25,<3.26"  # conda-forge gives Bullet's version, for PyBullet 3.2.5
FROM_CONDA_FORGE = "Installing Python 3.11 and PyBullet from conda-forge"
# Settings that users keep for their own Python, and under which pip refuses this environment.
PIP_SETTINGS = {"PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0"}
PIP_INSTALL = ("install", "--disable-pip-version-check", "--no-input", "--progress-bar=off")

Route = Callable[[Steps], None]


def routes() -> list[Route]:
    """The routes that this computer can try, best first."""
    found: list[Route] = []
    if (platform.system(), platform.machine()) == ("Linux", "x86_64"):
        python = sys.executable if sys.version_info[:2] == PYTHON else "python3.11"
        if succeeds(python, "-c", ""):
            found.append(partial(_from_wheel, python))
    if conda := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None):
        found.append(partial(_with_conda, conda))
    found.append(_with_rattler)  # also after a conda that is broken, or refuses the folder's name
    if sys.version_info[:2] >= PYTHON:
        found.append(_from_source)
    return found


def pip_install(steps: Steps, what: str, python: Path, *words: str | Path, **more: str) -> None:
    """Run ``pip install`` as a step, with ``more`` environment variables."""
    env = variables(python) | PIP_SETTINGS | more
    # pip takes what it finds on PYTHONPATH as installed, and the `climber` command would lack it.
    del env["PYTHONPATH"]
    # The bytecode's folder is in HOME, which conda wants to make itself.
    if HOME not in python.parents:
        env.pop("PYTHONPYCACHEPREFIX", None)
    steps.run(what, python, "-m", "pip", *PIP_INSTALL, *words, env=env)


def conda_platform() -> str | None:
    """conda's name for the builds to take, where it may not be that of the running Python."""
    if platform.system() == "Windows":
        return (
            "win-64"  # there is no Bullet for win-arm64 or win-32, and Windows 11 emulates x86-64
        )
    if platform.system() == "Darwin":
        # An Intel Python on Apple silicon says x86_64, and the game would run emulated.
        is_arm = (output_of("/usr/sbin/sysctl", "-n", "hw.optional.arm64") or b"").strip() == b"1"
        return "osx-arm64" if is_arm else "osx-64"
    return None


def conda_packages() -> list[str]:
    """What conda-forge provides, within the project's bounds, so that pip replaces none of it."""
    return ["python=3.11", "pip", CONDA_PYBULLET, *map(_bounded, ("numba", "llvmlite", "numpy"))]


def _bounded(name: str) -> str:
    """A requirement as pyproject.toml has it. Python 3.9 has no TOML reader."""
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    return str(re.findall(f'"({name}>=[^"]+)"', project)[0])


def _from_wheel(base: str, steps: Steps) -> None:
    python = _make_venv(steps, base, HOME)
    wheel = ("--only-binary=:all:", _bounded("pybullet"))
    pip_install(steps, "Installing PyBullet's wheel", python, *wheel)


def _with_conda(conda: str, steps: Steps) -> None:
    env = dict(os.environ)
    if subdir := conda_platform():
        env["CONDA_SUBDIR"] = subdir
    # In a file, because conda may be a batch file, to which < and > are redirections.
    SCRATCH.mkdir()
    packages = SCRATCH / "packages.txt"
    packages.write_text("\n".join(conda_packages()) + "\n", encoding="ascii")
    flags = ("--yes", "--override-channels", "--channel", "conda-forge")
    what = f"{FROM_CONDA_FORGE} with {Path(conda).stem}"
    steps.run(what, conda, "create", *flags, "--prefix", HOME, "--file", packages, env=env)


def _with_rattler(steps: Steps) -> None:
    python = _make_venv(steps, sys.executable, SCRATCH)
    what = "Fetching conda's installer, py-rattler"
    pip_install(steps, what, python, "--only-binary=:all:", RATTLER)
    script = ROOT / "bootstrap" / "conda_forge.py"
    steps.run(FROM_CONDA_FORGE, python, script, HOME, conda_platform() or "", *conda_packages())


def _from_source(steps: Steps) -> None:
    python = _make_venv(steps, sys.executable, HOME)
    # PyBullet must see NumPy while it builds, so it cannot build in isolation.
    pip_install(steps, "Installing the build tools", python, _bounded("numpy"), *BUILD_TOOLS)
    flags = {}
    if platform.system() == "Darwin":  # its copy of zlib redefines fdopen, which breaks stdio.h
        flags["CFLAGS"] = f"{os.environ.get('CFLAGS', '')} -Dfdopen=fdopen"
    what = "Compiling PyBullet (ten to fifteen minutes)"
    pip_install(steps, what, python, "--no-build-isolation", _bounded("pybullet"), **flags)


def _make_venv(steps: Steps, base: str, folder: Path) -> Path:
    what = "Making a virtual environment"
    if succeeds(base, "-c", "import ensurepip"):
        steps.run(what, base, "-m", "venv", folder)
    elif succeeds(base, "-m", "pip", "--version"):  # Debian ships ensurepip apart from Python
        steps.run(what, base, "-m", "venv", "--without-pip", folder)
        pip = (base, "-m", "pip", "--python", python_in(folder), *PIP_INSTALL)
        steps.run("Giving it pip", *pip, "pip", env=os.environ | PIP_SETTINGS)
    else:
        raise SetupError(
            f"{what} failed: {base} has no pip.\nOn Debian or Ubuntu, run `sudo apt install "
            "python3-venv`. Elsewhere, install Python from python.org. Then start again."
        )
    return python_in(folder)
