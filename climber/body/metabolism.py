"""The metabolic cost of the hinges' muscles, by Minetti and Alexander (1997).

A muscle's power is its activation, times its peak torque, times its top speed, times a function of
its speed. The function's coefficients are theirs, as GaitSym's ``MAMuscle`` has them.
"""

from climber.base.algebra import clip
from climber.base.compiled import inline, jitable
from climber.body.model import BodyModel, share_at_speed


@inline
def cost_at_speed(speed: float) -> float:
    """``speed`` is a share of the top speed, and is negative for a muscle that lengthens."""
    return (0.054 + speed * (0.506 + 2.46 * speed)) / (
        1 + speed * (-1.13 + speed * (12.8 - 1.64 * speed))
    )


@jitable
def metabolic_power(model: BodyModel, hinge: int, torque: float, rate: float) -> float:
    """The watts that a hinge's muscles take, to give a torque while it turns at some rad/s."""
    way = int(torque > 0)
    top_rate = model.top_rates[hinge, way]
    peak = model.strengths[hinge, way]
    available = peak * share_at_speed(model, hinge, way, rate)
    activation = abs(torque) / max(available, abs(torque), 1e-12)
    speed = clip((2 * way - 1) * rate / top_rate, -1.0, 1.0)
    return float(activation * peak * top_rate * cost_at_speed(speed))
