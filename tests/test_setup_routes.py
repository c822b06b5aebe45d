"""Which builds the set-up asks for on each system, and what it says when its routes fail."""

import platform
import sys

import pytest

from bootstrap import environment, routes
from bootstrap.failures import SetupError, diagnose
from bootstrap.progress import ProgressWindow
from bootstrap.satisfied import requirements

NO_COMPILER = "error: Microsoft Visual C++ 14.0 or greater is required."
NO_CONDA_FORGE = "CondaHTTPError: HTTP 000 CONNECTION FAILED"
FULL = "ERROR: Could not install packages due to an OSError: [Errno 28] No space left on device"


@pytest.mark.parametrize(
    ("system", "machine", "sysctl", "builds"),
    [
        ("Windows", "ARM64", None, "win-64"),
        ("Windows", "x86", None, "win-64"),
        ("Darwin", "x86_64", b"1\n", "osx-arm64"),  # an Intel Python under Rosetta
        ("Darwin", "x86_64", None, "osx-64"),
        ("Linux", "aarch64", None, None),
    ],
)
def test_conda_is_asked_for_builds_that_have_bullet(system, machine, sysctl, builds, monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(routes, "output_of", lambda *_: sysctl)
    assert routes.conda_platform() == builds


def test_conda_gets_the_projects_own_bounds():
    shared = set(routes.conda_packages()) & set(requirements([]))
    assert {each.partition(">")[0] for each in shared} == {"numba", "llvmlite", "numpy"}


@pytest.fixture
def fail_with(tmp_path, monkeypatch):
    """Set up by routes that print these texts and fail. Gives the message, and the log."""
    for name in ("HOME", "FINISHED", "SCRATCH", "LOCK", "LOG"):
        monkeypatch.setattr(environment, name, tmp_path / name)
    monkeypatch.setattr(environment, "_has_everything", lambda *_: False)

    def route(text):
        code = f"raise SystemExit({text!a})"
        return lambda steps: steps.run("Installing", sys.executable, "-S", "-c", code)

    def fail_with(*texts):
        monkeypatch.setattr(environment, "routes", lambda: map(route, texts))
        with pytest.raises(SetupError) as raised:
            environment.prepare(ProgressWindow(wanted=False))
        return str(raised.value), (tmp_path / "LOG").read_text(encoding="utf-8")

    return fail_with


def test_of_several_failed_routes_the_best_with_a_known_cause_is_reported(fail_with, capsys):
    message, log = fail_with("Ошибка", NO_CONDA_FORGE, NO_COMPILER)
    assert message.startswith("Installing failed: conda-forge cannot be reached.\nConnect to")
    assert all(f"\n{text}\n" in log for text in ("Ошибка", NO_CONDA_FORGE, NO_COMPILER))
    assert all(line.endswith(" ...") for line in capsys.readouterr().err.splitlines())


def test_a_full_disk_ends_the_set_up_without_another_route(fail_with):
    message, log = fail_with(FULL, NO_COMPILER)
    assert message.startswith("Installing failed: the disk is full.\nFree ")
    assert NO_COMPILER not in log


@pytest.mark.parametrize(
    ("output", "advice"),
    [
        ("[WinError 206] Имя файла имеет слишком большую длину", "short path"),
        ("[WinError 32] Proces nie może uzyskać dostępu do pliku", "Close every running"),
        ("[WinError 5] Zugriff verweigert", "a place of your own"),
        ("[Errno 30] Read-only file system: '/game'", "a place of your own"),
        ("[SSL: CERTIFICATE_VERIFY_FAILED]\nNo matching distribution found for a", "PIP_CERT"),
        (NO_COMPILER, "Miniforge"),
        ("error: [Errno 2] No such file or directory: 'g++'", "no C++ compiler"),
        ("one\nValueError: {odd}\nthree", "failed: ValueError: {odd}.\nDelete .venv-climber"),
    ],
)
def test_a_failure_gets_its_own_next_step(output, advice):
    assert advice in str(diagnose("Installing", output))
