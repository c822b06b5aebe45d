"""The ranges of the numbers that several tables of a wall file share."""

from climber.base.files.toml_tables import Table
from climber.base.terms import Array
from climber.base.values import Number
from climber.wall.parts.panels import Panel, VolumeFace

POSITION = Number(-1000, 1000, "m")
PANEL_SIZE = Number(0.05, 200, "m")
TURN = Number(-360, 360, "degrees")
FRICTION = Number(0.05, 3)  # as a multiple of usual rock's
EDGE_TOLERANCE = 1e-6  # m: rounding must not push a hold on the very edge off its panel


def check_on_panel(table: Table, panel: Panel, at: tuple[float, ...], point: Array) -> None:
    """Refuse a table's ``at`` if it is off the panel, or puts its point under the ground."""
    if panel.distance_off(at) > EDGE_TOLERANCE:
        raise table.error("at", f"[{at[0]:g}, {at[1]:g}] is {_off(panel)}")
    if point[2] < 0:
        raise table.error("at", f"it is {-point[2]:.2f} m below the ground")


def _off(panel: Panel) -> str:
    """The end of a message, which says what a place is off and where that is."""
    if not panel.outline:
        width, length = panel.size
        return (
            f"off panel {panel.id!r}, which spans "
            f"{-width / 2:g} to {width / 2:g} m across and 0 to {length:g} m up"
        )
    if isinstance(panel, VolumeFace):
        corners = ", ".join(f"[{right:z.2f}, {up:z.2f}]" for right, up in panel.outline)
        return f"off face {panel.name!r} of volume {panel.volume.id!r}, whose corners are {corners}"
    return f"outside the outline of panel {panel.id!r}"
