"""Finds places on rock near a route's start that the climber can hold, and proves them."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import FEET, HANDS, LIMBS, TICKS_PER_SECOND, Array, Flags, Vector
from climber.sim.settings import Settings
from climber.sim.simulation import Simulation
from climber.wall.format.rock_start import nearest_surface, places_text, points_off_surface
from climber.wall.model import Wall
from climber.wall.placed import Placed

RADIUS = 1.2  # m round the given point that are searched
SPACING = 0.1  # m between the points that are felt
HOLD_SECONDS = 5.0
MOST_LOAD = 0.9  # of a grip's capacity, at any time in those seconds
MOST_TRIES = 16  # that are simulated
KEPT = 14  # places for each limb
APART = 0.12  # m between two places that count as different

# Capacities for a pull straight down, in body weights: the least worth trying, and ample.
HAND_CAPACITY = (0.25, 0.9)
FOOT_CAPACITY = (0.1, 0.8)
DISTANCE_COST = 0.5  # for each metre from the given point, where an ample grip is worth 1
REUSE_COST = 0.15  # for each failed try that a place was in
# In heights of the climber: how far the right limb of a pair is to the right of the left one, how
# far apart they may be in all, and how far the feet are under the hands.
PAIR_GAP = 0.05
PAIR_SPAN = 0.5
FEET_BELOW = (0.5, 0.95)
FEET_ASIDE = 0.4

_DOWN = np.array([0.0, 0.0, -1.0])


class _Place(NamedTuple):
    point: Vector  # rounded, as it is printed
    worth: float
    right: Array  # along the wall there


def start_advice(wall: Wall, settings: Settings) -> str:
    """Places to paste in for a start's points, or else that none hold."""
    start = wall.route.start
    if found := places_that_hold(wall, settings):
        free = [limb for limb in start if limb not in found and not isinstance(start[limb], str)]
        without = f"with {' and '.join(free)} left out, " if free else ""
        return f"{without}the nearest places that hold are {places_text(found)}"
    advice = f"nothing within {RADIUS:g} m was found to hold this climber, so try elsewhere"
    if nearest := points_off_surface(wall):
        advice += f"; on the bare surface, the nearest places are {places_text(nearest)}"
    return advice


def places_that_hold(wall: Wall, settings: Settings) -> dict[str, Vector]:
    """For the limbs that start at a point, or failing that for the hands among them.

    The climber hangs on them for ``HOLD_SECONDS`` without a slip. None found gives an empty result.
    """
    start = wall.route.start
    holds = {limb: place for limb, place in start.items() if isinstance(place, str)}
    options = {
        limb: _places_near(wall, settings, limb, np.array(place))
        for limb, place in start.items()
        if limb not in holds
    }
    hands = {limb: places for limb, places in options.items() if LIMBS.index(limb) not in FEET}
    for wanted in [options, hands] if hands and len(hands) < len(options) else [options]:
        for points in itertools.islice(_best_first(wanted, settings.body.height), MOST_TRIES):
            route = replace(wall.route, start=holds | points)
            if _holds(replace(wall, route=route, spawn=None), settings):
                return points
    return {}


def _places_near(wall: Wall, settings: Settings, limb: str, given: Array) -> list[_Place]:
    """The best few places for one limb, going by the grip model."""
    placed = Placed.at_rest(wall)
    is_foot = LIMBS.index(limb) in FEET
    least, ample = FOOT_CAPACITY if is_foot else HAND_CAPACITY
    centre = nearest_surface(wall, given)
    if (under := placed.site_near(centre, is_foot)) is None:
        return []
    steps = np.arange(-RADIUS, RADIUS + SPACING / 2, SPACING)
    offsets = [step for step in itertools.product(steps, steps) if np.hypot(*step) <= RADIUS]
    highest = np.inf if wall.route.finish_height is None else wall.route.finish_height - APART
    places = []
    for offset in offsets:
        point = nearest_surface(wall, centre + np.array(offset) @ under.axes[:2]).round(2)
        site = placed.site_near(point, is_foot)
        if site is None or not APART < point[2] < highest:
            continue
        grip = settings.grips.on(FEET[0] if is_foot else HANDS[0], site)
        if (capacity := grip.capacity(_DOWN)) >= least:
            distance = float(np.linalg.norm(point - centre))
            worth = min(capacity / ample, 1.0) - DISTANCE_COST * distance
            places.append(_Place(tuple(point.tolist()), worth, under.axes[0]))
    kept: list[_Place] = []
    for place in sorted(places, key=lambda each: -each.worth):
        if all(np.linalg.norm(np.subtract(place.point, each.point)) > APART for each in kept):
            kept.append(place)
    return kept[:KEPT]


def _best_first(options: Mapping[str, list[_Place]], height: float) -> Iterator[dict[str, Vector]]:
    """Yield each likely stance, best first. Asking for the next says that the last one failed."""
    if not all(options.values()):
        return
    limbs = list(options)
    choices = np.array(list(itertools.product(*(range(len(options[limb])) for limb in limbs))))
    points = {
        limb: np.array([place.point for place in options[limb]])[chosen]
        for limb, chosen in zip(limbs, choices.T, strict=True)
    }
    worths = np.zeros(len(choices))
    for limb, chosen in zip(limbs, choices.T, strict=True):
        worths += np.array([place.worth for place in options[limb]])[chosen]
    worths[~_is_likely(points, options[limbs[0]][0].right, height)] = -np.inf
    while np.isfinite(worths[best := worths.argmax()]):
        yield {limb: options[limb][at].point for limb, at in zip(limbs, choices[best], strict=True)}
        worths -= REUSE_COST * (choices == choices[best]).sum(axis=1)
        worths[best] = -np.inf


def _is_likely(points: Mapping[str, Array], right: Array, height: float) -> Flags:
    """For each stance, whether the limbs are uncrossed and about within reach of each other."""
    likely = np.ones(len(next(iter(points.values()))), bool)
    for (one, here), (other, there) in itertools.permutations(points.items(), 2):
        gaps = (there - here) / height
        if other == one.replace("left", "right"):
            likely &= (gaps @ right > PAIR_GAP) & (np.linalg.norm(gaps, axis=1) < PAIR_SPAN)
        elif LIMBS.index(one) in FEET and LIMBS.index(other) not in FEET:
            likely &= (FEET_BELOW[0] < gaps[:, 2]) & (gaps[:, 2] < FEET_BELOW[1])
            likely &= np.abs(gaps @ right) < FEET_ASIDE
    return likely


def _holds(wall: Wall, settings: Settings) -> bool:
    limbs = [LIMBS.index(limb) for limb in wall.route.start]
    try:
        simulation = Simulation(wall, settings)
    except InputError:  # it is out of reach
        return False
    with simulation:
        for _ in range(round(HOLD_SECONDS * TICKS_PER_SECOND)):
            frame = simulation.step()
            if any(frame.holds[limb] is None or frame.loads[limb] > MOST_LOAD for limb in limbs):
                return False
    return True
