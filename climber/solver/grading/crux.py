"""Says why a move is the crux."""

import math

from climber.base.terms import FEET, LIMBS
from climber.solver.model.planner import Planner
from climber.solver.model.sites import OFF
from climber.solver.search.move_options import CompletedMove
from climber.solver.search.rollout import MoveFailedError

LONG_SPAN = 1.3  # arms' lengths between the hands
POOR_HOLD = 1.05  # of the fingers' strength, that a hold bears
TURNED_HOLD = 0.7  # the downward part of a hold's best pull, under which it is a sidepull or worse
PUMPED = 0.85  # of a forearm's reserve


def explain_crux(
    model: Planner, completed: CompletedMove, fingers: float, failure: MoveFailedError | None
) -> str:
    """A sentence on what makes a move hard, which takes fingers of this strength.

    ``failure`` is how the move ends for a climber who is just too weak.
    """
    sites = model.sites
    frame = completed.before.frame
    other = 1 - completed.hand
    holding = sites.each[completed.before.on[other]]
    goal = sites.each[completed.goal]
    span = math.dist(holding.contact.point, goal.contact.point)
    feet = sum(
        OFF not in pair for pair in zip(completed.feet, completed.before.on[FEET[0] :], strict=True)
    )
    causes = ["it is a dyno"] * bool(completed.style.jump)
    causes += [f"it spans {span:.2f} m"] * bool(span > LONG_SPAN * frame.reach[completed.hand])
    for site in (holding, goal) if holding is not goal else (goal,):
        if site.grip.strength < POOR_HOLD * model.surveyed_fingers:
            depth = max((bearing.depth for bearing in site.contact.bearings), default=0.0)
            causes.append(f"{site.name} gives the fingers {depth * 1000:.0f} mm")
        elif -site.grip.best @ site.contact.axes[1] < TURNED_HOLD * math.hypot(
            *site.contact.axes[:2] @ site.grip.best
        ):
            causes.append(f"{site.name} cannot be pulled straight down")
    causes += [("no foot is on", "only one foot is on")[feet]] if feet < 2 else []
    causes += ["the forearm is pumped"] * bool(frame.reserves[other] < PUMPED)
    who = LIMBS[completed.hand].replace("_", " ").capitalize()
    why = f": {', '.join(causes)}" if causes else ""
    weaker = f" With weaker ones, {str(failure)[0].lower()}{str(failure)[1:]}" if failure else ""
    move = f"to {goal.name}, off {holding.name},"
    if holding.name == goal.name:
        move = f"to match on {goal.name}"
    return f"{who} {move} takes fingers of {fingers:.2f}{why}.{weaker}"
