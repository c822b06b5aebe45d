"""Calls a function in a fresh process, with none of this one's memory, imports or options."""

import importlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import Any

from climber.app.window.display import NoDisplayError
from climber.base.files.reading import PACKAGE


def in_child(function: Callable[..., object], *arguments: object, cold: bool = False) -> Any:
    """Its result, by way of JSON. A ``cold`` child starts with no machine code in its cache."""
    path = os.pathsep.join([str(PACKAGE.parent), os.getenv("PYTHONPATH", "")])
    call = json.dumps([function.__module__, function.__name__, arguments])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        env = os.environ | {"PYTHONPATH": path, "PYTHONIOENCODING": "utf-8", "CLIMBER_HOME": home}
        done = subprocess.run(
            [sys.executable, "-P", "-m", __spec__.name, call],
            env=env | {"NUMBA_CACHE_DIR": home} if cold else env,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    if done.returncode:
        raise RuntimeError(f"Climber stopped while it was being measured:\n{done.stderr}")
    result, no_display = json.loads(done.stdout.splitlines()[-1])
    if no_display:
        raise NoDisplayError(no_display)
    return result


def _answer(module: str, name: str, arguments: list[object]) -> tuple[object, str]:
    try:
        return getattr(importlib.import_module(module), name)(*arguments), ""
    except NoDisplayError as error:
        return None, str(error)


if __name__ == "__main__":
    print(json.dumps(_answer(*json.loads(sys.argv[1]))))
