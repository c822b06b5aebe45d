"""One wall in play: its simulation, camera, cursor and picture."""

import math
from dataclasses import replace
from functools import partial

from climber.app.attempt import Attempt
from climber.app.cursor import Pick, Picker
from climber.app.markers import Markers
from climber.app.player import Player
from climber.render.camera import Camera
from climber.render.gl.scene import Reach, SceneRenderer
from climber.render.gl.sketch import Sketch
from climber.render.palette import LIMB_COLOURS
from climber.render.pose import Poser
from climber.render.scenery import Scenery
from climber.sim.frame import Event
from climber.terms import FEET, HANDS, LIMBS, Vector
from climber.wall.model import GRIP_STANDOFF


class Stage:
    """All that is replaced when the player changes wall."""

    def __init__(self, attempt: Attempt, size: tuple[int, int]) -> None:
        self.attempt, wall = attempt, attempt.wall
        self.camera = Camera(wall, attempt.frame)
        self.view = self.camera.view(*size)  # as last drawn, which is what the player clicks on
        self._picker = Picker(wall)
        self._scene = SceneRenderer(Scenery.of(wall))
        self.restart()

    def restart(self) -> None:
        """Go back to the start, with the camera already there."""
        self.attempt.restart()
        self.player = Player()
        self.camera.follow(self.attempt.frame, math.inf)
        self._poser = Poser(self.attempt.wall)
        self._poser.bones(self.attempt.frame)
        self._since_grabs = [math.inf] * len(LIMBS)
        self._trying = [0.0] * len(LIMBS)  # s that each limb has been after the same hold

    def pick(self, mouse: tuple[float, float]) -> Pick:
        """What is under the mouse."""
        return self._picker.pick(self.view, *mouse)

    def advance(
        self, seconds: float, cursor: Pick, stick: Vector, *, assisted: bool
    ) -> list[Event]:
        """Play on for some real time."""
        sought = self.attempt.frame.aimed_holds
        events = self.attempt.advance(
            seconds, lambda frame: self.player.command(frame, cursor, stick), assisted=assisted
        )
        for limb, hold in enumerate(self.attempt.frame.aimed_holds):
            self._trying[limb] = (
                self._trying[limb] + seconds if hold and hold == sought[limb] else 0.0
            )
        self._since_grabs = [age + seconds for age in self._since_grabs]
        for event in events:
            if event.kind == "grab":
                self._since_grabs[LIMBS.index(event.limb)] = 0.0
        return events

    def look(self, seconds: float, size: tuple[int, int], *, moving: bool) -> None:
        """Move the camera and the pose on. ``size`` is the window's, in the mouse's units."""
        self._shown = self.attempt.shown()
        self._bones = self._poser.bones(self._shown, seconds)
        self.camera.follow(self._shown, seconds, steady=bool(self.player.aiming) and not moving)
        self.view = self.camera.view(*size)

    def draw(self, sketch: Sketch, cursor: Pick, *, feet: bool, overlay: bool) -> None:
        """Draw the scene, and the marks that belong on it."""
        frame, aiming = self._shown, self.player.aiming
        view = replace(self.view, width=round(sketch.width), height=round(sketch.height))
        markers = Markers(sketch, view, self.attempt.wall, self._picker, frame)
        choosing, reach = not aiming and self.attempt.ending is None, None
        if aiming:
            limb = aiming[-1]
            # The circle is drawn on the face, and holds are taken a little way out from it.
            centre = frame.keyjoints[limb] - GRIP_STANDOFF * frame.face[2]
            reach = Reach(centre, float(frame.reach[limb]), LIMB_COLOURS[limb])
            markers.reachable([limb], active=True)
        elif choosing:
            markers.reachable(FEET if feet else HANDS, active=False)
        finish = partial(sketch.flush, in_scene=True)
        self._scene.draw(self.view, self._bones, sketch.pixels, reach, finish=finish)
        if choosing:
            markers.hover(cursor)
        markers.anchors(self._since_grabs)
        markers.aims(aiming, cursor, self._trying)
        markers.finish()
        if self.attempt.ending is None:
            markers.signpost()
        if overlay:
            markers.overlay()
        sketch.flush()

    def close(self) -> None:
        """Free the picture and the engine."""
        self._scene.close()
        self.attempt.simulation.close()
