"""Sets each drawn shoe on its hold, and fits the legs to the shoes."""

import math

import numpy as np

from climber.base.terms import FEET, Array
from climber.base.vectors import about_x, clamp, smoothstep
from climber.body.anatomy import SIDES
from climber.render.characters import leg_overlap
from climber.render.characters.fatigue_gestures import heel_bounce
from climber.render.characters.figure import BONE, TOE
from climber.render.characters.grasps import Contact
from climber.sim.frame import Frame

# For each use of a foot: radians that the toe is lifted, and metres that the shoe is moved along
# the hold's axes, so that the right part of it touches.
FOOTINGS = {
    "rock": np.array([0.0, 0.0, 0.0, -0.015]),
    "ground": np.zeros(4),
    "face": np.array([0.35, 0.0, -0.03, -0.028]),
    "heel": np.array([-0.25, 0.0, 0.015, 0.0]),
    "toe": np.array([0.35, 0.0, -0.02, 0.0]),
    "ledge": np.array([0.0, 0.0, 0.018, 0.0]),
}
# Where a shoe stands on each kind of hold, in metres from its middle on the face.
TREADS = {
    "jug": (0.0, 0.007, 0.045),
    "edge": (0.0, 0.0, 0.028),
    "crimp": (0.0, 0.004, 0.02),
    "sloper": (0.0, 0.03, 0.038),
    "pinch": (0.0, 0.045, 0.038),
    "pocket": (0.0, -0.012, 0.034),
    "foot": (0.0, -0.005, 0.024),
}
# The part of the right sole that bears, in the shoe's frame.
POINT = (-0.008, 0.18, -0.069)
INSIDE_EDGE = (-0.03, 0.155, -0.069)  # by the big toe
OUTSIDE_EDGE = (0.03, 0.135, -0.069)  # by the little toe
SIDE_ON = 0.85  # the sine of a foot's turn along the wall, by which it is wholly on an edge
EDGING = 0.15  # radians that the sole then tips toward that edge
MOST_ROLL = 0.5  # radians, that the ankle rolls to lay the sole so
KNEE_SHARE = 0.5  # of the ankle's movement, that the knee makes

_LEGS = np.array(
    [[BONE[f"{side}_{part}"] for part in ("thigh", "shank", "foot", "foot")] for side in SIDES]
)
_SHOES = _LEGS[:, 2].tolist()
_FOLLOWING = np.array([[0.0], [KNEE_SHARE], [1.0], [1.0]])  # of the hip, knee, ankle and toe


class LegPoser:
    """Poses both legs. The simulated ankle has one hinge, and the drawn one also rolls."""

    def __init__(self, contacts: list[Contact]) -> None:
        self._contacts = contacts
        self._footings = np.zeros((2, 4))
        self._standing = [0.0, 0.0]  # 1 with the sole on a hold

    def settle(self, frame: Frame, foot: int, closing: float) -> None:
        """Go a share of the way to how a shoe should sit."""
        side = foot % 2
        use = frame.hooks[foot] or frame.hold_kinds[foot] if frame.holds[foot] else None
        wanted = FOOTINGS.get(use or "", FOOTINGS["ground"])
        if use in TREADS:
            wanted = np.array([0.0, *self._contacts[side].on_hold(TREADS[use])])
        self._footings[side] += closing * (wanted - self._footings[side])
        self._standing[side] += closing * ((use in TREADS) - self._standing[side])

    def pose(self, frame: Frame, bones: Array, trembling: list[float]) -> None:
        """Set each shoe on its hold, part the legs, and fit the bones to what has moved."""
        turns = bones[:, :, :3]
        places = bones[:, :, 3]
        before = places[_LEGS]
        joints = before.copy()
        for side, contact in enumerate(self._contacts):
            shoe = turns[_SHOES[side]]
            if contact.grip:
                joints[side] += _FOLLOWING * self._seat(frame, side, shoe, trembling[side])
            joints[side, 3] += shoe @ TOE
        fixed = [bool(frame.holds[foot]) for foot in FEET]
        leg_overlap.part(joints, frame.scale, [False, False] if all(fixed) else fixed)
        # Each bone is sheared to reach its new end, which for so small a move looks like turning.
        spans = joints[:, :2] - joints[:, 1:3]
        were = before[:, :2] - before[:, 1:3]
        long_bones = _LEGS[:, :2]
        sizes = frame.scale * frame.segment_stretches[long_bones, None]
        turns[long_bones, :, 2] = spans * sizes / np.sqrt((were**2).sum(2, keepdims=True))
        places[_LEGS[:, :3]] = joints[:, :3]

    def _seat(self, frame: Frame, side: int, shoe: Array, trembling: float) -> Array:
        """Turn a shoe in place, and return how far its ankle moves."""
        contact = self._contacts[side]
        footing = self._footings[side]
        standing = self._standing[side]
        lift = footing.item(0)
        toe = shoe @ TOE
        if lift:
            shoe[:] = shoe @ about_x(lift)
            raised = shoe @ TOE - toe
            if contact.kind == "face":  # a smearing toe slides up the wall, and does not leave it
                raised -= (raised @ contact.axes[2]) * contact.axes[2]
            toe += raised
        step: Array = (footing[1:] + contact.snap) @ contact.axes + toe
        bearing = TOE
        if standing:
            _, up, out = (contact.axes @ frame.segment_rotations[_SHOES[side]]).tolist()
            # The edge that is nearer to the wall bears: the shoe's left, if its right faces out.
            outer = 2 * side - 1
            side_on = smoothstep(abs(out[0]) / SIDE_ON)
            edge = INSIDE_EDGE if outer * out[0] > 0 else OUTSIDE_EDGE
            x, y, z = (a + side_on * (b - a) for a, b in zip(POINT, edge, strict=True))
            bearing = np.array([outer * x, y, z])
            if standing < 1:
                bearing = TOE + standing * (bearing - TOE)
            level = math.atan2(up[0], max(up[2], 0.3))
            tipped = level - math.copysign(EDGING * side_on, out[0])
            shoe[:] = shoe @ _about_y(standing * clamp(tipped, -MOST_ROLL, MOST_ROLL))
        if trembling and not frame.hooks[FEET[side]]:
            shoe[:] = shoe @ about_x(heel_bounce(frame.t, side, trembling))
        step -= shoe @ bearing
        return step


def _about_y(angle: float) -> Array:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, 0.0, sin], [0.0, 1.0, 0.0], [-sin, 0.0, cos]])
