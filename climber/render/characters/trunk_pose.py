"""The skin between the pelvis, the chest and the arms.

It needs only where those are, so it fits a trunk with any hinges or with none.
"""

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import length, unit
from climber.body.anatomy import SIDES
from climber.render.characters.figure import BONE, GIRDLE_SHARES, SHOULDER, WAIST_LEVELS
from climber.render.characters.swing import swing

# The spine is a cubic Bézier curve. These are its control points, in metres over the hips: two
# that the pelvis carries, and two that the chest does.
SPINE = np.array([0.135, 0.175, 0.24, 0.355])
SWELL = np.array([0.03, 0.065, 0.0])  # of the chest's width, depth and height, in a full breath


def _bernstein(t: Array) -> Array:
    return np.column_stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])


_STEPS = np.linspace(0, 1, 200)
_ALONG = np.interp(WAIST_LEVELS, _bernstein(_STEPS) @ SPINE, _STEPS)  # each ring, from 0 to 1
_CHEST_SHARES = _ALONG[:, None, None]
# Each ring's middle, from the Z axis and the origin of the pelvis, and then of the chest.
_CONTROLS = np.array([(z, 1, 0, 0) if k < 2 else (0, 0, z, 1) for k, z in enumerate(SPINE)])
_MIDDLES = _bernstein(_ALONG) @ _CONTROLS
_LEVELS = np.array(WAIST_LEVELS)[:, None]
_SHARES = np.array(GIRDLE_SHARES)[:, None]
_WAIST = slice(BONE["waist_0"], BONE["waist_0"] + len(WAIST_LEVELS))
_SIDES = [
    (
        np.array([outer, 0.0, 0.0]),
        np.append(SHOULDER * (outer, 1, 1), 1.0),
        slice(BONE[f"{side}_girdle_0"], BONE[f"{side}_girdle_0"] + len(GIRDLE_SHARES)),
        BONE[f"{side}_upper_arm"],
        BONE[f"{side}_shoulder"],
        BONE[f"{side}_sleeve"],
    )
    for side, outer in zip(SIDES, (-1, 1), strict=True)
]


def pose_trunk(bones: Array, scale: float, lungs: float) -> None:
    """Fill in the waist, the girdles and the sleeves, and swell the chest with the ``lungs``."""
    pelvis = bones[BONE["trunk"]]
    chest = bones[BONE["chest"]]
    sized = chest[:, :3] * (1.0, 1.0, scale / length(chest[:, 2]))  # without a build's stretch
    swell = 1 + lungs * SWELL

    # Blending two rotations shrinks their axes, which would wring the waist thin.
    turns = pelvis[:, :3] + _CHEST_SHARES * (chest[:, :3] - pelvis[:, :3])
    sizes = scale + _CHEST_SHARES * (scale * (swell - 1))
    turns *= sizes / np.sqrt((turns**2).sum(1, keepdims=True) + 1e-12)
    middles = _MIDDLES @ np.concatenate([pelvis.T[2:], chest.T[2:]])
    bones[_WAIST, :, :3] = turns
    bones[_WAIST, :, 3] = middles - _LEVELS * turns[:, :, 2]
    chest[:, :3] *= swell

    for level, at_rest, girdle, upper_arm, shoulder, sleeve in _SIDES:
        joint = bones[upper_arm, :, 3]
        bones[girdle] = chest
        bones[girdle, :, 3] += _SHARES * (joint - chest @ at_rest)
        # The arm turns inside its sleeve, so no twist of the shoulder can wring that.
        back = unit(bones[upper_arm, :, 2] @ sized)
        half = swing(level, unit(level - back))
        bones[shoulder, :, :3] = halfway = sized @ half
        bones[sleeve, :, :3] = halfway @ half
        bones[shoulder : sleeve + 1, :, 3] = joint
