"""Clips by hand, placed pieces, limited chalk, and the rope's way over the wall."""

import math
import pickle
from dataclasses import replace
from itertools import pairwise

import audit
import numpy as np
import pytest
from scenes import climber, column, ladder, play, target

from climber import Command, InputError, Recorder, Settings, Simulation, load_replay, load_wall, run
from climber.base.terms import LIMBS
from climber.sim.scripts.reader import parse_script
from climber.wall.format.reader import parse_wall
from climber.wall.format.writer import wall_text
from climber.wall.model import Wall
from climber.wall.parts.bolts import Bolt, Rope
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route
from climber.wall.queries.geometry import WallGeometry
from climber.wall.queries.taut_line import bends_between

BY_HAND = Rope(clipping="hand")


def bolted(wall, *places):
    bolts = tuple(Bolt(f"b{n}", at, wall.panels[0]) for n, at in enumerate(places, start=1))
    return replace(wall, bolts=bolts, rope=BY_HAND)


def events(frames, kind):
    return [event for frame in frames for event in frame.events if event.kind == kind]


@pytest.fixture(scope="module")
def clip():
    return play(climber(bolted(target(("edge",), 15), (0.45, 2.75))), 3.5, clip=True)


def test_a_bolt_does_not_clip_itself():
    last = play(climber(bolted(target(), (0.0, 2.3))), 0.5)[-1]
    assert (last.rope.clipped, last.rope.in_reach) == ((), "b1")


def test_a_clip_takes_a_hand_off_for_over_a_second_and_puts_it_back(clip):
    busy = [frame for frame in clip if frame.rope.clipping]
    assert {frame.holds[:2] for frame in busy} == {("l", None)}
    assert 1 < busy[-1].t - busy[0].t < 2.5
    assert np.diff([frame.rope.clip_progress for frame in busy]).min() >= 0
    assert [(e.limb, e.hold) for e in events(clip, "clip")] == [("right_hand", "b1")]
    assert clip[-1].holds == ("l", "r", "a", "b")


def test_a_clip_tires_the_hand_that_holds_on(clip):
    waiting = play(climber(target(("edge",), 15)), 3.5)[-1]
    assert 1 - clip[-1].reserves[0] > 1.5 * (1 - waiting.reserves[0])


def test_only_the_joints_move_the_body_in_a_clip(clip):
    assert audit.ghost_force(clip, mass=70) < 0.03
    assert audit.overspending(clip, share=0.2) < 1e-9


def test_a_new_order_to_the_hand_calls_the_clip_off():
    sim = climber(bolted(target(), (0.45, 2.75)))
    play(sim, 0.6, clip="right_hand")
    last = play(sim, 2, reach={"right_hand": "r"})[-1]
    assert (last.rope.clipped, last.rope.clipping, last.holds[1]) == ((), None, "r")


def test_the_only_hand_that_is_on_never_lets_go_to_clip():
    sim = climber(bolted(target(), (-0.45, 2.75)))
    play(sim, 0.1, release=("right_hand",))
    frames = play(sim, 0.1, clip="left_hand")
    assert "takes a free hand" in events(frames, "refused")[0].detail
    assert frames[-1].holds[0] == "l"


def test_the_rope_that_is_pulled_up_for_a_clip_is_slack():
    sim = climber(bolted(ladder(hands=12, feet=8), (0.0, 2.7), (0.1, 3.7)))
    play(sim, 0.8, shift=(0, -0.3, 0))
    slacks = []
    for _ in range(2):
        slacks += [f.rope.slack for f in play(sim, 3, clip=True) if f.rope.clipped]
        play(sim, 0.8, shift=(0, 0.5, 0))
    assert sim.frame.rope.clipped == ("b1", "b2")
    assert max(slacks) > BY_HAND.slack + 0.3


def test_a_script_waits_for_a_clip_and_is_stuck_if_no_bolt_is_in_reach():
    wall = bolted(target(), (0.45, 2.75))
    script = parse_script('{"wait": 0, "clip": "Right hand"}\n{"wait": 0, "clip": true}', wall)
    frames = list(run(climber(wall), script, 3.5))
    (stuck,) = (frame for frame in frames if events([frame], "stuck"))
    assert events(frames, "stuck")[0].detail == "Line 2: No bolt is in reach."
    assert (stuck.rope.clipped, stuck.holds[1]) == (("b1",), "r")


@pytest.mark.parametrize(("typed", "clips"), [("true", 1), ("True", 1), ("false", 0)])
def test_a_script_may_give_a_clip_as_the_text_of_true_or_false(typed, clips):
    wall = bolted(target(), (0.45, 2.75))
    script = parse_script(f'{{"t": 0.2, "clip": "{typed}"}}', wall)
    assert len(events(list(run(climber(wall), script, 2.5)), "clip")) == clips


def test_a_foot_cannot_clip():
    with pytest.raises(InputError, match="unknown hand"):
        climber(target()).step(Command(clip="left_foot"))


def test_a_snapshot_in_mid_clip_finishes_it():
    sim = climber(bolted(target(), (0.45, 2.75)))
    play(sim, 0.7, clip=True)
    sim.restore(pickle.loads(pickle.dumps(sim.snapshot())))
    assert play(sim, 2)[-1].rope.clipped == ("b1",)


def test_a_piece_goes_into_rock_comes_off_the_rack_and_is_in_the_replay(tmp_path):
    text = load_wall("cliff").text + '[rope]\nclipping = "hand"\ngear = 1\n'
    sim = Simulation(parse_wall(text))
    assert (sim.frame.rope.gear, sim.frame.rope.can_place) == (1, True)
    frames = []
    with Recorder(tmp_path / "piece.replay") as recorder:
        recorder.start(sim)
        for tick in range(330):
            frames.append(sim.step(command := Command(clip=tick in (0, 320))))
            recorder.add(command)
    rope = frames[-1].rope
    assert (rope.clipped, rope.gear, rope.can_place) == (("piece 1",), 0, False)
    assert sum(bool(frame.rope.clipping) for frame in frames) > 150
    assert "rack is empty" in events(frames, "refused")[0].detail
    assert load_replay(tmp_path / "piece.replay").takes[0].frames[-1].rope == rope


def test_the_chalk_bag_runs_out():
    wall = target()
    sim = climber(replace(wall, route=replace(wall.route, chalk=1)))
    assert play(sim, 1.2, chalk=("left_hand",))[-1].chalk_dips == 0
    play(sim, 1.2, reach={"left_hand": "l"})
    frames = play(sim, 0.1, chalk=("left_hand",))
    assert events(frames, "refused")[0].detail == "The chalk bag is empty."
    assert frames[-1].holds[0] == "l"


def test_the_rules_of_the_rope_and_the_chalk_are_written_back_as_format_2():
    wall = bolted(ladder(), (0.0, 2.3))
    wall = replace(wall, rope=Rope(clipping="hand", gear=3), route=replace(wall.route, chalk=4))
    assert wall_text(wall).startswith("format = 2")
    assert parse_wall(wall_text(wall)) == wall


def slab_over_a_wall():
    """The bolt is up a 45° slab, and the climber is on an overhang under its lip."""
    steep = Panel("steep", (0.0, 0.0, 3.0), (4.0, 5.0), 30)
    slab = Panel("slab", tuple(steep.point(0, 5.0)), (4.0, 3.0), -45)
    places = {"l": (-0.2, 0.3), "r": (0.2, 0.3)}
    holds = {id: Hold(id, slab, at, "jug") for id, at in places.items()}
    route = Route(dict(zip(LIMBS, "lr", strict=False)), ("l",))
    return Wall("Lip", (steep, slab), holds, route, bolts=(Bolt("b1", (0.0, 0.6), slab),))


def depth_in_wall(geometry, path):
    points = np.concatenate([np.linspace(a, b, 40) for a, b in pairwise(path)])
    return -geometry.clearance(points, 1.0).min()


def test_a_taut_line_goes_over_a_lip_and_comes_off_it_again():
    wall = slab_over_a_wall()
    geometry = WallGeometry(wall)
    start, end = tuple(wall.panels[1].point(0, 2.0, 0.06)), tuple(wall.panels[0].point(0, 2, 0.3))
    bends = bends_between(geometry, start, end)
    lip = wall.panels[1].origin
    assert depth_in_wall(geometry, [start, end]) > 0.02
    assert depth_in_wall(geometry, [start, *bends, end]) <= 0
    assert math.dist(bends[-1], lip) < 0.1
    assert bends_between(geometry, start, (0.0, -5.0, 8.0), bends) == ()


def test_a_taut_line_stays_out_of_rock_from_any_side():
    geometry = WallGeometry(load_wall("cliff"))
    points = np.random.default_rng(3).uniform((-2.5, -0.6, 1), (2.5, 1.5, 8), (200, 3))
    clear = points[geometry.clearance(points, 3.0) > 0.05]
    assert len(clear) > 40
    for start, end in pairwise(map(tuple, clear)):
        assert depth_in_wall(geometry, [start, *bends_between(geometry, start, end), end]) < 0.03


def test_a_fall_over_a_lip_hangs_from_the_lip_and_not_from_the_bolt_behind_it():
    wall = slab_over_a_wall()
    sim = climber(replace(wall, rope=Rope(slack=2.0)))
    play(sim, 0.1, clip=True)
    frames = play(sim, 7, release=LIMBS)
    assert frames[-1].rope.hanging
    hanging = np.mean([frame.rope.harness for frame in frames[-180:]], axis=0)
    assert hanging[1] == pytest.approx(wall.panels[1].origin[1], abs=0.15)
    lost = frames[0].energy.potential - frames[-1].energy.potential
    assert np.ptp([f.energy.residual for f in frames]) < 0.02 * lost
    assert column(frames, "com_velocity")[:, 2].max() < 2


@pytest.mark.parametrize("missing", LIMBS[:2])
def test_a_missing_hand_does_not_clip(missing):
    settings = Settings().override({"body.missing": missing})
    with Simulation(bolted(target(), (0.0, 2.6)), settings) as simulation:
        frames = play(simulation, 2.5, clip=True)
    (refusal,) = events(frames, "refused")
    assert (frames[-1].rope.clipped, "one hand" in refusal.detail) == ((), True)
