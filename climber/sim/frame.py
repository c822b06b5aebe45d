"""What one tick leaves behind: everything that the screen, a trace or an agent may know."""

from dataclasses import dataclass
from typing import NamedTuple

from climber.energy.ledger import Energy
from climber.terms import Array

__all__ = ["Energy", "Event", "Frame"]


class Event(NamedTuple):
    """Something that happened in a tick."""

    kind: str  # grab, release, slip, topped or fell
    limb: str = ""
    hold: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Frame:
    """The state after a tick. Anything with four rows is in the order of the limbs."""

    tick: int
    t: float
    state: str  # climb or ragdoll
    outcome: str  # unfinished, topped or fell
    events: tuple[Event, ...]

    scale: float  # this body's lengths over those of the shipped URDF
    segment_positions: Array  # (14, 3): each segment's URDF frame, in the order of SEGMENTS
    segment_rotations: Array  # (14, 3, 3): from that frame to the world
    joint_angles: Array  # radians, in the URDF's order
    com: Array
    com_velocity: Array
    heading: float  # degrees
    face: Array  # (3, 3), rows right, up and out: the axes that a shift moves along

    keyjoints: Array  # (4, 3)
    targets: Array  # (4, 3)
    budget: Array  # (4,) J that each keyjoint had, after lending
    cancel: Array  # (4,) J
    pursue: Array  # (4,) J
    work: Array  # (4,) J that each anchored limb did on the body

    tips: Array  # (4, 3): knuckles and toes
    reach: Array  # (4,) m from each keyjoint to its tip at full stretch
    holds: tuple[str | None, ...]  # the hold that each limb is anchored to
    aims: tuple[Array | None, ...]  # where each limb is aimed
    aimed_holds: tuple[str | None, ...]  # the hold that each limb is reaching for, or would take
    hold_forces: Array  # (4, 3) N of each hold on its limb, the tick's mean
    loads: Array  # (4,) each anchor's load over its capacity; it slips past 1
    contact_force: Array  # N: every other contact on the body, the tick's mean
    finish_progress: float  # 0 to 1: how much of the time on the finish has been held

    energy: Energy
