"""Headings and directions. Headings here are radians, anticlockwise from +Y."""

import math

import numpy as np

from climber.base.terms import Array

UP = np.array([0.0, 0.0, 1.0])
DOWN = -UP
LEVEL = np.array([1.0, 1.0, 0.0])


def length(vector: Array) -> float:
    return math.hypot(*vector.tolist())


def flat(vector: Array) -> Array:
    """The level direction of a vector; zero for one that has none."""
    x, y, _ = vector.tolist()
    size = max(math.hypot(x, y), 1e-9)
    return np.array([x / size, y / size, 0.0])


def heading_of(direction: Array) -> float:
    return math.atan2(-direction[0], direction[1])


def ahead(heading: float) -> Array:
    return np.array([-math.sin(heading), math.cos(heading), 0.0])


def rightward(heading: float) -> Array:
    return np.array([math.cos(heading), math.sin(heading), 0.0])


def axes(heading: float) -> Array:
    """Rows: right, ahead and up."""
    cos, sin = math.cos(heading), math.sin(heading)
    return np.array([[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]])


def turn_to(heading: float, wanted: float) -> float:
    """The short way round."""
    return math.remainder(wanted - heading, math.tau)


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def at_most(vector: Array, most: float) -> Array:
    return vector * (most / max(length(vector), most, 1e-12))


def smooth(share: float) -> float:
    """From 0 to 1, starting and ending at rest."""
    share = clamp(share, 0.0, 1.0)
    return share * share * (3 - 2 * share)


def turn_of(rotation: Array) -> Array:
    """A rotation matrix as its axis times its angle."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rotation.tolist()
    axis = np.array([zy - yz, xz - zx, yx - xy]) / 2
    sine, cosine = length(axis), (xx + yy + zz - 1) / 2
    if sine < 1e-9:  # no turn, or half of one about any axis that it leaves alone
        axis = (rotation + np.eye(3))[int(np.argmax((xx, yy, zz)))]
        return np.asarray(axis / length(axis) * math.pi * (cosine < 0))
    return np.asarray(axis * (math.atan2(sine, cosine) / sine))


def rotation_of(turn: Array) -> Array:
    angle = length(turn)
    x, y, z = (turn / max(angle, 1e-12)).tolist()
    across = np.array([[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]])
    sine, versine = math.sin(angle), 1 - math.cos(angle)
    return np.asarray(np.eye(3) + sine * across + versine * (across @ across))


def leaning(pitch: float, roll: float) -> Array:
    """Tipped forward and then to the right, which leaves the heading as it was."""
    cos, sin, level, aside = math.cos(pitch), math.sin(pitch), math.cos(roll), math.sin(roll)
    return np.array(
        [[level, -aside * sin, aside * cos], [0.0, cos, sin], [-aside, -level * sin, level * cos]]
    )
