"""Sets a seeded route: a wandering line of holds, each within reach of a stance below it."""

import math

import numpy as np

from climber.base.terms import LIMBS
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route

WIDTH = 3.2  # m
MARGIN = 0.55  # from the line of the route to the panel's edge
FIRST_HANDS = 1.65  # m up the face
FIRST_FEET = 0.45
HEADROOM = 0.35  # above the finish
LEAST_APART = 0.2  # between two holds
# Each pair is for the easiest route and for the hardest.
RISE = (0.3, 0.52)  # m from one hand's hold to the other's next
SIDE = (0.17, 0.27)  # m from the line to a hand's hold
TURN = (12.0, 32.0)  # degrees, the most that a hold is turned to face the line
DEPTH = (0.07, 0.009)  # m, of a handhold at the steepest. Less steep walls get smaller ones.
FOOT_RISE = (0.27, 0.42)
FOOT_DEPTH = (0.02, 0.01)
DRIFT = 0.17  # m that the line wanders with each move, as a standard deviation
STEEPEST = 40.0  # degrees
SLAB_DEPTH_SHARE = 0.45  # of a hold's depth, that is left on a slab of 20°
DEPTHS = (0.006, 0.06)  # m, of the worst hold and the best
INCUTS = (12.0, 42.0)  # degrees, of the same two
LEAST_DEPTH = 0.003
JUG_FROM = 0.04  # m of depth
EDGE_FROM = 0.014
# Shapes that a hold may have instead, the chance, and the depth over that of an edge as good.
OTHER_KINDS = (("pocket", 0.15, 1.6), ("pinch", 0.1, 2.2), ("sloper", 0.12, 3.5))
SLOPERS_UNTIL = 3.0  # degrees of overhang
PINCHES_UNTIL = 15.0


def set_route(
    seed: int, overhang: float = 10.0, hardness: float = 0.3, length: float = 4.6
) -> Wall:
    """Set a route on one panel. A seed keeps its line as ``hardness`` goes from 0 to 1, and past.

    It is climbable by construction. The hands alternate, each hold is less than a lock-off above
    the last, and there is a foothold under each side within a step. Nothing is simulated.
    """
    panel = Panel("main", (0.0, 0.0, 0.0), (WIDTH, length + HEADROOM), overhang)
    lift = 1 / math.cos(math.radians(max(overhang, 0.0)))  # so that the feet clear the ground
    hands, line = _handholds(np.random.default_rng([seed, 0]), panel, hardness, FIRST_HANDS * lift)
    feet = _footholds(np.random.default_rng([seed, 1]), panel, hardness, line, hands)
    start = dict(zip(LIMBS, (hold.id for hold in (*hands[:2], *feet[:2])), strict=True))
    holds = {hold.id: hold for hold in (*hands, *feet)}
    return Wall(f"Route {seed}", (panel,), holds, Route(start, (hands[-1].id,)))


def kind_for(depth: float) -> str:
    """The kind of an edge that is this many metres deep."""
    return "jug" if depth >= JUG_FROM else "edge" if depth >= EDGE_FROM else "crimp"


def incut_for(depth: float) -> float:
    """The degrees of incut for a depth. They fall with it, so a hold worsens smoothly."""
    return round(float(np.interp(math.log(depth), np.log(DEPTHS), INCUTS)), 1)


def _hold(
    name: str, panel: Panel, at: tuple[float, float], kind: str, turn: float, depth: float
) -> Hold:
    depth = round(max(depth, LEAST_DEPTH), 4)
    incut = incut_for(depth) if kind == kind_for(depth) else None
    return Hold(name, panel, at, kind, turn, depth, incut=incut)


def _between(ends: tuple[float, float], hardness: float) -> float:
    """Interpolate between the values for the easiest route and the hardest."""
    return ends[0] + (ends[1] - ends[0]) * min(max(hardness, 0.0), 1.0)


def _handholds(
    random: np.random.Generator, panel: Panel, hardness: float, first: float
) -> tuple[list[Hold], list[tuple[float, float]]]:
    """The handholds from ``first`` metres up, and the route's line as pairs of up and right."""
    top = panel.size[1] - HEADROOM
    half_width = WIDTH / 2 - MARGIN
    steepness = float(np.interp(panel.overhang, (-20, STEEPEST), (SLAB_DEPTH_SHARE, 1)))
    usual = DEPTH[0] * (DEPTH[1] / DEPTH[0]) ** hardness * steepness ** min(1.0, 3 * hardness)
    middle = random.uniform(-0.5, 0.5)
    drift = 0.0
    up = first
    side = int(random.choice((-1, 1)))
    holds = []
    line = [(first, middle)]
    for name, way in (("start_left", -1), ("start_right", 1)):
        depth = round(1.5 * usual, 4)
        at = round(middle + way * SIDE[0], 2), round(first, 2)
        holds.append(_hold(name, panel, at, kind_for(depth), 0, depth))
    while up < top:
        up += _between(RISE, hardness) * random.uniform(0.8, 1.15)
        drift = float(np.clip(0.6 * drift + random.normal(0, DRIFT), -1.5 * DRIFT, 1.5 * DRIFT))
        drift *= -1 if abs(middle + drift) > half_width else 1
        middle += drift
        right = middle + side * _between(SIDE, hardness) * random.uniform(0.6, 1.3)
        rotation = round(-side * _between(TURN, hardness) * random.uniform(-0.3, 1))
        kind, depth = _shape(random, usual * random.lognormal(0, 0.2), panel.overhang)
        name = f"h{len(holds) - 1}"
        if up > top - LEAST_APART / 2:
            name = "top"
            up = min(up, top)
            rotation = 0
            depth = 1.5 * usual
            kind = kind_for(depth)
            right = (right + middle) / 2
            top = -math.inf
        at = round(right, 2), round(up, 2)
        holds.append(_hold(name, panel, at, kind, rotation, depth))
        line.append((up, middle))
        side = -side
    return holds, line


def _shape(random: np.random.Generator, depth: float, overhang: float) -> tuple[str, float]:
    """A random kind of hold, and the depth at which it is as good as an edge of this depth."""
    draw = random.random()
    for kind, chance, deeper in OTHER_KINDS:
        draw -= chance
        until = {"sloper": SLOPERS_UNTIL, "pinch": PINCHES_UNTIL}.get(kind, math.inf)
        if draw < 0:
            return (
                (kind, depth * deeper)
                if overhang <= until and depth < JUG_FROM
                else (kind_for(depth), depth)
            )
    return kind_for(depth), depth


def _footholds(
    random: np.random.Generator,
    panel: Panel,
    hardness: float,
    line: list[tuple[float, float]],
    hands: list[Hold],
) -> list[Hold]:
    """The footholds, each under where the hands will be when it is stood on."""
    below = FIRST_HANDS - FIRST_FEET
    (ups, rights) = zip(*line, strict=True)
    depth = round(_between(FOOT_DEPTH, hardness), 4)
    holds = list[Hold]()
    up = ups[0] - below
    side = -1
    while up < ups[-1] - 0.7 * below:
        right = float(np.interp(up + below, ups, rights)) + side * random.uniform(0.15, 0.3)
        at = round(right, 2), round(up, 2)
        if all(math.dist(at, hold.at) > LEAST_APART for hold in hands):
            holds.append(Hold(f"f{len(holds) + 1}", panel, at, "foot", size=depth))
        up += _between(FOOT_RISE, hardness) * random.uniform(0.8, 1.2) * (len(holds) > 1)
        side = -side
    return holds
