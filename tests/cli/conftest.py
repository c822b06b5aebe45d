import os
import subprocess
import sys

import pytest

from samples import ROOT


@pytest.fixture
def start(tmp_path):
    """Start Python as a user would: in a folder of their own, with no display."""
    env = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    env |= {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8"}

    def start(*arguments, **options):
        command = [sys.executable, *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.Popen(command, cwd=tmp_path, env=env, encoding="utf-8", **options)

    return start


@pytest.fixture
def python(start):
    """Run Python to its end."""

    def python(*arguments, **streams):
        with start(*arguments, **streams) as process:
            try:
                out, err = process.communicate(timeout=300)
            finally:
                process.kill()
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    return python


@pytest.fixture
def climber(python):
    """Run the command to its end."""
    return lambda *arguments, **streams: python("-m", "climber", *arguments, **streams)
