"""What the rope is clipped to: bolts, the pieces that the climber places, and belays."""

import math
from dataclasses import dataclass

from climber.base.terms import HANDS, LIMBS, Event, Vector
from climber.base.vectors import vector
from climber.movement.state_machine import StateMachine
from climber.sim.clipping import HandClip, carabiner_under, free_hands, reaches, takes_gear
from climber.sim.frame import Protection
from climber.wall.contact_site import ContactSite
from climber.wall.model import Wall

PASSING = 0.7  # m from the knot, for the reference body, within which a bolt clips itself
ARMS_LENGTH = 1.5  # times an arm's reach, for such a bolt's clip on command, with the quickdraw
OUT_OF_REACH = 3.0  # times an arm's reach from the head or the knot, past which no bolt is tried
APART = 0.8  # m from the last clip, within which another piece would add nothing
ON_LEDGE = 0.5  # m above or below a belay's stance, from where a standing climber takes that belay


@dataclass
class ClipState:
    """Plain data, for a snapshot to copy."""

    clipped: tuple[Protection, ...] = ()  # on this pitch, in order
    pieces: tuple[Protection, ...] = ()  # those of them that the climber has placed
    next_bolt: int = 0  # the first of the wall's that has not been clipped or passed by
    belay: str | None = None  # the bolt at which this pitch began, unless that was the ground
    by_hand: HandClip | None = None


class Clipper:
    """Carries out the clips on one wall."""

    def __init__(self, wall: Wall, machine: StateMachine) -> None:
        self._wall = wall
        self._machine = machine
        self._context = machine.context
        self._points = [vector(bolt.point) for bolt in wall.bolts]
        self._numbers = {bolt.id: number for number, bolt in enumerate(wall.bolts)}
        self._belays = [(n, bolt.stance[2]) for n, bolt in enumerate(wall.bolts) if bolt.stance]

    def update(self, state: ClipState, knot: Vector, order: bool | str) -> bool:
        """One tick, with a command's ``clip``. Returns whether the rope has a new last clip."""
        before = state.clipped
        if self._belays:
            self._take_belay(state)
        if not self._wall.rope.by_hand:
            if (bolt := self._self_clipping(state, knot, passing=not order)) is not None:
                self._clip(state, self._bolt(bolt))
        elif clip := state.by_hand:
            if not clip.advance(self._context):
                state.by_hand = None
            if clip.is_done:
                self._clip(state, clip.protection, LIMBS[clip.hand], is_piece=bool(clip.slot))
        elif order:
            self._begin(state, order)
        return state.clipped is not before

    def in_reach(self, state: ClipState, knot: Vector) -> str | None:
        """The id of the bolt that a clip would take."""
        if self._wall.rope.by_hand:
            found = self._bolt_at_hand(state, free_hands(self._context))
            bolt = found and found[1]
        else:
            bolt = self._self_clipping(state, knot, passing=False)
        return None if bolt is None else self._wall.bolts[bolt].id

    def gear_left(self, state: ClipState) -> int:
        return self._wall.rope.gear - len(state.pieces)

    def placement(self, state: ClipState) -> ContactSite | None:
        """The higher of the hands' holds in which a piece could go."""
        if not self.gear_left(state):
            return None
        sites = [
            site
            for site in self._context.anchors.sites[:2]
            if site and takes_gear(site)
            if not state.clipped or math.dist(vector(site.point), state.clipped[-1].point) > APART
        ]
        return max(sites, key=lambda site: site.point[2], default=None)

    def _begin(self, state: ClipState, order: bool | str) -> None:
        context = self._context
        hands = [hand for hand in free_hands(context) if order in (True, LIMBS[hand])]
        if found := self._bolt_at_hand(state, hands):
            state.by_hand = HandClip.begin(context, found[0], self._bolt(found[1]), None)
            return
        site = self.placement(state)
        near = [hand for hand in hands if site and reaches(context, hand, site.point)]
        if site and near:
            piece = Protection(f"piece {len(state.pieces) + 1}", carabiner_under(site))
            state.by_hand = HandClip.begin(context, near[0], piece, vector(site.point))
            return
        if not hands and not set(HANDS).isdisjoint(context.limbs.missing):
            why = "A clip takes the climber's one hand. Balance on the feet and let go first."
        elif not hands:
            why = "A clip takes a free hand, with the other on a hold."
        elif not self._wall.rope.gear:
            why = "No bolt is in reach."
        elif not self.gear_left(state):
            why = "No bolt is in reach, and the rack is empty."
        else:
            why = "No bolt is in reach. A piece needs a crack or a deep hold, clear of the last."
        hand = order if isinstance(order, str) else LIMBS[hands[0] if hands else 0]
        context.events.append(Event("refused", hand, "", why))

    def _bolt(self, number: int) -> Protection:
        return Protection(self._wall.bolts[number].id, self._points[number])

    def _clip(
        self, state: ClipState, protection: Protection, hand: str = "", is_piece: bool = False
    ) -> None:
        state.clipped += (protection,)
        if is_piece:
            state.pieces += (protection,)
        else:
            state.next_bolt = self._numbers[protection.id] + 1
        self._context.events.append(Event("clip", hand, protection.id))

    def _take_belay(self, state: ClipState) -> None:
        """Start a new pitch on a belay's ledge. The second brings up the pieces."""
        if (feet := self._machine.standing_point) is None:
            return
        for number, height in self._belays:
            anchor = self._wall.bolts[number].id
            is_new = state.belay is None or number > self._numbers[state.belay]
            if is_new and abs(feet[2] - height) < ON_LEDGE:
                state.clipped = (self._bolt(number),)
                state.pieces = ()
                state.next_bolt = number + 1
                state.belay = anchor
                self._context.events.append(Event("belay", hold=anchor))

    def _bolt_at_hand(self, state: ClipState, hands: list[int]) -> tuple[int, int] | None:
        """The first of some hands that reaches the next bolt in reach, and that bolt."""
        context = self._context
        near = self._bolts_ahead(state, vector(context.head), OUT_OF_REACH * context.arm)
        pairs = ((hand, bolt) for bolt in near for hand in hands)
        return next(((h, b) for h, b in pairs if reaches(context, h, self._points[b])), None)

    def _self_clipping(self, state: ClipState, knot: Vector, passing: bool) -> int | None:
        """The nearest bolt in reach that is further along the route than any that is clipped."""
        context = self._context
        if not (any(context.anchors.sites[:2]) or context.floor):
            return None
        reaching = [(knot, PASSING * context.scale)]
        for hand in () if passing else HANDS:
            length = ARMS_LENGTH * context.model.reach.item(hand)
            reaching.append((vector(context.body.keyjoints[hand]), length))
        gaps = (
            (math.dist(self._points[bolt], start) - length, bolt)
            for bolt in self._bolts_ahead(state, knot, OUT_OF_REACH * context.arm)
            for start, length in reaching
        )
        gap, nearest = min(gaps, default=(math.inf, None))
        return nearest if gap <= 0 else None

    def _bolts_ahead(self, state: ClipState, point: Vector, within: float) -> list[int]:
        """Those near a point that have not been clipped or passed by."""
        ahead = enumerate(self._points[state.next_bolt :], state.next_bolt)
        return [bolt for bolt, place in ahead if math.dist(place, point) < within]
