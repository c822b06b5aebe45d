"""Writes a climb as an animated glTF: the drawn figure on its wall, in metres with Y up."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from climber.base.terms import LIMBS, TICK, Array
from climber.lab.motion.gltf_file import Y_UP, GltfFile
from climber.render.characters.figure import BONES, figure
from climber.render.characters.figure_pose import Poser
from climber.render.scenery.part import Part
from climber.render.scenery.scenery import Scenery
from climber.sim.frame import Frame
from climber.wall.model import Wall

LEAST_SCALE = 1e-3  # of a bone that is drawn as nothing, such as the teeth in a shut mouth
TILE_RANGE = 3.0  # m round the climber, within which a mountain has its ledges
TILE_TICKS = 30


def glb_bytes(wall: Wall, frames: Sequence[Frame]) -> bytes:
    """The figure's hands are drawn on their holds. The nodes ``LIMB_tip`` are as simulated."""
    file = GltfFile(np.arange(len(frames), dtype=float) * TICK)
    panels = [_wall_node(file, part, frames) for part in _wall_parts(wall, frames)]
    tips = np.array([frame.tips for frame in frames]) @ Y_UP.T
    markers = [
        file.animated_node(f"{limb}_tip", {"translation": tips[:, index]})
        for index, limb in enumerate(LIMBS)
    ]
    roots = [file.add("nodes", name="wall", children=panels)] if panels else []
    return file.packed(wall.name, [*roots, *_climber_nodes(file, wall, frames), *markers])


def _wall_parts(wall: Wall, frames: Sequence[Frame]) -> Iterator[Part]:
    """The wall and its mats, without the landscape."""
    scenery = Scenery.of(wall)
    yield from (part for part in scenery.parts if part.near or part.texture in ("mat", "chequer"))
    if scenery.mountain and wall.mountain:
        from climber.wall.mountain.tiles import mountain_rock

        rock = mountain_rock(wall.mountain.seed)
        passed = (rock.keys_near(frame.com, TILE_RANGE) for frame in frames[::TILE_TICKS])
        for key in dict.fromkeys(key for keys in passed for key in keys):
            yield from scenery.mountain.piece(key)


def _wall_node(file: GltfFile, part: Part, frames: Sequence[Frame]) -> int:
    mesh = file.mesh(part.mesh.placed((0, 0, 0), Y_UP.T), part.texture)
    name = part.texture or "holds"
    if part.panel is None:
        return file.add("nodes", name=name, mesh=mesh)
    rotations = np.array([frame.panel_rotations[part.panel] for frame in frames])
    shifts = np.array([frame.panel_shifts[part.panel] for frame in frames])
    tracks = {"translation": shifts @ Y_UP.T, "rotation": _quaternions(Y_UP @ rotations @ Y_UP.T)}
    return file.animated_node(name, tracks, mesh=mesh)


def _climber_nodes(file: GltfFile, wall: Wall, frames: Sequence[Frame]) -> list[int]:
    """The skeleton, whose bones are all children of one node, and the skin on it."""
    poser = Poser(wall)
    posed = [poser.bones(frame, TICK if index else math.inf) for index, frame in enumerate(frames)]
    bones = Y_UP @ np.array(posed)
    # A node cannot shear, so each bone takes the nearest rotation and the stretch along its axes.
    left, _, right = np.linalg.svd(bones[..., :3])
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]
    rotations = left @ right
    scales = (rotations * bones[..., :3]).sum(axis=2)
    scales = np.copysign(np.maximum(np.abs(scales), LEAST_SCALE), scales)
    joints = [
        file.animated_node(
            f"{name}_bone",
            {
                "translation": bones[:, index, :, 3],
                "rotation": _quaternions(rotations[:, index]),
                "scale": scales[:, index],
            },
        )
        for index, name in enumerate(BONES)
    ]
    # The skin is bound in the first pose, so a program that ignores skins still shows a climber.
    bound = np.tile(np.eye(4), (len(BONES), 1, 1))
    bound[:, :3, :3] = rotations[0] * scales[0][:, None]
    bound[:, :3, 3] = bones[0, :, :, 3]
    unbinding = np.linalg.inv(bound)
    unbinding[:, 3] = 0, 0, 0, 1
    skin = file.add(
        "skins", joints=joints, inverseBindMatrices=file.accessor(unbinding.transpose(0, 2, 1))
    )
    mesh = figure(frames[0].build, roped=bool(wall.bolts)).posed(bound[:, :3])
    return [
        file.add("nodes", name="skeleton", children=joints),
        file.add("nodes", name="climber", mesh=file.mesh(mesh, skinned=True), skin=skin),
    ]


def _quaternions(rotations: Array) -> Array:
    """Each on the same side as the one before, so that a player turns the short way."""
    quaternions = Rotation.from_matrix(rotations).as_quat()
    flips = np.where((quaternions[1:] * quaternions[:-1]).sum(axis=1) < 0, -1.0, 1.0)
    return np.asarray(quaternions * np.cumprod([1.0, *flips])[:, None])
