"""Turns the player's buttons and keys on the wall into one command a tick."""

import math
from dataclasses import dataclass, replace

from climber.app.input.cursor import Pick
from climber.base.terms import FEET, HANDS, LIMBS, TICKS_PER_SECOND, Vector
from climber.base.vectors import vector
from climber.body.grip import HOOKS
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.sim.stick_rates import stick_shift
from climber.wall.model import Wall
from climber.wall.rules import foot_refusal, match_refusal

# Where a free hand waits for a dyno's launch: m outward, up and out from its shoulder. Left
# pointing at the hold it would keep the body from sinking, and left hanging it would be too late.
DYNO_READY_OFFSET = (0.1, 0.1, -0.2)
TO_ONE_SIDE = 0.1  # m from between two limbs, past which a place belongs to one of them
CLICK_BUFFER_TICKS = TICKS_PER_SECOND  # how long a finished click waits for the other hand


@dataclass
class _LimbOrder:
    """A limb that the player is moving. ``chosen`` is set when its button comes up."""

    use: str  # heel, toe, palm, or nothing for the usual grip
    chosen: Pick | None = None
    ticks_waited: int = 0
    origin: str | Vector | None = None  # what it let go of


@dataclass
class _ChalkDip:
    """A hand on its way to the chalk bag."""

    hand: int
    back_to: str | Vector | None = None  # what it let go of
    begun: bool = False


class ClimbingInput:
    """Remembers what happened between ticks, so that no click is too quick to count."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._orders: dict[int, _LimbOrder] = {}
        self._releases: set[int] = set()
        self._returns: dict[str, str | Vector] = {}  # where each hand that missed goes back to
        self._dip: _ChalkDip | None = None
        self._dyno_targets: dict[str, str | Vector] = {}
        self._ready_aims: dict[str, Vector] = {}
        self._charges = False  # whether that dyno is charged and caught by the player
        self._catch = False
        self._clip = False
        self.dyno_key_down = False
        self.dyno_goal: Pick | None = None  # of the latest dyno
        self.waiting: int | None = None  # a hand that stays on until the other has its hold
        self.stepping: set[str] = set()  # the feet that are on their way by the player's order

    @property
    def aiming(self) -> list[int]:
        """The limbs whose buttons are down, the latest last."""
        return [limb for limb, order in self._orders.items() if order.chosen is None]

    def use_of(self, limb: int) -> str:
        """How an aimed limb is to be used: heel, toe, palm, or nothing for the usual way."""
        return self._orders[limb].use if limb in self._orders else ""

    def start_aiming(self, limb: int, use: str = "") -> None:
        """Start aiming a limb."""
        self._cancel(limb)
        self._orders[limb] = _LimbOrder(use)

    def switch_use(self, use: str) -> None:
        """Turn a hook or a palm on or off, for each aimed limb that can be used so."""
        for limb in self.aiming:
            if (limb in FEET) == (use in HOOKS):
                self._orders[limb].use = "" if self.use_of(limb) == use else use

    def place(self, limb: int, pick: Pick) -> None:
        """Stop aiming a limb, and send it to what is under the cursor."""
        if limb in self._orders:
            self._orders[limb].chosen = pick

    def call_back(self, frame: Frame, hand: int) -> None:
        """Stop aiming a hand. It stays on, goes back to the hold that it left, or else hangs."""
        origin = self._orders.pop(hand).origin
        if origin:
            self._returns[LIMBS[hand]] = origin
        elif frame.holds[hand] is None:
            self._releases.add(hand)

    def let_go(self, *limbs: int) -> None:
        """Let limbs hang, whatever they were doing."""
        self._cancel(*limbs)
        self._releases.update(limbs)

    def dyno(
        self,
        frame: Frame,
        goal: Pick,
        *,
        one_handed: bool,
        hand: int | None = None,
        charged: bool = False,
    ) -> bool:
        """Jump for a hold or rock, with ``hand`` or an aimed one. Returns False for other goals.

        A ``charged`` one sinks until ``dyno_key_down`` is False, and then needs a ``catch``.
        """
        if goal.hold.feet_only if goal.hold else goal.surface != "rock":
            return False
        hands = [limb for limb in self.aiming if limb in HANDS][-1:] if hand is None else [hand]
        if not hands:
            one_handed |= bool(goal.hold and match_refusal(self._wall, goal.hold.id))
            hands = [free_or_nearest(frame, goal, HANDS)] if one_handed else frame.present(HANDS)
        self._ready_aims = {
            LIMBS[each]: _ready_aim(frame, each) for each in hands if not frame.holds[each]
        }
        self._orders.clear()
        self._returns.clear()
        self._dyno_targets = {LIMBS[each]: _target(goal) for each in hands}
        self.dyno_goal = goal
        self._charges = charged
        self._dip = None
        return True

    def catch(self) -> None:
        """Close the hands of a charged dyno."""
        self._catch = True

    def clip(self) -> None:
        """Clip a bolt, or place a piece."""
        self._clip = True
        self._dip = None

    def chalk(self, frame: Frame) -> None:
        """Chalk the free hand. With both on, chalk the one with less, and send it back after."""
        if self._dip or frame.dyno or (frame.rope and frame.rope.clipping):
            return
        hand = min(
            frame.present(HANDS),
            key=lambda h: (bool(frame.holds[h]), frame.chalk[h], frame.reserves[h]),
        )
        self._cancel(hand)
        self._dip = _ChalkDip(hand, frame.place_of(hand))

    def command(self, frame: Frame, cursor: Pick, stick: Vector) -> Command:
        """The next tick's command. ``stick`` is right, up and out, each from -1 to 1."""
        release = tuple(LIMBS[limb] for limb in sorted(self._releases))
        dyno = self._dyno_targets
        ready_aims = self._ready_aims
        self._dyno_targets = {}
        self._ready_aims = {}
        self._releases.clear()
        command = Command(
            shift=stick_shift(stick),
            release=release,
            aim=ready_aims,
            reach=self._returns,
            dyno=dyno,
            charge=bool(dyno) and self._charges,
            launch=self._launches(frame),
            catch=self._catch,
            clip=self._clip,
        )
        self._returns = {}
        self._catch = False
        self._clip = False
        return self._with_orders(frame, cursor, self._with_chalk(frame, command))

    def _launches(self, frame: Frame) -> bool:
        """A dyno goes when its key is up. A deadpoint is no gamble, and finishes its sink first."""
        if frame.dyno_charge is None or self.dyno_key_down:
            return False
        return frame.awaits_catch or frame.dyno_charge >= 1

    def _cancel(self, *limbs: int) -> None:
        for limb in limbs:
            self._orders.pop(limb, None)
            self._returns.pop(LIMBS[limb], None)
        if self._dip and self._dip.hand in limbs:
            self._dip = None

    def _with_chalk(self, frame: Frame, command: Command) -> Command:
        if (dip := self._dip) is None:
            return command
        name = LIMBS[dip.hand]
        if not dip.begun:
            dip.begun = True
            return replace(command, chalk=(name,))
        if any(event.kind == "refused" and event.limb == name for event in frame.events):
            self._dip = None  # the bag is empty
        elif any(event.kind == "chalked" and event.limb == name for event in frame.events):
            self._dip = None
            if dip.back_to:
                return replace(command, reach={**command.reach, name: dip.back_to})
        return command

    def _with_orders(self, frame: Frame, cursor: Pick, command: Command) -> Command:
        aim = dict(command.aim)
        reach = dict(command.reach)
        hook = {}
        grab = []
        chalking = {LIMBS[self._dip.hand]} if self._dip else set()
        self.waiting = None
        self.stepping -= {LIMBS[foot] for foot in FEET if frame.aims[foot] is None}
        for limb, order in list(self._orders.items()):
            if LIMBS[limb] in frame.missing:  # one tick of aiming has the simulation say so
                aim[LIMBS[limb]] = vector(cursor.point)
                del self._orders[limb]
                continue
            if _must_stay(frame, limb, {*aim, *reach, *chalking}):
                self.waiting = limb
                order.ticks_waited += order.chosen is not None
                if order.ticks_waited > CLICK_BUFFER_TICKS:
                    del self._orders[limb]
                continue
            name = LIMBS[limb]
            pick = order.chosen or cursor
            order.origin = order.origin or frame.place_of(limb)
            if order.use in HOOKS:
                hook[name] = order.use
            barred = self._is_barred(limb, pick)
            if (
                order.chosen
                and not barred
                and (pick.hold or (order.use == "palm" and pick.surface))
            ):
                reach[name] = _target(pick)
            else:
                aim[name] = vector(pick.point)
                grab += [name] if order.chosen else []
            if order.chosen:
                if limb in FEET:
                    self.stepping.add(name)
                del self._orders[limb]
        return replace(command, aim=aim, reach=reach, hook=hook, grab=tuple(grab))

    def _is_barred(self, limb: int, pick: Pick) -> bool:
        """Whether a command may not name the hold for this limb. It can still aim there."""
        if pick.hold is None:
            return False
        if limb in HANDS:
            return pick.hold.feet_only
        return bool(foot_refusal(self._wall.route, pick.hold.panel.id))


def free_or_nearest(frame: Frame, pick: Pick, limbs: tuple[int, ...]) -> int:
    """Of some limbs, the free one, or else the one whose keyjoint is nearest to a place."""
    return min(
        frame.present(limbs),
        key=lambda i: (bool(frame.holds[i]), math.dist(frame.keyjoints[i], pick.point)),
    )


def likely_limb(frame: Frame, pick: Pick, limbs: tuple[int, ...] | None = None) -> int:
    """The limb to send in one-button play: from ``limbs``, or else hands or feet as suits."""
    right, up, _ = frame.face
    if limbs is None:
        low = (pick.point - frame.keyjoints[2:].mean(0)) @ up < 0
        limbs = FEET if low or (pick.hold and not pick.hold.is_handhold) else HANDS
    aside = float((pick.point - frame.tips[list(limbs)].mean(0)) @ right)

    def cost(limb: int) -> tuple[bool, bool, bool, float]:
        there = bool(pick.hold and frame.marked_holds[limb] == pick.hold.id)
        crosses = aside * (1 if limb % 2 else -1) < -TO_ONE_SIDE
        return bool(frame.holds[limb]), there, crosses, float(frame.tips[limb] @ up)

    return min(frame.present(limbs) or limbs, key=cost)


def _ready_aim(frame: Frame, hand: int) -> Vector:
    outward, up, out = DYNO_READY_OFFSET
    way = frame.face.T @ (outward if hand else -outward, up, out)
    return vector(frame.keyjoints[hand] + frame.scale * way)


def _target(pick: Pick) -> str | Vector:
    return pick.hold.id if pick.hold else vector(pick.point)


def _must_stay(frame: Frame, limb: int, leaving: set[str]) -> bool:
    """Whether this is the only hand on the wall, or is about to be, with no ground to stand on."""
    if limb not in HANDS or frame.holds[limb] is None or LIMBS[1 - limb] in frame.missing:
        return False
    other = HANDS[1 - limb]
    stands = all(frame.hold_kinds[foot] == "ground" for foot in FEET)
    return not stands and (LIMBS[other] in leaving or frame.holds[other] is None)
