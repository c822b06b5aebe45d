"""The belayer and the bolts: how much rope is out, and what it is clipped to."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import HANDS, TICK, Array, Event, Vector
from climber.base.vectors import vector
from climber.body.rope import RopeSpan, knot_of
from climber.energy.ledger import Ledger
from climber.movement.moves.rope_hang import pull_back_on, sit
from climber.movement.state_machine import StateMachine
from climber.movement.stick import PUSHED
from climber.sim.frame import RopeState
from climber.wall.model import Wall

PASSING = 0.7  # m from the knot, for the reference body, within which a bolt clips itself
ARMS_LENGTH = 1.5  # times an arm's reach, for a clip on command, with a stretch and the quickdraw
TAKING_IN = 1.5  # m/s, of slack
EASING = 0.8  # m/s at which a tight rope is let out for a climber who is back on
SHEDDING = 30.0  # m let out for each metre that a climber on a tight rope rises
BEHIND_TOP, BEHIND_NEXT = 0.6, 0.85  # of the stretch, that gets past the top bolt and each other
WARNING = 0.3  # m of slack at which the motor hands a falling body to the muscles
LOWERING = 1.0  # m/s at which a hanging climber is let down
FLAT_FLOOR = math.cos(math.radians(25))  # the least upward part of its normal, to be let down on
TIPTOE = 0.2  # m more than standing height, from which the feet can touch it
TAUT = 0.25  # body weights on the rope, from which the climber is hanging


@dataclass
class BelayState:
    """What the rope is clipped to and how much is out. Plain data, for a snapshot to copy."""

    clipped: tuple[int, ...] = ()  # of the wall's bolts, in the order of clipping
    length: float = 0.0  # m of rope past the last of them, unstretched
    span: float = 0.0  # m from there to the knot, when the belayer last looked
    facing: Vector = (0.0, 1.0, 0.0)  # toward the wall, where the climber last held it
    force: Vector = (0.0, 0.0, 0.0)
    hanging: bool = False
    falls: int = 0


class NoBelay:
    """Stands in for ``Belay`` on a wall without bolts."""

    def before_tick(self, state: BelayState, asked_to_clip: bool) -> None:
        pass

    def span(self, state: BelayState) -> RopeSpan | None:
        return None

    def after_tick(self, state: BelayState, rope: RopeSpan | None, ledger: Ledger) -> None:
        pass

    def report(self, state: BelayState) -> RopeState | None:
        return None


class Belay:
    """It feeds the rope to a climber who holds on, and locks it for one who does not.

    It lowers one who hangs and pulls the stick back, or who has come down on a floor.
    """

    def __init__(self, wall: Wall, machine: StateMachine) -> None:
        self._wall = wall
        self._machine = machine
        self._context = machine.context
        self._points = np.array([bolt.point for bolt in wall.bolts])

    def before_tick(self, state: BelayState, asked_to_clip: bool) -> None:
        """Clip a bolt in reach, feed or lock the rope, and pose a climber who hangs on it."""
        context = self._context
        knot = knot_of(context.model, context.body)
        if (bolt := self._in_reach(state, knot, passing=not asked_to_clip)) is not None:
            state.clipped += (bolt,)
            state.span = math.dist(knot, self._points[bolt])
            state.length = state.span + self._wall.rope.slack
            context.events.append(Event("clip", hold=self._wall.bolts[bolt].id))
        context.clipped = bool(state.clipped)
        context.hanging = state.hanging
        if not state.clipped:
            return
        self._feed_rope(state, math.dist(knot, self._points[state.clipped[-1]]))
        if context.carried and state.span > state.length - WARNING and not self._safe():
            self._machine.hand_over_to_rope()
        able = state.hanging and not (context.limp or context.carried or self._machine.stunned)
        sit(context, able and not self._hands_on())
        if able and context.stick.pulling_on:
            pull_back_on(context)

    def span(self, state: BelayState) -> RopeSpan | None:
        """The rope for the physics steps of this tick, if it could come tight in them."""
        context = self._context
        if not state.clipped:
            return None
        if state.span <= state.length - WARNING - TICK * math.hypot(*context.velocity):
            return None
        bolt = self._points[state.clipped[-1]]
        return RopeSpan(bolt, state.length, self._working(state), state.facing, context.model)

    def after_tick(self, state: BelayState, rope: RopeSpan | None, ledger: Ledger) -> None:
        """Book the rope's work, and notice a catch or the end of a hang."""
        state.force = vector(rope.impulse / TICK) if rope else (0.0, 0.0, 0.0)
        ledger.rope_work += rope.work if rope else 0.0
        pull = math.hypot(*state.force)
        if state.hanging:
            state.hanging = not (pull == 0 and (self._safe() or self._resting(state)))
        elif pull > TAUT * self._context.model.weight and not self._safe():
            state.hanging = True
            state.falls = state.falls + 1
            self._context.events.append(Event("caught", hold=self._ids(state)[-1]))
        self._context.hanging = state.hanging

    def report(self, state: BelayState) -> RopeState:
        knot = knot_of(self._context.model, self._context.body)
        slack = self._wall.rope.slack
        near = self._in_reach(state, knot, passing=False)
        if state.clipped:
            slack = state.length - math.dist(knot, self._points[state.clipped[-1]])
        name = None if near is None else self._wall.bolts[near].id
        ids = self._ids(state)
        return RopeState(ids, vector(knot), state.force, slack, state.hanging, name, state.falls)

    def _ids(self, state: BelayState) -> tuple[str, ...]:
        return tuple(self._wall.bolts[bolt].id for bolt in state.clipped)

    def _hands_on(self) -> int:
        return sum(self._context.anchors.sites[hand] is not None for hand in HANDS)

    def _safe(self) -> bool:
        """Whether the climber has no need of the rope."""
        context = self._context
        if context.carried:
            return self._machine.standing or context.velocity[2] >= 0
        if self._hands_on() or context.limbs.state.dyno:
            return True
        return bool(
            context.anchors.held.any() and not context.hanging and context.velocity[2] > -0.5
        )

    def _landed(self) -> bool:
        """Whether the body touches something, with a floor close under it that it can lie on."""
        context = self._context
        if not context.touching:
            return False
        floor = context.probes.floor_under(
            context.position, context.standing + self._context.scale * TIPTOE
        )
        return floor is not None and bool(floor.normal[2] > FLAT_FLOOR)

    def _resting(self, state: BelayState) -> bool:
        """Whether something else has borne the body until half of the slack is out."""
        return self._context.touching and state.length - state.span > self._wall.rope.slack / 2

    def _feed_rope(self, state: BelayState, span: float) -> None:
        """Take in or let out one tick's rope, for a knot this far from the last bolt."""
        risen = state.span - span
        state.span = span
        wanted = span + self._wall.rope.slack
        if not self._safe():
            if state.hanging and (self._context.stick.forward < -PUSHED or self._landed()):
                state.length = min(state.length + LOWERING * TICK, max(state.length, wanted))
        elif not state.hanging:
            state.facing = vector(-self._context.target.face[2])
            state.length = max(wanted, state.length - TAKING_IN * TICK)
        elif state.length < span:  # its stretch must not lift a climber who pulls back on
            easing = EASING * TICK * (self._hands_on() == len(HANDS))
            state.length = min(span, state.length + easing + SHEDDING * max(risen, 0.0))

    def _working(self, state: BelayState) -> float:
        """The metres of rope that share its stretch. A bolt's friction shields what is behind."""
        path = [*self._points[list(reversed(state.clipped))], self._wall.belay]
        spans = itertools.starmap(math.dist, itertools.pairwise(path))
        return state.length + sum(
            BEHIND_TOP * BEHIND_NEXT**i * span for i, span in enumerate(spans)
        )

    def _in_reach(self, state: BelayState, knot: Array, passing: bool) -> int | None:
        """The nearest bolt that is further along the route than any that is clipped."""
        context = self._context
        first = state.clipped[-1] + 1 if state.clipped else 0
        if first == len(self._points) or not (self._hands_on() or context.floor):
            return None
        ahead = self._points[first:]
        gaps = np.linalg.norm(ahead - knot, axis=1) - PASSING * context.scale
        for hand in () if passing else HANDS:
            away = np.linalg.norm(ahead - context.body.keyjoints[hand], axis=1)
            gaps = np.minimum(gaps, away - ARMS_LENGTH * context.model.reach[hand])
        return first + int(gaps.argmin()) if gaps.min() <= 0 else None
