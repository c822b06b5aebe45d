"""A small replay cannot take much time or memory, and a real one is never too large."""

import pytest
from expanding import HARMLESS, SPAWN, TOO_LARGE, filled, holds, record_up_to

from climber import InputError, load_wall
from climber.render.export.thumbnail_limits import is_quick_to_draw
from climber.sim.replay import size_limits
from climber.sim.replay.reader import load_replay, parse_replay
from climber.wall.format.reader import parse_wall

SHARE = 20  # files and budgets are this many times smaller than the real ones, to be quick
SIZE = 1_000_000 // SHARE


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(size_limits, "WORK", size_limits.WORK / SHARE)
    monkeypatch.setattr(size_limits, "MEMORY", size_limits.MEMORY / SHARE)


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_replay_that_expands_is_refused(name, small_budget):
    size = 500_000 if name == "a wall of tables" else SIZE  # which packs no smaller
    with pytest.raises(InputError, match=r"^mine: too large: "):
        parse_replay(filled(TOO_LARGE[name](), size), "mine")


@pytest.mark.parametrize("name", ["deep lists", "a huge integer", "a huge shape", "an endless key"])
def test_a_replay_plays_up_to_a_record_that_cannot_be_parsed(name):
    replay = parse_replay(filled(HARMLESS[name](), SIZE))
    assert "damaged" in replay.warning
    assert len(replay.takes[0].frames) == 1


def test_rock_that_a_replays_wall_would_generate_is_not_made():
    replay = parse_replay(filled(HARMLESS["generated rock"](), 10_000))
    assert "generate" in replay.takes[-1].wall.text
    assert not replay.takes[-1].wall.rocks


@pytest.mark.parametrize("ticks", [0, 100_000], ids=["restarts", "standing still"])
def test_the_recordings_that_pack_best_open_whole(ticks, tmp_path, small_budget):
    blocks = (f"[[blocks]]\ncentre = [{i}, 0, 0.5]\nsize = [1, 1, 1]\n" for i in range(150))
    path = tmp_path / "dense.replay"
    frames = record_up_to(0.9 * SIZE, path, parse_wall(SPAWN + "".join(blocks)), ticks)
    replay = load_replay(path)
    assert not replay.warning
    assert sum(len(take.frames) for take in replay.takes) == frames
    last = replay.takes[-1].frames[-1]
    assert replay.takes[-1].ending == (last.outcome, last.seen, last.tick, last.t, last.energy)
    assert last.panel_rotations.shape == (150, 3, 3)


def test_a_friends_wall_is_pictured_only_if_that_is_quick():
    assert is_quick_to_draw(load_wall("crag"))
    assert is_quick_to_draw(load_wall("spire"))
    assert not is_quick_to_draw(parse_wall(holds(1000)))
    assert not is_quick_to_draw(parse_replay(filled(HARMLESS["overdrawn rock"]())).takes[-1].wall)
