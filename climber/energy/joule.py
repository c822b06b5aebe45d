"""The joule law: cancel velocity with a capped share of the budget, and pursue with the rest."""

import math

import numpy as np

from climber.algebra import ZERO, along, capped, dot, norm, put, row, sub, times, unit
from climber.compiled import kernel
from climber.terms import GRAVITY, TICK, Array, Flags, Vector

APPROACH_RATE = 10.0  # 1/s: the wanted speed for each metre of distance, near the target
BRAKING = 3.0  # m/s²: further out, no faster than this could stop. More overshoots when weak.


@kernel
def wanted_speed(distance: float) -> float:
    return min(APPROACH_RATE * distance, math.sqrt(2 * BRAKING * distance))


@kernel
def _top_speed(masses: Array, budgets: Array) -> float:
    """No faster than the weaker pair, shoulders or hips, could stop itself in one tick.

    Otherwise strong legs would throw the body about on fingers that cannot catch it.
    """
    speed = math.inf
    for first in range(0, len(masses), 2):
        mass, joules = masses[first : first + 2].sum(), budgets[first : first + 2].sum()
        if joules > 0:
            speed = min(speed, math.sqrt(2 * joules / mass))
    return speed


@kernel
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
    return along(velocity, way, math.copysign(math.sqrt(abs(level)), level) - start), joules


@kernel
def spend(
    velocities: Array, offsets: Array, masses: Array, budgets: Array, shares: Array
) -> tuple[Array, Array, Array]:
    """Each keyjoint's velocity after the law, and the joules it spent to cancel and to pursue.

    ``velocities`` include what gravity adds in one tick. ``offsets`` lead to the targets.
    """
    count = len(masses)
    after, cancel, pursue = np.empty((count, 3)), np.zeros(count), np.zeros(count)
    top_speed = _top_speed(masses, budgets)
    for k in range(count):
        mass, toward = masses[k], unit(row(offsets, k))
        velocity, cancel[k] = _steer(row(velocities, k), ZERO, mass, shares[k] * budgets[k])
        left = budgets[k] - cancel[k]
        speed = min(wanted_speed(norm(row(offsets, k))), top_speed)
        on_course = along(velocity, toward, speed - dot(velocity, toward))
        velocity, first = _steer(velocity, on_course, mass, left)
        # Joules still left trim the sideways drift, or a small share would orbit its target.
        velocity, second = _steer(velocity, times(toward, speed), mass, left - first)
        pursue[k] = min(first + second, left)
        put(after, k, velocity)
    return after, cancel, pursue


@kernel
def commit(velocities: Array, wanted: Array, masses: Array, budgets: Array) -> tuple[Array, Array]:
    """The law in a dyno, where speed is the point: nothing is cancelled, and all of it pursues."""
    after, pursue = np.empty((len(masses), 3)), np.empty(len(masses))
    for k in range(len(masses)):
        velocity, pursue[k] = _steer(row(velocities, k), row(wanted, k), masses[k], budgets[k])
        put(after, k, velocity)
    return after, pursue


@kernel
def no_more_than_from_rest(changes: Array, masses: Array, budgets: Array) -> None:
    """Cut each change of velocity down to what its budget would buy a keyjoint at rest.

    Rising slowly hides part of gravity's pull, which makes it cheaper than holding still. Uncut,
    a climber too weak to hold still would creep up and drop back, over and over.
    """
    for k in range(len(masses)):
        level = 2 * budgets[k] / masses[k] - (GRAVITY * TICK) ** 2
        most = GRAVITY * TICK + math.copysign(math.sqrt(abs(level)), level)
        put(changes, k, capped(row(changes, k), max(most, 0.0)))


@kernel
def lend(budgets: Array, supported: Flags, coupling: float) -> Array:
    """The budgets after abs and back have passed some to the keyjoints whose limbs are free.

    A free keyjoint has none of its own. Each supported one hands it ``coupling`` times an even
    share, so at coupling 1 all four draw evenly on one pool, and the total never changes.
    """
    after = np.zeros(len(budgets))
    for lender in range(len(budgets)):
        if supported[lender]:
            loan = coupling * budgets[lender] / len(budgets)
            after[lender] += budgets[lender]
            for borrower in range(len(budgets)):
                if not supported[borrower]:
                    after[borrower] += loan
                    after[lender] -= loan
    return after
