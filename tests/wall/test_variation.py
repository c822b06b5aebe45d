"""The wall settings: a wall that is tipped, or has other hold sizes or friction."""

import math

import numpy as np
import pytest

from climber import Command, InputError, Settings, Simulation, load_wall, run
from climber.sim.replay.reader import load_replay
from climber.sim.replay.recorder import Recorder
from climber.sim.replay.rerun import rerun, verify
from climber.sim.scripts.playback import play
from climber.sim.scripts.reader import parse_script
from climber.wall.contact_site import on_hold
from samples import HOME_WALL


def settings_of(**changes):
    return Settings().override({f"wall.{name}": value for name, value in changes.items()})


@pytest.mark.parametrize("name", ["ladder", "corner", "machine", "lead", HOME_WALL])
@pytest.mark.parametrize("degrees", [25, -10])
def test_everything_on_a_tipped_wall_moves_as_one_body(name, degrees):
    wall = load_wall(name)
    tipped = settings_of(overhang=degrees).vary(wall)
    rotation, shift = tipped.tilt
    assert math.degrees(math.acos((np.trace(rotation) - 1) / 2)) == pytest.approx(abs(degrees))

    def points(wall):
        corners = [face.point(*at) for face in wall.faces for at in face.corners]
        return np.array([*wall.grip_points, *corners, *(bolt.point for bolt in wall.bolts)])

    assert points(tipped) == pytest.approx(points(wall) @ rotation.T + shift, abs=1e-9)
    for old, new in zip(wall.holds.values(), tipped.holds.values(), strict=True):
        normals = [on_hold(hold).bearings[0].normal for hold in (old, new)]
        assert normals[1] == pytest.approx(rotation @ normals[0], abs=1e-9)
    for place in wall.route.start.values():
        if isinstance(place, str):
            assert tipped.holds[place].grip_point[2] >= wall.holds[place].grip_point[2] - 1e-9


def test_a_variation_replaces_the_last_and_never_adds_to_it():
    wall = load_wall("overhang")
    twice = settings_of(overhang=10).vary(settings_of(overhang=30, friction=2).vary(wall))
    assert twice.panels[0].overhang == pytest.approx(wall.panels[0].overhang + 10)
    assert twice.panels[0].friction == wall.panels[0].friction
    assert twice.as_filed is wall


def test_a_changed_wall_stays_so_under_settings_that_change_none():
    with Simulation(settings_of(overhang=40).vary(load_wall("ladder"))) as simulation:
        simulation.settings = Settings().override({"drive.budget": 5})
        assert simulation.wall.panels[0].overhang == pytest.approx(40)
        assert simulation.settings.wall.overhang == 40


@pytest.mark.parametrize(("recorded", "again"), [(0, 30), (30, 0), (30, 10)])
def test_a_replays_points_follow_a_wall_that_is_tipped_otherwise(tmp_path, recorded, again):
    wall = load_wall("ladder")
    script = parse_script('{"t": 0, "reach": "left_hand", "at": [-0.25, -0.045, 2.1]}', wall)
    with Simulation(wall, settings_of(overhang=recorded)) as sim, Recorder(tmp_path / "a") as first:
        for command, frame in play(sim, script, 1.5):
            first.add(command) if frame.tick else first.start(sim)
    with Recorder(tmp_path / "b") as second:
        rerun(load_replay(first.path), lambda _: settings_of(overhang=again), second)
    (take,) = load_replay(second.path).takes
    assert take.wall.panels[0].overhang == pytest.approx(again)
    assert take.frames[-1].holds[0] == "l7"


def test_a_smaller_or_slicker_sloper_holds_less():
    wall = load_wall("slopers")
    name = next(name for name, hold in wall.holds.items() if hold.kind == "sloper")

    def capacity(**changes):
        settings = settings_of(**changes)
        site = on_hold(settings.vary(wall).holds[name])
        return settings.grips.on(0, site).capacity(np.array([0.0, -0.2, -0.98]))

    assert max(capacity(hold_size=0.1), capacity(friction=0.2)) < 0.7 * capacity()


def test_a_scripts_points_and_a_replay_follow_the_tipped_wall(tmp_path):
    wall = load_wall("ladder")
    script = parse_script('{"t": 0, "reach": "left_hand", "at": [-0.25, -0.045, 2.1]}', wall)
    with Simulation(wall, settings_of(overhang=40)) as simulation:
        *_, last = run(simulation, script, 1.5)
        assert last.holds[0] == "l7"
        simulation.reset()
        with Recorder(tmp_path / "a") as recorder:
            recorder.start(simulation)
            simulation.step(command := Command(shift=(0, 0.1, 0)))
            recorder.add(command)
        with pytest.raises(InputError, match="needs a new Simulation"):
            simulation.settings = settings_of(overhang=10)
    replay = load_replay(tmp_path / "a")
    assert replay.takes[0].wall.panels[0].overhang == pytest.approx(40)
    assert verify(replay) is None


def test_rock_is_tipped_with_its_start_and_its_finish():
    wall = load_wall("crag")
    with Simulation(wall, settings_of(overhang=-10)) as simulation:
        *_, last = run(simulation, seconds=0.3)
        assert all(last.holds)
        assert simulation.wall.route.finish_height != wall.route.finish_height


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("gaps", {"overhang": 5}, "starts on holds"),
        ("crag", {"hold_size": 2}, "needs marked holds"),
        ("mountain", {"friction": 2}, "cannot change a mountain"),
    ],
)
def test_a_change_that_cannot_apply_is_refused(name, changes, words):
    with pytest.raises(InputError, match=words):
        settings_of(**changes).vary(load_wall(name))
