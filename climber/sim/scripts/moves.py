"""Watches the moves that a script's line starts, to tell when each has ended or cannot end.

Everything here is plain data and reads only frames, so that a snapshot can copy it.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from climber.base.terms import HANDS, LIMBS, TICKS_PER_SECOND, Event
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.sim.scripts.script import redirected_limbs

ARRIVED = 0.02  # m from every keyjoint to its target, or from a tip to its aim
TWIST_LEVER = 0.4  # m, to count an angle of the hips as a distance
NEARER = 0.002  # m that count as progress
STOPPED_TICKS = 15  # without progress, after which a shift or an aim has stopped
STUCK_TICKS = 3 * TICKS_PER_SECOND  # without progress, after which a limb cannot get its hold
# The same while it still moves, as a weak climber's does, or a panel may bring the hold back.
STUCK_TICKS_MOVING = 15 * TICKS_PER_SECOND
STILL_TICKS = TICKS_PER_SECOND  # within ``ARRIVED`` of one distance, after which a limb is still


class StuckError(Exception):
    """A move cannot end."""

    def __init__(self, cause: str, limb: str = "", hold: str = "") -> None:
        super().__init__(cause)
        self.event = Event("stuck", limb, hold, cause)


@dataclass
class Progress:
    """The least distance so far, the ticks since it last fell, and those since it last changed."""

    nearest: float = math.inf
    idle_ticks: int = 0
    still_at: float = math.inf
    still_ticks: int = 0

    def add(self, distance: float) -> None:
        self.still_ticks += 1
        if abs(distance - self.still_at) > ARRIVED:
            self.still_at = distance
            self.still_ticks = 0
        if distance < self.nearest - NEARER:
            self.nearest = distance
            self.idle_ticks = 0
        else:
            self.idle_ticks += 1

    def has_arrived_or_stopped(self, distance: float) -> bool:
        self.add(distance)
        return distance < ARRIVED or self.idle_ticks >= STOPPED_TICKS


@dataclass
class Move:
    """A move under way."""

    limbs: tuple[str, ...] = ()  # a new order to any of these replaces the move
    progress: Progress = field(default_factory=Progress)

    def has_ended(self, frame: Frame, wall_moves: bool) -> bool:
        """Take in the next frame. Raises ``StuckError`` if the move cannot end."""
        raise NotImplementedError


class Shift(Move):
    def has_ended(self, frame: Frame, wall_moves: bool) -> bool:
        misses = np.linalg.norm(frame.targets - frame.keyjoints, axis=1)
        return self.progress.has_arrived_or_stopped(float(misses.max()))


@dataclass
class Twist(Move):
    degrees: float = 0.0

    def has_ended(self, frame: Frame, wall_moves: bool) -> bool:
        arc = TWIST_LEVER * math.radians(abs(self.degrees - frame.hip_twist))
        return self.progress.has_arrived_or_stopped(arc)


class Aiming(Move):
    def has_ended(self, frame: Frame, wall_moves: bool) -> bool:
        limb = LIMBS.index(self.limbs[0])
        aim = frame.aims[limb]
        return aim is None or self.progress.has_arrived_or_stopped(math.dist(aim, frame.tips[limb]))


@dataclass
class Reach(Move):
    """It ends when any of its limbs has taken hold."""

    hold: str = ""

    def has_ended(self, frame: Frame, wall_moves: bool) -> bool:
        _check_refusal(frame, self.limbs)
        limbs = [LIMBS.index(name) for name in self.limbs]
        held = [hold for limb in limbs if (hold := frame.holds[limb])]
        # A limp climber ignores the order, and keeps the old hold.
        marked = frame.marked_holds
        on_it = any(marked[limb] == self.hold for limb in limbs)
        if on_it or (held and not self.hold and frame.state != "ragdoll"):
            return True
        aims = {limb: aim for limb in limbs if (aim := frame.aims[limb]) is not None}
        if not aims:
            raise self._stuck(_why_idle(frame))
        if not any(frame.aimed_holds[limb] for limb in aims):
            raise self._stuck("has nothing to take at its point")
        self.progress.add(min(math.dist(aim, frame.tips[limb]) for limb, aim in aims.items()))
        is_moving = wall_moves or self.progress.still_ticks < STILL_TICKS
        if self.progress.idle_ticks >= (STUCK_TICKS_MOVING if is_moving else STUCK_TICKS):
            goal = f"hold {self.hold!r}" if self.hold else "its point"
            raise self._stuck(f"came {self.progress.nearest * 100:.0f} cm short of {goal}")
        return False

    def _stuck(self, predicate: str) -> StuckError:
        limb = self.limbs[0]
        return StuckError(f"The {limb.replace('_', ' ')} {predicate}.", limb, self.hold)


@dataclass
class Dyno(Reach):
    launched: bool = False

    def has_ended(self, frame: Frame, wall_moves: bool) -> bool:
        self.launched |= any(event.kind == "launch" for event in frame.events)
        if self.launched:
            return super().has_ended(frame, wall_moves)
        _check_refusal(frame, self.limbs)
        if frame.dyno is None:
            raise self._stuck("could not launch its dyno")
        return False


class Chalk(Move):
    """It ends when the hand has been in the bag, or has had time to."""

    def has_ended(self, frame: Frame, wall_moves: bool) -> bool:
        _check_refusal(frame, self.limbs)
        self.progress.add(0.0)
        if self.progress.idle_ticks >= STUCK_TICKS:
            raise StuckError(f"The {self.limbs[0].replace('_', ' ')} could not chalk.", *self.limbs)
        return any(e.kind == "chalked" and e.limb in self.limbs for e in frame.events)


@dataclass
class Clip(Move):
    """It ends when the rope is in and the hand is back. A bolt that clips itself takes no time."""

    hand: str = ""

    def has_ended(self, frame: Frame, wall_moves: bool) -> bool:
        if frame.rope:
            _check_refusal(frame, (self.hand,) if self.hand else LIMBS[:2])
        if frame.rope and frame.rope.clipping:
            self.hand = frame.rope.clipping
            return False
        if not self.hand or (aim := frame.aims[LIMBS.index(self.hand)]) is None:
            return True
        self.progress.add(math.dist(aim, frame.tips[LIMBS.index(self.hand)]))
        if self.progress.idle_ticks >= STUCK_TICKS:
            raise StuckError(f"The {self.hand.replace('_', ' ')} could not get back.", self.hand)
        return False


class PullOn(Move):
    def has_ended(self, frame: Frame, wall_moves: bool) -> bool:
        if any(frame.holds[hand] for hand in HANDS):
            return True
        gaps = (math.dist(aim, frame.tips[h]) for h in HANDS if (aim := frame.aims[h]) is not None)
        self.progress.add(min(gaps, default=math.inf))
        if self.progress.idle_ticks >= STUCK_TICKS:
            raise StuckError("No hold came within reach to pull on to.")
        return False


def moves_of(command: Command) -> list[Move]:
    """The moves that a command starts. Its other fields take no time."""
    moves: list[Move] = [Aiming((limb,)) for limb in command.aim if limb not in command.grab]
    moves += [Reach((limb,), hold=_hold_id(goal)) for limb, goal in command.reach.items()]
    moves += [Reach((limb,)) for limb in command.grab if limb not in command.reach]
    moves += [Chalk((hand,)) for hand in command.chalk]
    if command.dyno:
        moves.append(Dyno(tuple(command.dyno), hold=_hold_id(next(iter(command.dyno.values())))))
    if any(command.shift):
        moves.append(Shift())
    if command.twist is not None and not isinstance(command.twist, str):
        moves.append(Twist(degrees=command.twist))
    if command.clip:
        moves.append(Clip())
    if command.pull_on:
        moves.append(PullOn())
    return moves


@dataclass
class MovesUnderWay:
    """The moves that consecutive lines have started, and that a line with ``wait`` waits for."""

    last_line: int  # the tick at which the latest line acted
    ended: int  # the tick from which no move was under way
    moves: list[tuple[int, Move]] = field(default_factory=list)  # each after its line's number

    def begin(self, number: int, command: Command, tick: int) -> None:
        """Start to watch the moves of the line with this number."""
        self.moves += [(number, move) for move in moves_of(command)]
        self.last_line = tick
        self.ended = tick + 1  # a line that starts no move still takes its tick

    def forget_replaced(self, command: Command, tick: int) -> None:
        """End each move whose limb the command gives a new order."""
        limbs = redirected_limbs(command)
        kept = [(number, move) for number, move in self.moves if limbs.isdisjoint(move.limbs)]
        if len(kept) < len(self.moves):
            self.moves = kept
            self.ended = tick + 1

    def watch(self, frame: Frame, wall_moves: bool) -> None:
        """Drop the moves that end in this frame. Raises ``StuckError`` for one that cannot end."""
        ended = []
        for number, move in self.moves:
            try:
                if frame.outcome == "topped" or move.has_ended(frame, wall_moves):
                    ended.append((number, move))
            except StuckError as stuck:
                event = stuck.event
                raise StuckError(f"Line {number}: {stuck}", event.limb, event.hold) from None
        if not ended:
            return
        # A shift that overlaps another line's reach serves that reach, and ends with it.
        grabs = {number for number, move in ended if isinstance(move, Reach)}
        self.moves = [
            (number, move)
            for number, move in self.moves
            if (number, move) not in ended and not (isinstance(move, Shift) and grabs - {number})
        ]
        self.ended = frame.tick


def _check_refusal(frame: Frame, limbs: tuple[str, ...]) -> None:
    for event in frame.events:
        if event.kind == "refused" and event.limb in limbs:
            raise StuckError(event.detail, event.limb, event.hold)


def _hold_id(goal: object) -> str:
    return goal if isinstance(goal, str) else ""


def _why_idle(frame: Frame) -> str:
    """Why a limb neither holds nor reaches for anything."""
    if frame.state == "ragdoll":
        return "cannot reach while the climber is limp or falling"
    return "found nothing to take"
