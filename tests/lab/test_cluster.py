"""A real Dask scheduler and two workers, on loopback."""

import importlib
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import trimesh
from experiments import posix, start, wait_for

from climber import InputError, lab, load_script, load_wall
from samples import SCRIPT, WALL

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
BOULDER = '\n[[meshes]]\nid = "boulder"\nfile = "boulder.stl"\norigin = [4.0, -4.0, 0.0]\n'
GAINS = "def pull(state):\n    return 3 * state.offsets - state.velocities / 2\n"
LAW = """
import os, time
import my_gains
from climber import lab

@lab.law
def mine(state):
    if state.budgets.max() > 50 and os.path.exists({trap!r}):
        os.rename({trap!r}, f"{trap}-{{os.getppid()}}")
        time.sleep(600)
    return my_gains.pull(state) - lab.FALL
"""


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, its process, and the workers' processes by their ids."""
    folder, processes = tmp_path / "cluster", []
    folder.mkdir()

    def launch(program, *arguments):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = ("-m", f"distributed.cli.dask_{program}", *LOOPBACK, *arguments)
        processes.append(start(folder, *command, **quiet))

    try:
        card = folder / "scheduler.json"
        launch("scheduler", "--port", 0, "--scheduler-file", card)
        wait_for(lambda: card.exists() and card.read_text("utf-8").strip().endswith("}"))
        address = json.loads(card.read_text("utf-8"))["address"]
        for _ in range(2):
            launch("worker", address, "--no-nanny", "--nthreads", 1, "--local-directory", folder)
        yield address, processes[0], {process.pid: process for process in processes[1:]}
    finally:
        for process in processes:
            process.kill()
            process.wait()


@posix
def test_rows_are_the_same_on_one_process_on_two_and_on_a_cluster_that_loses_a_worker(
    cluster, tmp_path, monkeypatch
):
    address, scheduler, workers = cluster
    home, trap = tmp_path / "home", tmp_path / "trap"
    home.mkdir()
    trimesh.creation.box((1, 1, 1)).export(home / "boulder.stl")
    (home / "wall.toml").write_text(WALL.read_text(encoding="utf-8") + BOULDER, encoding="utf-8")
    (home / "my_gains.py").write_text(GAINS, "utf-8")
    (home / "my_law.py").write_text(LAW.format(trap=str(trap)), "utf-8")
    monkeypatch.syspath_prepend(home)
    for name in ("my_gains", "my_law"):
        monkeypatch.setitem(sys.modules, name, importlib.import_module(name))
    wall = load_wall(home / "wall.toml")
    script = load_script(shutil.copy(SCRIPT, home), wall)
    shutil.rmtree(home)  # so no worker can have read any of it

    def table(name, **worker_options):
        vary = {"drive.law": ["joule", "mine"], "drive.budget": [0.3, 2, 100, 24]}
        done = lab.sweep(
            wall, vary, script=script, seconds=1.5, out=tmp_path / name, plot=[], **worker_options
        )
        assert not done.errors
        return done.files[0].read_bytes()

    alone = table("one", jobs=1)
    assert len(set(alone.splitlines())) == 9
    assert table("two", jobs=2) == alone

    trap.touch()
    with ThreadPoolExecutor() as background:
        clustered = background.submit(table, "dask", scheduler=address)
        try:
            wait_for(lambda: clustered.done() or not trap.exists())
            assert not clustered.done(), clustered.result()
            (sprung,) = tmp_path.glob("trap-*")
            workers.pop(int(sprung.name.partition("-")[2])).kill()
            assert clustered.result(timeout=300) == alone
            (survivor,) = workers
            assert not psutil.Process(survivor).children()
        finally:
            scheduler.kill()


def test_an_address_that_is_none_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot reach this Dask scheduler"):
        lab.sweep("ladder", seconds=0, out=tmp_path, scheduler="tcp://127.0.0.1:port")
