"""The techniques that the harder levels are set round, and a script with one taken out."""

from collections.abc import Callable, Sequence

from climber.base.terms import FEET, LIMBS
from climber.sim.scripts.reader import HAND_NAMES
from climber.solver.scripts.writer import ScriptLine

Lines = list[ScriptLine]

_FEET = [LIMBS[foot] for foot in FEET]
_CLOCKS = ("wait", "after")
USUAL_WAIT = 1.5  # s, the longest between two moves


def _without_turns(lines: Lines) -> Lines:
    return [line for line in lines if "twist" not in line]


def _without_hooks(lines: Lines) -> Lines:
    """The feet go to the same holds, and stand on them."""
    return [{key: value for key, value in line.items() if key != "hook"} for line in lines]


def _with_assisted_feet(lines: Lines) -> Lines:
    kept = (line for line in lines if not any(value in _FEET for value in line.values()))
    return [{"wait": 0, "assist": True}, *kept]


def _without_throws(lines: Lines) -> Lines:
    """Each is a plain reach."""
    return [{"reach" if key == "dyno" else key: line[key] for key in line} for line in lines]


def _without_rests(lines: Lines) -> Lines:
    """No hand hangs or chalks, and the climber never stops."""
    kept = (line for line in lines if "chalk" not in line and line.get("release") not in HAND_NAMES)
    return [
        line | {key: min(line[key], USUAL_WAIT) for key in _CLOCKS if key in line} for line in kept
    ]


_REMOVALS: dict[str, Callable[[Lines], Lines]] = {
    "turn": _without_turns,
    "drop knee": _without_turns,
    "heel hook": _without_hooks,
    "compression": _without_hooks,  # a heel keeps up the squeeze while a hand moves
    "own feet": _with_assisted_feet,
    "deadpoint": _without_throws,
    "rest": _without_rests,
}
TECHNIQUES = tuple(_REMOVALS)


def without(technique: str, lines: Sequence[ScriptLine]) -> Lines:
    """A waiting script's lines with one of ``TECHNIQUES`` taken out, and nothing else changed."""
    return _REMOVALS[technique](list(lines))
