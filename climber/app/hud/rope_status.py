"""What the HUD says of the risk on a rope, and of the gear and the chalk that are left."""

import math
from typing import NamedTuple

from climber.render.materials.palette import BAD, GOOD, WARNING, WHITE, Colour
from climber.sim.frame import Frame, RopeState
from climber.wall.model import Wall

LONG_RUN_OUT = 2.5  # m
STRETCH = 0.7  # m that the rope adds to a usual fall
KNOT_HEIGHT = 1.2  # m over the soles, for the reference body
FEW = 1  # pieces or dips, at which the count is a warning


class StatusRow(NamedTuple):
    name: str
    value: str
    colour: Colour


def status_rows(frame: Frame, wall: Wall) -> tuple[StatusRow, ...]:
    """Nothing, on a wall with no rope and no limit to the chalk."""
    rows = []
    if rope := frame.rope:
        rows += _risk(frame, rope, wall)
        if wall.rope.gear:
            rows.append(_count("Pieces left", rope.gear))
    if frame.chalk_dips is not None:
        rows.append(_count("Chalk dips left", frame.chalk_dips))
    return tuple(rows)


def _risk(frame: Frame, rope: RopeState, wall: Wall) -> list[StatusRow]:
    if not rope.clipped:
        return [StatusRow("Rope", "not clipped", WARNING)]
    if frame.state == "ground":
        return [StatusRow("Rope", "on belay", GOOD)]
    if rope.hanging:
        return [StatusRow("Rope", "holding you", GOOD)]
    last = rope.clip_point(rope.clipped[-1], wall.bolts)
    gap = math.dist(rope.harness, last)
    run_out = gap if rope.harness[2] > last[2] else 0.0
    lowest = last[2] - gap - max(rope.slack, 0.0) - STRETCH  # of the knot
    colour = WARNING if run_out > LONG_RUN_OUT else WHITE
    fall = StatusRow("A fall now", f"{rope.harness[2] - lowest:.0f} m", colour)
    floor = wall.mountain.pitch_at(rope.harness[2]).low if wall.mountain else 0.0
    if lowest < floor + KNOT_HEIGHT * frame.scale:
        fall = StatusRow("A fall now", "to the ledge" if floor else "to the ground", BAD)
    return [StatusRow("Run-out", f"{run_out:.1f} m", colour), fall]


def _count(name: str, left: int) -> StatusRow:
    return StatusRow(name, str(left), WHITE if left > FEW else WARNING if left else BAD)
