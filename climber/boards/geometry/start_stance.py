"""Chooses where each limb starts. An export gives only the hands' start holds."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from climber.base.terms import LIMBS, Vector
from climber.wall.parts.holds import GRIP_STANDOFF, Hold
from climber.wall.parts.panels import Panel

# Metres from the point between the hands to a foot.
BEST_FOOT_DISTANCE = 1.05  # far enough to lever against, with the knees still bent
FOOT_DISTANCES = (0.45, 1.4)  # the least that a tall climber fits, and the most a short one reaches
LEAST_FOOT_DROP = 0.2  # m below the higher hand
BEST_FOOT_OFFSET = 0.35  # m from between the hands toward the foot's own side
LAYBACK_OFFSET = 0.25  # m more against the pull of a sidepull, so that a foot opposes it
WIDEST_FEET = 1.25  # m between the feet
LOWEST_SMEAR = 0.12  # m above the ground, and in from a panel's edges
# A foot's cost is its squared distance from the best place, in square metres.
SIDEWAYS_WEIGHT = 0.6  # of the sideways error, relative to the error in distance from the hands
CROWDING_COST = 0.3  # added for both feet on one hold, or one straight above the other
SMEAR_COST = 0.3  # added for a foot on the bare board


class _FootOption(NamedTuple):
    """A hold or a smear that a foot could start on."""

    cost: float
    place: Vector
    hold: str = ""  # none for a smear


def choose_start(
    panels: Sequence[Panel], holds: Mapping[str, Hold], start: Sequence[str]
) -> dict[str, str | Vector]:
    """Put the hands on the start holds, uncrossed, and the feet on the pair of least cost.

    ``panels`` are those that the feet may use. If no pair is in reach, the feet start free.
    """
    ends = sorted((holds[name] for name in start), key=lambda hold: hold.at)
    hands = ends[0], ends[-1]
    left, right = (_world_point(hold.panel, *hold.at) for hold in hands)
    x, y, z = ((a + b) / 2 for a, b in zip(left, right, strict=True))
    pull = sum(math.sin(math.radians(hold.rotation)) for hold in hands) / 2
    ceiling = max(left[2], right[2]) - LEAST_FOOT_DROP
    allowed = {name: hold for name, hold in holds.items() if hold.panel in panels}
    marked = [(_world_point(hold.panel, *hold.at), name) for name, hold in allowed.items()]
    marked = [(place, name) for place, name in marked if place[2] <= ceiling and name not in start]

    def foot_options(side: float) -> Iterator[_FootOption]:
        if not panels:
            return
        best = x - LAYBACK_OFFSET * pull + side * BEST_FOOT_OFFSET
        smear = _smear(panels, hands[0].panel, best, (hands[0].at[1] + hands[1].at[1]) / 2)
        for place, name in (*marked, (smear, "")):
            distance = math.dist(place, (x, y, z))
            if place[2] >= 0 and FOOT_DISTANCES[0] <= distance <= FOOT_DISTANCES[1]:
                cost = (distance - BEST_FOOT_DISTANCE) ** 2
                cost += SIDEWAYS_WEIGHT * (place[0] - best) ** 2
                yield _FootOption(cost + SMEAR_COST * (not name), place, name)

    pairs = [
        (a.cost + b.cost + CROWDING_COST * (a.place[0] == b.place[0]), a, b)
        for a, b in itertools.product(foot_options(-1), foot_options(1))
        if a.place[0] <= b.place[0] and math.dist(a.place, b.place) <= WIDEST_FEET
    ]
    feet = [foot.hold or foot.place for foot in min(pairs)[1:]] if pairs else []
    return dict(zip(LIMBS, (hands[0].id, hands[1].id, *feet), strict=False))


def _smear(panels: Sequence[Panel], hands_on: Panel, right: float, hands_up: float) -> Vector:
    """A point on the bare board ``BEST_FOOT_DISTANCE`` below the hands.

    If that is too low, or the feet may not use that panel, it is at the foot of the last panel that
    they may use, which is the kickboard where there is one.
    """
    edge = hands_on.size[0] / 2 - LOWEST_SMEAR
    panel = hands_on
    up = hands_up - BEST_FOOT_DISTANCE
    if up < LOWEST_SMEAR or panel not in panels:
        panel = panels[-1]
        up = LOWEST_SMEAR
    x, y, z = _world_point(panel, min(max(right, -edge), edge), up, GRIP_STANDOFF)
    return round(x, 3), round(y, 3), round(z, 3)


def _world_point(panel: Panel, right: float, up: float, out: float = 0.0) -> Vector:
    """``Panel.point`` for a panel with no heading, without arrays so that it is quicker."""
    lean = math.radians(panel.overhang)
    sin, cos = math.sin(lean), math.cos(lean)
    return right, -up * sin - out * cos, panel.origin[2] + up * cos - out * sin
