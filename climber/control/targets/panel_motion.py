"""Moves the target pose along with the moving panels that the climber holds."""

from climber.base.algebra import (
    add,
    from_axes,
    put_slice3,
    rotation_error,
    row,
    slice3,
    sub,
    times,
    to_axes,
)
from climber.base.compiled import entry_point, scratch
from climber.body.anchors import Anchors
from climber.body.dynamics import advance
from climber.body.work_meter import WorkMeter
from climber.control.targets.target_pose import TargetPose, turn_to_holds
from climber.control.whole_body.moving_frame import anchor_count


@entry_point
def move_targets_with_panels(target: TargetPose, anchors: Anchors, meter: WorkMeter) -> None:
    """Move the targets as the held panels have moved in a tick: by the mean, if they differ."""
    moving_panels = meter.moving_panels
    place = slice3(target.body.pose, 0)
    motion = scratch(target.sizes.dofs)
    lowest = len(moving_panels.state)
    highest = 0
    for limb in range(4):
        carrier = meter.carriers[limb]
        share = 1 / anchor_count(meter)
        if carrier >= 0:
            lowest = min(lowest, carrier)
            highest = max(highest, carrier)
        if carrier > 0:
            before = moving_panels.last_rotations[carrier]
            now = moving_panels.rotations[carrier]
            at_rest = from_axes(before, sub(place, row(moving_panels.last_shifts, carrier)))
            move = sub(add(to_axes(now, at_rest), row(moving_panels.shifts, carrier)), place)
            put_slice3(motion, 0, add(slice3(motion, 0), times(move, share)))
            put_slice3(motion, 3, add(slice3(motion, 3), times(rotation_error(before, now), share)))
    if highest:
        advance(target.model, target.body, motion)
        put_slice3(target.posture.place, 0, add(slice3(target.posture.place, 0), slice3(motion, 0)))
        # Where the holds do not move as one, the limbs have to bend.
        target.settling = max(target.settling, int(lowest < highest))
        turn_to_holds(target, anchors)
