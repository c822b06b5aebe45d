import math
import pickle
from dataclasses import replace
from functools import cache

import audit
import numpy as np
import pytest
from scenes import climber, column, ladder, play

from climber import Command, Recorder, Simulation, load_replay, load_wall, run
from climber.base.terms import GRAVITY, LIMBS, TICK
from climber.body.rope import tension
from climber.levels import Checkpoints, joules
from climber.sim.replay.poses import state_hash
from climber.sim.scripts.reader import parse_script
from climber.sim.trace import trace_row
from climber.wall.format.reader import parse_wall
from climber.wall.format.writer import wall_text
from climber.wall.model import Wall
from climber.wall.parts.bolts import Bolt
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route

WEIGHT = 70 * GRAVITY


def pitch(*bolts, overhang=0):
    """Jugs from 3 m to 12 m. The hands start at 9 m, so the knot is at 8.4 m."""
    panel = Panel("main", (0.0, 0.0, 0.0), (3.0, 13.0), overhang)
    holds = {
        f"{side}{rung}": Hold(f"{side}{rung}", panel, (x, 0.3 * rung), "jug")
        for rung in range(10, 41)
        for side, x in (("l", -0.25), ("r", 0.25))
    }
    route = Route(dict(zip(LIMBS, ("l30", "r30", "l26", "r26"), strict=True)), ("l40", "r40"))
    placed = tuple(Bolt(f"b{i + 1}", (0.0, up), panel) for i, up in enumerate(bolts))
    return Wall("Pitch", (panel,), holds, route, bolts=placed)


def climb_rungs(sim, count, each_step=lambda sim: None):
    frames = []
    for limb in [0, 1, 2, 3] * count:
        hold = sim.frame.holds[limb]
        command = Command(reach={LIMBS[limb]: f"{hold[0]}{int(hold[1:]) + 1}"})
        for tick in range(36):
            frames.append(sim.step(None if tick else command))
            each_step(sim)
    return frames


@cache
def above_the_bolt(overhang=0):
    sim = climber(pitch(8.5, overhang=overhang))
    climb_rungs(sim, 3)
    return sim, sim.snapshot()


def fall(overhang=0, seconds=4, **command):
    sim, snapshot = above_the_bolt(overhang)
    return sim, [sim.restore(snapshot), *play(sim, seconds, release=LIMBS, **command)]


def pulls(frames):
    return np.array([math.hypot(*frame.rope.force) for frame in frames])


def events(frames, kind):
    return [event.hold for frame in frames for event in frame.events if event.kind == kind]


def test_the_standard_drop_test_gives_the_force_and_the_stretch_of_a_dynamic_rope():
    mass, length, step = 80.0, 3.0, 1e-4
    stretch, rate, peak = 0.0, math.sqrt(2 * GRAVITY * 1.77 * length), 0.0
    while rate > 0:
        peak = max(peak, force := tension(stretch, rate, length))
        rate += (GRAVITY - force / mass) * step
        stretch += rate * step
    assert peak == pytest.approx(7350, abs=50)
    assert 0.28 < stretch / length < 0.35


def test_a_rope_never_pushes():
    assert tension(-0.1, 5.0, 5.0) == tension(0.1, -5.0, 5.0) == 0


@pytest.mark.parametrize(("overhang", "limp"), [(0, False), (0, True), (-15, False), (25, False)])
def test_a_fall_is_caught_with_every_joule_and_newton_accounted_for(overhang, limp):
    _, frames = fall(overhang, limp=limp)
    first, last = frames[0], frames[-1]
    assert (last.outcome, last.state, last.rope.hanging) == ("unfinished", "ragdoll", True)
    assert (events(frames, "caught"), last.rope.falls) == (["b1"], 1)
    assert set(column(frames[1:], "state")) == {"ragdoll"}
    assert 2000 < pulls(frames).max() < 5000
    assert pulls(frames)[-60:].mean() == pytest.approx(WEIGHT, rel=0.2)  # the wall rubs
    assert 2 < first.com[2] - last.com[2] < 4
    assert last.segment_rotations[0][2, 2] > 0.7  # head up
    assert abs(last.heading) < (90 if limp else 30)  # limp legs lie along the wall
    assert last.keyjoints[2:, 2].max() < last.rope.harness[2] < last.segment_positions[1, 2]  # neck
    assert last.aims == (None,) * 4
    lost = first.energy.potential - last.energy.potential
    assert last.energy.rope_work < -0.3 * lost
    assert max(abs(f.energy.residual - first.energy.residual) for f in frames) < 0.015 * lost
    assert audit.ghost_force(frames, mass=70) < 0.03


def test_the_ropes_work_is_its_force_along_the_harnesss_path():
    _, frames = fall(25)
    path = np.diff([frame.rope.harness for frame in frames], axis=0)
    work = (np.array([frame.rope.force for frame in frames[1:]]) * path).sum()
    assert frames[-1].energy.rope_work == pytest.approx(work, rel=0.03)
    assert frames[-1].energy.external_work == pytest.approx(work, rel=0.03)


def test_a_climb_on_the_rope_is_bit_for_bit_the_climb_without_it():
    wall = pitch(8.5, 9.6)
    roped, free = (climb_rungs(climber(each), 3) for each in (wall, replace(wall, bolts=())))
    assert events(roped, "clip") == ["b1", "b2"]
    assert list(map(state_hash, roped)) == list(map(state_hash, free))
    assert free[-1].rope is None


def test_with_nothing_clipped_a_fall_goes_to_the_ground():
    frames = play(climber(pitch(12)), 2, release=LIMBS)
    assert (frames[-1].outcome, pulls(frames).max()) == ("fell", 0)


def test_a_bolt_at_arms_length_is_clipped_on_command_and_one_further_off_is_not():
    wall = pitch(9.3, 11)
    sim = climber(wall)
    assert play(sim, 0.1)[-1].rope.in_reach == "b1"
    assert not sim.frame.rope.clipped
    script = parse_script('{"t": 0.2, "clip": true}\n{"t": 0.3, "clip": true}', wall)
    assert events(run(sim, script, 0.5), "clip") == ["b1"]
    assert sim.frame.rope.in_reach is None


def test_a_jump_off_the_wall_is_caught_too():
    sim, snapshot = above_the_bolt()
    sim.restore(snapshot)
    frames = play(sim, 3, jump=True, move=(0, -1))
    assert "jump" in column(frames, "state")
    assert (frames[-1].outcome, frames[-1].rope.hanging) == ("unfinished", True)


def test_a_hanging_climber_is_not_down_and_can_get_back_on_with_no_lift_from_the_rope():
    sim, frames = fall(seconds=6)
    assert frames[-1].outcome == "unfinished"
    back = play(sim, 2, pull_on=True) + play(sim, 1, shift=(0, 0.3, 0))
    assert all(back[-1].holds[:2])
    assert (back[-1].state, back[-1].rope.hanging, pulls(back)[-1]) == ("climb", False, 0)
    assert max(f.energy.rope_work for f in back) - frames[-1].energy.rope_work < 10


def test_a_snapshot_in_mid_fall_gives_the_same_catch():
    sim, _ = fall(25, seconds=0.4, limp=True)
    kept = pickle.dumps(sim.snapshot())
    first = play(sim, 1)[-1]
    other = Simulation(sim.wall)
    other.restore(pickle.loads(kept))
    again = play(other, 1)[-1]
    assert again.rope.falls == 1
    assert again.com == pytest.approx(first.com, abs=1e-3)


def test_a_replay_and_a_trace_carry_the_rope(tmp_path):
    sim = Simulation(parse_wall(wall_text(pitch(8.5))))
    with Recorder(tmp_path / "fall.replay") as recorder:
        recorder.start(sim)
        for tick in range(90):
            command = Command(clip=True, release=LIMBS if tick == 5 else ())
            sim.step(command)
            recorder.add(command)
    assert load_replay(tmp_path / "fall.replay").takes[0].frames[-1].rope == sim.frame.rope
    row = trace_row(sim.frame)
    assert (row["rope_fz"], row["clips"]) == (sim.frame.rope.force[2], 1)
    assert row["rope_fz"] > 0 > row["rope_work"]
    assert trace_row(Simulation(load_wall("ladder")).frame)["rope_fz"] == 0


def test_going_back_to_the_last_clip_keeps_the_time_and_the_joules_that_were_lost():
    sim, checkpoints = climber(pitch(8.5, 9.6)), Checkpoints()
    climb_rungs(sim, 3, checkpoints.watch)
    fallen = play(sim, 2, release=LIMBS)[-1]
    back = checkpoints.go_back(sim)
    assert (checkpoints.bolt, back.rope.clipped, back.rope.falls) == ("b2", ("b1", "b2"), 0)
    assert back.t < fallen.t == pytest.approx(checkpoints.seconds(back), abs=TICK / 2)
    assert checkpoints.joules(back) == pytest.approx(joules(fallen))
    assert all(play(sim, 1)[-1].holds[:2])

    sim.reset()
    checkpoints.watch(sim)
    assert checkpoints.bolt is None


def test_pulling_back_on_the_stick_lowers_a_hanging_climber_who_then_stands_up():
    sim, frames = fall()
    hanging = frames[-1].com[2]
    assert play(sim, 1, move=(0, -1))[-1].com[2] == pytest.approx(hanging - 1, abs=0.15)
    stopped = play(sim, 1, move=(0, 0))[-1].com[2]
    assert play(sim, 1)[-1].com[2] == pytest.approx(stopped, abs=0.05)
    frames = play(sim, 12, move=(0, -1))
    assert frames[-1].state == "ground"
    assert not frames[-1].rope.hanging
    assert column(frames, "com_velocity")[:, 2].min() > -2


@pytest.mark.parametrize("bolt", [1.9, 2.2])
def test_a_climber_who_reaches_the_ground_on_a_tight_rope_gets_up(bolt):
    wall = ladder(hands=9, feet=5)
    sim = climber(replace(wall, bolts=(Bolt("b1", (0.0, bolt), wall.panels[0]),)))
    play(sim, 0.1, clip=True)
    frames = play(sim, 8, release=LIMBS)
    assert any(frame.rope.hanging for frame in frames)
    assert frames[-1].state == "ground"
