"""A route's rules on what a limb may take.

Each ``_refusal`` function returns the reason as a clause for a message, or "" if it is allowed.
"""

from collections.abc import Sequence

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import HANDS, LIMBS, Flags
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.routes import Route


def foot_refusal(route: Route, panel: str) -> str:
    """Why a foot may not use a panel or the holds on it. For rock, ``panel`` is ""."""
    if not (route.footless or route.feet_on) or panel in route.feet_on:
        return ""
    if route.feet_on:
        return f"the route keeps the feet on {' and '.join(map(repr, route.feet_on))}"
    return "the route is footless"


def match_refusal(wall: Wall, name: str) -> str:
    """Why both hands may not be on a hold. They may on the start and the finish, and on rock."""
    route = wall.route
    if not route.no_matching or name not in wall.holds or name in route.finish:
        return ""
    if any(route.start.get(LIMBS[hand]) == name for hand in HANDS):
        return ""
    if route.finish_height is not None and wall.holds[name].grip_point[2] >= route.finish_height:
        return ""
    return "the route allows no matching"


class AllowedHolds:
    """Which of a wall's holds suit each limb and are within the route's rules."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        holds = wall.holds_in_order
        self._indices = {hold.id: index for index, hold in enumerate(holds)}
        self._for_hands = np.array([hold.is_handhold for hold in holds], bool)
        self._for_feet = np.array([not foot_refusal(wall.route, h.panel.id) for h in holds], bool)

    def of(self, limb: int, held: Sequence[str | None]) -> Flags:
        """A flag for each hold, in the wall's order, given a frame's ``marked_holds``."""
        if limb not in HANDS:
            return self._for_feet.copy()
        allowed = self._for_hands.copy()
        if (other := held[1 - limb]) and match_refusal(self._wall, other):
            allowed[self._indices[other]] = False
        return allowed


def check_limb_may_take(hold: Hold, limb: str, route: Route) -> Hold:
    """Refuse a hand on a hold that is for feet only, and a foot on one that the route bars."""
    if LIMBS.index(limb) in HANDS:
        if hold.feet_only:
            raise InputError(f"hold {hold.id!r} is for feet only, so a hand cannot take it")
    elif why := foot_refusal(route, hold.panel.id):
        raise InputError(f"{why}, so a foot cannot take hold {hold.id!r}")
    return hold


def check_on_problem(wall: Wall, hold: str) -> None:
    """Refuse a hold of the whole wall that the chosen problem does not use."""
    if hold not in wall.holds and hold in wall.whole.holds:
        raise InputError(f"hold {hold!r} is not part of problem {wall.problem!r}")


def check_hands_may_share(wall: Wall, name: str) -> None:
    """Refuse both hands on a hold that may not be matched."""
    if why := match_refusal(wall, name):
        raise InputError(f"{why}, so both hands cannot take hold {name!r}")
