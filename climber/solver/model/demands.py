"""What a hand move demands of a climber's fingers, pull and body tension.

Each demand is the load of a plain stance at the wall's angle, corrected by the planning model's
statics, and multiplied for the length of the move. docs/grades.md has the equations.
"""

from typing import NamedTuple

import numpy as np

from climber.base.terms import Array

# A demand's columns, and the strength that meets each.
HOLDING, CATCHING, PULL, TENSION = range(4)
LIMITS = ("fingers", "fingers", "pull", "body tension")
HAZARD_POWER = 3  # demands are joined by adding this power of them

# The share of the weight down the face that the hands bear, by the sine of the overhang. On a
# vertical wall it is 0.43 (Noé 2001).
HANDS_SHARE = (-0.4, 0.0), (0.1, 0.43)
# The share of the weight that pulls them out from the wall. From 25° on it is the sine itself. On a
# vertical wall it is the moment of a body 0.3 m out, over the 1.3 m from the feet to the hands.
OUTWARD_SHARE = (-0.35, 0.0, 0.42, 1.0), (0.0, 0.23, 0.42, 1.0)
STATICS_RANGE = (0.3, 4.0)  # of the planning model's loads over the plain stance's


class Moves(NamedTuple):
    """Hand moves, with an entry for each in every array. Lengths are in limbs' lengths.

    The held hold is the one that the other hand stays on, and the caught hold is the goal.
    """

    sine: Array  # of the overhang
    span: Array  # between the hands, after the move
    crossing: Array  # by which the hand passes the other, sideways
    shortfall: Array  # that only a jump can make up
    stretch: Array  # from the feet to the goal
    footless: Array  # 1 with no foot on a hold
    match: Array  # 1 for a hand that joins the other, short of the finish
    held_down: Array  # body weights that it bears in its best direction
    held_out: Array  # and out from the wall
    held_turn: Array  # radians anticlockwise, from its best direction to the arm's line
    held_statics: Array  # the planning model's load on it, over the plain stance's
    caught_down: Array
    caught_out: Array
    caught_turn: Array
    caught_statics: Array
    pull_statics: Array  # the planning model's strain on the joints, over the plain stance's
    pull: Array  # the strength of the climber's arms and trunk


class Weights(NamedTuple):
    """The demands' constants. `benchmarks/grip_tables.py calibrate` finds most of them."""

    span: float = 0.18
    travel: float = 0.75
    shortfall: float = 1.78
    footless: float = 0.33
    crossing: float = 0.83
    upright: float = 1.16  # how far a long move's cost is the same at every angle
    catching: float = 1.67
    catching_share: float = 0.25  # of the cost of a move's length, that the catch bears
    match: float = 1.13
    pull: float = 0.48
    tension: float = 0.43
    span_power: float = 4.0
    statics_power: float = 0.3  # the trust in the planning model's loads
    turn: float = 0.25


WEIGHTS = Weights()


def stance_load(sine: Array, down: Array | float = 1.0, out: Array | float = 1.0) -> Array:
    """The load on one hand in a plain stance, over what its hold bears.

    Feet cannot pull, so the hand bears all of the weight that is out from the wall.
    """
    along = np.interp(sine, *HANDS_SHARE) * np.sqrt(1 - np.minimum(sine**2, 1))
    return np.asarray(np.hypot(along / down, np.interp(sine, *OUTWARD_SHARE) / out))


def demands(moves: Moves, travel: Array | float, weights: Weights = WEIGHTS) -> Array:
    """A row of four demands for each move, in which the hand travels this many limbs' lengths."""
    steep = np.maximum(moves.sine, 0)
    length = (
        weights.span * moves.span**weights.span_power
        + weights.travel * travel
        + weights.shortfall * moves.shortfall
        + weights.crossing * moves.crossing
        + weights.footless * moves.footless
    ) * ((weights.upright + steep) / (weights.upright + 1))
    leaving = np.exp(length)
    arriving = np.exp(weights.catching_share * length)

    def statics(ratio: Array) -> Array:
        return np.asarray(ratio.clip(*STATICS_RANGE) ** weights.statics_power)

    def on_hold(down: Array, out: Array, turn: Array, ratio: Array) -> Array:
        turned = np.exp(weights.turn * (1 - np.cos(turn)))
        return np.asarray(stance_load(moves.sine, down, out) * statics(ratio) * turned)

    held = on_hold(moves.held_down, moves.held_out, moves.held_turn, moves.held_statics)
    caught = on_hold(moves.caught_down, moves.caught_out, moves.caught_turn, moves.caught_statics)
    caught *= weights.catching * np.exp(weights.match * moves.match)
    pull = weights.pull * stance_load(moves.sine) * statics(moves.pull_statics) / moves.pull
    tension = weights.tension * steep * moves.stretch / moves.pull
    return np.column_stack([held * leaving, caught * arriving, pull * leaving, tension * arriving])
