"""The joule law: cancel velocity with a capped share of the budget, and pursue with the rest."""

import math

from climber.base.algebra import (
    ZERO,
    add,
    add_scaled,
    clamp_length,
    dot,
    norm,
    put_row,
    row,
    sub,
    times,
    unit,
)
from climber.base.compiled import Struct, bools, entry_point, floats, jitable
from climber.base.terms import GRAVITY, TICK, Array, Flags, Vector

APPROACH_RATE = 10.0  # 1/s: the wanted speed for each metre of distance, near the target
BRAKING = 3.0  # m/s²: further out, no faster than this could stop. More overshoots when weak.
POOLING = 2.0  # times the coupling: the share of its way to the mean that a budget goes in a launch
FALLING = (0.0, 0.0, -GRAVITY * TICK)  # m/s that gravity adds in one tick


class Account(Struct):
    """A law's inputs and outputs for one tick. ``Keyjoints`` and ``Drive`` say what each is."""

    offsets: Array = floats(4, 3)
    velocities: Array = floats(4, 3)
    masses: Array = floats(4)
    budgets: Array = floats(4)
    shares: Array = floats(4)
    launching: bool = bools()
    launch: Array = floats(4, 3)

    changes: Array = floats(4, 3)
    cancel: Array = floats(4)
    pursue: Array = floats(4)


@entry_point
def apply_joule_law(account: Account) -> None:
    if account.launching:
        commit(account)
    else:
        spend(account)
    no_more_than_from_rest(account)


@jitable
def wanted_speed(distance: float) -> float:
    return min(APPROACH_RATE * distance, math.sqrt(2 * BRAKING * distance))


@jitable
def _top_speed(masses: Array, budgets: Array) -> float:
    """The speed from which the weaker pair, shoulders or hips, could stop itself in one tick.

    Otherwise strong legs would throw the body about on fingers that cannot catch it.
    """
    speed = math.inf
    for first in range(0, len(masses), 2):
        mass = masses[first] + masses[first + 1]
        joules = budgets[first] + budgets[first + 1]
        if joules > 0:
            speed = min(speed, math.sqrt(2 * joules / mass))
    return speed


@jitable
def _steer(velocity: Vector, wanted: Vector, mass: float, joules: float) -> tuple[Vector, float]:
    """Move a velocity straight toward a wanted one, as far as the joules go.

    The cost is the kinetic energy changed on the way, so braking costs as much as speeding up.
    """
    way = unit(sub(wanted, velocity))
    start, end = dot(velocity, way), dot(wanted, way)
    # Along the way, ½ m s |s| only rises, and by exactly the energy changed.
    cost = 0.5 * mass * (end * abs(end) - start * abs(start))
    if cost <= joules:
        return wanted, max(cost, 0.0)
    level = start * abs(start) + 2 * joules / mass
    return add_scaled(velocity, way, math.copysign(math.sqrt(abs(level)), level) - start), joules


@jitable
def spend(account: Account) -> None:
    """Cancel, then pursue, starting from the velocity that a tick of gravity would leave."""
    offsets = account.offsets
    budgets = account.budgets
    cancel = account.cancel
    top_speed = _top_speed(account.masses, budgets)
    for k in range(4):
        mass = account.masses[k]
        toward = unit(row(offsets, k))
        falling = add(row(account.velocities, k), FALLING)
        velocity, cancel[k] = _steer(falling, ZERO, mass, account.shares[k] * budgets[k])
        left = budgets[k] - cancel[k]
        speed = min(wanted_speed(norm(row(offsets, k))), top_speed)
        on_course = add_scaled(velocity, toward, speed - dot(velocity, toward))
        velocity, first = _steer(velocity, on_course, mass, left)
        # Joules still left trim the sideways drift, or a small share would orbit its target.
        velocity, second = _steer(velocity, times(toward, speed), mass, left - first)
        account.pursue[k] = min(first + second, left)
        put_row(account.changes, k, sub(velocity, falling))


@jitable
def commit(account: Account) -> None:
    """The law in a dyno: nothing is cancelled, and the whole budget pursues the launch velocity."""
    for k in range(4):
        falling = add(row(account.velocities, k), FALLING)
        wanted = row(account.launch, k)
        velocity, account.pursue[k] = _steer(falling, wanted, account.masses[k], account.budgets[k])
        account.cancel[k] = 0.0
        put_row(account.changes, k, sub(velocity, falling))


@jitable
def no_more_than_from_rest(account: Account) -> None:
    """Cut each change of velocity down to what its budget would buy a keyjoint at rest.

    Rising slowly hides part of gravity's pull, which makes it cheaper than holding still. Uncut,
    a climber too weak to hold still would creep up and drop back, over and over.
    """
    for k in range(4):
        level = 2 * account.budgets[k] / account.masses[k] - (GRAVITY * TICK) ** 2
        most = GRAVITY * TICK + math.copysign(math.sqrt(abs(level)), level)
        put_row(account.changes, k, clamp_length(row(account.changes, k), max(most, 0.0)))


@jitable
def lend(budgets: Array, supported: Flags, coupling: float, after: Array) -> None:
    """Fill in the budgets after abs and back have passed some to the keyjoints of free limbs.

    A free keyjoint has none of its own. Each supported one hands it ``coupling`` times an even
    share, so at coupling 1 all four draw evenly on one pool, and the total never changes.
    """
    after[:] = 0.0
    for lender in range(len(budgets)):
        if supported[lender]:
            loan = coupling * budgets[lender] / len(budgets)
            after[lender] += budgets[lender]
            for borrower in range(len(budgets)):
                if not supported[borrower]:
                    after[borrower] += loan
                    after[lender] -= loan


def pool(budgets: Array, coupling: float) -> None:
    """In a launch the legs drive the shoulders, through the abs and back.

    Each budget goes toward their mean, so the total never changes. From the usual coupling up, all
    four draw evenly on one pool.
    """
    budgets += min(1.0, POOLING * coupling) * (budgets.mean() - budgets)
