"""What a hand or a foot can put on its contact site before it comes off: one model for all of them.

Each bearing surface takes any force inside its cone of friction, up to the strength of the fingers
or the foot on a surface that deep. The limb can share its load among the surfaces, so its grip is
the convex hull of those cones.
"""

import itertools
import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from climber.base.algebra import ZERO, add_scaled, cross, dot, norm, ramp, times, unit
from climber.base.terms import Array, Vector
from climber.base.vectors import interpolate, vector
from climber.wall.contact_site import ContactSite

SKIN_FRICTION = 0.65  # on rock (Amca 2012)
CHALK_GAIN = 0.2  # of that, when freshly chalked
RUBBER_FRICTION = 1.0
BACKING_FRICTION = 0.25  # of the heel of a hand against the wall behind a hold
TOE_BACKING_FRICTION = 0.5  # and of the point of a shoe

# Finger strength by depth, over that on 20 mm.
DEPTHS = (0.0, 0.005, 0.01, 0.02, 0.04, 0.06)
DEPTH_STRENGTHS = (0.0, 0.45, 0.7, 1.0, 1.15, 1.2)
# A hold that is both deep and incut takes the whole hand, which adds this much more.
JUG_GAIN = 1.2
JUG_DEPTHS = (0.025, 0.06)
JUG_INCUT = math.sin(math.radians(40))
# Fingers open when pulled away from the wall: on a flat edge at a fifth of their strength (Amca
# 2012), and later as the hold is more incut.
OUTWARD = 0.22
OUTWARD_PER_INCUT = 1.3
# What closing on a hold gives in any direction, as a share of the strength.
WRAP = 0.06
JUG_WRAP = 0.14
PINCH_WRAP = 0.3  # between two surfaces that face straight away from each other
CHIP_SHARE = 0.35  # of the fingers, that find room on a foot chip
PALM = 1.0  # body weights that a hand can press with

# For each way of using a foot: its strength in body weights, the share of that which it can pull
# with in any direction on a flat hold and on a jug, and the friction that its shape adds.
_FOOT_USES = {
    "edge": (2.5, 0.02, 0.03, 0.0),
    "heel": (1.0, 0.08, 0.2, 0.4),
    "toe": (0.5, 0.08, 0.2, 0.0),
}
HOOKS = ("heel", "toe")
FOOT_DEPTHS = (0.0, 0.004, 0.008)  # m
FOOT_DEPTH_STRENGTHS = (0.0, 0.6, 1.0)
LEAST_WRAP = 0.03  # body weights, even on a bare face: about the weight of the hand or the foot

KEPT_GRIPS = 1024  # a wall has few shapes of hold, and an aim asks for its grip in every tick

_FACETS = 8
_AROUND = np.array([d for d in itertools.product((-1, 0, 1), repeat=3) if 0 < np.abs(d).sum() < 3])
_AROUND = _AROUND / np.linalg.norm(_AROUND, axis=1, keepdims=True)
_TURNS = np.arange(_FACETS) * (2 * math.pi / _FACETS)
GRIP_FACES = len(_AROUND) + _FACETS
# Each face's direction, in the wall's axes and then in those of the main cone.
_PATTERN = np.zeros((GRIP_FACES, 6))
_PATTERN[:-_FACETS, :3] = _AROUND
_PATTERN[-_FACETS:, 3:] = np.column_stack([np.cos(_TURNS), np.sin(_TURNS), np.ones(_FACETS)])


class Grip(NamedTuple):
    """A convex set of forces on a hold, in body weights: ``directions @ force <= limits``."""

    directions: Array
    limits: Array
    strength: float  # of the fingers or the foot, on its best surface
    best: Array  # the direction that it is made to be loaded in
    is_hook: bool = False

    def capacity(self, direction: Array) -> float:
        """The most that it holds along a unit vector."""
        return 1 / float((self.directions @ direction / self.limits).max())


class _Shape(NamedTuple):
    """All of a contact site that its grip depends on."""

    kind: str
    friction: float
    right: Vector
    out: Vector
    bearings: tuple[tuple[Vector, float], ...]


def hand_grip(site: ContactSite, fingers: float, chalk: float = 1.0) -> Grip:
    """A hand's grip. ``fingers`` is body weights for one hand on 20 mm, and ``chalk`` is 0 to 1."""
    return _hand_grip(_shape_of(site), fingers, chalk)


def foot_grip(site: ContactSite, use: str = "edge") -> Grip:
    """A foot's grip. ``use`` is edge, heel or toe. Edging on a bare face is smearing."""
    return _foot_grip(_shape_of(site), use)


def _shape_of(site: ContactSite) -> _Shape:
    axes = site.surface_axes
    bearings = tuple((vector(normal), depth) for normal, depth in site.bearings)
    return _Shape(site.kind, site.friction, vector(axes[0]), vector(axes[2]), bearings)


@lru_cache(KEPT_GRIPS)
def _hand_grip(site: _Shape, fingers: float, chalk: float) -> Grip:
    friction = SKIN_FRICTION * (1 + CHALK_GAIN * chalk) * site.friction
    out = site.out
    fingers *= CHIP_SHARE if site.kind == "foot" else 1.0
    cones = [(times(out, -1), BACKING_FRICTION, PALM)]
    outward = 0.0
    wrap = LEAST_WRAP
    strengths = []
    for normal, depth in site.bearings:
        incut = -dot(normal, out)
        jug = _jugness(incut, depth)
        strength = fingers * interpolate(depth, DEPTHS, DEPTH_STRENGTHS) * (1 + JUG_GAIN * jug)
        cones.append((times(normal, -1), friction, strength))
        strengths.append(strength)
        outward = max(outward, strength * (OUTWARD + OUTWARD_PER_INCUT * max(incut, 0.0)))
        wrap = max(wrap, strength * (WRAP + JUG_WRAP * jug) * _standing_out(incut))
    for ((first, _), a), ((second, _), b) in itertools.combinations(
        zip(site.bearings, strengths, strict=True), 2
    ):
        opposed = max(0.0, -dot(first, second))
        wrap = max(wrap, PINCH_WRAP * opposed * min(a, b))
    grip = _hull(site, cones, wrap)
    away = np.flatnonzero(grip.directions @ out > 0.999)
    grip.limits[away] = np.minimum(grip.limits[away], outward + wrap)
    return _frozen(grip)


@lru_cache(KEPT_GRIPS)
def _foot_grip(site: _Shape, use: str) -> Grip:
    strength, flat_pull, jug_pull, shape = _FOOT_USES[use]
    friction = RUBBER_FRICTION * site.friction
    out = site.out
    cones = [(times(out, -1), TOE_BACKING_FRICTION, strength)]
    wrap = LEAST_WRAP
    for normal, depth in site.bearings:
        incut = -dot(normal, out)
        share = interpolate(depth, FOOT_DEPTHS, FOOT_DEPTH_STRENGTHS)
        cones.append((times(normal, -1), friction + shape * _standing_out(incut), strength * share))
        pull = flat_pull + (jug_pull - flat_pull) * _jugness(incut, depth)
        wrap = max(wrap, strength * share * pull * _standing_out(incut))
    return _frozen(_hull(site, cones, wrap)._replace(is_hook=use in HOOKS))


def _frozen(grip: Grip) -> Grip:
    """Every site of the same shape shares it."""
    for array in (grip.directions, grip.limits, grip.best):
        array.setflags(write=False)
    return grip


def _jugness(incut: float, depth: float) -> float:
    return ramp(incut, (0, JUG_INCUT)) * ramp(depth, JUG_DEPTHS)


def _standing_out(incut: float) -> float:
    """1 for a surface square to the wall or incut, down to 0 for the wall itself."""
    return min(1.0, 1 + incut)


def _hull(site: _Shape, cones: list[tuple[Vector, float, float]], wrap: float) -> Grip:
    """The convex hull of friction cones, each an axis, a friction and a strength.

    The first is the wall behind the hold.
    """
    out = site.out
    bearings = cones[1:] or cones
    axis, friction, _ = max(bearings, key=lambda c: c[2] * (1.2 - abs(dot(c[0], out))))
    side = cross(axis, out)
    side = unit(side) if norm(side) > 0.1 else site.right
    side = add_scaled(side, out, -dot(side, out))
    slant = 1 / math.hypot(1, friction)
    facing = times(side, slant), times(cross(axis, side), slant), times(axis, -friction * slant)
    directions = _PATTERN @ np.array([side, cross(out, side), out, *facing])
    axes, frictions, strengths = map(np.array, zip(*cones, strict=True))
    # How far each cone, cut off at its strength, reaches along each direction.
    outside = np.arccos((directions @ axes.T).clip(-1, 1)) - np.arctan(frictions)
    limits = (strengths * np.cos(outside.clip(0, math.pi / 2))).max(axis=1, initial=wrap)
    best = ZERO
    for bearing, _, strength in bearings:
        best = add_scaled(best, bearing, strength**2)
    return Grip(directions, limits, max(cone[2] for cone in bearings), np.array(unit(best)))
