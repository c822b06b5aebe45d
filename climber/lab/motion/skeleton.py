"""The simulated links' poses through some frames, from the frames' joint angles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from climber.base.errors import InputError
from climber.base.terms import Array
from climber.body.model import BodyModel
from climber.sim.frame import Frame


class LinkPoses(NamedTuple):
    origin: Array  # (frames, 3) of the root, in the world
    rotations: Array  # (frames, links, 3, 3) from each link's frame to the world


def link_poses(model: BodyModel, frames: Sequence[Frame]) -> LinkPoses:
    angles = np.array([frame.joint_angles for frame in frames])
    if angles.shape[1] != len(model.joint_names):
        raise InputError("its poses are not those of the body that its settings name")
    angles = angles[:, np.argsort(model.frame_hinges)]
    rotations = np.tile(np.eye(3), (len(frames), len(model.parents), 1, 1))
    origins = np.zeros(rotations.shape[:3])
    for link, parent in enumerate(model.parents.tolist()[1:], start=1):
        turn = Rotation.from_rotvec(np.outer(angles[:, link - 1], model.axes[link])).as_matrix()
        rotations[:, link] = rotations[:, parent] @ turn
        origins[:, link] = origins[:, parent] + rotations[:, parent] @ model.offsets[link]
    # A frame places the trunk, which need not be on the root link.
    link = model.segment_links[0]
    trunks = np.array([frame.segment_rotations[0] for frame in frames])
    roots = trunks @ rotations[:, link].transpose(0, 2, 1)
    to_trunk = origins[:, link] + rotations[:, link] @ model.segment_offsets[0]
    places = np.array([frame.segment_positions[0] for frame in frames])
    return LinkPoses(places - np.einsum("nij,nj->ni", roots, to_trunk), roots[:, None] @ rotations)


def euler_zxy(rotations: Array) -> Array:
    """Degrees about Z, the new X and the newest Y, with no jump of a whole turn between rows."""
    angles = Rotation.from_matrix(rotations).as_euler("ZXY")
    return np.asarray(np.degrees(np.unwrap(angles, axis=0)))
