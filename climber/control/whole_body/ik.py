"""Differential inverse kinematics: the feasible movement nearest to some weighted tasks.

It keeps anchored tips on their holds and hinges inside their ranges, and it never steers a part
into the wall or into another part. It knows nothing of strength.
"""

from climber.base.algebra import add_scaled, clip, distance, inner, row, sub, unit_axis
from climber.base.compiled import (
    Struct,
    entry_point,
    floats,
    inline,
    ints,
    jitable,
    pointer,
    scratch,
)
from climber.base.terms import Array, Indices, Vector
from climber.body.collision_shapes import gap_jacobian, gap_of_pair
from climber.body.dynamics import BodyState, add_force, tip_jacobian_row
from climber.body.model import TRUNK, BodyModel
from climber.control.whole_body.qp import (
    UNBOUNDED,
    QuadraticProgram,
    add_constraint,
    add_cost,
    reset_qp,
    solve_qp,
)
from climber.wall.queries.solids import Solids, nearest_on_line, search

# What a limb is doing.
HANGING = 0  # left to gravity
AIMED = 1  # moving its tip, with no say in where the trunk goes
LEANING = 2  # moving its tip, and pulling the trunk after it
ANCHORED = 3
PRESSING = 4  # aimed, and free to push the body off the wall on its way

ANCHOR_WEIGHT = 1e3  # against about 1 for the trunk
WALL_RANGE = 0.3  # m: surfaces further than this from a shape's axis are ignored
SELF_RANGE = 0.1  # m between two shapes
VOLUME_RANGE = 0.15  # m from a shape's axis
NEAR_END = 0.05  # of a shape's length, within which its end stands for it
AT_TIP = 0.1  # m


class IkLimits(Struct):
    """How near a movement may come to what would stop it."""

    ranges: Array = floats("hinges", 2)  # radians
    margins: Array = floats("shapes")  # m kept clear of the wall
    self_margin: float = floats()  # m kept between the body's own parts
    approach: float = floats()  # the share of a remaining gap that one tick may close
    stride: float = floats()  # radians that a hinge may turn in one tick
    escape: float = floats()  # the weight of getting back out of a margin


class IkTargets(Struct):
    """A body's wanted movements in one tick, each with the weight of missing it."""

    model: BodyModel = pointer(BodyModel)
    body: BodyState = pointer(BodyState)
    solids: Solids = pointer(Solids)
    qp: QuadraticProgram = pointer(QuadraticProgram)

    modes: Indices = ints(4)
    trunk: Array = floats(6)  # m and radians
    trunk_weights: Array = floats(6, 6)
    carried: Array = floats(6)  # the movement of the trunk that an aimed limb has to allow for
    carried_hinges: Array = floats("hinges")  # and of the trunk's hinges
    keyjoints: Array = floats(4, 3)
    keyjoint_weights: Array = floats(4)
    tips: Array = floats(4, 3)
    tip_weights: Array = floats(4)
    hinges: Array = floats("hinges")
    hinge_weights: Array = floats("hinges")


def query_rocks(ik: IkTargets) -> None:
    """Search the rocks near the body. ``solve_ik`` and ``count_steps`` refuse to go without it."""
    ik.solids.query_rocks(ik.body.shape_ends, WALL_RANGE)


@entry_point
def solve_ik(ik: IkTargets, limits: IkLimits) -> None:
    """Leave one tick's displacement, laid out like a velocity, in ``ik.qp.solution``."""
    _build_qp(ik, limits)
    solve_qp(ik.qp)


@inline
def _detach(ik: IkTargets, line: Array) -> float:
    """Take the trunk's columns out of a row, and return what its given movement adds."""
    added = inner(ik.carried, line)
    for i in range(6):
        line[i] = 0.0
    for hinge in ik.model.trunk_hinges:
        added += ik.carried_hinges[hinge] * line[6 + hinge]
        line[6 + hinge] = 0.0
    return added


@inline
def _mode_of(ik: IkTargets, link: int) -> int:
    """The mode of a link's limb. The trunk counts as anchored."""
    limb = ik.model.limbs[link]
    return ANCHORED if limb == TRUNK else int(ik.modes[limb])


@inline
def _is_pinned(ik: IkTargets, link: int, point: Vector) -> bool:
    """Whether a point of a link is at an anchored tip.

    An overlap there is left as it is. To open it, the whole body would wind round the hold.
    """
    limb = ik.model.limbs[link]
    is_anchored = limb != TRUNK and ik.modes[limb] == ANCHORED
    return bool(is_anchored and distance(point, row(ik.body.tips, limb)) < AT_TIP)


@jitable
def _build_qp(ik: IkTargets, limits: IkLimits) -> None:
    model = ik.model
    body = ik.body
    qp = ik.qp
    reset_qp(qp, ik.sizes.dofs)
    hessian = qp.hessian
    gradient = qp.gradient
    for i in range(6):
        for j in range(6):
            hessian[i, j] = ik.trunk_weights[i, j]
            gradient[i] -= ik.trunk_weights[i, j] * ik.trunk[j]
    for hinge in range(ik.sizes.hinges):
        i = 6 + hinge
        angle = body.pose[7 + hinge]
        hessian[i, i] = ik.hinge_weights[hinge]
        gradient[i] = -ik.hinge_weights[hinge] * ik.hinges[hinge]
        qp.least[i] = clip(limits.approach * (limits.ranges[hinge, 0] - angle), -limits.stride, 0.0)
        qp.most[i] = clip(limits.approach * (limits.ranges[hinge, 1] - angle), 0.0, limits.stride)
    for k in range(4):
        for j in range(3 if ik.keyjoint_weights[k] else 0):
            line = scratch(ik.sizes.width)
            carrier = model.parents[model.first_hinges[k] + 1]
            add_force(model, body, carrier, row(body.keyjoints, k), unit_axis(j), line)
            add_cost(qp, line, ik.keyjoints[k, j], ik.keyjoint_weights[k])
    for limb in range(4):
        mode = ik.modes[limb]
        weight = ANCHOR_WEIGHT if mode == ANCHORED else ik.tip_weights[limb]
        for j in range(3 if mode != HANGING else 0):
            line = scratch(ik.sizes.width)
            tip_jacobian_row(model, body, limb, j, line)
            added = _detach(ik, line) if mode in (AIMED, PRESSING) else 0.0
            add_cost(qp, line, ik.tips[limb, j] - added, weight)
    _avoid_wall(ik, limits)
    _avoid_self(ik, limits)
    _avoid_volumes(ik, limits)


@jitable
def _avoid_wall(ik: IkTargets, limits: IkLimits) -> None:
    model = ik.model
    body = ik.body
    solids = ik.solids
    for i in range(search(solids, body.shape_ends, WALL_RANGE)):
        end = solids.points[i]
        shape = end >> 1
        moved = model.shape_links[shape]
        mode = _mode_of(ik, moved)
        if mode not in (HANGING, PRESSING):
            line = scratch(ik.sizes.width)
            add_force(model, body, moved, row(body.shape_ends, end), row(solids.normals, i), line)
            gap = solids.distances[i] - model.shape_radii[shape] - limits.margins[shape]
            if _is_pinned(ik, moved, row(body.shape_ends, end)):
                gap = max(gap, 0.0)
            drift = _detach(ik, line) if mode == AIMED else 0.0
            _keep_gap(ik.qp, limits, line, gap, drift)


@jitable
def _avoid_volumes(ik: IkTargets, limits: IkLimits) -> None:
    """A volume's edge can be inside a shin or a forearm whose ends are both clear of it."""
    model = ik.model
    body = ik.body
    for volume in range(ik.solids.first_volume, len(ik.solids.boxes)):
        for shape in range(len(model.shape_links)):
            link = model.shape_links[shape]
            mode = _mode_of(ik, link)
            start = row(body.shape_ends, 2 * shape)
            end = row(body.shape_ends, 2 * shape + 1)
            share, gap, normal = nearest_on_line(ik.solids, volume, start, end, VOLUME_RANGE)
            is_near = gap < VOLUME_RANGE and NEAR_END < share < 1 - NEAR_END
            has_room = ik.qp.count < ik.sizes.constraints  # or it is left to the engine
            if is_near and has_room and mode not in (HANGING, PRESSING):
                point = add_scaled(start, sub(end, start), share)
                line = scratch(ik.sizes.width)
                add_force(model, body, link, point, normal, line)
                gap -= model.shape_radii[shape] + limits.margins[shape]
                if _is_pinned(ik, link, point):
                    gap = max(gap, 0.0)
                _keep_gap(ik.qp, limits, line, gap, _detach(ik, line) if mode == AIMED else 0.0)


@jitable
def _avoid_self(ik: IkTargets, limits: IkLimits) -> None:
    model = ik.model
    body = ik.body
    for pair in range(len(model.shape_pairs)):
        first, second = model.shape_pairs[pair, 0], model.shape_pairs[pair, 1]
        one, other = model.shape_links[first], model.shape_links[second]
        if _mode_of(ik, one) == HANGING or _mode_of(ik, other) == HANGING:
            continue
        gap, here, there = gap_of_pair(model, body, pair)
        if gap < SELF_RANGE:
            line = scratch(ik.sizes.width)
            gap_jacobian(model, body, pair, here, there, line)
            gap -= limits.self_margin
            if _is_pinned(ik, one, here) and _is_pinned(ik, other, there):
                gap = max(gap, 0.0)
            _keep_gap(ik.qp, limits, line, gap, 0.0)


@jitable
def _keep_gap(
    qp: QuadraticProgram, limits: IkLimits, line: Array, gap: float, drift: float
) -> None:
    """Limit how fast a gap closes, and draw an overlap open. ``line @ x + drift`` opens it."""
    closing = -limits.approach * gap
    add_constraint(qp, line, -1, min(closing - drift, 0.0), UNBOUNDED)
    if closing > 0:
        add_cost(qp, line, closing, limits.escape)
