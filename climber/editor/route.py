"""Changes to a wall's start, finish and rules, and checks for what it still needs."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import LIMBS, Array, Vector
from climber.editor.parts import clamped, rounded, rounded_point
from climber.wall.format.route_reader import FINISH_HEIGHT
from climber.wall.model import Wall
from climber.wall.parts.holds import GRAB_RADIUS
from climber.wall.parts.routes import Goal, Route, Spawn
from climber.wall.placed import Placed
from climber.wall.rules import foot_refusal

Place: TypeAlias = str | Vector  # a hold's id, or a point on a bare surface

FEET_BELOW = 0.7  # m below the highest handhold, from which a start place goes to a foot
FEET_WITHIN = 2.0  # m from a new start place. Places further off are dropped from the start.


def point_of(wall: Wall, place: Place) -> Array:
    """The world position of a start place."""
    return wall.holds[place].grip_point if isinstance(place, str) else np.array(place)


def start_hands(wall: Wall) -> list[Place]:
    return [wall.route.start[limb] for limb in LIMBS[:2] if limb in wall.route.start]


def start_feet(route: Route) -> list[Place]:
    return [route.start[limb] for limb in LIMBS[2:] if limb in route.start]


def toggle_start(wall: Wall, place: Place) -> Wall:
    """Add a place to the start or remove it, and assign all the places to limbs again.

    The hands take the high ones, or both take the only one, and the feet take the rest. If that
    gives three places to a pair of limbs, the new one replaces its nearest neighbour.
    """
    point = point_of(wall, place)
    places = list(dict.fromkeys(wall.route.start.values()))
    same = [each for each in places if each == place or _same_point(each, place)]
    if same:
        places.remove(same[0])
    else:
        places.sort(key=lambda each: -float(np.linalg.norm(point_of(wall, each) - point)))
        places = [p for p in places if np.linalg.norm(point_of(wall, p) - point) < FEET_WITHIN]
        places.insert(0, place)
    heights = {each: float(point_of(wall, each)[2]) for each in places}
    for_hands = [each for each in places if _suits_a_hand(wall, each)]
    highest = max((heights[each] for each in for_hands), default=0.0)
    hands = [each for each in for_hands if heights[each] > highest - FEET_BELOW][:2]
    low = [p for p in places if p not in for_hands or heights[p] <= highest - FEET_BELOW][:2]
    start: dict[str, Place] = {}
    if hands:
        right = _right_at(wall, hands[0])
        hands.sort(key=lambda each: float(point_of(wall, each) @ right))
        start = {"left_hand": hands[0], "right_hand": hands[-1]}
    if low:
        right = _right_at(wall, low[0])
        low.sort(key=lambda each: float(point_of(wall, each) @ right))
        middle = np.mean([point_of(wall, each) for each in hands or low], axis=0)
        is_right = len(low) == 1 and (point_of(wall, low[0]) - middle) @ right > 0
        start |= zip(LIMBS[2 + is_right :], low, strict=False)
    return _with_start(wall, start)


def toggle_limb(wall: Wall, limb: str, hold: str) -> Wall:
    """Start one limb on a hold, or leave the limb free if it was already on that hold."""
    start = dict(wall.route.start)
    if start.pop(limb, None) != hold:
        if limb in LIMBS[:2]:
            _check_hand_may_take(wall, hold)
        start[limb] = hold
    return _with_start(wall, start)


def toggle_finish(wall: Wall, hold: str) -> Wall:
    _check_hand_may_take(wall, hold)
    finish = tuple(id for id in wall.route.finish if id != hold)
    finish += (hold,) if finish == wall.route.finish else ()
    return replace(wall, route=replace(wall.route, finish=finish))


def set_finish_height(wall: Wall, height: float | None) -> Wall:
    if height is not None:
        height = rounded(clamped(height, FINISH_HEIGHT.low, FINISH_HEIGHT.high))
    return replace(wall, route=replace(wall.route, finish_height=height))


def set_top_out(wall: Wall, top_out: bool) -> Wall:
    return replace(wall, route=replace(wall.route, top_out=top_out))


def set_no_matching(wall: Wall, no_matching: bool) -> Wall:
    return replace(wall, route=replace(wall.route, no_matching=no_matching))


def set_footless(wall: Wall, footless: bool) -> Wall:
    """Forbid the feet everything, or allow them everything. Either clears ``feet_on``."""
    return _with_foot_rules(wall, footless, ())


def toggle_feet_on(wall: Wall, panel: str) -> Wall:
    """Add a panel to the only ones that the feet may use, or remove it."""
    feet_on = tuple(id for id in wall.route.feet_on if id != panel)
    feet_on += (panel,) if feet_on == wall.route.feet_on else ()
    return _with_foot_rules(wall, wall.route.footless, feet_on)


def put_spawn(wall: Wall, point: Array) -> Wall:
    at = _above_ground(point)
    return replace(wall, spawn=replace(wall.spawn, at=at) if wall.spawn else Spawn(at))


def put_goal(wall: Wall, point: Array) -> Wall:
    at = _above_ground(point)
    return replace(wall, goal=replace(wall.goal, at=at) if wall.goal else Goal(at))


def routes(wall: Wall) -> list[Route]:
    """The wall's own route, and each problem's."""
    return [wall.route, *(problem.route for problem in wall.problems)]


def without(wall: Wall, places: Collection[Place]) -> Wall:
    """The wall, with some places taken out of every start and finish."""

    def edit(route: Route) -> Route:
        start = {limb: place for limb, place in route.start.items() if place not in places}
        finish = tuple(id for id in route.finish if id not in places)
        return replace(route, start=start, finish=finish)

    return _with_each_route(wall, edit)


def without_panel(wall: Wall, panel: str) -> Wall:
    """Remove a panel from every ``feet_on``. A route that had no other becomes footless."""

    def edit(route: Route) -> Route:
        if panel not in route.feet_on:
            return route
        feet_on = tuple(id for id in route.feet_on if id != panel)
        return replace(route, feet_on=feet_on, footless=route.footless or not feet_on)

    return _with_each_route(wall, edit)


def start_points_on(wall: Wall, id: str) -> list[Vector]:
    """The points of any start that are on a bare volume, or on a bare panel or its volumes."""
    places = {place for route in routes(wall) for place in route.start.values()}
    points = [place for place in places if not isinstance(place, str)]
    placed = Placed.at_rest(wall)
    found = ((point, placed.site_near(np.array(point), foot=True)) for point in points)
    return [p for p, site in found if site and id in (site.panel, "" if site.marked else site.id)]


def move_start_points(wall: Wall, moves: Mapping[Vector, Vector]) -> Wall:
    """Move some points on bare surfaces, in every start that has them."""

    def edit(route: Route) -> Route:
        start = {
            limb: place if isinstance(place, str) else moves.get(place, place)
            for limb, place in route.start.items()
        }
        return replace(route, start=start)

    return _with_each_route(wall, edit) if moves else wall


def _with_each_route(wall: Wall, edit: Callable[[Route], Route]) -> Wall:
    problems = tuple(replace(problem, route=edit(problem.route)) for problem in wall.problems)
    return replace(wall, route=edit(wall.route), problems=problems)


def next_step_hint(wall: Wall) -> str:
    """A hint on what to add next before the wall can be climbed, or "" if it is complete."""
    if not (wall.panels or wall.rocks or wall.spawn):
        return "There is nothing to climb. Choose Panel, and click the ground."
    if wall.problem and wall.whole.holds and not wall.holds:
        return "This problem has no holds yet. Choose Use, and click those that it takes."
    if wall.problems and not wall.problem and not (wall.has_start or wall.has_finish):
        return "These are all the holds. To climb, pick a problem at the top."
    if not (wall.holds or wall.rocks or wall.spawn or wall.route.start):
        return "No holds yet. Click the wall to place some, about half a metre apart."
    if not wall.has_start:
        return "No start yet. Choose Start, and click where the hands begin."
    if not wall.has_finish:
        if wall.spawn and not wall.route.start:
            return "No finish yet. Choose Goal, and click where the course ends."
        return "No finish yet. Choose Finish, and click the last hold."
    return ""


def _with_start(wall: Wall, start: Mapping[str, Place]) -> Wall:
    start = {limb: start[limb] for limb in LIMBS if limb in start}
    for foot in LIMBS[2:]:
        is_new = foot in start and start[foot] != wall.route.start.get(foot)
        if is_new and (why := _foot_refusal_at(wall, start[foot])):
            raise InputError(f"A foot cannot start there: {why}.")
    return replace(wall, route=replace(wall.route, start=start))


def _with_foot_rules(wall: Wall, footless: bool, feet_on: tuple[str, ...]) -> Wall:
    """Set the rules for the feet, and remove from the start any foot that would break them."""
    wall = replace(wall, route=replace(wall.route, footless=footless, feet_on=feet_on))
    start = {
        limb: place
        for limb, place in wall.route.start.items()
        if limb in LIMBS[:2] or not _foot_refusal_at(wall, place)
    }
    return replace(wall, route=replace(wall.route, start=start))


def _foot_refusal_at(wall: Wall, place: Place) -> str:
    if isinstance(place, str):
        return foot_refusal(wall.route, wall.holds[place].panel.id)
    site = Placed.at_rest(wall).site_near(np.array(place), foot=True)
    return foot_refusal(wall.route, site.panel if site else "")


def _same_point(first: Place, second: Place) -> bool:
    if isinstance(first, str) or isinstance(second, str):
        return False
    return bool(np.linalg.norm(np.subtract(first, second)) < GRAB_RADIUS)


def _suits_a_hand(wall: Wall, place: Place) -> bool:
    """Whether a place is a handhold or is on rock. A bare panel offers only a smear."""
    if isinstance(place, str):
        return wall.holds[place].is_handhold
    point = np.array(place)
    return any(np.linalg.norm(rock.closest(point) - point) < GRAB_RADIUS for rock in wall.rocks)


def _right_at(wall: Wall, place: Place) -> Array:
    site = Placed.at_rest(wall).site_near(point_of(wall, place), foot=True)
    return site.axes[0] if site else np.array([1.0, 0.0, 0.0])


def _check_hand_may_take(wall: Wall, hold: str) -> None:
    if wall.holds[hold].feet_only:
        raise InputError("This hold is for feet only, so a hand cannot take it.")


def _above_ground(point: Array) -> Vector:
    return rounded_point(np.maximum(point, (-np.inf, -np.inf, 0.0)))
