"""The face's expression."""

from functools import lru_cache

import numpy as np

from climber.base.terms import Array
from climber.render.characters.figure import BONE, FEATURES

STEPS = 24  # of each expression, from none to full

_FEATURES = slice(BONE[FEATURES[0]], BONE[FEATURES[-1]] + 1)


def pose_face(bones: Array, grimace: float, panting: float) -> None:
    """Place the features on the head. A grimace bares the teeth, and panting opens the mouth."""
    bones[_FEATURES] = bones[BONE["head"]] @ _features(
        round(grimace * STEPS), round(panting * STEPS)
    )


@lru_cache(maxsize=256)
def _features(grimace_steps: int, panting_steps: int) -> Array:
    """The (4, 4) matrix of each of ``FEATURES``, into the head's frame."""
    grimace = grimace_steps / STEPS
    gape = panting_steps / STEPS * (1 - grimace)
    features = np.tile(np.eye(4), (len(FEATURES), 1, 1))
    mouth, teeth, eyes, *brows = features
    mouth[:3, 3] = 0.0, 0.087, 0.05 - 0.004 * gape
    mouth[0, 0] = 1 + 0.4 * grimace - 0.15 * gape
    mouth[2, 2] = 1 + 1.1 * grimace + 1.8 * gape
    teeth[:3, 3] = 0.0, 0.085 + 0.006 * min(3 * grimace, 1.0), 0.05
    teeth[0, 0] = 0.7 + 0.55 * grimace
    teeth[2, 2] = 0.2 + grimace
    eyes[:3, 3] = 0.0, 0.082, 0.114
    eyes[2, 2] = 1 - 0.55 * grimace - 0.25 * gape
    for brow, outer in zip(brows, (-1, 1), strict=True):
        brow[:3, 3] = outer * (0.032 - 0.004 * grimace), 0.083 + 0.002 * grimace, 0.133
        brow[2, 3] -= 0.007 * grimace
        brow[2, 0] = outer * (0.35 * grimace - 0.25 * gape)
    return features
