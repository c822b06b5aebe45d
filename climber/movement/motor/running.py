"""How the stick becomes a velocity over the ground."""

import numpy as np

from climber.base.terms import TICK, Array
from climber.movement.context import Rig
from climber.movement.headings import at_most, length
from climber.movement.motor.parameters import AT_ONCE, Rules
from climber.movement.stick import PUSHED

STOPPED = 0.5  # m/s against the stick, below which braking gives way to speeding up


def top_speed(rig: Rig) -> float:
    """It ramps up to the sprint while the stick is forward. Ask once a tick."""
    rules, memory = rig.rules, rig.memory
    memory.sprint = memory.sprint + TICK if rig.stick.forward > PUSHED else 0.0
    ramp = min(1.0, memory.sprint / max(rules.sprint_seconds, TICK))
    return rules.speed + (rules.sprint - rules.speed) * ramp


def braked(speed: float, rules: Rules) -> float:
    return max(0.0, speed * rules.braking_factor - rules.braking * TICK)


def run(velocity: Array, wanted: Array, rules: Rules) -> Array:
    """The next tick's velocity. Whatever the stick does not ask for is braked."""
    speed, top = length(velocity), length(wanted)
    way = wanted / top if top else np.zeros(3)
    along = float(velocity @ way)
    if not top or along < -STOPPED:
        return at_most(velocity, braked(speed, rules))
    across = velocity - along * way
    if along > top:
        along = max(top, braked(along, rules))
    else:
        along = min(top, along + rules.acceleration * TICK)
    drift = 0.0 if rules.acceleration >= AT_ONCE else braked(length(across), rules)
    return at_most(along * way + at_most(across, drift), max(speed, top))
