"""How the stick becomes a velocity over the ground."""

import numpy as np

from climber.base.terms import TICK, Array
from climber.base.vectors import at_most, length
from climber.movement.context import Context
from climber.movement.motor_parameters import AT_ONCE, MotorParameters
from climber.movement.stick import PUSHED

STOPPED = 0.5  # m/s against the stick, below which braking gives way to speeding up


def top_speed(context: Context) -> float:
    """The speed at full stick, which ramps up to the sprint. Ask once a tick."""
    parameters = context.parameters
    memory = context.memory
    memory.sprint = memory.sprint + TICK if context.stick.forward > PUSHED else 0.0
    ramp = min(1.0, memory.sprint / max(parameters.sprint_seconds, TICK))
    return parameters.speed + (parameters.sprint - parameters.speed) * ramp


def braked(speed: float, parameters: MotorParameters) -> float:
    return max(0.0, speed * parameters.braking_factor - parameters.braking * TICK)


def run(velocity: Array, wanted: Array, parameters: MotorParameters) -> Array:
    """The next tick's velocity. Whatever the stick does not ask for is braked."""
    speed = length(velocity)
    top = length(wanted)
    way = wanted / top if top else np.zeros(3)
    along = float(velocity @ way)
    if not top or along < -STOPPED:
        return at_most(velocity, braked(speed, parameters))
    across = velocity - along * way
    if along > top:
        along = max(top, braked(along, parameters))
    else:
        along = min(top, along + parameters.acceleration * TICK)
    drift = 0.0 if parameters.acceleration >= AT_ONCE else braked(length(across), parameters)
    return at_most(along * way + at_most(across, drift), max(speed, top))
