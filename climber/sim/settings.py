"""Every number that a user may change, as frozen objects."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class KeyjointSettings:
    """One keyjoint's own figures. None follows the drive's."""

    budget: float | None = None
    cancel_share: float | None = None


@dataclass(frozen=True, kw_only=True)
class DriveSettings:
    """How the keyjoints are driven."""

    law: str = "joule"
    budget: float = 12.0  # J for each keyjoint and tick
    cancel_share: float = 0.2
    coupling: float = 0.5
    left_shoulder: KeyjointSettings = field(default_factory=KeyjointSettings)
    right_shoulder: KeyjointSettings = field(default_factory=KeyjointSettings)
    left_hip: KeyjointSettings = field(default_factory=KeyjointSettings)
    right_hip: KeyjointSettings = field(default_factory=KeyjointSettings)


@dataclass(frozen=True, kw_only=True)
class BodySettings:
    """The climber's size."""

    height: float = 1.75  # m
    mass: float = 70.0  # kg


@dataclass(frozen=True, kw_only=True)
class Settings:
    """All of a simulation's settings."""

    drive: DriveSettings = field(default_factory=DriveSettings)
    body: BodySettings = field(default_factory=BodySettings)
    seed: int = 0
