"""Shares a lean and a turn of the chest between the pelvis and whatever spine a body has."""

from typing import NamedTuple, Self

import numpy as np

from climber.base.terms import Array
from climber.body.model import BodyModel

STRAIGHT_BACK = 0.4  # radians of forward lean that the hips take alone
ROUNDING = 1.8  # radians of the spine's flexion for each radian beyond that
MOST_ROUNDING = 0.85  # radians
CHEST_SHARE = 0.7  # of a bend in the spine, by which the line from hips to shoulders follows it


class Spine(NamedTuple):
    """The hinges that carry both arms. A body with none has all zeros here."""

    axes: Array  # (hinges, 3), and zero for any other hinge
    shares: Array  # (hinges, 3): each hinge's angle for a small turn of the chest about each axis

    @classmethod
    def of(cls, model: BodyModel) -> Self:
        axes = model.axes[1:] * (model.serves[0] & model.serves[1])[:, None]
        return cls(axes, np.linalg.pinv(axes.T))

    def angles(self, pitch: float, twist: float) -> Array:
        """Each hinge's angle in a forward lean, with the chest turned to the left of the hips."""
        flexion = min(ROUNDING * max(0.0, pitch - STRAIGHT_BACK), MOST_ROUNDING)
        return np.asarray(self.shares @ (-flexion, 0.0, twist))

    def pitch(self, angles: Array) -> float:
        """The radians of forward lean that these angles add to the pelvis's."""
        return CHEST_SHARE * -(angles @ self.axes).item(0)
