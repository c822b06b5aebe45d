"""Finds the level of the weakest climber who can link some moves.

A level is a place on the Font scale, in steps from its easiest grade.
"""

import numpy as np
from scipy.optimize import brentq

from climber.base.terms import Array
from climber.body.abilities import ability_at
from climber.sim.setting_groups.body import BodySettings
from climber.solver.model.demands import HAZARD_POWER, demands
from climber.solver.model.move_graph import Way
from climber.wall.grades import FONT, step

STEPS_PER_E_FOLD = 10.0  # of the demands that a climber can meet
# Strength grows by only 3% a step along the profiles. The rest of that rate is skill.
SKILL_PER_STEP = 1 / STEPS_PER_E_FOLD - 0.033
# The linked demand that is then met, as a multiple of the strength. Grades fix only its product
# with the holds' quality, so it is set for a typical board hold to come out at about 28 mm.
SKILL_AT_7A = 3.2
MOVE_SECONDS = 2.0  # in which a climber recovers from the moves before
LEVEL_RANGE = (-40.0, 60.0)  # between which one is looked for


def grade_at(level: float) -> str:
    """The Font grade nearest to a level."""
    return FONT[min(max(round(level), 0), len(FONT) - 1)]


def capabilities(level: float, body: BodySettings) -> Array:
    """What a climber of a level can meet of each kind of demand, as measured for ``body``."""
    ability = ability_at(level, body.build)
    fingers = ability.fingers / body.fingers
    skill = SKILL_AT_7A * np.exp(SKILL_PER_STEP * (level - step("7A")))
    pull = ability.pull / (body.muscle / body.arm_length)
    return np.asarray(skill * np.array([fingers, fingers, pull, pull]))


def fading(level: float, body: BodySettings) -> float:
    """The share of a move's hazard that a climber of a level still carries at the next."""
    return float(0.5 ** (MOVE_SECONDS / ability_at(level, body.build).recovery))


def carried(hazards: Array, fade: Array | float) -> Array:
    """The hazard at each move, with what is left of those before. Moves are on the first axis."""
    totals = hazards.copy()
    for move in range(1, len(totals)):
        totals[move] += fade * totals[move - 1]
    return totals


def hazards_at(level: float, rows: Array, body: BodySettings) -> Array:
    """Each demand's hazard for a climber of a level. A climber can carry a total of 1."""
    return np.asarray((rows / capabilities(level, body)) ** HAZARD_POWER)


def level_for(rows: Array, body: BodySettings) -> float:
    """The lowest level that can link moves with these rows of demands."""

    def excess(level: float) -> float:
        totals = carried(hazards_at(level, rows, body).sum(axis=1), fading(level, body))
        return float(np.log(totals.max(initial=1e-300)))

    low, high = LEVEL_RANGE
    if excess(low) < 0:
        return low
    return high if excess(high) > 0 else float(brentq(excess, low, high, xtol=1e-3))


def level_of_way(way: Way, body: BodySettings) -> float:
    """The level of a way that was planned for ``body``."""
    return level_for(demands(way.moves, way.travel), body)
