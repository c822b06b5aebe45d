"""Draws an environment. This module is imported only when a picture is asked for."""

import math
import time
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from climber.render.camera.camera import Camera
from climber.render.draw_state import DrawState, DrawStateBuilder
from climber.render.export.film import Renderer, open_renderer
from climber.render.scenery.scenery import Scenery
from climber.sim.frame import Frame
from climber.wall.model import Wall

if TYPE_CHECKING:
    from climber.render.gl.monitor import Monitor

SIZE = (480, 480)


class EnvRenderer:
    """Draws frames to an array or a window, with a camera that follows the climber."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._renderer: Renderer | None = None
        self._monitor: Monitor | None = None
        self._last: Frame | None = None
        self._due = 0.0  # when the window may show the next picture

    def start_episode(self) -> None:
        """Make the camera jump to the next frame, and not glide there."""
        self._last = None

    def change_wall(self, wall: Wall) -> None:
        """Draw another wall from now on. A window that the user has closed stays closed."""
        self._wall = wall
        closed = self._monitor if self._monitor and not self._monitor.is_open else None
        self.close()
        self._monitor = closed

    def array(self, frame: Frame) -> NDArray[np.uint8]:
        """A frame as a (height, width, 3) RGB picture."""
        self._renderer = self._renderer or open_renderer(Scenery.of(self._wall))
        moment = self._follow(frame)[0]
        return np.array(self._renderer.picture(self._camera.view(*SIZE), moment), np.uint8)

    def show(self, frame: Frame) -> None:
        """Draw in a window, no faster than real time. Once the user closes it, it stays closed."""
        if self._monitor is None:
            from climber.render.gl.monitor import Monitor

            self._monitor = Monitor(Scenery.of(self._wall), f"Climber: {self._wall.name}")
        if self._monitor.is_open:
            moment, seconds = self._follow(frame)
            self._due = max(self._due + seconds, time.perf_counter())
            time.sleep(max(self._due - time.perf_counter(), 0.0))
            self._monitor.show(self._camera, moment)

    def close(self) -> None:
        for each in (self._renderer, self._monitor):
            if each:
                each.close()
        self._renderer = self._monitor = None

    def _follow(self, frame: Frame) -> tuple[DrawState, float]:
        """Move the camera to a frame. Return what to draw, and the seconds since the last."""
        last = self._last
        self._last = frame
        if last is None:
            self._camera = Camera(self._wall, frame)
            self._animator = DrawStateBuilder(self._wall)
            return self._animator.build(frame, math.inf), 0.0
        self._camera.follow_panels(last, frame)
        self._camera.follow(frame, frame.t - last.t)
        return self._animator.build(frame, frame.t - last.t), frame.t - last.t
