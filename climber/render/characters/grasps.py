"""How a hand lies on each kind of hold, and its shapes in the air."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from climber.base.terms import Array, Vector
from climber.wall.parts.holds import GRIP_STANDOFF


@dataclass
class Contact:
    """What a drawn hand or foot is on, or was last on."""

    kind: str = ""
    grip: float = 0.0  # 0 free, 1 on it
    axes: Array = field(default_factory=lambda: np.eye(3))  # right, up and out; it bears on up
    snap: Array = field(default_factory=lambda: np.zeros(3))  # m along those, from tip to hold
    size: Array | None = None  # of a hold along those, beside the usual one of its kind

    def on_hold(self, place: Vector) -> Array:
        """From the grip point to a place on the usual hold, moved to suit this one's size."""
        sized = np.array(place) if self.size is None else self.size * place
        return np.asarray(sized - (0.0, 0.0, GRIP_STANDOFF))


class Curl(NamedTuple):
    """A hand's shape. Angles are in radians, and bend toward the palm."""

    inner: Vector  # the three joints of the middle and ring fingers, from the knuckle out
    outer: Vector  # and of the index and little fingers
    spread: float  # between neighbours
    # The ways that the thumb's two bones point: out to its side, off the palm, and along the hand.
    thumb_base: Vector
    thumb_tip: Vector

    def numbers(self) -> Array:
        """All of it in a row, to be blended."""
        return np.array([*self.inner, *self.outer, self.spread, *self.thumb_base, *self.thumb_tip])


def _even(joints: Vector, spread: float, thumb_base: Vector, thumb_tip: Vector) -> Curl:
    return Curl(joints, joints, spread, thumb_base, thumb_tip)


RELAXED = _even((0.3, 0.5, 0.25), 0.05, (0.45, 0.4, 0.8), (0.1, 0.35, 0.9))
OPEN = _even((0.05, 0.22, 0.12), 0.11, (0.7, 0.3, 0.65), (0.55, 0.2, 0.8))
FLAT = _even((0.1, 0.15, 0.1), 0.1, (0.65, 0.1, 0.75), (0.55, 0.0, 0.8))
FIST = _even((1.0, 1.35, 0.7), 0.0, (0.35, 0.5, 0.8), (-0.35, 0.55, 0.75))
PRESSING = _even((0.0, 0.05, 0.03), 0.14, (0.75, 0.1, 0.65), (0.65, 0.0, 0.75))
DIPPING = _even((0.15, 0.15, 0.1), -0.04, (0.2, 0.3, 0.9), (-0.1, 0.2, 1.0))


class Grasp(NamedTuple):
    """How a right hand takes something, in that thing's right, up and out."""

    curl: Curl
    place: Vector  # m from the hold's middle on the face, of the middle fingers' last joints
    pitch: float = 0.1  # radians that the hand points in toward the wall
    firmness: float = 1.2  # how strongly it keeps its line, against 1 for the forearm's
    lean: float = 0.0  # radians that it points away from the thumb's side
    wrap: float = 0.0  # the share of their curl that fingers keep as the wrist leaves the wall


_HALF_CRIMP = _even((0.05, 1.15, 0.35), 0.0, (0.5, 0.3, 0.8), (0.2, 0.4, 0.9))
# The middle joints stand high, the last ones bend back, and the thumb locks over the index.
_CRIMP = _even((0.25, 1.85, -0.55), -0.02, (0.3, 0.22, 0.93), (-0.15, 0.35, 0.92))
GRASPS = {
    "jug": Grasp(
        _even((0.72, 1.25, 0.6), 0.02, (0.55, 0.3, 0.78), (0.2, 0.6, 0.75)),
        (0.0, 0.011, 0.024),
        firmness=1.7,
        wrap=0.65,
    ),
    "edge": Grasp(_HALF_CRIMP, (0.0, 0.013, 0.04), firmness=1.6),
    "crimp": Grasp(_CRIMP, (0.0, 0.014, 0.03), -0.05, 2.5),
    "foot": Grasp(_CRIMP, (0.0, 0.004, 0.036), -0.05, 2.5),
    "sloper": Grasp(
        _even((0.26, 0.26, 0.18), 0.17, (0.8, 0.2, 0.55), (0.65, 0.3, 0.7)),
        (0.0, 0.036, 0.047),
        0.02,
        4.0,
    ),
    "pinch": Grasp(
        _even((0.6, 0.65, 0.2), 0.0, (0.48, 0.62, 0.6), (0.0, 0.85, 0.5)),
        (0.044, -0.002, 0.04),
        0.05,
        3.0,
        0.7,
    ),
    # Two fingers go in, and the others are tucked away.
    "pocket": Grasp(
        Curl((0.15, 1.1, 0.5), (0.35, 1.9, 1.1), 0.0, (0.4, 0.35, 0.85), (-0.1, 0.5, 0.85)),
        (0.0, 0.006, 0.034),
        firmness=2.0,
    ),
    "rock": Grasp(_HALF_CRIMP, (0.0, 0.012, 0.024)),
    "ledge": Grasp(
        _even((0.75, 0.75, 0.1), 0.06, (0.65, 0.2, 0.75), (0.45, 0.2, 0.85)),
        (0.0, 0.007, -0.025),
        firmness=2.0,
        wrap=0.2,
    ),
    # A bare face takes the whole palm, so the place is of the limb's tip.
    "face": Grasp(
        _even((0.0, 0.05, 0.03), 0.16, (0.8, 0.05, 0.6), (0.75, 0.0, 0.65)), (0.0, 0.0, 0.017), 0.0
    ),
}


def grasp_of(kind: str) -> Grasp:
    """The grasp for a kind of hold or surface. One with none of its own is held as rock is."""
    return GRASPS.get(kind, GRASPS["rock"])
