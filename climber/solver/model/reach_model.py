"""The reach model's body: a rigid trunk, square to the wall, and four limbs of known reach."""

import math

from climber.base.algebra import (
    ZERO,
    add,
    add_scaled,
    clip,
    cross,
    dot,
    from_axes,
    norm,
    put_row,
    ramp,
    row,
    sub,
    times,
    to_axes,
    unit,
)
from climber.base.compiled import Struct, floats, ints, jitable, pointer
from climber.base.terms import GRAVITY, Array, Indices, Vector
from climber.body.dynamics import BodyState, forward_kinematics
from climber.body.model import BodyModel
from climber.control.targets.target_pose import FACING_WEIGHTS
from climber.control.whole_body.qp import QuadraticProgram
from climber.solver.model.sites import EDGE, HAND, OFF, Sites

# Lengths are in metres for the reference body, and scale with it. Rows are by a site's use.
# From a keyjoint to its tip: the least and the most toward the limb's own side, and then upward.
SIDEWAYS = ((-0.42, 1.0), (-0.3, 1.0), (0.35, 1.0), (0.45, 1.0))
UPWARD = ((-0.35, 1.0), (-1.1, -0.2), (-0.6, 0.1), (-0.6, 0.0))
STRETCH = (1.0, 0.95, 0.84, 0.95)  # of the limb's reach
FOLDED = (0.26, 0.42, 0.42, 0.55)  # the nearest that a tip comes to its keyjoint
CLEAR = 0.15  # from the plane of a hold to its keyjoint
KNEE_ROOM = (0.45, 0.85), 0.13  # from hip to foot along the face, and the room that then adds
TILT = 0.1  # more reach for a hand that is stretching, as the trunk turns and bends after it
ROUNDS = 8
HANGING = 0.82  # of the arm's reach, from a hand to its shoulder in a first guess
TRUNK_OUT = 0.2


class ReachModel(Struct):
    sites: Sites = pointer(Sites)
    qp: QuadraticProgram = pointer(QuadraticProgram)
    scale: float = floats()
    offsets: Array = floats(4, 3)  # of the keyjoints, right and up from the trunk's origin
    reach: Array = floats(4)
    root_torques: Array = floats(4)  # of the shoulders and the hips, in body weights times metres
    bend_torques: Array = floats(4)  # and of the elbows and the knees
    strengths: Array = floats(4)  # the share of each grip that fatigue has left

    on: Indices = ints(4)  # each limb's site
    reaching: int = ints()  # a limb that must get to its site, and bears nothing there
    face: Array = floats(3, 3)
    trunk: Array = floats(1, 3)

    # What the stance asks for.
    shortfall: float = floats()  # m by which the reaching limb cannot get there
    misfit: float = floats()  # m by which the others cannot stay on
    forces: Array = floats(4, 3)  # on each hold, in body weights
    loads: Array = floats(4)  # over capacity
    strain: float = floats()  # the joints' torques over their strengths, as a root sum of squares
    unborne: float = floats()  # the force and moment left over
    effort: float = floats()  # all three in one figure. About 1 is the limit.

    def __init__(self, model: BodyModel, sites: Sites) -> None:
        body = BodyState(model.sizes)
        weight = model.mass * GRAVITY
        body.pose[6] = 1.0
        forward_kinematics(model, body)
        self.sites = sites
        self.scale = model.scale
        self.reach = model.reach
        self.offsets[:, :2] = (body.keyjoints - model.trunk_centre)[:, ::2]
        torques = model.strengths / weight
        firsts = model.first_hinges
        self.root_torques = torques[firsts].mean(axis=1)
        self.bend_torques = torques[model.bend_hinges].max(axis=1)
        self.strengths[:] = 1.0
        self.reaching = OFF


@jitable
def keyjoint(body: ReachModel, trunk: Vector, limb: int) -> Vector:
    return add(trunk, from_axes(body.face, row(body.offsets, limb)))


@jitable
def face_sites(body: ReachModel) -> None:
    """Set ``face`` from the sites that the limbs are on, as the target pose does."""
    up = ZERO
    out = ZERO
    for limb in range(4):
        if body.on[limb] != OFF:
            up = add_scaled(up, row(body.sites.axes[body.on[limb]], 1), FACING_WEIGHTS[limb])
            out = add_scaled(out, row(body.sites.axes[body.on[limb]], 2), FACING_WEIGHTS[limb])
    right = unit(cross(up, out))
    put_row(body.face, 0, right)
    put_row(body.face, 1, cross(unit(out), right))
    put_row(body.face, 2, unit(out))


@jitable
def first_guess(body: ReachModel) -> Vector:
    """A place for the trunk: hanging from the hands as their holds face, drawn toward the feet."""
    sites = body.sites
    trunk = ZERO
    feet = ZERO
    hands = 0
    count = 0
    for limb in range(4):
        site = body.on[limb]
        if site == OFF or limb == body.reaching:
            continue
        if limb < 2:
            right, up, _ = to_axes(body.face, row(sites.best, site))
            way = unit((right, up - 0.5, 0.0))
            offset = sub(times(way, HANGING * body.reach[limb]), row(body.offsets, limb))
            trunk = add(trunk, add(row(sites.points, site), from_axes(body.face, offset)))
            hands += 1
        else:
            feet = add(feet, row(sites.points, site))
            count = count + 1
    trunk = add_scaled(times(trunk, 1 / max(hands, 1)), row(body.face, 2), TRUNK_OUT * body.scale)
    if count:
        aside = dot(sub(times(feet, 1 / count), trunk), row(body.face, 0))
        trunk = add_scaled(trunk, row(body.face, 0), 0.35 * aside)
    return trunk


@jitable
def _correction(body: ReachModel, trunk: Vector, limb: int) -> Vector:
    """The move of the trunk that brings one limb's site within its range."""
    site = body.on[limb]
    scale = body.scale
    side = 1.0 if limb % 2 else -1.0
    use = body.sites.uses[site]
    start = keyjoint(body, trunk, limb)
    line = sub(row(body.sites.points, site), start)
    right, up, out = to_axes(body.face, line)
    right = side * clip(side * right, SIDEWAYS[use][0] * scale, SIDEWAYS[use][1] * scale)
    up = clip(up, UPWARD[use][0] * scale, UPWARD[use][1] * scale)
    flat = math.sqrt(right * right + up * up)
    room = CLEAR
    if use == EDGE:
        room += KNEE_ROOM[1] * (1 - ramp(flat / scale, KNEE_ROOM[0]))
    wanted = from_axes(body.face, (right, up, out))
    normal = row(body.sites.axes[site], 2)
    wanted = add_scaled(wanted, normal, -max(0.0, room * scale + dot(wanted, normal)))
    most = STRETCH[use] * body.reach[limb] + TILT * scale * (use == HAND and limb == body.reaching)
    length = norm(wanted)
    depth = dot(wanted, normal)
    length = clip(length, FOLDED[use] * scale, most)
    depth = max(depth, -0.9 * length)
    across = unit(add_scaled(wanted, normal, -dot(wanted, normal)))
    wanted = add_scaled(times(normal, depth), across, math.sqrt(length * length - depth * depth))
    return sub(line, wanted)


@jitable
def place(body: ReachModel, trunk: Vector) -> None:
    """Put the trunk as near to a guess as the limbs allow. Staying on comes before reaching."""
    for turn in range(ROUNDS + 3):
        moved = 0.0
        for limb in range(4):
            if body.on[limb] != OFF and (limb != body.reaching or turn < ROUNDS):
                correction = _correction(body, trunk, limb)
                trunk = add(trunk, correction)
                moved = moved + dot(correction, correction)
        if moved < 1e-6:
            break
    put_row(body.trunk, 0, trunk)
    body.shortfall = body.misfit = 0.0
    for limb in range(4):
        if body.on[limb] != OFF:
            gap = norm(_correction(body, trunk, limb))
            if limb == body.reaching:
                body.shortfall = gap
            else:
                body.misfit += gap
