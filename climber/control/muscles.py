"""Carries out a tick's plan as joint torques, one physics step at a time."""

import numpy as np

from climber.algebra import clip, cross, dot, put, row, solve, sub, times
from climber.body.dynamics import Posture, mass_matrix
from climber.body.meter import Exertion
from climber.body.skeleton import FIRST_HINGE, HINGES, Bones
from climber.compiled import kernel
from climber.control.effort import Allowance, Plan
from climber.energy.ledger import DRIVE
from climber.terms import Array


@kernel
def tissue_torques(bones: Bones, body: Posture, damping: Array, seconds: float) -> Array:
    """Viscous damping, taken at the rate that each limb will have after it.

    Taken at the present rate, it would overshoot on a light link and add energy.
    """
    matrix, torques = mass_matrix(bones, body), np.empty(HINGES)
    for limb in range(4):
        first, size = FIRST_HINGE[limb], FIRST_HINGE[limb + 1] - FIRST_HINGE[limb]
        block, rates = np.empty((size, size)), np.zeros(size)
        for i in range(size):
            for j in range(size):
                block[i, j] = matrix[6 + first + i, 6 + first + j]
                rates[i] += block[i, j] * body.velocity[6 + first + j]
            block[i, i] += damping[first + i] * seconds
        solve(block, rates)
        for i in range(size):
            torques[first + i] = -damping[first + i] * rates[i]
    return torques


@kernel
def exert(
    bones: Bones,
    body: Posture,
    plan: Plan,
    allowance: Allowance,
    done: Array,
    damping: Array,
    outside: Array,
    seconds: float,
    steps_left: int,
) -> Exertion:
    """The torques for one step. A limb eases off where its work would outrun its allowance."""
    drive, posture, wrists = np.zeros(HINGES), np.zeros(HINGES), np.zeros((2, 3))
    shares, expected, left = np.ones(4), np.zeros(4), allowance.total_work
    for limb in range(4):
        wrist = row(plan.wrists, limb) if limb < 2 else (0.0, 0.0, 0.0)
        for j in range(3):
            spin = body.velocity[3 + j] + plan.acceleration[3 + j] * seconds / 2
            expected[limb] += wrist[j] * spin * seconds
        for hinge in range(FIRST_HINGE[limb], FIRST_HINGE[limb + 1]):
            axis = row(body.axes, hinge + 1)
            lever = sub(row(body.tips, limb), row(body.origins, hinge + 1))
            torque = -dot(axis, cross(lever, row(plan.forces, limb)))
            rate = body.velocity[6 + hinge] + plan.acceleration[6 + hinge] * seconds / 2
            expected[limb] += torque * rate * seconds
            drive[hinge] = torque - dot(axis, wrist)
        room = max(0.0, allowance.work[limb] - done[DRIVE + limb]) / steps_left
        if expected[limb] > room:
            shares[limb] = room / expected[limb]
        left -= done[DRIVE + limb]
    room, giving = max(left, 0.0) / steps_left, 0.0
    for limb in range(4):
        room -= min(0.0, expected[limb])
        giving += max(0.0, expected[limb]) * shares[limb]
    for limb in range(4):
        if expected[limb] > 0 and giving > room:
            shares[limb] *= room / giving
        if limb < 2:
            put(wrists, limb, times(row(plan.wrists, limb), shares[limb]))
        for hinge in range(FIRST_HINGE[limb], FIRST_HINGE[limb + 1]):
            back, ahead = -bones.strengths[hinge, 0], bones.strengths[hinge, 1]
            drive[hinge] = clip(drive[hinge] * shares[limb], back, ahead)
            posture[hinge] = clip(drive[hinge] + plan.posture[hinge], back, ahead) - drive[hinge]
    return Exertion(drive, posture, tissue_torques(bones, body, damping, seconds), wrists, outside)
