"""Draws a recorded run at any tick."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from climber.app.hud.course_marks import CourseMarks
from climber.app.hud.grip_preview import GripPreview
from climber.app.hud.markers import Markers
from climber.app.hud.messages import MOST_SLIPS
from climber.app.input.cursor import HoldPicker, Pick
from climber.base.terms import CARRIED, LIMBS, TICK
from climber.render.camera.camera import Camera
from climber.render.draw_state import DrawStateBuilder
from climber.render.export.video import frame_at
from climber.render.gl.scene import SceneRenderer
from climber.render.gl.sketch import Sketch
from climber.render.quality import Quality
from climber.render.scenery.scenery import Scenery
from climber.sim.frame import Event, Frame
from climber.sim.settings import Settings
from climber.wall.model import Wall
from climber.wall.placed import Placed

CUT = 0.5  # s. After a longer jump, the camera and the pose are there at once.
MOST_PITCH = 80.0  # degrees
RECENT_TICKS = 180  # for which an event is still shown


class Run(Protocol):
    """A replay's take, or an excerpt of an attempt. A tick is an index into ``frames``."""

    @property
    def wall(self) -> Wall: ...

    @property
    def frames(self) -> Sequence[Frame]: ...

    @property
    def events(self) -> Sequence[tuple[int, Event]]: ...

    def settings(self, tick: int = 0) -> Settings: ...


class TakeView:
    """The scene, the camera and the marks on the climber."""

    def __init__(self, take: Run, scene: SceneRenderer | None = None) -> None:
        """It borrows ``scene``, if that is given, to start at once."""
        self.wall = take.wall
        self.frame = take.frames[0]
        self.camera = Camera(self.wall, self.frame)
        self.view = self.camera.view(1, 1)
        self.tags: list[str] = []  # the labels last drawn in the scene
        self._take: Run | None = None
        self._turned = np.zeros(2)  # degrees of heading and pitch
        self._draw_states = DrawStateBuilder(self.wall)
        self._picker = HoldPicker(self.wall)
        self._owns_scene = scene is None
        self._scene = scene or SceneRenderer(Scenery.of(self.wall))

    def orbit(self, right: float, up: float) -> None:
        """Move round the climber, in radians. On foot, that is away from the recorded view."""
        self.camera.orbit(right, up)
        if self.camera.on_foot:
            heading, pitch = self._turned + np.degrees([right, -up])
            self._turned = np.array([heading, np.clip(pitch, -MOST_PITCH, MOST_PITCH)])

    def recentre(self) -> None:
        self.camera.recentre()
        self._turned = np.zeros(2)

    def draw(
        self,
        sketch: Sketch,
        quality: Quality,
        take: Run,
        tick: float,
        seconds: float,
        *,
        overlay: bool,
    ) -> None:
        """Draw a tick. ``seconds`` is the real time since the last drawing."""
        before = self.frame
        frame = frame_at(take.frames, tick)
        passed = abs(frame.t - before.t)
        if take is not self._take or passed > CUT:
            passed = math.inf
        elif frame.t > before.t:
            self.camera.follow_panels(before, frame)
        self.frame = frame
        self._take = take
        self._scene.quality = quality
        self.camera.follow(replace(frame, look=frame.look + self._turned), max(passed, seconds))
        self.view = self.camera.view(*sketch.pixels)
        self._scene.draw(self.view, self._draw_states.build(frame, passed), sketch.pixels)

        self._picker.move(Placed(self.wall, frame.panel_rotations, frame.panel_shifts))
        view = replace(self.view, width=round(sketch.width), height=round(sketch.height))
        grip_preview = GripPreview(take.settings())
        markers = Markers(sketch, view, self._picker, grip_preview, frame)
        grabs = {e.limb: at for at, e in recent(take, math.ceil(tick)) if e.kind == "grab"}
        if frame.state not in CARRIED:
            markers.grips([max(tick - grabs.get(limb, -math.inf), 0) * TICK for limb in LIMBS])
            markers.aims({}, Pick(frame.com), [0.0] * len(LIMBS))
            markers.finish()
        CourseMarks(sketch, view, frame, markers.pen.tags).alarms()
        if overlay:
            markers.overlay()
        self.tags = markers.pen.tags
        sketch.flush()

    def close(self) -> None:
        if self._owns_scene:
            self._scene.close()


def mishaps(take: Run, tick: int) -> list[str]:
    """Why limbs have lately slipped, and why one that is still aimed is blocked."""
    events = [event for _, event in recent(take, tick)]
    aimed = take.frames[tick].aimed_holds
    slips = [event.detail for event in events if event.kind == "slip"]
    blocks = [event.detail for event in events if event.kind == "blocked" and event.hold in aimed]
    return [*slips[:MOST_SLIPS], *blocks[-1:]]


def recent(take: Run, tick: int) -> Sequence[tuple[int, Event]]:
    """The events of the few seconds up to a tick, with their ticks, oldest first."""
    first, last = (
        bisect.bisect_right(take.events, at, key=lambda each: each[0])
        for at in (tick - RECENT_TICKS, tick)
    )
    return take.events[first:last]
