"""The moving frame of what the climber holds. On a still wall all of it is zero."""

import math

from climber.base.algebra import (
    ZERO,
    add,
    axpy,
    cross,
    put_row,
    put_slice3,
    row,
    slice3,
    sub,
    times,
)
from climber.base.compiled import Struct, entry_point, floats, jitable, scratch
from climber.base.terms import TICK, Array, Vector
from climber.body.work_meter import WorkMeter
from climber.physics.moving_panels import MovingPanels


class MovingFrame(Struct):
    """The mean motion of the anchors. Velocities are those expected at the end of the tick."""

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


def update_moving_frame(frame: MovingFrame, moving_panels: MovingPanels, meter: WorkMeter) -> None:
    carriers = meter.carriers.tolist()
    frame.rates[:] = moving_panels.coming_rates()[carriers]
    frame.roots[:] = 0
    frame.falls[:] = 0
    for limb, carrier in enumerate(carriers):
        if carrier > 0 and not (panel := moving_panels.panels[carrier - 1]).driven:
            frame.roots[limb] = root = math.sqrt(panel.inertia)
            if carriers.index(carrier) == limb:
                frame.falls[limb] = (
                    panel.gravity_acceleration(moving_panels.rotations[carrier]) * TICK * root
                )
    _find_frame(frame, meter)


@jitable
def _at(twist: Array, point: Vector) -> Vector:
    return add(slice3(twist, 0), cross(slice3(twist, 3), point))


@jitable
def anchor_count(meter: WorkMeter) -> int:
    """The number of limbs that are anchored."""
    count = 0
    for limb in range(4):
        count += meter.carriers[limb] >= 0
    return count


@entry_point
def _find_frame(frame: MovingFrame, meter: WorkMeter) -> None:
    body = meter.body
    carriers = meter.carriers
    twists = meter.moving_panels.twists
    mean = scratch(6)
    for limb in range(4):
        if carriers[limb] > 0:
            axpy(mean, twists[carriers[limb]], frame.rates[limb] / anchor_count(meter))
    put_slice3(frame.trunk, 0, _at(mean, row(body.origins, 0)))
    put_slice3(frame.trunk, 3, slice3(mean, 3))
    for limb in range(4):
        tip = row(body.tips, limb)
        held = carriers[limb] >= 0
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
