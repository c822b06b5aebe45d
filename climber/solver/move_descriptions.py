"""Tells the moves of a climb in words, from its script and from what happened."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from climber.base.terms import FEET, HANDS, LIMBS, TICKS_PER_SECOND, Vector
from climber.base.vectors import vector
from climber.sim.frame import Frame
from climber.solver.model.sites import place_name
from climber.solver.search.rollout import ScriptLine
from climber.wall.model import HOLD_KINDS

STEEP = -0.3  # the upward part of a face's normal, below which a foot on it only steadies
FLAGGING = 0.35  # m to the side of its hip, from which a smear is a flag
SHARING = 0.15  # m between two tips on one hold


@dataclass(frozen=True)
class Move:
    """One limb going somewhere."""

    t: float  # s, when it sets out
    limb: str
    kind: str  # reach, match, dyno, rest, mantle, step, swap, smear, flag, heel or toe
    hold: str | None  # the id of a marked one
    point: Vector  # where it arrives
    words: str


def describe_moves(lines: Sequence[ScriptLine], frames: Sequence[Frame]) -> tuple[Move, ...]:
    """``frames`` has one for every tick."""
    return tuple(_moves(lines, frames))


def _moves(lines: Sequence[ScriptLine], frames: Sequence[Frame]) -> Iterator[Move]:
    resting: set[str] = set()
    for line in lines:
        later = frames[round(line["t"] * TICKS_PER_SECOND) - frames[0].tick :]
        if not later:
            return
        if line.get("jump"):
            point = vector(later[0].tips[0])
            yield Move(line["t"], LIMBS[0], "mantle", None, point, "Mantle over the top.")
        elif name := line.get("chalk"):
            resting.add(name)
            words = f"Rest: chalk up and shake out the {name.replace('_', ' ')}."
            point = vector(later[0].tips[LIMBS.index(name)])
            yield Move(line["t"], name, "rest", None, point, words)
        elif (name := line.get("reach")) in resting:
            resting.remove(name)
        elif name := name or line.get("dyno"):
            for limb in HANDS if name == "both" else (LIMBS.index(name),):
                grabs = (f for f in later[1:] if ("grab", LIMBS[limb]) in (e[:2] for e in f.events))
                after = next(grabs, None)
                if after and after.holds[limb] == line.get("hold", after.holds[limb]):
                    onward = next((f for f in later if not all(f.holds[:2])), later[-1])
                    yield _move(line, limb, later[0], after, onward)


def _move(line: ScriptLine, limb: int, before: Frame, after: Frame, onward: Frame) -> Move:
    """``onward`` is when a hand next lets go."""
    point, hold_kind = vector(after.tips[limb]), after.hold_kinds[limb]
    who = LIMBS[limb].replace("_", " ")
    place = place_name(after.holds[limb], hold_kind, point)
    other = limb ^ 1
    same_hold = before.holds[other] == after.holds[limb]
    shared = same_hold and math.dist(before.tips[other], point) < SHARING
    if "dyno" in line:
        kind, words = "dyno", f"Dyno, and catch {place} with the {who}."
    elif limb not in FEET:
        kind = "match" if shared else "reach"
        words = f"Match the {who} on {place}." if shared else f"{who.capitalize()} to {place}."
    elif hook := line.get("hook"):
        kind, words = hook, f"Hook the {who.split()[0]} {hook} on {place}."
    elif hold_kind == "face":
        aside = abs((after.tips[limb] - after.keyjoints[limb]) @ after.face[0])
        kind = "flag" if aside > FLAGGING or after.face[2, 2] < STEEP else "smear"
        words = f"{kind.capitalize()} the {who} on {place}."
    elif shared and onward.holds[other] != after.holds[limb]:
        kind, words = "swap", f"Swap feet on {place}: the {who} takes it."
    elif shared:
        kind, words = "match", f"Match the {who} on {place}."
    else:
        kind, words = "step", f"{who.capitalize()} to {place}."
    hold = after.holds[limb] if hold_kind in HOLD_KINDS else None
    return Move(line["t"], LIMBS[limb], kind, hold, point, words)
