"""Writes motion as BVH: in centimetres, with Y up and the wall toward -Z."""

import io
import re
from collections.abc import Iterator, Sequence

import numpy as np

from climber.base.terms import FEET, LIMBS, TICK, Array
from climber.body.anatomy import SIDES
from climber.body.model import BodyModel
from climber.lab.motion.gltf_file import Y_UP
from climber.lab.motion.skeleton import euler_zxy, link_poses
from climber.sim.frame import Frame

CENTIMETRES = 100.0
_ROTATIONS = "Zrotation Xrotation Yrotation"


def bvh_bytes(model: BodyModel, frames: Sequence[Frame]) -> bytes:
    """Hinges that meet at one point are one joint, which is named after the segment it turns."""
    poses = link_poses(model, frames)
    rotations = Y_UP @ poses.rotations @ Y_UP.T
    columns = [CENTIMETRES * poses.origin @ Y_UP.T, euler_zxy(rotations[:, 0])]

    def joints_on(link: int) -> Iterator[str]:
        """The lines of all that a link carries. It adds their channels in the same order."""
        for child in np.flatnonzero(model.parents == link).tolist():
            last = _last_at_same_point(model, child)
            columns.append(euler_zxy(rotations[:, link].transpose(0, 2, 1) @ rotations[:, last]))
            yield from _joint(_name(model, last), model.offsets[child], list(joints_on(last)))
        for name, offset in _points_on(model, link):
            columns.append(np.zeros((len(frames), 3)))
            yield from _joint(name, offset, [])

    root = ["OFFSET 0 0 0", f"CHANNELS 6 Xposition Yposition Zposition {_ROTATIONS}", *joints_on(0)]
    lines = ["HIERARCHY", *_block("ROOT hips", root)]
    lines += ["MOTION", f"Frames: {len(frames)}", f"Frame Time: {TICK:.8f}"]
    file = io.BytesIO()
    np.savetxt(file, np.hstack(columns), "%.4f", header="\n".join(lines), comments="")
    return file.getvalue()


def _last_at_same_point(model: BodyModel, link: int) -> int:
    children = np.flatnonzero(model.parents == link).tolist()
    if len(children) != 1 or model.offsets[children[0]].any() or link in model.segment_links:
        return link
    return _last_at_same_point(model, children[0])


def _name(model: BodyModel, link: int) -> str:
    """The first segment on a link, or else its hinge."""
    segments = zip(model.segment_names, model.segment_links.tolist(), strict=True)
    name = next((name for name, on in segments if on == link), model.hinge_names[link - 1])
    return re.sub(r"[^A-Za-z0-9_]", "_", name)


def _points_on(model: BodyModel, link: int) -> Iterator[tuple[str, Array]]:
    """The head, the hands, the tips and the heels, which have no hinges of their own."""
    segments = zip(model.segment_names, model.segment_links, model.segment_offsets, strict=True)
    for name, on, offset in segments:
        if on == link and name in ("head", *LIMBS[:2]) and name != _name(model, link):
            yield name, offset
    for limb in np.flatnonzero(model.tip_links == link).tolist():
        yield f"{LIMBS[limb]}_tip", model.tips[limb]
        if limb in FEET:
            yield f"{SIDES[limb % 2]}_heel", model.heels[limb]


def _joint(name: str, offset: Array, children: list[str]) -> list[str]:
    x, y, z = CENTIMETRES * Y_UP @ offset
    own = [f"OFFSET {x:.4f} {y:.4f} {z:.4f}", f"CHANNELS 3 {_ROTATIONS}"]
    return _block(f"JOINT {name}", own + (children or _block("End Site", ["OFFSET 0 0 0"])))


def _block(title: str, lines: list[str]) -> list[str]:
    return [title, "{", *(f"\t{line}" for line in lines), "}"]
