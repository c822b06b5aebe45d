"""The belayer: how much rope is out, and where it runs."""

import itertools
import math
from dataclasses import dataclass, field

import numpy as np

from climber.base.terms import HANDS, LIMBS, TICK, Event, Vector
from climber.base.vectors import length, vector
from climber.body.rope import RopeSpan, knot_of
from climber.energy.ledger import Ledger
from climber.movement.moves.rope_hang import pull_back_on, sit
from climber.movement.state_machine import StateMachine
from climber.movement.stick import PUSHED
from climber.sim.frame import RopeState
from climber.sim.protection import Clipper, ClipState
from climber.wall.model import Wall
from climber.wall.queries.geometry import WallGeometry
from climber.wall.queries.taut_line import bends_between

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

    clips: ClipState = field(default_factory=ClipState)
    bends: tuple[Vector, ...] = ()  # over the wall past the last clip, while the rope is locked
    length: float = 0.0  # m of rope past the pivot, unstretched
    span: float = 0.0  # m from there to the knot, when the belayer last looked
    facing: Vector = (0.0, 1.0, 0.0)  # toward the wall, where the climber last held it
    force: Vector = (0.0, 0.0, 0.0)
    hanging: bool = False
    falls: int = 0

    @property
    def pivot(self) -> Vector:
        """The last clip or bend, toward which the rope pulls."""
        return self.bends[-1] if self.bends else self.clips.clipped[-1].point


class NoBelay:
    """Stands in for ``Belay`` on a wall without bolts."""

    def before_tick(self, state: BelayState, clip: bool | str) -> None:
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
        self._clipper = Clipper(wall, machine)
        self._geometry = WallGeometry(wall)

    def before_tick(self, state: BelayState, clip: bool | str) -> None:
        """Go on with any clip, feed or lock the rope, and pose a climber who hangs on it."""
        context = self._context
        knot = vector(knot_of(context.model, context.body))
        if self._clipper.update(state.clips, knot, clip):
            state.bends = ()
            state.span = math.dist(knot, state.pivot)
            state.length = state.span + self._wall.rope.slack
        context.clipped = bool(state.clips.clipped)
        context.hanging = state.hanging
        if not context.clipped:
            return
        self._feed_rope(state, knot)
        self._drape(state, knot)
        if context.carried and state.span > state.length - WARNING and not self._safe():
            self._machine.hand_over_to_rope()
        able = state.hanging and not (context.limp or context.carried or self._machine.stunned)
        sit(context, able and not self._hands_on())
        if able and context.stick.pulling_on:
            pull_back_on(context)

    def span(self, state: BelayState) -> RopeSpan | None:
        """The rope for the physics steps of this tick, if it could come tight in them."""
        context = self._context
        if not state.clips.clipped:
            return None
        if state.span <= state.length - WARNING - TICK * length(context.velocity):
            return None
        pivot = np.array(state.pivot)
        return RopeSpan(pivot, state.length, self._working(state), state.facing, context.model)

    def after_tick(self, state: BelayState, rope: RopeSpan | None, ledger: Ledger) -> None:
        """Book the rope's work, and notice a catch or the end of a hang."""
        state.force = vector(rope.impulse / TICK) if rope else (0.0, 0.0, 0.0)
        ledger.rope_work += rope.work if rope else 0.0
        pull = math.hypot(*state.force)
        if state.hanging:
            state.hanging = not (pull == 0 and (self._safe() or self._resting(state)))
        elif pull > TAUT * self._context.model.own_weight and not self._safe():
            state.hanging = True
            state.falls = state.falls + 1
            self._context.events.append(Event("caught", hold=state.clips.clipped[-1].id))
        self._context.hanging = state.hanging

    def report(self, state: BelayState) -> RopeState:
        knot = vector(knot_of(self._context.model, self._context.body))
        clips = state.clips
        clip = clips.by_hand
        slack = self._wall.rope.slack
        return RopeState(
            tuple(each.id for each in clips.clipped),
            knot,
            state.force,
            state.length - math.dist(knot, state.pivot) if clips.clipped else slack,
            state.hanging,
            self._clipper.in_reach(clips, knot),
            state.falls,
            pieces=clips.pieces,
            gear=self._clipper.gear_left(clips),
            can_place=self._clipper.placement(clips) is not None,
            clipping=LIMBS[clip.hand] if clip else None,
            clip_progress=clip.progress if clip else 0.0,
            in_hand=bool(clip and clip.has_rope),
            belay=clips.belay,
        )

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

    def _drape(self, state: BelayState, knot: Vector) -> None:
        """Lay a rope that may come tight over the wall. That changes neither slack nor stretch."""
        bends: tuple[Vector, ...] = ()
        if state.hanging or not self._safe():
            last = state.clips.clipped[-1].point
            bends = bends_between(self._geometry, last, knot, state.bends)
        if bends != state.bends:
            state.bends = bends
            span = math.dist(knot, state.pivot)
            state.length += span - state.span
            state.span = span

    def _feed_rope(self, state: BelayState, knot: Vector) -> None:
        """Take in or let out one tick's rope."""
        span = math.dist(knot, state.pivot)
        risen = state.span - span
        state.span = span
        wanted = span + self._wall.rope.slack
        if (clip := state.clips.by_hand) and clip.has_rope:
            hand = self._context.body.tips[clip.hand]
            wanted += math.dist(state.pivot, hand) + math.dist(hand, knot) - span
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
        """The metres of rope that share its stretch. Friction at a bend shields the rest."""
        clips = state.clips
        path = [*reversed(state.bends), *(each.point for each in reversed(clips.clipped))]
        path += [] if clips.belay else [vector(self._wall.belay)]
        spans = itertools.starmap(math.dist, itertools.pairwise(path))
        return state.length + sum(
            BEHIND_TOP * BEHIND_NEXT**i * span for i, span in enumerate(spans)
        )
