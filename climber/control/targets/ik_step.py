"""Moves the target pose by one step of inverse kinematics, and sets the tasks for that."""

import math

from climber.base.algebra import (
    ZERO,
    add_scaled,
    clamp_length,
    clip,
    column,
    copy_scaled,
    cross,
    dot,
    from_axes,
    norm,
    put_row,
    put_slice3,
    ramp,
    row,
    sub,
    times,
    unit,
)
from climber.base.compiled import entry_point, jitable, scratch
from climber.base.terms import TICK, Array, Vector
from climber.body.dynamics import advance
from climber.body.model import own_hinges
from climber.control.targets.target_pose import TargetPose, is_hanging
from climber.control.whole_body.ik import AIMED, ANCHORED, HANGING, LEANING, query_rocks, solve_ik
from climber.control.whole_body.trunk_motion import keyjoint_motion

AIM_STEP = 0.2  # m a tick, well ahead of the real limb
LEAN_STEP = 2.6 * TICK  # m a tick
# Radians a step at a holding arm's shoulder. More would take a nearly straight arm off its hold.
MOST_SWIVEL = 0.15
REST_RATE = 0.2  # the share of a limb's way to its usual shape that one tick takes
REST_WEIGHT = 2e-4
FIRM = (100.0, 100.0, 100.0, 100.0, 100.0)  # the weights of a trunk that is kept still
TRUNK_HINGE_WEIGHT = 30.0  # of keeping the trunk's shape
GIRDLE_WEIGHT = 1.0
STRAIGHTENING = 5.0  # times the weights of the trunk's rest angles, in a move with its own course
LEANING_TIP_WEIGHT = 6.5  # against 1 for a tip that does not pull the trunk
RAISED_ARM = (1.5, 3.0)  # radians of an arm's elevation over which its girdle rises
GIRDLE_PLAY = 0.25  # radians either side of that, within which a girdle stays as it is
RAISED_ELBOW = (
    -0.12,
    -0.04,
)  # m up the face from the line of its arm, over which it costs
PULLING_HAND = (-0.2, -0.05)  # m up the face from the shoulder. A lower one presses.
ELBOW_DROP = 8.0  # that cost for each metre, against those of the usual shape
HEEL_UP = 0.1  # radians from level, of a foot that stands
STANDING_ANKLE = (-0.3, 0.22)  # radians, the most that its ankle turns for that


def move_pose(target: TargetPose, most: float = math.inf) -> None:
    """Take one step toward the trunk task that is set. No target moves over ``most`` metres."""
    _move(target, False, most)


def move_limbs(target: TargetPose) -> None:
    """Take one step of the limbs toward their goals, with the trunk kept still."""
    _move(target, True, math.inf)


def move_root(target: TargetPose, trunk: Array, weights: Array) -> None:
    """Take one step toward a movement of the root, and straighten the spine a little."""
    target.ik.trunk = trunk
    target.ik.trunk_weights = weights
    _straighten(target)
    move_pose(target)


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


def _move(target: TargetPose, still: bool, most: float) -> None:
    query_rocks(target.ik)
    _set_tasks(target, still)
    solve_ik(target.ik, target.limits)
    _take_step(target, most)


@entry_point
def _set_tasks(target: TargetPose, still: bool) -> None:
    if still:
        set_trunk_task(target, ZERO, ZERO, FIRM)
    _set_limb_tasks(target)


@entry_point
def _take_step(target: TargetPose, most: float) -> None:
    step = target.ik.qp.solution
    furthest = 0.0
    for k in range(4 if most < math.inf else 0):
        furthest = max(furthest, norm(keyjoint_motion(target.model, target.body, k, step)))
    share = min(1.0, most / max(furthest, 1e-9))
    for hand in range(2):
        for hinge in range(target.model.first_hinges[hand], target.model.bend_hinges[hand]):
            if target.modes[hand] == ANCHORED and share * abs(step[6 + hinge]) > MOST_SWIVEL:
                share = MOST_SWIVEL / abs(step[6 + hinge])
    taken = scratch(target.sizes.width)
    copy_scaled(taken, step, share)
    advance(target.model, target.body, taken)
    target.leaning[:] = target.bending[:] = False


@entry_point
def _straighten(target: TargetPose) -> None:
    bend_trunk_toward_rest(target, REST_RATE, STRAIGHTENING)


@jitable
def bend_trunk_toward_rest(target: TargetPose, rate: float, stiffness: float) -> None:
    """Ask each hinge of the trunk for a share of its way to rest, at a multiple of its weight."""
    for hinge in target.model.trunk_hinges:
        target.bending[hinge] = True
        target.ik.hinges[hinge] = rate * (_rest_angle(target, hinge) - target.body.pose[7 + hinge])
        target.ik.hinge_weights[hinge] = stiffness * target.rest.weights[hinge]


@jitable
def _rest_angle(target: TargetPose, hinge: int) -> float:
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
def _elbow_lowering(target: TargetPose, hand: int, hinge: int) -> float:
    """The radians off a shoulder hinge's usual angle that bring a raised elbow down."""
    body = target.body
    up = row(target.face, 1)
    bend = target.model.bend_hinges[hand]
    if hinge >= bend:
        return 0.0
    shoulder = row(body.keyjoints, hand)
    upper_arm = sub(row(body.origins, bend + 1), shoulder)
    arm = sub(row(body.tips, hand), shoulder)
    line = unit(arm)
    raised = ramp(dot(add_scaled(upper_arm, line, -dot(upper_arm, line)), up), RAISED_ELBOW)
    raised *= ramp(dot(arm, up), PULLING_HAND)
    rise = dot(cross(row(body.axes, hinge + 1), upper_arm), up)
    return float(-ELBOW_DROP * raised * rise / target.rest.weights[hinge])


@jitable
def _usual_angle(target: TargetPose, limb: int, hinge: int) -> float:
    """The angle that a limb's hinge tends to. A holding elbow and a standing heel keep low."""
    if limb < 2 and target.modes[limb] == ANCHORED and not (target.steered or is_hanging(target)):
        return float(target.rest.climbing[hinge] + _elbow_lowering(target, limb, hinge))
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
            away = _rest_angle(target, hinge) - body.pose[7 + hinge]
            play = GIRDLE_PLAY
            for hand in range(2):
                catching = target.modes[hand] == AIMED and target.snatching[hand]
                play = 0.0 if catching and target.model.serves[hand, hinge] else play
            past = away - clip(away, -play, play)
            is_girdle = target.rest.rhythm[hinge] > 0
            ik.hinges[hinge] = past * is_girdle
            ik.hinge_weights[hinge] = GIRDLE_WEIGHT if is_girdle else TRUNK_HINGE_WEIGHT
