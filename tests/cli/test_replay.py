"""climber replay with no window, each command in a process of its own."""

import argparse
import gzip
import json
import re
import sys
import time
from pathlib import Path

import av
import numpy as np
import pytest
from experiments import no_display
from PIL import Image

from climber import InputError
from climber.cli.commands import replay
from climber.levels import joules
from climber.render.export.video import check_encoder
from climber.sim.replay.container import pack
from climber.sim.replay.reader import load_replay
from samples import ROOT

STORED = ROOT / "tests" / "fixtures" / "replay-v1.replay"
SCRIPT = ROOT / "walls" / "ladder.jsonl"


def test_a_scripted_run_verifies_and_under_other_settings_goes_otherwise(climber, tmp_path):
    ran = climber("run", "ladder", "--script", SCRIPT, "--seconds", 1.2, "--record", "a", "--json")
    ran = json.loads(ran.stdout)
    done = climber("replay", "a", "--verify", "--json")
    checked = json.loads(done.stdout)
    assert (done.returncode, checked["verified"], checked["ticks"]) == (0, True, 72)
    assert checked["takes"][0]["energy"] == ran["energy"]

    done = climber("replay", "a", "--set", "body.mass=90", "--record", "b")
    assert "as recorded: unfinished" in done.stdout
    heavy = load_replay(tmp_path / "b").takes[0]
    assert heavy.settings().body.mass == 90
    assert heavy.frames[-1].energy.potential > 1.2 * ran["energy"]["potential"]

    lines = [
        json.loads(line) for line in gzip.decompress((tmp_path / "a").read_bytes()).splitlines()
    ]
    lines[0]["made_with"]["pybullet"] = "1.0"
    lines[5]["commands"][0]["push"] = [20, 0, 0]
    (tmp_path / "c").write_bytes(b"".join(map(pack, lines)))
    done = climber("replay", "c", "--verify")
    assert done.returncode == 1
    assert "first at tick 16 (0.27 s) of take 1" in done.stdout
    assert "recorded with pybullet 1.0" in done.stdout


def test_the_list_of_takes_gives_the_joules_that_a_medal_goes_by(climber, tmp_path):
    script = ROOT / "walls" / "gaps.jsonl"
    climber("run", "gaps", "--script", script, "--seconds", 2, "--record", "a")
    score = joules(load_replay(tmp_path / "a").takes[0].frames[-1])
    assert score > 100
    listed = climber("replay", "a", "--verify").stdout
    assert f"with {score:,.0f} J of work and 0 J spent by the keyjoints" in listed


def test_without_its_library_an_mp4_says_how_to_install_it_for_this_python(monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    monkeypatch.setattr(sys, "executable", "/my game/python")
    with pytest.raises(InputError) as refusal:
        check_encoder(Path("a.mp4"))
    python = '"/my game/python"' if sys.platform == "win32" else "'/my game/python'"
    assert str(refusal.value).endswith(f'run: {python} -m pip install ".[video]"')


@no_display
def test_a_run_that_is_killed_leaves_a_replay_that_plays_with_a_warning(climber, start, tmp_path):
    path = tmp_path / "killed.replay"
    with start("-m", "climber", "run", "ladder", "--seconds", 3600, "--record", path) as process:
        while process.poll() is None and not (path.exists() and path.stat().st_size > 20_000):
            time.sleep(0.05)
        process.kill()
    done = climber("replay", path)
    assert done.returncode == 0
    assert re.match(r"Take 1  Ladder, [\d.]+ s: unfinished", done.stdout)
    assert "cut off after tick" in done.stderr
    assert "No display" in done.stderr


def test_a_stored_replay_is_exported_from_its_poses_at_the_speed_asked(climber, tmp_path):
    stretch = ("--take", 1, "--from", 0.2, "--to", 0.3)
    assert climber("replay", STORED, *stretch, "--speed", 0.5, "--out", "a.mp4").returncode == 0
    with av.open(tmp_path / "a.mp4") as video:
        pictures = [picture.to_ndarray(format="gray") for picture in video.decode(video=0)]
        assert video.streams.video[0].average_rate == 30
    assert len(pictures) == 0.1 / 0.5 * 30 + 1
    assert (np.abs(pictures[0] - pictures[-1].astype(int)) > 40).sum() > 1000

    assert climber("replay", STORED, "--take", 2, "--speed", 2, "--out", "a.gif").returncode == 0
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 30 / 2 // 4 + 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--take", "3"), "--take: must be from 1 to 2"),
        (("--from", "9"), "--from: 9 s is after the end"),
        (("--speed", "nan"), "--speed: must be a finite number"),
        (("--out", "a.avi"), "must end in .gif, .mp4 or .png"),
        (("--verify", "--set", "seed=1"), "--verify keeps the recorded settings"),
        (("--record", STORED), "one of this command's inputs"),
    ],
)
def test_a_bad_option_is_refused_before_any_work(arguments, message):
    parser = argparse.ArgumentParser()
    parser.set_defaults(command="replay")
    replay.add_arguments(parser)
    with pytest.raises(InputError, match=message):
        replay.execute(parser.parse_args(map(str, (STORED, *arguments))))


def test_two_outputs_cannot_share_a_name(climber):
    done = climber("run", "ladder", "--trace", "a", "--record", "./a")
    assert done.returncode == 2
    assert "--trace and --record must name different files" in done.stderr
