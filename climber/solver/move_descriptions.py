"""Describes the moves of a climb in words, from its commands and frames."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from climber.base.terms import FEET, LIMBS, Vector
from climber.base.vectors import vector
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.sim.scripts.playback import Played
from climber.solver.model.sites import place_name
from climber.wall.model import HOLD_KINDS

STEEP = -0.3  # the upward part of a face's normal, below which a foot on it only steadies
FLAGGING = 0.35  # m to the side of its hip, from which a smear is a flag
SHARING = 0.15  # m between two tips on one hold


@dataclass(frozen=True)
class Move:
    """One limb's move, as the solver lists it."""

    t: float  # s, when it sets out
    limb: str
    kind: str  # reach, match, dyno, rest, mantle, step, swap, smear, flag, heel or toe
    hold: str | None  # the id of a marked hold, and None on rock or a bare face
    point: Vector  # where it arrives
    words: str


def describe_moves(steps: Sequence[Played]) -> tuple[Move, ...]:
    """The moves that were completed in a run. ``steps`` has its first frame and every tick."""
    return tuple(_moves(steps))


def _moves(steps: Sequence[Played]) -> Iterator[Move]:
    frames = [step.frame for step in steps]
    resting: set[str] = set()
    for index, (command, _) in enumerate(steps[1:]):
        before = frames[index]
        t = round(before.t, 3)
        if command.jump:
            yield Move(t, LIMBS[0], "mantle", None, vector(before.tips[0]), "Mantle over the top.")
        for name in command.chalk:
            resting.add(name)
            words = f"Rest: chalk up and shake out the {name.replace('_', ' ')}."
            yield Move(t, name, "rest", None, vector(before.tips[LIMBS.index(name)]), words)
        for name, goal in (*command.reach.items(), *command.dyno.items()):
            if name in resting:  # it only takes its hold again
                resting.remove(name)
                continue
            limb = LIMBS.index(name)
            later = frames[index + 1 :]
            after = next((f for f in later if ("grab", name) in (e[:2] for e in f.events)), None)
            if after and (after.holds[limb] == goal or not isinstance(goal, str)):
                onward = next((f for f in (before, *later) if not all(f.holds[:2])), frames[-1])
                yield _move(command, limb, before, after, onward)


def _move(command: Command, limb: int, before: Frame, after: Frame, onward: Frame) -> Move:
    """The frames are from before the command, at the limb's grab, and when a hand next lets go."""
    point = vector(after.tips[limb])
    hold_kind = after.hold_kinds[limb]
    who = LIMBS[limb].replace("_", " ")
    place = place_name(after.holds[limb], hold_kind, point)
    other = limb ^ 1
    same_hold = before.holds[other] == after.holds[limb]
    shared = same_hold and math.dist(before.tips[other], point) < SHARING
    if LIMBS[limb] in command.dyno:
        kind = "dyno"
        words = f"Dyno, and catch {place} with the {who}."
    elif limb not in FEET:
        kind = "match" if shared else "reach"
        words = f"Match the {who} on {place}." if shared else f"{who.capitalize()} to {place}."
    elif hook := command.hook.get(LIMBS[limb]):
        kind = hook
        words = f"Hook the {who.split()[0]} {hook} on {place}."
    elif hold_kind == "face":
        aside = abs((after.tips[limb] - after.keyjoints[limb]) @ after.face[0])
        kind = "flag" if aside > FLAGGING or after.face[2, 2] < STEEP else "smear"
        words = f"{kind.capitalize()} the {who} on {place}."
    elif shared and onward.holds[other] != after.holds[limb]:
        kind = "swap"
        words = f"Swap feet on {place}: the {who} takes it."
    elif shared:
        kind = "match"
        words = f"Match the {who} on {place}."
    else:
        kind = "step"
        words = f"{who.capitalize()} to {place}."
    hold = after.holds[limb] if hold_kind in HOLD_KINDS else None
    return Move(round(before.t, 3), LIMBS[limb], kind, hold, point, words)
