from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from courses import Course, box
from scenes import climber, ladder, play
from soak import checks
from soak.arenas import low_roof
from soak.episodes import (
    Session,
    crawl_episode,
    drop_episode,
    jam_episode,
    jump_and_grab_episode,
    replay,
    shortest_script,
    shoved_under,
    shrink,
    soak_episode,
)

from climber import Settings, Simulation
from climber.base.terms import LIMBS
from climber.body.model import build_model
from climber.movement.animation.collision import Collider
from climber.movement.states.ragdoll import Ragdoll
from climber.physics import error_correction

KINDS = ("vertical", "steep board", "crag", "lead", "ferry", "topout", "rooftops", "playground")


def test_player_like_input_finds_no_fault_on_any_kind_of_level():
    changes = Counter()
    for seed, name in enumerate((*KINDS, "lead", "spire", "topout", "wallrun")):
        episode = soak_episode(seed, name=name)
        assert not episode.faults, (seed, name)
        assert episode.frames[-1].qp_failures == 0
        changes.update(checks.state_changes(episode.frames))
    aimed_at = {"jump > climb", "ground > ragdoll", "ragdoll > ground", "muscle_up > ground"}
    assert aimed_at | {"ragdoll > rope"} <= set(changes)


def test_the_rigid_body_is_soaked_too():
    assert not soak_episode(0, Settings().override({"body.model": "rigid"}), "topout").faults


def test_a_grab_from_a_jump_makes_no_energy():
    episodes = [jump_and_grab_episode(seed) for seed in range(20)]
    assert [episode.faults for episode in episodes] == [[]] * 20
    assert sum("climb" in {frame.state for frame in each.frames} for each in episodes) >= 7


def test_an_arm_that_whips_round_on_two_holds_makes_no_energy():
    assert not soak_episode(20718, name="hooks").faults


def test_a_foot_wedged_in_a_slot_is_not_forced_off_its_stop():
    assert not soak_episode(39, name="pendant").faults


def test_a_body_that_hangs_by_a_jammed_leg_works_it_free():
    episodes = [jam_episode(seed) for seed in range(2)]
    assert [episode.faults for episode in episodes] == [[]] * 2
    assert max(episode.depth for episode in episodes) < 0.015


def test_a_foot_that_is_hooked_behind_a_slot_is_worked_out_along_it():
    assert not jam_episode(90038, Settings().override({"body.model": "rigid"})).faults


def test_a_hand_in_a_seam_is_not_levered_deeper_by_a_body_that_falls_past_it():
    assert not soak_episode(90964).faults


def test_a_leg_that_is_levered_in_a_slot_does_not_creep_into_its_side():
    assert max(jam_episode(seed).depth for seed in (4, 6)) < 0.012


def test_a_leg_that_friction_has_locked_is_not_forced_off_its_stops():
    assert not soak_episode(40745).faults


def test_a_reset_after_a_jam_repeats_the_fall_bit_for_bit():
    first = soak_episode(111, name="pendant")
    again = replay(first.sim, first.lines, 120, getaway=False)
    assert (again.frames[120].com == first.frames[120].com).all()


def test_limbs_that_land_after_the_trunk_make_no_energy():
    assert not soak_episode(30217, name="lead").faults


def test_a_crawl_backs_out_of_a_wedge():
    assert not crawl_episode(40083).faults


def test_a_thigh_stays_out_of_a_groove_in_rock():
    assert soak_episode(40134, name="crag").depth < 0.025


@pytest.mark.parametrize("gap", [0.1, 0.14, 0.18])
def test_a_spawn_beside_a_thin_wall_has_no_arm_through_it(gap):
    sim = Course(box((gap, gap + 0.05), (-2, 2), (0, 3))).sim
    assert sim.frame.segment_positions[:, 0].max() < gap
    assert checks.Depths(sim.wall, build_model(1.75, 70)).at(sim.frame)[0] < 0.02


def test_a_crawl_stops_where_the_roof_meets_the_body():
    session = shoved_under(low_roof(0.4, -15), np.random.default_rng(1))
    session.play([{"limp": False, "look": [0, 0], "move": [0, 1]}, *[None] * 300])
    episode = session.finish()
    assert not episode.faults
    assert episode.depth < 0.01


@pytest.mark.parametrize("slope", [0, -15])
def test_a_body_under_a_low_roof_crawls_out_and_then_stands(slope):
    session = shoved_under(low_roof(0.4, slope), np.random.default_rng(1))
    session.play([{"limp": False}, *[None] * 90])
    lying = session.sim.frame
    session.play([{"look": [180, 0], "move": [0, 1]}, *[None] * 240])
    under = [frame for frame in session.frames[lying.tick :] if frame.com[1] > 1.0]
    assert lying.state == "ground"
    assert len(under) > 40
    assert max(frame.com[2] for frame in under) < 0.2
    assert session.sim.frame.com[2] > 0.9
    assert not session.finish(getaway=False).faults


def test_the_hardest_jump_of_the_heaviest_body_is_accounted_for():
    settings = Settings().override({"body.mass": 150, "motor.preset": "arcade"})
    session = Session(Simulation(Course().sim.wall, settings))
    session.play([{"jump": True}, *[None] * 70])
    assert "jump > fall" in checks.state_changes(session.frames)
    assert checks.residual_fault(session.frames) is None


def test_a_body_dropped_onto_an_edge_gets_up_and_away():
    assert [drop_episode(seed).faults for seed in range(8)] == [[]] * 8


def test_a_start_whose_hips_rock_to_and_fro_is_taken():
    assert not soak_episode(90162).faults


def test_a_body_draped_over_a_turning_wall_gets_off_it():
    episode = drop_episode(80280)
    assert episode.frames[120].com[2] > 0.5
    assert not episode.faults


def test_without_the_cure_the_soak_finds_the_fault_and_shrinks_it(monkeypatch):
    monkeypatch.setattr(Collider, "slide_from", lambda *_: None)
    for limit in ("FASTEST_PARTING", "PARTING_POWER", "PARTING_RAMP"):
        monkeypatch.setattr(error_correction, limit, np.inf)
    episodes = map(jump_and_grab_episode, range(100))
    episode, fault = next((e, f) for e in episodes for f in e.faults if f.kind == "residual")
    lines, ticks = shortest_script(episode, fault)
    assert 0 < len(lines) <= 3
    assert "residual" in {fault.kind for fault in replay(episode.sim, lines, ticks, False).faults}


def test_a_state_with_no_way_out_is_found(monkeypatch):
    monkeypatch.setattr(Ragdoll, "act", lambda *_: None)  # so that it never counts as rested
    episode = replay(Course().sim, [{"t": 0, "limp": True}], 30)
    assert [(fault.kind, fault.detail) for fault in episode.faults] == [
        ("stuck", "no way out of ragdoll")
    ]


@pytest.mark.parametrize(("ticks", "depth"), [(3, 0.0), (4, 0.1)])
def test_a_depth_counts_once_it_has_lasted(ticks, depth):
    sim = Course(box((3, 4), (3, 4), (0, 1))).sim
    sunk = replace(sim.frame, segment_positions=sim.frame.segment_positions - (0, 0, 0.1))
    frames = [sim.frame] * 6 + [sunk] * ticks + [sim.frame] * 6
    found = checks.Depths(sim.wall, build_model(1.75, 70)).lasting(frames)[0]
    assert found == pytest.approx(depth, abs=0.005)


def test_shrinking_keeps_only_the_lines_that_matter():
    assert shrink(list(range(50)), lambda lines: {7, 8, 31} <= set(lines)) == [7, 8, 31]


@pytest.mark.parametrize("height", [3, 12, 30])
def test_a_fall_from_any_height_is_accounted_for(height):
    sim = climber(ladder(lift=height))
    frames = play(sim, 3.5, limp=True, release=LIMBS)
    assert frames[-1].energy.dissipated > 0.95 * 70 * 9.81 * height
    assert checks.residual_fault(frames) is None
