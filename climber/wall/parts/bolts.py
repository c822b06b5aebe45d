"""The bolts and the belay of a roped wall."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from climber.base.terms import Array, Vector
from climber.wall.parts.panels import Panel

BOLT_STANDOFF = 0.06  # m from the face to where the rope runs
CLIPPINGS = ("passing", "hand")


@dataclass(frozen=True)
class Bolt:
    """Somewhere to clip the rope."""

    id: str
    at: tuple[float, ...]  # right and up on its panel, or with no panel x, y and z
    panel: Panel | None = None
    # Where the belayer stands, if it is the anchor at the end of a pitch.
    stance: Vector | None = field(default=None, metadata={"optional": True})

    @cached_property
    def point(self) -> Array:
        """Where the rope runs through it."""
        if self.panel is None:
            return np.array(self.at, dtype=float)
        return self.panel.point(self.at[0], self.at[1], BOLT_STANDOFF)


@dataclass(frozen=True)
class Rope:
    """How a wall with bolts is belayed."""

    belay: Vector | None = None  # the belayer's hands; None is beside the first bolt's foot
    slack: float = 0.5  # m that the belayer leaves
    clipping: str = field(default="passing", metadata={"optional": True})  # one of CLIPPINGS
    gear: int = field(default=0, metadata={"optional": True})  # pieces to place on each pitch

    @property
    def by_hand(self) -> bool:
        """Whether a clip takes a hand. If not, a bolt clips itself as the climber passes it."""
        return self.clipping == "hand"
