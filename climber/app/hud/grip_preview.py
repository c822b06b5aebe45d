"""Rates the grip that a limb would get at a place, before it lets go to move there."""

import math
from typing import NamedTuple

from climber.app.input.cursor import Pick
from climber.base.terms import FEET, GRAVITY, Array
from climber.base.vectors import vector
from climber.body.forearms import strength_at
from climber.body.grip import HOOKS, Grip
from climber.body.seating import hand_seating
from climber.control.drive.grip_budget import expected_capacity
from climber.render.materials.palette import BAD, GOOD, WARNING, Colour
from climber.sim.frame import Frame
from climber.sim.settings import Settings
from climber.wall.contact_site import ContactSite, on_hold
from climber.wall.hold_names import shape_of
from climber.wall.placed import Placed
from climber.wall.rules import foot_refusal, match_refusal

# The body weights from which each word applies.
RATINGS = (
    (1.1, "solid", GOOD),
    (0.7, "good", GOOD),
    (0.42, "fair", WARNING),
    (0.15, "poor", BAD),
    (0.0, "useless", BAD),
)
REQUERY_DISTANCE = 0.012  # m that the cursor moves before a surface is queried again, which is slow
ROUNDING = 10  # N. Finer figures flicker.


class GripRating(NamedTuple):
    """A label such as "good, 620 N", and its colour."""

    text: str
    colour: Colour


def placement_name(pick: Pick, limb: int, use: str) -> str:
    """The name of what a limb would do at a place."""
    if pick.hold is None and pick.surface is None:
        return "no hold"
    if use in HOOKS:
        return f"{use} hook"
    if pick.hold and pick.hold.feet_only and limb not in FEET:
        return "feet only"
    if pick.hold:
        return "foot chip" if pick.hold.kind == "foot" else shape_of(pick.hold)
    if pick.surface == "rock":
        return "rock"
    return "smear" if limb in FEET else "palm"


def ruled_out(frame: Frame, placed: Placed, pick: Pick, limb: int) -> GripRating | None:
    """The rule of the route that keeps a limb from a place, as a rating, or None."""
    route = placed.wall.route
    why = ""
    if limb not in FEET:
        if pick.hold and pick.hold.id == frame.marked_holds[1 - limb]:
            why = match_refusal(placed.wall, pick.hold.id)
    elif pick.hold:
        why = foot_refusal(route, pick.hold.panel.id)
    elif pick.surface and (route.footless or route.feet_on):
        site = placed.site_near(pick.point, foot=True)
        why = foot_refusal(route, site.panel if site else "")
    return GripRating(why, BAD) if why else None


class GripPreview:
    """Predicts and rates grips for one body. It caches the latest contact site."""

    def __init__(self, settings: Settings) -> None:
        self._grips = settings.grips
        self._weight = settings.body.mass * GRAVITY
        self._query: tuple[object, ...] = ()
        self._queried_at: Array | None = None
        self._found: tuple[ContactSite, Grip] | None = None

    def rating(self, newtons: float) -> GripRating:
        """The label for a grip of this capacity."""
        word, colour = next(row[1:] for row in RATINGS if newtons >= row[0] * self._weight)
        return GripRating(f"{word}, {round(newtons / ROUNDING) * ROUNDING} N", colour)

    def capacity(self, frame: Frame, placed: Placed, pick: Pick, limb: int, use: str) -> float:
        """The newtons that ``Frame.aimed_capacities`` would give, if the limb were aimed there."""
        foot = limb in FEET
        hooked = use in HOOKS
        chalk = 0.0 if foot else round(float(frame.chalk[limb]), 2)
        query = pick.hold, limb, use, chalk
        moved = (
            self._queried_at is None or math.dist(self._queried_at, pick.point) > REQUERY_DISTANCE
        )
        if query != self._query or (moved and not pick.hold):
            self._query = query
            self._queried_at = pick.point
            self._found = None
            if site := (
                on_hold(pick.hold, stood_on=foot and not hooked)
                if pick.hold and (foot or not pick.hold.feet_only)
                else placed.site_near(pick.point, foot, hooked)
            ):
                self._found = site, self._grips.on(limb, site, use or "edge", chalk)
        if self._found is None:
            return 0.0
        site, grip = self._found
        turn = site.axes.T @ placed.now(site).axes
        turned = grip.directions @ turn
        line = frame.keyjoints[limb] - pick.point
        share = expected_capacity(grip._replace(directions=turned), line, hooked or not foot)
        if not foot:
            share *= hand_seating(vector(grip.best @ turn), -float(line[2]) / frame.scale)
        return share * self._weight * (1.0 if foot else strength_at(float(frame.reserves[limb])))
