"""Changes to named problems. Each takes a whole wall, in which "" names the wall's own route."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from climber.base.errors import InputError
from climber.base.terms import HANDS, LIMBS
from climber.base.values import MAX_ID_LENGTH, checked, fold_id, identifier
from climber.wall.format.route_reader import MAX_PROBLEMS
from climber.wall.model import Wall
from climber.wall.parts.routes import Problem, Route

USES = ("hands", "feet", "off")  # of a hold, in the order that clicks go through them


def new_name(wall: Wall, stem: str = "Problem") -> str:
    """The stem, and the first number that makes it no other problem's name."""
    taken = {fold_id(problem.name) for problem in wall.problems}
    names = (f"{stem[: MAX_ID_LENGTH - 5].strip()} {number}" for number in itertools.count(1))
    return next(name for name in names if fold_id(name) not in taken)


def add(wall: Wall, name: str) -> Wall:
    """Add a problem. It takes over the wall's own route if that was only begun."""
    if wall.route == Route() or (wall.has_start and wall.has_finish):
        return _with_another(wall, Problem(name))
    return _with_another(replace(wall, route=Route()), _with_route(Problem(name), wall.route))


def copy(wall: Wall, name: str, new_name: str) -> Wall:
    return _with_another(wall, replace(wall.problem_named(name), name=new_name, read_as=""))


def delete(wall: Wall, name: str) -> Wall:
    """Delete a problem. Its holds stay on the wall."""
    return replace(wall, problems=tuple(each for each in wall.problems if each.name != name))


def rename(wall: Wall, name: str, typed: str) -> Wall:
    new = checked("A problem's name", identifier, typed)
    if any(fold_id(each.name) == fold_id(new) and each.name != name for each in wall.problems):
        raise InputError(f"There is already a problem called {new!r}.")
    return change(wall, name, name=new)


def change(wall: Wall, name: str, /, **fields: Any) -> Wall:
    """Replace some fields of a problem, or those of the wall that have the same names."""
    if not name:
        return replace(wall, **fields)
    return _with_problem(wall, name, replace(wall.problem_named(name), **fields))


def use_of(problem: Problem, hold: str) -> str:
    """Which of ``USES`` a problem lists a hold for. Open feet do not count."""
    if hold in problem.hand_holds:
        return "hands"
    return "feet" if hold in problem.named_holds else "off"


def set_use(wall: Wall, name: str, hold: str, use: str) -> Wall:
    """Give a hold one of ``USES``. It loses any start or finish that it can no longer be."""
    problem = wall.problem_named(name)
    if use == use_of(problem, hold):
        return wall
    barred = {"hands": (), "feet": [LIMBS[hand] for hand in HANDS], "off": LIMBS}[use]
    route = problem.route
    start = {limb: at for limb, at in route.start.items() if at != hold or limb not in barred}
    return change(
        wall,
        name,
        holds=_listed(problem.holds, hold, use == "hands"),
        feet=_listed(problem.feet, hold, use == "feet"),
        route=replace(route, start=start, finish=_listed(route.finish, hold, False)),
    )


def next_use(wall: Wall, name: str, hold: str) -> Wall:
    """Give a hold the next of ``USES``. A foothold is only ever for the feet, or off."""
    use = USES[(USES.index(use_of(wall.problem_named(name), hold)) + 1) % len(USES)]
    is_foothold = not wall.holds[hold].is_handhold
    return set_use(wall, name, hold, "feet" if use == "hands" and is_foothold else use)


def edit_route(wall: Wall, name: str, edit: Callable[[Wall], Wall]) -> Wall:
    """Make one of the changes of ``editor.route`` to a problem. A hold that it marks joins it."""
    if not name:
        return edit(wall)
    problem = wall.problem_named(name)
    own = wall.with_problem(name).holds
    holds = {id: own[id] if id in problem.named_holds else h for id, h in wall.holds.items()}
    route = edit(replace(wall, holds=holds, route=problem.route, problems=())).route
    return _with_problem(wall, name, _with_route(problem, route))


def _with_route(problem: Problem, route: Route) -> Problem:
    """The holds of both routes are listed, so that to unmark one leaves it in the problem."""
    if route == problem.route:
        return problem
    routed = replace(problem, route=route)
    hands = problem.hand_holds | routed.hand_holds
    feet = (problem.named_holds | routed.named_holds) - hands
    return replace(
        routed,
        holds=tuple(dict.fromkeys((*problem.holds, *sorted(hands)))),
        feet=tuple(dict.fromkeys((*problem.feet, *sorted(feet)))),
    )


def _with_problem(wall: Wall, name: str, new: Problem) -> Wall:
    problems = tuple(new if each.name == name else each for each in wall.problems)
    return replace(wall, problems=problems)


def _with_another(wall: Wall, problem: Problem) -> Wall:
    if len(wall.problems) >= MAX_PROBLEMS:
        raise InputError(f"A wall is limited to {MAX_PROBLEMS:,} problems.")
    return replace(wall, problems=(*wall.problems, problem))


def _listed(ids: tuple[str, ...], id: str, wanted: bool) -> tuple[str, ...]:
    return (*(each for each in ids if each != id), *[id] * wanted)
