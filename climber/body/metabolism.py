"""The metabolic cost of the hinges' muscles, by Minetti and Alexander (1997).

A muscle's power is its activation, times its peak torque, times its top speed, times a function of
its speed. The coefficients are theirs, as GaitSym's ``MAMuscle`` has them. Each speed here is a
share of the top speed, and is negative for a muscle that lengthens.
"""

from climber.base.algebra import clip
from climber.base.compiled import inline, jitable
from climber.body.model import BodyModel

HILL_SHAPE = 0.25  # the usual constant of Hill's curve
FASTEST = 0.8  # past which that curve leaves too little force to divide by


@inline
def cost_at_speed(speed: float) -> float:
    return (0.054 + speed * (0.506 + 2.46 * speed)) / (
        1 + speed * (-1.13 + speed * (12.8 - 1.64 * speed))
    )


@inline
def _force_at_speed(speed: float) -> float:
    """The model's own curve. With the body's flatter one, a leg would be over 70% efficient."""
    if speed < 0:
        return 1.8 - 0.8 * (1 + speed) / (1 - 7.56 * speed / HILL_SHAPE)
    return (1 - speed) / (1 + speed / HILL_SHAPE)


@jitable
def metabolic_power(model: BodyModel, hinge: int, torque: float, rate: float) -> float:
    """The watts that a hinge's muscles take, to give a torque while it turns at some rad/s."""
    way = int(torque > 0)
    top_rate = model.top_rates[hinge, way]
    speed = clip((2 * way - 1) * rate / top_rate, -1.0, FASTEST)
    return float(abs(torque) / _force_at_speed(speed) * top_rate * cost_at_speed(speed))
