import gc
import signal
import sys

import pytest
from hypothesis import settings

import samples
from climber import load_wall
from climber.base.declarations import declaration_scope
from climber.cli.main import main
from climber.wall.model import Wall

# The same examples on every run, and no deadline: a first call may have to compile its kernel.
settings.register_profile("climber", deadline=None, derandomize=True)
settings.load_profile("climber")

# Tests keep thousands of frames, which the collector would otherwise go through again and again.
gc.set_threshold(50_000, 20, 20)

# A shell's background jobs ignore SIGINT, and so would every program that a test starts. A handler
# is not passed on, so this keeps only the tests' own process deaf.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, lambda *_: None)


@pytest.fixture(scope="session", autouse=True)
def _no_real_user_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLIMBER_HOME", str(tmp_path_factory.mktemp("user")))
        yield


@pytest.fixture(autouse=True)
def _no_law_outlives_its_test():
    with declaration_scope():
        yield


@pytest.fixture(scope="session")
def sample_wall() -> Wall:
    return load_wall(samples.WALL)


@pytest.fixture(params=["human", "rigid"])
def each_body(request, monkeypatch):
    """Run a test once for each shipped body, as the one that `scenes.climber` makes."""
    monkeypatch.setattr("scenes.MODEL", request.param)
    return request.param


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command in this process, in a folder of its own: its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def command(line, *more):
        status = main([*line.split(), *map(str, more)])
        return status, *capsys.readouterr()

    yield command
    for number, handler in handlers.items():
        signal.signal(number, handler)
