"""Where the set-up keeps things, and how the Python that it makes is run."""

from __future__ import annotations

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv-climber"  # not .venv, which may be the user's own: this one gets deleted
# Missing until PyBullet is in. It then holds the path for which the `climber` command was made.
FINISHED = HOME / "finished"
# Not in the temporary folder: the Microsoft Store's Python redirects what it writes under AppData.
SCRATCH = ROOT / ".venv-climber-scratch"
LOCK = ROOT / ".venv-climber.lock"
LOG = ROOT / "setup.log"


def python_in(folder: Path) -> Path:
    """The Python of a virtual or a conda environment."""
    if os.name != "nt":
        return folder / "bin" / "python"
    conda = folder / "python.exe"
    return conda if conda.exists() else folder / "Scripts" / "python.exe"


def variables(python: Path) -> dict[str, str]:
    """The environment variables under which that Python runs this checkout."""
    found = dict(os.environ)
    if HOME in python.parents:
        # Either would put the libraries of another installation in the place of this one's.
        found.pop("PYTHONHOME", None)
        found["PYTHONNOUSERSITE"] = "1"
    found["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), found.get("PYTHONPATH")]))
    # Container images often forbid bytecode. Every start would then compile NumPy and the rest
    # from source, so it is kept after all, but away from the sources.
    if found.pop("PYTHONDONTWRITEBYTECODE", None):
        found.setdefault("PYTHONPYCACHEPREFIX", str(HOME / "bytecode"))
    libraries = python.parent / "Library" / "bin"  # conda's DLLs on Windows
    if libraries.is_dir():
        found["PATH"] = os.pathsep.join([str(libraries), found.get("PATH", "")])
    return found
