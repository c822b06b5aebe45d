"""The bot that only clicks: a script's hand moves, with the feet left to the assist."""

from collections.abc import Sequence

from climber.sim.scripts.reader import HAND_NAMES
from climber.solver.scripts.writer import ScriptLine

PAUSE = 1.5  # s before each move, in which the assist can place both feet

_MOVERS = ("both", *HAND_NAMES)
_PLACE_KEYS = ("hold", "at")
_HAND_KEYS = ("clip", "move", "jump")  # the last two mantle


def hand_moves(lines: Sequence[ScriptLine], pause: float = PAUSE) -> list[ScriptLine]:
    """The reaches, dynos, clips and mantles of a script, with no shift, turn, step or rest."""
    moves = []
    for line in lines:
        move = {key: line[key] for key in ("reach", "dyno") if line.get(key) in _MOVERS}
        move |= {key: line[key] for key in _PLACE_KEYS if move and key in line}
        move |= {key: line[key] for key in _HAND_KEYS if key in line}
        moves += [{"wait": pause} | move] if move else []
    return [{"wait": 0, "assist": True}, *moves]
