"""The bones of the fingers and the thumb, for a shape of the hand."""

import math

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import basis, unit
from climber.body.anatomy import SIDES
from climber.render.characters.figure import (
    BONE,
    DIGITS,
    KNUCKLES,
    PALM,
    PHALANGES,
    THUMB,
    THUMB_ROOT,
)

STRAIGHTEST = -0.1  # radians, to which a knuckle opens before the next joint does
FANS = (1.3, 0.4, -0.5, -1.7)  # each finger's share of the spread, toward the thumb

_HANDS = [BONE[f"{side}_hand"] for side in SIDES]
_DIGITS = [slice(BONE[f"{side}_{DIGITS[0]}"], BONE[f"{side}_{DIGITS[-1]}"] + 1) for side in SIDES]
_ACROSS = np.array([1.0, 0.0, 0.0])


def digits(curl: Array, hand: int, opening: float = 0.0) -> Array:
    """The (4, 4) matrix of each of ``DIGITS``, into the hand's frame.

    ``curl`` is a ``Curl``'s numbers. The fingers straighten by ``opening`` radians in all.
    """
    numbers = curl.tolist()
    side = 2 * hand - 1
    rows: list[float] = []
    for finger, (across, short, size) in enumerate(KNUCKLES):
        first, second, third = numbers[:3] if finger in (1, 2) else numbers[3:6]
        opened = min(opening, first - STRAIGHTEST)
        second = max(second - opening + opened, 0.0)
        first -= opened
        fan = side * FANS[finger] * numbers[6]
        c, s = math.cos(fan), math.sin(fan)
        x, y, z = side * across, 0.0, short - PALM
        angles = first, first + second, first + second + third
        for angle, length in zip(angles, PHALANGES, strict=True):
            cos, sin = math.cos(angle), math.sin(angle)
            rows += c, -s * sin, -s * cos, x, 0.0, cos, -sin, y, s, c * sin, c * cos, z, 0, 0, 0, 1
            x += size * length * s * cos
            y += size * length * sin
            z -= size * length * c * cos
    matrices = np.array(rows + [0.0] * 32).reshape(-1, 4, 4)
    joint = THUMB_ROOT * (side, 1, 1)
    for matrix, way, length in zip(matrices[-2:], (curl[7:10], curl[10:]), THUMB, strict=True):
        back = unit(way * (-side, -1, 1))
        matrix[:3, :3] = basis(back, _ACROSS)
        matrix[:, 3] = (*joint, 1.0)
        joint = joint - length * back
    return matrices


def bearing_point(matrices: Array) -> Array:
    """Between the last joints of the middle and ring fingers, in the hand's frame."""
    return np.asarray(matrices[DIGITS.index("middle_tip"), :3, 3] * (0, 1, 1))


def put_digits(bones: Array, hand: int, matrices: Array) -> None:
    """Set a hand's digits on its palm."""
    bones[_DIGITS[hand]] = bones[_HANDS[hand]] @ matrices
