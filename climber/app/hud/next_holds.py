"""The holds that the camera should show besides the climber."""

import numpy as np

from climber.app.input.cursor import HoldPicker
from climber.base.terms import HANDS, Array
from climber.sim.frame import Frame

FURTHEST_JUMP = 2.2  # m from the higher hand
HIGHER = 0.15  # m up the face from that hand


def next_hold_up(frame: Frame, picker: HoldPicker) -> list[Array]:
    """The nearest handhold over the higher hand, if a jump might get there."""
    hands = [hand for hand in HANDS if frame.holds[hand]]
    if not hands or not len(picker.grip_points):
        return []
    up = frame.face[1]
    ways = picker.grip_points - max(frame.tips[hands], key=lambda tip: tip @ up)
    gaps = np.linalg.norm(ways, axis=1)
    gaps[(ways @ up < HIGHER) | ~picker.allowed.of(hands[0], frame.marked_holds)] = np.inf
    return [picker.grip_points[gaps.argmin()]] if gaps.min() < FURTHEST_JUMP else []
