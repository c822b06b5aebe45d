"""Sampled poses of each limb, from which the IK starts a long reach.

Small steps toward an aim can wind a limb into a corner of its range, such as an arm that goes
round behind the back. A seed starts on the right side of that.
"""

from functools import lru_cache

import numpy as np

from climber.base.algebra import add, clamp_length, dot, from_axes, row, sub
from climber.base.compiled import ANY, Struct, entry_point, floats, ints
from climber.base.terms import FEET, Array, Indices
from climber.body.dynamics import BodyState, forward_kinematics
from climber.body.model import BodyModel, own_hinges
from climber.control.rest_poses import rest_poses
from climber.control.whole_body.ik_limits import target_ik_limits
from climber.wall.queries.solids import Solids

SEEDS = 3000  # leaves about 5 cm from any aim to the nearest tip
SHORTLIST = 30  # that are checked against the wall
# Against the squared metres from a shape's tip to the aim:
REST_COST = 0.012  # for each squared radian from the usual shape
CHANGE_COST = 0.001  # for each squared radian from the limb's present shape
WALL_COST = 2.0  # for each squared metre that a joint is too near the wall
JOINT_CLEARANCE = 0.07  # m
TIP_CLEARANCE = 0.01  # m
TRUNK_CLEARANCE = 0.04  # m from a forearm's or a shank's axis to the trunk


class _Seeds(Struct):
    """One limb's shapes. Points are in the frame of the link that the limb hangs from."""

    tips: Array = floats(ANY, 3)
    joints: Array = floats(ANY, 3, 3)  # points along the limb
    costs: Array = floats(ANY)
    angles: Array = floats(ANY, "limb_hinges")  # a shorter limb leaves the last unused


class _Shortlist(Struct):
    aim: Array = floats(1, 3)
    shapes: Indices = ints(SHORTLIST)
    costs: Array = floats(SHORTLIST)


@lru_cache(maxsize=32)
def seed_sets(model: BodyModel) -> tuple[_Seeds, ...]:
    """Each limb's, which take as long to make as several frames do."""
    body = BodyState(model.sizes)
    rest = rest_poses(model)
    lower, upper = target_ik_limits(model).ranges.T
    angles = np.random.default_rng(0).uniform(lower, upper, (SEEDS, model.sizes.hinges))
    angles[:, model.trunk_hinges] = 0.0
    body.pose[6] = 1.0
    tips = np.empty((SEEDS, 4, 3))
    origins = np.empty((SEEDS, *body.origins.shape))
    for i in range(SEEDS):
        body.pose[7:] = angles[i]
        forward_kinematics(model, body)
        tips[i] = body.tips
        origins[i] = body.origins
    on_trunk = model.trunk_shapes.repeat(2)
    trunk_ends = (model.shape_ends + model.rest_origins[model.shape_links.repeat(2)])[on_trunk]
    clearances = model.shape_radii.repeat(2)[on_trunk] + TRUNK_CLEARANCE
    sets = []
    for limb in range(4):
        own = model.hinges_of(limb)
        joints = limb_points(model, origins, limb)
        lower_limb = np.linspace(joints[:, 1], tips[:, limb], 5)[:, :, None]
        clear = (np.linalg.norm(lower_limb - trunk_ends, axis=3) > clearances).all(axis=(0, 2))
        costs = REST_COST * (rest.weights * (angles - rest.climbing) ** 2)[:, own]
        origin = model.rest_origins[model.parents[own.start + 1]]
        if limb in FEET:  # a high step is made with the knee in front, and never as a kick back
            clear &= (joints[:, 1] - origins[:, own.start + 1]) @ (0.0, 1.0, 0.0) > 0
        seeds = _Seeds(model.sizes, tips=tips[clear, limb] - origin, joints=joints[clear] - origin)
        seeds.costs = costs.sum(axis=1)[clear]
        unused = model.sizes.limb_hinges - (own.stop - own.start)
        seeds.angles = np.pad(angles[clear, own], ((0, 0), (0, unused)))
        sets.append(seeds)
    return tuple(sets)


def best_seed(model: BodyModel, solids: Solids, body: BodyState, limb: int, aim: Array) -> Array:
    """A limb's angles that bring its tip near an aim, from where the trunk is."""
    seeds = seed_sets(model)[limb]
    own = model.hinges_of(limb)
    parent = model.parents[own.start + 1]
    best = _Shortlist(aim=aim)
    _shortlist(best, seeds, model, body, limb)
    local = np.concatenate([seeds.joints[best.shapes], seeds.tips[best.shapes, None]], axis=1)
    points = body.origins[parent] + local @ body.rotations[parent].T
    depths = wall_intrusion(solids, points[:, :3], JOINT_CLEARANCE)
    depths += wall_intrusion(solids, points[:, 3:], TIP_CLEARANCE)
    chosen = best.shapes[np.argmin(best.costs + WALL_COST * depths**2)]
    return seeds.angles[chosen, : own.stop - own.start]


@entry_point
def _shortlist(
    best: _Shortlist, seeds: _Seeds, model: BodyModel, body: BodyState, limb: int
) -> None:
    """Fill in the cheapest seeds, in order."""
    keyjoint = row(body.keyjoints, limb)
    first = model.first_hinges[limb]
    parent = model.parents[first + 1]
    within = add(keyjoint, clamp_length(sub(row(best.aim, 0), keyjoint), model.reach[limb]))
    aim = from_axes(body.rotations[parent], sub(within, row(body.origins, parent)))
    best.costs[:] = np.inf
    for shape in range(len(seeds.costs)):
        miss = sub(row(seeds.tips, shape), aim)
        place = SHORTLIST - 1
        cost = seeds.costs[shape] + dot(miss, miss)
        for i in range(len(own_hinges(model, limb)) if cost < best.costs[place] else 0):
            cost += CHANGE_COST * (seeds.angles[shape, i] - body.pose[7 + first + i]) ** 2
        if cost < best.costs[place]:
            while place and cost < best.costs[place - 1]:
                best.costs[place] = best.costs[place - 1]
                best.shapes[place] = best.shapes[place - 1]
                place -= 1
            best.costs[place] = cost
            best.shapes[place] = shape


def limb_points(model: BodyModel, origins: Array, limb: int) -> Array:
    """Part way to the elbow or the knee, that joint itself, and the last link's joint."""
    links = [model.first_hinges[limb] + 1, model.bend_hinges[limb] + 1, model.tip_links[limb]]
    points = origins[..., links, :]
    points[..., 0, :] += (points[..., 1, :] - points[..., 0, :]) * 0.6
    return points


def wall_intrusion(solids: Solids, points: Array, clearance: float) -> Array:
    """For each set of a limb's points, the metres by which they are too near the wall, summed."""
    near = solids.near(np.ascontiguousarray(points).reshape(-1, 3), clearance)
    return np.bincount(
        near.points // points.shape[1], clearance - near.distances, len(points)
    ).astype(float)
