"""The target pose: a weightless copy of the body on the same holds. Its keyjoints are the targets.

It has the real body's joints and shapes. Whatever the player asks, inverse kinematics moves it only
as a body can move, so the targets are always within the limbs' reach and clear of the wall.
"""

from typing import NamedTuple

import numpy as np

from climber.base.algebra import (
    UP,
    ZERO,
    add,
    add_scaled,
    clamp_length,
    clip,
    copy_scaled,
    cross,
    distance,
    dot,
    from_axes,
    norm,
    put_row,
    put_slice3,
    rotation_error,
    row,
    slice3,
    sub,
    unit,
)
from climber.base.compiled import Struct, bools, entry_point, floats, ints, jitable, pointer
from climber.base.terms import TICK, Array, Flags, Indices, Vector
from climber.body.anchors import Anchors
from climber.body.dynamics import BodyState, advance, forward_kinematics
from climber.body.model import TRUNK, BodyModel, own_hinges
from climber.control.rest_poses import (
    RestPoses,
    rest_poses,
)
from climber.control.whole_body.ik import (
    ANCHORED,
    HANGING,
    LEANING,
    IkLimits,
    IkTargets,
    query_rocks,
    solve_ik,
)
from climber.control.whole_body.ik_limits import target_ik_limits
from climber.wall.queries.solids import Solids

SHIFT_STEP = 0.04  # m: a shift is taken in steps no longer than this
MOST_SHIFT_STEPS = 60
AIM_STEP = 0.2  # m a tick, well ahead of the real limb
LEAN_STEP = 1.4 * TICK  # m a tick
REST_RATE = 0.2  # the share of a limb's way to its usual shape that one tick takes
REST_WEIGHT = 2e-4
SETTLING_TICKS = 20  # for which the limbs go on finding their shape after a change
MANTLING = 0.2  # m from the hands up to the shoulders
SLAB_UPRIGHTNESS = 0.4  # on a slab the trunk stands this much nearer to upright than the face
# How much a shift minds missing to the right, up and out, and turning the trunk.
SHIFT_WEIGHTS = (1.0, 1.0, 3.0, 30.0)
FIRM = (100.0, 100.0, 100.0, 100.0)  # and a trunk that is kept still
TRUNK_HINGE_WEIGHT = 2.0  # of drawing a hinge of the trunk back to its rest
BEND_WEIGHT = 100.0
FACING_WEIGHTS = (2.0, 2.0, 1.0, 1.0)  # each limb's say in which way the wall faces


class TargetState(NamedTuple):
    """All that changes in a target pose, as copies."""

    own: bytes
    body: bytes


def turn_between(present: Array, wanted: Array) -> Array:
    """The rotation vector from one rotation matrix to another, for small turns."""
    return np.array(rotation_error(present, wanted))


class TargetPose(Struct):
    model: BodyModel = pointer(BodyModel)
    rest: RestPoses = pointer(RestPoses)
    body: BodyState = pointer(BodyState)
    face: Array = floats(3, 3)  # rows: right, up and out
    square: Array = floats(3, 3)  # the trunk's rotation when it is square to the face
    modes: Indices = ints(4)
    goals: Array = floats(4, 3)  # where each tip is anchored or aimed
    hooked: Flags = bools(4)
    tried: Array = floats(4, 3)  # the aim for which each limb last tried a new shape
    detours: Indices = ints(4)  # ticks left for which each real limb backs off
    stuck: Indices = ints(4)  # ticks for which each has stood short of its aim
    settling: int = ints()
    steered: bool = bools()  # by a move that has its own course for the trunk

    # For the movement in hand.
    limits: IkLimits = pointer(IkLimits)
    ik: IkTargets = pointer(IkTargets)
    leaning: Flags = bools(4)  # the limbs that pull the trunk after them
    bending: Flags = bools("hinges")  # the hinges whose task is given
    shortfalls_before: Array = floats(4)
    shift_goal: Array = floats(3)
    shift_rotation: Array = floats(3, 3)

    def __init__(self, model: BodyModel, solids: Solids) -> None:
        self.solids = self.ik.solids = solids
        self.model = self.ik.model = model
        self.ik.body = self.body
        self.ik.tip_weights[:] = 1.0
        self.rest = rest_poses(model)
        self.limits = target_ik_limits(model)
        self.face = self.square = np.eye(3)
        self.modes[:] = HANGING
        self.tried[:] = np.inf

    def save(self) -> TargetState:
        return TargetState(self.copy_numbers(), self.body.copy_numbers())

    def restore(self, state: TargetState) -> None:
        self.set_numbers(state.own)
        self.body.set_numbers(state.body)

    @property
    def targets(self) -> Array:
        return self.body.keyjoints

    @property
    def hanging(self) -> bool:
        return is_hanging(self)

    def shortfalls(self) -> Array:
        """Metres from each tip to its goal."""
        return np.asarray(np.sqrt(((self.goals - self.body.tips) ** 2).sum(axis=1)))

    def adopt(self, pose: Array, limbs: Flags | None = None) -> None:
        """Copy the trunk's pose, and the angles of all limbs or of those that ``limbs`` marks."""
        self.body.pose[:7] = pose[:7]
        of_hinge = self.model.limbs[1:]
        adopted = limbs is None or limbs[of_hinge] | (of_hinge == TRUNK)
        np.copyto(self.body.pose[7:], pose[7:], where=adopted)
        self.refit()

    def refit(self) -> None:
        """Clip the hinges to the target's own ranges, after a change from outside."""
        _refit(self)

    def set_limb(self, limb: int, mode: int, goal: Array, pose: Array) -> None:
        """Set a limb's mode and goal. One that stops hanging takes its angles from ``pose``."""
        self.goals[limb] = goal
        if mode != self.modes[limb]:
            own = self.model.hinges_of(limb)
            if mode == HANGING:
                self.body.pose[7:][own] = self.rest.hanging[own]
            elif self.modes[limb] == HANGING:
                self.body.pose[7:][own] = pose[7:][own]
            self.modes[limb] = mode
            self.tried[limb] = np.inf
            self.detours[limb] = self.stuck[limb] = 0
            self.refit()

    def face_holds(self, anchors: Anchors) -> None:
        """Turn the axes of a shift to the panels that the limbs are on, the hands' above all."""
        turn_to_holds(self, anchors)

    def shift(self, by: Array) -> None:
        """Move the targets as one, as far as the limbs allow. ``by`` is in the face's axes."""
        _begin_shift(self, *by.tolist())
        for _ in range(MOST_SHIFT_STEPS):
            _set_shift_task(self)
            self.move()
            if _shift_is_over(self):
                break
        self.settling = SETTLING_TICKS

    def move_limbs(self) -> None:
        """One movement of the limbs toward their goals, with the trunk kept still."""
        self.move(still=True)

    def step(
        self,
        trunk: Array,
        weights: Array,
        leaning: Flags | None = None,
        bends: dict[int, float] | None = None,
    ) -> Array:
        """Take one IK step toward a movement of the trunk, and return what was made of it."""
        self.ik.trunk = trunk
        self.ik.trunk_weights = weights
        if leaning is not None:
            self.leaning = leaning
        for hinge, bend in (bends or {}).items():
            self.bending[hinge] = True
            self.ik.hinges[hinge] = bend
        self.move()
        return self.ik.qp.solution[: self.sizes.dofs].copy()

    def move(self, still: bool = False) -> None:
        """Take one IK step toward the trunk task that is set, or with the trunk ``still``."""
        query_rocks(self.ik)
        _move(self, still)


@jitable
def limbs_in(target: TargetPose, mode: int) -> int:
    """The number of limbs in a mode."""
    count = 0
    for limb in range(4):
        count += target.modes[limb] == mode
    return count


@jitable
def shortfall(target: TargetPose, limb: int) -> float:
    return distance(row(target.goals, limb), row(target.body.tips, limb))


@entry_point
def is_hanging(target: TargetPose) -> bool:
    """Whether the body is under its hands with no foot on. Above them it is mantling."""
    if target.steered or target.modes[2] == ANCHORED or target.modes[3] == ANCHORED:
        return False
    under = False
    for hand in range(2):
        if target.modes[hand] == ANCHORED:
            under |= target.body.keyjoints[hand, 2] - target.goals[hand, 2] < MANTLING
    return under


@jitable
def set_trunk_task(
    target: TargetPose, move: Vector, turn: Vector, weights: tuple[float, float, float, float]
) -> None:
    """Ask the IK for a movement of the trunk. The weights are for right, up, out and turning."""
    face = target.face
    matrix = target.ik.trunk_weights
    put_slice3(target.ik.trunk, 0, move)
    put_slice3(target.ik.trunk, 3, turn)
    for i in range(3):
        matrix[i, :] = matrix[3 + i, :] = 0.0
        parts = face[0, i] * weights[0], face[1, i] * weights[1], face[2, i] * weights[2]
        put_row(matrix, i, from_axes(face, parts))
        matrix[3 + i, 3 + i] = weights[3]


@entry_point
def _move(target: TargetPose, still: bool) -> None:
    if still:
        set_trunk_task(target, ZERO, ZERO, FIRM)
    _set_limb_tasks(target)
    solve_ik(target.ik, target.limits)
    advance(target.model, target.body, target.ik.qp.solution)
    target.leaning[:] = target.bending[:] = False


@entry_point
def _refit(target: TargetPose) -> None:
    pose = target.body.pose
    ranges = target.limits.ranges
    for hinge in range(target.sizes.hinges):
        pose[7 + hinge] = clip(pose[7 + hinge], ranges[hinge, 0], ranges[hinge, 1])
    forward_kinematics(target.model, target.body)
    target.settling = SETTLING_TICKS


@entry_point
def _begin_shift(target: TargetPose, right: float, up: float, out: float) -> None:
    goal = add(slice3(target.body.pose, 0), from_axes(target.face, (right, up, out)))
    put_slice3(target.shift_goal, 0, goal)
    for i in range(3):
        copy_scaled(target.shift_rotation[i], target.body.rotations[0, i], 1.0)


@entry_point
def _set_shift_task(target: TargetPose) -> None:
    step = clamp_length(sub(slice3(target.shift_goal, 0), slice3(target.body.pose, 0)), SHIFT_STEP)
    turn = rotation_error(target.body.rotations[0], target.shift_rotation)
    set_trunk_task(target, step, turn, SHIFT_WEIGHTS)


@entry_point
def _shift_is_over(target: TargetPose) -> bool:
    """Whether the shift has arrived or is blocked."""
    step = slice3(target.ik.trunk, 0)
    moved = slice3(target.ik.qp.solution, 0)
    left = distance(slice3(target.shift_goal, 0), slice3(target.body.pose, 0))
    return left < 1e-4 or dot(moved, step) < 0.05 * dot(step, step)


@jitable
def _set_limb_tasks(target: TargetPose) -> None:
    ik = target.ik
    body = target.body
    trunk_pull = 0.0
    for i in range(6):
        trunk_pull = max(trunk_pull, abs(ik.trunk[i]))
    for limb in range(4):
        ik.modes[limb] = mode = LEANING if target.leaning[limb] else target.modes[limb]
        way = sub(row(target.goals, limb), row(body.tips, limb))
        put_row(ik.tips, limb, clamp_length(way, LEAN_STEP if mode == LEANING else AIM_STEP))
        # Damping in step with the pull keeps a limb from trembling at full stretch.
        damping = 0.4 * norm(row(ik.tips, limb)) + 0.03 * trunk_pull + 2e-5
        for hinge in own_hinges(target.model, limb):
            to_rest = REST_WEIGHT * target.rest.weights[hinge]
            ik.hinge_weights[hinge] = BEND_WEIGHT if target.bending[hinge] else to_rest + damping
            if not target.bending[hinge]:
                away = target.rest.climbing[hinge] - body.pose[7 + hinge]
                ik.hinges[hinge] = (
                    REST_RATE * away * (mode != HANGING) * to_rest / (to_rest + damping)
                )
    for hinge in target.model.trunk_hinges:
        ik.hinges[hinge] = REST_RATE * (target.rest.climbing[hinge] - body.pose[7 + hinge])
        ik.hinge_weights[hinge] = TRUNK_HINGE_WEIGHT


@entry_point
def turn_to_holds(target: TargetPose, anchors: Anchors) -> None:
    """Set ``face`` and ``square`` from the surfaces that the limbs are on."""
    up = ZERO
    out = ZERO
    for limb in range(4):
        weight = FACING_WEIGHTS[limb] * anchors.on_wall[limb]
        up = add_scaled(up, row(anchors.faces[limb], 1), weight)
        out = add_scaled(out, row(anchors.faces[limb], 2), weight)
    if norm(cross(up, out)) <= 0.1:  # between two walls that face each other
        return
    right = unit(cross(up, out))
    out = unit(out)
    up = cross(out, right)
    spine = add_scaled(up, sub(UP, up), SLAB_UPRIGHTNESS * (out[2] > 0))
    spine = unit(add_scaled(spine, right, -dot(spine, right)))
    ahead = cross(spine, right)
    put_row(target.face, 0, right)
    put_row(target.face, 1, up)
    put_row(target.face, 2, out)
    for i in range(3):
        put_row(target.square, i, (right[i], ahead[i], spine[i]))
