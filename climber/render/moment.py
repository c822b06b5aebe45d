"""Everything that moves, as a renderer needs it."""

import math
from typing import NamedTuple

import numpy as np

from climber.render.breeze import Breeze
from climber.render.mesh import Mesh
from climber.render.pose import Poser
from climber.sim.frame import Frame
from climber.terms import Array
from climber.wall.model import Wall


class Moment(NamedTuple):
    """Each matrix is (3, 4), into the world."""

    bones: Array
    panels: Array  # from where each stands at rest
    air: Mesh | None = None


class Animator:
    """Makes the moments of one climb, in order."""

    def __init__(self, wall: Wall) -> None:
        self._poser = Poser(wall)
        self._breeze = Breeze() if wall.wind else None

    def moment(self, frame: Frame, seconds: float = math.inf) -> Moment:
        """What a frame looks like, this long after the previous one."""
        panels = np.concatenate([frame.panel_rotations, frame.panel_shifts[:, :, None]], axis=2)
        air = self._breeze.mesh(frame) if self._breeze else None
        return Moment(self._poser.bones(frame, seconds), panels, air)
