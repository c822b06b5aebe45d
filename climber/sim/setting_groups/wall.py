"""The settings that change the wall of a file."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Self

from climber.base.values import Number
from climber.sim.setting_groups.group import SettingsGroup
from climber.wall.parts.variations import Variation

if TYPE_CHECKING:
    from climber.wall.model import Wall


@dataclass(frozen=True, kw_only=True)
class WallSettings(SettingsGroup):
    """Changes to the wall of a file."""

    overhang: Annotated[float, Number(-90, 90, "degrees")] = 0.0
    """By which the whole wall is tipped further over."""

    hold_size: Annotated[float, Number(0.05, 10)] = 1.0
    """Times the depth of each hold."""

    friction: Annotated[float, Number(0.05, 3)] = 1.0
    """Times the friction of each hold and surface."""

    @classmethod
    def of(cls, wall: "Wall") -> Self:
        """Those that a wall was made with."""
        return cls(**wall.variation._asdict())

    @property
    def variation(self) -> Variation:
        return Variation(self.overhang, self.hold_size, self.friction)
