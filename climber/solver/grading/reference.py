"""The climber that grades are planned for. Every command loads this, so it imports little."""

from climber.sim.settings import Settings

REFERENCE = "elite_male"  # the profile whose size grades are given for


def reference_settings() -> Settings:
    """The climber that grades are given for."""
    return Settings().override({"body.profile": REFERENCE})


def grading_settings(settings: Settings, strength: float = 1.0) -> Settings:
    """A climber of this size, with the elite profile's strength or a multiple of it."""
    elite = reference_settings().body
    body = settings.body
    figures = {
        "fingers": strength * elite.fingers,
        "muscle": round(strength * elite.muscle * body.arm_length / elite.span, 4),
        "endurance": elite.endurance,
        "recovery": elite.recovery,
    }
    changes = {f"body.{name}": new for name, new in figures.items() if new != getattr(body, name)}
    return settings.override(changes)
