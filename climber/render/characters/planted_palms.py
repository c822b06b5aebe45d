"""Keeps the palms on a top through the end of a mantle, when the simulation has let go of it."""

import math
from dataclasses import replace
from typing import NamedTuple

from climber.base.terms import HANDS, Array
from climber.sim.frame import Frame
from climber.wall.model import Wall

LIFTED = 0.09  # m that a hand's tip goes from its place before the palm comes off


class _Palm(NamedTuple):
    """Where a hand was on a ledge, as the wall stands at rest."""

    name: str
    tip: Array
    axes: Array


class PlantedPalms:
    """Follows the frames of one run, in order."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._palms: dict[int, _Palm] = {}

    def amend(self, frame: Frame) -> Frame:
        """The frame, with each hand that has stayed where it held a ledge still holding it."""
        for hand in HANDS:
            palm = self._palms.pop(hand, None)
            name = frame.holds[hand]
            if name and frame.hold_kinds[hand] == "ledge":
                tip, axes = frame.tips[hand], frame.hold_axes[hand]
                if (panel := self._wall.panel_indices.get(name)) is not None:
                    turn = frame.panel_rotations[panel]
                    tip, axes = (tip - frame.panel_shifts[panel]) @ turn, axes @ turn
                self._palms[hand] = _Palm(name, tip, axes)
            elif palm and frame.state == "ground":
                name, tip, axes = palm
                if (panel := self._wall.panel_indices.get(name)) is not None:
                    turn = frame.panel_rotations[panel]
                    tip, axes = turn @ tip + frame.panel_shifts[panel], axes @ turn.T
                if math.dist(tip, frame.tips[hand]) < LIFTED * frame.scale:
                    self._palms[hand] = palm
                    frame = _holding(frame, hand, _Palm(name, tip, axes))
        return frame


def _holding(frame: Frame, hand: int, palm: _Palm) -> Frame:
    holds, kinds = list(frame.holds), list(frame.hold_kinds)
    tips, axes = frame.tips.copy(), frame.hold_axes.copy()
    holds[hand], tips[hand], axes[hand] = palm
    kinds[hand] = "ledge"
    return replace(frame, holds=tuple(holds), hold_kinds=tuple(kinds), tips=tips, hold_axes=axes)
