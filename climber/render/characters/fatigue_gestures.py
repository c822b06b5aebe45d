"""The small movements by which an arm shows that it is tired. They are drawn, not simulated."""

import math

import numpy as np

from climber.base.terms import Array
from climber.sim.frame import Frame

TREMOR = 0.011  # m at the elbow, at failure
TREMOR_HERTZ = (9.0, 11.3, 7.1)  # along each axis. A tired muscle shakes at 8 to 12 Hz.
TREMBLING_LOADS = (0.72, 1.0)  # of capacity, over which it comes in
TREMBLING_RESERVES = (0.4, 0.05)
SHAKING_RESERVES = (0.95, 0.7)
SHAKING_DROPS = (0.5, 0.8)  # of the arm's reach, that the hand is below the shoulder
SHAKE = 0.45  # radians at the wrist
SHAKE_HERTZ = 4.5
BOUT_SECONDS = 1.7  # from one bout of shaking to the next


def tremor(frame: Frame, hand: int) -> Array | None:
    """How far the elbow of a gripping arm is off its place, in metres, if it trembles."""
    if frame.holds[hand] is None:
        return None
    strain = max(
        _ramp(frame.loads[hand], *TREMBLING_LOADS), _ramp(frame.reserves[hand], *TREMBLING_RESERVES)
    )
    if not strain:
        return None
    return np.array(
        [TREMOR * strain * math.sin(math.tau * f * frame.t + hand) for f in TREMOR_HERTZ]
    )


def shake_out(frame: Frame, hand: int) -> float:
    """The flick of a pumped hand that hangs, in radians."""
    if frame.holds[hand] or frame.aims[hand] is not None or frame.state != "climb" or frame.dyno:
        return 0.0
    drop = (frame.keyjoints[hand, 2] - frame.tips[hand, 2]) / frame.reach[hand]
    need = _ramp(frame.reserves[hand], *SHAKING_RESERVES) * _ramp(drop, *SHAKING_DROPS)
    bout = min(max(0.7 + math.sin(math.tau * frame.t / BOUT_SECONDS), 0.0), 1.0)
    return SHAKE * need * bout * math.sin(math.tau * SHAKE_HERTZ * frame.t)


def _ramp(value: float, none: float, full: float) -> float:
    return min(max(float(value - none) / (full - none), 0.0), 1.0)
