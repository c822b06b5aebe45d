"""A user's own URDF, through the real engine, with no code that knows of it."""

import json
import pickle

import bodies
import numpy as np
import pytest
from scenes import climber, column, ladder, play

from climber import (
    Command,
    InputError,
    Recorder,
    Settings,
    Simulation,
    load_replay,
    load_script,
    load_wall,
    run,
)
from climber.base.terms import LIMBS, SEGMENTS
from climber.body.links import merge_links
from climber.body.ragdoll import Ragdoll
from climber.body.urdf import parse_urdf
from climber.render.characters.figure import BONE, FOREARM, THIGH, figure
from climber.render.characters.figure_pose import Poser
from climber.sim.replay.rerun import verify
from climber.wall.catalog import script_beside

WAIST = 18  # among a frame's joint angles


def settings_for(folder, text, **more):
    (folder / "body.urdf").write_text(text, encoding="utf-8")
    return Settings().override({"body.model": folder / "body.urdf", **more})


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return settings_for(tmp_path_factory.mktemp("body"), bodies.with_a_waist())


@pytest.fixture(scope="module")
def climb(settings):
    wall = load_wall("ladder")
    return list(run(Simulation(wall, settings), load_script(script_beside(wall), wall)))


def test_it_climbs_the_ladder(climb):
    assert climb[-1].outcome == "topped"
    assert climb[-1].qp_failures == 0


def test_its_ledger_closes(climb):
    energy = climb[-1].energy
    assert abs(energy.residual) < 0.01 * energy.gross_muscle_work


def test_its_frames_keep_the_usual_joints_and_segments_first(climb):
    rigid = Settings().override({"body.model": "rigid"})
    usual, own = Simulation(load_wall("ladder"), rigid).frame, climb[0]
    assert (len(own.joint_angles), len(own.segment_positions)) == (19, 15)
    assert own.joint_angles[:18] == pytest.approx(usual.joint_angles, abs=0.5)
    assert np.abs(own.segment_positions[:14] - usual.segment_positions).max() < 0.15
    assert np.ptp(column(climb, "joint_angles")[:, WAIST]) > 0.01


def test_its_limbs_have_the_files_lengths(climb):
    stretches = dict(zip(SEGMENTS, climb[0].segment_stretches, strict=False))
    assert stretches["left_upper_arm"] / stretches["left_shank"] == pytest.approx(1.08)
    assert stretches["right_thigh"] / stretches["right_shank"] == pytest.approx(0.92)


def test_it_runs_on_planted_feet_goes_limp_and_gets_up(settings):
    sim = Simulation(load_wall("gaps"), settings)
    start = sim.frame.com
    frames = play(sim, 0.8, move=(0, 1))
    assert frames[-1].state == "ground"
    assert np.linalg.norm(frames[-1].com - start) > 1.5
    planted = column(frames, "planted")
    steps = np.linalg.norm(np.diff(column(frames, "tips")[:, 2:], axis=0), axis=2)
    assert planted.sum() > 20
    assert steps[planted[1:] & planted[:-1]].max() < 0.005
    sim.reset()
    assert np.abs(column(play(sim, 2, limp=True), "joint_angles")[:, WAIST]).max() > 0.3
    last = play(sim, 4, limp=False)[-1]
    assert (last.state, last.joint_angles[WAIST]) == ("ground", pytest.approx(0, abs=0.01))
    assert abs(last.energy.residual) < 20


def test_the_figure_bends_at_its_waist_and_has_its_limbs(settings):
    sim = Simulation(wall := load_wall("gaps"), settings)
    frame = max(play(sim, 2, limp=True), key=lambda frame: abs(frame.joint_angles[WAIST]))
    bones = Poser(wall).bones(frame)
    head = frame.segment_positions[SEGMENTS.index("head")]
    assert bones[BONE["chest"]] @ (0, 0, 0.6, 1) == pytest.approx(head, abs=0.002)
    assert np.linalg.norm(bones[BONE["trunk"]] @ (0, 0, 0.6, 1) - head) > 0.1
    assert (figure().bones == BONE["chest"]).any()
    for bone, length, end in (
        ("left_thigh", THIGH, "left_shank"),
        ("left_forearm", FOREARM, "left_hand"),
    ):
        assert bones[BONE[bone]] @ (0, 0, -length, 1) == pytest.approx(
            bones[BONE[end], :, 3], abs=0.002
        )


def test_a_command_draws_it(command, settings, tmp_path):
    for name, model in (("own.png", settings.body.model), ("usual.png", "human")):
        assert (
            command(f"render ladder --seconds 0 --out {name} --set", f"body.model={model}")[0] == 0
        )
    assert (tmp_path / "own.png").read_bytes() != (tmp_path / "usual.png").read_bytes()


def test_its_replay_shows_and_verifies_without_the_file(tmp_path):
    settings = settings_for(tmp_path, bodies.with_a_waist())
    sim = Simulation(load_wall("ladder"), settings)
    with Recorder(tmp_path / "own.replay") as recorder:
        recorder.start(sim)
        for order in [Command(reach={"left_hand": "l7"})] + [None] * 40:
            sim.step(order)
            recorder.add(order)
    (tmp_path / "body.urdf").unlink()
    replay = load_replay(tmp_path / "own.replay")
    (take,) = replay.takes
    assert take.frames[-1].segment_positions == pytest.approx(sim.frame.segment_positions, abs=1e-5)
    assert take.settings() == settings
    assert verify(replay) is None


@pytest.mark.parametrize(("torque", "binds"), [(400, False), (12, True)])
def test_a_hinge_that_both_arms_share_has_its_own_limit(torque, binds, tmp_path, monkeypatch):
    sim = Simulation(ladder(40), settings_for(tmp_path, bodies.with_a_waist(torque)))
    apply, shares = Ragdoll.apply, []

    def watched(ragdoll, actuation, *rest):
        waist = ragdoll.model.hinge_names.index("waist")
        whole = actuation.drive[waist] + actuation.posture[waist]
        shares.append(abs(whole) / ragdoll.model.strengths[waist, 0])
        apply(ragdoll, actuation, *rest)

    monkeypatch.setattr(Ragdoll, "apply", watched)
    frames = play(sim, 1, shift=(0, 0.2, -0.1))
    assert max(shares) <= 1 + 1e-9
    assert (max(shares) > 0.9) == binds
    assert (np.abs(column(frames, "joint_torques")[:, WAIST]).max() > 100) != binds


def test_settings_carry_the_file_and_tell_an_edit(tmp_path):
    before = settings_for(tmp_path, bodies.with_a_waist())
    after = settings_for(tmp_path, bodies.with_a_waist(100))
    assert before != after
    assert pickle.loads(pickle.dumps(before)) == before
    assert before.override({"body.mass": 60}).body.model == before.body.model
    assert json.loads(json.dumps(before.flat()))["body.model"] == str(tmp_path / "body.urdf")


def test_a_settings_file_names_its_urdf_from_its_own_folder(tmp_path):
    own = settings_for(tmp_path, bodies.with_a_waist())
    (tmp_path / "me.toml").write_text('body.model = "body.urdf"', encoding="utf-8")
    assert Settings().with_config(tmp_path / "me.toml") == own


def test_a_copy_of_the_shipped_file_is_the_shipped_body(tmp_path):
    copy = Simulation(ladder(), settings_for(tmp_path, bodies.text(bodies.shipped())))
    ends = [
        play(sim, 0.5, release=LIMBS[:1])[-1]
        for sim in (copy, climber(ladder(), body__model="rigid"))
    ]
    assert (ends[0].segment_positions == ends[1].segment_positions).all()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</robot>", "", "not valid XML"),
        ('format="1"', 'format="2"', "needs a newer Climber"),
        ('"left_elbow"', '"elbow"', "the way to 'left_hand_tip' needs the hinges .*left_elbow"),
        ('"left_heel"', '"heel"', "needs a link named 'left_heel'"),
        ('"neck" type="fixed"', '"neck" type="continuous"', "joint 'neck': its type must be"),
        ('xyz="0 0 0.6"', 'xyz="0 0 0.6" rpy="0 1 0"', "joint 'neck': .* must not be turned"),
        ('xyz="0 0 0.6"', 'xyz="0 0 600"', "joint 'neck': <origin> xyz: must be from"),
        ('xyz="0 0 -0.282"', 'xyz="0.05 0 -0.282"', "'left_elbow': it must lie straight below"),
        ('<axis xyz="-1 0 0"', '<axis xyz="1 0 0"', "'left_knee': its axis must be -1 0 0"),
        ('<axis xyz="-1 0 0"', '<axis xyz="-1e-200 0 0"', "'left_knee': its axis has no direction"),
        ('xyz="-0.18 0 0.5"', 'xyz="0.19 0 0.5"', "'left_shoulder_raise': it must lie to the left"),
        ('xyz="0.088 0 0"', 'xyz="-0.088 0 0"', "'left_hip_flex': it must lie to the left"),
        ('sphere radius="0.095"', 'mesh filename="head.stl"', "link 'head': each <collision>"),
        ('value="0.1"', 'value="0"', "'left_shoulder_yoke' needs a mass"),
        ('value="0.1"', 'value="nan"', "<mass> value: must be a finite number"),
        ('<parent link="trunk" />', '<parent link="torso" />', "its parent 'torso' is not a link"),
    ],
)
def test_a_urdf_that_cannot_be_simulated_is_refused_with_the_cause(old, new, message, tmp_path):
    text = bodies.text(bodies.shipped())
    assert old in text
    with pytest.raises(InputError, match=f"body.model: .*body.urdf: .*{message}"):
        settings_for(tmp_path, text.replace(old, new))


@pytest.mark.parametrize(
    ("first", "second", "hinge"),
    [
        ("left_thigh", "right_thigh", "left_hip_twist"),
        ("left_upper_arm", "left_shoulder_ring", "left_shoulder_twist"),
        ("left_forearm", "left_hand_tip", "left_elbow"),
    ],
)
def test_a_segment_in_another_links_place_is_refused(first, second, hinge, tmp_path):
    text = bodies.text(bodies.shipped()).replace(f'"{first}"', "@")
    text = text.replace(f'"{second}"', f'"{first}"').replace("@", f'"{second}"')
    with pytest.raises(InputError, match=f"link '{first}' must be turned by '{hinge}'"):
        settings_for(tmp_path, text)


def test_a_replays_urdf_that_is_not_unicode_is_refused():
    with pytest.raises(InputError, match="not valid XML"):
        parse_urdf('<robot name="\ud800"/>')


def test_legs_with_no_shapes_still_count_in_the_height():
    robot = bodies.shipped()
    del robot.attrib["height"]
    for link in robot.findall("link")[2:]:
        for shape in link.findall("collision"):
            link.remove(shape)
    crown, heel = 0.6 + 0.105 + 0.095, -0.422 - 0.434 - 0.05
    assert merge_links(bodies.text(robot)).height == pytest.approx(crown - heel)


def test_an_unknown_body_is_one_message(command):
    status, _, err = command("run ladder --set body.model=humen")
    assert (status, err.count("\n")) == (2, 1)
    assert "give human, rigid or a URDF's path" in err


def test_the_on_foot_capsule_fits_a_body_with_short_legs(tmp_path):
    robot = bodies.shipped()
    del robot.attrib["height"]
    bodies.lengthen(robot, "thigh", "knee", 0.6)
    sim = Simulation(load_wall("gaps"), settings_for(tmp_path, bodies.text(robot)))
    sim.step()
    context = sim._climber.context
    capsule = context.motor.upright
    crown = context.head[2] + context.model.shape_radii[context.model.head_shape]
    assert 0 < context.position[2] + capsule.above - crown < 0.05
    assert context.position[2] - capsule.below - context.floor.point[2] == pytest.approx(
        0.47, abs=0.03
    )
