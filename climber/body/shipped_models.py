"""The bodies that come with Climber."""

from functools import cache

from climber.base.files.reading import shipped

SHIPPED_MODELS = {"human": "climber.urdf", "rigid": "rigid.urdf"}
REFERENCE = "rigid"  # the body that the figure is modelled on, and that fixed lengths are given for


@cache
def shipped_text(name: str) -> str:
    """The URDF of one of ``SHIPPED_MODELS``."""
    return (shipped("models") / SHIPPED_MODELS[name]).read_text(encoding="utf-8")
