"""A camera that follows the climber, on the wall and on foot."""

import math
from collections.abc import Sequence

from climber.base.terms import TICK, Array
from climber.render.camera.climbing_shot import ClimbingShot
from climber.render.camera.foot_shot import FootShot
from climber.render.camera.shot import Shot
from climber.render.camera.spring_arm import CameraArm
from climber.render.camera.view import NEAR, View
from climber.sim.frame import Frame
from climber.wall.model import Wall
from climber.wall.queries.geometry import WallGeometry

__all__ = ["Camera", "View"]

BLEND_SECONDS = 0.8  # between the climbing shot and one on foot
PERSON_SECONDS = 0.4  # between the third person and the first
THIRD_PERSON_STATES = ("ragdoll", "cover")  # the first person would tumble, or see only a wall
FASTEST_TURN = math.radians(13) / TICK  # radians a second


class Camera:
    """Chooses the shot that suits the climber's state, and blends between shots with no cuts.

    ``steered`` says that a player's mouse moves ``frame.look``, which must then not lag.
    """

    def __init__(self, wall: Wall, frame: Frame, *, steered: bool = False) -> None:
        self.first_person = False  # on foot; climbing is always seen from behind
        self.on_foot = wall.spawn is not None
        self._moves = wall.moves
        self._geometry = WallGeometry(wall)
        self._climbing_shot = ClimbingShot(wall, self._geometry, frame)
        self._foot_shot = FootShot(self._geometry, steered=steered)
        self._arm = CameraArm(self._geometry)
        self._in_first_person = False
        self._shot: Shot
        self._blend_offset: Shot | None = None  # the old shot minus the new, at a change
        self._blended = 0.0
        self._blend_seconds = BLEND_SECONDS
        self.follow(frame, math.inf)

    def orbit(self, right: float, up: float) -> None:
        """Move round a climber on the wall, in radians."""
        if not self.on_foot:
            self._climbing_shot.orbit(right, up)

    def zoom(self, factor: float) -> None:
        """Come closer by a factor."""
        (self._foot_shot if self.on_foot else self._climbing_shot).zoom(factor)

    def recentre(self) -> None:
        """Undo all orbiting and zooming on the wall."""
        self._climbing_shot.recentre()

    @property
    def player_offset(self) -> tuple[float, float]:
        """On the wall: the radians by which the player has orbited, and the factor of the zoom."""
        return self._climbing_shot.player_offset

    def keep_in_picture(self, subjects: Sequence[Array]) -> None:
        """Show these places too, from now on, while the climber is on the wall."""
        self._climbing_shot.subjects = subjects

    def follow_panels(self, before: Frame, after: Frame) -> None:
        """Move with the panels that carry the climber, from one frame to the next."""
        if self._moves and not self.on_foot:
            step = self._climbing_shot.follow_panels(before, after)
            self._arm.carry(step)
            self._shot = self._shot._replace(pivot=self._shot.pivot + step)

    def follow(
        self, frame: Frame, seconds: float, *, steady: bool = False, active: int | None = None
    ) -> None:
        """Advance by ``seconds``. With infinity, the camera cuts straight to its shot.

        With ``steady`` it ignores small moves of the body, so that the wall stays still under the
        cursor. ``active`` is the limb to keep in sight, and by default any that is aimed.
        """
        self._geometry.move(frame.panel_rotations, frame.panel_shifts)
        was = self.on_foot, self._in_first_person
        roped = frame.rope and frame.rope.clipped and frame.state in ("jump", "fall")
        if frame.state != "ragdoll" and not roped:  # a fall keeps the shot that it had
            self.on_foot = frame.state != "climb"
        self._in_first_person = (
            self.on_foot and self.first_person and frame.state not in THIRD_PERSON_STATES
        )
        changed = was != (self.on_foot, self._in_first_person)
        settling = math.inf if changed else seconds
        if self.on_foot:
            shot = self._foot_shot.follow(frame, settling, first_person=self._in_first_person)
        else:
            if active is None:
                active = next((k for k, aim in enumerate(frame.aims) if aim is not None), None)
            shot = self._climbing_shot.follow(
                frame, settling, steady=steady and not changed, active=active
            )
        if math.isinf(seconds):
            self._shot = shot
            self._blend_offset = None
        else:
            if changed:
                self._blend_offset = self._shot.minus(shot)
                self._blended = 0.0
                self._blend_seconds = PERSON_SECONDS if was[0] == self.on_foot else BLEND_SECONDS
            self._shot = self._turned_toward(self._blend(shot, seconds), seconds)
        self._arm.follow(self._shot, seconds)
        self._climbing_shot.eye_distance = math.dist(self._arm.eye, self._shot.pivot)

    def view(self, width: int, height: int) -> View:
        """The view from here, for a picture of some size."""
        shot = self._shot
        eye = self._arm.eye
        focus = eye + max(math.dist(eye, shot.pivot), NEAR) * shot.forward
        return View(eye, focus, width, height, shot.field, shot.roll)

    def _blend(self, shot: Shot, seconds: float) -> Shot:
        """The shot, plus what is left of its difference from the shot before the last change."""
        self._blended += seconds / self._blend_seconds
        if self._blend_offset is None or (done := self._blended) >= 1:
            return shot
        return shot.plus(self._blend_offset, 1 - done**2 * (3 - 2 * done))

    def _turned_toward(self, shot: Shot, seconds: float) -> Shot:
        """The shot, with its turn from the last one limited to ``FASTEST_TURN``."""
        last = self._shot
        heading = math.remainder(shot.heading - last.heading, math.tau)
        pitch = shot.pitch - last.pitch
        share = min(FASTEST_TURN * seconds / max(math.hypot(heading, pitch), 1e-12), 1.0)
        return shot._replace(
            heading=last.heading + share * heading, pitch=last.pitch + share * pitch
        )
