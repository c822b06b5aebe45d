"""The ranges of the numbers that several tables of a wall file share."""

from climber.base.files.toml_tables import Table
from climber.base.terms import Array
from climber.base.values import Number
from climber.wall.model import Panel

POSITION = Number(-1000, 1000, "m")
TURN = Number(-360, 360, "degrees")
FRICTION = Number(0.05, 3)  # as a multiple of usual rock's
EDGE_TOLERANCE = 1e-6  # m: rounding must not push a hold on the very edge off its panel


def check_on_panel(table: Table, panel: Panel, at: tuple[float, ...], point: Array) -> None:
    """Refuse a table's ``at`` if it is off the panel, or puts its point under the ground."""
    right, up = at
    width, length = panel.size
    if max(abs(right) - width / 2, -up, up - length) > EDGE_TOLERANCE:
        raise table.error(
            "at",
            f"[{right:g}, {up:g}] is off panel {panel.id!r}, which spans "
            f"{-width / 2:g} to {width / 2:g} m across and 0 to {length:g} m up",
        )
    if point[2] < 0:
        raise table.error("at", f"it is {-point[2]:.2f} m below the ground")
