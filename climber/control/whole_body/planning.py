"""From the drive law's answer to the muscles' plan for the tick."""

from climber.base.algebra import ZERO, add, add_scaled, cross, put_slice3, row, slice3, sub, times
from climber.base.compiled import entry_point, jitable
from climber.base.terms import TICK
from climber.body.anchors import Anchors
from climber.control.whole_body.force_qp import plan_effort
from climber.control.whole_body.ik import nearest_motion
from climber.control.whole_body.ik_tasks import wish_whole_body
from climber.control.whole_body.joint_torques import begin_tick
from climber.control.whole_body.muscle_limits import bear_weight, switch_off, tense
from climber.control.whole_body.substeps import count_steps
from climber.control.workspace import Intent
from climber.energy.joule import apply_joule_law
from climber.energy.laws import Delivery

BELLY_BLEND = (0.15, 0.15, 0.35, 0.35)  # of the keyjoints
_BELLY, _LIMBS, _OVERWRITE = Delivery.BELLY.value, Delivery.LIMBS.value, Delivery.OVERWRITE.value


@entry_point
def plan_tick(intent: Intent, anchors: Anchors) -> int:
    """It gives the number of physics steps. The joule law is asked here, and any other before."""
    muscles, wanted = intent.muscles, intent.muscles.plan.response.wanted
    if intent.holding and intent.joule:
        apply_joule_law(intent.account)
    wish_whole_body(intent)
    nearest_motion(intent.wish, intent.launch_room if intent.account.launching else intent.room)
    for i in range(len(wanted)):
        wanted[i] = intent.wish.program.solution[i] / TICK + (intent.ride.trunk[i] if i < 6 else 0)
    if intent.holding and intent.delivery == _OVERWRITE:
        switch_off(intent, anchors, False)
        bear_weight(intent)  # or the body would sink a little in every physics step
    else:
        if intent.holding and intent.delivery != _LIMBS:
            _shove(intent)
        tense(intent, anchors)
        plan_effort(muscles.plan, anchors)
    begin_tick(muscles)
    return count_steps(muscles, intent.wish.solids, anchors.held)


@entry_point
def plan_limp_tick(intent: Intent, anchors: Anchors) -> int:
    switch_off(intent, anchors, True)
    begin_tick(intent.muscles)
    return count_steps(intent.muscles, intent.wish.solids, anchors.held)


@jitable
def _shove(intent: Intent) -> None:
    """Add the outside force with which a comparison law pushes the trunk."""
    account, body, outside = intent.account, intent.body, intent.muscles.exertion.outside
    belly = ZERO
    for k in range(4):
        belly = add_scaled(belly, row(body.keyjoints, k), BELLY_BLEND[k])
    for k in range(4):
        force = times(row(account.changes, k), account.masses[k] / TICK)
        point = belly if intent.delivery == _BELLY else row(body.keyjoints, k)
        put_slice3(outside, 0, add(slice3(outside, 0), force))
        put_slice3(
            outside, 3, add(slice3(outside, 3), cross(sub(point, row(body.origins, 0)), force))
        )
