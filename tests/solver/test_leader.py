import pytest

from climber import Command, Settings, Simulation, load_wall, run
from climber.sim.replay.poses import state_hash
from climber.solver.mountain import MOST_PROOFS, Ascent, StoppedError
from climber.solver.scripts.conversion import lines_of
from climber.solver.scripts.leader import Leader
from climber.solver.scripts.writer import script_of
from climber.solver.search.session import SearchSession
from climber.wall.catalog import script_beside


def test_after_going_back_the_run_is_still_the_one_that_its_script_plays():
    wall = load_wall("crag")
    lines = lines_of(script_beside(wall).read_text("utf-8"))
    leader = Leader(Simulation(wall))
    leader.follow(lines[: len(lines) // 2])
    mark = leader.mark()
    leader.script.add(release="left_hand")
    leader.wait(60)
    leader.go_back(mark)
    leader.wait(120)
    *_, played = run(Simulation(wall), script_of(leader.script.lines, wall), leader.frame.t)
    assert mark.tick > 240
    assert state_hash(played) == state_hash(leader.frame)


def test_a_move_that_would_stop_its_script_is_known_until_it_is_gone_back_over():
    leader = Leader(Simulation(load_wall("ladder")))
    mark = leader.mark()
    leader.script.add(reach="left_hand", hold="l14")
    leader.wait(360)
    assert leader.script.is_stuck
    leader.go_back(mark)
    assert not leader.script.is_stuck


def test_a_run_is_unbroken_unless_it_went_on_from_a_state_that_its_commands_do_not_give():
    leader = Leader(Simulation(load_wall("ladder")))
    leader.wait(30)
    before = state_hash(leader.frame)
    assert leader.is_unbroken()
    assert state_hash(leader.frame) == before
    elsewhere = Simulation(leader.simulation.wall)
    for _ in range(30):
        elsewhere.step(Command(shift=(0, 1e-6, 0)))
    leader.simulation.restore(elsewhere.snapshot())
    leader.wait(5)
    assert not leader.is_unbroken()


def prove_a_wait(broken_tries):
    """Half a second on the ground stands for a pitch. A broken try ends in another run's state."""
    wall = load_wall("mountain")
    leader = Leader(Simulation(wall))
    elsewhere = Simulation(wall)
    for _ in range(25):
        elsewhere.step(Command(move=(0.1, 0)))
    starts = []

    class Waiting(Ascent):
        def climb_pitch(self, side=None):
            starts.append(leader.frame.tick)
            leader.wait(25)
            if len(starts) <= broken_tries:
                leader.simulation.restore(elsewhere.snapshot())
            leader.wait(5)

    with SearchSession(wall, Settings(), 60) as session:
        Waiting(session, leader, 0).prove_pitch()
    return starts, leader


def test_a_pitch_that_does_not_repeat_is_climbed_again_from_its_belay():
    starts, leader = prove_a_wait(broken_tries=1)
    assert (starts, leader.frame.tick) == ([0, 0], 30)
    assert leader.is_unbroken()


def test_a_pitch_that_never_repeats_stops_the_ascent():
    with pytest.raises(StoppedError, match="No climb of the pitch repeated"):
        prove_a_wait(broken_tries=MOST_PROOFS)
