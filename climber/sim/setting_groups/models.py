"""The settings of the models of fatigue and grip, and of the engine."""

from dataclasses import dataclass
from typing import Annotated

from climber.base.declarations import declared
from climber.base.values import Check, Number, Word
from climber.sim.setting_groups.group import SettingsGroup, known_name


def _model(kind: str, built_in: str) -> Check[str]:
    return lambda value: known_name(
        Word(f"{kind} model", (built_in, *declared(kind))), value, "one"
    )


def _flag(value: object) -> bool:
    return value if isinstance(value, bool) else Word("value", ("true", "false"))(value) == "true"


@dataclass(frozen=True, kw_only=True)
class FatigueSettings(SettingsGroup):
    """Whether the climber tires."""

    enabled: Annotated[bool, _flag] = True
    """False keeps the forearms and the chalk as they are."""

    model: Annotated[str, _model("fatigue", "critical_force")] = "critical_force"
    """The rule by which the muscles tire and recover."""


@dataclass(frozen=True, kw_only=True)
class GripSettings(SettingsGroup):
    """What a hand or a foot holds."""

    model: Annotated[str, _model("grip", "friction_cones")] = "friction_cones"
    """The rule that gives the forces that a hold takes."""


@dataclass(frozen=True, kw_only=True)
class PhysicsSettings(SettingsGroup):
    """How finely the engine integrates."""

    steps: Annotated[int, Number(2, 64).whole] = 4
    """In a calm tick. One with fast movement takes more, in proportion."""
