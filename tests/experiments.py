"""What the tests of commands share: the command as a user starts it, and waiting on its files."""

import csv
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from unittest import mock

import pytest

from samples import ROOT

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
windows = pytest.mark.skipif(os.name != "nt", reason="only Windows does this")
no_display = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always one")


def start(folder, *arguments, **options):
    env = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    env |= {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8"}
    env |= options.pop("env", {})
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    command = [sys.executable, *map(str, arguments)]
    return subprocess.Popen(command, cwd=folder, env=env, encoding="utf-8", **options)


def python(folder, *arguments):
    """What it printed. It must succeed."""
    with start(folder, *arguments) as process:
        try:
            out, err = process.communicate(timeout=600)
        finally:
            process.kill()
    assert process.returncode == 0, err
    return out


def interrupt(process):
    """Ctrl-C, which on Windows only a console can send."""
    process.send_signal(signal.SIGINT)


def kill(process):
    process.kill()


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    """Every file in a folder, at any depth."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@contextmanager
def disk_full_after(size):
    """The system refuses to grow any file past this many bytes."""
    resource = pytest.importorskip("resource", reason="Windows cannot limit the size of a file")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        # A module that is first imported in here would leave its bytecode cut short for good.
        with mock.patch.object(sys, "dont_write_bytecode", True):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
