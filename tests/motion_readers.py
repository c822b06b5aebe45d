"""Reads exported motion back with other people's libraries, as the limbs' tips in world axes."""

import bvhio
import numpy as np
import pybullet
from pybullet_utils.bullet_client import BulletClient
from pygltflib import GLTF2
from scipy.spatial.transform import Rotation

from climber.base.terms import LIMBS
from climber.body.engine_spec import articulation_spec

WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
KINDS = {5126: "<f4", 5125: "<u4", 5123: "<u2"}


def from_y_up(points):
    x, up, back = np.moveaxis(np.asarray(points), -1, 0)
    return np.stack([x, -back, up], axis=-1)


def from_opensim(points):
    forward, up, right = np.moveaxis(np.asarray(points), -1, 0)
    return np.stack([right, forward, up], axis=-1)


def bvh_tips(path, frames):
    """A foot in a heel hook is read at its heel, as a frame gives that."""
    root = bvhio.readAsHierarchy(str(path))
    joints = {joint.Name: joint for joint, _, _ in root.layout()}
    assert root.getKeyframeRange()[1] + 1 == len(frames)
    tips = []
    for index, frame in enumerate(frames):
        root.loadPose(index)
        pairs = zip(LIMBS, frame.hooks, strict=True)
        names = [n.replace("foot", "heel") if hook == "heel" else f"{n}_tip" for n, hook in pairs]
        tips.append([list(joints[name].PositionWorld) for name in names])
    return from_y_up(tips) / 100


def mot_tips(column, model, frames, folder):
    """Pose the body's URDF in PyBullet by a .mot's coordinates, which ``column`` reads by name."""
    (path := folder / "body.urdf").write_text(articulation_spec(model).urdf)
    engine = BulletClient()
    body = engine.loadURDF(str(path), flags=pybullet.URDF_MAINTAIN_LINK_ORDER)
    turns = np.transpose([column(f"pelvis_{name}") for name in ("tilt", "list", "rotation")])
    axes = from_opensim(np.eye(3)).T
    rotations = axes @ Rotation.from_euler("ZXY", turns, degrees=True).as_matrix() @ axes.T
    places = from_opensim(np.transpose([column(f"pelvis_t{axis}") for axis in "xyz"]))
    angles = np.radians([column(name) for name in model.hinge_names]).T
    tips = []
    for frame, place, rotation, row in zip(frames, places, rotations, angles, strict=True):
        centre = place + rotation @ (model.centres[0] - model.segment_offsets[0])
        engine.resetBasePositionAndOrientation(
            body, centre, Rotation.from_matrix(rotation).as_quat()
        )
        for hinge, angle in enumerate(row):
            engine.resetJointState(body, hinge, angle)
        for limb, hook in enumerate(frame.hooks):
            link = engine.getLinkState(body, model.tip_links[limb] - 1, computeForwardKinematics=1)
            offset = (model.heels if hook == "heel" else model.tips)[limb]
            tips.append(link[4] + Rotation.from_quat(link[5]).apply(np.array(offset)))
    engine.disconnect()
    return np.reshape(tips, (-1, 4, 3))


class Gltf:
    def __init__(self, path):
        self.file = file = GLTF2().load(str(path))
        (animation,) = file.animations
        self.tracks = {
            (file.nodes[each.target.node].name, each.target.path): self.rows(
                animation.samplers[each.sampler].output
            )
            for each in animation.channels
        }

    def rows(self, index):
        accessor = self.file.accessors[index]
        start = self.file.bufferViews[accessor.bufferView].byteOffset
        width = WIDTHS[accessor.type]
        kind = KINDS[accessor.componentType]
        numbers = np.frombuffer(self.file.binary_blob(), kind, accessor.count * width, start)
        return numbers.reshape(-1, width)

    def tips(self):
        return from_y_up(np.stack([self.tracks[f"{n}_tip", "translation"] for n in LIMBS], axis=1))

    def skin_at(self, index):
        """The figure's vertices in one frame."""
        node = next(node for node in self.file.nodes if node.skin is not None)
        skin = self.file.skins[node.skin]
        attributes = self.file.meshes[node.mesh].primitives[0].attributes
        posed = np.tile(np.eye(4), (len(skin.joints), 1, 1))
        for matrix, joint in zip(posed, skin.joints, strict=True):
            name = self.file.nodes[joint].name
            turn = Rotation.from_quat(self.tracks[name, "rotation"][index]).as_matrix()
            matrix[:3, :3] = turn * self.tracks[name, "scale"][index]
            matrix[:3, 3] = self.tracks[name, "translation"][index]
        posed = posed @ self.rows(skin.inverseBindMatrices).reshape(-1, 4, 4).transpose(0, 2, 1)
        own = posed[self.rows(attributes.JOINTS_0)[:, 0]]
        points = np.einsum("nij,nj->ni", own[:, :3, :3], self.rows(attributes.POSITION))
        return from_y_up(points + own[:, :3, 3])
