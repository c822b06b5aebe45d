"""Hands, legs, chalk, dust, ghosts, the rope and thumbnails."""

from dataclasses import replace

import numpy as np
import pytest
from render.filming import pixels
from render.test_art import skin
from trials import drop_off

from climber import Simulation, load_wall
from climber.base.terms import TICK
from climber.body.anatomy import SIDES
from climber.render.camera.camera import Camera
from climber.render.characters import leg_overlap
from climber.render.characters.figure import BONE, FINGERS, TIE_IN, TOE
from climber.render.characters.figure_pose import Poser
from climber.render.draw_state import DrawStateBuilder
from climber.render.effects.chalk_marks import MOST_MARKS
from climber.render.effects.rope import RopeMeshBuilder
from climber.render.export.thumbnail import overview, thumbnail
from climber.render.scenery.daylight import daylight_of
from climber.render.scenery.scenery import Scenery
from climber.render.software.renderer import SoftwareRenderer
from climber.wall.model import Wall
from climber.wall.parts.bolts import Bolt
from climber.wall.parts.panels import Panel
from climber.wall.queries.geometry import WallGeometry


def moments(wall, frames):
    animator = DrawStateBuilder(wall)
    return [animator.build(frame, TICK) for frame in frames]


def is_chalked(moment, point):
    return np.linalg.norm(moment.chalk[..., :3] - point, axis=2).min() < 0.05


def deepest_leg_overlap(places, turns, scale):
    joints = np.array(
        [
            [*places[thigh : thigh + 3], places[thigh + 2] + turns[thigh + 2] @ TOE]
            for thigh in (BONE["left_thigh"], BONE["right_thigh"])
        ]
    )
    return leg_overlap.deepest(joints, scale)[0]


def test_a_hand_that_closes_beside_its_hold_is_drawn_on_it(ladder, move):
    frame, hold = move[-1], ladder.holds["l7"]
    aside = replace(frame, tips=frame.tips + np.array([0.04, 0, 0]))
    fingers = Poser(ladder).bones(aside)[[BONE["left_middle_tip"], BONE["left_ring_tip"]], :, 3]
    assert fingers[:, 0].mean() == pytest.approx(hold.grip_point[0], abs=0.002)


def test_two_hands_on_one_hold_lie_side_by_side(ladder, move):
    frame = move[0]
    matched = replace(
        frame, holds=frame.holds[:1] * 2 + frame.holds[2:], tips=frame.tips[[0, 0, 2, 3]]
    )
    bones = Poser(ladder).bones(matched)
    left, right = (
        np.concatenate([skin(bones, f"{side}_{finger}_middle") for finger in FINGERS])
        for side in ("left", "right")
    )
    assert left[:, 0].max() < right[:, 0].min()


def test_only_two_fingers_go_into_a_pocket_and_a_crimp_is_bent_more_than_a_sloper(ladder, move):
    def bends(kind):
        bones = Poser(ladder).bones(replace(move[0], hold_kinds=(kind, *move[0].hold_kinds[1:])))
        palm, *tips = (
            bones[BONE[f"left_{part}"], :, 2] for part in ("hand", "middle_middle", "index_middle")
        )
        return np.degrees(np.arccos(np.array(tips) @ palm / move[0].scale ** 2))

    assert np.ptp(bends("jug")) < 5
    assert np.diff(bends("pocket")) > 45
    assert (bends("crimp") > bends("sloper") + 45).all()


def test_easing_ends_in_the_pose_that_a_still_picture_has(ladder, move):
    eased = moments(ladder, [*move, *[move[-1]] * 90])[-1].bones
    assert eased == pytest.approx(Poser(ladder).bones(move[-1]), abs=1e-3)


@pytest.mark.parametrize("apart", [0.09, 0.05])
def test_legs_that_touch_are_drawn_apart(apart):
    wall = load_wall("gaps")
    frame = Simulation(wall).frame
    left, right = (slice(BONE[f"{side}_shank"], BONE[f"{side}_foot"] + 1) for side in SIDES)
    places = frame.segment_positions.copy()
    places[left] = places[right] - apart * frame.face[0]
    assert deepest_leg_overlap(places, frame.segment_rotations * frame.scale, frame.scale) > 0.02
    bones = Poser(wall).bones(replace(frame, segment_positions=places))
    assert deepest_leg_overlap(bones[:, :, 3], bones[:, :, :3], frame.scale) < 0.01


def test_a_grab_leaves_chalk_and_dust_and_a_rewind_rubs_them_out(ladder, move):
    *seen, later, rewound = moments(ladder, [*move, replace(move[-1], t=3.0), move[2]])
    start, taken = (ladder.holds[name].grip_point for name in (move[0].holds[0], "l7"))
    grab = next(k for k, frame in enumerate(move) if frame.holds[0] == "l7")
    assert not is_chalked(seen[grab - 1], taken)
    assert seen[grab - 1].puffs is None
    assert np.linalg.norm(seen[grab + 3].puffs[:, :3] - taken, axis=1).max() < 0.2
    assert [is_chalked(later, point) for point in (start, taken)] == [True, True]
    assert later.puffs is None
    assert [is_chalked(rewound, point) for point in (start, taken)] == [True, False]


def test_chalk_does_not_pile_up_for_ever(ladder, move):
    frames = [replace(move[-(k % 2)], t=k) for k in range(2 * MOST_MARKS + 1)]
    seen = moments(ladder, frames)
    assert len(seen[-1].chalk) == len(seen[MOST_MARKS].chalk) > 10 * len(seen[0].chalk)


def test_chalk_lies_on_rock_and_rides_on_a_moving_panel():
    crag, machine = load_wall("crag"), load_wall("machine")
    chalk = DrawStateBuilder(crag).build(Simulation(crag).frame).chalk[..., :3].reshape(-1, 3)
    assert np.abs(WallGeometry(crag).clearance(chalk, 0.5)).max() < 0.04
    hold = next(hold for hold in machine.holds.values() if hold.panel.motion)
    frame = Simulation(machine).frame
    frame = replace(frame, holds=(hold.id, None, None, None), panel_shifts=0 * frame.panel_shifts)
    frame = replace(frame, panel_rotations=0 * frame.panel_rotations + np.eye(3))
    before, after = moments(machine, [frame, replace(frame, panel_shifts=frame.panel_shifts + 1)])
    assert is_chalked(before, hold.grip_point)
    assert after.chalk[..., :3] == pytest.approx(before.chalk[..., :3] + 1)


def test_a_ghost_is_seen_and_seen_through(ladder, move):
    frame, step = move[0], np.array([0.8, 0.0, 0.0])
    ghost = replace(
        frame,
        **{name: getattr(frame, name) + step for name in ("com", "tips", "segment_positions")},
    )
    renderer, view = SoftwareRenderer(Scenery.of(ladder)), Camera(ladder, frame).view(160, 120)
    x, y, _ = view.pixel(frame.keyjoints.mean(0) + step)
    bare, haunted, on_top = (
        DrawStateBuilder(ladder).build(frame, ghosts=g) for g in ((), [ghost], [frame])
    )
    wood, tinted = (
        pixels(renderer.picture(view, m))[round(120 - y), round(x)] for m in (bare, haunted)
    )
    assert wood[0] - 20 > tinted[0] > wood[0] / 2
    assert tinted[2] > wood[2]
    assert on_top.ghosts[0].opacity < haunted.ghosts[0].opacity / 3


def test_the_rope_runs_from_the_belayer_over_a_lip_through_the_clips_to_the_harness():
    wall = load_wall("overhang")
    _, steep, head = wall.panels
    wall = replace(wall, bolts=(Bolt("a", (0.6, 1.5), steep), Bolt("b", (0.6, 1.0), head)))
    frame = Simulation(wall).frame
    bones = Poser(wall).bones(frame)

    def path(**state):
        return RopeMeshBuilder(wall).path(replace(frame, rope=frame.rope._replace(**state)), bones)

    line = path(clipped=("a", "b"), slack=0.0)
    passed = [wall.belay, *(bolt.point for bolt in wall.bolts), bones[0] @ (*TIE_IN, 1)]
    gaps = np.linalg.norm(line[:, None] - passed, axis=2)
    assert gaps.min(axis=0) == pytest.approx(0)
    assert np.diff(gaps.argmin(axis=0)).min() > 0
    between = np.linspace(line[:-1], line[1:], 30).reshape(-1, 3)
    assert WallGeometry(wall).clearance(between, 1.0).min() > 0
    assert path(slack=0.5)[:, 2].min() < path(slack=0.0)[:, 2].min() - 0.2
    assert Scenery.of(wall).roped


def test_a_landing_raises_dust():
    seen = moments(load_wall("overhang"), drop_off("overhang", 12))
    assert seen[15].puffs is None
    thickest = max((moment.puffs for moment in seen if moment.puffs is not None), key=len)
    assert len(thickest) > 10
    assert thickest[:, 2].mean() < 0.3


def test_the_daylight_goes_with_the_weather_and_varies_from_wall_to_wall(ladder):
    fair = {daylight_of(replace(ladder, name=name)) for name in "ABCDEFGHIJKLMNOP"}
    assert len(fair) == 3
    assert len(fair | {daylight_of(load_wall(name)) for name in ("gale", "stealth")}) == 5


@pytest.mark.parametrize("heading", [0, 130])
@pytest.mark.parametrize("size", [(3, 4), (12, 3), (3, 30)])
def test_a_thumbnail_is_filled_by_the_whole_face(size, heading):
    panel = Panel("p", (5, 5, 0), size, 15, heading)
    view = overview(Wall("w", (panel,), {}), (320, 180))
    corners = np.array([panel.point(x * size[0], y * size[1]) for x in (-0.5, 0.5) for y in (0, 1)])
    assert 0.8 < np.abs(view.project(corners)[:, :2] / (160, 90) - 1).max() < 1
    assert view.axes[2] @ panel.axes[2] < -0.5


def test_a_thumbnail_is_kept_and_drawn_again_if_it_is_damaged_or_cannot_be(ladder, tmp_path):
    first = pixels(thumbnail(ladder, (64, 36), tmp_path / "new"))
    (kept,) = (tmp_path / "new").iterdir()
    written = kept.stat().st_ino
    assert (pixels(thumbnail(ladder, (64, 36), kept.parent)) == first).all()
    assert kept.stat().st_ino == written
    kept.write_bytes(kept.read_bytes()[:200])
    for folder in (kept.parent, kept):
        assert (pixels(thumbnail(ladder, (64, 36), folder)) == first).all()
    assert thumbnail(Wall("bare", (), {}), (64, 36)).size == (64, 36)
