"""The body and the profiles of Climber 0.1.0, so that what it stored keeps its meaning.

It had no setting ``body.model``. Its one body is today's ``rigid``.
"""

from collections.abc import Mapping

from climber.body.profiles import PROFILES
from climber.sim.settings import Settings

RELEASE = "0.1.0"
MODEL = "rigid"

_FIGURES = ("build", "height", "mass", "span", "fingers", "muscle", "endurance", "recovery")
_ROWS = {
    "beginner_male": ("male", 1.76, 76, 0.99, 0.62, 0.8, 30, 70),
    "intermediate_male": ("male", 1.75, 70, 1.0, 0.8, 1.0, 36, 47),
    "advanced_male": ("male", 1.76, 68, 1.03, 0.95, 1.15, 40, 25),
    "elite_male": ("male", 1.75, 64, 1.06, 1.15, 1.35, 45, 12),
    "beginner_female": ("female", 1.65, 62, 0.98, 0.58, 0.7, 33, 65),
    "intermediate_female": ("female", 1.65, 58, 0.99, 0.75, 0.9, 39, 44),
    "advanced_female": ("female", 1.65, 55, 1.02, 0.9, 1.05, 43, 23),
    "elite_female": ("female", 1.64, 52, 1.04, 1.08, 1.25, 48, 11),
}
FIRST_PROFILES: Mapping[str, Mapping[str, object]] = PROFILES | {
    name: dict(zip(_FIGURES, row, strict=True)) for name, row in _ROWS.items()
}


def is_from_first_release(stored: Mapping[str, object]) -> bool:
    """Whether settings that were stored in full are that release's."""
    return "body.model" not in stored


def with_first_figures(settings: Settings) -> Settings:
    """The settings with that release's profile figures, in place of each that was not given."""
    body = settings.body
    figures = FIRST_PROFILES[body.profile].items()
    return settings.override(
        {
            f"body.{name}": value
            for name, value in figures
            if name not in body.given and value != getattr(body, name)
        }
    )


def changed_first_settings(settings: Settings, changes: Mapping[str, object]) -> Settings:
    """Change settings that were read from that release. Another profile is that release's too."""
    if "body.profile" not in changes:
        return settings.override(changes)
    figures = FIRST_PROFILES[settings.body.profile]
    filled = [name for name, value in settings.body.given.items() if value == figures.get(name)]
    bare = settings.override({f"body.{name}": None for name in filled})
    return with_first_figures(bare.override(changes))
