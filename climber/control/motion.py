"""Finds the movement nearest to a wish that a body can really make.

It keeps anchored tips on their holds and hinges inside their ranges, and it never steers a part
into the wall or into another part. It knows nothing of strength.
"""

from typing import NamedTuple

import numpy as np

from climber.algebra import along, clip, dot, inner, norm, row, sub, times, unit
from climber.body.dynamics import Posture, add_force, tip_jacobian
from climber.body.skeleton import FREEDOMS, HINGES, Bones
from climber.compiled import kernel
from climber.control.quadratic import UNBOUNDED, Program, minimise
from climber.terms import Array, Indices, Vector
from climber.wall.solids import MOST_SURFACES, Solids, Surfaces

# What a limb is doing.
HANGING = 0  # left to gravity
AIMED = 1  # moving its tip, with no say in where the trunk goes
LEANING = 2  # moving its tip, and pulling the trunk after it
ANCHORED = 3
PRESSING = 4  # aimed, and free to push the body off the wall on its way

ANCHOR_WEIGHT = 1e3  # against about 1 for the trunk
LOOKOUT = 0.3  # m: surfaces further than this from a shape's axis are ignored
SELF_LOOKOUT = 0.1  # m between two shapes
MOST_PAIRS = 32


class Wish(NamedTuple):
    """Wanted movements in one tick, each with the weight of missing it."""

    modes: Indices  # (4,)
    trunk: Array  # (6,) m and radians
    trunk_weights: Array  # (6, 6)
    carried: Array  # (6,) the movement of the trunk that an aimed limb has to allow for
    tips: Array  # (4, 3)
    tip_weights: Array  # (4,)
    hinges: Array  # (hinges,)
    hinge_weights: Array  # (hinges,)


class Room(NamedTuple):
    """How near a movement may come to what would stop it."""

    ranges: Array  # (hinges, 2) radians
    margins: Array  # (shapes,) m kept clear of the wall
    self_margin: float  # m kept between the body's own parts
    approach: float  # the share of a remaining gap that one tick may close
    stride: float  # radians that a hinge may turn in one tick
    escape: float  # the weight of getting back out of a margin


def nearest_motion(bones: Bones, body: Posture, solids: Solids, wish: Wish, room: Room) -> Array:
    """One tick's displacement, laid out like a velocity."""
    near = solids.near(body.shape_ends, LOOKOUT)
    return minimise(_program(bones, body, near, wish, room))


@kernel
def _want(hessian: Array, gradient: Array, line: Array, value: float, weight: float) -> None:
    """Add the cost of ``line @ x`` missing a value."""
    for i in range(FREEDOMS):
        if line[i]:
            gradient[i] -= weight * line[i] * value
            for j in range(FREEDOMS):
                hessian[i, j] += weight * line[i] * line[j]


@kernel
def _detach(line: Array, carried: Array) -> float:
    """Take the trunk out of a row, and return what its given movement adds."""
    added = inner(carried, line)
    for i in range(6):
        line[i] = 0.0
    return added


@kernel
def _closest(ends: Array, first: int, second: int) -> tuple[Vector, Vector]:
    """The nearest points of two shapes' axes."""
    p, q = row(ends, 2 * first), row(ends, 2 * second)
    u, v, w = sub(row(ends, 2 * first + 1), p), sub(row(ends, 2 * second + 1), q), sub(p, q)
    uu, vv, uv = dot(u, u) + 1e-9, dot(v, v) + 1e-9, dot(u, v)
    s = clip((uv * dot(v, w) - vv * dot(u, w)) / (uu * vv - uv * uv), 0.0, 1.0)
    t = clip((uv * s + dot(v, w)) / vv, 0.0, 1.0)
    s = clip((uv * t - dot(u, w)) / uu, 0.0, 1.0)
    return along(p, u, s), along(q, v, t)


@kernel
def _program(bones: Bones, body: Posture, near: Surfaces, wish: Wish, room: Room) -> Program:
    hessian, gradient = np.zeros((FREEDOMS, FREEDOMS)), np.zeros(FREEDOMS)
    rows = np.zeros((MOST_SURFACES + MOST_PAIRS, FREEDOMS))
    upper = np.full(FREEDOMS + len(rows), UNBOUNDED)
    lower = np.full(FREEDOMS + len(rows), -UNBOUNDED)
    for i in range(6):
        for j in range(6):
            hessian[i, j] = wish.trunk_weights[i, j]
            gradient[i] -= wish.trunk_weights[i, j] * wish.trunk[j]
    for hinge in range(HINGES):
        i, angle = 6 + hinge, body.pose[7 + hinge]
        hessian[i, i] = wish.hinge_weights[hinge]
        gradient[i] = -wish.hinge_weights[hinge] * wish.hinges[hinge]
        lower[i] = clip(room.approach * (room.ranges[hinge, 0] - angle), -room.stride, 0.0)
        upper[i] = clip(room.approach * (room.ranges[hinge, 1] - angle), 0.0, room.stride)
    for limb in range(4):
        mode = wish.modes[limb]
        if mode != HANGING:
            jacobian = tip_jacobian(bones, body, limb)
            weight = ANCHOR_WEIGHT if mode == ANCHORED else wish.tip_weights[limb]
            for j in range(3):
                added = _detach(jacobian[j], wish.carried) if mode in (AIMED, PRESSING) else 0.0
                _want(hessian, gradient, jacobian[j], wish.tips[limb, j] - added, weight)

    count, gaps, drifts = 0, np.empty(len(rows)), np.zeros(len(rows))
    for i in range(len(near.points)):
        end = near.points[i]
        link = bones.shape_links[end // 2]
        mode = wish.modes[bones.limbs[link]] if link else ANCHORED
        if mode not in (HANGING, PRESSING):
            add_force(
                bones, body, link, row(body.shape_ends, end), row(near.normals, i), rows[count]
            )
            gaps[count] = near.distances[i] - bones.shape_radii[end // 2] - room.margins[end // 2]
            if mode == AIMED:
                drifts[count] = _detach(rows[count], wish.carried)
            count += 1
    for pair in range(len(bones.shape_pairs)):
        first, second = bones.shape_pairs[pair, 0], bones.shape_pairs[pair, 1]
        link, other = bones.shape_links[first], bones.shape_links[second]
        if wish.modes[bones.limbs[other]] == HANGING or count == len(rows):
            continue
        if link and wish.modes[bones.limbs[link]] == HANGING:
            continue
        here, there = _closest(body.shape_ends, first, second)
        gap = norm(sub(here, there)) - bones.shape_radii[first] - bones.shape_radii[second]
        if gap < SELF_LOOKOUT:
            apart = unit(sub(here, there))
            add_force(bones, body, link, here, apart, rows[count])
            add_force(bones, body, other, here, times(apart, -1.0), rows[count])
            gaps[count] = gap - room.self_margin
            count += 1
    for i in range(count):
        closing = -room.approach * gaps[i]
        lower[FREEDOMS + i] = min(closing - drifts[i], 0.0)
        if closing > 0:
            _want(hessian, gradient, rows[i], closing, room.escape)
    return Program(
        hessian, gradient, rows[:count], upper[: FREEDOMS + count], lower[: FREEDOMS + count]
    )
