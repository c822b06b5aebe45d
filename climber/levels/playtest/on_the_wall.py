"""A model player on holds. It knows a script's moves, but has none of its timing or precision."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from climber.base.terms import FEET, HANDS, LIMBS, TICK, TICKS_PER_SECOND, Array, Vector
from climber.base.vectors import vector
from climber.control.limbs.dyno import FLY
from climber.levels.playtest.errors import CLICK_DELAY, KEY_DELAY, REACTION, HumanErrors
from climber.sim.command import FREE, Command
from climber.sim.frame import Frame
from climber.sim.limb_commands import site_at
from climber.sim.scripts.moves import MovesUnderWay, Progress, StuckError
from climber.sim.scripts.script import NOTHING
from climber.sim.simulation import Simulation
from climber.sim.stick_rates import TURN_SPEED, stick_shift
from climber.wall.parts.holds import GRAB_RADIUS
from climber.wall.placed import Placed

MOST_LOOKS = 4  # at the grip that the cursor promises, before a click
GOOD_ENOUGH = 0.7  # of the grip at the place that was meant
FEET_STILL_TICKS = 20
MOST_FEET_TICKS = 3 * TICKS_PER_SECOND
STALL_TICKS = 24  # with no progress, after which the body is moved toward the hold
MOST_NUDGES = 4
NUDGE = (0.05, 0.2)  # m, the least and the most
SWING_TICKS = 15 * TICKS_PER_SECOND  # for which a moving hold is waited for
NEAR_ENOUGH = 0.5  # m past a limb's reach, from which it goes for a moving hold
MOST_DYNO_TICKS = 3 * TICKS_PER_SECOND

Place = str | Vector


class FailedTryError(Exception):
    """The player has come off, or cannot get on with the moves."""


class WallPlayer:
    """Gives a simulation one order at a time, as the mouse and the keys would."""

    def __init__(
        self,
        simulation: Simulation,
        errors: HumanErrors,
        after_tick: Callable[[], None] = lambda: None,
    ) -> None:
        self._after_tick = after_tick
        self._simulation = simulation
        self._errors = errors
        self._slipped: dict[int, Command] = {}  # how to put back each limb that has come off
        self._taken: dict[int, Command] = {}  # the order that put each limb where it is
        for limb, place in simulation.wall.route.start.items():
            self._taken[LIMBS.index(limb)] = Command(reach={limb: place})

    @property
    def frame(self) -> Frame:
        return self._simulation.frame

    def follow(self, command: Command, pause: float = 0.0) -> None:
        """Carry out one line's orders. ``pause`` is the seconds that it is meant to wait first."""
        if command == Command(twist=FREE):  # the game does this itself, once a hand has its hold
            self.step(command)
            return
        points = command.reach or command.aim or command.dyno
        least = round(pause * TICKS_PER_SECOND) + self._errors.mistiming()
        self.wait(max(least, self._errors.delay(CLICK_DELAY if points else KEY_DELAY)))
        if self.frame.assisted and self.frame.state == "climb" and (points or command.clip):
            self._await_feet()
        self._mend_slips(but=set(map(LIMBS.index, (*command.reach, *command.release))))
        if any(command.shift):
            self._shift(np.array(command.shift) + self._errors.aim(np.eye(3)))
        if isinstance(command.twist, int | float):
            self._turn(command.twist + self._errors.turn())
            command = replace(command, twist=None)
        for limb, place in command.reach.items():
            self._reach(LIMBS.index(limb), place, command.hook.get(limb))
        if command.dyno:
            self._dyno(command)
        aim = {limb: vector(self._missed(np.array(at))) for limb, at in command.aim.items()}
        hook = {limb: use for limb, use in command.hook.items() if limb in aim}
        rest = replace(command, shift=NOTHING.shift, reach={}, dyno={}, aim=aim, hook=hook)
        if rest != NOTHING:
            self.press(rest)

    def wait(self, ticks: int, until: Callable[[], object] = lambda: False) -> None:
        for _ in range(ticks):
            if self.frame.outcome == "topped" or until():
                return
            self.step()

    def step(self, command: Command | None = None) -> None:
        frame = self._simulation.step(command)
        self._after_tick()
        for event in frame.events:
            if event.kind == "slip" and (order := self._taken.get(limb := LIMBS.index(event.limb))):
                self._slipped[limb] = order
        if frame.outcome == "fell" or frame.state == "ragdoll":
            raise FailedTryError("The climber fell.")

    def press(self, command: Command) -> None:
        """Give an order that needs no aim, and see it through."""
        moves = MovesUnderWay(self.frame.tick, self.frame.tick)
        moves.begin(0, command, self.frame.tick)
        self.step(command)
        try:
            moves.watch(self.frame, self._simulation.wall.moves)
            while moves.moves:
                self.step()
                moves.watch(self.frame, self._simulation.wall.moves)
        except StuckError as stuck:
            raise FailedTryError(str(stuck)) from None

    def _mend_slips(self, but: set[int]) -> None:
        slipped, self._slipped = self._slipped, {}
        for limb, order in slipped.items():
            is_off = self.frame.holds[limb] is None and self.frame.aims[limb] is None
            if is_off and limb not in but and not (limb in FEET and self.frame.assisted):
                self._reach(limb, order.reach[LIMBS[limb]], order.hook.get(LIMBS[limb]))
                self.wait(self._errors.delay(CLICK_DELAY))

    def _shift(self, by: Array) -> None:
        """Hold the keys for the body until its targets have gone that far."""
        right, up = by[:2] / max(math.hypot(*by[:2]), 1e-9)
        step = np.abs(stick_shift((right, up, 1.0)))
        while np.abs(by).max() > 1e-6:
            moved = np.clip(by, -step, step)
            self.step(Command(shift=vector(moved)))
            by = by - moved

    def _turn(self, degrees: float) -> None:
        start = self.frame.hip_twist
        ticks = math.ceil(abs(degrees - start) / (TURN_SPEED * TICK))
        for twist in np.linspace(start, degrees, ticks + 1)[1:].tolist():
            self.step(Command(twist=twist))

    def _reach(self, limb: int, place: Place, hook: str | None) -> None:
        """Click, and move the body after a limb that stops short."""
        name = LIMBS[limb]
        hooks = {name: hook} if hook else {}
        if self._simulation.wall.moves:
            self._await_hold(limb, place)
        self._taken[limb] = Command(reach={name: place}, hook=hooks)
        self._slipped.pop(limb, None)
        self.step(Command(reach={name: self._click(limb, place)}, hook=hooks))
        for _ in range(MOST_NUDGES + 1):
            self._await_stall(limb)
            if (aim := self.frame.aims[limb]) is None:
                break
            way = self.frame.face @ (aim - self.frame.tips[limb])
            gap = math.hypot(*way)
            way *= np.clip(gap, *NUDGE) / gap * np.array([1, 1, limb in HANDS])
            self._shift(way + self._errors.aim(np.eye(3)))
        if self.frame.holds[limb] is None and limb in HANDS and self.frame.outcome != "topped":
            raise FailedTryError(f"The {name.replace('_', ' ')} did not get to {place!r}.")

    def _await_hold(self, limb: int, place: Place) -> None:
        def is_near() -> bool:
            gap = math.dist(self.frame.keyjoints[limb], self._point_of(place))
            return bool(gap < self.frame.reach[limb] + NEAR_ENOUGH)

        self.wait(SWING_TICKS, is_near)

    def _await_stall(self, limb: int) -> None:
        progress = Progress()
        while (aim := self.frame.aims[limb]) is not None and progress.idle_ticks < STALL_TICKS:
            progress.add(math.dist(aim, self.frame.tips[limb]))
            self.step()

    def _await_feet(self) -> None:
        """Wait until the assist has been seen to leave the feet alone."""
        still = 0
        for _ in range(MOST_FEET_TICKS):
            if still >= FEET_STILL_TICKS or self.frame.outcome == "topped":
                return
            still = 0 if any(aim is not None for aim in self.frame.aims[2:]) else still + 1
            self.step()

    def _click(self, limb: int, place: Place) -> Place:
        """What the cursor picks. It is moved again if the grip that it shows is the wrong one."""
        meant = self._point_of(place)
        for _ in range(MOST_LOOKS):
            point = self._missed(meant)
            holds = self._placed.holds_near(point, GRAB_RADIUS)
            picked = holds[0].id if holds else vector(point)
            if picked == place or self._grip(limb, picked) > GOOD_ENOUGH * self._grip(limb, place):
                break
            self.wait(self._errors.delay(REACTION))
        return picked

    def _grip(self, limb: int, place: Place) -> float:
        """Body weights for a pull straight down."""
        if (site := site_at(self._placed, place, limb)) is None:
            return 0.0
        grip = self._simulation.settings.grips.on(limb, site)
        return grip.capacity(np.array([0.0, 0.0, -1.0]))

    def _dyno(self, command: Command) -> None:
        """Charge it, let go of the key, and press again for the catch."""
        hands = [LIMBS.index(name) for name in command.dyno]
        meant = command.dyno[LIMBS[hands[0]]]
        place = self._click(hands[0], meant)
        self.step(Command(dyno=dict.fromkeys(command.dyno, place), charge=True))
        self.wait(MOST_DYNO_TICKS, lambda: self.frame.dyno_charge in (None, 1.0))
        if self.frame.awaits_catch:  # a deadpoint takes only a tap
            self.wait(self._errors.delay(REACTION))
        self.step(Command(launch=True))
        if self.frame.awaits_catch:
            self.wait(MOST_DYNO_TICKS, lambda: self.frame.dyno in (None, FLY))
            self.wait(self._errors.delay(REACTION))
            self.step(Command(catch=True))
        self.wait(MOST_DYNO_TICKS, lambda: self.frame.dyno is None)
        for hand in hands:
            self._await_stall(hand)
            self._taken[hand] = Command(reach={LIMBS[hand]: meant})
        if not any(self.frame.holds[hand] for hand in hands):
            raise FailedTryError(f"The dyno to {meant!r} was missed.")

    def _missed(self, point: Array) -> Array:
        return point + self._errors.aim(self.frame.face[:2])

    def _point_of(self, place: Place) -> Array:
        site = isinstance(place, str) and site_at(self._placed, place, FEET[0])
        return self._placed.point_of(site) if site else np.array(place)

    @property
    def _placed(self) -> Placed:
        return Placed(self._simulation.wall, self.frame.panel_rotations, self.frame.panel_shifts)
