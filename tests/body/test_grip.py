import math
import re

import numpy as np
import pytest
from scenes import bar, climber, column, play, slips, target, wall_of
from trials import WEIGHT, hands_share

from climber.base.terms import LIMBS
from climber.body.grip import foot_grip, hand_grip
from climber.wall.contact_site import on_face, on_hold
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route

PANEL = Panel("main", (0, 0, 0), (3, 6))
FEET = {"a": (-0.25, 1.5, "foot"), "b": (0.25, 1.5, "foot")}
DOWN, OUT = np.array([0, 0, -1.0]), np.array([0, -1.0, 0])


def grip(kind, chalk=1.0, **more):
    return hand_grip(on_hold(Hold("h", PANEL, (0, 2), kind, **more)), fingers=0.8, chalk=chalk)


def pulled(degrees_out):
    return DOWN * math.cos(math.radians(degrees_out)) + OUT * math.sin(math.radians(degrees_out))


def test_a_smaller_edge_holds_less_as_measured():
    ten, twenty, forty = (grip("edge", size=size).capacity(DOWN) for size in (0.01, 0.02, 0.04))
    assert 0.65 <= ten / twenty <= 0.75
    assert forty / twenty == pytest.approx(1.15, abs=0.3)
    assert 351 < twenty * WEIGHT < 576


def test_an_edge_holds_little_straight_out_and_a_jug_far_more():
    assert grip("edge").capacity(OUT) * WEIGHT < 138
    assert grip("jug").capacity(OUT) > 4 * grip("edge").capacity(OUT)


def test_a_turned_hold_takes_the_pull_that_is_turned_with_it():
    left = np.array([-1.0, 0, 0])
    assert grip("edge", rotation=-90).capacity(left) == pytest.approx(grip("edge").capacity(DOWN))
    assert grip("edge", rotation=-90).capacity(-left) < 0.1


def test_chalk_and_friction_widen_what_a_sloper_holds():
    chalked = grip("sloper").capacity(pulled(15))
    assert grip("sloper", chalk=0).capacity(pulled(15)) < 0.7 * chalked
    assert grip("sloper", friction=0.6).capacity(pulled(15)) < 0.3 * chalked


def test_a_smear_holds_only_what_is_pressed_into_the_wall():
    smear = foot_grip(on_face(PANEL, np.array([0, 0, 1.0])))
    assert smear.capacity(DOWN) < 0.05
    assert smear.capacity(pulled(-50)) > 1


def test_the_hands_share_rises_steadily_from_slab_to_45_degrees():
    shares = [hands_share(climber(target(overhang=angle)).step()) for angle in range(-30, 46, 15)]
    assert np.diff(shares).min() > 0.05


def test_hips_in_takes_load_off_the_hands():
    def load(out):
        sim = climber(target())
        return np.linalg.norm(play(sim, 1.5, shift=(0, 0.2, out))[-1].hold_forces[0])

    assert load(-0.3) < 0.9 * load(-0.15) < 0.8 * load(0)


POSITIONS = {
    "a sloper holds from below and fails leaning out": (
        {"l": (-0.25, 3.1, "sloper"), "r": (0.25, 3.1, "sloper")} | FEET,
        (0, -0.05, -0.1),
        (0, 0.15, 0.25),
    ),
    "a sidepull holds leaning away and fails under it": (
        {"l": (0.2, 2.9, "edge", -90), "r": (0.2, 2.6, "edge", -90)}
        | {"a": (-0.1, 1.5, "foot"), "b": (0.3, 1.6, "foot")},
        (-0.3, 0, 0),
        (0.3, 0, 0),
    ),
    "an undercling holds from above and fails from below": (
        {"l": (-0.2, 2.45, "edge", 180), "r": (0.2, 2.45, "edge", 180)} | FEET,
        (0, 0.2, -0.1),
        (0, -0.4, 0),
    ),
    "a squeeze holds close in and fails leaning out": (
        {"l": (-0.4, 2.8, "sloper", 90), "r": (0.4, 2.8, "sloper", -90)} | FEET,
        (0, 0.2, -0.1),
        (0, 0, 0.3),
    ),
}


@pytest.mark.parametrize(("holds", "good", "bad"), POSITIONS.values(), ids=list(POSITIONS))
def test_one_body_position_holds_and_another_on_the_same_holds_fails(holds, good, bad):
    sim = climber(wall_of(holds, "lrab"))
    frames = play(sim, 4, shift=good)
    assert not slips(frames)
    assert frames[-1].loads.max() < 0.7
    sim.reset()
    assert play(sim, 4, shift=bad)[-1].outcome == "fell"


def test_a_squeeze_needs_both_of_its_sides():
    holds = POSITIONS["a squeeze holds close in and fails leaning out"][0]
    sim = climber(wall_of(holds, "lrab"))
    left, right = sim.step().hold_forces[:2, 0]
    assert left < -150 < 150 < right
    assert play(sim, 3, release=("left_hand",))[-1].outcome == "fell"


def test_an_edge_turned_upside_down_cannot_be_hung_from_below():
    assert play(climber(bar(hold=("edge", 0), overhang=5)), 3)[-1].outcome == "unfinished"
    assert play(climber(bar(hold=("edge", 180), overhang=5)), 3)[-1].outcome == "fell"


def test_a_foot_smears_on_a_slab_and_takes_weight():
    sim = climber(target(overhang=-25))
    for foot, right in (("left_foot", -0.2), ("right_foot", 0.2)):
        last = play(sim, 1.5, reach={foot: tuple(sim.wall.panels[0].point(right, 1.7))})[-1]
    assert last.hold_kinds[2:] == ("face", "face")
    assert last.hold_forces[2:, 2].sum() > 0.3 * WEIGHT


def test_a_corner_can_be_stemmed_with_no_hand_holds_and_a_flat_face_cannot():
    def stays_on(turn, hands, feet):
        along = np.array([math.cos(math.radians(turn)), math.sin(math.radians(turn)), 0])
        left = Panel("left", tuple(-along), (2, 6), heading=turn)
        right = Panel("right", tuple(along * (1, -1, 1)), (2, 6), heading=-turn)
        holds = {
            "a": Hold("a", left, (feet, 1.8), "foot"),
            "b": Hold("b", right, (-feet, 1.8), "foot"),
        }
        palms = tuple(left.point(hands, 3.0)), tuple(right.point(-hands, 3.0))
        route = Route(dict(zip(LIMBS, (*palms, "a", "b"), strict=True)), ())
        return all(play(climber(Wall("Corner", (left, right), holds, route)), 3)[-1].holds)

    assert stays_on(45, hands=0.5, feet=0.2)
    assert not stays_on(0, hands=0.65, feet=0.45)


@pytest.mark.parametrize("feet", [1.55, 1.6, 1.65])
def test_the_hands_press_down_on_a_ledge_while_the_feet_only_smear(feet):
    face, ledge = Panel("face", (0, 0, 0), (3, 2.5)), Panel("ledge", (0, 0, 2.5), (3, 1), -90)
    places = (-0.28, 0.08, 2.5), (0.28, 0.08, 2.5), (-0.2, 0, feet), (0.2, 0, feet)
    wall = Wall("Ledge", (face, ledge), {}, Route(dict(zip(LIMBS, places, strict=True)), ()))
    last = play(climber(wall), 3)[-1]
    assert last.holds == ("ledge", "ledge", "face", "face")
    assert (last.keyjoints[:2, 2] > last.tips[:2, 2] + 0.2).all()
    assert last.hold_forces[:2, 2].sum() > 0.5 * WEIGHT


def test_a_heel_hook_holds_with_the_body_drawn_to_it_and_fails_with_the_body_away():
    holds = {"l": (-0.1, 2.8, "pocket", 0, 0.06), "r": (0.2, 2.8), "h": (0.55, 2.2)}
    holds |= {"a": (-0.25, 1.55, "foot"), "b": (0.25, 1.55, "foot")}

    def one_handed(shift):
        sim = climber(wall_of(holds, "lrab", overhang=35))
        play(sim, 1, reach={"right_foot": "h"}, hook={"right_foot": "heel"})
        assert play(sim, 1.5, shift=shift)[-1].holds == ("l", "r", "a", "h")
        return play(sim, 3, release=("right_hand",))[-1]

    drawn = one_handed((0.2, -0.3, 0))
    assert (drawn.holds, drawn.hooks[3]) == (("l", None, "a", "h"), "heel")
    assert drawn.hold_forces[3, 2] > 0.15 * WEIGHT
    assert one_handed((-0.4, 0.3, 0)).outcome == "fell"


def test_a_toe_hook_pulls_on_the_far_side_of_a_hold_harder_than_a_standing_foot():
    hold, toward_the_body = (
        Hold("t", PANEL, (1, 1), "jug", -90),
        np.array([-0.8, -0.4, 0.2]) / 0.84**0.5,
    )
    hooked, standing = foot_grip(on_hold(hold), "toe"), foot_grip(on_hold(hold, stood_on=True))
    assert hooked.capacity(toward_the_body) > 1.5 * standing.capacity(toward_the_body)
    wall = wall_of(
        {"l": (-0.25, 2.8), "r": (0.1, 2.8), "t": (0.75, 1.9, "jug", -90)} | FEET, "lrab", 30
    )
    last = play(climber(wall), 1, reach={"right_foot": "t"}, hook={"right_foot": "toe"})[-1]
    assert (last.holds[3], last.hooks[3]) == ("t", "toe")


def test_an_overloaded_hand_gives_a_short_warning_and_then_says_why_it_slipped():
    frames = play(climber(bar(hold=("crimp",), overhang=5)), 12)
    warned, slipped = (
        next(frame for frame in frames for event in frame.events if event.kind == kind)
        for kind in ("slipping", "slip")
    )
    assert 0.2 < slipped.t - warned.t < 0.5
    line = next(event.detail for event in slipped.events if event.kind == "slip")
    assert re.match(r"\w+ hand slipped off the \w+ crimp [\d.]+ m up: .* no foot on. Keep a", line)
    hand = LIMBS.index(next(event.limb for event in slipped.events if event.kind == "slip"))
    before = frames[frames.index(slipped) - 1]
    load, capacity = np.linalg.norm(before.hold_forces[hand]), before.capacities[hand]
    assert capacity < load == pytest.approx(WEIGHT / 2, rel=0.05)


def test_a_slip_never_asks_for_the_pull_that_has_just_failed():
    frames = play(climber(bar(hold=("sloper",), overhang=25), body__load=60), 2)
    lines = [line for _, line in slips(frames)]
    assert "too poor for that much weight. Take a better hold" in lines[0]


def test_the_aim_shows_how_good_a_placement_would_be_from_here():
    def promised(kind, rotation):
        holds = {"l": (-0.25, 2.8), "r": (0.25, 2.8), "x": (0.25, 3.15, kind, rotation)} | FEET
        sim = climber(wall_of(holds, "lrab"))
        aim = tuple(sim.wall.holds["x"].grip_point)
        return column(play(sim, 0.5, aim={"right_hand": aim}), "aimed_capacities")[-1, 1]

    assert promised("jug", 0) > 2 * promised("edge", 0) > 10 * promised("edge", 180) > 0
