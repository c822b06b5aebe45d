"""Climbing on the mountain. Its whole script is played in tests/levels."""

import numpy as np
import pytest
from scenes import play

from climber import Command, Recorder, Simulation, load_replay, load_wall
from climber.app.hud.rope_status import status_rows
from climber.base.terms import LIMBS
from climber.sim.replay.poses import state_hash
from climber.solver import solve
from climber.wall.catalog import from_belay


@pytest.fixture(scope="module")
def wall():
    return from_belay(load_wall("mountain"), 2, chalk=3)


def walk_to_the_left_line(sim):
    play(sim, 0.1)
    sim.step(Command(look=(90, 0), move=(0, 0.6)))
    while sim.frame.com[0] > -2.8:
        sim.step()
    play(sim, 0.3, look=(0, 0), move=(0, 0.3))
    return play(sim, 0.4, move=(0, 0))


def pull_on(sim):
    walk_to_the_left_line(sim)
    return play(sim, 2.5, pull_on=True)


def test_standing_on_a_ledge_takes_its_belay(wall):
    frame = play(Simulation(wall), 2 / 60)[-1]
    assert [(event.kind, event.hold) for event in frame.events] == [("belay", "belay 1")]
    assert (frame.rope.clipped, frame.rope.gear, frame.chalk_dips) == (("belay 1",), 5, 3)


def test_the_climber_pulls_on_to_bare_rock_and_can_let_go_to_stand_again(wall):
    sim = Simulation(wall)
    assert pull_on(sim)[-1].hold_kinds[:2] == ("rock", "rock")
    last = play(sim, 3, release=LIMBS[:2])[-1]
    assert (last.state, last.outcome) == ("ground", "unfinished")


def test_a_step_off_the_ledge_is_caught_by_the_belay(wall):
    sim = Simulation(wall)
    play(sim, 0.1)
    sim.step(Command(look=(180, 0), move=(0, 1)))
    while sim.frame.state == "ground":
        sim.step()
    last = play(sim, 4, move=(0, 0))[-1]
    assert (last.rope.hanging, last.outcome) == (True, "unfinished")


def test_the_wind_grows_with_height(wall):
    low, high = (Simulation(from_belay(wall, pitch, 1)).step().wind for pitch in (1, 8))
    assert np.linalg.norm(high) > 4 * np.linalg.norm(low)


def test_a_run_is_the_same_whichever_tiles_were_loaded_before(wall):
    sim = Simulation(wall)
    first = pull_on(sim)[-1]
    play(sim, 1, release=LIMBS)
    sim.reset()
    assert state_hash(pull_on(sim)[-1]) == state_hash(first)


def test_its_replay_holds_no_mesh_and_opens_with_the_rock(wall, tmp_path):
    sim = Simulation(wall)
    with Recorder(path := tmp_path / "ledge.replay") as recorder:
        recorder.start(sim)
        sim.step(command := Command(move=(0, 1)))
        recorder.add(command)
    assert path.stat().st_size < 20_000
    assert load_replay(path).takes[0].wall == wall


def test_the_solver_gives_a_hint_on_it(wall):
    sim = Simulation(wall)
    start = pull_on(sim)[-1]
    hint = solve(wall, seconds=100, start=sim.snapshot(), first_move=True)
    assert hint.moves[-1].limb in LIMBS[:2]
    assert hint.moves[-1].point[2] > start.tips[:2, 2].min()


def test_the_hud_warns_of_a_fall_to_the_ledge_once_the_climber_has_left_it(wall):
    sim = Simulation(wall)
    assert status_rows(play(sim, 0.1)[-1], wall)[0].value == "on belay"
    assert status_rows(pull_on(sim)[-1], wall)[1].value == "to the ledge"
