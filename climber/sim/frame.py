"""What one tick leaves behind: everything that the screen, a trace or an agent may know."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from climber.base.terms import LIMBS, Array, Event, Vector
from climber.base.vectors import vector
from climber.body.anatomy import NAMED_HINGES
from climber.energy.ledger import Energy
from climber.wall.parts.bolts import Bolt
from climber.wall.parts.holds import HOLD_KINDS

__all__ = ["Energy", "Event", "Frame", "Protection", "RopeState", "frame_of", "read_only"]


def read_only(array: Array) -> Array:
    """A view of an array that cannot be written to."""
    view = array.view()
    view.setflags(write=False)
    return view


class Protection(NamedTuple):
    """A bolt, or a piece that the climber has placed."""

    id: str
    point: Vector  # where the rope runs through it


class RopeState(NamedTuple):
    """It runs from the belay, through the clipped bolts and pieces, to the harness."""

    clipped: tuple[str, ...]  # their ids, in order
    harness: Vector
    force: Vector  # N on the harness, the tick's mean
    slack: float  # m; negative is stretch
    hanging: bool  # from a catch until the climber is back on and the rope is slack
    in_reach: str | None  # the bolt that a clip would take
    falls: int  # that it has caught
    pieces: tuple[Protection, ...] = ()  # that the climber has placed on this pitch
    gear: int = 0  # pieces left on the rack
    can_place: bool = False  # whether a hand is where one would go in
    clipping: str | None = None  # the hand that is busy with a clip
    clip_progress: float = 0.0  # 0 to 1
    in_hand: bool = False  # whether that hand has pulled up the rope
    belay: str | None = None  # the bolt at which this pitch began, unless that was the ground

    def clip_point(self, name: str, bolts: Iterable[Bolt]) -> Vector:
        """Where the rope runs through one of the pieces or the bolts."""
        piece = dict(self.pieces).get(name)
        return piece or vector(next(bolt.point for bolt in bolts if bolt.id == name))


@dataclass(frozen=True, eq=False, kw_only=True)
class Frame:
    """The state after a tick. Anything with four rows is in the order of the limbs.

    Its arrays are read-only, as the simulation, its snapshots and other readers share them.
    """

    tick: int
    t: float
    state: str  # one of STATES
    outcome: str  # unfinished, topped or fell
    events: tuple[Event, ...]

    scale: float  # this body's height over the shipped URDF's
    # The segments are those of SEGMENTS. A jointed trunk adds its chest, and any other solid links.
    # The chest's origin is where the trunk's would be if the spine were straight.
    segment_stretches: Array  # each one's length over the shipped URDF's, besides that scale
    segment_positions: Array  # (segments, 3): the origin of each one's URDF frame
    segment_rotations: Array  # (segments, 3, 3): from that frame to the world
    joint_angles: Array  # radians: the shipped URDF's 18 hinges in its order, then any others
    com: Array
    com_velocity: Array
    heading: float  # degrees
    face: Array  # (3, 3), rows right, up and out: the axes that a shift moves along

    keyjoints: Array  # (4, 3)
    targets: Array  # (4, 3)
    budget: Array  # (4,) J that each keyjoint had, after grip, fatigue and lending
    cancel: Array  # (4,) J
    pursue: Array  # (4,) J
    work: Array  # (4,) J that each anchored limb did on the body

    tips: Array  # (4, 3): the hands' grip points and the toes, or the heel in a heel hook
    reach: Array  # (4,) m from each keyjoint to its tip at full stretch
    holds: tuple[str | None, ...]  # the hold, bare panel or rock that each limb is anchored to
    hold_kinds: tuple[str | None, ...]  # a kind of hold, or face, rock, ledge or ground
    hold_axes: Array  # (4, 3, 3), rows right, up and out of the surface that each limb is on
    hooks: tuple[str | None, ...]  # heel or toe, for a foot that hooks or is about to
    aims: tuple[Array | None, ...]  # where each limb is aimed
    aimed_holds: tuple[str | None, ...]  # the hold that each limb is reaching for, or would take
    aimed_points: tuple[Array | None, ...]  # where that is
    aimed_capacities: Array  # (4,) N that it would hold, pulled or pushed from where the body is
    hold_forces: Array  # (4, 3) N of each hold on its limb, the tick's mean
    loads: Array  # (4,) each anchor's load over its capacity; it slips past 1
    capacities: Array  # (4,) N that each anchor holds in the direction of its load
    slipping: Array  # (4,) 0 to 1: how much of the warning before a slip has run out
    contact_force: Array  # N: every other contact on the body, the tick's mean
    reserves: Array  # (2,) 0 to 1: what each forearm has left
    chalk: Array  # (2,) 0 to 1
    dyno: str | None  # load, launch or fly

    wind: Array  # m/s
    drag: Array  # N of the wind on the whole body
    # A point at rest on the wall's panel i is now at panel_rotations[i] @ point + panel_shifts[i].
    panel_rotations: Array
    panel_shifts: Array
    finish_progress: float  # 0 to 1: how much of the time on the finish has been held

    look: Array  # (2,) the view's heading and pitch, in degrees
    planted: tuple[bool, bool]  # on foot, whether each foot stands on something
    motor_force: Array  # N with which the on-foot motor carried the body, the tick's mean
    sentries: Array  # (n, 5): where each one's feet are, its heading in degrees, its alarm 0 to 1
    seen: bool  # by a sentry, for good
    can_pull_on: bool = False  # on foot, whether a hold is near enough to take
    can_mantle: bool = False  # while climbing, whether a top edge is
    assisted: bool = False  # whether the foot assist is on
    rope: RopeState | None = None  # on a wall with bolts
    hip_twist: float = 0.0  # degrees from square to the face; positive has the right hip to it
    twist: float | None = None  # what the player asks of that, unless it is left to the body
    joint_torques: Array = field(default_factory=lambda: np.zeros(18))  # N·m of the muscles, mean
    keyjoint_reserves: Array = field(default_factory=lambda: np.ones(4))  # 0 to 1
    trunk_reserve: float = 1.0
    chalking: tuple[bool, bool] = (False, False)  # whether each hand is on its way to the bag
    chalk_dips: int | None = None  # left in the bag, on a route that limits them
    dyno_charge: float | None = None  # 0 to 1 of its sink, while a dyno waits for its launch
    awaits_catch: bool = False  # whether the hands of a dyno will close only when told to
    qp_failures: int = 0  # ticks since the start in which a quadratic program had no solution
    build: str = "male"  # the setting body.build, which the drawn figure follows
    missing: tuple[str, ...] = ()  # the setting body.missing
    joint_names: tuple[str, ...] = NAMED_HINGES  # of the angles, the torques and the powers
    joint_powers: Array = field(default_factory=lambda: np.zeros(18))  # W of the muscles, mean
    hand_powers: Array = field(default_factory=lambda: np.zeros(2))  # W of a twist on its hold

    energy: Energy

    @property
    def marked_holds(self) -> tuple[str | None, ...]:
        """``holds``, with None for a bare surface, whose panel may have the same id as a hold."""
        pairs = zip(self.holds, self.hold_kinds, strict=True)
        return tuple(name if kind in HOLD_KINDS else None for name, kind in pairs)

    def present(self, limbs: Iterable[int]) -> list[int]:
        """Those of some limbs that the climber has."""
        return [limb for limb in limbs if LIMBS[limb] not in self.missing]

    def place_of(self, limb: int) -> str | Vector | None:
        """What a limb is on, as a command would name it: a hold's id, or else a point."""
        if self.holds[limb] is None:
            return None
        return self.marked_holds[limb] or vector(self.tips[limb])

    @property
    def least_reserve(self) -> float:
        """What the most tired forearm, limb or trunk has left."""
        return min([*self.reserves.tolist(), *self.keyjoint_reserves.tolist(), self.trunk_reserve])

    def __post_init__(self) -> None:
        fields = vars(self)
        for name, value in fields.items():
            if isinstance(value, np.ndarray):
                fields[name] = read_only(value)
        for name in ("aims", "aimed_points"):
            fields[name] = tuple(None if at is None else read_only(at) for at in fields[name])

    def __setstate__(self, fields: dict[str, Any]) -> None:
        """NumPy makes a copied or unpickled array writable again."""
        vars(self).update(fields)
        self.__post_init__()


def frame_of(fields: dict[str, Any]) -> Frame:
    """A frame that takes over these fields, whose arrays must be read-only already.

    It skips the frozen class's constructor, which would take a twentieth of a tick.
    """
    frame = object.__new__(Frame)
    object.__setattr__(frame, "__dict__", fields)
    return frame
