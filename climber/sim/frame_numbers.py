"""Gathers the numbers of a frame."""

import math

from climber.base.algebra import add, mat_vec, norm, put_row, row, sub, to_axes
from climber.base.compiled import Struct, entry_point, floats, ints, jitable, pointer
from climber.base.terms import TICK, Array, Indices
from climber.body.anchors import Anchors
from climber.body.dynamics import compute_totals
from climber.body.forearms import Forearm
from climber.body.grip import GRIP_FACES
from climber.body.reserves import TRUNK_GROUP, Reserves
from climber.body.seating import hand_seating
from climber.body.work_meter import WorkMeter
from climber.control.drive.grip_budget import expected_capacity_turned
from climber.control.targets.target_pose import TargetPose, twist_of
from climber.energy.joule import Account

LEAST_LOAD = 5.0  # N: a smaller force has no direction worth taking a capacity along


class FrameNumbers(Struct):
    """Each field is the frame's of the same name."""

    segment_positions: Array = floats("segments", 3)
    segment_rotations: Array = floats("segments", 3, 3)
    joint_angles: Array = floats("hinges")
    joint_torques: Array = floats("hinges")
    joint_powers: Array = floats("hinges")
    hand_powers: Array = floats(2)
    hip_twist: float = floats()
    keyjoint_reserves: Array = floats(4)
    trunk_reserve: float = floats()
    com: Array = floats(3)
    com_velocity: Array = floats(3)
    heading: float = floats()
    face: Array = floats(3, 3)
    keyjoints: Array = floats(4, 3)
    targets: Array = floats(4, 3)
    budget: Array = floats(4)
    cancel: Array = floats(4)
    pursue: Array = floats(4)
    work: Array = floats(4)
    tips: Array = floats(4, 3)
    hold_axes: Array = floats(4, 3, 3)
    aimed_capacities: Array = floats(4)
    hold_forces: Array = floats(4, 3)
    loads: Array = floats(4)
    capacities: Array = floats(4)
    slipping: Array = floats(4)
    contact_force: Array = floats(3)
    reserves: Array = floats(2)
    chalk: Array = floats(2)
    wind: Array = floats(3)
    drag: Array = floats(3)
    look: Array = floats(2)


class FrameSources(Struct):
    numbers: FrameNumbers = pointer(FrameNumbers)
    meter: WorkMeter = pointer(WorkMeter)
    target: TargetPose = pointer(TargetPose)
    anchors: Anchors = pointer(Anchors)
    reserves: Reserves = pointer(Reserves)
    left: Forearm = pointer(Forearm)
    right: Forearm = pointer(Forearm)

    # What each limb is aimed at. The grip is as the wall stands at rest.
    aim_carriers: Indices = ints(4)  # -1 where there is nothing to take
    aim_points: Array = floats(4, 3)
    aim_directions: Array = floats(4, GRIP_FACES, 3)
    aim_best: Array = floats(4, 3)
    aim_limits: Array = floats(4, GRIP_FACES)


@entry_point
def gather_numbers(sources: FrameSources, account: Account, heading: float, pitch: float) -> None:
    """Fill in all but the wind and its drag. The heading and the pitch are the view's."""
    out = sources.numbers
    body = sources.meter.body
    target = sources.target
    tick_totals = sources.meter.tick_totals
    model = sources.meter.model
    compute_totals(model, body)
    for i in range(sources.sizes.segments):
        carrier = model.segment_links[i]
        offset = mat_vec(body.rotations, carrier, row(model.segment_offsets, i))
        put_row(out.segment_positions, i, add(row(body.origins, carrier), offset))
        for j in range(3):
            put_row(out.segment_rotations[i], j, row(body.rotations[carrier], j))
    for i, hinge in enumerate(model.frame_hinges):
        out.joint_angles[i] = body.pose[7 + hinge]
        out.joint_torques[i] = tick_totals.torques[hinge]
        out.joint_powers[i] = tick_totals.joint_work[hinge] / TICK
    for hand in range(2):
        out.hand_powers[hand] = tick_totals.hand_work[hand] / TICK
    out.hip_twist = math.degrees(twist_of(body, target.face))
    out.trunk_reserve = sources.reserves.left[TRUNK_GROUP]
    out.heading = math.degrees(math.atan2(body.rotations[0, 1, 0], body.rotations[0, 0, 0]))
    for j in range(3):
        out.com[j] = body.sums[j]
        out.com_velocity[j] = body.sums[3 + j]
        out.contact_force[j] = tick_totals.impulses[4, j] / TICK
        put_row(out.face, j, row(target.face, j))
    for k in range(4):
        put_row(out.keyjoints, k, row(body.keyjoints, k))
        put_row(out.targets, k, row(target.body.keyjoints, k))
        out.keyjoint_reserves[k] = sources.reserves.left[k]
        out.budget[k] = account.budgets[k]
        out.work[k] = tick_totals.work[k]
        out.cancel[k] = account.cancel[k]
        out.pursue[k] = account.pursue[k]
        _gather_limb(sources, k)
    out.reserves[0], out.reserves[1] = sources.left.reserve, sources.right.reserve
    out.chalk[0], out.chalk[1] = sources.left.chalk, sources.right.chalk
    out.look[0], out.look[1] = heading, pitch


@jitable
def _gather_limb(sources: FrameSources, limb: int) -> None:
    out = sources.numbers
    meter = sources.meter
    anchors = sources.anchors
    put_row(out.tips, limb, row(meter.body.tips, limb))
    for j in range(3):
        put_row(out.hold_axes[limb], j, row(anchors.faces[limb], j))
        out.hold_forces[limb, j] = meter.tick_totals.impulses[limb, j] / TICK
    out.loads[limb] = anchors.loads[limb]
    out.slipping[limb] = min(anchors.slipping[limb], 1.0)
    size = norm(row(anchors.forces, limb))
    strength = anchors.strengths[limb]
    best = anchors.holding[limb] * strength * anchors.held[limb]
    out.capacities[limb] = size / anchors.loads[limb] if size > LEAST_LOAD else best
    out.aimed_capacities[limb] = 0.0
    if sources.aim_carriers[limb] >= 0:
        line = sub(row(meter.body.keyjoints, limb), row(sources.aim_points, limb))
        turn = meter.moving_panels.rotations[sources.aim_carriers[limb]]
        pulling = limb < 2 or sources.target.hooked[limb]
        grip = sources.aim_directions[limb], sources.aim_limits[limb]
        share = expected_capacity_turned(grip[0], grip[1], turn, line, pulling)
        if limb < 2:
            facing = to_axes(turn, row(sources.aim_best, limb))
            share *= hand_seating(facing, -line[2] / meter.model.scale)
        out.aimed_capacities[limb] = share * meter.model.own_weight * strength
