"""The small movements by which a body shows strain. They are drawn, not simulated.

Each is a function of one frame, so a replay shows the same ones.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from climber.base.algebra import ramp
from climber.base.terms import CARRIED, FEET, HANDS, Array
from climber.base.vectors import length
from climber.body.anatomy import NAMED_HINGES, read_anatomy
from climber.body.shipped_models import shipped_text
from climber.sim.budget_use import budget_shares
from climber.sim.frame import Frame

TREMOR = 0.011  # m at the elbow, at failure
TREMOR_HERTZ = (9.0, 11.3, 7.1)  # along each axis. A tired muscle shakes at 8 to 12 Hz.
TREMBLING_LOADS = (0.72, 1.0)  # of capacity, over which it comes in
TREMBLING_EFFORTS = (0.7, 1.1)  # of a joint's peak torque
TREMBLING_BUDGETS = (0.85, 1.1)  # of a keyjoint's joules
TREMBLING_RESERVES = (0.4, 0.05)
WORKING_EFFORTS = (0.05, 0.25)  # over which a tired limb is no longer at rest
HEEL_BOUNCE = 0.075  # radians about the toe
HEEL_HERTZ = (6.1, 6.7)  # of each leg
BREATH_HERTZ = (0.25, 0.75)  # at rest, and out of breath
CALM_BREATH = 0.25  # of the deepest
WINDED_RESERVES = (0.9, 0.25)
WINDED_SPEEDS = (2.0, 9.0)  # m/s on foot
GRIMACING = (0.4, 0.9)  # of a grip's capacity, or of an arm's peak torque
SHAKING_RESERVES = (0.95, 0.7)
SHAKING_DROPS = (0.5, 0.8)  # of the arm's reach, that the hand is below the shoulder
SHAKE = 0.45  # radians at the wrist
SHAKE_HERTZ = 4.5
BOUT_SECONDS = 1.7  # from one bout of shaking to the next

USUAL_BODY = "human"  # whose peak torques stand in, as a frame does not give its own body's


class Strain(NamedTuple):
    """How hard a body is pressed. Each figure is from 0 to 1."""

    trembling: list[float]  # of each limb
    winded: float
    grimace: float


def strain_of(frame: Frame) -> Strain:
    """From the torques, the joules, the loads on the fingers and the reserves."""
    forearms = frame.reserves.tolist()
    reserves = frame.keyjoint_reserves.tolist()
    loads = frame.loads.tolist()
    trembling = [ramp(share, TREMBLING_BUDGETS) for share in budget_shares(frame).tolist()]
    hardest = 0.0
    for limb, effort in enumerate(_efforts(frame)):
        if frame.holds[limb] is None:
            continue
        left = min(reserves[limb], frame.trunk_reserve) if limb in FEET else reserves[limb]
        tired = ramp(left, TREMBLING_RESERVES) * ramp(effort, WORKING_EFFORTS)
        trembling[limb] = max(trembling[limb], tired, ramp(effort, TREMBLING_EFFORTS))
        if limb in HANDS:
            pumped = ramp(forearms[limb], TREMBLING_RESERVES)
            trembling[limb] = max(trembling[limb], pumped, ramp(loads[limb], TREMBLING_LOADS))
            hardest = max(hardest, effort, loads[limb])
    winded = ramp(min(*forearms, *reserves, frame.trunk_reserve), WINDED_RESERVES)
    if frame.state in CARRIED:
        winded = max(winded, ramp(length(frame.com_velocity), WINDED_SPEEDS))
    return Strain(trembling, winded, max(ramp(hardest, GRIMACING), *trembling))


def _efforts(frame: Frame) -> list[float]:
    """The largest share of its peak torque that any joint of each limb is using."""
    if frame.joint_torques.ndim != 1 or len(frame.joint_torques) < len(NAMED_HINGES):
        return [0.0] * 4  # a replay may store any shape
    torques = (frame.joint_torques / frame.scale**3).tolist()
    return [
        max([torques[k] / (up if torques[k] > 0 else -down) for k, down, up in hinges])
        for hinges in _peak_torques()
    ]


@cache
def _peak_torques() -> list[list[tuple[int, float, float]]]:
    """For each hinge of each limb: its index in a frame, and its N·m each way."""
    anatomy = read_anatomy(shipped_text(USUAL_BODY))
    peaks = {joint.name: joint.hinge.strength for joint in anatomy.urdf.joints if joint.hinge}
    return [
        [(NAMED_HINGES.index(name), *peaks[name]) for name in limb if name in NAMED_HINGES]
        for limb in anatomy.limbs
    ]


def tremor(t: float, hand: int, trembling: float) -> Array:
    """How far the elbow of a gripping arm is off its place, in metres."""
    return np.array([TREMOR * trembling * math.sin(math.tau * f * t + hand) for f in TREMOR_HERTZ])


def heel_bounce(t: float, side: int, trembling: float) -> float:
    """The radians by which a sewing-machine leg has dropped its heel."""
    return HEEL_BOUNCE * trembling * math.sin(math.tau * HEEL_HERTZ[side] * t)


def breath(t: float, winded: float) -> float:
    """How full the lungs are, from -1 to 1. Slow, shallow breaths fade into quick, deep ones."""
    slow, quick = (math.sin(math.tau * hertz * t) for hertz in BREATH_HERTZ)
    return CALM_BREATH * (1 - winded) * slow + winded * quick


def shake_out(frame: Frame, hand: int) -> float:
    """The flick of a pumped hand that hangs, in radians."""
    if frame.holds[hand] or frame.aims[hand] is not None or frame.state != "climb" or frame.dyno:
        return 0.0
    drop = (frame.keyjoints[hand, 2] - frame.tips[hand, 2]) / frame.reach[hand]
    need = ramp(frame.reserves.item(hand), SHAKING_RESERVES) * ramp(drop, SHAKING_DROPS)
    bout = min(max(0.7 + math.sin(math.tau * frame.t / BOUT_SECONDS), 0.0), 1.0)
    return SHAKE * need * bout * math.sin(math.tau * SHAKE_HERTZ * frame.t)
