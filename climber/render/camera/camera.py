"""A camera that follows the climber, on the wall and on foot."""

import math

from climber.base.terms import TICK
from climber.render.camera.arm import Boom
from climber.render.camera.climbing_shot import ClimbingShot
from climber.render.camera.foot_shot import FootShot
from climber.render.camera.shot import Shot
from climber.render.camera.view import NEAR, View
from climber.sim.frame import Frame
from climber.wall.model import Wall
from climber.wall.queries.line_of_sight import Sight

__all__ = ["Camera", "View"]

BLEND_SECONDS = 0.8  # between the climbing shot and one on foot
PERSON_SECONDS = 0.4  # between the third person and the first
FROM_OUTSIDE = ("ragdoll", "cover")  # where the first person would tumble, or see only a wall
FASTEST_TURN = math.radians(13) / TICK  # a second


class Camera:
    """Takes the shot that suits the climber's state, and never cuts from one to another.

    ``steered`` says that a player's mouse moves ``frame.look``, which must then not lag.
    """

    def __init__(self, wall: Wall, frame: Frame, *, steered: bool = False) -> None:
        self.first_person = False  # on foot; climbing is always seen from behind
        self.on_foot = wall.spawn is not None
        self._moves, self._sight = wall.moves, Sight(wall)
        self._climbing = ClimbingShot(wall, self._sight, frame)
        self._walking, self._boom = FootShot(self._sight, steers=steered), Boom(self._sight)
        self._inside = False
        self._shot: Shot
        self._left_over: Shot | None = None  # the last shot less the present one, at the change
        self._blended, self._blend_seconds = 0.0, BLEND_SECONDS
        self.follow(frame, math.inf)

    def orbit(self, right: float, up: float) -> None:
        """Move round a climber on the wall, in radians."""
        if not self.on_foot:
            self._climbing.orbit(right, up)

    def zoom(self, factor: float) -> None:
        """Come closer by a factor."""
        (self._walking if self.on_foot else self._climbing).zoom(factor)

    def recentre(self) -> None:
        """Undo all orbiting and zooming on the wall."""
        self._climbing.recentre()

    def ride(self, before: Frame, after: Frame) -> None:
        """Go along with the panels that carry the climber from one frame to the next."""
        if self._moves and not self.on_foot:
            step = self._climbing.ride(before, after)
            self._boom.carry(step)
            self._shot = self._shot._replace(pivot=self._shot.pivot + step)

    def follow(
        self, frame: Frame, seconds: float, *, steady: bool = False, active: int | None = None
    ) -> None:
        """Move on by some time; infinity cuts. Steadied, it lets a climber lean under the aim.

        ``active`` is the limb to keep in sight. By default it is any that is aimed.
        """
        self._sight.move(frame.panel_rotations, frame.panel_shifts)
        was = self.on_foot, self._inside
        roped = frame.rope and frame.rope.clipped and frame.state in ("jump", "fall")
        if frame.state != "ragdoll" and not roped:  # a fall is seen as what led to it was
            self.on_foot = frame.state != "climb"
        self._inside = self.on_foot and self.first_person and frame.state not in FROM_OUTSIDE
        changed = was != (self.on_foot, self._inside)
        settling = math.inf if changed else seconds
        if self.on_foot:
            shot = self._walking.follow(frame, settling, first_person=self._inside)
        else:
            if active is None:
                active = next((k for k, aim in enumerate(frame.aims) if aim is not None), None)
            shot = self._climbing.follow(
                frame, settling, steady=steady and not changed, active=active
            )
        if math.isinf(seconds):
            self._shot, self._left_over = shot, None
        else:
            if changed:
                self._left_over, self._blended = self._shot.less(shot), 0.0
                self._blend_seconds = PERSON_SECONDS if was[0] == self.on_foot else BLEND_SECONDS
            self._shot = self._turned_toward(self._blend(shot, seconds), seconds)
        self._boom.follow(self._shot, seconds)
        self._climbing.seen_from = math.dist(self._boom.eye, self._shot.pivot)

    def view(self, width: int, height: int) -> View:
        """The view from here, for a picture of some size."""
        shot, eye = self._shot, self._boom.eye
        focus = eye + max(math.dist(eye, shot.pivot), NEAR) * shot.forward
        return View(eye, focus, width, height, shot.field, shot.roll)

    def _blend(self, shot: Shot, seconds: float) -> Shot:
        self._blended += seconds / self._blend_seconds
        if self._left_over is None or (done := self._blended) >= 1:
            return shot
        return shot.plus(self._left_over, 1 - done**2 * (3 - 2 * done))

    def _turned_toward(self, shot: Shot, seconds: float) -> Shot:
        last = self._shot
        heading, pitch = (
            math.remainder(shot.heading - last.heading, math.tau),
            shot.pitch - last.pitch,
        )
        share = min(FASTEST_TURN * seconds / max(math.hypot(heading, pitch), 1e-12), 1.0)
        return shot._replace(
            heading=last.heading + share * heading, pitch=last.pitch + share * pitch
        )
