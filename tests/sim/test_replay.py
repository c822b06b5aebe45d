"""Recording, reading back and simulating again."""

import dataclasses
import gzip
import json
import shutil
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from monkey import random_commands

from climber import Command, Frame, InputError, Settings, Simulation, load_wall
from climber.sim.replay import container
from climber.sim.replay.json_values import plain_command, read_command
from climber.sim.replay.reader import load_replay, parse_replay
from climber.sim.replay.recorder import BLOCK_TICKS, Recorder
from climber.sim.replay.rerun import rerun, verify
from samples import ROOT

STORED = ROOT / "tests" / "fixtures" / "replay-v1.replay"


def play(simulation, recorder, commands):
    frames = []
    for command in commands:
        frames.append(simulation.step(command))
        recorder.add(command)
    return frames


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """Three takes: settings that change on the way, a restart, and another wall and body."""
    path = tmp_path_factory.mktemp("replay") / "session.replay"
    with Recorder(path) as recorder:
        with Simulation(load_wall("ladder")) as simulation:
            recorder.start(simulation)
            frames = [simulation.frame]
            frames += play(simulation, recorder, [Command(reach={"left_hand": "l7"}), *[None] * 19])
            simulation.settings = simulation.settings.override({"drive.budget": 3})
            frames += play(simulation, recorder, [Command(shift=(0.1, 0.2, 0.0)), *[None] * 19])
            simulation.reset()
            recorder.start(simulation)
            play(simulation, recorder, islice(random_commands(simulation, 3), 60))
        short = Settings().override({"body.profile": "advanced_female", "seed": 9})
        with Simulation(load_wall("gale"), short) as simulation:
            recorder.start(simulation)
            play(simulation, recorder, [None] * 20)
    return path.read_bytes(), frames


def lines_of(data):
    return [json.loads(line) for line in gzip.decompress(data).splitlines()]


def packed(lines):
    return b"".join(map(container.pack, lines))


def blocks_of(lines):
    return [line for line in lines if line["kind"] == "ticks"]


def test_a_session_comes_back_as_its_takes_and_verifies(session):
    replay = parse_replay(session[0])
    assert not replay.warning
    assert [(take.wall.name, len(take.frames)) for take in replay.takes] == [
        ("Ladder", 41),
        ("Ladder", 61),
        ("Gale", 21),
    ]
    first, second, third = replay.takes
    assert [first.settings(tick).drive.budget for tick in (0, 20, 21, 40)] == [24, 24, 3, 3]
    assert second.settings().drive.budget == 3
    assert third.settings() == Settings().override({"body.profile": "advanced_female", "seed": 9})
    assert third.wall == load_wall("gale")
    assert verify(replay) is None


def test_every_field_of_every_frame_is_kept(session):
    data, frames = session
    for stored, frame in zip(parse_replay(data).takes[0].frames, frames, strict=True):
        for field in dataclasses.fields(Frame):
            kept, real = getattr(stored, field.name), getattr(frame, field.name)
            if isinstance(real, np.ndarray):
                assert np.array_equal(kept, real.astype(np.float32)), field.name
            else:
                np.testing.assert_equal(kept, real, field.name)


FLOATS = st.floats(-1e5, 1e5)
POINTS = st.tuples(FLOATS, FLOATS, FLOATS)


@given(
    POINTS,
    st.dictionaries(st.text(max_size=3), POINTS | st.text(max_size=3)),
    FLOATS,
    st.booleans(),
)
def test_a_command_comes_back_with_every_bit_and_in_its_order(point, reach, number, on):
    command = Command(shift=point, reach=reach, move=(number, -0.0), jump=on, limp=on, grab=("a",))
    command = dataclasses.replace(command, twist=number if on else "free")
    assert repr(read_command(json.loads(json.dumps(plain_command(command))))) == repr(command)


def test_verifying_names_the_first_tick_that_differs(session):
    lines = lines_of(session[0])
    second_take = blocks_of(lines[[line["kind"] for line in lines].index("restart") :])
    second_take[2]["commands"][4]["push"] = [1e-9, 0, 0]
    difference = verify(parse_replay(packed(lines)))
    assert (difference.take, difference.tick) == (2, BLOCK_TICKS + 5)


def test_other_settings_outlast_the_recorded_changes_and_keep_the_commands(session, tmp_path):
    replay = parse_replay(session[0])
    with Recorder(tmp_path / "weak") as recorder:
        rerun(replay, lambda each: each.override({"drive.budget": 0.1}), recorder)
    weak, first = load_replay(tmp_path / "weak").takes, replay.takes[0]
    assert [step.command for step in weak[0].steps()] == [step.command for step in first.steps()]
    assert max(frame.budget.max() for frame in weak[0].frames) < 0.2
    assert weak[0].frames[-1].com[2] < first.frames[-1].com[2] - 0.05
    assert weak[2].settings().body == replay.takes[2].settings().body


def test_rock_travels_inside_the_replay(tmp_path):
    folder = tmp_path / "scan"
    folder.mkdir()
    corners = [(x, y, z) for x in (-1, 1) for y in (0, 1) for z in (0, 3)]
    quads = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]
    obj = [*("v {} {} {}".format(*corner) for corner in corners), *(f"f {quad}" for quad in quads)]
    (folder / "box.obj").write_text("\n".join(obj), "utf-8")
    (folder / "box.toml").write_text(
        '[[meshes]]\nid = "box"\nfile = "box.obj"\nheading = 3\n[route]\nfinish_height = 2.9\n'
        "start = { left_hand = [-0.2, -0.5, 3.0], right_hand = [0.2, -0.48, 3.0] }\n"
    )
    wall = load_wall(folder / "box.toml")
    with Simulation(wall) as simulation, Recorder(tmp_path / "r") as recorder:
        recorder.start(simulation)
        play(simulation, recorder, [None] * 10)
    shutil.rmtree(folder)
    replay = load_replay(tmp_path / "r")
    assert replay.takes[0].wall == wall
    assert verify(replay) is None


def test_a_file_cut_anywhere_plays_up_to_the_cut_with_a_warning(session):
    data, whole = session[0], parse_replay(session[0])
    lengths = []
    for size in [*range(len(data) // 10, len(data), len(data) // 10), len(data) - 1]:
        replay = parse_replay(data[:size], "cut")
        last, take = replay.takes[-1].frames[-1], len(replay.takes)
        assert replay.warning.startswith(f"cut: cut off after tick {last.tick} ")
        assert np.array_equal(last.com, whole.takes[take - 1].frames[last.tick].com)
        lengths.append(sum(len(each.frames) for each in replay.takes))
    assert lengths == sorted(lengths)
    assert len(set(lengths)) > 5
    assert lengths[-1] == 41 + 61 + 21
    assert verify(parse_replay(data[: len(data) // 4])) is None


def test_a_flipped_bit_ends_the_replay_there(session):
    data = bytearray(session[0])
    data[len(data) // 2] ^= 4
    replay = parse_replay(bytes(data))
    assert "damaged (a record fails its checksum)" in replay.warning
    assert len(replay.takes) == 2


JUNK = st.sampled_from([None, True, -1, 1e308, "", "x", [], [[]], [1, "a"], {}, {"shape": [-1]}])


@settings(max_examples=150)
@given(st.randoms(use_true_random=True), JUNK)
def test_any_wrong_value_in_a_record_is_a_warning_or_a_clear_refusal(session, random, junk):
    lines = lines_of(session[0][: list(islice(container.records(session[0]), 6))[-1].start])
    parent = lines
    while True:
        key = random.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        child = parent[key]
        if not child or not isinstance(child, dict | list) or random.random() < 0.1:
            break
        parent = child
    parent[key] = junk
    try:
        take = parse_replay(packed(lines)).takes[0]
        assert [frame.tick for frame in take.frames] == list(range(len(take.frames)))
        assert len(list(take.steps())) == len(take.frames)
    except InputError:
        pass


def test_what_a_later_version_adds_is_shown_but_not_simulated(session):
    lines = lines_of(session[0])
    lines.insert(2, {"kind": "commentary"})
    for block in blocks_of(lines):
        block["poses"]["mood"] = ["calm"] * len(block["hashes"])
    assert verify(parse_replay(packed(lines[:7]))) is None
    blocks_of(lines)[1]["commands"][0]["whistle"] = True
    with pytest.raises(InputError, match="'whistle', which needs a newer Climber"):
        verify(parse_replay(packed(lines)))
    lines[3]["settings"]["drive.law"] = "someone_elses"
    replay = parse_replay(packed(lines))
    assert not replay.warning
    assert np.allclose(replay.takes[0].frames[-1].com, session[1][-1].com)
    with pytest.raises(InputError, match=r"take 1, tick 0: .*unknown law 'someone_elses'"):
        verify(replay)


def test_the_stored_first_version_still_opens():
    """Never write this file again. If it fails for a new field of Frame, give that a default."""
    replay = load_replay(STORED)
    assert not replay.warning
    climb, course = replay.takes
    assert climb.frames[0].holds[0] == "l6"
    assert climb.frames[-1].holds[0] == "l7"
    assert next(islice(climb.steps(), 1, None)).command == Command(reach={"left_hand": "l7"})
    assert len(course.wall.rocks) == len(course.wall.sentries) == 1
    assert {frame.state for frame in course.frames} == {"ground", "jump"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a replay"),
        (b'{"t": 1, "limp": true}\n', "not a replay"),
        (gzip.compress(b"[" * 100_000), "not a replay"),
        (
            container.pack({"kind": "climber replay", "format": 2}),
            "version 2 needs a newer Climber",
        ),
        (container.pack({"kind": "climber replay", "format": 1}), "cut off before its first pose"),
        (
            container.pack({"kind": "climber replay", "format": 1})
            + gzip.compress(bytes(40_000_000)),
            "over the limit of 32 MB",
        ),
    ],
    ids=["empty", "script", "deep", "newer", "bare", "bomb"],
)
def test_a_file_with_nothing_to_play_is_refused(data, message, tmp_path):
    (tmp_path / "f").write_bytes(data)
    with pytest.raises(InputError, match=message):
        load_replay(tmp_path / "f")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "f").open("wb") as file:
        file.truncate(container.MAX_BYTES + 1)
    with pytest.raises(InputError, match="the limit for a replay is 500 MB"):
        load_replay(tmp_path / "f")


def test_a_recorder_refuses_what_it_could_not_play_back(tmp_path):
    wall, path = load_wall("ladder"), tmp_path / "r"
    path.write_text("older")
    refusal = pytest.raises(InputError, match="as it was read from a file")
    with Simulation(dataclasses.replace(wall, description="New")) as changed, refusal:
        Recorder(path).start(changed)
    assert path.read_text("utf-8") == "older"
    with Simulation(wall) as simulation, Recorder(path) as recorder:
        recorder.start(simulation)
        simulation.step()
        simulation.step()
        with pytest.raises(InputError, match="add after every step"):
            recorder.add()
        with pytest.raises(InputError, match="must start at tick 0"):
            recorder.start(simulation)


def test_a_full_replay_ends_whole_and_the_run_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr("climber.sim.replay.recorder.MAX_BYTES", 25_000)
    with Simulation(load_wall("ladder")) as simulation, Recorder(tmp_path / "r") as recorder:
        recorder.start(simulation)
        with pytest.warns(UserWarning, match="recording stops at the limit"):
            play(simulation, recorder, [Command(shift=(0.0, 0.002, 0.0))] * 60)
    replay = load_replay(tmp_path / "r")
    assert not replay.warning
    assert 1 < len(replay.takes[0].frames) < 60
