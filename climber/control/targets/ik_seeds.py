"""A stock of limb shapes, to start a long reach from.

Small steps toward an aim can wind a limb into a corner of its range, such as an arm that goes
round behind the back. A shape from the stock starts on the right side of that.
"""

from functools import lru_cache

import numpy as np

from climber.base.algebra import add, clamp_length, dot, from_axes, row, sub
from climber.base.compiled import ANY, Struct, entry_point, floats, ints
from climber.base.terms import Array, Indices
from climber.body.dynamics import BodyState, forward_kinematics
from climber.body.model import BEND, FIRST_HINGE, TIP_LINKS, BodyModel
from climber.control.rest_poses import CLIMBING, HINGES_OF, REST_WEIGHTS
from climber.control.whole_body.ik_limits import target_ik_limits
from climber.wall.queries.solids import Solids

SHAPES = 3000  # leaves about 5 cm from any aim to the nearest tip
SHORTLIST = 30  # that are checked against the wall
# Against the squared metres from a shape's tip to the aim:
REST_COST = 0.012  # for each squared radian from the usual shape
CHANGE_COST = 0.001  # for each squared radian from the limb's present shape
WALL_COST = 2.0  # for each squared metre that a joint is too near the wall
JOINT_CLEARANCE = 0.07  # m


class _Seeds(Struct):
    """One limb's shapes. Places are in the trunk's frame."""

    tips: Array = floats(ANY, 3)
    joints: Array = floats(ANY, 3, 3)  # points along the limb
    costs: Array = floats(ANY)
    angles: Array = floats(ANY, 5)  # an arm's last is not used


class _Shortlist(Struct):
    aim: Array = floats(1, 3)
    shapes: Indices = ints(SHORTLIST)
    costs: Array = floats(SHORTLIST)


@lru_cache(maxsize=32)
def _seed_sets(model: BodyModel) -> tuple[_Seeds, ...]:
    model = model
    body = BodyState()
    lower, upper = target_ik_limits(model).ranges.T
    angles = np.random.default_rng(0).uniform(lower, upper, (SHAPES, len(CLIMBING)))
    body.pose[6] = 1.0
    tips = np.empty((SHAPES, 4, 3))
    origins = np.empty((SHAPES, *body.origins.shape))
    for i in range(SHAPES):
        body.pose[7:] = angles[i]
        forward_kinematics(model, body)
        tips[i] = body.tips
        origins[i] = body.origins
    trunk = np.flatnonzero(np.repeat(model.shape_links, 2) == 0)
    seed_sets = []
    for limb in range(4):
        joints = limb_points(origins, limb)
        lower_limb = np.linspace(joints[:, 1], tips[:, limb], 5)[:, :, None]
        apart = np.linalg.norm(lower_limb - model.shape_ends[trunk], axis=3)
        clear = (apart > model.shape_radii[trunk // 2] + 0.04).all(axis=(0, 2))
        costs = REST_COST * (REST_WEIGHTS * (angles - CLIMBING) ** 2)[:, HINGES_OF[limb]]
        seeds = _Seeds(tips=tips[clear, limb], joints=joints[clear], costs=costs.sum(axis=1)[clear])
        seeds.angles = angles[clear, FIRST_HINGE[limb] : FIRST_HINGE[limb] + 5]
        seed_sets.append(seeds)
    return tuple(seed_sets)


def best_seed(model: BodyModel, solids: Solids, body: BodyState, limb: int, aim: Array) -> Array:
    """A limb's angles that bring its tip near an aim, from where the trunk is."""
    seeds = _seed_sets(model)[limb]
    rotation = body.rotations[0]
    origin = body.origins[0]
    best = _Shortlist(aim=aim)
    _shortlist(best, seeds, model, body, limb)
    depths = wall_intrusion(
        solids, origin + seeds.joints[best.shapes] @ rotation.T, JOINT_CLEARANCE
    )
    chosen = best.shapes[np.argmin(best.costs + WALL_COST * depths**2)]
    return seeds.angles[chosen, : FIRST_HINGE[limb + 1] - FIRST_HINGE[limb]]


@entry_point
def _shortlist(
    best: _Shortlist, seeds: _Seeds, model: BodyModel, body: BodyState, limb: int
) -> None:
    """The cheapest shapes, in order."""
    keyjoint = row(body.keyjoints, limb)
    first = FIRST_HINGE[limb]
    within = add(keyjoint, clamp_length(sub(row(best.aim, 0), keyjoint), model.reach[limb]))
    aim = from_axes(body.rotations[0], sub(within, row(body.origins, 0)))
    best.costs[:] = np.inf
    for shape in range(len(seeds.costs)):
        miss = sub(row(seeds.tips, shape), aim)
        place = SHORTLIST - 1
        cost = seeds.costs[shape] + dot(miss, miss)
        for i in range(FIRST_HINGE[limb + 1] - first if cost < best.costs[place] else 0):
            cost += CHANGE_COST * (seeds.angles[shape, i] - body.pose[7 + first + i]) ** 2
        if cost < best.costs[place]:
            while place and cost < best.costs[place - 1]:
                best.costs[place] = best.costs[place - 1]
                best.shapes[place] = best.shapes[place - 1]
                place -= 1
            best.costs[place] = cost
            best.shapes[place] = shape


def limb_points(origins: Array, limb: int) -> Array:
    """Part way to the elbow or the knee, that joint itself, and the last link's joint."""
    points = origins[..., [FIRST_HINGE[limb] + 1, FIRST_HINGE[limb] + BEND + 1, TIP_LINKS[limb]], :]
    points[..., 0, :] += (points[..., 1, :] - points[..., 0, :]) * 0.6
    return points


def wall_intrusion(solids: Solids, points: Array, clearance: float) -> Array:
    """For each set of a limb's points, the metres by which they are too near the wall, summed."""
    near = solids.near(np.ascontiguousarray(points).reshape(-1, 3), clearance)
    return np.bincount(near.points // 3, clearance - near.distances, len(points)).astype(float)
