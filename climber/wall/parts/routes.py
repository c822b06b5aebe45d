"""Where a climb starts and ends: a route, a named problem, or a course on foot."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from climber.base.terms import HANDS, LIMBS, Vector
from climber.wall.parts.holds import Hold

OPEN_FEET = ("footholds", "all")  # the holds that a problem may give the feet without listing them


@dataclass(frozen=True)
class Route:
    """Where a climb starts and ends."""

    # For each limb, a hold's id or a point on a bare surface. A limb left out starts free.
    start: Mapping[str, str | Vector] = field(default_factory=dict)
    finish: tuple[str, ...] = ()
    finish_seconds: float = 0.5  # how long both hands must stay on the finish
    finish_height: float | None = None  # m: anything that a hand holds above this is a finish too
    top_out: bool = False  # standing on top, above every hold, is a finish too
    # The route's rules. An "optional" field counts in a wall's digest only when it is set.
    footless: bool = field(default=False, metadata={"optional": True})  # except `feet_on`
    feet_on: tuple[str, ...] = field(default=(), metadata={"optional": True})  # only these panels
    no_matching: bool = field(default=False, metadata={"optional": True})
    chalk: int | None = field(default=None, metadata={"optional": True})  # dips; None is no limit


@dataclass(frozen=True)
class Problem:
    """A named climb on some of a wall's holds. Those of its start and finish need not be listed."""

    name: str
    holds: tuple[str, ...] = ()  # for hands and feet
    route: Route = field(default_factory=Route)
    feet: tuple[str, ...] = ()  # for feet only
    open_feet: str = ""  # one of OPEN_FEET, or "" for only those that are listed
    grade: str = ""
    description: str = ""
    read_as: str = field(default="", compare=False, repr=False)  # its name in its file, if any

    @cached_property
    def hand_holds(self) -> frozenset[str]:
        """The ids of the holds that a hand may take."""
        start = (self.route.start.get(LIMBS[hand]) for hand in HANDS)
        return frozenset(
            id for id in (*self.holds, *self.route.finish, *start) if isinstance(id, str)
        )

    @cached_property
    def named_holds(self) -> frozenset[str]:
        """The ids of all its holds, but for those that only ``open_feet`` gives it."""
        start = (place for place in self.route.start.values() if isinstance(place, str))
        return self.hand_holds.union(self.feet, start)

    def uses(self, hold: Hold) -> bool:
        """Whether any limb may take a hold of the whole wall."""
        if hold.id in self.named_holds or self.open_feet == "all":
            return True
        return self.open_feet == "footholds" and not hold.is_handhold


@dataclass(frozen=True)
class Spawn:
    """Where the climber starts on foot."""

    at: Vector  # the feet
    heading: float = 0.0  # degrees


@dataclass(frozen=True)
class Goal:
    """Where a course ends."""

    at: Vector  # the feet
    radius: float = 1.0  # m
    floor: float | None = None  # m: to land lower than this is to have fallen
