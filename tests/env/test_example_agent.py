"""The example agent, shortened. Whether it learns takes minutes, and docs/learning.md has that."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec

import pytest

from climber.sim.replay.reader import load_replay
from samples import ROOT


def test_it_trains_saves_and_is_measured_against_random_actions(tmp_path):
    if not find_spec("stable_baselines3"):
        reason = "the example agent needs the extra: pip install '.[learn]'"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    flags = "--steps 8 --episodes 2 --seconds 0.3 --no-parallel --record a.replay --save a.zip"
    done = subprocess.run(
        [sys.executable, ROOT / "examples" / "train_agent.py", *flags.split()],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    assert "8 steps" in done.stdout
    assert re.findall(r"^(\w+) +return +-?\d\.\d\d", done.stdout, re.M) == ["random", "trained"]
    assert (tmp_path / "a.zip").stat().st_size > 10_000
    assert len(load_replay(tmp_path / "a.replay").takes) == 2
