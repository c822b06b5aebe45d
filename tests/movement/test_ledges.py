from dataclasses import replace

import audit
import numpy as np
import pytest
from courses import HEADINGS, Course, box, states
from scenes import climber, column, ladder, play

from climber import load_wall
from climber.base.terms import LIMBS
from climber.wall.parts.holds import Hold
from climber.wall.parts.motions import Sway
from climber.wall.parts.routes import Route

TOP = 4
everywhere = pytest.mark.parametrize("heading", HEADINGS)


def hanging(*boxes, motion=None, **more):
    """It drops past an edge, and has a second to settle on it."""
    tower = box((-2, 2), (3, 6), (0, TOP), motion=motion)
    course = Course(tower, *boxes, at=(0, 2.6, 3.2), **more)
    assert states(course.play(1.3)) == ["fall", "ledge"]
    return course


def on_top(course, top=TOP):
    return course.state == "ground" and course.at[2] > top + 0.8 and course.at[1] > 3


@everywhere
def test_an_edge_that_is_fallen_past_is_hung_from_by_real_anchors(heading):
    course = hanging(heading=heading)
    frames = course.play(1)
    last = frames[-1]
    assert last.hold_kinds == ("ledge", "ledge", "face", "face")
    assert course.path(frames, "tips")[-1, :2, 1:] == pytest.approx(
        np.array([[3, TOP]] * 2), abs=0.08
    )
    assert last.hold_forces[:, 2].sum() == pytest.approx(70 * 9.81, rel=0.03)
    assert not column(frames, "motor_force").any()
    assert last.cancel.sum() > 0


@pytest.mark.parametrize(("at", "facing"), [((0, 2, 3.2), 0), ((0, 2.6, 3.2), 180)])
def test_an_edge_out_of_reach_or_behind_the_back_is_not_caught(at, facing):
    course = Course(box((-2, 2), (3, 6), (0, TOP)), at=at, facing=facing)
    assert "ledge" not in states(course.play(1))


def test_the_seam_between_two_blocks_is_no_edge():
    course = Course(box((-2, 2), (3, 6), (0, TOP)), box((-2, 2), (3, 6), (TOP, 9)), at=(0, 2.6, 3))
    assert "ledge" not in states(course.play(1))


@everywhere
@pytest.mark.parametrize("top", [1.2, 1.5, 2.2, 2.8])
def test_a_run_up_a_wall_catches_its_edge_and_goes_over(heading, top):
    course = Course(box((-2, 2), (3, 9), (0, top)), heading=heading)
    course.play(2, lambda c: c.at[1] > 2.1, move=(0, 1))
    frames = course.play(4, lambda c: on_top(c, top), jump=True)
    assert states(frames) == ["jump", "wall_climb", "ledge", "muscle_up", "ground"]
    assert on_top(course, top)
    assert (audit.jolts(frames) < (0.01, 15, 15)).all()
    assert abs(frames[-1].energy.residual) < 10


@pytest.mark.parametrize("ask", [{"jump": True}, {"move": (0, 1)}])
def test_a_muscle_up_is_paid_for_by_the_keyjoints(ask):
    course = hanging(heading=200)
    frames = course.play(4, on_top, **ask)
    assert states(frames) == ["muscle_up", "ground"]
    assert on_top(course)
    up = [frame for frame in frames if frame.state == "muscle_up"]
    assert up[-1].keyjoints[:2, 2].min() > TOP + 0.28
    assert up[-1].energy.external_work == up[0].energy.external_work
    assert column(up, "work").sum() > 70 * 9.81 * 0.5
    assert audit.work_over_budget(up) < 1.05
    assert audit.ghost_force(up, mass=70) < 0.03


@pytest.mark.parametrize(("budget", "made"), [(24, True), (0.4, False)])
def test_with_no_face_under_the_edge_the_arms_alone_bring_the_chest_to_it(budget, made):
    course = Course(box((-2, 2), (3, 6), (TOP - 0.2, TOP)), at=(0, 2.6, 3.2), drive__budget=budget)
    assert course.play(2)[-1].hold_kinds == ("ledge", "ledge", None, None)
    course.play(3, on_top, jump=True)
    assert on_top(course) == made


@pytest.mark.parametrize("weakness", [{"drive__budget": 0.4}, {"body__muscle": 0.35}])
def test_a_weak_climber_fails_the_muscle_up(weakness):
    course = hanging(**weakness)
    frames = course.play(4, jump=True)
    assert states(frames)[:2] == ["muscle_up", "ledge"]
    assert column(frames, "com")[:, 2].max() < TOP


@pytest.mark.parametrize("body", [{"body__model": "rigid"}, {"body__profile": "beginner_female"}])
def test_other_bodies_muscle_up_too(body):
    course = hanging(**body)
    assert states(course.play(4, on_top, jump=True)) == ["muscle_up", "ground"]


def test_a_climber_who_could_muscle_up_fresh_fails_it_pumped():
    course = hanging(body__endurance=8)
    fresh = course.sim.snapshot()
    course.play(4, on_top, jump=True)
    assert on_top(course)
    course.sim.restore(fresh)
    course.play(60, lambda c: c.sim.frame.keyjoint_reserves[:2].max() < 0.4)
    assert course.state == "ledge"
    frames = course.play(4, jump=True)
    assert frames[0].state == "muscle_up"
    assert column(frames, "com")[:, 2].max() < TOP


@everywhere
@pytest.mark.parametrize("side", [1, -1])
def test_the_hands_shimmy_along_an_edge(heading, side):
    course = hanging(heading=heading)
    frames = course.play(3, move=(side, 0))
    assert states(frames) == ["ledge"]
    assert side * course.at[0] > 0.5
    assert all(frame.holds[0] or frame.holds[1] for frame in frames)


def test_a_shimmy_stops_at_the_end_and_a_muscle_up_needs_room():
    course = hanging(box((-2, 0.6), (3.15, 6), (TOP, 7)))
    assert states(course.play(0.5, move=(0, 1))) == ["ledge"]
    assert states(course.play(10, move=(1, 0))) == ["ledge"]
    assert 1.3 < course.at[0] < 2
    course.play(4, on_top, move=(0, 1))
    assert on_top(course)


def test_back_drops_from_a_ledge():
    course = hanging(heading=37)
    course.play(0.05, move=(0, -1))
    assert states(course.play(1.2, move=(0, 0))) == ["fall", "ground"]


def test_an_edge_that_moves_is_caught_and_climbed():
    course = hanging(motion=Sway((0.5, 0, 0), 5))
    course.play(4, on_top, jump=True)
    assert on_top(course)


def jugs(*rungs, y=0):
    def parts(blocks):
        holds = [
            Hold(f"{side}{i}", blocks[0], (x + y, 0.3 * i), "jug")
            for i in rungs
            for side, x in (("l", -0.25), ("r", 0.25))
        ]
        return {"holds": {hold.id: hold for hold in holds}}

    return parts


@everywhere
@pytest.mark.parametrize(
    "ask", [{"pull_on": True}, {"reach": {"left_hand": "l6", "right_hand": "r6"}}]
)
def test_a_climber_walks_up_pulls_on_climbs_and_drops_off(heading, ask):
    course = Course(box((-2, 2), (3, 4), (0, 6)), heading=heading, at=(0.2, 1, 0), parts=jugs(2, 6))
    assert not course.sim.frame.can_pull_on
    course.play(3, lambda c: c.sim.frame.can_pull_on, move=(0, 0.4))
    frames = course.play(1.8, move=(0, 0), **ask)
    assert frames[-1].holds == ("l6", "r6", "ground", "ground")
    frames += course.play(0.8, reach={"left_foot": "l2"})
    frames += course.play(0.8, reach={"right_foot": "r2"})
    assert frames[-1].holds == ("l6", "r6", "l2", "r2")
    frames += course.play(1, release=LIMBS)
    assert states(frames) == ["ground", "climb", "fall", "ground"]
    assert (audit.jolts(frames) < (0.005, 15, 15)).all()


def test_letting_go_with_the_feet_still_on_the_ground_is_standing():
    course = Course(box((-2, 2), (3, 4), (0, 6)), at=(0, 2.6, 0), parts=jugs(6))
    course.play(1, pull_on=True)
    assert states(course.play(0.5, release=LIMBS[:2])) == ["ground"]


@everywhere
def test_a_hold_is_caught_from_a_jump_with_the_bodys_momentum(heading):
    course = Course(box((-2, 2), (3, 4), (2.2, 6)), heading=heading, parts=jugs(1))
    course.play(2, lambda c: c.at[1] > 1.9, move=(0, 0.5))
    before, caught = course.play(1, "climb", jump=True, pull_on=True)[-2:]
    assert caught.state == "climb"
    assert (course.axes @ before.com_velocity)[1] > 1.9
    assert caught.energy.cling_work == caught.energy.landing_work == 0
    forces = caught.hold_forces.sum(axis=0) + caught.contact_force - (0, 0, 70 * 9.81)
    assert caught.com_velocity - before.com_velocity == pytest.approx(forces / 70 / 60, abs=0.02)
    swing = course.path(course.play(1.5))
    assert swing[:, 1].max() > 3.1
    assert course.sim.frame.holds[:2] == ("l1", "r1")


@pytest.mark.parametrize("side", [1, -1])
def test_a_hold_is_caught_from_a_wall_run(side):
    def parts(blocks):
        return {"holds": {"j": Hold("j", blocks[0], (0, 2.5), "jug")}}

    wall = box((side * 1.5 - 6, side * 1.5 + 6), (4.5, 5.5), (0, 9), heading=-side * 90)
    course = Course(wall, facing=-side * 10, parts=parts, motor__sprint=4)
    course.play(0.7, move=(0, 1))
    frames = course.play(3, jump=True, reach={LIMBS[side > 0]: "j"})
    assert states(frames) == ["jump", "wall_run", "climb"]
    assert column(frames, "com")[:, 1].max() > 5.3  # it swings on past the hold


def test_a_jump_off_a_route_lands_on_the_feet_and_is_a_fall():
    frames = play(climber(ladder(10, heading=37)), 1.5, jump=True)
    assert states(frames) == ["jump", "fall", "ground"]
    assert frames[-1].outcome == "fell"
    assert frames[0].energy.jump_work > 0


def test_a_route_can_finish_with_a_mantle_over_the_top():
    def parts(blocks):
        start = dict(zip(LIMBS, ("l9", "r9", "l5", "r5"), strict=True))
        return jugs(5, 9)(blocks) | {"spawn": None, "route": Route(start, top_out=True)}

    course = Course(box((-2, 2), (3, 6), (0, 3)), heading=37, parts=parts)
    assert course.play(0.5, shift=(0, 0.2, 0))[-1].can_mantle
    frames = course.play(6, lambda c: c.sim.frame.outcome != "unfinished", jump=True)
    assert states(frames) == ["ledge", "muscle_up", "ground"]
    assert frames[-1].outcome == "topped"


@pytest.mark.parametrize("height", [1.55, 1.72, 1.95])
def test_a_climber_stretched_out_under_the_top_pulls_up_to_mantle(height):
    wall = load_wall("topout")
    start = dict(zip(LIMBS, ("h7", "h8", "f5", "f6"), strict=True))
    sim = climber(replace(wall, route=replace(wall.route, start=start)), body__height=height)
    frames = play(sim, 1, move=(0, 1), jump=True)
    while sim.frame.outcome == "unfinished" and sim.frame.t < 5.5:
        frames.append(sim.step())
    assert states(frames) == ["ledge", "muscle_up", "ground"]
    assert frames[-1].outcome == "topped"
    assert {name for frame in frames for name in frame.marked_holds[2:]} - {None, "f5", "f6"}


def test_a_mantle_plants_one_foot_while_a_hand_presses_and_stands_before_it_runs():
    frames = hanging().play(4, on_top, move=(0, 1))
    frames = [frame for frame in frames if frame.state == "ground"]
    tips = column(frames, "tips")
    up = (tips[:, 2:, 2] > TOP) & (tips[:, 2:, 1] > 3.05)
    first = np.argmax(up.any(axis=1))
    assert tips[first, 2:, 2].min() < TOP - 0.3
    assert np.linalg.norm(tips[first, :2] - tips[0, :2], axis=1).min() < 0.03
    assert up[-1].all()
    assert frames[-1].com[1] < 3.2


def test_the_top_of_an_overhanging_panel_is_an_edge_too():
    wall = ladder(15, hands=18, feet=14, rungs=18)
    sim = climber(replace(wall, route=replace(wall.route, finish=(), top_out=True)))
    frames = play(sim, 0.8, shift=(0, 0.6, 0)) + play(sim, 6, jump=True)
    assert states(frames) == ["climb", "ledge", "muscle_up", "ground"]
    assert frames[-1].outcome == "topped"
