"""Exits with 0 if the Python that runs it has the project's requirements and the named extras."""

from __future__ import annotations

import operator
import re
import sys
from importlib import metadata
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"
# All that the project uses.
BOUNDS = {">=": operator.ge, "<": operator.lt, "==": operator.eq, "!=": operator.ne}


def is_met(requirement: str) -> bool:
    """Whether a requirement such as ``pyglet>=2.1,<2.2`` is installed."""
    try:
        installed = _numbers(metadata.version(re.split("[<>=]", requirement)[0]))
    except metadata.PackageNotFoundError:
        return False
    bounds = re.findall(r"([<>=!]=?)([\d.]+)", requirement)
    return all(BOUNDS[sign](installed, _numbers(bound)) for sign, bound in bounds)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version.partition("+")[0])]


def read_project() -> dict[str, Any]:
    """The ``[project]`` table. This needs Python 3.11, as the project does."""
    import tomllib

    return dict(tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"])


def requirements(extras: list[str]) -> list[str]:
    """The project's requirements, and those of the extras."""
    project = read_project()
    groups = [project["dependencies"], *(project["optional-dependencies"][e] for e in extras)]
    return [requirement for group in groups for requirement in group]


if __name__ == "__main__":
    is_new_enough = sys.hexversion >= 0x030B0000
    sys.exit(0 if is_new_enough and all(map(is_met, requirements(sys.argv[1:]))) else 1)
