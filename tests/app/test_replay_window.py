"""A game played in the real window, verified elsewhere, and watched in the real replay window."""

import json
import subprocess
import sys

import numpy as np
import pytest
from app.desktop import LEFT, Seat

from climber.sim.replay.reader import load_replay


@pytest.fixture(scope="module")
def played(display, tmp_path_factory):
    """A move with the foot assist on, a change of budget, a restart and another wall."""
    path = tmp_path_factory.mktemp("played") / "game.replay"
    with Seat(display, "ladder", path.parent, path) as seat:
        seat.resize(480, 360)
        seat.click(LEFT, "l7")
        with seat.holding("w"):
            seat.until(lambda state: state.holds[0] == "l7" and state.holds[2:] != ["l1", "r1"])
        seat.press("1")
        seat.after_ticks(10)
        seat.press("r")
        seat.after_ticks(10)
        seat.press("n")
        seat.until(lambda state: not state.loading)
        seat.after_ticks(20)
        seat.xdotool("key", "ctrl+q")
        assert seat.process.wait(60) == 0
    return path, seat.env


def test_a_played_game_verifies_bit_for_bit_in_a_fresh_process(played):
    path, env = played
    command = [sys.executable, "-m", "climber", "replay", path, "--verify", "--json"]
    result = json.loads(subprocess.run(command, env=env, capture_output=True, check=True).stdout)
    assert (result["verified"], result["warning"]) == (True, None)
    assert [take["wall"] for take in result["takes"]] == ["Ladder", "Ladder", "Slab"]
    first = load_replay(path).takes[0]
    assert (first.settings(0).drive.budget, first.settings(-1).drive.budget) == (24, 20)
    assert any(step.command.assist for step in first.steps())
    assert any(event.kind == "grab" and "foot" in event.limb for _, event in first.events)


def test_a_cut_off_replay_is_scrubbed_stepped_and_slowed_and_plays_to_the_cut(display, played):
    cut = played[0].with_name("cut.replay")
    cut.write_bytes(played[0].read_bytes()[:-100])
    takes = load_replay(cut).takes
    with Seat(display, cut, cut.parent, program="watched_replay.py") as seat:
        seat.resize(640, 480)
        state = seat.press("End")
        while state.take:
            state = seat.press("n")
        (left, right), last = state.bar, state.last_tick
        assert not state.playing

        seat.point(left, 455)
        seat.xdotool("mousedown", LEFT)
        seat.point((left + right) / 2, 300)
        seat.xdotool("mouseup", LEFT)
        middle = seat.state().tick
        assert middle == pytest.approx(last / 2, abs=0.01 * last + 1)
        state = seat.press("Right", "Right", "Left", "o")
        assert state.tick == middle + 1
        assert state.com == takes[0].frames[middle + 1].com.tolist()
        assert any(tag.endswith(" N") for tag in state.tags)

        before = seat.picture()
        assert seat.press("Home", "Down", "Down").speed == 0.25
        assert (np.abs(seat.picture() - before).sum(2) > 60).mean() > 0.01
        seat.press("space")
        seat.until(lambda state: state.tick % 1)  # between two ticks

        seat.press("Up", "Up", "Up", "Up", "Up")
        state = seat.until(lambda state: not state.playing)
        assert (state.wall, state.tick) == ("Slab", len(takes[-1].frames) - 1)
        assert "cut off after tick" in state.notes[0]
        seat.xdotool("key", "Escape")
        assert seat.process.wait(60) == 0
