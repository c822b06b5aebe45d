"""The keys of a wall file that make a panel move."""

import math
from collections.abc import Callable

import numpy as np

from climber.base.errors import InputError
from climber.base.files.toml_tables import Table
from climber.base.terms import Array, Vector
from climber.base.values import Number
from climber.base.vectors import vector
from climber.wall.format.ranges import POSITION
from climber.wall.parts.motions import Hang, Sway, Swing, Turn
from climber.wall.parts.panels import Panel

MOTIONS = ("sway", "swing", "turn", "hang")
MOST_SPEED = 10.0  # m/s, of any part of a panel. A much faster one would pass through a hand.

OFFSET = Number(-100, 100, "m")
PERIOD = Number(0.5, 3600, "s")
ANGLE = Number(-180, 180, "degrees")
MASS = Number(5, 100_000, "kg")
LEAST_AXIS = 1e-6  # the direction of a shorter axis is rounding error


def read_motion(table: Table, panel: Panel) -> Sway | Swing | Turn | Hang | None:
    """The motion that a panel's table gives it. ``panel`` is the panel at rest."""
    given = [key for key in table if key in MOTIONS]
    if not given:
        return None
    if len(given) > 1:
        raise table.error(given[1], f"a panel moves in one way only, and this has {given[0]!r}")
    key = given[0]
    keys = table.table(given[0])
    motion = _READERS[key](keys, panel)
    depths = (0, -panel.depth) if panel.is_block else (0,)
    corners = [panel.point(right, up, out) for right, up in panel.corners for out in depths]
    check_speed(table, key, motion, np.array(corners))
    return motion


def check_speed(table: Table, key: str, motion: Sway | Swing | Turn | Hang, points: Array) -> None:
    """Refuse a key that would have a motion carry any of some points too fast."""
    if not isinstance(motion, Hang) and (speed := _top_speed(motion, points)) > MOST_SPEED:
        period = math.ceil(10 * motion.period * speed / MOST_SPEED) / 10
        raise table.error(
            key,
            f"the panel would move at {speed:.3g} m/s, and the limit is {MOST_SPEED:g}; "
            f"give a period of at least {period:g} s",
        )


def _sway(table: Table, _: Panel) -> Sway:
    table.allow("offset", "period")
    return Sway(table.need("offset", OFFSET.vector), table.need("period", PERIOD))


def _swing(table: Table, panel: Panel) -> Swing:
    table.allow("pivot", "axis", "angle", "period")
    hinge = _hinge(table, panel.point_by_shares(0.5, 1), panel.axes[0])
    return Swing(*hinge, table.need("angle", ANGLE), table.need("period", PERIOD))


def _turn(table: Table, panel: Panel) -> Turn:
    table.allow("pivot", "axis", "period")
    hinge = _hinge(table, panel.point_by_shares(0.5, 0.5), panel.axes[2])
    return Turn(*hinge, table.need("period", PERIOD))


def _hang(table: Table, panel: Panel) -> Hang:
    table.allow("pivot", "axis", "mass")
    hinge = _hinge(table, panel.point_by_shares(0.5, 1), panel.axes[0])
    return Hang(*hinge, table.need("mass", MASS))


_READERS: dict[str, Callable[[Table, Panel], Sway | Swing | Turn | Hang]] = {
    "sway": _sway,
    "swing": _swing,
    "turn": _turn,
    "hang": _hang,
}


def _hinge(table: Table, usual_pivot: Array, usual_axis: Array) -> tuple[Vector, Vector]:
    """The pivot and the axis that a table gives, or the usual ones."""
    return (
        table.get("pivot", POSITION.vector, vector(usual_pivot)),
        table.get("axis", _direction, vector(usual_axis)),
    )


def _direction(value: object) -> Vector:
    axis = Number(-1000, 1000).vector(value)
    if math.hypot(*axis) < LEAST_AXIS:
        raise InputError("must point somewhere, as [1, 0, 0] does")
    return axis


def _top_speed(motion: Sway | Swing | Turn, points: Array) -> float:
    """The greatest speed that any of some points reaches, in m/s."""
    rate = 2 * math.pi / motion.period
    if isinstance(motion, Sway):
        return rate * math.hypot(*motion.offset)
    arms = np.cross(points - motion.pivot, motion.axis) / math.hypot(*motion.axis)
    radius = float(np.linalg.norm(arms, axis=1).max())
    return rate * radius * (abs(math.radians(motion.angle)) if isinstance(motion, Swing) else 1)
