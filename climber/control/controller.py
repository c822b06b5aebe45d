"""One tick of the climber: from targets and aims, through the drive law, to the engine."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from climber.algebra import crossed
from climber.body.dynamics import needed_forces, totals
from climber.body.ragdoll import Ragdoll
from climber.body.skeleton import FREEDOMS, HINGES
from climber.control.effort import Allowance, Plan, plan_effort
from climber.control.following import follow
from climber.control.habits import (
    CHALKING,
    CHALKING_TONE,
    DAMPING,
    HANGING_DAMPING,
    HINGES_OF,
    LIMB_OF_HINGE,
    RESTING,
    TONE,
    YIELD_DAMPING,
    body_room,
    launch_room,
)
from climber.control.leaning import bracing
from climber.control.limbs import CHALK_TICKS, Limbs
from climber.control.motion import AIMED, HANGING, nearest_motion
from climber.control.muscles import exert, nearing_stop, tissue_torques
from climber.control.reaching import whole_body_wish
from climber.control.riding import Ride, carry_stance, ride
from climber.control.stance import Stance
from climber.control.support import budget_shares
from climber.control.trunk import attainable, fit_twist, keyjoint_velocities, trail_hips
from climber.energy.joule import lend
from climber.energy.laws import FALL, Delivery, Drive, Keyjoints, Law
from climber.terms import GRAVITY, HANDS, TICK, Array

STEPS = 4  # physics steps in a tick
# A blow carries a hinge past its stop by its rate times one step, so a fast body takes more.
FAST_STEPS = 16
FAST_TRUNK = 2.0  # m/s
FAST_TUMBLE = 1.0  # m/s on one hold or none, when the limbs flail faster than the trunk

WRIST_TORQUE = 14.0  # N·m for a 70 kg body: what a hand can twist a hold with, to still a swing
HANGING_SWAY = (
    0.04  # m of sideways miss that a hanging body acts on. More would jerk it into a swing.
)
WEAK_BELOW = 3.0  # times the cost of holding still: with less, a limb starts to yield
LEAST_SAY = 0.02  # in the trunk's movement, of a keyjoint with no budget
BELLY = np.array([0.15, 0.15, 0.35, 0.35])  # as a blend of the keyjoints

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


def _vigour(state: Keyjoints) -> Array:
    """1 for a keyjoint that holds its share of the weight with ease, down to 0 with no budget."""
    holding = state.masses * (GRAVITY * TICK) ** 2 / 2
    return np.asarray(np.minimum(1.0, state.budgets / (WEAK_BELOW * holding)))


class Controller:
    """Keeps nothing from one tick to the next."""

    def __init__(self, ragdoll: Ragdoll, stance: Stance, limbs: Limbs) -> None:
        self._ragdoll, self._stance, self._limbs = ragdoll, stance, limbs
        self._room = body_room(ragdoll.skeleton)
        self._launch_room = launch_room(ragdoll.skeleton)
        self._heft = ragdoll.skeleton.mass / 70 * ragdoll.skeleton.scale
        self._tone = TONE * ragdoll.bones.strengths.mean(axis=1)

    def go_limp(self, outside: Array) -> Spending:
        """One tick with every muscle off. ``outside`` is the force of wind and pushes."""
        self._carry_out(_NO_PLAN, _NO_ALLOWANCE, DAMPING * self._heft, outside)
        return NO_SPENDING

    def climb(self, tuning: Tuning, key: Array, outside: Array) -> Spending:
        """One tick with the muscles on."""
        ragdoll, stance, limbs, body = self._ragdoll, self._stance, self._limbs, self._ragdoll.body
        limbs.before_tick()
        frame, held = ride(ragdoll), ragdoll.anchors.held
        follow(stance, body, math.dist(body.velocity[:3], frame.trunk[:3]), limbs.flying)
        state, looseness = self._keyjoints(tuning, frame, key)
        drive = tuning.law.drive(state) if held.any() else _NO_DRIVE
        delivery = tuning.law.delivery if held.any() else Delivery.LIMBS
        wanted = self._wanted_velocity(state, drive, frame)

        if delivery is Delivery.OVERWRITE:
            # With its weight left on it, the body would sink a little in every physics step.
            weight = needed_forces(ragdoll.bones, body, np.zeros(FREEDOMS))[0]
            self._carry_out(_NO_PLAN, _NO_ALLOWANCE, np.zeros(HINGES), outside + weight, wanted)
            return Spending(state.budgets, drive.cancel, drive.pursue)
        allowance = _NO_ALLOWANCE
        weakness: Array = np.zeros(4)
        if delivery is not Delivery.LIMBS:
            outside = outside + self._shove(delivery, state.masses[:, None] * drive.changes / TICK)
        elif held.any():
            weakness = (1 - _vigour(state)) * held
            allowance = Allowance(
                np.sqrt(2 * state.masses * state.budgets) / TICK,
                state.budgets,
                float(drive.cancel.sum() + drive.pursue.sum()),
                WRIST_TORQUE * self._heft * looseness,
            )
        tone, damping = self._slack()
        slack = tone + tissue_torques(ragdoll.bones, body, damping, TICK / STEPS)
        plan = plan_effort(ragdoll, stance.modes, wanted, frame, slack, damping, allowance)
        plan.posture[:] += tone
        # The plan is not told of this, or it would spend itself on undoing it.
        damping = damping + YIELD_DAMPING * self._heft * weakness[LIMB_OF_HINGE]
        self._carry_out(plan, allowance, damping, outside)
        return Spending(state.budgets, drive.cancel, drive.pursue)

    def budgets(self, tuning: Tuning) -> Array:
        """What each keyjoint has just now, after grip, fatigue and lending."""
        ragdoll, anchors = self._ragdoll, self._ragdoll.anchors
        shares = budget_shares(ragdoll.body, anchors, self._limbs.pulling, ragdoll.weight)
        return lend(tuning.budgets * shares, anchors.held, tuning.coupling)

    def _keyjoints(self, tuning: Tuning, frame: Ride, key: Array) -> tuple[Keyjoints, float]:
        """What the law is told, and how freely the body can swing."""
        ragdoll, stance, limbs, body = self._ragdoll, self._stance, self._limbs, self._ragdoll.body
        held = ragdoll.anchors.held
        funding = np.where(held, 1.0, tuning.coupling)
        goals, looseness = attainable(body, stance.body, held, 1 - funding)
        if AIMED not in stance.modes:  # or the lean sees to it
            goals += bracing(stance)
        if stance.hanging and held[0] and held[1]:
            x, y, z = (totals(ragdoll.bones, body)[1] - frame.trunk[:3]).tolist()
            trail_hips(goals, (x, y, z))
        offsets = goals - body.keyjoints
        if stance.hanging:
            sideways = np.hypot(offsets[:, 0], offsets[:, 1]).max()
            offsets[:, :2] *= HANGING_SWAY / max(sideways, HANGING_SWAY)
        if tuning.law.delivery is not Delivery.LIMBS or not held.any():
            funding = np.ones(4)
        dyno = limbs.doings.dyno
        launch = dyno.wanted(ragdoll, stance) if dyno else None
        return Keyjoints(
            offsets=offsets,
            velocities=keyjoint_velocities(body) - frame.keyjoints,
            masses=ragdoll.skeleton.mass * (funding + 1e-9) / funding.sum(),
            budgets=self.budgets(tuning),
            shares=tuning.shares,
            key=key,
            launch=None if launch is None else launch - frame.keyjoints,
        ), looseness

    def _wanted_velocity(self, state: Keyjoints, drive: Drive, frame: Ride) -> Array:
        """Of the whole body: the nearest that it can come to what the law asks."""
        ragdoll, body = self._ragdoll, self._ragdoll.body
        # A keyjoint too weak to hold its share is carried by the rest, and does not drag them down.
        say = np.maximum(_vigour(state) * state.masses / state.masses.max(), LEAST_SAY)
        twist, weights = fit_twist(body, state.velocities + FALL + drive.changes, say)
        wish = whole_body_wish(body, self._stance, ragdoll.skeleton.reach, twist, weights, frame)
        room = self._room if state.launch is None else self._launch_room
        wanted = nearest_motion(ragdoll.bones, body, ragdoll.solids, wish, room) / TICK
        wanted[:6] += frame.trunk
        return wanted

    def _slack(self) -> tuple[Array, Array]:
        """The muscle tone of the limbs that hang, and every joint's damping."""
        angles, hanging = self._ragdoll.body.pose[7:], self._stance.modes[LIMB_OF_HINGE] == HANGING
        tone = self._tone * hanging * (RESTING - angles)
        for hand in HANDS:
            if ticks_left := self._limbs.doings.chalking[hand]:
                own, shape = HINGES_OF[hand], CHALKING[int(ticks_left < CHALK_TICKS / 2)]
                tone[own] = CHALKING_TONE * self._tone[own] * (shape - angles[own])
        return tone, (DAMPING + HANGING_DAMPING * hanging) * self._heft

    def _shove(self, delivery: Delivery, forces: Array) -> Array:
        """The generalised force with which a comparison law pushes the trunk."""
        shove, body = np.zeros(FREEDOMS), self._ragdoll.body
        points = BELLY @ body.keyjoints if delivery is Delivery.BELLY else body.keyjoints
        shove[:3] = forces.sum(axis=0)
        shove[3:6] = crossed(points - body.origins[0], forces).sum(axis=0)
        return shove

    def _carry_out(
        self,
        plan: Plan,
        allowance: Allowance,
        damping: Array,
        outside: Array,
        overwrite: Array | None = None,
    ) -> None:
        ragdoll, bones, body = self._ragdoll, self._ragdoll.bones, self._ragdoll.body
        speed = math.hypot(*(body.velocity[:3] + outside[:3] * TICK / bones.masses[0]))
        fast = speed > (FAST_TRUNK if ragdoll.anchors.held.sum() > 1 else FAST_TUMBLE)
        steps = FAST_STEPS if fast or nearing_stop(bones, body) else STEPS
        seconds, pushed, before = TICK / steps, bool(outside.any()), ragdoll.structures.placed
        ragdoll.anchors.asked = -plan.forces
        ragdoll.begin_tick()
        work = ragdoll.readings.work
        for left in range(steps, 0, -1):
            if overwrite is not None:
                ragdoll.overwrite_velocity(overwrite)
            exertion = exert(bones, body, plan, allowance, work, damping, outside, seconds, left)
            ragdoll.step(exertion, seconds, allowance.wrist > 0, pushed)
        ragdoll.end_tick()
        if ragdoll.structures.movers:
            carry_stance(self._stance, ragdoll, before)
