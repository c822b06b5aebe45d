"""The belayer and the bolts: how much rope is out, and what it is clipped to."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from climber.base.algebra import vector
from climber.base.terms import HANDS, TICK, Array, Event, Vector
from climber.body.rope import Strand, knot_of
from climber.energy.ledger import Ledger
from climber.movement.moves.rope_hang import pull_back_on, sit
from climber.movement.state_machine import Machine
from climber.movement.stick import PUSHED
from climber.sim.frame import RopeState
from climber.wall.model import Wall

PASSING = 0.7  # m from the knot, for the URDF's body, within which a bolt clips itself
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
class Lead:
    """Plain data, so that a snapshot can copy it."""

    clipped: tuple[int, ...] = ()  # of the wall's bolts, in the order of clipping
    length: float = 0.0  # m of rope past the last of them, unstretched
    span: float = 0.0  # m from there to the knot, when the belayer last looked
    facing: Vector = (0.0, 1.0, 0.0)  # toward the wall, where the climber last held it
    force: Vector = (0.0, 0.0, 0.0)
    hanging: bool = False
    falls: int = 0


class Belay:
    """It feeds the rope to a climber who holds on, and locks it for one who does not.

    It lowers one who hangs and pulls the stick back, or who has come down on a floor.
    """

    def __init__(self, wall: Wall, machine: Machine) -> None:
        self._wall, self._machine, self._rig = wall, machine, machine.rig
        self._points = np.array([bolt.point for bolt in wall.bolts])

    def before_tick(self, lead: Lead, asked_to_clip: bool) -> None:
        rig = self._rig
        knot = knot_of(rig.ragdoll.body, rig.scale)
        if (bolt := self._in_reach(lead, knot, passing=not asked_to_clip)) is not None:
            lead.clipped += (bolt,)
            lead.span = math.dist(knot, self._points[bolt])
            lead.length = lead.span + self._wall.rope.slack
            rig.limbs.events.append(Event("clip", hold=self._wall.bolts[bolt].id))
        rig.clipped, rig.hanging = bool(lead.clipped), lead.hanging
        if not lead.clipped:
            return
        self._tend(lead, math.dist(knot, self._points[lead.clipped[-1]]))
        if rig.carried and lead.span > lead.length - WARNING and not self._safe():
            self._machine.dangle()
        able = lead.hanging and not (rig.limp or rig.carried or self._machine.stunned)
        sit(rig, able and not self._hands_on())
        if able and rig.stick.pulling_on:
            pull_back_on(rig)

    def tie_in(self, lead: Lead) -> None:
        """Have the rope act in the physics steps of this tick, if it could come tight."""
        rig = self._rig
        if lead.clipped and lead.span > lead.length - WARNING - TICK * math.hypot(*rig.velocity):
            bolt, working = self._points[lead.clipped[-1]], self._working(lead)
            rig.ragdoll.strand = Strand(bolt, lead.length, working, lead.facing, rig.scale)

    def after_tick(self, lead: Lead, ledger: Ledger) -> None:
        ragdoll = self._rig.ragdoll
        strand, ragdoll.strand = ragdoll.strand, None
        lead.force = vector(strand.impulse / TICK) if strand else (0.0, 0.0, 0.0)
        ledger.rope_work += strand.work if strand else 0.0
        pull = math.hypot(*lead.force)
        if lead.hanging:
            lead.hanging = not (pull == 0 and (self._safe() or self._resting(lead)))
        elif pull > TAUT * ragdoll.weight and not self._safe():
            lead.hanging, lead.falls = True, lead.falls + 1
            self._rig.limbs.events.append(Event("caught", hold=self._ids(lead)[-1]))
        self._rig.hanging = lead.hanging

    def report(self, lead: Lead) -> RopeState:
        knot = knot_of(self._rig.ragdoll.body, self._rig.scale)
        slack, near = self._wall.rope.slack, self._in_reach(lead, knot, passing=False)
        if lead.clipped:
            slack = lead.length - math.dist(knot, self._points[lead.clipped[-1]])
        name = None if near is None else self._wall.bolts[near].id
        ids = self._ids(lead)
        return RopeState(ids, vector(knot), lead.force, slack, lead.hanging, name, lead.falls)

    def _ids(self, lead: Lead) -> tuple[str, ...]:
        return tuple(self._wall.bolts[bolt].id for bolt in lead.clipped)

    def _hands_on(self) -> int:
        return sum(self._rig.ragdoll.anchors.sites[hand] is not None for hand in HANDS)

    def _safe(self) -> bool:
        """Whether the climber has no need of the rope."""
        rig = self._rig
        if rig.carried:
            return self._machine.standing or rig.velocity[2] >= 0
        if self._hands_on() or rig.limbs.doings.dyno:
            return True
        return bool(rig.ragdoll.anchors.held.any() and not rig.hanging and rig.velocity[2] > -0.5)

    def _landed(self) -> bool:
        """Whether the body touches something, with a floor close under it that it can lie on."""
        rig = self._rig
        if not rig.ragdoll.touching:
            return False
        floor = rig.senses.tread(rig.position, rig.standing + self._rig.scale * TIPTOE)
        return floor is not None and bool(floor.normal[2] > FLAT_FLOOR)

    def _resting(self, lead: Lead) -> bool:
        """Whether something else has borne the body until half of the slack is out."""
        return self._rig.ragdoll.touching and lead.length - lead.span > self._wall.rope.slack / 2

    def _tend(self, lead: Lead, span: float) -> None:
        risen, lead.span, wanted = lead.span - span, span, span + self._wall.rope.slack
        if not self._safe():
            if lead.hanging and (self._rig.stick.forward < -PUSHED or self._landed()):
                lead.length = min(lead.length + LOWERING * TICK, max(lead.length, wanted))
        elif not lead.hanging:
            lead.facing = vector(-self._rig.stance.face[2])
            lead.length = max(wanted, lead.length - TAKING_IN * TICK)
        elif lead.length < span:  # its stretch must not lift a climber who pulls back on
            easing = EASING * TICK * (self._hands_on() == len(HANDS))
            lead.length = min(span, lead.length + easing + SHEDDING * max(risen, 0.0))

    def _working(self, lead: Lead) -> float:
        """Friction at each bolt keeps some of the load from the rope behind it."""
        path = [*self._points[list(reversed(lead.clipped))], self._wall.belay]
        spans = itertools.starmap(math.dist, itertools.pairwise(path))
        return lead.length + sum(BEHIND_TOP * BEHIND_NEXT**i * span for i, span in enumerate(spans))

    def _in_reach(self, lead: Lead, knot: Array, passing: bool) -> int | None:
        """The nearest bolt that is further along the route than any that is clipped."""
        rig, first = self._rig, lead.clipped[-1] + 1 if lead.clipped else 0
        if first == len(self._points) or not (self._hands_on() or rig.floor):
            return None
        ahead = self._points[first:]
        gaps = np.linalg.norm(ahead - knot, axis=1) - PASSING * rig.scale
        for hand in () if passing else HANDS:
            away = np.linalg.norm(ahead - rig.ragdoll.body.keyjoints[hand], axis=1)
            gaps = np.minimum(gaps, away - ARMS_LENGTH * rig.ragdoll.skeleton.reach[hand])
        return first + int(gaps.argmin()) if gaps.min() <= 0 else None
