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
    add,
    add_scaled,
    clamp_length,
    clip,
    column,
    copy_scaled,
    cross,
    distance,
    dot,
    from_axes,
    norm,
    put_row,
    put_slice3,
    ramp,
    rotation_error,
    row,
    slice3,
    sub,
    times,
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
    AIMED,
    ANCHORED,
    HANGING,
    LEANING,
    IkLimits,
    IkTargets,
    query_rocks,
    solve_ik,
)
from climber.control.whole_body.ik_limits import target_ik_limits
from climber.control.whole_body.trunk_motion import keyjoint_motion
from climber.wall.queries.solids import Solids

SHIFT_STEP = 0.04  # m: a shift is taken in steps no longer than this
MOST_SHIFT_STEPS = 60
AIM_STEP = 0.2  # m a tick, well ahead of the real limb
LEAN_STEP = 2.6 * TICK  # m a tick
REST_RATE = 0.2  # the share of a limb's way to its usual shape that one tick takes
REST_WEIGHT = 2e-4
SETTLING_TICKS = 20  # for which the limbs go on finding their shape after a change
MANTLING = 0.2  # m from the hands up to the shoulders
SLAB_UPRIGHTNESS = 0.4  # on a slab the trunk stands this much nearer to upright than the face
# How much a shift minds missing to the right, up and out, and tilting and twisting the trunk.
SHIFT_WEIGHTS = (1.0, 1.0, 3.0, 30.0, 30.0)
FIRM = (100.0, 100.0, 100.0, 100.0, 100.0)  # and a trunk that is kept still
TRUNK_HINGE_WEIGHT = 30.0  # of keeping the trunk's shape
GIRDLE_WEIGHT = 1.0
STRAIGHTENING = 5.0  # times the weights of the trunk's rest angles, in a move with its own course
LEANING_TIP_WEIGHT = 6.5  # against 1 for a tip that does not pull the trunk
RAISED_ARM = (1.5, 3.0)  # radians of an arm's elevation over which its girdle rises
GIRDLE_PLAY = 0.25  # radians either side of that, within which a girdle stays as it is
HEEL_UP = 0.1  # radians from level, of a foot that stands
STANDING_ANKLE = (-0.3, 0.22)  # radians, the most that its ankle turns for that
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

    def shift(self, by: Array) -> None:
        """Move the targets as one, as far as the limbs allow. ``by`` is in the face's axes."""
        start = self.body.pose[:3].copy()
        _begin_shift(self, *by.tolist())
        for _ in range(MOST_SHIFT_STEPS):
            _set_shift_task(self)
            self.move()
            if _shift_is_over(self):
                break
        self.settling = SETTLING_TICKS
        # A lean or a turn that is under way goes on from here.
        self.posture.place[:] += self.body.pose[:3] - start
        self.posture.elbows = self.body.pose[7 + self.model.bend_hinges[:2]]

    def move_limbs(self) -> None:
        """One movement of the limbs toward their goals, with the trunk kept still."""
        self.move(still=True)

    def step(self, trunk: Array, weights: Array) -> None:
        """Take one IK step toward a movement of the root, and straighten the spine a little."""
        self.ik.trunk = trunk
        self.ik.trunk_weights = weights
        _straighten(self)
        self.move()

    def move(self, still: bool = False, most: float = math.inf) -> None:
        """Take one IK step toward the trunk task that is set, or with the trunk ``still``.

        The whole step is shortened so that no target moves more than ``most`` metres.
        """
        query_rocks(self.ik)
        _move(self, still, most)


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
def rest_angle(target: TargetPose, hinge: int) -> float:
    """The angle that a hinge of the trunk tends to. A shoulder girdle rises with its arm."""
    model = target.model
    angle = target.rest.climbing[hinge]
    for hand in range(2):
        if target.rest.rhythm[hinge] and model.serves[hand, hinge]:
            elbow = row(target.body.origins, model.bend_hinges[hand] + 1)
            arm = unit(sub(elbow, row(target.body.keyjoints, hand)))
            up = dot(arm, column(target.body.rotations, model.parents[hinge + 1], 2))
            angle += target.rest.rhythm[hinge] * ramp(math.acos(clip(-up, -1.0, 1.0)), RAISED_ARM)
    return float(angle)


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
    target: TargetPose,
    move: Vector,
    turn: Vector,
    weights: tuple[float, float, float, float, float],
) -> None:
    """Ask the IK for a movement of the root. The weights are for right, up, out, tilt and twist."""
    face = target.face
    matrix = target.ik.trunk_weights
    spine = column(target.body.rotations, 0, 2)
    put_slice3(target.ik.trunk, 0, move)
    put_slice3(target.ik.trunk, 3, turn)
    for i in range(3):
        matrix[i, :] = matrix[3 + i, :] = 0.0
        parts = face[0, i] * weights[0], face[1, i] * weights[1], face[2, i] * weights[2]
        put_row(matrix, i, from_axes(face, parts))
        put_slice3(matrix[3 + i], 3, times(spine, spine[i] * (weights[4] - weights[3])))
        matrix[3 + i, 3 + i] += weights[3]


@entry_point
def _move(target: TargetPose, still: bool, most: float) -> None:
    if still:
        set_trunk_task(target, ZERO, ZERO, FIRM)
    _set_limb_tasks(target)
    solve_ik(target.ik, target.limits)
    step = target.ik.qp.solution
    furthest = 0.0
    for k in range(4 if most < math.inf else 0):
        furthest = max(furthest, norm(keyjoint_motion(target.model, target.body, k, step)))
    if furthest > most:
        copy_scaled(step, step, most / furthest)
    advance(target.model, target.body, step)
    target.leaning[:] = target.bending[:] = False


@entry_point
def _straighten(target: TargetPose) -> None:
    bend_trunk_toward_rest(target, REST_RATE, STRAIGHTENING)


@jitable
def bend_trunk_toward_rest(target: TargetPose, rate: float, stiffness: float) -> None:
    """Ask each hinge of the trunk for a share of its way to rest, at a multiple of its weight."""
    for hinge in target.model.trunk_hinges:
        target.bending[hinge] = True
        target.ik.hinges[hinge] = rate * (rest_angle(target, hinge) - target.body.pose[7 + hinge])
        target.ik.hinge_weights[hinge] = stiffness * target.rest.weights[hinge]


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
def _usual_angle(target: TargetPose, limb: int, hinge: int) -> float:
    """The angle that a limb's hinge tends to. A standing foot's ankle keeps the heel low."""
    stands = limb >= 2 and target.modes[limb] == ANCHORED and not target.hooked[limb]
    if not (stands and target.rest.ankles[hinge]):
        return float(target.rest.climbing[hinge])
    heel_up = -math.asin(clip(target.body.rotations[hinge + 1, 2, 1], -1.0, 1.0))
    return clip(target.body.pose[7 + hinge] + heel_up - HEEL_UP, *STANDING_ANKLE)


@jitable
def _set_limb_tasks(target: TargetPose) -> None:
    ik = target.ik
    body = target.body
    trunk_pull = 0.0
    for i in range(6):
        trunk_pull = max(trunk_pull, abs(ik.trunk[i]))
    for limb in range(4):
        ik.modes[limb] = mode = LEANING if target.leaning[limb] else target.modes[limb]
        ik.tip_weights[limb] = LEANING_TIP_WEIGHT if mode == LEANING else 1.0
        way = sub(row(target.goals, limb), row(body.tips, limb))
        put_row(ik.tips, limb, clamp_length(way, LEAN_STEP if mode == LEANING else AIM_STEP))
        # Damping in step with the pull keeps a limb from trembling at full stretch.
        pull = ik.tip_weights[limb] * norm(row(ik.tips, limb))
        damping = 0.4 * pull + 0.03 * trunk_pull + 2e-5
        for hinge in own_hinges(target.model, limb):
            to_rest = REST_WEIGHT * target.rest.weights[hinge]
            if not target.bending[hinge]:
                ik.hinge_weights[hinge] = to_rest + damping
                away = _usual_angle(target, limb, hinge) - body.pose[7 + hinge]
                ik.hinges[hinge] = (
                    REST_RATE * away * (mode != HANGING) * to_rest / (to_rest + damping)
                )
    for hinge in target.model.trunk_hinges:
        if not target.bending[hinge]:
            away = rest_angle(target, hinge) - body.pose[7 + hinge]
            play = GIRDLE_PLAY
            for hand in range(2):
                catching = target.modes[hand] == AIMED and target.snatching[hand]
                play = 0.0 if catching and target.model.serves[hand, hinge] else play
            past = away - clip(away, -play, play)
            is_girdle = target.rest.rhythm[hinge] > 0
            ik.hinges[hinge] = past * is_girdle
            ik.hinge_weights[hinge] = GIRDLE_WEIGHT if is_girdle else TRUNK_HINGE_WEIGHT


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
