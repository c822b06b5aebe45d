"""The drawn climber and holds agree with the simulated ones."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from climber import Command, Settings, Simulation
from climber.render.characters.figure import BAG_MOUTH, BONE, FOREARM, THIGH, UPPER_ARM, figure
from climber.render.characters.figure_pose import Poser
from climber.render.interpolation import blend
from climber.render.lighting import Sun
from climber.render.scenery.holds import hold_mesh, hold_shape
from climber.wall.model import Wall
from climber.wall.parts.holds import HOLD_KINDS, Hold
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route


def skin(bones, name):
    mesh = figure()
    return (
        mesh.positions[mesh.bones == BONE[name]] @ bones[BONE[name], :, :3].T
        + bones[BONE[name], :, 3]
    )


def test_every_kind_of_hold_has_its_own_shape_and_colour():
    for first, second in combinations(map(hold_shape, HOLD_KINDS), 2):
        sizes = [np.ptp(mesh.positions, axis=0) for mesh in (first, second)]
        assert np.abs(sizes[0] - sizes[1]).max() > 0.02
        assert np.abs(first.colours[0] - second.colours[0]).max() > 0.2


def test_a_hold_turns_with_its_rotation():
    panel = Panel("p", (0, 0, 0), (2, 2))
    width, _, height = np.ptp(hold_mesh(Hold("h", panel, (0, 1), "edge", 90)).positions, axis=0)
    assert height > 3 * width


@pytest.mark.parametrize("height", [1.55, 1.95])
def test_the_drawn_limbs_fit_the_simulated_body(ladder, height):
    frame = Simulation(ladder, Settings().override({"body.height": height})).frame
    for upper, lower, length in (
        ("upper_arm", "forearm", UPPER_ARM),
        ("forearm", "hand", FOREARM),
        ("thigh", "shank", THIGH),
    ):
        ends = frame.segment_positions[[BONE[f"left_{upper}"], BONE[f"left_{lower}"]]]
        assert np.linalg.norm(ends[0] - ends[1]) == pytest.approx(length * frame.scale, abs=1e-3)
    bones = Poser(ladder).bones(frame)
    parts = ("left_middle_tip", "right_middle_tip", "left_foot", "right_foot")
    for hold, part in zip(frame.holds, parts, strict=True):
        gaps = skin(bones, part) - ladder.holds[hold].grip_point
        assert np.linalg.norm(gaps, axis=1).min() < 0.04


def test_fingers_curl_toward_the_wall_on_a_hold_and_open_in_the_air(ladder, move):
    def bend(frame):
        bones = Poser(ladder).bones(frame)
        palm, tips = (bones[BONE[f"left_{part}"], :, 2] for part in ("hand", "middle_tip"))
        return np.degrees(np.arccos(palm @ tips / frame.scale**2))

    assert bend(move[3]) < 30
    assert bend(move[0]) > 90
    bones = Poser(ladder).bones(move[0])
    assert skin(bones, "left_middle_tip")[:, 1].mean() > skin(bones, "left_hand")[:, 1].mean()


def test_a_blend_lies_between_its_frames_and_stays_rigid(move):
    before, after = move[5:7]
    assert blend(before, after, 0).tips == pytest.approx(before.tips)
    half = blend(before, after, 0.5)
    assert half.tips == pytest.approx((before.tips + after.tips) / 2)
    assert np.linalg.det(half.segment_rotations) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("overhang", [-30, 0, 45])
@pytest.mark.parametrize("heading", [0, 100, 180])
def test_the_sun_lights_a_wall_at_any_heading(heading, overhang):
    panel = Panel("p", (0, 0, 0), (3, 4), overhang, heading)
    sun = Sun.over(Wall("w", (panel,), {}, Route({}, ())))
    assert sun.direction @ panel.axes[2] > 0.2
    assert sun.direction[2] > 0.3


def test_a_hold_is_drawn_to_its_size():
    panel = Panel("p", (0, 0, 0), (2, 2))
    thin, usual, deep = (
        np.ptp(hold_mesh(Hold("h", panel, (0, 1), "edge", size=size)).positions[:, 1])
        for size in (0.008, None, 0.04)
    )
    assert 1.4 * thin < usual < deep / 1.4


def test_the_drawn_limbs_take_the_length_of_another_build(ladder):
    frame = Simulation(ladder, Settings().override({"body.profile": "elite_female"})).frame
    frame = replace(frame, holds=(None,) * 4, hold_kinds=(None,) * 4)  # a hold would move the ends
    bones = Poser(ladder).bones(frame)
    for upper, lower, length in (("upper_arm", "forearm", UPPER_ARM), ("thigh", "shank", THIGH)):
        end = bones[BONE[f"left_{upper}"]] @ (0, 0, -length, 1)
        assert end == pytest.approx(frame.segment_positions[BONE[f"left_{lower}"]], abs=1e-3)


def wander(wall, frame, bone):
    """How far a bone strays in a second during which the simulated body is still."""
    moments = [Poser(wall).bones(replace(frame, t=t)) for t in np.linspace(0, 1, 41)]
    return np.ptp([bones[BONE[bone], :, 3] for bones in moments], axis=0).max()


def test_an_arm_trembles_near_failure_and_its_fingers_stay_on(ladder, move):
    assert wander(ladder, move[0], "left_forearm") == 0
    for strain in ({"loads": np.full(4, 0.98)}, {"reserves": np.full(2, 0.05)}):
        assert wander(ladder, replace(move[0], **strain), "left_forearm") > 0.01
        assert wander(ladder, replace(move[0], **strain), "left_middle_tip") == 0


def test_a_chalking_hand_is_in_the_bag_and_then_shakes_out_only_if_pumped(ladder):
    simulation = Simulation(ladder)
    frame = simulation.step(Command(chalk=("right_hand",)))
    while not any(event.kind == "chalked" for event in frame.events):
        frame = simulation.step()
    bones = Poser(ladder).bones(frame)
    mouth = bones[BONE["trunk"]] @ (*BAG_MOUTH, 1)
    assert np.linalg.norm(bones[BONE["right_middle_base"], :, 3] - mouth) < 0.03
    for _ in range(90):
        frame = simulation.step()
    assert wander(ladder, frame, "right_middle_base") == 0
    assert wander(ladder, replace(frame, reserves=np.full(2, 0.5)), "right_middle_base") > 0.04


def test_a_palm_and_a_smearing_shoe_touch_the_wall(ladder):
    simulation = Simulation(ladder)
    places = {"right_hand": (0.65, -0.045, 1.6), "right_foot": (0.45, -0.045, 0.6)}
    simulation.step(Command(reach=places))
    touching = {}
    for _ in range(90):
        frame = simulation.step()
        for limb, part in ((1, "right_middle_tip"), (3, "right_foot")):
            if frame.hold_kinds[limb] == "face":
                touching.setdefault(part, skin(Poser(ladder).bones(frame), part)[:, 1].max())
    assert list(touching.values()) == pytest.approx([0, 0], abs=0.022)
