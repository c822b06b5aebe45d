"""The project as users get it. These tests borrow this Python's libraries and need no network."""

import ast
import json
import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib import metadata
from itertools import chain
from pathlib import Path

import pytest

from bootstrap import places, routes
from bootstrap.satisfied import is_met
from climber import Simulation, load_wall, shipped_walls
from climber.base.compiled.cache import cache_root, cached_keys, key_of
from climber.base.compiled.entry_points import ENTRY_POINTS
from climber.body.forearms import load_forearm
from climber.body.model import build_model
from samples import ROOT

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PROJECT = SETTINGS["project"]
ENV = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}


def output(*command, cwd):
    env = ENV | {"NUMBA_CACHE_DIR": str(cwd / "cache")}  # and not the user's own
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def as_wheel(source):
    output(sys.executable, "-m", "build", "--no-isolation", cwd=source)  # by way of the sdist
    (wheel,) = (source / "dist").glob("*.whl")
    return str(wheel)


def as_git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.com")
    output(*git, "init", cwd=source)
    output(*git, "add", ".", cwd=source)
    output(*git, "commit", "--no-gpg-sign", "--no-verify", "-m", "Test", cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_once_installed_it_tops_a_shipped_wall_outside_the_checkout(package, tmp_path):
    source, home = tmp_path / "source", tmp_path / "Kletterwände 壁"
    for folder in ("climber", "models", "walls"):
        shutil.copytree(ROOT / folder, source / folder)
    for name in ("pyproject.toml", "LICENSE", "README.md", ".gitignore"):
        if (ROOT / name).exists():
            shutil.copy(ROOT / name, source)

    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": str(home), "platbase": str(home)})
    Path(paths["purelib"], "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    python = shutil.which("python", path=paths["scripts"])
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed")
    output(python, "-m", "pip", "install", *offline, package(source), cwd=home)
    source.rename(tmp_path / "gone")

    # Machine code is named after its content, so the checkout's serves. All but one file of it.
    Simulation(load_wall("ladder")).close()
    cache = home / "cache" / cache_root().name
    cache.mkdir(parents=True)
    compiled_there = key_of(load_forearm.__wrapped__)
    sizes = build_model(1.75, 70).sizes
    for key in {each.key(sizes) for each in ENTRY_POINTS} - {compiled_there}:
        for path in cache_root().glob(f"*-{key}.*"):
            shutil.copy(path, cache)
    lent = cached_keys(cache)

    climber = shutil.which("climber", path=paths["scripts"])
    walls = json.loads(output(climber, "walls", "--json", cwd=home))["walls"]
    assert [wall["name"] for wall in walls] == shipped_walls()
    script = next(wall["script"] for wall in walls if wall["name"] == "ladder")
    assert Path(script).is_relative_to(home.resolve())
    result = json.loads(output(climber, "run", "ladder", "--script", script, "--json", cwd=home))
    assert result["outcome"] == "topped"
    assert cached_keys(cache).keys() - lent == {compiled_there}


def test_every_library_that_the_source_imports_is_a_declared_dependency():
    imported = set()
    for path in (ROOT / "climber").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module)
    libraries = {name.split(".")[0] for name in imported} - {"climber", *sys.stdlib_module_names}
    extras = [PROJECT["optional-dependencies"][name] for name in ("dask", "parquet", "video")]
    declared = {re.split("[<>]", each)[0] for each in chain(PROJECT["dependencies"], *extras)}
    names = {"PIL": "pillow", "dask": "distributed", "pybullet_data": "pybullet"}
    assert {names.get(name, name.replace("_", "-")) for name in libraries} == declared


@pytest.mark.parametrize(
    ("requirement", "met"),
    [
        ("pyglet>=2.1,<2.2", True),
        ("pyglet>=2.10", False),
        ("pyglet>=1,<2.1", False),
        (f"pyglet=={metadata.version('pyglet')}", True),
        ("pyglet==2.0.0", False),
        (f"pyglet>=2,!={metadata.version('pyglet')},<3", False),
        ("pyglet>=2,!=2.0.0,<3", True),
        ("not-installed>=1", False),
    ],
)
def test_the_set_up_sees_a_missing_or_wrong_library(requirement, met):
    assert is_met(requirement) == met


def test_every_requirement_has_both_bounds_in_a_form_that_the_set_up_can_check():
    tools = [*SETTINGS["build-system"]["requires"], routes.RATTLER, *routes.BUILD_TOOLS]
    for group in (PROJECT["dependencies"], *PROJECT["optional-dependencies"].values(), tools):
        for requirement in group:
            assert re.fullmatch(
                r"[\w-]+(>=[\d.]+(,!=[\d.]+)*,<[\d.]+|==\d+\.\d+\.\d+)", requirement
            )


def test_a_python_that_has_everything_is_used_as_it_is():
    assert output(sys.executable, "-m", "bootstrap", cwd=ROOT).strip() == sys.executable


def test_where_bytecode_is_forbidden_it_is_kept_apart_and_not_compiled_at_every_start(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.delenv("PYTHONPYCACHEPREFIX", raising=False)
    monkeypatch.setattr(places, "HOME", tmp_path / "home")
    (tmp_path / "library.py").touch()
    env = places.variables(Path(sys.executable))
    subprocess.run(
        [sys.executable, "-S", "-c", "import library"], cwd=tmp_path, env=env, check=True
    )
    (kept,) = tmp_path.rglob("library*.pyc")
    assert kept.is_relative_to(tmp_path / "home")
