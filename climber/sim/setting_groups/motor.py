"""The settings of the on-foot motor."""

from dataclasses import dataclass, fields, replace
from typing import Annotated

from climber.base.values import Number, Word
from climber.movement.motor_parameters import AT_ONCE, MotorParameters
from climber.movement.motor_parameters import PRESETS as MOTOR_PRESETS
from climber.sim.setting_groups.group import SHARE, SettingsGroup, or_none

SPEED = Number(0.1, 30, "m/s")
SECONDS = Number(0, 60, "s")


@dataclass(frozen=True, kw_only=True)
class MotorSettings(SettingsGroup):
    """How the body moves on foot. None follows the preset."""

    preset: Annotated[str, Word("preset", MOTOR_PRESETS)] = "human"
    """The numbers that the rest start from."""

    gravity: Annotated[float | None, or_none(Number(1, 100, "m/s²"))] = None
    """On foot only: a climbing body and a ragdoll always have 9.81."""

    acceleration: Annotated[float | None, or_none(Number(0.1, AT_ONCE, "m/s²"))] = None
    """On the ground. The most is at once."""

    speed: Annotated[float | None, or_none(SPEED)] = None
    """With the stick pushed all the way."""

    sprint: Annotated[float | None, or_none(SPEED)] = None
    """What that ramps up to while the stick is forward."""

    sprint_seconds: Annotated[float | None, or_none(SECONDS)] = None
    """How long the ramp takes."""

    braking_factor: Annotated[float | None, or_none(SHARE)] = None
    """What is left of an unwanted speed after a tick on the ground."""

    braking: Annotated[float | None, or_none(Number(0, AT_ONCE, "m/s²"))] = None
    """What is taken off it besides."""

    jump: Annotated[float | None, or_none(SPEED)] = None
    """Upward, at take-off."""

    steering: Annotated[float | None, or_none(Number(0, AT_ONCE, "m/s²"))] = None
    """In the air."""

    coyote_seconds: Annotated[float | None, or_none(SECONDS)] = None
    """After leaving an edge, in which a jump still fires."""

    buffer_seconds: Annotated[float | None, or_none(SECONDS)] = None
    """Before a landing, in which a press of jump is kept."""

    hard_landing: Annotated[float | None, or_none(Number(0.1, 1000, "m/s"))] = None
    """Into the floor, past which the climber goes limp."""

    wall_run_lift: Annotated[float | None, or_none(Number(0, 30, "m/s"))] = None
    """Upward, at the start of a wall run."""

    wall_run_reach: Annotated[float | None, or_none(Number(0, 3, "m"))] = None
    """From the centre of mass to a wall that can be run on."""

    wall_run_easing: Annotated[float | None, or_none(Number(0, 100, "1/s"))] = None
    """The rate at which the body turns along that wall."""

    wall_run_gravity: Annotated[float | None, or_none(SHARE)] = None
    """The share of gravity that is left in a wall run."""

    wall_run_seconds: Annotated[float | None, or_none(SECONDS)] = None
    """The longest that one lasts."""

    wall_climb_height: Annotated[float | None, or_none(Number(1, 5))] = None
    """How high a run up a wall goes, over a plain jump."""

    wall_jump: Annotated[float | None, or_none(SPEED)] = None
    """Off a cling wall."""

    wall_jump_turn: Annotated[float | None, or_none(Number(95, 180, "degrees"))] = None
    """From facing that wall to the way that the body leaves."""

    wall_jump_view: Annotated[float | None, or_none(Number(0, 90, "degrees"))] = None
    """From the wall's normal to where the view eases."""

    cover_speed: Annotated[float | None, or_none(Number(0.1, 3, "m/s"))] = None
    """Of a shuffle in cover."""

    @property
    def parameters(self) -> MotorParameters:
        """Every number, with the preset's where none is set."""
        own = {each.name: getattr(self, each.name) for each in fields(MotorParameters)}
        return replace(
            MOTOR_PRESETS[self.preset], **{k: v for k, v in own.items() if v is not None}
        )
