"""From the drive law's answer to the muscles' plan for the tick."""

from climber.base.algebra import ZERO, add, add_scaled, cross, put_slice3, row, slice3, sub, times
from climber.base.compiled import entry_point, jitable
from climber.base.terms import TICK
from climber.body.anchors import Anchors
from climber.control.drive.ik_tasks import set_whole_body_tasks
from climber.control.drive.muscle_limits import bear_weight, set_muscle_limits, switch_off_muscles
from climber.control.drive.workspace import Workspace
from climber.control.whole_body.force_qp import solve_forces
from climber.control.whole_body.ik import solve_ik
from climber.control.whole_body.joint_torques import begin_tick
from climber.control.whole_body.substeps import count_steps
from climber.energy.joule import apply_joule_law
from climber.energy.laws import Delivery

BELLY_BLEND = (0.15, 0.15, 0.35, 0.35)  # of the keyjoints
_BELLY = Delivery.BELLY.value
_LIMBS = Delivery.LIMBS.value
_OVERWRITE = Delivery.OVERWRITE.value


def plan_tick(workspace: Workspace, anchors: Anchors) -> int:
    """Solve the IK and the force QP for one tick, and return the number of physics steps.

    The stages are entry points of their own, so that they can be compiled side by side.
    """
    is_launching = set_tasks(workspace)
    solve_ik(workspace.ik, workspace.launch_limits if is_launching else workspace.limits)
    return plan_forces(workspace, anchors)


@entry_point
def set_tasks(workspace: Workspace) -> bool:
    """Set the IK's tasks, and return whether they are a dyno's launch.

    A compiled law is applied here. Any other has filled in the account before.
    """
    if workspace.holding and workspace.compiled_law:
        apply_joule_law(workspace.account)
    set_whole_body_tasks(workspace)
    return workspace.account.launching


@entry_point
def plan_forces(workspace: Workspace, anchors: Anchors) -> int:
    """Plan the muscles' forces for the IK's movement, and return the number of physics steps."""
    muscles = workspace.muscles
    wanted = workspace.muscles.plan.response.wanted
    for i in range(len(wanted)):
        wanted[i] = workspace.ik.qp.solution[i] / TICK + (
            workspace.moving_frame.trunk[i] if i < 6 else 0
        )
    if workspace.holding and workspace.delivery == _OVERWRITE:
        switch_off_muscles(workspace, anchors, False)
        bear_weight(workspace)  # or the body would sink a little in every physics step
    else:
        if workspace.holding and workspace.delivery != _LIMBS:
            _apply_outside_force(workspace)
        set_muscle_limits(workspace, anchors)
        solve_forces(muscles.plan, anchors)
    begin_tick(muscles)
    return count_steps(muscles, workspace.ik.solids, anchors.held)


@entry_point
def plan_limp_tick(workspace: Workspace, anchors: Anchors) -> int:
    """Plan a tick with no muscle on, and return the number of physics steps."""
    switch_off_muscles(workspace, anchors, True)
    begin_tick(workspace.muscles)
    return count_steps(workspace.muscles, workspace.ik.solids, anchors.held)


@jitable
def _apply_outside_force(workspace: Workspace) -> None:
    """Add the outside force with which a comparison law pushes the trunk."""
    account = workspace.account
    body = workspace.body
    outside = workspace.muscles.actuation.outside
    belly = ZERO
    for k in range(4):
        belly = add_scaled(belly, row(body.keyjoints, k), BELLY_BLEND[k])
    for k in range(4):
        force = times(row(account.changes, k), account.masses[k] / TICK)
        point = belly if workspace.delivery == _BELLY else row(body.keyjoints, k)
        put_slice3(outside, 0, add(slice3(outside, 0), force))
        put_slice3(
            outside, 3, add(slice3(outside, 3), cross(sub(point, row(body.origins, 0)), force))
        )
