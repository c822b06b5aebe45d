"""Sets one tick's limits on the muscles' force and work, and their passive tone and damping."""

import math

from climber.base.algebra import copy_scaled
from climber.base.compiled import jitable, scratch
from climber.base.terms import TICK
from climber.body.anchors import Anchors
from climber.body.dynamics import inverse_dynamics
from climber.body.model import own_hinges
from climber.body.reserves import hinge_strength
from climber.control.drive.law_inputs import budget_adequacy, trunk_funding
from climber.control.drive.workspace import Workspace
from climber.control.rest_poses import (
    CHALK_TICKS,
    CHALKING_TONE,
)
from climber.control.whole_body.force_qp import GRIP_USED, plan_nothing
from climber.control.whole_body.ik import HANGING
from climber.control.whole_body.joint_torques import tissue_torques
from climber.control.whole_body.qp import UNBOUNDED
from climber.control.whole_body.substeps import STEPS

WRIST_TORQUE = 14.0  # N·m for a 70 kg body: what a hand can twist a hold with, to still a swing
# J a tick that the trunk may always give. With none at all it would tremble in holding still.
IDLE_TRUNK_WORK = 0.05


@jitable
def set_muscle_limits(workspace: Workspace, anchors: Anchors) -> None:
    """Turn each keyjoint's budget into limits for the force QP, and set the passive torques."""
    account = workspace.account
    muscles = workspace.muscles
    response = workspace.muscles.plan.response
    limits = response.limits
    rest = workspace.target.rest
    driving = 1.0 * workspace.by_limbs
    limits.grip = 1.0 if account.launching else GRIP_USED
    limits.total_work = 0.0
    limits.trunk_work = workspace.lent + IDLE_TRUNK_WORK if workspace.by_limbs else UNBOUNDED
    for hinge in range(workspace.sizes.hinges):
        limits.strengths[hinge] = hinge_strength(workspace.reserves, hinge)
    limits.wrist = driving * WRIST_TORQUE * rest.torque_scale * workspace.looseness
    for limb in range(4):
        response.modes[limb] = workspace.target.modes[limb]
        limits.work[limb] = work = driving * account.budgets[limb]
        limits.forces[limb] = math.sqrt(2 * account.masses[limb] * work) / TICK
        limits.total_work += driving * (account.cancel[limb] + account.pursue[limb])
        _set_tone(
            workspace, limb, driving * anchors.held[limb] * (1 - budget_adequacy(account, limb))
        )
    for hinge in workspace.model.trunk_hinges:
        funding = trunk_funding(workspace, hinge)
        limits.strengths[hinge] *= funding
        response.damping[hinge] = rest.damping[hinge] * rest.torque_scale
        yielding = rest.yield_damping[hinge] * rest.torque_scale * (1 - funding)
        muscles.damping[hinge] = response.damping[hinge] + yielding
    tissue_torques(workspace.model, workspace.body, response.damping, TICK / STEPS, response.slack)
    for hinge in range(workspace.sizes.hinges):
        response.slack[hinge] += muscles.tone[hinge]


@jitable
def _set_tone(workspace: Workspace, limb: int, weakness: float) -> None:
    """The muscle tone of a limb that hangs, and its joints' damping."""
    muscles = workspace.muscles
    hanging = workspace.target.modes[limb] == HANGING
    rest = workspace.target.rest
    chalking = workspace.chalking[limb] if limb < 2 else 0
    for hinge in own_hinges(workspace.model, limb):
        shape = rest.hanging[hinge]
        tone = hanging * rest.tone[hinge]
        if chalking:
            shape = rest.chalking[int(chalking < CHALK_TICKS / 2), hinge]
            tone = CHALKING_TONE * rest.tone[hinge]
        muscles.tone[hinge] = tone * (shape - workspace.body.pose[7 + hinge])
        damping = (rest.damping[hinge] + rest.hanging_damping[hinge] * hanging) * rest.torque_scale
        muscles.plan.response.damping[hinge] = damping
        # The plan is not told of this, or it would spend itself on undoing it.
        muscles.damping[hinge] = damping + rest.yield_damping[hinge] * rest.torque_scale * weakness


@jitable
def switch_off_muscles(workspace: Workspace, anchors: Anchors, damped: bool) -> None:
    """Plan no torque at all. ``damped`` keeps the tissue's damping."""
    muscles = workspace.muscles
    limits = workspace.muscles.plan.response.limits
    plan_nothing(muscles.plan, anchors)
    muscles.tone[:] = limits.forces[:] = limits.work[:] = 0.0
    limits.total_work = limits.trunk_work = limits.wrist = 0.0
    rest = workspace.target.rest
    copy_scaled(muscles.damping, rest.damping, rest.torque_scale if damped else 0.0)


@jitable
def bear_weight(workspace: Workspace) -> None:
    """Add to the outside force all that it takes to keep the body's velocity as it is."""
    weight = scratch(workspace.sizes.dofs)
    inverse_dynamics(workspace.model, workspace.body, scratch(workspace.sizes.dofs), weight)
    for i in range(workspace.sizes.dofs):
        workspace.muscles.actuation.outside[i] += weight[i]
