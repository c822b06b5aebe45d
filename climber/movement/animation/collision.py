"""Keeps an animated pose out of solids, and its parts out of each other.

The animator's inverse kinematics knows only where the limbs' tips should be. Where its pose would
put any part of the body inside something, the body instead moves from its last pose toward that one
and slides along whatever is in the way. So the ragdoll can take over any pose: an overlap would
be pushed apart by the engine, which adds energy.
"""

import math
from operator import itemgetter
from typing import NamedTuple

from climber.base.algebra import (
    copy_scaled,
    distance,
    rotation_error,
    row,
    times,
    unit_axis,
)
from climber.base.compiled import Struct, bools, entry_point, jitable, pointer, scratch
from climber.base.terms import Array, Flags
from climber.body.collision_shapes import (
    Spheres,
    gap_jacobian,
    gap_of_pair,
    place_spheres,
    sphere_centre,
)
from climber.body.dynamics import (
    BodyState,
    add_force,
    advance,
    compute_totals,
    forward_kinematics,
    tip_jacobian_row,
)
from climber.body.model import TRUNK, BodyModel
from climber.control.whole_body.qp import (
    UNBOUNDED,
    QuadraticProgram,
    add_constraint,
    add_cost,
    reset_qp,
    solve_qp,
)
from climber.movement.animation.limb_ik import FASTEST_HINGES, INSET
from climber.wall.queries.solids import Solids, search

TOUCHING = 0.004  # m of overlap that counts as resting on a surface
SNAG = 0.02  # m of overlap that is too deep to leave
STEP = 0.1  # m that a sphere moves at most in one iteration, and so how far it looks ahead
ITERATIONS = 12  # at most. The whole body moves 0.33 m in a tick at 20 m/s.
SETTLED = 0.004  # m: a smaller step is the last
MOST_TURNS = (0.09, 0.09, 0.05)  # radians of the trunk about each axis, beyond the animator's turn

# The weights of a squared miss, in radians or metres.
HINGE_WEIGHT = 1.0
TRUNK_HINGE_WEIGHT = 300.0  # or the spine would fold before a limb gave way
TRUNK_WEIGHTS = (150.0, 150.0, 3000.0)  # about each axis, so that it leans before it turns
TIP_WEIGHTS = (40.0, 4e3)  # of a free limb, and of a planted foot
CENTRE_WEIGHT = 1e5
OVERLAP_WEIGHT = 1e5
DAMPING = 20.0  # times more for the turns in a step, whenever a step is longer than the last
EASING_DAMPING = 8e3


class Slide(NamedTuple):
    blocked: Array  # m from where the centre of mass was wanted to where the solids let it get
    snagged: bool  # whether it was left there, as to go on would have made a deep overlap


class Collider(Struct):
    """A body, what it may meet, and the poses that it is moving from and toward."""

    model: BodyModel = pointer(BodyModel)
    body: BodyState = pointer(BodyState)
    solids: Solids = pointer(Solids)
    qp: QuadraticProgram = pointer(QuadraticProgram)
    spheres: Spheres = pointer(Spheres)

    start: BodyState = pointer(BodyState)
    goal: BodyState = pointer(BodyState)
    planted: Flags = bools(4)

    def __init__(self, model: BodyModel, body: BodyState, solids: Solids) -> None:
        self.model = model
        self.body = body
        self.solids = solids
        self.spheres = Spheres(model)
        self._widest = float(self.spheres.radii.max())

    def slide_from(self, start: Array, planted: list[bool]) -> Slide | None:
        """If the body's pose has an overlap, put it where it gets to from the pose ``start``.

        Its centre of mass stays where it is, unless it is snagged. None means that nothing changed.
        """
        if (as_posed := self.overlap()) <= TOUCHING:
            return None
        self.start.pose = start
        self.planted[:] = planted
        _go_back(self)
        self._approach_goal()
        if (stopped_short := self.overlap()) > SNAG:
            stopped_short = self._ease_out(start, stopped_short)
        pose = self.body.pose.copy()
        _recentre(self)
        recentred = self.overlap()
        blocked = pose[:3] - self.body.pose[:3]
        least = min(as_posed, recentred)
        if least > SNAG and stopped_short < least:
            self._take(pose)
            return Slide(blocked, snagged=True)
        if recentred < as_posed + TOUCHING:
            return Slide(blocked, snagged=False)
        self._take(self.goal.pose)  # a limb was caught behind something, and this frees it
        return None

    def _approach_goal(self) -> None:
        damping = 0.0
        last = math.inf
        for _ in range(ITERATIONS):
            self.solids.query_rocks(self.spheres.centres, self._widest + STEP)
            if (size := _step(self, self._widest + STEP, damping)) < SETTLED:
                return
            if size > last:  # it swings to and fro, as where a limb is wedged
                damping = DAMPING * max(damping, HINGE_WEIGHT)
            last = size

    def _ease_out(self, start: Array, overlap: float) -> float:
        """Go on in short steps, and keep the shallowest pose, or the start. It gives the overlap.

        Rock shows a sphere only its nearest face, so in a groove long steps go from side to side.
        A limb that is levered in a seam only gets deeper, until friction holds it there.
        """
        tried = [(overlap, self.body.pose.copy())]
        for _ in range(ITERATIONS):
            self.solids.query_rocks(self.spheres.centres, self._widest + STEP)
            _step(self, self._widest + STEP, EASING_DAMPING)
            tried.append((self.overlap(), self.body.pose.copy()))
        if min(depth for depth, _ in tried) > SNAG:
            self._take(start)
            tried.append((self.overlap(), start))
        overlap, pose = min(tried, key=itemgetter(0))
        self._take(pose)
        return overlap

    def _take(self, pose: Array) -> None:
        self.body.pose = pose
        forward_kinematics(self.model, self.body)

    def overlap(self) -> float:
        """The metres by which the deepest part is inside a solid or another part."""
        place_spheres(self.spheres, self.body)
        self.solids.query_rocks(self.spheres.centres, self._widest)
        return _deepest(self, self._widest)


@entry_point
def _deepest(collider: Collider, within: float) -> float:
    solids = collider.solids
    depth = 0.0
    for i in range(search(solids, collider.spheres.centres, within)):
        depth = max(depth, collider.spheres.radii[solids.points[i]] - solids.distances[i])
    for pair in range(len(collider.model.shape_pairs)):
        depth = max(depth, -gap_of_pair(collider.model, collider.body, pair)[0])
    return depth


@entry_point
def _go_back(collider: Collider) -> None:
    """Make the body's pose the goal, and put the body at the start."""
    model = collider.model
    body = collider.body
    copy_scaled(collider.goal.pose, body.pose, 1.0)
    forward_kinematics(model, collider.goal)
    compute_totals(model, collider.goal)
    forward_kinematics(model, collider.start)
    copy_scaled(body.pose, collider.start.pose, 1.0)
    forward_kinematics(model, body)
    place_spheres(collider.spheres, body)


@entry_point
def _recentre(collider: Collider) -> None:
    body = collider.body
    compute_totals(collider.model, body)
    for j in range(3):
        body.pose[j] += collider.goal.sums[j] - body.sums[j]
    forward_kinematics(collider.model, body)


@entry_point
def _step(collider: Collider, within: float, damping: float) -> float:
    """One Levenberg-Marquardt iteration. It gives the furthest that a sphere wanted to move."""
    model = collider.model
    body = collider.body
    qp = collider.qp
    reset_qp(qp, collider.sizes.dofs)
    _follow_goal(collider)
    for i in range(3, collider.sizes.dofs):
        qp.hessian[i, i] += damping
    _keep_out(collider, within)
    _keep_apart(collider)
    solve_qp(qp)

    before = scratch(collider.sizes.pose)
    motion = scratch(collider.sizes.dofs)
    furthest = 0.0
    copy_scaled(before, body.pose, 1.0)
    advance(model, body, qp.solution)
    for i in range(len(collider.spheres.links)):
        centre = sphere_centre(collider.spheres, body, i)
        furthest = max(furthest, distance(centre, row(collider.spheres.centres, i)))
    if furthest > STEP:
        copy_scaled(body.pose, before, 1.0)
        copy_scaled(motion, qp.solution[: collider.sizes.dofs], STEP / furthest)
        advance(model, body, motion)
    place_spheres(collider.spheres, body)
    return furthest


@jitable
def _follow_goal(collider: Collider) -> None:
    model = collider.model
    body = collider.body
    qp = collider.qp
    start = collider.start
    goal = collider.goal
    turn_left = rotation_error(body.rotations[0], goal.rotations[0])
    for j in range(3):
        qp.hessian[3 + j, 3 + j] = TRUNK_WEIGHTS[j]
        qp.gradient[3 + j] = -TRUNK_WEIGHTS[j] * turn_left[j]
    whole_turn = rotation_error(start.rotations[0], goal.rotations[0])
    turned = rotation_error(start.rotations[0], body.rotations[0])
    for j in range(3):
        qp.least[3 + j] = min(0.0, min(0.0, whole_turn[j]) - MOST_TURNS[j] - turned[j])
        qp.most[3 + j] = max(0.0, max(0.0, whole_turn[j]) + MOST_TURNS[j] - turned[j])
    for hinge in range(collider.sizes.hinges):
        i = 6 + hinge
        angle = body.pose[7 + hinge]
        began = start.pose[7 + hinge]
        in_trunk = model.limbs[hinge + 1] == TRUNK
        weight = TRUNK_HINGE_WEIGHT if in_trunk else HINGE_WEIGHT
        fastest = MOST_TURNS[0] if in_trunk else FASTEST_HINGES[1]
        qp.hessian[i, i] = weight
        qp.gradient[i] = -weight * (goal.pose[7 + hinge] - angle)
        lowest = max(model.stops[hinge, 0] + INSET, began - fastest)
        highest = min(model.stops[hinge, 1] - INSET, began + fastest)
        qp.least[i] = min(0.0, lowest - angle)
        qp.most[i] = max(0.0, highest - angle)
    compute_totals(model, body)
    for j in range(3):
        line = scratch(collider.sizes.width)
        for part in range(collider.sizes.links):
            share = times(unit_axis(j), model.masses[part] / model.mass)
            add_force(model, body, part, row(body.centres, part), share, line)
        add_cost(qp, line, goal.sums[j] - body.sums[j], CENTRE_WEIGHT)
        for limb in range(4):
            line = scratch(collider.sizes.width)
            tip_jacobian_row(model, body, limb, j, line)
            miss = goal.tips[limb, j] - body.tips[limb, j]
            add_cost(qp, line, miss, TIP_WEIGHTS[int(collider.planted[limb])])


@jitable
def _keep_out(collider: Collider, within: float) -> None:
    model = collider.model
    body = collider.body
    solids = collider.solids
    for i in range(search(solids, collider.spheres.centres, within)):
        sphere = solids.points[i]
        gap = solids.distances[i] - collider.spheres.radii[sphere]
        if gap < STEP:
            line = scratch(collider.sizes.width)
            centre = row(collider.spheres.centres, sphere)
            add_force(
                model, body, collider.spheres.links[sphere], centre, row(solids.normals, i), line
            )
            _keep_gap(collider.qp, line, gap)


@jitable
def _keep_apart(collider: Collider) -> None:
    model = collider.model
    body = collider.body
    for pair in range(len(model.shape_pairs)):
        gap, here, there = gap_of_pair(model, body, pair)
        if gap < STEP:
            line = scratch(collider.sizes.width)
            gap_jacobian(model, body, pair, here, there, line)
            _keep_gap(collider.qp, line, gap)


@jitable
def _keep_gap(qp: QuadraticProgram, line: Array, gap: float) -> None:
    """``line @ x`` opens a gap. It may not become an overlap, and an overlap is drawn open."""
    room = gap + TOUCHING / 2
    add_constraint(qp, line, -1, min(-room, 0.0), UNBOUNDED)
    if room < 0:
        add_cost(qp, line, -room, OVERLAP_WEIGHT)
