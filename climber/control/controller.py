"""One tick of the climber: from targets and aims, through the drive law, to the engine."""

from dataclasses import dataclass

from climber.base.terms import TICK, Array
from climber.body.anchors import joint_gap
from climber.body.ragdoll import Ragdoll
from climber.control.limbs.actions import Limbs
from climber.control.moving_frame import carry_stance, ride
from climber.control.targets.rest_poses import TONE, body_room, launch_room
from climber.control.targets.target_pose import Stance
from climber.control.targets.update import follow
from climber.control.whole_body.ik import feel_rocks
from climber.control.whole_body.joint_torques import exert
from climber.control.whole_body.law_inputs import find_budgets, open_account
from climber.control.whole_body.planning import plan_limp_tick, plan_tick
from climber.control.whole_body.substeps import steps_with_overlap
from climber.control.workspace import Intent
from climber.energy.joule import Account
from climber.energy.laws import LAWS, Delivery, Law

NO_SPENDING = Account()
_JOULE = LAWS["joule"].drive
_OVERWRITE = Delivery.OVERWRITE


@dataclass(frozen=True, eq=False)
class Tuning:
    """The drive's settings, as the controller needs them."""

    law: Law
    budgets: Array
    shares: Array
    coupling: float


class Controller:
    """Keeps nothing from one tick to the next."""

    def __init__(self, ragdoll: Ragdoll, stance: Stance, limbs: Limbs) -> None:
        self._ragdoll, self._stance, self._limbs = ragdoll, stance, limbs
        self._tuning: Tuning | None = None
        self._intent = intent = Intent(stance=stance)
        intent.room, intent.launch_room = body_room(ragdoll.skeleton), launch_room(ragdoll.skeleton)
        intent.heft = ragdoll.skeleton.mass / 70 * ragdoll.skeleton.scale
        intent.full_tone = TONE * ragdoll.bones.strengths.mean(axis=1)
        self._muscles, response = intent.muscles, intent.muscles.plan.response
        for each in (intent, intent.wish, response):
            each.bones, each.body = ragdoll.bones, ragdoll.body
        intent.wish.solids, response.ride = ragdoll.solids, intent.ride
        self._muscles.readings = ragdoll.readings
        # One program at a time is in use, and so it stays in the processor's cache.
        intent.wish.program = self._muscles.plan.program = stance.wish.program
        self._allowance = response.allowance

    def go_limp(self, outside: Array) -> Account:
        """One tick with every muscle off. ``outside`` is the force of wind and pushes."""
        self._muscles.exertion.outside[:] = outside
        if self._ragdoll.solids.rocks:
            feel_rocks(self._intent.wish)
        self._carry_out(plan_limp_tick(self._intent, self._ragdoll.anchors))
        return NO_SPENDING

    def climb(self, tuning: Tuning, key: Array, outside: Array) -> Account:
        """One tick with the muscles on. The next one overwrites the account."""
        ragdoll, limbs, intent, law = self._ragdoll, self._limbs, self._intent, tuning.law
        anchors, account = ragdoll.anchors, intent.account
        if tuning is not self._tuning:
            self._tune(tuning)
        limbs.before_tick()
        if ragdoll.structures.movers:
            ride(intent.ride, ragdoll)
        dyno = limbs.doings.dyno
        follow(self._stance, ragdoll.body, intent.ride, dyno is not None and limbs.flying)

        left, right = limbs.doings.chalking
        open_account(intent, anchors, left, right)
        if dyno and (launch := dyno.wanted(ragdoll, self._stance)) is not None:
            account.launching, account.launch = True, launch - intent.ride.keyjoints
        if law.drive is not _JOULE and intent.holding:
            law.answer(account, key)
        if ragdoll.solids.rocks:
            feel_rocks(intent.wish)
        self._muscles.exertion.outside[:] = outside
        steps = plan_tick(intent, anchors)
        self._carry_out(steps, overwrite=law.delivery is _OVERWRITE and intent.holding)
        return account

    def budgets(self, tuning: Tuning) -> Account:
        """With what each keyjoint has just now, after grip, fatigue and lending."""
        self._tune(tuning)
        find_budgets(self._intent, self._ragdoll.anchors)
        return Account(budgets=self._intent.account.budgets)

    def _tune(self, tuning: Tuning) -> None:
        self._tuning, intent = tuning, self._intent
        intent.budgets, intent.coupling = tuning.budgets, tuning.coupling
        intent.joule, intent.delivery = tuning.law.drive is _JOULE, tuning.law.delivery.value
        intent.account.shares = tuning.shares

    def _carry_out(self, steps: int, overwrite: bool = False) -> None:
        ragdoll, muscles, exertion = self._ragdoll, self._muscles, self._muscles.exertion
        steps = steps_with_overlap(steps, ragdoll.world.corrections.overlap)
        seconds, wrists, pushed = TICK / steps, self._allowance.wrist > 0, muscles.pushed
        ragdoll.world.corrections.joint_gap = joint_gap(ragdoll.anchors, ragdoll.meter)
        for left in range(steps, 0, -1):
            if overwrite:
                ragdoll.overwrite_velocity(muscles.plan.response.wanted)
            exert(muscles, seconds, left)
            ragdoll.step(exertion, seconds, wrists, pushed)
        if ragdoll.structures.movers:
            ragdoll.end_tick()
            carry_stance(self._stance, ragdoll.anchors, ragdoll.meter)
