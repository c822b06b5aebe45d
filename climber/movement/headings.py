"""Headings and directions. Headings here are radians, anticlockwise from +Y."""

import math

import numpy as np

from climber.base.terms import Array


def heading_of(direction: Array) -> float:
    return math.atan2(-direction.item(0), direction.item(1))


def ahead(heading: float) -> Array:
    return np.array([-math.sin(heading), math.cos(heading), 0.0])


def rightward(heading: float) -> Array:
    return np.array([math.cos(heading), math.sin(heading), 0.0])


def axes(heading: float) -> Array:
    """Rows: right, ahead and up."""
    cos, sin = math.cos(heading), math.sin(heading)
    return np.array([[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]])


def turn_to(heading: float, wanted: float) -> float:
    """The signed angle from one heading to another, the short way round."""
    return math.remainder(wanted - heading, math.tau)


def leaning(pitch: float, roll: float) -> Array:
    """The rotation that tips the trunk forward and then to the right, and keeps its heading."""
    cos = math.cos(pitch)
    sin = math.sin(pitch)
    level = math.cos(roll)
    aside = math.sin(roll)
    return np.array(
        [[level, -aside * sin, aside * cos], [0.0, cos, sin], [-aside, -level * sin, level * cos]]
    )
