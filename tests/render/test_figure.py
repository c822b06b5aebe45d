"""The drawn figure's spine, shoulders, hands, shoes and signs of strain."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from courses import Course, box
from render.test_art import skin, wander
from scenes import bar, climber, target

from climber.app.play.recording import MemoryRecorder
from climber.base.vectors import about_x, about_z, rotation_matrix
from climber.body.profiles import BUILDS
from climber.render.camera.camera import Camera
from climber.render.characters.figure import (
    BAG,
    BONE,
    BONES,
    DIGITS,
    FOREARM,
    SHIRT,
    UPPER_ARM,
    WAIST_LEVELS,
    WEBBING,
    figure,
)
from climber.render.characters.figure_pose import Poser
from climber.render.characters.head_room import clear_of_arms
from climber.render.characters.trunk_pose import pose_trunk
from climber.render.draw_state import DrawStateBuilder
from climber.render.scenery.holds import hold_mesh
from climber.sim.replay.reader import load_replay
from climber.wall.parts.holds import HOLD_KINDS

GRIPS = ("jug", "crimp", "sloper", "pinch")


@pytest.fixture(scope="module")
def stance():
    wall = target()
    return wall, climber(wall).frame


def on_kind(frame, kind):
    """A stance's wall and frame, with holds of another kind under the hands."""
    return target(hands=(kind,)), replace(frame, hold_kinds=(kind, kind, *frame.hold_kinds[2:]))


def gap_to(hold, points):
    """From the nearest of some points to a hold's surface."""
    mesh = hold_mesh(hold)
    shares = np.array([(a, b, 6 - a - b) for a in range(7) for b in range(7 - a)]) / 6
    surface = (shares @ mesh.positions[mesh.triangles]).reshape(-1, 3)
    return np.linalg.norm(points[:, None] - surface, axis=2).min()


def standing():
    bones = np.tile(np.eye(3, 4), (len(BONES), 1, 1))
    bones[[BONE["left_upper_arm"], BONE["right_upper_arm"]], :, 3] = (
        (-0.175, 0, 0.5),
        (0.175, 0, 0.5),
    )
    return bones


def test_the_bones_fit_in_the_uniforms_that_any_opengl_has():
    assert 3 * len(BONES) + 20 <= 256


def test_the_waist_shares_out_a_bend_and_a_twist_and_keeps_its_girth():
    bones = standing()
    turn = about_x(-1.0) @ about_z(0.75)
    pivot = np.array([0, 0, 0.146])
    bones[BONE["chest"]] = np.column_stack([turn, pivot - turn @ pivot])
    pose_trunk(bones, 1.0, 0.0)
    names = ["trunk", *(f"waist_{level}" for level in range(len(WAIST_LEVELS))), "chest"]
    turns = bones[[BONE[name] for name in names], :, :3]
    steps = np.arccos((np.einsum("nij,nij->n", turns[1:], turns[:-1]) - 1) / 2)
    assert steps.max() < 0.4
    assert np.linalg.det(turns).min() > 0.95


@pytest.mark.parametrize("way", [(0, 0, 1), (-0.7, 0.7, 0), (0.2, -0.8, -0.5), (0, 0, -1)])
def test_a_sleeve_stays_round_and_on_its_arm_however_that_points_and_twists(way):
    way = np.array(way) / np.linalg.norm(way)
    seen = []
    for twist in (0.0, 2.5):
        bones = standing()
        across = np.cross(way, (0.3, 0.5, 0.1))
        across = rotation_matrix(twist * way) @ across / np.linalg.norm(across)
        bones[BONE["right_upper_arm"], :, :3] = np.array([across, np.cross(across, way), -way]).T
        pose_trunk(bones, 1.0, 0.0)
        joint = bones[BONE["right_upper_arm"], :, 3]
        assert np.linalg.norm(skin(bones, "right_shoulder") - joint, axis=1).min() > 0.05
        seen.append(skin(bones, "right_sleeve") - joint)
    assert seen[0] == pytest.approx(seen[1])
    assert seen[0].mean(0) / np.linalg.norm(seen[0].mean(0)) == pytest.approx(way, abs=1e-6)


def test_the_shirt_rises_with_the_shoulders_in_a_hang():
    wall = bar()
    frame = climber(wall).frame
    bones = Poser(wall).bones(frame)
    mesh = figure()
    girdle = mesh.bones == BONE["left_girdle_4"]
    assert mesh.colours[girdle, 0].min() > 0.7 * SHIRT[0]
    unshrugged = mesh.positions[girdle] @ bones[BONE["chest"], :, :3].T + bones[BONE["chest"], :, 3]
    assert (skin(bones, "left_girdle_4") - unshrugged)[:, 2].min() > 0.04


def test_the_chalk_bag_and_the_harness_are_on_the_pelvis_and_the_thighs():
    mesh = figure("female", roped=True)
    worn = (mesh.colours == BAG).all(1) | (mesh.colours == WEBBING).all(1)
    carriers = {BONES[bone] for bone in mesh.bones[worn]}
    assert carriers == {"trunk", "left_thigh", "right_thigh", "head"}  # the last has a hair tie


@pytest.mark.parametrize("model", ["human", "rigid"])
def test_fingers_lie_on_every_kind_of_hold_and_the_arm_keeps_its_length(model):
    start = climber(target(), body__model=model).frame
    for kind in HOLD_KINDS:
        wall, frame = on_kind(start, kind)
        bones = Poser(wall).bones(frame)
        assert gap_to(wall.holds["r"], skin(bones, "right_middle_tip")) < 0.006
        joints = bones[BONE["right_upper_arm"] : BONE["right_hand"] + 1, :, 3]
        lengths = np.linalg.norm(np.diff(joints, axis=0), axis=1) / frame.scale
        assert lengths == pytest.approx([UPPER_ARM, FOREARM], rel=0.05)


@pytest.mark.parametrize("model", ["human", "rigid"])
def test_a_free_hand_is_at_the_simulated_wrist(model):
    wall = target()
    frame = climber(wall, body__model=model).frame
    frame = replace(frame, holds=(None,) * 4, hold_kinds=(None,) * 4)
    arm = slice(BONE["right_upper_arm"], BONE["right_hand"] + 1)
    drawn = Poser(wall).bones(frame)[arm, :, 3]
    assert drawn == pytest.approx(frame.segment_positions[arm], abs=1e-3)


def test_a_jug_a_crimp_a_sloper_and_a_pinch_each_shape_the_hand_differently(stance):
    def shape(kind):
        wall, frame = on_kind(stance[1], kind)
        bones = Poser(wall).bones(frame)
        points = np.concatenate([skin(bones, f"right_{digit}") for digit in DIGITS])
        return (points - bones[BONE["right_hand"], :, 3]) @ bones[BONE["right_hand"], :, :3]

    for first, second in combinations(map(shape, GRIPS), 2):
        assert np.linalg.norm(first - second, axis=1).max() > 0.03


def test_the_fingers_go_down_behind_the_lip_of_a_jug(stance):
    wall, frame = on_kind(stance[1], "jug")
    bones = Poser(wall).bones(frame)
    _, up, out = wall.holds["r"].axes
    middle, last = (bones[BONE[f"right_middle_{part}"], :, 3] for part in ("middle", "tip"))
    assert (last - middle) @ up < 0
    assert (last - wall.panels[0].origin) @ out < 0.035


def test_the_palms_lie_flat_on_the_top_through_the_press_of_a_mantle():
    course = Course(box((-2, 2), (3, 6), (0, 4)), at=(0, 2.6, 3.2))
    course.play(1.3)
    frames = course.play(4, "ground", jump=True) + course.play(0.25)
    poser = Poser(course.sim.wall)
    palms = [poser.bones(frame, 1 / 60)[BONE["left_hand"]].copy() for frame in frames]
    for palm in palms[-20:]:
        assert palm[2, 1] < -0.95
        assert palm[1:, 3] == pytest.approx((3.02, 4.02), abs=0.025)


def test_a_faller_looks_down(stance):
    wall, frame = stance
    falling = replace(frame, state="fall", holds=(None,) * 4, hold_kinds=(None,) * 4)
    assert Poser(wall).bones(falling)[BONE["head"], 2, 1] < -0.3


def test_a_face_that_looks_down_turns_aside_from_a_raised_arm():
    bones = standing()
    bones[BONE["head"], :, 3] = 0, 0, 0.55
    gaze = np.array([-0.8, -0.7])  # down and to the right
    assert (clear_of_arms(gaze, bones, 1.0) == gaze).all()
    bones[BONE["right_forearm"], :, 3] = 0.1, 0.12, 0.78
    assert clear_of_arms(gaze, bones, 1.0)[0] > -0.3


def test_the_thumb_opposes_the_fingers_on_a_pinch(stance):
    wall, frame = on_kind(stance[1], "pinch")
    bones = Poser(wall).bones(frame)
    thumb, finger = (skin(bones, f"right_{digit}_tip") for digit in ("thumb", "middle"))
    assert thumb[:, 0].max() < wall.holds["r"].grip_point[0] < finger[:, 0].min()
    assert gap_to(wall.holds["r"], thumb) < 0.01


@pytest.mark.parametrize(("turn", "edge"), [(-1.2, -1), (1.2, 1)], ids=["inside", "outside"])
def test_a_turned_shoe_stands_on_the_edge_that_is_toward_the_wall(stance, turn, edge):
    wall, frame = stance
    foot = BONE["right_foot"]
    rotations, positions = frame.segment_rotations.copy(), frame.segment_positions.copy()
    toe = (frame.tips[3] - positions[foot]) @ rotations[foot]
    rotations[foot] = about_z(turn)
    positions[foot] = frame.tips[3] - rotations[foot] @ toe
    bones = Poser(wall).bones(
        replace(frame, segment_rotations=rotations, segment_positions=positions)
    )
    across = bones[foot, :, 0]
    assert edge * across[2] < -0.1  # that edge is the lower
    assert edge * across @ (wall.panels[0].point(0.25, 1.5, 0.025) - bones[foot, :, 3]) > 0.02
    assert gap_to(wall.holds["b"], skin(bones, "right_foot")) < 0.015


def test_an_arm_trembles_when_it_works_hard_or_works_tired_but_not_when_it_hangs(stance):
    wall, frame = stance

    def shake(elbow_torque, reserve):
        torques = np.zeros(23)
        torques[3] = elbow_torque
        strained = replace(frame, joint_torques=torques, keyjoint_reserves=np.full(4, reserve))
        poses = [Poser(wall).bones(replace(strained, t=t)) for t in np.linspace(0, 0.1, 7)]
        return np.ptp([bones[BONE["left_forearm"], :, 3] for bones in poses], axis=0).max()

    assert shake(30, 1.0) == 0
    # A tired climber's breath alone moves the elbow by some millimetres.
    assert shake(0, 0.05) < 0.008 < 0.014 < min(shake(90, 1.0), shake(30, 0.05))


def test_a_tired_leg_bounces_its_heel_and_keeps_its_toe_on(stance):
    wall, frame = stance
    frame = replace(frame, joint_torques=np.full(23, -40.0))
    assert wander(wall, frame, "left_foot") == 0
    for tired in ({"keyjoint_reserves": np.array([1, 1, 0.05, 1])}, {"trunk_reserve": 0.05}):
        poses = [Poser(wall).bones(replace(frame, t=t, **tired)) for t in np.linspace(0, 0.2, 9)]
        shoes = np.array([bones[BONE["left_foot"]] for bones in poses])
        heel, toe = (np.ptp(shoes @ (0, y, -0.069, 1), axis=0).max() for y in (-0.05, 0.17))
        assert toe < 0.005 < 0.02 < heel


def test_a_tired_climber_breathes_deeper_and_faster(stance):
    def breaths(**changes):
        frames = [replace(stance[1], t=t, **changes) for t in np.arange(0.05, 4, 0.2)]
        chests = [Poser(stance[0]).bones(frame)[BONE["chest"], :, 1] for frame in frames]
        depths = np.linalg.norm(chests, axis=1)
        return np.ptp(depths), np.count_nonzero(np.diff(depths > depths.mean()))

    assert (np.array(breaths(trunk_reserve=0.2)) > 2 * np.array(breaths())).all()


def test_the_face_grimaces_under_load_and_the_head_droops_when_spent(stance):
    wall, frame = stance
    calm, loaded, spent = (
        Poser(wall).bones(replace(frame, joint_torques=np.zeros(23), **changes))
        for changes in ({}, {"loads": np.full(4, 0.95)}, {"trunk_reserve": 0.1})
    )
    assert np.linalg.det(loaded[BONE["teeth"], :, :3]) > 5 * np.linalg.det(
        calm[BONE["teeth"], :, :3]
    )
    assert spent[BONE["head"], 2, 1] < calm[BONE["head"], 2, 1] - 0.25


@pytest.mark.parametrize("overhang", [-15, 0, 45])
def test_the_camera_has_the_whole_climber_in_the_picture_from_the_start(overhang):
    wall = target(overhang=overhang)
    frame = climber(wall).frame
    points = figure().posed(Poser(wall).bones(frame)).positions
    seen = Camera(wall, frame).view(1280, 720).project(points)[:, :2] / (640, 360) - 1
    assert np.abs(seen).max() < 0.9


def test_each_build_has_its_own_figure():
    male, female = map(figure, BUILDS)
    assert BONE["ponytail"] in female.bones
    assert BONE["ponytail"] not in male.bones
    waists = [mesh.positions[mesh.bones == BONE["waist_1"], 0].max() for mesh in (male, female)]
    assert waists[0] > 1.1 * waists[1]


def test_a_replay_and_a_ghost_keep_the_build_of_their_own_run(ladder, move, tmp_path):
    wall, mans_frame = ladder, move[0]
    recorder = MemoryRecorder(climber(wall, body__profile="advanced_female"))
    (path := tmp_path / "run.replay").write_bytes(recorder.replay())
    womans_frame = load_replay(path).takes[0].frames[0]
    state = DrawStateBuilder(wall).build(mans_frame, ghosts=[womans_frame])
    assert (state.build, state.ghosts[0].build) == ("male", "female")
