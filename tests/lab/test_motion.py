"""Motion files, read back by other libraries. benchmarks/exports.py adds two more."""

import numpy as np
import pytest
import trimesh
from motion_readers import Gltf, bvh_tips, from_opensim, from_y_up, mot_tips

from climber import InputError, Simulation, load_script, load_wall
from climber.base.terms import LIMBS
from climber.cli.pictures import check_export, export_take
from climber.render.characters.figure import figure
from climber.render.characters.figure_pose import Poser
from climber.sim.replay.reader import load_replay
from climber.sim.replay.recorder import Recorder
from climber.sim.scripts.playback import play
from samples import ROOT

TOLERANCE = 0.0005  # m


@pytest.fixture(scope="module", params=["machine", "gaps", "released"])
def take(request, tmp_path_factory):
    if request.param == "released":
        return load_replay(ROOT / "tests" / "fixtures" / "replay-v1.replay").takes[0]
    wall = load_wall(request.param)
    script = load_script(ROOT / "walls" / f"{request.param}.jsonl", wall)
    path = tmp_path_factory.mktemp("take") / "a.replay"
    with Simulation(wall, script.settings) as simulation, Recorder(path) as recorder:
        for command, frame in play(simulation, script, 1.5):
            recorder.add(command) if frame.tick else recorder.start(simulation)
    return load_replay(path).takes[0]


def exported(take, path):
    last = min(len(take.frames) - 1, 90)
    export_take(take, 10, last, 1.0, path)
    frames = take.frames[10 : last + 1]
    return frames, np.array([frame.tips for frame in frames])


def test_a_bvh_puts_the_hands_and_feet_where_the_frames_have_them(take, tmp_path):
    frames, tips = exported(take, path := tmp_path / "a.bvh")
    assert np.abs(bvh_tips(path, frames) - tips).max() < TOLERANCE


def test_a_gltf_has_the_tips_the_drawn_figure_and_the_wall(take, tmp_path):
    frames, tips = exported(take, path := tmp_path / "a.glb")
    gltf = Gltf(path)
    assert np.abs(gltf.tips() - tips).max() < TOLERANCE
    drawn = figure(frames[0].build).posed(Poser(take.wall).bones(frames[0])).positions
    assert np.quantile(np.linalg.norm(gltf.skin_at(0) - drawn, axis=1), 0.95) < 0.005
    last = gltf.skin_at(-1)
    assert all(np.linalg.norm(last - tip, axis=1).min() < 0.07 for tip in tips[-1])
    solid = from_y_up(trimesh.load(path).to_geometry().vertices)
    for hold in take.wall.holds.values():
        if not hold.panel.motion:
            assert np.linalg.norm(solid - hold.grip_point, axis=1).min() < 0.06


def test_a_mot_poses_the_body_and_has_each_holds_force_at_its_point(take, tmp_path):
    frames, tips = exported(take, path := tmp_path / "a.mot")
    table = np.genfromtxt(path, names=True, skip_header=6)
    assert f"nRows={len(table)}\nnColumns={len(table.dtype.names)}\n" in path.read_text()

    def vectors(kind):
        columns = [[table[f"{limb}_force_{kind}{axis}"] for axis in "xyz"] for limb in LIMBS]
        return from_opensim(np.transpose(columns, (2, 0, 1)))

    assert np.abs(vectors("p") - tips).max() < TOLERANCE
    model = take.settings().body.make_model()
    assert np.abs(mot_tips(table.__getitem__, model, frames, tmp_path) - tips).max() < TOLERANCE
    assert vectors("v") == pytest.approx(np.array([f.hold_forces for f in frames]), abs=1e-3)
    elbows = [np.degrees(frame.joint_angles[3]) for frame in frames]
    assert table["left_elbow"] == pytest.approx(elbows, abs=1e-3)
    assert table["time"] == pytest.approx([frame.t for frame in frames], abs=1e-5)


def test_motion_is_never_retimed_and_has_a_longest_length(tmp_path):
    with pytest.raises(InputError, match="only for a film"):
        check_export(tmp_path / "a.mot", 5, 0.5)
    with pytest.raises(InputError, match="the limit is 600 s"):
        check_export(tmp_path / "a.GLB", 601, 1)
