"""The pieces of a mountain's scenery that are on the graphics card."""

import math
from typing import TYPE_CHECKING

import numpy as np

from climber.render.camera.view import View
from climber.render.draw_state import DrawState
from climber.render.gl.gpu_part import GpuPart

if TYPE_CHECKING:  # importing it loads Numba and SciPy
    from climber.render.scenery.mountain import MountainScenery, PieceKey


class GpuPieces:
    """It takes one step of loading in a frame, so that play never pauses, unless ``patient``."""

    def __init__(self, scenery: "MountainScenery", *, patient: bool) -> None:
        self.scenery = scenery
        self._patient = patient
        self._loaded: dict[PieceKey, list[GpuPart]] = {}

    @property
    def parts(self) -> list[GpuPart]:
        return [part for piece in self._loaded.values() for part in piece]

    def update(self, view: View, state: DrawState) -> bool:
        """Drop the pieces that are far away, and load others. Returns whether it is still at it."""
        scenery = self.scenery
        is_first = not self._loaded
        kept = scenery.keys(view.focus, state.seconds, state.belay, kept=True)
        for key in self._loaded.keys() - kept:
            for part in self._loaded.pop(key):
                part.close()
        wanted = scenery.keys(view.focus, state.seconds, state.belay)
        missing = [key for key in wanted if key not in self._loaded]
        at_once = self._patient or is_first
        for key in missing if at_once else missing[:1]:
            if at_once or not scenery.work_on(key):
                self._loaded[key] = [GpuPart(part) for part in scenery.piece(key)]
        return bool(missing) and not at_once

    def seen(self, view: View) -> list[GpuPart]:
        """The parts whose bounding spheres may be in a view."""
        parts = self.parts
        right, up, depth = view.axes @ (np.array([part.centre[:3] for part in parts]) - view.eye).T
        radii = np.array([part.radius for part in parts])
        is_seen = np.ones(len(parts), bool)
        for aside, pixels in ((right, view.width), (up, view.height)):
            half = math.atan2(pixels / 2, view.focal_length)
            is_seen &= np.abs(aside) * math.cos(half) - depth * math.sin(half) < radii
        return [part for part, seen in zip(parts, is_seen.tolist(), strict=True) if seen]

    def close(self) -> None:
        for part in self.parts:
            part.close()
