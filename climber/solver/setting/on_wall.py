"""Sets a problem at a grade on a wall's own holds, as on a spray wall."""

from collections.abc import Callable
from dataclasses import replace

from climber.base.errors import InputError
from climber.base.terms import FEET, LIMBS, Vector
from climber.base.values import checked, fold_id
from climber.base.vectors import vector
from climber.sim.setting_groups.body import BodySettings
from climber.sim.settings import SEED, Settings
from climber.solver.grading.grader import UNKNOWN_HOLDS, Grade
from climber.solver.grading.reference import grading_settings, reference_settings
from climber.solver.limits import GRADING_SECONDS
from climber.solver.model.planner import Planner
from climber.solver.model.planning import plan_way
from climber.solver.model.sites import EDGE, HAND, OFF
from climber.solver.model.survey import survey
from climber.solver.setting.problem_setter import HoldChoice, HoldSet, set_problems
from climber.solver.setting.set_to_grade import first_proved, wanted_level
from climber.wall.grades import parse_grade
from climber.wall.model import Wall
from climber.wall.parts.routes import Problem, Route

LEAST_HANDHOLDS = 4
START_HEIGHTS = (0.9, 1.9)  # m above the ground
START_BAND = 0.4  # m above the lowest hold that is high enough, if none is within those
FINISH_BAND = 0.25  # m under the highest handhold
LEAST_RISE = 0.5  # m from a start to a finish
LEAST_FOOTHOLDS = 4  # with fewer, the feet may use every hold


def generate_on(
    wall: Wall,
    font: str,
    *,
    name: str = "",
    seed: int = 0,
    settings: Settings | None = None,
    seconds: float = GRADING_SECONDS,
    on_round: Callable[[Grade], None] = lambda _: None,
) -> tuple[Wall, Grade]:
    """Set a problem at a Font grade on a wall's holds, and return it with its grading.

    The result is the wall as that problem, which is the last of its ``problems``.
    """
    wanted = wanted_level(font)
    seed = int(checked("seed", SEED.whole, seed))
    whole = wall.whole
    name = name or f"{parse_grade(font)} from seed {seed}"
    if any(fold_id(problem.name) == fold_id(name) for problem in whole.problems):
        raise InputError(f"{_label(whole)}: it has a problem {name!r}; give another name or seed")
    body = grading_settings(settings or reference_settings()).body
    choice = _choice(whole, name)
    walls = (
        _with_problem(whole, _with_feet(choice.wall_of(holds), body))
        for holds in set_problems(choice, wanted, seed, body)
    )
    found, result = first_proved(walls, wanted, settings, seconds, on_round)
    return _with_problem(whole, replace(found.problems[-1], grade=found.grade)), result


def _label(wall: Wall) -> str:
    return wall.source or wall.name


def _with_problem(whole: Wall, problem: Problem) -> Wall:
    return replace(whole, problems=(*whole.problems, problem)).with_problem(problem.name)


def _choice(whole: Wall, name: str) -> HoldChoice:
    if whole.rocks or whole.spawn:
        raise InputError(f"{_label(whole)}: problems are set on holds, not on rock or a course")
    if not whole.holds_known:
        raise InputError(f"{_label(whole)}: no grade can be set. {UNKNOWN_HOLDS}")
    holds = [hold for hold in whole.holds.values() if hold.is_handhold]
    heights = {hold.id: float(hold.grip_point[2]) for hold in holds}
    top = max(heights.values(), default=0.0)
    high_enough = {id: z for id, z in heights.items() if START_HEIGHTS[0] <= z < top - LEAST_RISE}
    if len(holds) < LEAST_HANDHOLDS or not high_enough:
        raise InputError(
            f"{_label(whole)}: setting takes {LEAST_HANDHOLDS} handholds or more, with one "
            f"{START_HEIGHTS[0]:g} m up or more and another {LEAST_RISE:g} m above that"
        )
    highest_start = max(START_HEIGHTS[1], min(high_enough.values()) + START_BAND)
    open_feet = "footholds" if len(whole.holds) - len(holds) >= LEAST_FOOTHOLDS else "all"

    def wall_of(chosen: HoldSet) -> Wall:
        first = whole.holds[chosen.start[0]]
        ends = sorted(chosen.start, key=lambda id: whole.holds[id].grip_point @ first.panel.axes[0])
        route = Route(dict(zip(LIMBS, (ends[0], ends[-1]), strict=False)), (chosen.finish,))
        return _with_problem(whole, Problem(name, chosen.middle, route, open_feet=open_feet))

    starts = [id for id, z in high_enough.items() if z <= highest_start]
    finishes = [id for id, z in heights.items() if z > top - FINISH_BAND]
    return HoldChoice(holds, starts, finishes, wall_of)


def _with_feet(wall: Wall, body: BodySettings) -> Problem:
    """A wall's last problem, with the feet that the planning model finds easiest at its start.

    If its feet were free to use every hold, they keep only those that its best way needs.
    """
    problem = wall.problems[-1]
    sites = [site for site in survey(wall, body.fingers) if site.use in (HAND, EDGE)]
    numbers: dict[object, int] = {s.contact.id: i for i, s in enumerate(sites) if s.use == HAND}
    left, right = (numbers[place] for place in problem.route.start.values())
    choices = Planner(wall, sites, body).choices(1, left, right)
    start: dict[str, str | Vector] = dict(problem.route.start)
    for foot, number in zip(FEET, choices[0].feet if choices else (OFF, OFF), strict=True):
        if number != OFF:
            contact = sites[number].contact
            start[LIMBS[foot]] = contact.id if contact.marked else vector(contact.point.round(3))
    if problem.open_feet == "all" and (way := plan_way(wall, body)):
        feet = dict.fromkeys(way.hold_ids(way.feet.ravel().tolist()))
        own = tuple(id for id in feet if id not in problem.hand_holds)
        problem = replace(problem, feet=own, open_feet="")
    return replace(problem, route=replace(problem.route, start=start))
