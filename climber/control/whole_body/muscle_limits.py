"""What the muscles may do in a tick, and what they do unasked."""

import math

from climber.base.algebra import copy_scaled
from climber.base.compiled import jitable, scratch
from climber.base.terms import TICK
from climber.body.anchors import Anchors
from climber.body.dynamics import needed_forces
from climber.body.model import FIRST_HINGE, FREEDOMS, HINGES
from climber.control.targets.rest_poses import (
    CHALK_TICKS,
    CHALKING,
    CHALKING_TONE,
    DAMPING,
    HANGING_DAMPING,
    RESTING,
    YIELD_DAMPING,
)
from climber.control.whole_body.force_qp import plan_nothing
from climber.control.whole_body.ik import HANGING
from climber.control.whole_body.joint_torques import tissue_torques
from climber.control.whole_body.law_inputs import vigour
from climber.control.whole_body.substeps import STEPS
from climber.control.workspace import Intent

WRIST_TORQUE = 14.0  # N·m for a 70 kg body: what a hand can twist a hold with, to still a swing


@jitable
def tense(intent: Intent, anchors: Anchors) -> None:
    """Get ready to plan the effort."""
    account, muscles, response = intent.account, intent.muscles, intent.muscles.plan.response
    allowance, driving = response.allowance, 1.0 * intent.by_limbs
    allowance.total_work, allowance.wrist = (
        0.0,
        driving * WRIST_TORQUE * intent.heft * intent.looseness,
    )
    for limb in range(4):
        response.modes[limb] = intent.stance.modes[limb]
        allowance.work[limb] = work = driving * account.budgets[limb]
        allowance.forces[limb] = math.sqrt(2 * account.masses[limb] * work) / TICK
        allowance.total_work += driving * (account.cancel[limb] + account.pursue[limb])
        _slacken(intent, limb, driving * anchors.held[limb] * (1 - vigour(account, limb)))
    tissue_torques(intent.bones, intent.body, response.damping, TICK / STEPS, response.slack)
    for hinge in range(HINGES):
        response.slack[hinge] += muscles.tone[hinge]


@jitable
def _slacken(intent: Intent, limb: int, weakness: float) -> None:
    """The muscle tone of a limb that hangs, and its joints' damping."""
    muscles, hanging = intent.muscles, intent.stance.modes[limb] == HANGING
    chalking = intent.chalking[limb] if limb < 2 else 0
    for hinge in range(FIRST_HINGE[limb], FIRST_HINGE[limb + 1]):
        shape, tone = RESTING[hinge], hanging * intent.full_tone[hinge]
        if chalking:
            shape = CHALKING[int(chalking < CHALK_TICKS / 2), hinge - FIRST_HINGE[limb]]
            tone = CHALKING_TONE * intent.full_tone[hinge]
        muscles.tone[hinge] = tone * (shape - intent.body.pose[7 + hinge])
        damping = (DAMPING[hinge] + HANGING_DAMPING[hinge] * hanging) * intent.heft
        muscles.plan.response.damping[hinge] = damping
        # The plan is not told of this, or it would spend itself on undoing it.
        muscles.damping[hinge] = damping + YIELD_DAMPING[hinge] * intent.heft * weakness


@jitable
def switch_off(intent: Intent, anchors: Anchors, damped: bool) -> None:
    muscles, allowance = intent.muscles, intent.muscles.plan.response.allowance
    plan_nothing(muscles.plan, anchors)
    muscles.tone[:] = allowance.forces[:] = allowance.work[:] = 0.0
    allowance.total_work = allowance.wrist = 0.0
    copy_scaled(muscles.damping, DAMPING, intent.heft if damped else 0.0)


@jitable
def bear_weight(intent: Intent) -> None:
    """Add to the outside force all that it takes to keep the body's velocity as it is."""
    weight = scratch(FREEDOMS)
    needed_forces(intent.bones, intent.body, scratch(FREEDOMS), weight)
    for i in range(FREEDOMS):
        intent.muscles.exertion.outside[i] += weight[i]
