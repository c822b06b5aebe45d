"""Keeps the drawn legs out of each other.

Trousers are wider than the shapes that collide, so legs that touch would be drawn overlapping.
"""

import math

import numpy as np

from climber.base.terms import Array

# Balls along a leg: how far down it each is, counting hip, knee, ankle and toe from 0; its radius.
BALLS = np.array(
    [
        *((0.55, 0.072), (0.7, 0.065), (0.85, 0.06), (1.0, 0.06)),
        *((1.13, 0.057), (1.26, 0.058), (1.39, 0.057), (1.52, 0.055), (1.64, 0.048)),
        *((1.76, 0.036), (1.88, 0.034), (2.0, 0.038), (2.33, 0.04), (2.66, 0.04), (2.95, 0.03)),
    ]
)
PUSHES = 8
TOUCHING = 0.003  # m of overlap that is left alone
MOST_PUSH = 0.08  # m that a joint moves in one

_WEIGHTS = np.maximum(1 - np.abs(BALLS[:, :1] - np.arange(4)), 0)
_APART = BALLS[:, 1:] + BALLS[:, 1]


def deepest(legs: Array, scale: float) -> tuple[float, tuple[int, int], Array]:
    """The worst overlap of two legs of four points: its depth, its balls and the way between."""
    left, right = _WEIGHTS @ legs
    ways = right - left[:, None]
    overlaps = _APART * scale - np.sqrt(np.einsum("ijk,ijk->ij", ways, ways))
    balls = divmod(int(overlaps.argmax()), len(BALLS))
    return float(overlaps[balls]), balls, ways[balls]


def _each_on_its_side(legs: Array, scale: float) -> bool:
    """A quick proof that they are apart, as they mostly are."""
    (hip, *left), (other, *right) = (legs @ (legs[1, 0] - legs[0, 0])).tolist()
    return bool(min(right) - max(left) > 2 * BALLS[1, 1] * scale * math.sqrt(other - hip))


def part(legs: Array, scale: float, fixed: list[bool]) -> bool:
    """Move knees, and feet that are not ``fixed``, until the legs only touch. Say if any moved."""
    if _each_on_its_side(legs, scale):
        return False
    for push in range(PUSHES):
        depth, balls, way = deepest(legs, scale)
        if depth < TOUCHING:
            return push > 0
        way = way + 1e-3 * (legs[1, 0] - legs[0, 0])  # from one hip to the other, if nothing else
        way /= math.hypot(*way.tolist())
        shares = np.zeros((2, 4))
        for side, ball in enumerate(balls):
            _, knee, ankle, toe = _WEIGHTS[ball].tolist()
            shares[side, 1], shares[side, 2:] = knee, 0.0 if fixed[side] else ankle + toe
        if not (effect := float((shares[:, 1:3] ** 2).sum())):
            break
        moves = np.minimum(shares * depth / effect, MOST_PUSH) * ((-1,), (1,))
        legs += moves[:, :, None] * way
    return True
