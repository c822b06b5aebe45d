"""The moving frame of what the climber holds. On a still wall all of it is zero."""

import math

from climber.base.algebra import (
    ZERO,
    add,
    axpy,
    cross,
    from_axes,
    put_row,
    put_slice3,
    rotation_error,
    row,
    slice3,
    sub,
    times,
    to_axes,
)
from climber.base.compiled import Struct, entry_point, floats, jitable, scratch
from climber.base.terms import TICK, Array, Vector
from climber.body.anchors import Anchors
from climber.body.dynamics import advance
from climber.body.model import FREEDOMS
from climber.body.ragdoll import Ragdoll
from climber.body.work_meter import Meter
from climber.control.targets.target_pose import Stance, turn_to_holds


class Ride(Struct):
    """Velocities are those expected at the end of the tick."""

    trunk: Array = floats(6)  # of the anchors' mean frame, at the trunk
    keyjoints: Array = floats(4, 3)  # of that frame, at each keyjoint
    anchors: Array = floats(4, 3)  # of each anchor, relative to that frame
    # A hanging panel gives way to the climber. Slot k stands for the one under limb k, or under a
    # later limb too, in coordinates where its inertia is 1.
    gives: Array = floats(4, 3, 4)  # each anchor's velocity for a unit rate in each slot
    falls: Array = floats(4)  # the rate that gravity adds to each slot in a tick
    # Of the carrier under each limb.
    rates: Array = floats(4)
    roots: Array = floats(4)  # of its inertia, if it hangs, and else 0


def ride(frame: Ride, ragdoll: Ragdoll) -> None:
    structures, carriers = ragdoll.structures, ragdoll.carriers.tolist()
    frame.rates[:], frame.roots[:], frame.falls[:] = structures.coming_rates()[carriers], 0, 0
    for limb, carrier in enumerate(carriers):
        if carrier > 0 and not (mover := structures.movers[carrier - 1]).driven:
            frame.roots[limb] = root = math.sqrt(mover.inertia)
            if carriers.index(carrier) == limb:
                frame.falls[limb] = mover.fall(structures.rotations[carrier]) * TICK * root
    _find_frame(frame, ragdoll.meter)


@jitable
def _at(twist: Array, point: Vector) -> Vector:
    return add(slice3(twist, 0), cross(slice3(twist, 3), point))


@jitable
def _anchored(meter: Meter) -> int:
    count = 0
    for limb in range(4):
        count += meter.carriers[limb] >= 0
    return count


@entry_point
def _find_frame(frame: Ride, meter: Meter) -> None:
    body, carriers, twists, mean = meter.body, meter.carriers, meter.structures.twists, scratch(6)
    for limb in range(4):
        if carriers[limb] > 0:
            axpy(mean, twists[carriers[limb]], frame.rates[limb] / _anchored(meter))
    put_slice3(frame.trunk, 0, _at(mean, row(body.origins, 0)))
    put_slice3(frame.trunk, 3, slice3(mean, 3))
    for limb in range(4):
        tip, held = row(body.tips, limb), carriers[limb] >= 0
        sweep = _at(twists[carriers[limb]], tip) if held else ZERO
        own = sub(times(sweep, frame.rates[limb]), _at(mean, tip))
        put_row(frame.anchors, limb, own if held else ZERO)
        put_row(frame.keyjoints, limb, _at(mean, row(body.keyjoints, limb)))
        slot = 0
        while carriers[slot] != carriers[limb]:
            slot += 1
        for j in range(3):
            frame.gives[limb, j, :] = 0.0
            if frame.roots[limb]:
                frame.gives[limb, j, slot] = sweep[j] / frame.roots[limb]


@entry_point
def carry_stance(stance: Stance, anchors: Anchors, meter: Meter) -> None:
    """Move the targets as the held panels have moved in a tick: by the mean, if they differ."""
    structures, place, motion = meter.structures, slice3(stance.body.pose, 0), scratch(FREEDOMS)
    lowest, highest = len(structures.state), 0
    for limb in range(4):
        carrier, share = meter.carriers[limb], 1 / _anchored(meter)
        if carrier >= 0:
            lowest, highest = min(lowest, carrier), max(highest, carrier)
        if carrier > 0:
            before, now = structures.last_rotations[carrier], structures.rotations[carrier]
            at_rest = from_axes(before, sub(place, row(structures.last_shifts, carrier)))
            move = sub(add(to_axes(now, at_rest), row(structures.shifts, carrier)), place)
            put_slice3(motion, 0, add(slice3(motion, 0), times(move, share)))
            put_slice3(motion, 3, add(slice3(motion, 3), times(rotation_error(before, now), share)))
    if highest:
        advance(stance.bones, stance.body, motion)
        # Where the holds do not move as one, the limbs have to bend.
        stance.settling = max(stance.settling, int(lowest < highest))
        turn_to_holds(stance, anchors)
