"""The changes to the settings that keys make during a climb."""

from collections.abc import Callable
from functools import partial

from climber.body.profiles import PROFILES
from climber.energy.laws import known_laws
from climber.movement.motor_parameters import PRESETS as MOTOR_PRESETS
from climber.sim.settings import Settings

BUDGETS = (0.05, 0.1, 0.2, 0.5, 1, 2, 3, 5, 8, 12, 20, 30, 50, 100, 200, 500, 1000)  # J
SHARE_STEP = 0.05
PRESET = "500j"


def stepped_budget(settings: Settings, direction: int) -> Settings:
    """The next budget up or down. One already past the last step stays."""
    budget = settings.drive.budget
    beyond = [step for step in BUDGETS[::direction] if (step - budget) * direction > 0]
    return settings.override({"drive.budget": beyond[0]}) if beyond else settings


def stepped_share(settings: Settings, direction: int) -> Settings:
    """A larger or a smaller cancel share."""
    share = round(settings.drive.cancel_share + direction * SHARE_STEP, 6)
    return settings.override({"drive.cancel_share": min(max(share, 0.0), 1.0)})


def next_law(settings: Settings) -> Settings:
    """The next drive law. After the last comes the first."""
    names = list(known_laws())
    return settings.override({"drive.law": names[names.index(settings.drive.law) - len(names) + 1]})


def next_motor(settings: Settings) -> Settings:
    """The next preset for moving on foot. After the last comes the first."""
    names = list(MOTOR_PRESETS)
    return settings.override(
        {"motor.preset": names[names.index(settings.motor.preset) - len(names) + 1]}
    )


def stepped_profile(profile: str, direction: int) -> str:
    """The next shipped body profile or the previous one, wrapping round at the ends."""
    names = list(PROFILES)
    return names[(names.index(profile) + direction) % len(names)]


# By the action whose key makes it.
CHANGES: dict[str, Callable[[Settings], Settings]] = {
    "less_budget": partial(stepped_budget, direction=-1),
    "more_budget": partial(stepped_budget, direction=1),
    "less_share": partial(stepped_share, direction=-1),
    "more_share": partial(stepped_share, direction=1),
    "next_law": next_law,
    "next_motor": next_motor,
    "preset": lambda settings: settings.with_preset(PRESET),
}
