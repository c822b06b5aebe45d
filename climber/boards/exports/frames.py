"""Parses the frames string of a Kilter or Tension climb: ``p<placement>r<role>``, repeated."""

import re
from collections.abc import Mapping

from climber.base.errors import InputError
from climber.base.values import show
from climber.boards.roles import Role
from climber.boards.sheets.columns import ROLES, meaning_of
from climber.boards.sheets.fields import Cell
from climber.boards.sheets.user_mappings import UserMappings

FRAMES = re.compile(r"(?:p\d{1,9}r\d{1,9}\s*)+", re.IGNORECASE | re.ASCII)


def read_frames(
    frames: object, roles: Mapping[int, Role], mappings: UserMappings
) -> tuple[dict[str, list[str]], str]:
    """The holds in each role, and the board that the roles belong to."""
    text = str(frames).strip()
    if not FRAMES.fullmatch(text):
        if re.search(r"x\d", text) and FRAMES.match(text):
            raise InputError("its holds change from frame to frame, which a wall's cannot")
        raise InputError(f"frames must be like p1086r15p1178r12, not {show(frames)}")
    holds: dict[str, list[str]] = {name: [] for name in ROLES}
    board = ""
    for placement, number in re.findall(r"(\d+)[rR](\d+)", text):
        mapped = mappings.value(number, "role")
        if mapped is None:  # the user said to ignore this role
            continue
        role = roles.get(int(number)) if mapped == number else Role(meaning_of(str(mapped)))
        if role is None or role.name not in ROLES:
            cause = Cell("role", number).unknown(f"the role of placement {placement}", "middle")
            raise InputError(cause)
        holds[role.name].append(f"p{int(placement)}")
        board = role.board or board
    return holds, board
