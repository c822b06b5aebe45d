"""The target pose: a weightless copy of the body on the same holds. Its keyjoints are the targets.

It has the real body's joints and shapes. Whatever the player asks, inverse kinematics moves it only
as a body can move, so the targets are always within the limbs' reach and clear of the wall.
"""

import math
from typing import NamedTuple

import numpy as np

from climber.base.algebra import (
    UP,
    ZERO,
    add_scaled,
    clip,
    cross,
    distance,
    dot,
    norm,
    put_row,
    rotation_error,
    row,
    sub,
    unit,
)
from climber.base.compiled import Struct, bools, entry_point, floats, ints, jitable, pointer
from climber.base.terms import Array, Flags, Indices
from climber.body.anchors import Anchors
from climber.body.dynamics import BodyState, forward_kinematics
from climber.body.model import TRUNK, BodyModel
from climber.control.rest_poses import RestPoses, rest_poses
from climber.control.whole_body.ik import AIMED, ANCHORED, HANGING, IkLimits, IkTargets
from climber.control.whole_body.ik_limits import target_ik_limits
from climber.wall.queries.solids import Solids

SETTLING_TICKS = 20  # for which the limbs go on finding their shape after a change
MANTLING = 0.2  # m from the hands up to the shoulders
SLAB_UPRIGHTNESS = 0.4  # on a slab the trunk stands this much nearer to upright than the face
FACING_WEIGHTS = (2.0, 2.0, 1.0, 1.0)  # each limb's say in which way the wall faces


class TargetState(NamedTuple):
    """All that changes in a target pose, as copies."""

    own: bytes
    body: bytes
    posture: bytes


def turn_between(present: Array, wanted: Array) -> Array:
    """The rotation vector from one rotation matrix to another, for small turns."""
    return np.array(rotation_error(present, wanted))


class Posture(Struct):
    """What the trunk keeps to while it leans or turns, and how much it minds leaving each part."""

    place: Array = floats(3)  # of the root
    given: Array = floats(3)  # by which that has moved toward a body that could not follow
    twist: float = floats()  # radians
    # A long reach adds these, in full once its aim is well out of reach from the first shoulders.
    shift: Array = floats(3)
    turn: float = floats()
    shoulders: Array = floats(2, 3)  # relative to ``place``
    elbows: Array = floats(2)  # the most that each holding arm would bend
    weights: Array = floats(5)  # as for ``set_trunk_task``
    elbow_weight: float = floats()
    pulling: Flags = bools(4)  # the aimed limbs that have needed the trunk's help
    ticks: int = ints()  # for which it goes on when none does
    age: int = ints()  # the ticks for which it has done so
    is_stale: bool = bools()  # since the pose was changed from outside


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
    speeds: Array = floats(4)  # m/s at which each real limb is going to its aim
    snatching: Flags = bools(4)  # whether it goes as fast as it can
    flagging: Flags = bools(4)  # whether it is only aimed for balance
    settling: int = ints()
    twist: float = floats()  # radians from square that the player asks of the hips
    twist_is_set: bool = bools()  # or else it is left to the body
    posture: Posture = pointer(Posture)
    steered: bool = bools()  # by a move that has its own course for the trunk

    # For the movement in hand.
    limits: IkLimits = pointer(IkLimits)
    ik: IkTargets = pointer(IkTargets)
    leaning: Flags = bools(4)  # the limbs that pull the trunk after them
    lagging: Flags = bools(4)  # those that have arrived here, but not in the real body
    bending: Flags = bools("hinges")  # the hinges whose task and weight are given
    shortfalls_before: Array = floats(4)
    shift_goal: Array = floats(3)
    shift_rotation: Array = floats(3, 3)

    def __init__(self, model: BodyModel, solids: Solids) -> None:
        self.solids = self.ik.solids = solids
        self.model = self.ik.model = model
        self.ik.body = self.body
        self.rest = rest_poses(model)
        self.limits = target_ik_limits(model)
        self.face = self.square = np.eye(3)
        self.modes[:] = HANGING
        self.tried[:] = np.inf

    def save(self) -> TargetState:
        return TargetState(
            self.copy_numbers(), self.body.copy_numbers(), self.posture.copy_numbers()
        )

    def restore(self, state: TargetState) -> None:
        self.set_numbers(state.own)
        self.body.set_numbers(state.body)
        self.posture.set_numbers(state.posture)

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
        self.posture.pulling[:] = False
        self.posture.ticks = 0
        self.posture.is_stale = True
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
            self.detours[limb] = self.stuck[limb] = self.speeds[limb] = 0
            self.refit()

    def face_holds(self, anchors: Anchors) -> None:
        """Turn the axes of a shift to the panels that the limbs are on, the hands' above all."""
        turn_to_holds(self, anchors)


@jitable
def is_reaching(target: TargetPose) -> bool:
    """Whether any limb is aimed, other than for balance."""
    reaching = False
    for limb in range(4):
        reaching |= target.modes[limb] == AIMED and not target.flagging[limb]
    return reaching


@jitable
def twist_of(body: BodyState, face: Array) -> float:
    """The hips' radians from square to a face. Positive has the right hip nearer to it."""
    across = sub(row(body.keyjoints, 3), row(body.keyjoints, 2))
    return math.atan2(-dot(across, row(face, 2)), dot(across, row(face, 0)))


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


@entry_point
def _refit(target: TargetPose) -> None:
    pose = target.body.pose
    ranges = target.limits.ranges
    for hinge in range(target.sizes.hinges):
        pose[7 + hinge] = clip(pose[7 + hinge], ranges[hinge, 0], ranges[hinge, 1])
    forward_kinematics(target.model, target.body)
    target.settling = SETTLING_TICKS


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
