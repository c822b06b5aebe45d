"""One tick of the climber: from targets and aims, through the drive law, to the engine."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from climber.body.dynamics import totals
from climber.body.ragdoll import Ragdoll
from climber.body.skeleton import FREEDOMS, HINGES
from climber.control.effort import Allowance, Plan, plan_effort
from climber.control.habits import (
    DAMPING,
    HANGING_DAMPING,
    LIMB_OF_HINGE,
    RESTING,
    TONE,
    YIELD_DAMPING,
    body_room,
)
from climber.control.motion import HANGING, nearest_motion
from climber.control.muscles import exert, tissue_torques
from climber.control.reaching import whole_body_wish
from climber.control.stance import Stance
from climber.control.trunk import attainable, fit_twist, keyjoint_velocities, trail_hips
from climber.energy.joule import lend
from climber.energy.laws import FALL, Delivery, Drive, Keyjoints, Law
from climber.terms import GRAVITY, TICK, Array
from climber.wall.solids import Boxes

STEPS = 4  # physics steps in a tick
# A blow carries a hinge past its stop by its rate times one step, so a fast body takes more.
FAST_STEPS = 16
FAST_TRUNK = 2.0  # m/s

WRIST_TORQUE = 14.0  # N·m for a 70 kg body: what a hand can twist a hold with, to still a swing
WEAK_BELOW = 3.0  # times the cost of holding still: with less, a limb starts to yield
LEAST_SAY = 0.02  # in the trunk's movement, of a keyjoint with no budget

_NO_DRIVE = Drive(np.zeros((4, 3)), np.zeros(4), np.zeros(4))
_NO_PLAN = Plan(np.zeros((4, 3)), np.zeros((2, 3)), np.zeros(HINGES), np.zeros(FREEDOMS))
_NO_ALLOWANCE = Allowance(np.zeros(4), np.zeros(4), 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Tuning:
    """The drive's settings, as the controller needs them."""

    law: Law
    budgets: Array
    shares: Array
    coupling: float


class Spending(NamedTuple):
    """Each keyjoint's joules in one tick."""

    budget: Array
    cancel: Array
    pursue: Array


NO_SPENDING = Spending(np.zeros(4), np.zeros(4), np.zeros(4))


class Controller:
    """Keeps nothing from one tick to the next."""

    def __init__(self, ragdoll: Ragdoll, solids: Boxes) -> None:
        self._ragdoll, self._solids = ragdoll, solids
        self._room = body_room(ragdoll.skeleton)
        self._heft = ragdoll.skeleton.mass / 70 * ragdoll.skeleton.scale
        self._tone = TONE * ragdoll.bones.strengths.mean(axis=1)

    def go_limp(self, push: Array) -> Spending:
        """One tick with every muscle off."""
        outside = np.concatenate([push / TICK, np.zeros(3)])
        self._carry_out(_NO_PLAN, _NO_ALLOWANCE, DAMPING * self._heft, outside)
        return NO_SPENDING

    def climb(self, stance: Stance, tuning: Tuning, key: Array, push: Array) -> Spending:
        """One tick with the muscles on."""
        ragdoll, body, held = self._ragdoll, self._ragdoll.body, self._ragdoll.anchors.held
        budgets = lend(tuning.budgets, held, tuning.coupling)
        funding = np.where(held, 1.0, tuning.coupling)
        goals, looseness = attainable(body, stance.body, held, 1 - funding)
        if stance.hanging and held[0] and held[1]:
            trail_hips(goals, totals(ragdoll.bones, body)[1])
        velocities = keyjoint_velocities(body)
        delivery, masses, drive = Delivery.LIMBS, np.zeros(4), _NO_DRIVE
        if held.any():
            delivery = tuning.law.delivery
            if delivery is not Delivery.LIMBS:
                funding = np.ones(4)
            masses = ragdoll.skeleton.mass * (funding + 1e-9) / funding.sum()
            offsets = goals - body.keyjoints
            drive = tuning.law.drive(
                Keyjoints(offsets, velocities, masses, budgets, tuning.shares, key)
            )
        say = np.maximum(budgets / max(budgets.max(), 1e-9), LEAST_SAY)
        twist, weights = fit_twist(body, velocities + FALL + drive.changes, say)
        wish = whole_body_wish(body, stance, ragdoll.skeleton.reach, twist, weights)
        wanted = nearest_motion(ragdoll.bones, body, self._solids, wish, self._room) / TICK

        hanging = stance.modes[LIMB_OF_HINGE] == HANGING
        damping = (DAMPING + HANGING_DAMPING * hanging) * self._heft
        allowance, weakness = _NO_ALLOWANCE, np.zeros(4)
        if delivery is Delivery.LIMBS and held.any():
            holding = masses * (GRAVITY * TICK) ** 2 / 2
            weakness = held * np.clip(1 - budgets / (WEAK_BELOW * holding), 0, 1)
            allowance = Allowance(
                np.sqrt(2 * masses * budgets) / TICK,
                budgets,
                float(drive.cancel.sum() + drive.pursue.sum()),
                WRIST_TORQUE * self._heft * looseness,
            )
        tone = self._tone * hanging * (RESTING - body.pose[7:])
        slack = tone + tissue_torques(ragdoll.bones, body, damping, TICK / STEPS)
        plan = plan_effort(
            ragdoll.bones, body, stance.modes, wanted, slack, damping, ragdoll.anchors, allowance
        )
        plan.posture[:] += tone
        damping = damping + YIELD_DAMPING * self._heft * weakness[LIMB_OF_HINGE]
        outside = self._outside(delivery, masses[:, None] * drive.changes / TICK)
        outside[:3] += push / TICK
        overwrite = wanted if delivery is Delivery.OVERWRITE else None
        self._carry_out(plan, allowance, damping, outside, overwrite)
        return Spending(budgets, drive.cancel, drive.pursue)

    def _outside(self, delivery: Delivery, forces: Array) -> Array:
        """The force and couple with which a comparison law pushes the trunk."""
        outside = np.zeros(6)
        body = self._ragdoll.body
        if delivery is Delivery.OVERWRITE:  # or the body would sink a little in every step
            outside[2] = self._ragdoll.skeleton.mass * GRAVITY
        elif delivery is not Delivery.LIMBS:
            belly = (body.keyjoints.T @ np.array([0.15, 0.15, 0.35, 0.35]))[None]
            points = belly if delivery is Delivery.BELLY else body.keyjoints
            outside[:3] = forces.sum(axis=0)
            outside[3:] = np.cross(points - body.origins[0], forces).sum(axis=0)
        return outside

    def _carry_out(
        self,
        plan: Plan,
        allowance: Allowance,
        damping: Array,
        outside: Array,
        overwrite: Array | None = None,
    ) -> None:
        ragdoll, bones, body = self._ragdoll, self._ragdoll.bones, self._ragdoll.body
        speed = np.linalg.norm(body.velocity[:3] + outside[:3] * TICK / bones.masses[0])
        steps = FAST_STEPS if speed > FAST_TRUNK else STEPS
        seconds, pushed = TICK / steps, bool(outside.any())
        ragdoll.begin_tick()
        work = ragdoll.readings.work
        for left in range(steps, 0, -1):
            if overwrite is not None:
                ragdoll.overwrite_velocity(overwrite)
            exertion = exert(bones, body, plan, allowance, work, damping, outside, seconds, left)
            ragdoll.step(exertion, seconds, allowance.wrist > 0, pushed)
