"""What each free limb is pointing at, and when it takes hold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from climber.base.terms import Array
from climber.body.anchors import seat
from climber.body.grip import Grip
from climber.wall.contact_site import ContactSite
from climber.wall.placed import Placed

TOUCH = 0.025  # m from a tip to its seat on the hold, at which it closes at once
# A tip that cannot get that near, being blocked or at full stretch, closes from further off.
LOOSE_TOUCH = 0.05
PATIENCE = 6  # ticks within LOOSE_TOUCH
# A hand in flight closes from further still, as the fingers have this much length. So does one at
# its dead point, where it begins to fall away again, and a foot at the end of a swing.
SNATCH = 0.05
CATCH = 0.07  # and one that a dyno has thrown, as the whole hand closes
NEARER = 0.005  # m that count as progress
STALL_TICKS = 30  # without any, after which the player is told what is in the way


@dataclass
class Aim:
    point: Array
    site: ContactSite | None = None  # what it would take, as the wall stands at rest
    grip: Grip | None = None  # that it would have there
    closing: bool = False  # whether it takes that on arrival
    snatching: bool = False  # as the catch of a dyno
    idle: bool = False  # a place to rest, which nobody ordered and no frame shows
    flagging: bool = False  # and that is there for balance
    clipping: bool = False  # an errand with the rope
    waited: int = 0
    nearest: float = math.inf  # m
    stalled: int = 0  # ticks since it last came nearer
    gap: float = math.inf  # m, a tick ago

    def close(self, limb: int, placed: Placed, taken: list[Array], scale: float) -> None:
        """Commit to the site, at a place on it beside the points that other limbs have taken."""
        if self.site:
            now = placed.now(self.site)
            beside = now.axes @ (seat(now, limb, taken, scale) - now.point) @ self.site.axes
            self.site = replace(self.site, point=self.site.point + beside)
            self.closing = True
            self.track(placed)

    def track(self, placed: Placed) -> None:
        """Keep the aim on its site as the panel moves."""
        if self.closing and self.site:
            self.point = placed.point_of(self.site)

    @property
    def has_just_stalled(self) -> bool:
        return self.stalled == STALL_TICKS

    def arrived(self, tip: Sequence[float], flying: bool, passing: bool) -> bool:
        """Whether the limb takes hold now. Ask once a tick. One that is ``passing`` cannot wait."""
        if not self.closing:
            return False
        before = self.gap
        gap = math.dist(self.point.tolist(), tip)
        if self.flagging and self.site:  # one place on the wall is as good as another
            gap = min(gap, max(0.0, float((tip - self.point) @ self.site.surface_axes[2])))
        self.gap = gap
        self.stalled += 1
        if gap < self.nearest - NEARER:
            self.nearest = gap
            self.stalled = 0
        self.waited = self.waited + 1 if gap < LOOSE_TOUCH else 0
        snatches = flying or (passing and gap > before)
        return (
            gap < (CATCH if self.snatching else SNATCH if snatches else TOUCH)
            or self.waited > PATIENCE
        )
