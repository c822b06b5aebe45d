"""The engine's files and its streams."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from experiments import python, start

from climber import InputError, Simulation, load_wall
from climber.physics import engine, yardstick
from climber.sim.replay.poses import state_hash
from climber.wall.format.reader import parse_wall
from samples import WALL

# A name that the engine's own fopen does not find. macOS has none, as its names are all UTF-8.
FOREIGN = {"win32": "Łukasz Иван", "linux": "\udca3ukasz"}.get(sys.platform, "Łukasz")
STONE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"

TWO_THREADS = """
import os, sys, threading, climber
wall = climber.load_wall(sys.argv[1])
climber.Simulation(wall).close()
def make():
    for _ in range(8):
        climber.Simulation(wall).close()
threads = [threading.Thread(target=make) for _ in range(2)]
for thread in threads:
    thread.start()
written = 0
while any(thread.is_alive() for thread in threads):
    written += os.write(1, b".")
    os.write(2, b".")
    threads[-1].join(0.001)
print(written)
"""
WRITES_DURING_THE_IMPORT = """
import os, sys
class Finder:
    def find_spec(self, name, *_):
        if name == "pybullet":
            os.write(1, b"out")
            os.write(2, b"err")
sys.meta_path.insert(0, Finder())
import climber.physics.engine
"""
EXTREME_BODIES = """
import climber
for height, mass in (1.2, 150), (2.2, 30):
    settings = climber.Settings().override({"body.height": height, "body.mass": mass})
    climber.Simulation(climber.load_wall("wallrun"), settings).step()
climber.Simulation(climber.load_wall("machine")).step()
"""


def after_some_ticks(wall):
    with Simulation(wall) as simulation:
        for _ in range(5):
            frame = simulation.step()
    return state_hash(frame)


def streams_of(folder, *arguments):
    with start(folder, "-c", *arguments) as process:
        return process.communicate(timeout=600)


@pytest.mark.parametrize("name", [FOREIGN, "x" * 120 + "/" + "y" * 20], ids=["foreign", "long"])
def test_any_temporary_folder_gives_the_same_bits(name, tmp_path, monkeypatch):
    folder = tmp_path / name
    folder.mkdir(parents=True)
    (tmp_path / "Żółw.obj").write_text(STONE, "utf-8")
    rock = '[[meshes]]\nid = "stone"\nfile = "Żółw.obj"\nunits = "m"\nup = "z"\norigin = [9, 9, 0]'
    with_rock = parse_wall(f"{WALL.read_text('utf-8')}\n{rock}", str(tmp_path / "wall.toml"))
    walls = with_rock, load_wall("machine")
    usual = [after_some_ticks(wall) for wall in walls]
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    assert [after_some_ticks(wall) for wall in walls] == usual
    assert not list(folder.iterdir())


def test_the_yardstick_loads_from_an_installation_of_any_name(tmp_path, monkeypatch):
    (tmp_path / FOREIGN).mkdir()
    monkeypatch.setattr(yardstick, "MODEL", Path(shutil.copy(yardstick.MODEL, tmp_path / FOREIGN)))
    humanoid = yardstick.Yardstick()
    assert engine.bullet.getNumConstraints(humanoid.client) == 4
    humanoid.close()


def test_the_engines_file_is_removed():
    with engine.engine_file("a.urdf", b"data") as path:
        assert Path(path).read_bytes() == b"data"
    assert not os.path.lexists(Path(path).parent)


def test_with_no_folder_that_the_engine_can_open_the_message_says_what_to_do(monkeypatch):
    monkeypatch.setattr(engine, "LONGEST_FOLDER", 1)
    with pytest.raises(InputError, match=r"needs a name in ASCII.*set TMPDIR"):
        Simulation(load_wall(WALL))


def test_threads_that_make_simulations_lose_nothing_that_another_writes(tmp_path):
    out, err = streams_of(tmp_path, TWO_THREADS, WALL)
    assert err
    assert out == f"{'.' * len(err)}{len(err)}\n"


def test_only_the_banner_is_dropped_from_what_is_written_during_the_import(tmp_path):
    assert streams_of(tmp_path, WRITES_DURING_THE_IMPORT) == ("out", "err")


def test_the_engine_prints_nothing_for_extreme_bodies_or_moving_panels(tmp_path):
    assert python(tmp_path, "-c", EXTREME_BODIES) == ""
