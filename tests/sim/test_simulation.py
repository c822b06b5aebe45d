import copy
import json
import pickle
import signal
import subprocess
import sys
import time
from dataclasses import replace

import audit
import numpy as np
import pytest
from monkey import RANDOM_SECONDS, random_commands, random_runs
from scenes import climber, column, ladder, play

from climber import Command, InputError, Simulation, load_script, load_wall, run
from climber.body.model import build_model
from climber.sim.replay.poses import pack_frames, unpack_frames
from climber.sim.trace import trace_row
from climber.wall.catalog import script_beside
from climber.wall.parts.motions import Sway
from climber.wall.wind import Wind


@pytest.mark.parametrize(
    ("seed", "overhang", "budget"), [(1, 0, 24), (2, 30, 24), (3, -15, 500), (4, 15, 0.5)]
)
def test_random_input_breaks_nothing(seed, overhang, budget):
    sim = climber(ladder(overhang, hands=10, feet=6, rungs=18), drive__budget=budget)
    for frames in random_runs(sim, seed, seconds=RANDOM_SECONDS):
        assert np.isfinite(column(frames, "segment_positions")).all()
        assert np.isfinite(column(frames, "energy")).all()
        assert audit.degrees_past_range(frames, build_model(1.75, 70)) <= 5
        assert audit.least_clearance(frames, sim.wall.panels[0]) > 0
        assert audit.overspending(frames, share=0.2) < 1e-9
        assert audit.work_over_budget(frames) < 1.05


def test_the_same_input_gives_the_same_trace_in_a_fresh_world_and_after_a_reset():
    wall = ladder(10, motion=Sway((0.1, 0, 0), 3), wind=Wind((8, 0, 0), 0.4))

    def trace(sim):
        commands = random_commands(sim, seed=7)
        return [trace_row(sim.step(next(commands))) for _ in range(900)]

    sim = climber(wall)
    first = trace(sim)
    sim.reset()
    assert trace(sim) == first == trace(climber(wall))


@pytest.mark.parametrize("name", ["vertical", "gale", "pendant", "machine", "hooks", "dyno"])
def test_a_restored_snapshot_repeats_the_first_run_across_grabs(name):
    wall = load_wall(name)
    script, sim = load_script(script_beside(wall), wall), Simulation(wall)
    for seconds in (0.7, 3.6):
        list(run(sim, script, seconds))
        snapshot = pickle.loads(pickle.dumps(sim.snapshot()))
        first = list(run(sim, script, 2))
        assert any(event.kind == "grab" for frame in first for event in frame.events)
        for world in (Simulation(wall), sim):
            world.restore(snapshot)
            again = list(run(world, script, 2))
            apart = column(again, "segment_positions") - column(first, "segment_positions")
            assert np.abs(apart).max() < 0.001
            assert again[-1].holds == first[-1].holds
            assert again[-1].energy == pytest.approx(first[-1].energy, abs=0.5)


def test_a_snapshot_of_another_wall_is_refused():
    with pytest.raises(InputError, match="different wall"):
        climber(ladder(0)).restore(climber(ladder(10)).snapshot())


def test_topping_takes_half_a_second_with_both_hands_and_is_for_good():
    sim = climber(ladder(rungs=7))
    assert play(sim, 2, reach={"left_hand": "l7"})[-1].outcome == "unfinished"
    frames = play(sim, 2, reach={"right_hand": "r7"})
    grabbed = next(frame.t for frame in frames if frame.holds[1])
    assert next(
        frame.t for frame in frames if frame.outcome == "topped"
    ) - grabbed == pytest.approx(0.5, abs=0.02)
    assert play(sim, 2, release=("left_hand", "right_hand"))[-1].outcome == "topped"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (Command(shift=(0, float("nan"), 0)), "not a finite number"),
        (Command(push=(1e9, 0, 0)), "past the limit"),
        (Command(release=("left_hand",), reach={"right_hand": "r77"}), "did you mean 'r7'"),
        (Command(aim={"left_hnad": (0, 0, 1)}), "did you mean 'left_hand'"),
        (Command(release="left_hand"), "not one name"),
        (Command(dyno={"left_foot": "r7"}), "only for left_hand and right_hand"),
        (Command(hook={"left_foot": "knee"}), "unknown hook"),
    ],
)
def test_a_bad_command_is_refused_before_any_of_it_is_done(command, message):
    sim = climber(ladder())
    with pytest.raises(InputError, match=message):
        sim.step(command)
    assert (sim.step().tick, sim.frame.holds) == (1, ("l6", "r6", "l2", "r2"))


def test_closing_twice_leaves_another_world_running():
    first = climber(ladder())
    first.close()
    second = climber(ladder())
    first.close()
    assert second.step().tick == 1
    with pytest.raises(RuntimeError, match="closed"):
        first.step()


@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGINT to send")
def test_ctrl_c_reaches_a_program_as_keyboard_interrupt():
    qp = """
import climber
sim = climber.Simulation(climber.load_wall("ladder"))
for _ in range(20):
    try:
        print(flush=True)
        while True:
            sim.step()
    except KeyboardInterrupt:
        pass
"""
    with subprocess.Popen([sys.executable, "-c", qp], stdout=subprocess.PIPE) as child:
        while child.stdout.readline():
            time.sleep(0.03)
            child.send_signal(signal.SIGINT)
        assert child.wait() in (0, -signal.SIGINT)  # the last may land as it exits


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_a_simulation_refuses_to_be_copied_and_goes_on(duplicate):
    sim = climber(ladder())
    with pytest.raises(TypeError, match="snapshot"):
        duplicate(sim)
    assert sim.step().tick == 1


def arrays_in(frame):
    values = [*vars(frame).values(), *frame.aims, *frame.aimed_points]
    return [value for value in values if isinstance(value, np.ndarray)]


@pytest.mark.parametrize("name", ["ladder", "ferry", "stealth"])
def test_a_reader_cannot_change_a_frame(name):
    sim = Simulation(load_wall(name))
    aim = {"left_hand": sim.wall.route.finish[0]} if sim.wall.route.finish else {}
    frames = [sim.frame, sim.step(Command(reach=aim)), sim.step()]
    frames += [pickle.loads(pickle.dumps(frames[1])), replace(frames[1], com=np.zeros(3))]
    frames += unpack_frames(json.loads(json.dumps(pack_frames(frames[:3]))), 3, sim.wall)
    for frame in frames:
        assert len(arrays_in(frame)) > 25
        for array in arrays_in(frame):
            with pytest.raises(ValueError, match="read-only"):
                array[...] = 0


def test_ticks_whose_program_has_no_solution_are_counted():
    sim = climber(ladder())
    assert play(sim, 0.5, shift=(0, 0.1, 0))[-1].qp_failures == 0
    room = sim._climber.controller._workspace.limits
    stride, room.stride = room.stride, -0.1  # no hinge can keep to this
    assert [frame.qp_failures for frame in play(sim, 0.05)] == [1, 2, 3]
    room.stride = stride
    assert trace_row(sim.step())["qp_failures"] == 3
    assert sim.reset().qp_failures == 0
