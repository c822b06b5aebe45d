"""How fast a player's keys and stick move the body on the wall."""

import math

from climber.base.terms import TICK, Vector

BODY_SPEED = 0.9  # m/s along the face
HIP_SPEED = 0.5  # m/s toward the face and away
TURN_SPEED = 150.0  # degrees a second


def stick_shift(stick: Vector) -> Vector:
    """One tick's shift. ``stick`` is right, up and out, each from -1 to 1."""
    right, up, out = stick
    step = BODY_SPEED * TICK / max(math.hypot(right, up), 1.0)
    return right * step, up * step, out * HIP_SPEED * TICK
