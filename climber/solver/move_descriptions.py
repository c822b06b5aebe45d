"""Describes the moves of a climb in words, from its commands and frames."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from climber.base.terms import FEET, LIMBS, SEGMENTS, Vector
from climber.base.vectors import vector
from climber.control.rest_poses import CHALK_TICKS
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.sim.scripts.playback import Played
from climber.wall.hold_names import HoldNames
from climber.wall.model import Wall

STEEP = -0.3  # the upward part of a face's normal, below which a foot on it only steadies
FLAGGING = 0.35  # m to the side of its hip, from which a smear is a flag
SHARING = 0.15  # m between two tips on one hold
CROSSING = 0.1  # m past the other hand
TURNED = 35.0  # degrees of the hips from square
DROPPED = 0.15  # m up the face from a foot to its knee, under which that knee is dropped
STRAIGHT_ARM = 0.96  # of its reach, which an elbow bent by 30° leaves
SIDES = ("left", "right")


@dataclass(frozen=True)
class Move:
    """One limb's move, as the solver lists it."""

    t: float  # s, when it sets out
    limb: str
    kind: str  # reach, match, deadpoint, dyno, rest, mantle, step, swap, smear, flag, heel or toe
    hold: str | None  # the id of a marked hold, and None on rock or a bare face
    point: Vector  # where it arrives
    words: str


def describe_moves(steps: Sequence[Played], wall: Wall) -> tuple[Move, ...]:
    """The moves that were completed in a run. ``steps`` has its first frame and every tick."""
    return tuple(_moves(steps, HoldNames(wall)))


def _moves(steps: Sequence[Played], names: HoldNames) -> Iterator[Move]:
    frames = [step.frame for step in steps]
    resting: set[str] = set()
    last_hand = None
    for index, (command, _) in enumerate(steps[1:]):
        before = frames[index]
        t = round(before.t, 3)
        if command.jump:
            yield Move(t, LIMBS[0], "mantle", None, vector(before.tips[0]), "Mantle over the top.")
        for name in command.chalk:
            resting.add(name)
            hand = LIMBS.index(name)
            words = _rest_words(hand, frames[min(index + CHALK_TICKS, len(frames) - 1)])
            yield Move(t, name, "rest", None, vector(before.tips[hand]), words)
        for name, goal in (*command.reach.items(), *command.dyno.items()):
            if name in resting:  # it only takes its hold again
                resting.remove(name)
                continue
            limb = LIMBS.index(name)
            grabs = (i for i in range(index + 1, len(frames)) if _grabs(frames[i], name))
            if (end := next(grabs, None)) is None:
                continue
            after = frames[end]
            if after.holds[limb] != goal and isinstance(goal, str):
                continue
            place = names.of(after.holds[limb], after.hold_kinds[limb], after.tips[limb])
            if limb in FEET:
                onward = next((f for f in frames[index:] if not all(f.holds[:2])), frames[-1])
                kind, words = _foot_move(command, limb, place, before, after, onward)
            else:
                during = frames[index : end + 1]
                kind, words = _hand_move(command, limb, place, during, again=last_hand == limb)
                last_hand = limb
            yield Move(t, name, kind, after.marked_holds[limb], vector(after.tips[limb]), words)


def _grabs(frame: Frame, limb: str) -> bool:
    return any(event[:2] == ("grab", limb) for event in frame.events)


def _name(limb: int) -> str:
    return LIMBS[limb].replace("_", " ")


def _is_shared(limb: int, before: Frame, after: Frame) -> bool:
    """Whether a limb has joined the other of its pair."""
    other = limb ^ 1
    is_near = math.dist(before.tips[other], after.tips[limb]) < SHARING
    return before.holds[other] == after.holds[limb] and is_near


def _rest_words(hand: int, frame: Frame) -> str:
    other = 1 - hand
    stretch = math.dist(frame.tips[other], frame.keyjoints[other]) / frame.reach[other]
    arm = f" on a straight {SIDES[other]} arm" if stretch > STRAIGHT_ARM else ""
    return f"Rest{arm}: chalk up and shake out the {_name(hand)}."


def _hand_move(
    command: Command, hand: int, place: str, frames: Sequence[Frame], again: bool
) -> tuple[str, str]:
    """A kind and words, from the frames up to the grab. ``again`` is if this hand moved last."""
    before, after = frames[0], frames[-1]
    who = _name(hand)
    is_jump = LIMBS[hand] in command.dyno
    stays_on = all(frame.holds[1 - hand] and any(frame.holds[FEET[0] :]) for frame in frames)
    if is_jump and not stays_on:
        return "dyno", f"Dyno, and catch {place} with the {who}."
    across = (after.tips[hand] - after.tips[1 - hand]) @ after.face[0]
    if _is_shared(hand, before, after):
        kind, action = "match", f"{'throw to ' * is_jump}match the {who} on {place}"
    elif is_jump:
        kind, action = "deadpoint", f"deadpoint with the {who} to {place}"
    elif after.holds[1 - hand] and across * (1 - 2 * hand) > CROSSING:
        kind, action = "reach", f"cross the {who} over to {place}"
    elif again and before.holds[hand]:
        kind, action = "reach", f"bump the {who} on to {place}"
    else:
        kind, action = "reach", f"{who} to {place}"
    words = ", then ".join(filter(None, (_technique(before, after), action)))
    return kind, f"{words[0].upper()}{words[1:]}."


def _technique(before: Frame, after: Frame) -> str:
    """What the hips and the legs do for a hand move, or "" if nothing that has a name."""
    parts = []
    if abs(after.hip_twist) > TURNED:
        side = int(after.hip_twist > 0)
        foot = FEET[side]
        knee = after.segment_positions[SEGMENTS.index(f"{SIDES[side]}_shank")]
        over_foot = (knee - after.tips[foot]) @ after.face[1]
        is_dropped = after.marked_holds[foot] and not after.hooks[foot] and over_foot < DROPPED
        parts.append(
            f"drop the {SIDES[side]} knee" if is_dropped else f"turn the {SIDES[side]} hip in"
        )
    for name, foot in zip(SIDES, FEET, strict=True):
        if after.hold_kinds[foot] == "face" and before.hold_kinds[foot] != "face":
            parts.append(f"flag the {name} leg")
    return " and ".join(parts)


def _foot_move(
    command: Command, foot: int, place: str, before: Frame, after: Frame, onward: Frame
) -> tuple[str, str]:
    """The frames are from before the command, at the foot's grab, and when a hand next lets go."""
    who = _name(foot)
    if hook := command.hook.get(LIMBS[foot]):
        return hook, f"Hook the {who.split()[0]} {hook} on {place}."
    if after.hold_kinds[foot] == "face":
        aside = abs((after.tips[foot] - after.keyjoints[foot]) @ after.face[0])
        kind = "flag" if aside > FLAGGING or after.face[2, 2] < STEEP else "smear"
        return kind, f"{kind.capitalize()} the {who} on {place}."
    if not _is_shared(foot, before, after):
        return "step", f"{who.capitalize()} to {place}."
    if onward.holds[foot ^ 1] != after.holds[foot]:
        return "swap", f"Swap feet on {place}: the {who} takes it."
    return "match", f"Match the {who} on {place}."
