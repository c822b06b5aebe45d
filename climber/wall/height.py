"""The height of a climb, from its start to its finish."""

from climber.base.terms import HANDS, LIMBS
from climber.wall.model import Wall


def climb_height(wall: Wall) -> float:
    """The metres by which the lowest finish is above or below the start. Both must be there.

    A start is its highest hand, or the spawn. A top-out counts as the top of the panels.
    """
    route = wall.route
    finishes = [wall.holds[id].grip_point[2] for id in route.finish]
    if route.finish_height is not None:
        finishes.append(route.finish_height)
    if route.top_out:
        corners = (panel.point(*corner) for panel in wall.panels for corner in panel.corners)
        finishes.append(max(corner[2] for corner in corners))
    if wall.goal:
        finishes.append(wall.goal.at[2])
    return abs(float(min(finishes) - _start_height(wall)))


def _start_height(wall: Wall) -> float:
    if wall.spawn:
        return wall.spawn.at[2]
    start = wall.route.start
    places = [start[LIMBS[hand]] for hand in HANDS if LIMBS[hand] in start] or start.values()
    return max(wall.holds[at].grip_point[2] if isinstance(at, str) else at[2] for at in places)
