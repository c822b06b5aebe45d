"""Plans the way up a wall of marked holds on the planning model alone, in a few milliseconds."""

from climber.base.terms import HANDS, LIMBS
from climber.sim.setting_groups.body import BodySettings
from climber.solver.model.move_graph import MoveGraph, Way, finishing_sites
from climber.solver.model.planner import Planner
from climber.solver.model.sites import HAND, OFF
from climber.solver.model.survey import survey
from climber.wall.model import Wall


def plan_way(wall: Wall, body: BodySettings) -> Way | None:
    """The way of least cost from the start holds, or None if the model finds none."""
    sites = survey(wall, body.fingers)
    numbers: dict[object, int] = {s.contact.id: i for i, s in enumerate(sites) if s.use == HAND}
    start = [numbers.get(wall.route.start.get(LIMBS[hand]), OFF) for hand in HANDS]
    if start == [OFF, OFF]:
        return None
    model = Planner(wall, sites, body)
    finish = finishing_sites(model, wall.route)
    return MoveGraph(model, finish, start).best_way() if finish else None
