"""Names a wall's holds as a climber would, and never by an id that only the file shows."""

import math
import re
from collections.abc import Sequence

import numpy as np

from climber.base.terms import Array
from climber.wall.contact_site import ContactSite
from climber.wall.model import Wall
from climber.wall.parts.holds import HOLD_KINDS, Hold

COLUMNS = "ABCDEFGHIJK"
GRID_ID = re.compile(rf"([{COLUMNS}])(\d\d?)")
LABEL_MARGIN = 0.08  # m from a board's edge to its letters and numbers
GRID_PITCH = 0.2  # m between a board's columns, and between its rows
SIDEPULL = 45.0  # degrees of rotation, from which a hold is one
UNDERCLING = 135.0
SAME_HEIGHT = 0.1  # m, within which two holds of a kind are told apart by their sides
_ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


def grid_positions(wall: Wall) -> dict[str, tuple[int, int]]:
    """The column and the row, from 0, of each hold of a board that has letters and numbers.

    A board is known by ids such as F5 that agree with where the holds are. Other walls have none.
    """
    found = {}
    origins = []
    for hold in wall.holds.values():
        if (match := GRID_ID.fullmatch(hold.id)) and hold.panel.id == "board" and int(match[2]):
            found[hold.id] = COLUMNS.index(match[1]), int(match[2]) - 1
            origins.append(np.array(hold.at) - GRID_PITCH * np.array(found[hold.id]))
    return found if origins and np.ptp(origins, axis=0).max() < GRID_PITCH / 4 else {}


def grid_labels(wall: Wall) -> list[tuple[str, Array]]:
    """A board's letters along its top and its numbers up both sides, each with its place."""
    if not (grid := grid_positions(wall)):
        return []
    id, place = next(iter(grid.items()))
    panel = wall.holds[id].panel
    left, low = np.array(wall.holds[id].at) - GRID_PITCH * np.array(place)
    rows = math.ceil((panel.size[1] - low) / GRID_PITCH - 0.25)
    edge = panel.size[0] / 2 + LABEL_MARGIN
    top = panel.size[1] + LABEL_MARGIN
    letters = [(letter, (left + GRID_PITCH * i, top)) for i, letter in enumerate(COLUMNS)]
    numbers = [(str(i + 1), (x, low + GRID_PITCH * i)) for i in range(rows) for x in (-edge, edge)]
    return [(text, panel.point(*at)) for text, at in letters + numbers]


def shape_of(hold: Hold) -> str:
    """Its kind, or the way that it is pulled if that is not downward."""
    turn = abs((hold.rotation + 180) % 360 - 180)
    if hold.kind == "foot":
        return "foothold"
    if hold.kind == "pinch" or turn < SIDEPULL:
        return hold.kind
    return "undercling" if turn > UNDERCLING else "sidepull"


class HoldNames:
    """A board's holds go by their letters and numbers, and any others by shape and place."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._grid = grid_positions(wall)

    def of_site(self, site: ContactSite) -> str:
        return self.of(site.id, site.kind, site.point)

    def of(self, id: str | None, kind: str | None, point: Array | Sequence[float]) -> str:
        """The name of a hold, or of a place on a bare surface."""
        if kind == "ground":
            return "the ground"
        if kind not in HOLD_KINDS or id is None:
            return f"the {'rock' if kind == 'rock' else 'wall'} {point[2]:.1f} m up"
        hold = self._wall.holds[id]
        shape = shape_of(hold)
        if id in self._grid:
            return f"{shape} {id}"
        if self._grid and hold.panel.id == "kickboard":
            return f"the kickboard under {self._column_over(hold)}"
        if self._wall.route.finish == (id,):
            return f"the finishing {shape}"
        return f"the {self._side(hold)}{shape} {hold.grip_point[2]:.1f} m up"

    def _column_over(self, hold: Hold) -> str:
        id, (column, _) = next(iter(self._grid.items()))
        column += round((hold.at[0] - self._wall.holds[id].at[0]) / GRID_PITCH)
        heights = {each.at[1] for each in self._wall.holds.values() if each.panel == hold.panel}
        row = "" if len(heights) == 1 else ", high" if hold.at[1] == max(heights) else ", low"
        return COLUMNS[min(max(column, 0), len(COLUMNS) - 1)] + row

    def _side(self, hold: Hold) -> str:
        """A word and a space that tell it from others of its shape at its height, if it has any."""
        wall = self._wall
        way = wall.grip_points - hold.grip_point
        level = np.flatnonzero(np.abs(way[:, 2]) < SAME_HEIGHT)
        alike = [i for i in level if shape_of(wall.holds_in_order[i]) == shape_of(hold)]
        to_left = int((way[alike] @ hold.panel.axes[0] < -1e-6).sum())
        if len(alike) == 1:
            return ""
        if to_left in (0, len(alike) - 1):
            return "right " if to_left else "left "
        if len(alike) == 3:
            return "middle "
        return f"{_ORDINALS[to_left - 1]}-from-left " if to_left <= len(_ORDINALS) else ""
