"""From a wall to its code, and from a code to a wall."""

import math
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from climber.base.errors import InputError
from climber.base.files.overwrite_rule import Outputs
from climber.boards.output_folder import OutputFolder
from climber.sharing import board_problems, routes, spelling
from climber.sharing.packing import Packer, Unpacker
from climber.wall.format.reader import parse_wall
from climber.wall.format.writer import wall_text
from climber.wall.model import Wall

# By a code's first letter, which is also the version of what follows it.
KINDS = {
    "D": (routes.pack_daily, routes.unpack_daily),
    "R": (routes.pack_route, routes.unpack_route),
    "M": (board_problems.pack_moonboard, board_problems.unpack_moonboard),
    "B": (board_problems.pack_placed, board_problems.unpack_placed),
}
BOARD_KINDS = ("M", "B")
SAME_PLACE = 0.01  # m
RECEIVED_FOLDER = "shared"  # among the user's walls
OTHER_GRIPS = (
    "Its holds or its start differ from those that an import gives, and a code has only the "
    "holds' places. To share it exactly, send its wall file."
)


class Code(NamedTuple):
    text: str
    caveat: str = ""  # how its wall differs from the one that was shared


def code_of(wall: Wall) -> Code:
    """The code of a generated route or a board problem. Any other wall raises ``InputError``."""
    why = "only a generated route or a board problem has a code"
    for kind, (pack, _) in KINDS.items():
        if pack(wall, packer := Packer()):
            text = spelling.spell(kind, packer.value)
            made = wall_of(text)
            if _layout(made) == _layout(wall) and _has_same_places(made, wall):
                if _grips(made) == _grips(wall):
                    return Code(text)
                if kind in BOARD_KINDS:
                    return Code(text, OTHER_GRIPS)
            why = "it has been edited since it was generated or imported, so it has no code"
    raise InputError(f"{why}; send its wall file instead")


def wall_of(typed: str, name: str = "") -> Wall:
    """The wall of a code, however that was typed. Raises ``InputError`` with what is wrong."""
    kind, number = spelling.read(typed)
    if kind not in KINDS:
        raise InputError("the code needs a newer Climber")
    wall = KINDS[kind][1](numbers := Unpacker(number))
    if numbers.rest:
        raise InputError("the code needs a newer Climber")
    if kind in BOARD_KINDS:
        checksum = spelling.spell(kind, number).replace("-", "")[-spelling.CHECK_LENGTH :]
        wall = replace(wall, name=f"{wall.name} {checksum}")
    return parse_wall(wall_text(replace(wall, name=name or wall.name)), "the code's wall")


def keep_wall(wall: Wall, walls_folder: Path) -> Path:
    """Write a code's wall among the user's walls, unless it is there. No file is replaced."""
    with Outputs("receive", False, keeps_receipts=False) as outputs:
        return OutputFolder(walls_folder / RECEIVED_FOLDER, outputs).add(wall.name, wall.text)


def _layout(wall: Wall) -> tuple[object, ...]:
    """All that a climb depends on, but for its holds and its start."""
    route = replace(wall.route, start={}, finish=())
    others = wall.volumes, wall.bolts, wall.wind, wall.spawn, wall.goal, wall.sentries
    has_rock = "[[meshes]]" in wall.text
    return wall.panels, route, len(wall.holds), has_rock, *others


def _has_same_places(first: Wall, second: Wall) -> bool:
    return all(
        any(math.dist(point, other) < SAME_PLACE for other in second.grip_points)
        for point in first.grip_points
    )


def _grips(wall: Wall) -> set[object]:
    """Each hold with its part in the route, whatever its id is."""
    route = wall.route
    return {
        (
            replace(hold, id=""),
            name in route.finish,
            *(limb for limb, place in sorted(route.start.items()) if place == name),
        )
        for name, hold in wall.holds.items()
    }
