"""Tells whether the climber's trunk, head or legs hide a place."""

import math

import numpy as np

from climber.base.terms import SEGMENTS, Array
from climber.render.camera.view import View
from climber.sim.frame import Frame

# Each solid part runs between the origins of two segments, and has a radius in metres.
_PARTS = (
    ("trunk", "head", 0.17),
    ("head", "head", 0.13),
    *((f"{side}_thigh", f"{side}_shank", 0.1) for side in ("left", "right")),
    *((f"{side}_shank", f"{side}_foot", 0.06) for side in ("left", "right")),
)
_STARTS, _ENDS = ([SEGMENTS.index(part[k]) for part in _PARTS] for k in (0, 1))
_RADII = np.array([part[2] for part in _PARTS])
HEAD_RISE = 0.1  # m from the head's origin to its middle


def body_hides(frame: Frame, view: View, point: Array) -> bool:
    joints = frame.segment_positions.copy()
    head = SEGMENTS.index("head")
    joints[head] += HEAD_RISE * frame.segment_rotations[head, :, 2]
    seen = view.project(joints)
    x, y, depth = view.pixel(point)
    starts = seen[_STARTS]
    spans = seen[_ENDS] - starts
    along = (((x, y) - starts[:, :2]) * spans[:, :2]).sum(1) / ((spans[:, :2] ** 2).sum(1) + 1e-9)
    nearest = starts + along.clip(0, 1)[:, None] * spans
    return any(
        ahead < depth and math.hypot(across - x, up - y) * ahead < radius * view.focal_length
        for (across, up, ahead), radius in zip(nearest.tolist(), _RADII * frame.scale, strict=True)
    )
