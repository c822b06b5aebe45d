"""The load that each possible hand move puts on its two holds, by the solver's quick model."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from climber.base.terms import Array, Indices
from climber.boards.geometry.board import Board
from climber.boards.problem import Problem
from climber.sim.settings import BodySettings
from climber.solver.model.planner import Planner
from climber.solver.model.sites import EDGE, HAND, OFF
from climber.solver.model.survey import site_of
from climber.wall.contact_site import on_hold

LONGEST_SPAN = 1.65  # m between the hands
LOWEST_RISE = -0.45  # m up the face, from the holding hand to the goal
FEATURES = ("strain", "unborne", "shortfall", "span", "no feet")


class MoveLoads(NamedTuple):
    """A directed graph of the hand moves of many problems, with a row for each move.

    A vertex is one hand on one hold in one problem. Vertex 0 is the finish of every problem.
    """

    start_vertices: Indices  # (problems, 2): each problem's two possible first vertices
    sources: Indices
    targets: Indices
    holds: Indices  # (moves, 2): the one that is held and the one that is caught
    loads: Array  # (moves, 2): the load on each of those, as a share of its capacity
    features: Array  # (moves, FEATURES)


def find_move_loads(
    problems: Sequence[Problem],
    board: Board,
    names: Sequence[str],
    body: BodySettings,
    on_problem: Callable[[], object],
) -> MoveLoads:
    """Build the graph. A hold's number is its index in ``names``."""
    numbers = {name: i for i, name in enumerate(names)}
    start_vertices = []
    rows = []
    vertex = 1
    known = {}
    for problem in problems:
        wall = board.wall(problem)
        holds = [hold for hold in wall.holds.values() if not hold.feet_only]
        uses = [(hold, HAND) for hold in holds] + [(hold, EDGE) for hold in wall.holds.values()]
        for hold, use in uses:
            if (key := (hold.id, use, hold.panel.overhang)) not in known:
                known[key] = site_of(on_hold(hold, stood_on=use == EDGE), use, body.fingers)
        model = Planner(
            wall, [known[hold.id, use, hold.panel.overhang] for hold, use in uses], body
        )
        ids = [hold.id for hold in holds]
        count = len(holds)
        left, right = (ids.index(str(wall.route.start[f"{s}_hand"])) for s in ("left", "right"))
        start_vertices.append((vertex + right, vertex + count + left))
        for hand, holding, goal in np.ndindex(2, count, count):
            across, up = np.subtract(holds[goal].at, holds[holding].at).tolist()
            span = math.hypot(across, up)
            if (
                up < LOWEST_RISE
                or span > LONGEST_SPAN
                or not (choices := model.choices(hand, holding, goal))
            ):
                continue
            feet = choices[0].feet
            reach_model = model.reach_model
            shortfall = model.choice(hand, holding, goal, OFF, feet).shortfall
            topped = {ids[holding], ids[goal]} <= set(wall.route.finish)
            way = (
                vertex + hand * count + holding,
                0 if topped else vertex + (1 - hand) * count + goal,
            )
            loads = reach_model.loads[1 - hand], model.foot_choices.catch_load
            features = reach_model.strain, reach_model.unborne, shortfall, span, feet == (OFF, OFF)
            rows.append((*way, numbers[ids[holding]], numbers[ids[goal]], *loads, *features))
        vertex += 2 * count
        on_problem()
    table = np.array(rows, float).reshape(-1, 6 + len(FEATURES))
    whole = table[:, :4].astype(np.int64)
    return MoveLoads(
        np.array(start_vertices),
        whole[:, 0],
        whole[:, 1],
        whole[:, 2:],
        table[:, 4:6],
        table[:, 6:],
    )
