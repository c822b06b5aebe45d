import json
import os
import re

import numpy as np
import pytest
from platformdirs import user_cache_dir

from climber import load_script, load_wall
from climber.wall.catalog import script_beside
from climber.wall.rock.formats.mesh_files import read_mesh
from climber.wall.rock.generator import Crag, generate

SCANNED = """
[[meshes]]
id = "scan"
file = "{}"
stand = false

[route]
finish_height = 4
start = {{ {} }}
"""


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """An empty cache of meshes for the commands, with the kernels left where they are."""
    monkeypatch.setenv(
        "NUMBA_CACHE_DIR", os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("climber", False)
    )
    for name in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):  # as platformdirs reads them
        monkeypatch.setenv(name, str(tmp_path / "cache"))


def test_rock_writes_the_crag_that_its_options_describe(climber, tmp_path):
    options = "--seed 7 --size 3 2 4 --overhang -10 --ledges 2 --triangles 20000"
    done = climber("rock", "--out", "a.ply", *options.split(), "--json")
    written, made = read_mesh(tmp_path / "a.ply"), generate(Crag(7, (3, 2, 4), -10, 2), 20_000)
    assert (json.loads(done.stdout)["triangles"], done.stderr) == (len(made.faces), "")
    assert np.allclose(written.vertices, made.vertices, atol=1e-6)


def test_listing_the_walls_makes_no_rock(python):
    heavy = "{'trimesh', 'scipy', 'numba', 'fast_simplification'}"
    listing = "import sys; from climber.cli.main import main; main(['walls'])"
    done = python("-c", f"{listing}; sys.exit(len({heavy} & set(sys.modules)))")
    assert (done.returncode, done.stderr) == (0, "")
    assert "prow" in done.stdout


def test_a_broken_mesh_exits_2_with_one_line(climber, tmp_path):
    (tmp_path / "a.glb").write_bytes(b"glTF\2\0\0\0cut")
    (tmp_path / "w.toml").write_text(SCANNED.format("a.glb", "left_hand = [0, 0, 2]"), "utf-8")
    done = climber("run", "w.toml", "--json")
    assert (done.returncode, done.stdout) == (2, "")
    (message,) = done.stderr.splitlines()
    assert "w.toml, line 4: mesh 'scan': file: a.glb: not a valid GLB file" in message


def test_a_trace_never_overwrites_the_scan(climber, tmp_path):
    (tmp_path / "a.obj").write_text("v -2 0 0\nv 2 0 0\nv 0 0 5\nf 1 2 3\n")
    (tmp_path / "w.toml").write_text(SCANNED.format("a.obj", "left_hand = [0, 0, 2]"), "utf-8")
    assert "one of this command's inputs" in climber("run", "w.toml", "--trace", "a.obj").stderr


@pytest.mark.parametrize("name", ["crag", "prow"])
def test_each_crag_is_topped_with_no_marked_hold(name, climber):
    wall = load_wall(name)
    script = script_beside(wall)
    result = json.loads(climber("run", name, "--script", script, "--json").stdout)
    assert not wall.holds
    assert not any(any(command.push) for command in load_script(script, wall).all_commands())
    assert result["outcome"] == "topped"
    assert result["height_gained"] > 1.5
    assert "slip" not in {event["kind"] for event in result["events"]}


def test_a_million_triangles_load_with_a_bar_once_and_can_be_climbed(own_cache, climber, tmp_path):
    crag = load_wall("crag")
    shape = "--seed 1 --overhang -5 --ledges 4.5 --triangles 1010000"
    made = climber("rock", "--out", "big.ply", *shape.split(), "--json")
    assert json.loads(made.stdout)["triangles"] >= 1_000_000
    start = ", ".join(f"{limb} = {list(point)}" for limb, point in crag.route.start.items())
    (tmp_path / "w.toml").write_text(SCANNED.format("big.ply", start), "utf-8")

    first = climber("run", "w.toml", "--script", script_beside(crag), "--seconds", "5", "--json")
    shares = [int(share) for share in re.findall(r"big.ply \[#* *\] +(\d+)%", first.stderr)]
    result = json.loads(first.stdout)
    assert (shares[0], shares[-1], sorted(set(shares))) == (0, 100, shares)
    assert result["outcome"] == "unfinished"
    assert result["height_gained"] > 0.2
    assert result["wall_seconds"] < result["seconds"]
    assert climber("run", "w.toml", "--seconds", "0").stderr == ""
