"""Writes motion and the holds' forces as an OpenSim ``.mot``: X toward the wall, Y up, Z right."""

import io
import re
from collections.abc import Sequence

import numpy as np

from climber.base.terms import LIMBS, Array
from climber.lab.motion.skeleton import euler_zxy
from climber.sim.frame import Frame

AXES = np.array([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]])  # from the world's


def mot_bytes(frames: Sequence[Frame]) -> bytes:
    """The force columns are named as OpenSim's external loads expect."""

    def column(field: str) -> Array:
        return np.array([getattr(frame, field) for frame in frames])

    def along_axes(prefix: str, vectors: Array) -> dict[str, Array]:
        return dict(zip((prefix + axis for axis in "xyz"), AXES @ vectors.T, strict=True))

    pelvis = euler_zxy(AXES @ column("segment_rotations")[:, 0] @ AXES.T)
    table = {"time": column("t")}
    table |= zip(("pelvis_tilt", "pelvis_list", "pelvis_rotation"), pelvis.T, strict=True)
    table |= along_axes("pelvis_t", column("segment_positions")[:, 0])
    names = (re.sub(r"\s", "_", name) for name in frames[0].joint_names)
    table |= zip(names, np.degrees(column("joint_angles")).T, strict=False)
    forces, tips = column("hold_forces"), column("tips")
    for index, limb in enumerate(LIMBS):
        table |= along_axes(f"{limb}_force_v", forces[:, index])
        table |= along_axes(f"{limb}_force_p", tips[:, index])
    header = ["climb", "version=1", f"nRows={len(frames)}", f"nColumns={len(table)}"]
    header += ["inDegrees=yes", "endheader", "\t".join(table)]
    file = io.BytesIO()
    rows = np.column_stack(list(table.values()))
    np.savetxt(file, rows, "%.6f", "\t", header="\n".join(header), comments="", encoding="utf-8")
    return file.getvalue()
