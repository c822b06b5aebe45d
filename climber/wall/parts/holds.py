"""Holds: their kinds, and their places on a panel or a volume."""

from dataclasses import dataclass
from functools import cached_property

from climber.base.terms import Array
from climber.wall.parts.panels import Panel

USUAL_SIZES = {
    "jug": 0.06,
    "edge": 0.02,
    "crimp": 0.01,
    "sloper": 0.08,
    "pinch": 0.03,
    "pocket": 0.025,
    "foot": 0.008,
}
HOLD_KINDS = tuple(USUAL_SIZES)
GRAB_RADIUS = 0.08  # m from an aim to what it will take
GRIP_STANDOFF = 0.045  # m from the face to the point of a hold that a knuckle or a toe sits on


@dataclass(frozen=True)
class Hold:
    """Something to grab or stand on."""

    id: str
    panel: Panel  # or a VolumeFace
    at: tuple[float, float]  # right of the panel's origin, and up its face
    kind: str
    rotation: float = 0.0  # degrees, anticlockwise as the climber sees it; 180 is an undercling
    size: float | None = None  # m of depth for the fingers; None is usual for its kind
    friction: float = 1.0  # as a multiple of usual rock's or resin's
    incut: float | None = None  # degrees that it tips back toward the wall; None is usual
    feet_only: bool = False  # the route's rules keep hands off it

    @property
    def is_handhold(self) -> bool:
        """Whether the game offers it to a hand. A foot chip is not, though a hand may try it."""
        return self.kind != "foot" and not self.feet_only

    @property
    def depth(self) -> float:
        """Its ``size`` in metres, or the usual size of its kind."""
        return USUAL_SIZES[self.kind] if self.size is None else self.size

    @cached_property
    def axes(self) -> Array:
        """The panel's axes, turned with the hold. The hold is pulled on against the second row."""
        return self.panel.turned_axes(self.rotation)

    @cached_property
    def grip_point(self) -> Array:
        """Where the knuckle or the toe goes, in the world at rest."""
        return self.panel.point(*self.at, GRIP_STANDOFF)
