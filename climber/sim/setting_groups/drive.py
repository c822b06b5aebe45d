"""The settings of the keyjoints' drive."""

from dataclasses import dataclass, field
from typing import Annotated

from climber.base.values import Number, Word
from climber.sim.setting_groups.group import SHARE, SettingsGroup, known_name, or_none

BUDGET = Number(0, 1e6, "J")


def _law(value: object) -> str:
    if value == DriveSettings.law:  # the laws bring in the compiler, which is slow to load
        return DriveSettings.law
    from climber.energy.laws import known_laws

    return known_name(Word("law", known_laws()), value, "a law")


@dataclass(frozen=True, kw_only=True)
class KeyjointSettings(SettingsGroup):
    """One keyjoint's own figures. None follows the drive's."""

    budget: Annotated[float | None, or_none(BUDGET)] = None
    """Joules for each tick."""

    cancel_share: Annotated[float | None, or_none(SHARE)] = None
    """The most that cancelling may take of the budget."""


@dataclass(frozen=True, kw_only=True)
class DriveSettings(SettingsGroup):
    """How the keyjoints are driven."""

    law: Annotated[str, _law] = "joule"
    """The rule that turns a keyjoint's target into its push."""

    budget: Annotated[float, BUDGET] = 24.0
    """Joules for each keyjoint and tick, before grip and fatigue scale it."""

    cancel_share: Annotated[float, SHARE] = 0.2
    """The most that cancelling may take of the budget."""

    coupling: Annotated[float, SHARE] = 0.5
    """How much of a supported keyjoint's budget the abs and back can lend."""

    left_shoulder: KeyjointSettings = field(default_factory=KeyjointSettings)
    right_shoulder: KeyjointSettings = field(default_factory=KeyjointSettings)
    left_hip: KeyjointSettings = field(default_factory=KeyjointSettings)
    right_hip: KeyjointSettings = field(default_factory=KeyjointSettings)
