"""Finds the movement nearest to a wish that a body can really make.

It keeps anchored tips on their holds and hinges inside their ranges, and it never steers a part
into the wall or into another part. It knows nothing of strength.
"""

from climber.base.algebra import WIDEST, clip, inner, row
from climber.base.compiled import Struct, floats, inline, ints, jitable, pointer, scratch
from climber.base.terms import Array, Indices
from climber.body.collision_shapes import gap_jacobian, gap_of_pair
from climber.body.dynamics import Posture, add_force, tip_row
from climber.body.model import FREEDOMS, HINGES, SHAPES, Bones
from climber.control.whole_body.qp import UNBOUNDED, Program, add_cost, begin, bound, minimise
from climber.wall.queries.solids import Solids, search

# What a limb is doing.
HANGING = 0  # left to gravity
AIMED = 1  # moving its tip, with no say in where the trunk goes
LEANING = 2  # moving its tip, and pulling the trunk after it
ANCHORED = 3
PRESSING = 4  # aimed, and free to push the body off the wall on its way

ANCHOR_WEIGHT = 1e3  # against about 1 for the trunk
LOOKOUT = 0.3  # m: surfaces further than this from a shape's axis are ignored
SELF_LOOKOUT = 0.1  # m between two shapes


class Room(Struct):
    """How near a movement may come to what would stop it."""

    ranges: Array = floats(HINGES, 2)  # radians
    margins: Array = floats(SHAPES)  # m kept clear of the wall
    self_margin: float = floats()  # m kept between the body's own parts
    approach: float = floats()  # the share of a remaining gap that one tick may close
    stride: float = floats()  # radians that a hinge may turn in one tick
    escape: float = floats()  # the weight of getting back out of a margin


class Wish(Struct):
    """A body's wanted movements in one tick, each with the weight of missing it."""

    bones: Bones = pointer(Bones)
    body: Posture = pointer(Posture)
    solids: Solids = pointer(Solids)
    program: Program = pointer(Program)

    modes: Indices = ints(4)
    trunk: Array = floats(6)  # m and radians
    trunk_weights: Array = floats(6, 6)
    carried: Array = floats(6)  # the movement of the trunk that an aimed limb has to allow for
    tips: Array = floats(4, 3)
    tip_weights: Array = floats(4)
    hinges: Array = floats(HINGES)
    hinge_weights: Array = floats(HINGES)


def feel_rocks(wish: Wish) -> None:
    """On a wall with rocks, this must come before each ``nearest_motion`` or ``count_steps``."""
    wish.solids.feel_rocks(wish.body.shape_ends, LOOKOUT)


@jitable
def nearest_motion(wish: Wish, room: Room) -> None:
    """Leave one tick's displacement, laid out like a velocity, as the program's solution."""
    _state_program(wish, room)
    minimise(wish.program)


@inline
def _detach(line: Array, carried: Array) -> float:
    """Take the trunk out of a row, and return what its given movement adds."""
    added = inner(carried, line)
    for i in range(6):
        line[i] = 0.0
    return added


@jitable
def _state_program(wish: Wish, room: Room) -> None:
    bones, body, program = wish.bones, wish.body, wish.program
    begin(program, FREEDOMS)
    hessian, gradient = program.hessian, program.gradient
    for i in range(6):
        for j in range(6):
            hessian[i, j] = wish.trunk_weights[i, j]
            gradient[i] -= wish.trunk_weights[i, j] * wish.trunk[j]
    for hinge in range(HINGES):
        i, angle = 6 + hinge, body.pose[7 + hinge]
        hessian[i, i] = wish.hinge_weights[hinge]
        gradient[i] = -wish.hinge_weights[hinge] * wish.hinges[hinge]
        program.least[i] = clip(room.approach * (room.ranges[hinge, 0] - angle), -room.stride, 0.0)
        program.most[i] = clip(room.approach * (room.ranges[hinge, 1] - angle), 0.0, room.stride)
    for limb in range(4):
        mode = wish.modes[limb]
        weight = ANCHOR_WEIGHT if mode == ANCHORED else wish.tip_weights[limb]
        for j in range(3 if mode != HANGING else 0):
            line = scratch(WIDEST)
            tip_row(bones, body, limb, j, line)
            added = _detach(line, wish.carried) if mode in (AIMED, PRESSING) else 0.0
            add_cost(program, line, wish.tips[limb, j] - added, weight)
    _avoid_wall(wish, room)
    _avoid_self(wish, room)


@jitable
def _avoid_wall(wish: Wish, room: Room) -> None:
    bones, body, solids = wish.bones, wish.body, wish.solids
    for i in range(search(solids, body.shape_ends, LOOKOUT)):
        end = solids.points[i]
        shape = end >> 1
        moved = bones.shape_links[shape]
        mode = wish.modes[bones.limbs[moved]] if moved else ANCHORED
        if mode not in (HANGING, PRESSING):
            line = scratch(WIDEST)
            add_force(bones, body, moved, row(body.shape_ends, end), row(solids.normals, i), line)
            gap = solids.distances[i] - bones.shape_radii[shape] - room.margins[shape]
            drift = _detach(line, wish.carried) if mode == AIMED else 0.0
            _keep_gap(wish.program, room, line, gap, drift)


@jitable
def _avoid_self(wish: Wish, room: Room) -> None:
    bones, body = wish.bones, wish.body
    for pair in range(len(bones.shape_pairs)):
        first, second = bones.shape_pairs[pair, 0], bones.shape_pairs[pair, 1]
        one, other = bones.shape_links[first], bones.shape_links[second]
        if wish.modes[bones.limbs[other]] == HANGING:
            continue
        if one and wish.modes[bones.limbs[one]] == HANGING:
            continue
        gap, here, there = gap_of_pair(bones, body, pair)
        if gap < SELF_LOOKOUT:
            line = scratch(WIDEST)
            gap_jacobian(bones, body, pair, here, there, line)
            _keep_gap(wish.program, room, line, gap - room.self_margin, 0.0)


@jitable
def _keep_gap(program: Program, room: Room, line: Array, gap: float, drift: float) -> None:
    """``line @ x + drift`` is by how much the gap opens."""
    closing = -room.approach * gap
    if program.count < len(program.rows):
        bound(program, line, -1, min(closing - drift, 0.0), UNBOUNDED)
    if closing > 0:
        add_cost(program, line, closing, room.escape)
