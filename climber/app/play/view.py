"""Draws a climb: its camera, its scene, and the marks on the climber and the holds."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from climber.app.hud.course_marks import CourseMarks
from climber.app.hud.grip_preview import GripPreview
from climber.app.hud.markers import Markers
from climber.app.hud.next_holds import FURTHEST_JUMP, next_hold_up
from climber.app.hud.occlusion import body_hides
from climber.app.hud.radar import Radar
from climber.app.hud.screen_edge import tint_edge
from climber.app.input.camera_hold import JITTER, CameraHold
from climber.app.input.climbing import ClimbingInput, free_or_nearest
from climber.app.input.cursor import HoldPicker, Pick
from climber.app.play.attempt import Attempt
from climber.app.play.ghosts import Ghost
from climber.app.play.hints import Suggestion
from climber.app.ui.layout import Box
from climber.base.algebra import ramp
from climber.base.terms import CARRIED, FEET, HANDS, LIMBS
from climber.base.vectors import easing
from climber.render.camera.camera import Camera
from climber.render.draw_state import DrawStateBuilder
from climber.render.gl.scene import ReachSphere, SceneRenderer
from climber.render.gl.sketch import Sketch
from climber.render.materials.palette import BAD, LIMB_COLOURS
from climber.render.quality import Quality
from climber.render.scenery.scenery import Scenery
from climber.sim.budget_use import RECOVERS, BudgetUse
from climber.sim.frame import Event, Frame
from climber.wall.parts.holds import GRIP_STANDOFF, Hold
from climber.wall.placed import Placed

SEE_THROUGH = 0.4  # the climber's opacity, while the body hides a hold that matters
FADE_SECONDS = 0.12
EDGE_TINT = (0.4, 7.0)  # its strength when a budget has run out, and the units across each band


class MarkOptions(NamedTuple):
    """What to draw on the scene, besides what the climber is doing."""

    input: ClimbingInput
    cursor: Pick
    limbs: tuple[int, ...]  # the pair that the buttons stand for
    chosen: int | None  # the limb that a single button would send
    use: str  # what a click would ask
    dyno_key: str
    suggestions: Sequence[Suggestion]
    playing: bool  # whether the player has the controls
    show_forces: bool
    initials: bool


class ClimbView:
    """The camera and the picture of one attempt. It never changes the attempt."""

    def __init__(self, attempt: Attempt, scenery: Scenery, size: tuple[int, int]) -> None:
        wall = attempt.wall
        self._attempt = attempt
        self.camera = Camera(wall, attempt.frame, steered=True)
        self.camera_view = self.camera.view(
            *size
        )  # as last drawn, which is what the player clicks on
        self.picker = HoldPicker(wall)
        self.tags: list[str] = []  # the labels last drawn in the scene
        self._grip_preview = GripPreview(attempt.simulation.settings)
        self._scene = SceneRenderer(scenery)
        self._radar = Radar(wall) if wall.sentries else None
        self._clock = 0.0  # s of real time
        self.covered: list[Box] = []  # by the HUD's panels, which labels keep clear of
        self.label_boxes: list[Box] = []  # as last drawn
        self.opacity = 1.0  # of the climber
        self._is_hiding_a_hold = False
        self._suggested: list[Pick] = []
        self.restart()

    @property
    def scene(self) -> SceneRenderer:
        """The wall on the graphics card, which another camera may draw too."""
        return self._scene

    def restart(self) -> None:
        """Clear the chalk and the dust, and cut to the attempt's present frame."""
        self._draw_states = DrawStateBuilder(self._attempt.wall)
        self.cut()

    def cut(self) -> None:
        """Put the camera and the pose at the attempt's present frame, with no easing."""
        self._shown = self._attempt.frame
        self.picker.move(self._placed())
        self.camera.keep_in_picture(next_hold_up(self._shown, self.picker))
        self.camera.follow(self._shown, math.inf)
        self._camera_hold = CameraHold()
        self._mouse = (math.inf, math.inf)  # where it was when it came to ``_cursor``
        self._cursor = Pick(self._shown.com)
        self._budget_use = BudgetUse()
        self._draw_state = self._draw_states.build(self._shown)
        self._seconds_since = {kind: [math.inf] * len(LIMBS) for kind in ("grab", "chalked")}  # s
        self._seconds_trying = [0.0] * len(LIMBS)  # s that each limb has been after the same place

    def pick(self, mouse: tuple[float, float]) -> Pick:
        """What is under the mouse. On foot there is no cursor.

        A resting mouse keeps its hold while the view carries that a little way off.
        """
        if self.camera.on_foot:
            return Pick(self.camera_view.focus)
        pick = self.picker.pick(self.camera_view, *mouse)
        kept = self._cursor.hold
        if math.dist(mouse, self._mouse) > JITTER:
            self._mouse = mouse
        elif kept and self.picker.is_near(self.camera_view, kept, *mouse):
            pick = self._on_hold(kept)
        self._cursor = pick
        return pick

    def _on_hold(self, hold: Hold) -> Pick:
        return Pick(self.picker.grip_points[self.picker.indices[hold.id]], hold)

    def _placed(self) -> Placed:
        return Placed(self._attempt.wall, self._shown.panel_rotations, self._shown.panel_shifts)

    def time_limbs(
        self, seconds: float, before: Frame, events: Sequence[Event], wandering: Sequence[int]
    ) -> None:
        """Update the timers of the marks on each limb, after the simulation has run.

        ``wandering`` are the limbs that follow a cursor which is on no hold. All of a rock has one
        name, so they would otherwise seem to be trying for one place.
        """
        for limb, name in enumerate(self._attempt.frame.aimed_holds):
            same = name and name == before.aimed_holds[limb] and limb not in wandering
            self._seconds_trying[limb] = self._seconds_trying[limb] + seconds if same else 0.0
        self._seconds_since = {
            kind: [age + seconds for age in ages] for kind, ages in self._seconds_since.items()
        }
        for event in events:
            if event.kind in self._seconds_since and event.limb:
                self._seconds_since[event.kind][LIMBS.index(event.limb)] = 0.0

    def update(
        self,
        seconds: float,
        size: tuple[int, int],
        *,
        aiming: Sequence[int] = (),
        moving: bool = False,
        ghosts: Sequence[Ghost] = (),
    ) -> None:
        """Move the camera and the pose on. ``size`` is the window's, in the mouse's units."""
        before = self._shown
        self._shown = self._attempt.interpolated_frame()
        frame = self._shown
        self._clock += seconds
        elapsed = self._attempt.checkpoints.seconds(frame)
        self._ghosts = [(ghost.name, ghost.at(elapsed)) for ghost in ghosts]
        self._draw_state = self._draw_states.build(
            frame, seconds, [each for _, each in self._ghosts]
        )
        opacity = SEE_THROUGH if self._is_hiding_a_hold else 1.0
        self.opacity += easing(seconds, FADE_SECONDS) * (opacity - self.opacity)
        self._draw_state = self._draw_state._replace(opacity=round(self.opacity, 2))
        self._budget_use.update(frame, max(frame.t - before.t, 0.0))
        self.picker.move(self._placed())
        self.camera.follow_panels(before, frame)
        active = aiming[-1] if aiming else None
        pointing = self._camera_hold.holds_still(frame, self._mouse, self._cursor, seconds)
        steady = (bool(aiming) or (pointing and math.isfinite(self._mouse[0]))) and not moving
        if not frame.dyno:
            near = [each.point for each in self._suggested if _is_in_range(frame, each)]
            self.camera.keep_in_picture([*near, *next_hold_up(frame, self.picker)])
        self.camera.follow(frame, seconds, steady=steady, active=active)
        self.camera_view = self.camera.view(*size)

    def draw_bare(self, sketch: Sketch, quality: Quality) -> None:
        """Draw the scene alone."""
        self._scene.quality = quality
        self._draw_scene(sketch, None)

    def draw(self, sketch: Sketch, quality: Quality, marks: MarkOptions) -> None:
        """Draw the scene, and the marks that belong on it."""
        frame = self._shown
        wall = self._attempt.wall
        self._scene.quality = quality
        view = self.camera_view.sized(round(sketch.width), round(sketch.height))
        markers = Markers(sketch, view, self.picker, self._grip_preview, frame, self.covered)
        self._is_hiding_a_hold = False
        if self.camera.on_foot:
            if frame.can_pull_on and marks.playing:
                markers.reachable(HANDS, active=False)
            self._draw_scene(sketch, None)
        else:
            self._draw_climb(markers, marks)
        for name, ghost in self._ghosts:
            markers.ghost(name, ghost)
        if frame.state not in CARRIED:
            markers.grips(self._seconds_since["grab"])
            markers.joules(self._budget_use, self._clock)
            strain = ramp(float(self._budget_use.shares.max()), (RECOVERS, 1.0))
            tint_edge(sketch, BAD, EDGE_TINT[0] * strain, EDGE_TINT[1])
        course_marks = CourseMarks(sketch, view, frame, markers.pen.tags)
        if self._attempt.ending is None:
            if wall.goal is None:
                markers.finish_arrow()
            elif self.camera.on_foot:
                course_marks.goal(wall.goal)
                if wall.mountain:
                    course_marks.lines(wall.mountain)
        course_marks.alarms()
        if marks.show_forces:
            markers.overlay()
        if self._radar and self._draw_state.lights is not None and frame.state in CARRIED:
            self._radar.draw(sketch, frame, self._draw_state.lights)
        self.tags = markers.pen.tags
        self.label_boxes = markers.pen.layout.labels
        sketch.flush()

    def _draw_scene(self, sketch: Sketch, reach: ReachSphere | None) -> None:
        finish = partial(sketch.flush, in_scene=True)
        self._scene.draw(self.camera_view, self._draw_state, sketch.pixels, reach, finish=finish)

    def _draw_climb(self, markers: Markers, marks: MarkOptions) -> None:
        cursor = marks.cursor
        limbs = marks.limbs
        frame = self._shown
        aiming = marks.input.aiming
        reach = None
        choosing = not aiming and not frame.dyno and marks.playing
        if aiming:
            limb = aiming[-1]
            # The circle is drawn on the face, and holds are taken a little way out from it.
            centre = frame.keyjoints[limb] - GRIP_STANDOFF * frame.face[2]
            reach = ReachSphere(centre, float(frame.reach[limb]), LIMB_COLOURS[limb])
            markers.reachable([limb], active=True)
        elif choosing:
            markers.reachable(limbs, active=False)
        self._draw_scene(markers.sketch, reach)
        if marks.initials:
            markers.initials()
        if choosing:
            named = marks.chosen is not None
            limb = free_or_nearest(frame, cursor, limbs) if marks.chosen is None else marks.chosen
            markers.hover(cursor, limb, marks.use, marks.dyno_key, named=named)
        if frame.dyno and marks.input.dyno_goal:
            markers.dyno(marks.input.dyno_goal, marks.dyno_key)
        markers.clip()
        markers.chalk(self._seconds_since["chalked"])
        markers.aims(
            {limb: marks.input.use_of(limb) for limb in aiming}, cursor, self._seconds_trying
        )
        markers.finish()
        self._suggested = []
        for each in () if frame.dyno else marks.suggestions:
            hold = self._attempt.wall.holds.get(each.hold or "")
            if pick := self._on_hold(hold) if hold else each.point is not None and Pick(each.point):
                self._suggested.append(pick)
                markers.suggest(each.limb, pick, each.words, self._clock)
        self._is_hiding_a_hold = marks.playing and self._hides_a_hold(marks)

    def _hides_a_hold(self, marks: MarkOptions) -> bool:
        """Whether the feet are being placed, or the body hides a ringed or a pointed-at hold."""
        frame = self._shown
        if marks.limbs == FEET or any(limb in FEET for limb in marks.input.aiming):
            return True
        pointed = [marks.cursor] if marks.cursor.hold else []
        return any(
            body_hides(frame, self.camera_view, pick.point)
            for pick in (*self._suggested, *pointed)
            if not (pick.hold and pick.hold.id in frame.holds)
        )

    def close(self) -> None:
        """Free what it has on the graphics card."""
        self._scene.close()
        if self._radar:
            self._radar.close()


def _is_in_range(frame: Frame, pick: Pick) -> bool:
    """Whether a place is near enough to a limb to be its next move."""
    return min(math.dist(tip, pick.point) for tip in frame.tips) < FURTHEST_JUMP
