"""The ways in which a panel can move. ``wall.motion`` has their kinematics."""

from dataclasses import dataclass

from climber.base.terms import Vector


@dataclass(frozen=True)
class Sway:
    """Slides a panel by ``offset * sin(2 pi t / period)``."""

    offset: Vector
    period: float


@dataclass(frozen=True)
class Swing:
    """Rocks a panel about an axis by ``angle * sin(2 pi t / period)``."""

    pivot: Vector
    axis: Vector  # of any length; a positive angle is anticlockwise seen from its tip
    angle: float  # degrees
    period: float


@dataclass(frozen=True)
class Turn:
    """Turns a panel steadily about an axis, once in each period."""

    pivot: Vector
    axis: Vector
    period: float


@dataclass(frozen=True)
class Hang:
    """Hangs a panel from a hinge. Only gravity and the climber move it."""

    pivot: Vector
    axis: Vector
    mass: float  # kg
