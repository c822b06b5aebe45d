"""Keeps the face out of a raised arm."""

import numpy as np

from climber.base.terms import Array
from climber.body.anatomy import SIDES
from climber.render.characters.figure import BONE

FACE = (0.05, 0.1)  # m ahead of the neck and over it: the middle of a ball that stands for the face
ROOM = 0.135  # m from there to the line of an upper arm
SHYNESS = 900.0  # squared radians of gaze that are given up for each squared metre too near
# The changes of turn and nod that are tried, in radians. The first is none.
_TRIES = np.array([(a, b) for a in (0, *np.linspace(-1.2, 1.2, 12)) for b in (0, 0.2, 0.4, 0.6)])
_COSTS = (_TRIES**2) @ (0.25, 1.0)
_ARMS = [BONE[f"{side}_upper_arm"] for side in SIDES]


def clear_of_arms(gaze: Array, bones: Array, scale: float) -> Array:
    """The turn and nod near these that leave the face room. The head's bone is not yet turned."""
    head = bones[BONE["head"]]
    raised = [arm for arm in _ARMS if bones[arm + 1, 2, 3] > head[2, 3] - FACE[0] * scale]
    if gaze[1] >= 0 or not raised:
        return gaze
    turn, nod = (gaze + _TRIES).T
    cos, sin = np.cos(nod), np.sin(nod)
    ahead, up = FACE[0] * cos - FACE[1] * sin, FACE[0] * sin + FACE[1] * cos
    faces = head[:, 3] + (head[:, :3] @ (-ahead * np.sin(turn), ahead * np.cos(turn), up)).T
    costs = _COSTS.copy()
    for arm in raised:
        way = bones[arm + 1, :, 3] - bones[arm, :, 3]
        offsets = faces - bones[arm, :, 3]
        offsets -= (offsets @ way / (way @ way)).clip(0, 1)[:, None] * way
        costs += SHYNESS * (ROOM - np.linalg.norm(offsets, axis=1) / scale).clip(0) ** 2
    return np.asarray(gaze + _TRIES[costs.argmin()])
