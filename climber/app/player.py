"""The player's buttons and keys, turned into one command a tick."""

import math
from dataclasses import dataclass

from climber.app.cursor import Pick
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.terms import HANDS, LIMBS, TICK, TICKS_PER_SECOND, Vector

BODY_SPEED = 0.9  # m/s along the face
HIP_SPEED = 0.5  # m/s toward the face and away
CLICK_BUFFER_TICKS = TICKS_PER_SECOND  # how long a finished click waits for the other hand


@dataclass
class _Wish:
    """A limb that the mouse has taken. ``chosen`` is set when its button comes up."""

    chosen: Pick | None = None
    ticks_waited: int = 0


class Player:
    """Remembers what happened between ticks, so that no click is too quick to count."""

    def __init__(self) -> None:
        self._wishes: dict[int, _Wish] = {}
        self._releases: set[int] = set()
        self.waiting: int | None = None  # a hand that stays on until the other has its hold

    @property
    def aiming(self) -> list[int]:
        """The limbs whose buttons are down, the latest last."""
        return [limb for limb, wish in self._wishes.items() if wish.chosen is None]

    def take(self, limb: int) -> None:
        """Start aiming a limb."""
        self._wishes.pop(limb, None)
        self._wishes[limb] = _Wish()

    def place(self, limb: int, pick: Pick) -> None:
        """Stop aiming a limb, and send it to what is under the cursor."""
        if limb in self._wishes:
            self._wishes[limb].chosen = pick

    def let_go(self, *limbs: int) -> None:
        """Let limbs hang, whatever they were doing."""
        for limb in limbs:
            self._wishes.pop(limb, None)
        self._releases.update(limbs)

    def command(self, frame: Frame, cursor: Pick, stick: Vector) -> Command:
        """The next tick's command. ``stick`` is right, up and out, each from -1 to 1."""
        aim: dict[str, Vector] = {}
        reach: dict[str, str] = {}
        grab = []
        self.waiting = None
        for limb, wish in list(self._wishes.items()):
            if _must_stay(frame, limb, {*aim, *reach}):
                self.waiting = limb
                wish.ticks_waited += wish.chosen is not None
                if wish.ticks_waited > CLICK_BUFFER_TICKS:
                    del self._wishes[limb]
                continue
            name, pick = LIMBS[limb], wish.chosen or cursor
            if wish.chosen and pick.hold:
                reach[name] = pick.hold.id
            else:
                x, y, z = pick.point.tolist()
                aim[name] = x, y, z
            if wish.chosen:
                del self._wishes[limb]
                if not pick.hold:
                    grab.append(name)
        release = tuple(LIMBS[limb] for limb in sorted(self._releases))
        self._releases.clear()
        right, up, out = stick
        step = BODY_SPEED * TICK / max(math.hypot(right, up), 1.0)
        shift = right * step, up * step, out * HIP_SPEED * TICK
        return Command(shift=shift, release=release, aim=aim, reach=reach, grab=tuple(grab))


def _must_stay(frame: Frame, limb: int, leaving: set[str]) -> bool:
    """Whether this is the only hand on the wall while the other is on its way somewhere."""
    if limb not in HANDS or frame.holds[limb] is None:
        return False
    other = HANDS[1 - limb]
    return LIMBS[other] in leaving or (frame.holds[other] is None and frame.aims[other] is not None)
