"""Sets the real body's IK tasks: the keyjoints follow the law, and the limbs the target pose."""

import math

from climber.base.algebra import (
    add,
    add_scaled,
    clamp_length,
    cross,
    distance,
    dot,
    norm,
    put_row,
    ramp,
    row,
    slice3,
    sub,
    times,
    unit,
)
from climber.base.compiled import jitable
from climber.base.terms import TICK, Vector
from climber.body.model import own_hinges
from climber.control.drive.law_inputs import budget_adequacy, trunk_funding
from climber.control.drive.workspace import Workspace
from climber.control.targets.target_pose import TargetPose, is_hanging
from climber.control.whole_body.ik import AIMED, ANCHORED, PRESSING
from climber.energy.joule import FALLING
from climber.wall.queries.solids import Solids, height_under_top, nearest_on_line

LEAST_WEIGHT = 0.02  # in the trunk's movement, of a keyjoint with no budget
FURTHEST = 0.995  # of its reach, that a limb is sent
KEEPING_UP = (0.0, 0.03)  # m past that
AIM_RATE = 24.0  # 1/s: a free tip's speed for each metre from its aim, when near
# m/s² at which a hand and a foot speed up and slow down. They give a reach a person's time.
ACCELERATIONS = (15.0, 15.0, 20.0, 20.0)
BRAKINGS = (9.0, 9.0, 14.0, 14.0)
SNATCH_ACCELERATION = 350.0  # and a limb that catches, as fast as its muscles allow
SNATCH_BRAKING = 64.0
LONG_WAY = 0.35  # m, past which a hand's grow with its way, so that it takes hardly longer
HURRYING = 2.0  # times those at the least, on a ledge or with no foot on
SWING_LEVER = 0.2  # m for each radian, to count a change of shape as a distance
ARC = 0.25  # a travelling tip keeps this share of its remaining way clear of the face
MOST_ARC = 0.08  # m
PASSING = 0.03  # m from a volume, within which it is in a tip's way
OVER_VOLUME = 0.08  # m out from its top, where the tip then passes
AT_AIM = 0.95  # of a tip's way, past which a volume is what it aims for
FOLDED = 2.3  # radians of the elbow of an arm that passes its shoulder
FOLDING_RATES = (8.0, 20.0)  # 1/s, and in a snatch
PAST_SHOULDER = (0.0, 0.3)  # m up the face from it
TIP_WEIGHT = 1e-3  # small beside the trunk's, so that a blocked limb does not drag it
CATCH_WEIGHT = 10.0  # times that, more, for a catch
SWING_WEIGHT = 0.1  # of an aimed limb's shape against its tip, at a radian from the target's
SHAPE_RATE = 10.0  # 1/s at which an anchored limb takes the target's shape
SHAPE_FADES = 0.5  # m
SHAPE_WEIGHT = 3e-6  # of an aimed limb's shape, once it is near
KNEE_AWRY = (0.08, 0.3)  # m along the wall from where the target's knee is
KNEE_WEIGHT = 0.03  # of a hip's hinges, then
TRUNK_HINGE_WEIGHT = 0.01  # settles only what the four keyjoints leave open
ANCHORED_SHAPE_WEIGHT = 3e-4  # less lets a nearly straight arm spin round to gain a millimetre


@jitable
def _pace(target: TargetPose, limb: int, gap: float) -> float:
    """Update a limb's speed toward its aim, and return the share of the gap that a tick closes.

    The speed rises smoothly, and falls so as to stop at the gap's end.
    """
    snatching = target.snatching[limb]
    precarious = target.steered or is_hanging(target)
    haste = max(HURRYING if precarious else 1.0, gap / LONG_WAY) if limb < 2 else 1.0
    acceleration = SNATCH_ACCELERATION if snatching else haste * ACCELERATIONS[limb]
    braking = SNATCH_BRAKING if snatching else haste * BRAKINGS[limb]
    fastest = min(AIM_RATE * gap, math.sqrt(2 * braking * gap))
    speed = min(target.speeds[limb], fastest)
    gain = acceleration * TICK * (1 - (speed / fastest) ** 2)
    target.speeds[limb] = speed = min(speed + gain, fastest)
    return speed * TICK / gap


@jitable
def set_whole_body_tasks(workspace: Workspace) -> None:
    """Fill in ``workspace.ik``. Every movement is relative to the frame of the holds."""
    body = workspace.body
    target = workspace.target
    ik = workspace.ik
    # The target's shapes mean nothing to a body that has sagged far from it.
    nearness = max(
        0.0, 1 - distance(slice3(body.pose, 0), slice3(target.body.pose, 0)) / SHAPE_FADES
    )
    for hinge in range(workspace.sizes.hinges):
        turn = target.body.pose[7 + hinge] - body.pose[7 + hinge]
        ik.hinges[hinge] = SHAPE_RATE * TICK * nearness * turn
        ik.hinge_weights[hinge] = ANCHORED_SHAPE_WEIGHT
    for hinge in workspace.model.trunk_hinges:
        toward = SHAPE_RATE * TICK * (target.body.pose[7 + hinge] - body.pose[7 + hinge])
        ik.carried_hinges[hinge] = coasting = body.velocity[6 + hinge] * TICK
        # A hinge with no joules goes its own way, or the other muscles would fight to move it.
        ik.hinges[hinge] = coasting + trunk_funding(workspace, hinge) * (toward - coasting)
        ik.hinge_weights[hinge] = TRUNK_HINGE_WEIGHT
    _set_keyjoint_tasks(workspace)
    for limb in range(4):
        put_row(ik.tips, limb, times(row(workspace.moving_frame.anchors, limb), TICK))
        ik.modes[limb] = target.modes[limb]
        ik.tip_weights[limb] = TIP_WEIGHT
        if limb >= 2 and target.modes[limb] == ANCHORED:
            _follow_knee(workspace, limb, nearness)
        elif target.modes[limb] == AIMED:
            _set_aim_task(workspace, limb)
            # Flat against the wall, a leg makes its own room.
            if limb >= 2 and is_hanging(target):
                ik.modes[limb] = PRESSING


@jitable
def _set_keyjoint_tasks(workspace: Workspace) -> None:
    """Ask each keyjoint for the movement that the law gave it."""
    account = workspace.account
    ik = workspace.ik
    heaviest = max(account.masses[0], account.masses[1], account.masses[2], account.masses[3])
    for k in range(4):
        velocity = add(add(row(account.velocities, k), FALLING), row(account.changes, k))
        put_row(ik.keyjoints, k, times(velocity, TICK))
        # A keyjoint too weak to hold its share is carried by the rest, and does not drag them down.
        weight = budget_adequacy(account, k) * account.masses[k] / heaviest
        ik.keyjoint_weights[k] = max(weight, LEAST_WEIGHT)
    for i in range(6):
        ik.carried[i] = (workspace.body.velocity[i] - workspace.moving_frame.trunk[i]) * TICK


@jitable
def _follow_knee(workspace: Workspace, foot: int, nearness: float) -> None:
    """Have the hips give way to a knee that must swing past the wall to get to the target's."""
    target = workspace.target
    line = unit(sub(row(workspace.body.tips, foot), row(workspace.body.keyjoints, foot)))
    knee = workspace.model.bend_hinges[foot] + 1
    own = sub(row(workspace.body.origins, knee), row(workspace.body.keyjoints, foot))
    wanted = sub(row(target.body.origins, knee), row(target.body.keyjoints, foot))
    awry = ramp(abs(dot(sub(wanted, own), unit(cross(line, row(target.face, 2))))), KNEE_AWRY)
    first = workspace.model.first_hinges[foot]
    for hinge in range(first, first + 3):
        workspace.ik.hinge_weights[hinge] += KNEE_WEIGHT * awry * nearness


@jitable
def _set_aim_task(workspace: Workspace, limb: int) -> None:
    """Send an aimed limb's tip along an arc to its aim, and its hinges toward the target's."""
    body = workspace.body
    target = workspace.target
    ik = workspace.ik
    catching = limb < 2 and target.snatching[limb]  # the target's arm is slow to straighten
    aim = row(target.goals if catching else target.body.tips, limb)
    tip = row(body.tips, limb)
    keyjoint = row(body.keyjoints, limb)
    arched = add_scaled(aim, row(target.face, 2), min(MOST_ARC, ARC * distance(aim, tip)))
    arched, is_diverted = _over_volumes(ik.solids, tip, arched, row(target.face, 2))
    ray = clamp_length(sub(arched, keyjoint), FURTHEST * workspace.model.reach[limb])
    way = sub(add(keyjoint, ray), tip)
    detouring = target.detours[limb] > 0
    widest = 0.0
    if detouring:
        ik.tip_weights[limb] = 0.0
    for hinge in own_hinges(workspace.model, limb):
        shape = target.rest.drawn_in[hinge] if detouring else target.body.pose[7 + hinge]
        ik.hinges[hinge] = shape - body.pose[7 + hinge]
        widest = max(widest, abs(ik.hinges[hinge]))
    share = _pace(target, limb, max(norm(way), SWING_LEVER * widest, 1e-6))
    # An aim that is still out of reach comes nearer as the keyjoint moves, and the tip keeps up.
    carried = ramp(distance(arched, keyjoint) - norm(ray), KEEPING_UP) * TICK
    step = add_scaled(times(way, share), row(workspace.account.velocities, limb), carried)
    put_row(ik.tips, limb, step)
    # Far from its shape a limb swings by its joints. Near it, it goes straight for the aim.
    swing = 0.0 if is_diverted and not detouring else min(widest, 1.5) ** 3
    for hinge in own_hinges(workspace.model, limb):
        ik.hinges[hinge] *= share
        ik.hinge_weights[hinge] = SHAPE_WEIGHT + TIP_WEIGHT * SWING_WEIGHT * swing
    if limb < 2 and not detouring:
        _fold_rising_arm(workspace, limb)


@jitable
def _over_volumes(solids: Solids, tip: Vector, aim: Vector, out: Vector) -> tuple[Vector, bool]:
    """Where a tip heads for, and whether that is over a volume that is between it and its aim."""
    for volume in range(solids.first_volume, len(solids.boxes)):
        share, gap, _ = nearest_on_line(solids, volume, tip, aim, PASSING)
        if gap < PASSING and share < AT_AIM:
            point = add_scaled(tip, sub(aim, tip), share)
            rise = height_under_top(solids, volume, point) + OVER_VOLUME
            return add_scaled(point, out, rise), True
    return aim, False


@jitable
def _fold_rising_arm(workspace: Workspace, hand: int) -> None:
    """Bend an arm on its way up past the shoulder, or the wall would send it round to the side."""
    body = workspace.body
    target = workspace.target
    up = row(target.face, 1)
    shoulder = row(body.keyjoints, hand)
    rising = ramp(dot(sub(row(target.body.tips, hand), shoulder), up), PAST_SHOULDER)
    low = 1 - ramp(dot(sub(row(body.tips, hand), shoulder), up), PAST_SHOULDER)
    elbow = workspace.model.bend_hinges[hand]
    rate = FOLDING_RATES[int(target.snatching[hand])]
    folding = rate * TICK * (FOLDED - body.pose[7 + elbow])
    workspace.ik.hinges[elbow] += rising * low * (folding - workspace.ik.hinges[elbow])
    if target.snatching[hand]:  # once past, it goes straight for its hold
        workspace.ik.tip_weights[hand] *= 1 + CATCH_WEIGHT * (1 - low)
