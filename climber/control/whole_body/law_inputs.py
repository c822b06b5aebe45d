"""Works out what the drive law is told about each keyjoint."""

import math

from climber.base.algebra import ZERO, add, put_row, row, slice3, sub
from climber.base.compiled import entry_point, jitable, scratch
from climber.base.terms import GRAVITY, TICK
from climber.body.anchors import Anchors
from climber.body.dynamics import sum_up
from climber.control.targets.leaning import bracing
from climber.control.targets.target_pose import is_hanging, limbs_in
from climber.control.whole_body.grip_budget import budget_share
from climber.control.whole_body.ik import AIMED
from climber.control.whole_body.trunk_motion import attainable, keyjoint_velocity, trail_hips
from climber.control.workspace import Intent
from climber.energy.joule import Account, lend
from climber.energy.laws import Delivery

# m of sideways miss that a hanging body acts on. More would jerk it into a swing.
HANGING_SWAY = 0.04
WEAK_BELOW = 3.0  # times the cost of holding still: with less, a limb starts to yield
_LIMBS = Delivery.LIMBS.value


@jitable
def vigour(account: Account, k: int) -> float:
    """1 for a keyjoint that holds its share of the weight with ease, down to 0 with no budget."""
    holding = account.masses[k] * (GRAVITY * TICK) ** 2 / 2
    return float(min(1.0, account.budgets[k] / (WEAK_BELOW * holding)))


@entry_point
def find_budgets(intent: Intent, anchors: Anchors) -> None:
    """What each keyjoint has just now, after grip, fatigue and lending."""
    own, weight = scratch(4), intent.bones.mass * GRAVITY
    for k in range(4):
        # Hands and hooks pull. A palm on a bare face pushes, as does a foot that stands.
        pulling = (k < 2 or intent.stance.hooked[k]) and not anchors.bare[k]
        own[k] = intent.budgets[k] * budget_share(intent.body, anchors, k, pulling, weight)
    lend(own, anchors.held, intent.coupling, intent.account.budgets)


@entry_point
def open_account(intent: Intent, anchors: Anchors, left: int, right: int) -> None:
    """Its answers start at nothing. The numbers are each hand's ticks left of chalking."""
    intent.chalking[0], intent.chalking[1] = left, right
    account, funding, funded = intent.account, scratch(4), 0.0
    intent.holding = anchors.held[0] or anchors.held[1] or anchors.held[2] or anchors.held[3]
    intent.by_limbs = intent.holding and intent.delivery == _LIMBS
    account.launching = False
    find_budgets(intent, anchors)
    _find_offsets(intent, anchors)
    for k in range(4):
        funding[k] = 1.0 if anchors.held[k] or not intent.by_limbs else intent.coupling
        funded += funding[k]
    for k in range(4):
        carried = row(intent.ride.keyjoints, k)
        account.masses[k] = intent.bones.mass * (funding[k] + 1e-9) / funded
        put_row(account.velocities, k, sub(keyjoint_velocity(intent.body, k), carried))
        put_row(account.changes, k, ZERO)
        account.cancel[k] = account.pursue[k] = 0.0


@jitable
def _find_offsets(intent: Intent, anchors: Anchors) -> None:
    body, stance, held, offsets = intent.body, intent.stance, anchors.held, intent.account.offsets
    goals, hanging = scratch(4, 3), is_hanging(stance)
    intent.looseness = attainable(body, stance.body, held, 1 - intent.coupling, goals)
    brace = ZERO if limbs_in(stance, AIMED) else bracing(stance)  # or the lean sees to it
    for k in range(4):
        put_row(goals, k, add(row(goals, k), brace))
    if hanging and held[0] and held[1]:
        sum_up(intent.bones, body)
        trail_hips(goals, sub(slice3(body.sums, 3), slice3(intent.ride.trunk, 0)))
    sideways = HANGING_SWAY
    for k in range(4):
        put_row(offsets, k, sub(row(goals, k), row(body.keyjoints, k)))
        sideways = max(sideways, math.sqrt(offsets[k, 0] ** 2 + offsets[k, 1] ** 2))
    for k in range(4 if hanging else 0):
        offsets[k, 0] *= HANGING_SWAY / sideways
        offsets[k, 1] *= HANGING_SWAY / sideways
