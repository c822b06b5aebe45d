"""A scale of board holds from the worst to the best, which get deeper and more incut together.

A hold's quality is the logarithm of the load that it bears on a wall of 40°, over a typical one's.
"""

import math

import numpy as np

from climber.base.terms import Array
from climber.boards.geometry.grips import HoldGrip
from climber.solver.model.demands import stance_load
from climber.solver.model.sites import HAND, Sites
from climber.solver.model.survey import site_of
from climber.solver.setting.route_setter import kind_for
from climber.wall.contact_site import on_hold
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel

SIZES = np.geomspace(0.006, 0.06, 60)  # m
INCUTS = np.linspace(15.0, 45.0, 60)  # degrees
TYPICAL_SIZE = 0.026  # m
SINE = math.sin(math.radians(40))


def _capacities(grips: list[HoldGrip]) -> Array:
    """Two rows: what each bears down and out, for fingers of 1."""
    panel = Panel("", (0.0, 0.0, 0.0), (1.0, 1.0))
    holds = [Hold("", panel, (0.0, 0.0), g.kind, 0.0, g.size, g.friction, g.incut) for g in grips]
    sites = Sites([site_of(on_hold(hold), HAND, 1.0) for hold in holds])
    return np.array([sites.holding, sites.outward])


def _log_loads(capacities: Array) -> Array:
    return np.asarray(np.log(stance_load(np.array(SINE), *capacities)))


_CAPACITIES = _capacities([HoldGrip("edge", 0, *pair) for pair in zip(SIZES, INCUTS, strict=True)])
_TYPICAL = np.interp(TYPICAL_SIZE, SIZES, _log_loads(_CAPACITIES))
QUALITIES = _TYPICAL - _log_loads(_CAPACITIES)


def capacities_at(qualities: Array) -> tuple[Array, Array]:
    """What holds of these qualities bear down and out, for fingers of 1."""
    down, out = _CAPACITIES
    return np.interp(qualities, QUALITIES, down), np.interp(qualities, QUALITIES, out)


def quality_of(grip: HoldGrip) -> float:
    return float(_TYPICAL - _log_loads(_capacities([grip]))[0])


def grip_for(quality: float, rotation: float = 0.0) -> HoldGrip:
    """The hold of a quality, or the scale's nearest end."""
    size = float(np.interp(quality, QUALITIES, SIZES))
    incut = float(np.interp(quality, QUALITIES, INCUTS))
    return HoldGrip(kind_for(size), round(rotation), round(size, 4), round(incut, 1))
