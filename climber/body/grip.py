"""What a hand or a foot can put on a hold before it comes off."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from climber.terms import GRAVITY, HANDS, Array
from climber.wall.model import Hold


class Shape(NamedTuple):
    """A kind of hold. Forces are in body weights."""

    incut: float  # degrees that its bearing surface tips back toward the wall; negative slopes off
    strength: float  # the most that one hand can put on it
    wrap: float  # what the fingers hold in any direction by closing on it
    hook: float  # the same for a toe


SHAPES = {
    "jug": Shape(incut=40, strength=2.0, wrap=0.45, hook=0.25),
    "edge": Shape(incut=15, strength=1.1, wrap=0.15, hook=0.12),
    "crimp": Shape(incut=15, strength=0.85, wrap=0.12, hook=0.1),
    "sloper": Shape(incut=-15, strength=1.0, wrap=0.12, hook=0.1),
    "pinch": Shape(incut=0, strength=0.9, wrap=0.3, hook=0.1),
    "pocket": Shape(incut=25, strength=1.0, wrap=0.2, hook=0.12),
    "foot": Shape(incut=0, strength=0.5, wrap=0.08, hook=0.1),
}
SKIN_FRICTION = 0.7
RUBBER_FRICTION = 1.0
FOOT_STRENGTH = 2.5  # body weights

_FACETS = 8
_AROUND = np.array([d for d in itertools.product((-1, 0, 1), repeat=3) if 0 < np.abs(d).sum() < 3])
_AROUND = _AROUND / np.linalg.norm(_AROUND, axis=1, keepdims=True)
GRIP_FACES = len(_AROUND) + _FACETS


class Grip(NamedTuple):
    """A convex set of forces on a hold: those with ``directions @ force <= limits``."""

    directions: Array
    limits: Array  # N
    strength: float  # N, the largest of them


def grip_on(hold: Hold, limb: int, mass: float) -> Grip:
    """The limb bears on the hold and on the wall behind it, each within its cone of friction."""
    shape, weight = SHAPES[hold.kind], mass * GRAVITY
    if limb in HANDS:
        axes, friction, strength, wrap = hold.axes, SKIN_FRICTION, shape.strength, shape.wrap
    else:  # a foot stands on top of a hold, however it is turned
        axes, friction, strength, wrap = hold.panel.axes, RUBBER_FRICTION, FOOT_STRENGTH, shape.hook
    incut = math.radians(shape.incut)
    bearing = np.array([0.0, -math.cos(incut), math.sin(incut)])
    turns = np.arange(_FACETS)[:, None] * (2 * math.pi / _FACETS)
    around = np.cos(turns) * np.array([1.0, 0, 0]) + np.sin(turns) * np.cross(bearing, [1, 0, 0])
    facets = (around - friction * bearing) / math.hypot(1, friction)
    directions = np.vstack([_AROUND, facets])
    limits = np.full(GRIP_FACES, wrap)
    for axis in (bearing, np.array([0.0, 0.0, -1.0])):
        ahead = directions @ axis
        limits += strength * np.maximum(0, ahead + friction * np.sqrt(np.abs(1 - ahead**2)))
    return Grip(directions @ axes, np.minimum(limits, strength) * weight, strength * weight)
