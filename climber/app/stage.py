"""One wall in play: its simulation, camera, cursor and picture."""

import math
from dataclasses import replace
from functools import partial

from climber.app.cursor import Pick, Picker
from climber.app.markers import Markers
from climber.app.player import Player, free_or_nearest
from climber.app.prospects import Prospects
from climber.app.rota import Ready
from climber.render.camera import Camera
from climber.render.gl.scene import Reach, SceneRenderer
from climber.render.gl.sketch import Sketch
from climber.render.moment import Animator
from climber.render.palette import LIMB_COLOURS
from climber.sim.frame import Event
from climber.terms import FEET, HANDS, LIMBS, Vector
from climber.wall.model import GRIP_STANDOFF
from climber.wall.placed import Placed


class Stage:
    """All that is replaced when the player changes wall or body."""

    def __init__(self, ready: Ready, size: tuple[int, int], dyno_key: str) -> None:
        self._dyno_key = dyno_key
        self.attempt, wall = ready.attempt, ready.attempt.wall
        self.camera = Camera(wall, self.attempt.frame)
        self.view = self.camera.view(*size)  # as last drawn, which is what the player clicks on
        self.picker = Picker(wall)
        self.tags: list[str] = []  # the labels last drawn in the scene
        self._prospects = Prospects(self.attempt.simulation.settings.body)
        self._scene = SceneRenderer(ready.scenery)
        self.restart()

    def restart(self) -> None:
        """Go back to the start, with the camera already there."""
        self.attempt.restart()
        self.player = Player()
        self._shown = self.attempt.frame
        self.camera.follow(self._shown, math.inf)
        self._animator = Animator(self.attempt.wall)
        self._moment = self._animator.moment(self._shown)
        self._since = {kind: [math.inf] * len(LIMBS) for kind in ("grab", "chalked")}  # s
        self._trying = [0.0] * len(LIMBS)  # s that each limb has been after the same place

    def pick(self, mouse: tuple[float, float]) -> Pick:
        """What is under the mouse."""
        return self.picker.pick(self.view, *mouse)

    def advance(
        self, seconds: float, cursor: Pick, stick: Vector, *, assisted: bool
    ) -> list[Event]:
        """Play on for some real time."""
        before = self.attempt.frame
        events = self.attempt.advance(
            seconds, lambda frame: self.player.command(frame, cursor, stick), assisted=assisted
        )
        for limb, name in enumerate(self.attempt.frame.aimed_holds):
            # All of a rock has one name, so a cursor that wanders over it is not trying for it.
            wandering = limb in self.player.aiming and cursor.hold is None
            same = name and name == before.aimed_holds[limb] and not wandering
            self._trying[limb] = self._trying[limb] + seconds if same else 0.0
        self._since = {kind: [age + seconds for age in ages] for kind, ages in self._since.items()}
        for event in events:
            if event.kind in self._since:
                self._since[event.kind][LIMBS.index(event.limb)] = 0.0
        return events

    def look(self, seconds: float, size: tuple[int, int], *, moving: bool) -> None:
        """Move the camera and the pose on. ``size`` is the window's, in the mouse's units."""
        before, self._shown = self._shown, self.attempt.shown()
        frame = self._shown
        self._moment = self._animator.moment(frame, seconds)
        self.picker.move(Placed(self.attempt.wall, frame.panel_rotations, frame.panel_shifts))
        self.camera.ride(before, frame)
        self.camera.follow(frame, seconds, steady=bool(self.player.aiming) and not moving)
        self.view = self.camera.view(*size)

    def draw(self, sketch: Sketch, cursor: Pick, *, feet: bool, use: str, overlay: bool) -> None:
        """Draw the scene, and the marks that belong on it. ``use`` is what a click would ask."""
        frame, player, aiming = self._shown, self.player, self.player.aiming
        view = replace(self.view, width=round(sketch.width), height=round(sketch.height))
        markers = Markers(sketch, view, self.picker, self._prospects, frame)
        limbs, reach = FEET if feet else HANDS, None
        choosing = not aiming and not frame.dyno and self.attempt.ending is None
        if aiming:
            limb = aiming[-1]
            # The circle is drawn on the face, and holds are taken a little way out from it.
            centre = frame.keyjoints[limb] - GRIP_STANDOFF * frame.face[2]
            reach = Reach(centre, float(frame.reach[limb]), LIMB_COLOURS[limb])
            markers.reachable([limb], active=True)
        elif choosing:
            markers.reachable(limbs, active=False)
        finish = partial(sketch.flush, in_scene=True)
        self._scene.draw(self.view, self._moment, sketch.pixels, reach, finish=finish)
        if choosing:
            markers.hover(cursor, free_or_nearest(frame, cursor, limbs), use, self._dyno_key)
        if frame.dyno and player.dyno_goal:
            markers.dyno(player.dyno_goal)
        markers.anchors(self._since["grab"])
        markers.chalk(self._since["chalked"])
        markers.aims({limb: player.use_of(limb) for limb in aiming}, cursor, self._trying)
        markers.finish()
        if self.attempt.ending is None:
            markers.signpost()
        if overlay:
            markers.overlay()
        self.tags = markers.tags
        sketch.flush()

    def close(self) -> None:
        """Free the picture and the engine."""
        self._scene.close()
        self.attempt.simulation.close()
